# Finds or installs what the other scripts need. Source it from the repository's root.

CACHE="${XDG_CACHE_HOME:-$HOME/.cache}/salad"
TORCH=libtorch-2.15.0

# The latest release, whose speed the benchmarks compare with.
RELEASE=93128693baf5d233d0b8e92019d0eaf0e2e725d6

need_rust() {
    command -v cargo >/dev/null || PATH="$HOME/.cargo/bin:$PATH"
    command -v cargo >/dev/null || { echo "Install Rust first: https://rustup.rs" >&2; exit 1; }
}

# Installs these packages of conda-forge in the user's cache, and puts their programs on the PATH. Fails without micromamba.
from_conda() {
    local home="$CACHE/conda-$(cksum <<<"$*" | cut -d' ' -f1)"
    if [ ! -e "$home/ready" ]; then
        command -v micromamba >/dev/null || return 1
        micromamba create --yes --quiet --prefix "$home" --channel conda-forge "$@" && touch "$home/ready" || return 1
    fi
    PATH="$home/bin:$PATH"
}

# Installs any of these Debian packages that are missing.
need_debian() {
    ! dpkg --status "$@" >/dev/null 2>&1 || return 0
    command -v apt-get >/dev/null || { echo "Install these first: $*" >&2; exit 1; }
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

need_python() {
    python3 -c 'import sys, venv; sys.exit(sys.version_info < (3, 11))' 2>/dev/null ||
        { echo "Install Python 3.11 or later, with venv, as python3" >&2; exit 1; }
}

# Sets PYTHON to an environment, in the user's cache, that has the packages of a requirements file.
python_with() {
    local env="$CACHE/python-$(cksum <"$1" | cut -d' ' -f1)"
    PYTHON="$env/bin/python"
    [ "${OS:-}" != Windows_NT ] || PYTHON="$env/Scripts/python"
    if [ ! -e "$env/ready" ] || ! "$PYTHON" -c '' 2>/dev/null; then
        need_python
        python3 -m venv --clear "$env" || { echo "Install Python 3.11 or later, with venv" >&2; exit 1; }
        "$PYTHON" -m pip install --quiet --requirement "$1"
        touch "$env/ready"
    fi
}

# Sets LIBTORCH to a CPU build in the user's cache, unless it is set already. tch needs this exact version.
need_libtorch() {
    [ -z "${LIBTORCH:-}" ] || return 0
    local home="$CACHE/$TORCH" packages=(torch==2.15.0)
    export LIBTORCH="$home/torch"
    [ ! -e "$home" ] || return 0
    command -v c++ >/dev/null || { echo "Install a C++ compiler first: tch needs one" >&2; exit 1; }
    need_python
    echo "Installing libtorch in $home. This happens once." >&2
    # The Linux library loads two NVIDIA ones even with no GPU.
    [ "$(uname)" != Linux ] || packages+=(nvidia-cuda-runtime==13.2.86 nvidia-cuda-cupti==13.2.86)
    mkdir -p "$CACHE"
    local draft
    draft="$(mktemp -d "$home.XXXXXX")"
    trap "rm -rf $(printf %q "$draft")" EXIT
    python3 -m venv "$draft/pip" || { echo "Install Python 3.11 or later, with venv" >&2; exit 1; }
    "$draft/pip/bin/python" -m pip install --quiet --no-deps --no-compile --target "$draft/ready" "${packages[@]}"
    if [ "$(uname)" = Linux ]; then
        (cd "$draft/ready/torch/lib" && rm -f libtorch_cuda*.so libtorch_nvshmem.so libtorch_python.so &&
            ln -sf libtorch_cpu.so libtorch.so)
    fi
    # Only a whole installation gets the name that later runs look for.
    [ -e "$home" ] || mv "$draft/ready" "$home"
    rm -rf "$draft"
}

# Like need_libtorch, but in the user's data folder: an installed trainer must outlive the cache.
need_lasting_libtorch() {
    [ -z "${LIBTORCH:-}" ] || return 0
    local home="${XDG_DATA_HOME:-$HOME/.local/share}/salad/$TORCH"
    if [ ! -e "$home" ]; then
        need_libtorch
        mkdir -p "$(dirname "$home")"
        local draft
        draft="$(mktemp -d "$home.XXXXXX")"
        # Hard links take no more room, but need both folders on one disk.
        cp -al "$CACHE/$TORCH" "$draft/linked" 2>/dev/null && mv "$draft/linked" "$home" ||
            { cp -a "$CACHE/$TORCH" "$draft/copied" && mv "$draft/copied" "$home"; }
        rm -rf "$draft"
    fi
    export LIBTORCH="$home/torch"
}

# Sets CHROMIUM to a browser for the tests of reports and tables. Installs Debian's, where it may.
need_chromium() {
    local name
    for name in "${CHROMIUM:-chromium}" chromium-browser google-chrome; do
        if CHROMIUM="$(command -v "$name")"; then export CHROMIUM && return 0; fi
    done
    command -v apt-get >/dev/null || { echo "Install Chromium, or set CHROMIUM to it" >&2; exit 1; }
    need_debian chromium fonts-dejavu-core
    export CHROMIUM=chromium
}

# Builds the trainer, and keeps a copy of it in the Python package until the script ends, so that a wheel takes it in.
with_trainer() {
    local folder="$PWD/sim/python/package/saladsim/bin"
    SALAD_TRAIN_PORTABLE=1 cargo build --release --locked --package salad-train --package saladsim \
        --features saladsim/same-build-as-trainer --bin salad-train
    trap "rm -rf $(printf %q "$folder")" EXIT
    mkdir -p "$folder"
    cp "${CARGO_TARGET_DIR:-target}/release/salad-train" "$folder"
}

# Builds the wheel, with any flags for maturin, and unpacks it for $PYTHON alone to find. Sets WHEEL_HOME.
with_saladsim() {
    WHEEL_HOME="${CARGO_TARGET_DIR:-$PWD/target}/saladsim"
    rm -rf "$WHEEL_HOME"
    "$PYTHON" -m maturin build --locked --interpreter "$PYTHON" --out "$WHEEL_HOME/wheel" "$@"
    "$PYTHON" -m pip install --quiet --disable-pip-version-check --no-deps --target "$WHEEL_HOME" "$WHEEL_HOME"/wheel/*.whl
    export PYTHONPATH="$WHEEL_HOME"
}

# Sets RELEASE_SOURCE to a copy of the release's files in the user's cache.
need_release_source() {
    RELEASE_SOURCE="$CACHE/release-$RELEASE"
    [ ! -e "$RELEASE_SOURCE" ] || return 0
    git cat-file -e "$RELEASE" || { echo "This needs a clone with the commit $RELEASE" >&2; exit 1; }
    mkdir -p "$CACHE"
    local draft
    draft="$(mktemp -d "$RELEASE_SOURCE.XXXXXX")"
    git archive "$RELEASE" | tar -x -C "$draft"
    # Only a whole copy gets the name that later runs look for.
    mv "$draft" "$RELEASE_SOURCE"
}
