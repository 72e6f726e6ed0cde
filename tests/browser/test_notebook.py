import shutil
import subprocess
import sys
import time
import urllib.request

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from tests.driving import ROOT, free_port

pytestmark = pytest.mark.thorough


def test_the_example_runs_from_the_wheel_and_plays_in_jupyterlab(
    visit, installed, tmp_path, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", str(installed))
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    path = shutil.copy(ROOT / "examples" / "first_descent.ipynb", tmp_path)
    notebook = nbformat.read(path, 4)
    notebook.cells.append(
        nbformat.v4.new_code_cell("gd_view.play(run).save('run.html'); gd.__file__")
    )
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    printed = [
        output["data"]["text/plain"]
        for cell in notebook.cells
        for output in cell.get("outputs", [])
    ]
    assert "past this data's limit" in printed[0]
    assert "sum-not-mean" in printed[-2]
    assert str(installed) in printed[-1]
    nbformat.write(notebook, path)
    subprocess.run(
        [sys.executable, "-m", "jupyter", "trust", path], check=True, capture_output=True
    )

    port = free_port()
    options = [
        f"--port={port}",
        "--ip=127.0.0.1",
        "--no-browser",
        "--allow-root",
        "--IdentityProvider.token=test",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.news_url=",
        "--LabApp.extension_manager=readonly",
    ]
    lab = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], cwd=tmp_path, stderr=subprocess.DEVNULL
    )
    try:
        wait_for(f"http://127.0.0.1:{port}/api")
        page = visit(
            "lab/tree/first_descent.ipynb?token=test", f"http://127.0.0.1:{port}", (1300, 2200)
        )
        for place, label in enumerate(("optimum", "α = 1.15")):
            frame = page.frame_locator("iframe[srcdoc]").nth(place)
            expect(frame.locator(".gd-stage")).to_contain_text(label)
            expect(frame.locator(".gd-readout dd").first).not_to_have_text("0")
        page.goto((tmp_path / "run.html").as_uri())
        expect(page.locator("#caption")).to_contain_text("α = 0.3, from zeros: converged")
    finally:
        lab.terminate()
        lab.wait()


def wait_for(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        try:
            return direct.open(url, timeout=5).close()
        except OSError:
            time.sleep(0.1)
    raise RuntimeError("JupyterLab did not start")
