"""A variant or a new game, given to the commands as a file."""

import json
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from rpgkit import Game
from rpgkit.cli import own_files, play
from rpgkit.cli.site import gathered
from rpgkit.rules.rulebook import system as systems
from tests.cli.test_check import check
from tests.cli.test_commands import rpgkit  # noqa: F401

LEDGE = '''
from typing import Annotated
from rpgkit import Chance, System, die, rule
from rpgkit.chance import remembered
from rpgkit.rules import *
from heights import SIDES

TARGET = Setting("target", 4, Between(2, 6), "The lowest face that succeeds.")

class Climber(Character):
    skill: Annotated[int, Between(0, 3)] = 0
    health: int = 1

@remembered
def needed(skill):
    return TARGET.value - skill

@rule
def margin(skill: Annotated[int, Between(0, 3)]) -> int:
    """The face that is needed."""
    return needed(skill)

@rule
def climb(who: Climber) -> Chance[bool]:
    """The die and the skill must reach {target}."""
    return die(SIDES) >= margin(who.skill)

@rule
def shove(scene: SceneWithSettings, who: Climber, target: Climber) -> Turn:
    """A climb that succeeds throws the other off."""
    return Turn(climb(who), lambda r: scene.having(target.changed(health=1 - r.outcome)))

LEDGE = System(
    id="ledge", title="Ledge", chapters=[Chapter("Up", Section("Up", margin, climb, shove))],
    character=Climber, scene=SceneWithSettings, adjustable=[TARGET],
    ready_made=[Climber(name="Ada"), Climber(name="Bo")],
    sheet=[Group("Climber", Field("skill"), Derived("Needs", lambda who: margin(who.skill)))],
    combat=Combat(
        tactics=[Tactic("go", "Go.", lambda s, who: shove.invite(who=who, target=s.enemies[0]))],
        is_down=lambda who: who.health <= 0,
        key=lambda scene: tuple(who.health for who in scene.characters),
    ),
)
print("The rulebook needs", margin(0))
'''
ROPED = '''
from ledge import LEDGE as SYSTEM, Chance, Climber, die, margin, rule

class Roped(Climber):
    rope: int = 1

@rule
def climb(**given) -> Chance[bool]:
    """A rope adds to the die."""
    return die(6) + given["who"].rope >= margin(given["who"].skill)

@rule
def share(metres: int) -> int:
    """Each has their part of the rope."""
    return 60 // metres

ours = SYSTEM.variant("roped", title="Roped", replace=[climb], add=[share], character=Roped)
'''
FILES = {
    "heights.py": "SIDES = 6",
    "ledge.py": LEDGE,
    "roped.py": ROPED,
    "steep.py": 'import ledge\nSYSTEM = ledge.LEDGE.variant("steep", settings={"target": 6})',
    "steep.toml": 'format = 1\nsystem = "ledge"\ndocument = "house_rules"\ntarget = 6\n',
    "ada.toml": 'format = 1\nsystem = "ledge"\nname = "Ada"\nskill = 1\n',
    "fractions.py": 'raise SystemExit("Nobody named this file.")',
    "colorsys.py": 'raise SystemExit("Nobody named this file.")',
}


def forget():
    """As when a command ends."""
    for name, module in list(sys.modules.items()):
        if own_files._own_file(vars(module)):
            del sys.modules[name]
    for id in ("ledge", "roped"):
        systems._defined.pop(id, None)


@pytest.fixture
def run(rpgkit, tmp_path, monkeypatch):  # noqa: F811
    (tmp_path / "mine").mkdir()
    for name, text in FILES.items():
        (tmp_path / "mine" / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path / "mine")
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(own_files, "_folders", [])
    yield lambda line, status=0: (forget(), rpgkit(line, status))[1]
    forget()


def chance(text):
    return next(row["probability"] for row in json.loads(text)["odds"] if row["outcome"])


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("ledge.py climb who=Ada", "1/2"),
        ("steep.py climb who=Ada", "1/6"),
        ("roped.py climb who=Ada", "2/3"),
        ("roped.py ledge.climb who=ada.toml", "5/6"),
        ("--with steep.py steep.climb who=Ada", "1/6"),
        ("ledge.climb who=Ada --with ../mine/steep.py", "1/6"),
        ("--with ledge.py steep.toml climb who=ada.toml", "1/3"),
        ("--with ledge.py --with steep.toml ours.climb who=Ada", "1/6"),
    ],
)
def test_odds_are_those_of_the_file(run, words, expected):
    assert chance(run(f"odds {words} --json")) == expected
    assert not Path("__pycache__").exists()


