import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from rpgkit.checking.figures import figures_in

ROOT = Path(__file__).parent.parent
NOTEBOOKS = [
    path
    for folder in ("book", "notebooks")
    for path in sorted((ROOT / folder).rglob("*.ipynb"))
    if not {"_build", ".ipynb_checkpoints"} & set(path.parts)
]
NUMBER = r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|twenty)"
NOMBRE = r"(?:\d+|une?|deux|trois|quatre|cinq|six|sept|huit|neuf|dix|vingt)"
PROBABILITY = re.compile(
    r"\d(?:\s|&nbsp;)?%|\b\d+/\d+\b"
    rf"|\b{NUMBER} (?:per ?cent|(?:chances? |times? )?(?:in|out of) {NUMBER})\b"
    rf"|\b{NOMBRE} (?:pour cent|(?:chances?|fois) sur {NOMBRE})\b",
    re.I,
)


def cells(path, kind):
    found = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return [cell for cell in found if cell["cell_type"] == kind]


def prose(path):
    return "\n".join("".join(cell["source"]) for cell in cells(path, "markdown"))


def rpgkit(*arguments, **options):
    command = [sys.executable, "-m", "rpgkit", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


def unchecked(source):
    """The probabilities that stand outside code, and outside the spans that are checked."""
    for figure in reversed(list(figures_in(source))):
        source = source[: figure.start] + source[figure.end :]
    return PROBABILITY.findall(re.sub(r"""`[^`]*`|data-check=("[^"]*"|'[^']*')""", "", source))


def test_every_cell_and_every_figure_is_right():
    run = rpgkit("check", "book", "notebooks", cwd=ROOT)
    assert run.returncode == 0, run.stdout + run.stderr
    count = sum(len(cells(path, "code")) for path in NOTEBOOKS)
    assert f"Cells: {count} passed, 0 failed\n" in run.stdout


def test_plain_nbval_passes_too():
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "book/index.ipynb"]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT)
    assert run.returncode == 0, run.stdout
    # On the other pages, it would differ from `rpgkit check` only over these.
    differs = re.compile(r"clear_output|display_id|;\s*\Z")
    sources = [
        (path, "".join(cell["source"])) for path in NOTEBOOKS for cell in cells(path, "code")
    ]
    assert [path.name for path, source in sources if differs.search(source)] == []


def test_a_probability_stands_in_prose_only_where_it_is_checked():
    loose = ["about 78 %", "two in three", "is 99/128.", "78\u202f%", "une chance sur six"]
    assert all(map(unchecked, [*loose, '<span data-check="p">5 %</span> or 6 %']))
    assert unchecked('<span data-check="1/6">16.7 %</span>') == []
    found = {str(path.relative_to(ROOT)): unchecked(prose(path)) for path in NOTEBOOKS}
    assert {name: hits for name, hits in found.items() if hits} == {}


def test_no_figure_claims_to_be_checked_on_a_page_with_no_kernel():
    pages = [path for path in (ROOT / "book").rglob("*.md") if "_build" not in path.parts]
    assert [p.name for p in pages if list(figures_in(p.read_text(encoding="utf-8")))] == []


def test_each_chapter_opens_on_a_question():
    chapters = [path for path in NOTEBOOKS if "book" in path.relative_to(ROOT).parts]
    assert [path.name for path in chapters if "?" not in prose(path)[:260]] == []


def test_stored_notebooks_hold_no_widget_and_no_path():
    for path in NOTEBOOKS:
        stored = path.read_text(encoding="utf-8")
        assert "vnd.jupyter.widget" not in stored, path
        assert str(ROOT) not in stored, path


def test_the_readme_links_lead_somewhere():
    links = re.findall(r"\]\((?!http)([^)#]+)", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert links
    assert [link for link in links if not (ROOT / link).exists()] == []


@pytest.mark.parametrize(
    ("command", "output"),
    re.findall(r"^\$ rpgkit (.*)\n(.*\n)", (ROOT / "README.md").read_text(encoding="utf-8"), re.M),
)
def test_the_readme_commands_print_what_it_shows(command, output):
    assert rpgkit(*shlex.split(command)).stdout == output


def test_the_authors_system_installs_as_a_package_of_its_own(tmp_path):
    chapter = ROOT / "book/authors/2-new-system.ipynb"
    source, site = tmp_path / "source", tmp_path / "site"
    source.mkdir()
    module = "".join(cells(chapter, "code")[0]["source"])
    (source / "lantern.py").write_text(module, encoding="utf-8")
    (source / "pyproject.toml").write_text(re.search("```toml\n(.*?)```", prose(chapter), re.S)[1])
    install = ["pip", "install", "--quiet", "--no-build-isolation", "--no-index", "--target", site]
    subprocess.run([sys.executable, "-m", *install, source], check=True)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    # At or under 5 + 3, on a d12.
    assert "66.7 %" in rpgkit("odds", "lantern.brave", "nerve=5", **options).stdout
    rpgkit("new", "lantern", "wren.toml", **options)
    assert "Oil: 6 / 6" in rpgkit("sheet", "wren.toml", **options).stdout
    assert "not known" in rpgkit("rules", "lantern").stderr
