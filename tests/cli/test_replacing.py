"""No command or function replaces a file that it was not plainly told to replace."""

import pytest

import rpgkit
from rpgkit import RpgkitError, dice
from rpgkit.cli.app import run
from rpgkit.systems import dune

ADA = 'format = 1\nsystem = "dune"\nname = "Ada"  # Two years of play\n'
MINE = {"ada.toml": ADA, "bob.toml": ADA, "index.html": "<p>My site", "mine.csv": "From,To"}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    for name, text in MINE.items():
        (tmp_path / name).write_text(text)
    yield
    assert {name: (tmp_path / name).read_text() for name in MINE} == MINE


@pytest.mark.parametrize("folder", ["", "~/"])
@pytest.mark.parametrize(
    "line",
    [
        "new dune {}ada.toml",
        "sheet --html {}ada.toml bob.toml",
        "sheet ada.toml --html {}ada.toml",
        "sheet ada.toml --html {}index.html",
        "screen dune --html {}ada.toml",
        "screen dune --html {}index.html",
        "table galactique.damage --export {}mine.csv",
    ],
)
def test_a_command_refuses(line, folder):
    with pytest.raises(RpgkitError, match="Choose another name"):
        run(line.format(folder).split())


@pytest.mark.parametrize(
    "write",
    [
        lambda: rpgkit.save_page(dune.SYSTEM.ready_made[0], "~/index.html"),
        lambda: rpgkit.export_table("galactique.damage", "~/mine.csv"),
        lambda: dice("d6").odds().to_csv("~/ada.toml"),
        lambda: rpgkit.save(dune.SYSTEM.ready_made[0], "~/mine.csv"),
        lambda: rpgkit.save(dune.SYSTEM.prepare("Yard"), "~/ada.toml"),
        lambda: rpgkit.save("~/ada.toml", "~/bob.toml"),
    ],
    ids=range(6),
)
def test_a_function_refuses(write):
    with pytest.raises(RpgkitError):
        write()


def test_a_page_or_odds_can_be_written_again(tmp_path):
    run(["screen", "dune", "--html", "out.html"])
    run(["sheet", "ada.toml", "--html", "out.html"])
    assert "<title>Ada</title>" in (tmp_path / "out.html").read_text(encoding="utf-8")
    for notation in ("d6", "d2"):
        dice(notation).odds().to_csv("odds.csv")
    assert len((tmp_path / "odds.csv").read_bytes().splitlines()) == 3
