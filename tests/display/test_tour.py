from pathlib import Path

import nbformat
from nbclient import NotebookClient


def test_the_tour_runs_in_a_real_kernel(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[2] / "examples/tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    pages = "".join(data.get("text/html", "") for data in shown)
    assert "Top words</th>" in pages
    assert "<iframe" in pages
    assert sum("image/png" in data for data in shown) == 2
    assert "My own label" in (tmp_path / "topics.html").read_text("utf-8")
