"""The notebooks, run from top to bottom in a real kernel."""

import re

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient

import sim
from tests.support import ROOT

FOLDER = ROOT / "notebooks"
NAMES = ["1-first-battle", "2-balancing", "3-what-if", "4-your-own-rules", "5-a-captain"]


@pytest.fixture(params=NAMES)
def notebook(request):
    return nbformat.read(FOLDER / f"{request.param}.ipynb", as_version=4)


def code_of(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_a_notebook_is_kept_without_outputs(notebook):
    assert not any(cell.outputs or cell.execution_count for cell in code_of(notebook))


def test_a_notebook_uses_only_public_names(notebook):
    source = "\n".join(cell.source for cell in code_of(notebook))
    assert set(re.findall(r"\bsim\.(\w+)", source)) <= set(sim.__all__)
    assert not re.search(r"from sim\b|\._", source)


@pytest.mark.slow
def test_a_notebook_runs_and_draws_its_figures(notebook, tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("kernel")  # short, as a socket's path must be
    for setting in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(setting, str(home))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    kernel = AsyncKernelManager(transport="ipc", ip=str(home / "ipc"))
    NotebookClient(notebook, km=kernel).execute(cwd=FOLDER, cleanup_kc=True)
    for cell in code_of(notebook):
        has_figure = any("image/png" in output.get("data", {}) for output in cell.outputs)
        assert has_figure == ("sim.figures." in cell.source), cell.source
