import json
import subprocess
import sys

import pytest

from rpgkit import load, save
from rpgkit.cli import main
from tests.messages import SYSTEMS
from tests.outside import Brawler


@pytest.fixture
def rpgkit(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["rpgkit", *line.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        assert stopped.value.code == status, err
        return err if status else out

    return run


def test_roll(rpgkit):
    assert rpgkit("roll 4d6kh3 + 2 --faces 6,5,2,2") == "6 5 2 (2) → 15\n"
    assert rpgkit("roll -3+2D --faces 4,5") == "4 5 → 6\n"
    assert (
        rpgkit("roll 20d6 --seed 4") == rpgkit("roll 20d6 --seed 4") != rpgkit("roll 20d6 --seed 5")
    )
    rolled = json.loads(rpgkit("roll dune.skill_test skill=6 drive=6 --faces 2,20 --json"))
    assert (rolled["outcome"]["successes"], rolled["faces"]) == (1, [2, 20])


def test_odds(rpgkit):
    assert "77.3 %" in rpgkit("odds fucube.action modifier=2")
    assert "77,3 %" in rpgkit("odds fucube.action modifier=2 --lang=fr")
    odds = json.loads(rpgkit("odds dune.skill_test skill=6 drive=6 difficulty=2 focus=oui --json"))
    assert {"outcome": True, "probability": "3/5"} in odds["fields"]["success"]
    assert json.loads(rpgkit("odds dune.dice_price extra-dice=3 --json")) == {"value": 6}


def test_rules(rpgkit):
    assert "dune.skill_test" in [rule["id"] for rule in json.loads(rpgkit("rules --json"))]
    assert "fucube" not in rpgkit("rules Dune")


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_new_sheet_and_screen(rpgkit, system, tmp_path):
    rpgkit(f"new {system.id} [bold].toml")
    assert type(load("[bold].toml")) is system.character
    assert rpgkit("sheet [bold].toml").startswith(f"[bold] ({system.title})")
    rpgkit("sheet [bold].toml --html sheet.html")
    assert "size: A4" in (tmp_path / "sheet.html").read_text(encoding="utf-8")
    assert "already exists" in rpgkit(f"new {system.id} [bold].toml", 2)
    assert "would replace" in rpgkit("sheet [bold].toml --html [bold].toml", 2)
    assert "Écran du meneur" in rpgkit(f"--lang fr screen {system.id}")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("roll 2d6+x", "character 5"),
        ("roll 2d6 --faces 3", "die 2 is wanted"),
        ("roll dune.dice_price", "rolls no dice"),
        ("odds dune.strike", "needs a game"),
        ("odds dune.skill_test skill=60 drive=6", "from 1 to 9"),
        ("odds dune.skil_test", "Did you mean skill_test"),
        ("odds dune.skill_test 6", "name=value"),
        ("sheet nowhere.toml", "nowhere.toml: there is no such file"),
        ("play chess", "'chess' is not known"),
        ("rol", "Did you mean roll"),
        ("--lang fr roll", "Il manque"),
        ("--lang fr roll 2d6 --seed x", "--seed n'est pas valide"),
        ("--lang fr rules dune extra", "n'a pas sa place"),
        ("rules dune l'an (deux)", '"l\'an (deux)" does not fit here'),
        ("l'an", '"l\'an" is not known'),
        ("roll 2d6 --seed", "--seed lacks its value"),
        ("--lang fr rules --json=oui", "--json, ou cette option n'en prend pas"),
        ("rules --jsno", "Did you mean --json"),
        ("--", "This is not a command"),
        ("check", "no notebook"),
    ],
)
def test_a_refusal_is_one_clear_message(rpgkit, line, message):
    assert message in rpgkit(line, 2)


def test_help_in_french(rpgkit):
    assert "Utilisation" in rpgkit("--lang fr --help")
    assert "La même graine" in rpgkit("roll --help --lang fr")


def test_rolling_imports_neither_sympy_nor_ipywidgets():
    command = [sys.executable, "-X", "importtime", "-m", "rpgkit", "roll", "2d6"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "rpgkit.chance" in imported
    assert "sympy" not in imported
    assert "ipywidgets" not in imported


def test_forecast(rpgkit, tmp_path):
    for name in ("Ox", "Weasel"):
        save(Brawler(name=name), tmp_path / f"{name}.toml")
    data = json.loads(
        rpgkit("forecast Ox.toml --foe Weasel.toml --json --how-many --what-if --show")
    )
    assert data["wins"] == data["how_many"]["1 × Weasel"]["wins"] == "2/3"
    assert data["what_if"]["The foes act first"]["wins"] == "1/3"
    assert " punches Weasel" in data["show"]["moves"][0]
    assert " punches Weasel" in rpgkit("forecast Ox.toml --foe Weasel.toml --show")
    assert "2 × Weasel" in rpgkit("forecast Ox.toml --foe Weasel.toml --how-many")
    assert "--system" in rpgkit("forecast Ox --foe Weasel", status=2)
