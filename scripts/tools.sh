# Finds or installs what the other scripts need. Source it from the repository's root.

CACHE="${XDG_CACHE_HOME:-$HOME/.cache}/salad"

need_rust() {
    command -v cargo >/dev/null || PATH="$HOME/.cargo/bin:$PATH"
    command -v cargo >/dev/null || { echo "Install Rust first: https://rustup.rs" >&2; exit 1; }
}

# Sets PYTHON to an environment, in the user's cache, that has the packages of a requirements file.
python_with() {
    local env="$CACHE/python-$(cksum <"$1" | cut -d' ' -f1)"
    PYTHON="$env/bin/python"
    if [ ! -e "$env/ready" ] || ! "$PYTHON" -c '' 2>/dev/null; then
        python3 -m venv --clear "$env" || { echo "Install Python 3.11 or later, with venv" >&2; exit 1; }
        "$PYTHON" -m pip install --quiet --requirement "$1"
        touch "$env/ready"
    fi
}
