"""Every command and Python example of the README, the docs and the help is run, page by page, at a small size."""

import csv
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug"
FIXTURES = ROOT / "sim/tests/fixtures"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("sim/app/src/cli/help/*.txt"))]

# These build, install or measure for minutes, so only their files are looked for.
NOT_RUN = re.compile(
    r"(scripts/(test|test-libraries|install|package|other-systems)|benches/run|(pipx?|uv tool|cargo) install"
    r"|cargo run .*--example tune)\b"
)
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n", re.M | re.S)


def commands(page):
    """Each command, with the output that the page shows for it, if any."""
    text = page.read_text()
    if page.suffix == ".txt":
        lines = re.findall(r"^  ((?:salad|scripts/|source ).*)", text, re.M)
        return [(line.split("   ")[0], None) for line in lines]
    # A block under another heading is not a command's output.
    sections = re.split(r"^##+ ", text, flags=re.M)
    blocks = [block for section in sections for block in [*BLOCK.findall(section), ("", "")]]
    found = [
        (line.split("  # ")[0].strip(), shown if next_kind == "text" and len(code.splitlines()) == 1 else None)
        for (kind, code), (next_kind, shown) in zip(blocks, blocks[1:], strict=False)
        if kind == "sh"
        for line in code.splitlines()
    ]
    return found + [(command, None) for command in re.findall(r"\| `(salad [^`]*)` \|", text)]


def name_of(page):
    return f"{page.parent.name}/{page.name}"


def small(command):
    if " resume " in command:
        return re.sub(r"--games \S+", "--games 16", command)
    if " train " in command:
        command = re.sub(r" --(minutes|steps) \S+", "", command) + " --steps 1"
        if "--resume" in command:
            return command
        return command + (" --games 8" if "--init" in command else " --width 4 --games 8")
    if command.startswith("salad benchmark ") and "--task" not in command:
        return command + " --task unseen-20"
    return re.sub(
        r"(salad(-dask \S+)? (tournament|solo|compare|sweep|record|tune|strategy|check)\b)",
        r"\1 --games 8",
        re.sub(r" --games \S+", "", command),
    )


def run(command, folder, typed="1\n" * 200):
    env = {**os.environ, "PATH": os.pathsep.join([os.environ["PATH"], str(BUILD)]), "HOME": str(folder)}
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", command], cwd=folder, env=env, input=typed, text=True, capture_output=True
    )
    assert done.returncode == 0, f"{command}\n{done.stderr}"
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    """What the pages take for granted: a clone, a run called RUN, and tables of the user's own."""
    for folder in ["configs", "sim"]:
        (tmp_path / folder).symlink_to(ROOT / folder)
    (tmp_path / ".config/fish/completions").mkdir(parents=True)
    shutil.copy(FIXTURES / "decks/workbook.xlsx", tmp_path / "my-foods.xlsx")
    shutil.copy(ROOT / "engine/data/foods.csv", tmp_path / "deck.csv")
    foods = [food["name"] for food in csv.DictReader((tmp_path / "deck.csv").read_text().splitlines())][:8]
    with (tmp_path / "guesses.csv").open("w", newline="") as file:
        guesses = [(person, name, 20 * person + 9 * place) for person in [1, 2] for place, name in enumerate(foods)]
        csv.writer(file).writerows([("person", "name", "calorie"), *guesses])
    run("salad tournament tricks heuristic random --games 8 --out RUN", tmp_path)
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=name_of)
def test_commands_run_and_print_what_the_page_shows(page, clone):
    # A TOML block whose first line names a file is one that the reader is told to save.
    for name, content in re.findall(r"^```toml\n# (\S+\.toml)\n(.*?)^```", page.read_text(), re.M | re.S):
        (clone / name).write_text(content)
    for command, shown in commands(page):
        if NOT_RUN.match(command):
            assert all((ROOT / word).exists() for word in shlex.split(command) if re.match(r"\w+/", word))
            continue
        command = re.sub(r"^cargo run --release -- ", "salad ", command)
        command = re.sub(r"^cargo run --release --example ", f"{shlex.quote(str(BUILD))}/examples/", command)
        command = re.sub(r"^scripts/train ", "salad train ", command).replace("| less", "| cat")
        if "completions zsh" in command:
            command = "salad completions zsh"
        if command.startswith("salad serve"):
            # It would not stop, and the browser tests run it.
            command += " --help"
        if shown is None:
            run(small(command), clone)
            continue
        typed = "".join(line + "\n" for line in re.findall(r"^> (.*)", shown, re.M))
        printed = run(command, clone, typed)
        assert re.search(".*".join(re.escape(part.strip("\n")) for part in shown.split("...\n")), printed, re.S), (
            printed
        )


@pytest.mark.parametrize("page", [page for page in PAGES if "```python" in page.read_text()], ids=name_of)
def test_python_examples_run(page, clone):
    for kind, code in BLOCK.findall(page.read_text()):
        if kind == "python":
            run(shlex.join([sys.executable, "-c", code]), clone)


@pytest.mark.parametrize(
    "page", [*(page for page in PAGES if page.suffix == ".md"), *ROOT.glob("results/*/README.md")], ids=str
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