def test_house_rules_are_marked_once_in_text_and_in_json(run):
    steep = {"variant": "steep", "settings": {"target": 6}, "rules": []}
    for line in ("odds steep.py climb who=Ada", "odds steep.py margin skill=1"):
        assert run(line).count("“Target” is 6, where the rulebook has 4") == 1
        assert json.loads(run(f"{line} --json"))["house_rules"] == steep
    rolled = json.loads(run("roll roped.py climb who=Ada --faces 3 --json"))
    assert (rolled["outcome"], rolled["house_rules"]["rules"]) == (True, ["climb", "share"])
    assert "“Climb” is not the rulebook's" in run("roll roped.py climb who=Ada --faces 3")
    for line in ("ledge.py margin skill=1", "--with steep.py dune.dice_price extra_dice=1"):
        assert "house_rules" not in run(f"odds {line} --json")


def test_rules_screen_new_and_sheet(run):
    listed = {rule["id"]: rule["house_rule"] for rule in json.loads(run("rules roped.py --json"))}
    assert [id for id in listed if listed[id]] == ["roped.climb", "roped.share"]
    assert "“Target” is 6" in run("rules steep.py") and "“Target” is 6" in run("screen steep.py")
    run("new roped.py Cy.toml")
    assert "add --with" in run("sheet Cy.toml", 2)
    assert re.search(r"Rope\W+1", run("sheet Cy.toml --with roped.py"))
    Path("ada.toml").write_text(FILES["ada.toml"] + "rope = 3")
    assert re.search(r"Rope\W+3", run("sheet ada.toml --with roped.py"))
    Path("ada.toml").write_text(FILES["ada.toml"])
    assert re.search(r"Needs\W+3", run("sheet ada.toml --with ledge.py"))
    assert re.search(r"(?s)Needs\W+5.*“Target” is 6", run("sheet ada.toml --with steep.py"))


@pytest.mark.parametrize(
    ("words", "wins"),
    # The first to shove, with a chance p against q, wins p / (p + q - pq) of the fights.
    [
        ("Ada --system ledge.py", "2/3"),
        ("Ada --system steep.py", "6/11"),
        ("Ada --system ledge --with steep.py", "6/11"),
        ("Ada --with roped.py", "3/4"),
        ("ada.toml --with steep.py", "3/4"),
        ("ada.toml --system roped.py", "15/17"),
    ],
)
def test_forecast(run, words, wins):
    data = json.loads(run(f"forecast {words} --foe Bo --json"))
    assert (data["wins"], "house_rules" in data) == (wins, "ledge.py" not in words)


def test_play_goes_on_under_a_variant_and_only_reads_without_it(run, monkeypatch, capsys):
    served = []

    async def serve(game, *_):
        served.append(game)

    monkeypatch.setattr(play, "_serve", serve)
    run("play roped.py")
    assert served[-1].path.name == "roped-game.jsonl"
    run("play ledge.py old.jsonl")
    served[-1].note("The first evening")
    run("play roped.py old.jsonl")
    assert len(served[-1].journal) == 1
    assert served[-1].play("shove", who="Ada", target="Bo", faces=[3]).outcome is True
    forget()
    play.play("ledge.py", Path("old.jsonl"), None, False, False, "")
    assert "Roped, whose rules are not loaded, so it can only be read" in capsys.readouterr().err
    assert "roped" not in sys.modules and Game.open("old.jsonl")["Bo"].health == 0


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (
            "x = 1\ny = x / 0",
            "bad.py, line 2: ZeroDivisionError: division by zero\n    y = x / 0\n",
        ),
        ("x = 1\nif x\n", "bad.py, line 2: SyntaxError: expected ':'\n    if x\n"),
        ("import nowhere", "bad.py, line 1: ModuleNotFoundError"),
        ("import sys\nsys.exit()", "bad.py, line 2: SystemExit\n"),
        ("import json\njson.loads('')", "bad.py, line 2: JSONDecodeError"),
        (
            "import ledge\nledge.LEDGE.variant('a', settings={'targt': 1})",
            "line 2: setting: 'targt'",
        ),
        ("import colorsys", "bad.py: this file defines no game"),
        ("from rpgkit.systems.dune import SYSTEM\nSYSTEM.variant('a')", "defines no game"),
        ("SYSTEM = 'dune'", "SYSTEM must be a System, not 'dune'"),
        ("from ledge import *\na = LEDGE.variant('a')\nb = a.variant('b')", "several games: a, b."),
    ],
)
def test_a_fault_in_the_file_is_named_with_its_line(run, source, message):
    Path("bad.py").write_text(source)
    assert message in run("rules bad.py", 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("odds roped.py share metres=0", "roped.py, line 15: ZeroDivisionError"),
        ("odds roped.py", "Name a rule after roped.py"),
        ("odds roped.py clim", "Did you mean climb"),
        ("odds --with steep.py stepe.climb", "Did you mean steep"),
        ("rules nowhere.py", "nowhere.py: there is no such file"),
        ("rules fractions.py", "Rename yours"),
        ("odds --with ledge.py ada.toml climb", "ada.toml: house rules start with the lines"),
        ("odds 2d6 --with notes.txt", "notes.txt is neither house rules"),
        ("check --with steep.py --refresh", "cannot go with --refresh"),
    ],
)
def test_a_refusal_names_its_cause(run, line, message):
    assert message in run(line, 2)


