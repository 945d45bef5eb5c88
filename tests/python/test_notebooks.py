"""Every notebook runs, at its small size, and the page of their plots is up to date."""

import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

FOLDER = Path(__file__).parents[2] / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))


@pytest.fixture(scope="module")
def render():
    return SimpleNamespace(**runpy.run_path(str(FOLDER / "render.py")))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_a_notebook_is_stored_without_outputs_and_draws_its_plots(
    path, render, tmp_path, monkeypatch
):
    import nbclient
    import nbformat

    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    monkeypatch.setenv("NOMADS_QUICK", "1")
    nbclient.NotebookClient(notebook, timeout=300, kernel_name="python3").execute(cwd=tmp_path)
    pictures = [render.picture_of(cell) for cell in render.plotting(notebook.cells)]
    assert pictures
    assert all(picture.startswith(b"\x89PNG") for picture in pictures)


def test_the_page_is_up_to_date_and_shows_every_saved_plot(render):
    page = (FOLDER / "README.md").read_text("utf-8")
    assert page == render.page(), "run python notebooks/render.py --page-only"
    saved = {plot.name for plot in FOLDER.glob("plots/*")}
    assert set(re.findall(r"\(plots/(.*)\)", page)) == saved
