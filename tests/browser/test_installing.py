"""A wheel and a git URL, each installed in a clean environment outside the checkout."""

import os
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driving import click, open_notebook, open_table, serving

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT)
    [built] = folder.glob("*.whl")
    names = zipfile.ZipFile(built).namelist()
    assert not [name for name in names if "_build/" in name or "checkpoint" in name]
    return str(built)


@pytest.mark.parametrize("source", [wheel, lambda _: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_an_installed_copy_does_everything(source, tmp_path, page):
    venv.create(tmp_path / "env")
    python = str(tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin") / "python")
    run(sys.executable, "-m", "pip", "--python", python, "install", source(tmp_path))
    home = tmp_path / "home"
    home.mkdir()
    rpgkit = str(Path(python).with_name("rpgkit"))
    assert "77,3 %" in run(rpgkit, "--lang", "fr", "odds", "fucube.action", "modifier=2", cwd=home)

    edited = home / "rpgkit-book/book/reference/table.md"
    edited.parent.mkdir(parents=True)
    edited.write_text("My own notes")
    with serving(home, "lab", python=python) as server:
        open_notebook(page, server, "book/index.ipynb")
        expect(page.locator(".jp-Notebook")).to_contain_text("Quick hands")
    assert edited.read_text() == "My own notes"
    assert " 0 failed" in run(rpgkit, "check", "rpgkit-book", cwd=home)

    with serving(home, "play", "holobar", "--lang", "fr", python=python) as server:
        open_table(page, server)
        click(page, "Lancer")
        expect(page.locator(".rpg-card img")).to_have_count(1)
