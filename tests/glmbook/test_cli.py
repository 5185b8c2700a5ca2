"""Installing outside the checkout. The dependencies are this environment's, to need no network."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from glmbook.cli import init

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def run(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture
def source(tmp_path):
    """A repository of the working files, whether or not they are committed."""
    copy = tmp_path / "source"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "_build", "__pycache__"))
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy", "--no-gpg-sign"]):
        run(*git, *step, cwd=copy)
    return copy


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_writes_a_book_that_builds(route, source, tmp_path):
    origin, installed, book = f"git+{source.as_uri()}", tmp_path / "installed", tmp_path / "my book"
    if route == "wheel":
        run(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, source)
        (origin,) = tmp_path.glob("*.whl")
    run(*PIP, "install", *OFFLINE, "--target", installed, origin)
    shutil.rmtree(source)
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(installed)}}

    code = "import sys, glmlib, glmbook; print(glmbook.__file__, *sys.modules, sep='\\n')"
    place, *modules = run(sys.executable, "-c", code, **outside).splitlines()
    assert Path(place).is_relative_to(installed)
    assert not {"IPython", "jinja2", "matplotlib", "pandas", "sphinx"} & set(modules)

    run(installed / "bin" / "glmbook", "init", book, **outside)
    for chapter in (ROOT / "chapters").glob("*.ipynb"):
        copy = book / "chapters" / chapter.name
        assert copy.read_bytes() == chapter.read_bytes()
        if not chapter.name.startswith("00"):  # one page is enough to run
            copy.unlink()
    run(Path(sys.executable).with_name("jupyter-book"), "build", book, **outside)
    assert "glm-explorable" in (book / "_build/html/chapters/00_introduction.html").read_text()
    assert (book / "_build/html/_static/book.css").is_file()


def test_init_never_overwrites(tmp_path):
    (tmp_path / "_toc.yml").write_text("mine")
    (tmp_path / "_config.yml").symlink_to(tmp_path / "nowhere")
    assert init(tmp_path) == [tmp_path / "_config.yml", tmp_path / "_toc.yml"]
    assert (tmp_path / "_toc.yml").read_text() == "mine"
    assert not (tmp_path / "nowhere").exists()
    assert (tmp_path / "chapters" / "00_introduction.ipynb").is_file()
