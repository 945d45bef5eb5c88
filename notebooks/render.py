"""Runs notebooks at full size, saves their main plots in plots/, and rewrites README.md.

A main plot is the picture of a cell whose metadata has `plot`, with a `name` and a `caption`.
"""

import argparse
import base64
import json
import os
import tempfile
import time
from pathlib import Path
from typing import Any

import nbclient
import nbformat

FOLDER = Path(__file__).resolve().parent
PLOTS = FOLDER / "plots"
NOTEBOOKS = {path.stem: path for path in sorted(FOLDER.glob("*.ipynb"))}

HEADING = """\
<!-- render.py writes this page from the notebooks. Edit those instead. -->
# Notebooks

The notebooks are stored without outputs. The plots here come from running them at full size, and
`python notebooks/render.py` renews them.
"""

Cell = dict[str, Any]


def plotting(cells: list[Cell]) -> list[Cell]:
    return [cell for cell in cells if "plot" in cell["metadata"]]


def file_of(cell: Cell) -> Path:
    return PLOTS / f"{cell['metadata']['plot']['name']}.png"


def picture_of(cell: Cell) -> bytes:
    """What a cell that has been run showed last."""
    shown = [output.get("data", {}) for output in cell["outputs"]]
    if not (pictures := [data["image/png"] for data in shown if "image/png" in data]):
        raise ValueError(f"the cell of {file_of(cell).name} shows no PNG")
    return base64.b64decode(pictures[-1])


def render(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    plots = plotting(notebook.cells)
    del notebook.cells[notebook.cells.index(plots[-1]) + 1 :]
    with tempfile.TemporaryDirectory() as scratch:
        nbclient.NotebookClient(notebook, kernel_name="python3").execute(cwd=scratch)
    PLOTS.mkdir(exist_ok=True)
    for cell in plots:
        file_of(cell).write_bytes(picture_of(cell))


def section(path: Path) -> str:
    """The notebook's title, and each plot under its caption."""
    cells = json.loads(path.read_text("utf-8"))["cells"]
    title = cells[0]["source"][0].strip("# \n")
    parts = [f"## [{title}]({path.name})"]
    for cell in plotting(cells):
        plot, file = cell["metadata"]["plot"], file_of(cell)
        parts += [plot["caption"], f"![{plot['name'].replace('-', ' ')}](plots/{file.name})"]
    return "\n\n".join(parts) + "\n"


def page() -> str:
    return "\n".join([HEADING, *map(section, NOTEBOOKS.values())])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NOTEBOOKS)}; all by default")
    parser.add_argument("--page-only", action="store_true", help="runs no notebook")
    asked = parser.parse_args()
    if unknown := set(asked.names) - set(NOTEBOOKS):
        parser.error(f"there is no notebook {min(unknown)}: choose from {', '.join(NOTEBOOKS)}")
    os.environ.pop("NOMADS_QUICK", None)
    try:
        for name in () if asked.page_only else asked.names or NOTEBOOKS:
            start = time.monotonic()
            render(NOTEBOOKS[name])
            print(f"{name}: {time.monotonic() - start:.0f} s", flush=True)
    finally:
        (FOLDER / "README.md").write_text(page(), "utf-8")


if __name__ == "__main__":
    main()
