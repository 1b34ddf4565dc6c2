"""A wheel and a git URL, each installed in a clean environment outside the checkout."""

import os
import subprocess
import sys
import tomllib
import venv
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from packaging.requirements import Requirement
from playwright.sync_api import expect

from tests.browser.driving import click, open_table, run_notebook, serving

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def lowest_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for requirement in map(Requirement, project["dependencies"]):
        [lowest] = [bound.version for bound in requirement.specifier if bound.operator == ">="]
        if not requirement.marker or requirement.marker.evaluate():
            yield f"{requirement.name}=={lowest}"


def wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT)
    [built] = folder.glob("*.whl")
    names = zipfile.ZipFile(built).namelist()
    assert not [name for name in names if "_build/" in name or "checkpoint" in name]
    return str(built)


def install(folder, *requirements):
    venv.create(folder)
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", *requirements)
    return python


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


def test_a_wheel_does_everything_with_the_lowest_declared_versions(tmp_path, home, page):
    python = install(tmp_path / "env", wheel(tmp_path), "hypothesis", *lowest_versions())
    # The book uses few of the commands and few of the files, so their own tests run too.
    tests = ["tests/cli/test_commands.py", "tests/test_stored_files.py"]
    run(python, "-m", "pytest", "-p", "no:cacheprovider", *tests, cwd=ROOT)
    use(python, home, page, checked=["rpgkit-book"])


def test_a_git_url_does_everything_with_the_newest_versions(tmp_path, home, page):
    python = install(tmp_path / "env", f"git+{ROOT.as_uri()}")
    checked = ["rpgkit-book/book/index.ipynb", "rpgkit-book/notebooks/dune.ipynb"]
    use(python, home, page, checked)


def use(python, home, page, checked):
    rpgkit = python.with_name("rpgkit")
    assert "77,3 %" in run(rpgkit, "--lang", "fr", "odds", "fucube.action", "modifier=2", cwd=home)

    # Saved notebooks are looked after in a JupyterLab that rpgkit did not start, too.
    enabled = (
        "from jupyter_server.serverapp import ServerApp; server = ServerApp();"
        "server.initialize(['--ip=127.0.0.1'], new_httpserver=False);"
        "print([hook.__module__ for hook in server.contents_manager._pre_save_hooks])"
    )
    assert "rpgkit.cli.saved_notebooks" in run(python, "-c", enabled, cwd=home)

    edited = home / "rpgkit-book/book/reference/table.md"
    edited.parent.mkdir(parents=True)
    edited.write_text("My own notes")
    cell = new_code_cell("from rpgkit.systems import fucube\nfucube.action(modifier=2)")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    mine = home / "rpgkit-book/mine.ipynb"
    nbformat.write(new_notebook(cells=[cell], metadata=kernel), mine)
    with serving(home, "lab", python=python) as server:
        run_notebook(page, server, mine.name)
        expect(page.locator(".jp-OutputArea").get_by_role("slider").first).to_be_visible()
    mine.unlink()
    assert edited.read_text() == "My own notes"
    assert " 0 failed" in run(rpgkit, "check", *checked, cwd=home)

    with serving(home, "play", "holobar", "--lang", "fr", python=python) as server:
        open_table(page, server)
        click(page, "Lancer")
        expect(page.locator(".latest .die")).to_have_count(1)
