"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "notebooks/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^ *```python\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
SHELL_BLOCK = re.compile(r"^```sh\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)")
HEADING = re.compile(r"^#+ (.*)$", re.MULTILINE)


def script_of(text):
    """The page's Python blocks, each on its own lines, so that a traceback gives the page's."""
    script = ""
    for block in BLOCK.finditer(text):
        script += "\n" * (text.count("\n", 0, block.start(1)) - script.count("\n"))
        script += textwrap.dedent(block[1])
    return script


def test_blocks_are_found_with_their_line_numbers():
    page = "# Title\n```python\na = 1\n```\n```sh\nls\n```\n- item\n  ```python\n  b = 2\n  ```\n"
    assert script_of(page) == "\n\na = 1\n\n\n\n\n\n\nb = 2\n"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if script_of(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_of_a_page_run_in_order(page, run_python, tmp_path_factory, tmp_path):
    script = tmp_path_factory.mktemp("script") / f"{page.stem}_page.py"
    script.write_text(script_of(page.read_text("utf-8")), "utf-8")
    if "openspiel" in script.read_text("utf-8"):
        pytest.importorskip("pyspiel")
    done = run_python(script, cwd=tmp_path, env={"MPLBACKEND": "agg"})
    assert done.returncode == 0, done.stderr


def commands_of(page):
    lines = "".join(SHELL_BLOCK.findall(page.read_text("utf-8"))).splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("nomads ")]


def at_a_small_size(arguments):
    """With --help, a command that would wait for a person still checks its flags."""
    if arguments[0] in ("play", "serve"):
        return [*arguments, "--help"]
    smaller = {
        "best": ["--simulations=50"],
        "train": ["--minutes=0.001"],
        "match": ["--games=6"],
        "bench": ["--help"],
    }
    return arguments + smaller.get(arguments[0], [])


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands_of(page)], ids=lambda page: page.name
)
def test_the_commands_of_a_page_run_in_order(page, run_nomads, tmp_path):
    for words in commands_of(page):
        arguments, output = (words[:-2], words[-1]) if ">" in words else (words, None)
        done = run_nomads(*at_a_small_size(arguments), cwd=tmp_path)
        assert done.returncode == 0, (arguments, done.stderr)
        if output:
            (tmp_path / output).write_text(done.stdout, "utf-8")


def anchors_of(page):
    """As GitHub makes them of the headings."""
    headings = HEADING.findall(page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links_of(page):
    """Each as the file that it leads to, and any anchor."""
    links = LINK.findall(page.read_text("utf-8"))
    return [((page.parent / (file or page.name)).resolve(), anchor) for file, anchor in links]


def test_links_lead_to_files_and_headings():
    broken = [
        (page.name, file.name, anchor)
        for page in [*PAGES, *ROOT.glob("notebooks/*.ipynb")]
        for file, anchor in links_of(page)
        if not file.exists() or (anchor and anchor not in anchors_of(file))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = {file for file, _ in links_of(PAGES[0])}
    assert [page.name for page in PAGES[1:] if page.resolve() not in linked] == []
