"""A chapter in real JupyterLab."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

CHAPTER = Path(__file__).parents[2] / "chapters" / "03_logistic_regression.ipynb"


@pytest.fixture
def lab(tmp_path):
    """The chapter's address, on a server with none of this user's settings."""
    shutil.copy(CHAPTER, tmp_path)
    folders = {
        f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | folders) as server:
        try:
            deadline = time.monotonic() + 120
            # The server writes the page that opens it just after the file that describes it.
            while not list(tmp_path.glob("RUNTIME/jpserver-*.html")):
                assert server.poll() is None, "JupyterLab stopped."
                assert time.monotonic() < deadline, "JupyterLab did not start."
                time.sleep(0.2)
            info = json.loads(next(tmp_path.glob("RUNTIME/jpserver-*.json")).read_text())
            time.sleep(1)
            yield f"{info['url']}lab/tree/{CHAPTER.name}?token={info['token']}"
        finally:
            server.terminate()


def test_a_chapter_runs_and_its_widgets_work(lab, visit, try_exercise, try_explorable):
    page = visit(lab, viewport={"width": 1200, "height": 900})
    page.set_default_timeout(120_000)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
    page.locator(".glm-progress:defined").wait_for()
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

    exercises = page.locator(".glm-exercise").all()
    assert len(exercises) >= 6
    for exercise in exercises:
        try_exercise(exercise)
    for explorable in page.locator(".glm-explorable").all():
        try_explorable(explorable)
        expect(explorable.locator("mjx-container").first).to_be_visible()
    expect(page.locator(".glm-progress")).to_contain_text(f" of {len(exercises)} solved")
    expect(page.get_by_text("The function returns nothing yet")).to_be_attached()
    expect(page.locator(".cm-editor:visible", has_text="mistakes=")).to_have_count(0)