@pytest.mark.parametrize("value", ['""', '"5 %"', "5.000"])
def test_a_setting_that_could_be_misread_is_refused(run, value):
    Path("steep.toml").write_text(FILES["steep.toml"].replace("6", value))
    assert re.search("target: .* could be misread", run("odds --with ledge.py steep.toml climb", 2))


def test_house_rules_for_a_stock_game(run):
    header = 'format = 1\nsystem = "holobar"\ndocument = "house_rules"\n'
    Path("ours.toml").write_text(header + "critical_share = 10")
    dice = "holobar.skill_roll skill=60 --faces 5"
    assert "Critical" in run(f"roll --with ours.toml {dice}") == run(f"roll ours.toml {dice}")
    assert run(f"roll {dice}") == "5 → Success\n"


def test_a_file_may_hand_on_the_game_of_another(run):
    Path("my-game.v2.py").write_text("from ledge import LEDGE as SYSTEM")
    assert "ledge.climb" in run("rules my-game.v2.py")


def test_a_site_takes_the_files_and_what_they_import_and_finds_their_games(run, tmp_path):
    (site := tmp_path / "site").mkdir()
    gathered([Path("roped.py"), Path("steep.toml")]).copy_to(site)
    taken = {"roped.py", "ledge.py", "heights.py", "ours.toml", "rpgkit-games.json"}
    assert {path.name for path in site.iterdir()} == taken
    code = (
        "import pathlib, rpgkit.site.own_games as site\n"
        "for game in site.own_games(pathlib.Path()).values():\n"
        "    print(game.id, game.rules['climb'](who='Ada').odds()[True])"
    )
    said = subprocess.check_output([sys.executable, "-c", code], cwd=site, text=True)
    assert said.splitlines()[1:] == ["roped 2/3", "ours 1/6"]


def page(*cells):
    """A cell is some code with what it prints, or an expression with its figure."""
    notebook = new_notebook()
    for code, shown in cells:
        if "print" in code:
            printed = nbformat.v4.new_output("stream", text=shown + "\n")
            notebook.cells.append(new_code_cell(code, outputs=[printed]))
        else:
            notebook.cells.append(new_markdown_cell(f'<span data-check="{code}">{shown}</span>'))
    Path("../book").mkdir(exist_ok=True)
    nbformat.write(notebook, "../book/page.ipynb")


STARTS = (
    "import contextlib, sys\nfrom rpgkit import Game\nsys.path.append('../mine')\n"
    "with contextlib.redirect_stdout(None): from ledge import *\nprint(SIDES)",
    "6",
)


def test_check_lists_what_would_change_and_blames_nothing_else(run):
    page(
        STARTS,
        ("print(margin(0))", "4"),
        ("climb('Ada').odds()[True]", "50.0 %"),
        ("SIDES", "6"),
        ("margin(1)", "9"),
    )
    before = Path("../book/page.ipynb").read_bytes()
    status, said = check("..", "--with", "mine/steep.py")
    ours, others = said.split("These fail without the house rules too")
    assert "page.ipynb, text cell 1: climb('Ada').odds()[True]\n  50.0 % → 16.7 %" in ours
    assert "page.ipynb: 1\n" in ours and "margin(1)" in others and "margin(1)" not in ours
    assert "prose: 1 would change, 1 would not\nCells: 1 would change, 1 would not" in said
    assert (status, Path("../book/page.ipynb").read_bytes()) == (0, before)
    assert "is a new game" in run("check ../book --with ledge.py", 2)


def test_check_follows_a_replaced_rule_and_fails_if_a_cell_does(run):
    page(
        STARTS,
        ("Game(LEDGE).play(shove, who='Ada', target='Bo', seed=1).odds", "1/2"),
        ("assert not climb('Ada').roll(faces=[3]).outcome; print(1)", "1"),
    )
    status, said = check("..", "--with", "mine/roped.py")
    assert status == 1 and "1/2 → 2/3" in said
    assert re.search(r"fail to run under the house rules:\s+\S+, code cell 2", said)
