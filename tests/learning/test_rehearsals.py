"""Running a rehearsal and a drill, on a small game from outside."""

from fractions import Fraction
from pathlib import Path
from unicodedata import normalize

import pytest

import rpgkit
from rpgkit import RpgkitError
from rpgkit.learning.progress import read_progress
from rpgkit.learning.scripts import read_script
from rpgkit.systems import fucube
from rpgkit.testing.rehearsals import run_by_the_model
from rpgkit.widgets import practice
from tests.outside_table import RAID, climb, rest, strike
from tests.showing import Page, text

SCRIPT = """
title = "The wall"
brief = "A bandit guards it."
players = { Ada = "Bold.", Eve = "Quiet." }
scene.cast = ["Bandit"]

[[beats]]
id = "up"
who = "Ada"
says = "I climb."
hint = "It is steep."
rulings = [
  { move = "climb", with.who = "Ada", why = "It may fail." },
  { call = "no", good = false, why = "It can be climbed." },
]
write = [{ asks = "Describe it.", samples = ["Moss.", "Rain."] }]

[[beats]]
id = "fallen"
when.succeeded = false
says = "She is at the foot of it."
hint = "Be kind."
rulings = [{ call = "yes", why = "Another way up." }]

[[beats]]
id = "ambush"
says = "The bandit strikes."
hint = "The ground is rough."
answers.guard = 2
[[beats.rulings]]
move = "strike"
with = { who = "Bandit", target = "Ada", modifier = 1 }
accepts.modifier = [1, 2]
why = "Rough ground."
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("RPGKIT_HOME", str(tmp_path / "home"))


@pytest.fixture
def rehearsal(tmp_path):
    (tmp_path / "wall.toml").write_text(SCRIPT)
    return RAID.rehearsal(tmp_path / "wall.toml")


def test_the_scene_branches_on_real_dice(rehearsal):
    for seed in range(8):
        run = run_by_the_model(rehearsal, seed)
        climbed = run.played[0].verdict
        assert climbed.odds == Fraction(1, 2)
        assert (len(run.played) == 2) == (climbed.entry.faces[0] >= 4)
        assert run.game.journal[-1].arguments["guard"] == 2


@pytest.mark.parametrize(
    ("ruling", "is_good", "why"),
    [
        (strike.invite(who="Bandit", target="Ada", modifier=2, luck=1), True, "Rough ground."),
        (strike.invite(who="Bandit", target="Ada"), False, "Look again at: Modifier."),
        (strike.invite(who="Bandit", target="Eve", modifier=1), False, "Look again at: Target."),
        (strike.invite(who="Bandit", target="Bandit"), False, "The ground is rough."),
        (rest.invite(who="Ada"), False, "The ground is rough."),
        ("yes", False, "The ground is rough."),
        ("Rocks fall", False, "The ground is rough."),
    ],
)
def test_every_fair_ruling_is_accepted_and_no_other(rehearsal, ruling, is_good, why):
    run = rehearsal.start(1)
    run.rule("yes")
    verdict = run.rule(ruling)
    assert (verdict.good, run.done) == (is_good, True) and why in verdict.why
    assert ("Bandit · Strike → Ada (Modifier: 1)" in text(verdict)) != is_good


def test_a_poor_ruling_is_taken_back_with_all_that_it_did_and_the_debrief_remembers(rehearsal):
    run = rehearsal.start(1)
    scene = run.game.scene
    assert not run.rule(strike.invite(who="Ada", luck=3)).good
    run.take_back()
    assert (run.game.scene, run.beat.says) == (scene, "I climb.")
    while not run.done:
        run.rule(run.beat.model)
    told = text(run)
    assert f"{len(run.played) - 1} / {len(run.played)}" in told
    assert "What to reread: Climb" in told and "least to do: Eve" in told


def test_at_the_table_a_move_is_a_ruling_and_the_players_answer_from_their_seats(rehearsal):
    page = Page(run := rehearsal.start(1))
    page.press("Begin")
    assert "It is steep. A good one: Ada · Climb" in page.text(".coach")
    page.press("No roll: it cannot work")
    assert "Not the best ruling. It can be climbed." in page.text(".coach")
    page.press("Take it back")
    page.press("Set it up")
    page.type("or type Ada's 1d6", "6")
    page.press("Roll")
    assert "Moss" not in page.text()
    page.type("Describe it.", "<i>Ivy</i>")
    page.press("Compare with ours")
    assert "Yours <i>Ivy</i>" in page.text() and "Moss." in page.text()
    page.press("Next")
    assert "rough" not in page.text(".coach")
    page.surface.panel.open(run.beat.model)
    page.send({"do": ["panel", "roll"]})
    page.press("Roll")
    assert run.game.journal[-1].arguments["guard"] == 2 and "A good ruling" in page.text(".coach")
    page.press("Next")
    assert read_progress()["raid"].rehearsed == {"wall": 0.5}
    page.press("Run it again")
    assert "Begin" in page.text(".coach")


def test_undoing_a_ruling_at_the_table_takes_it_back(rehearsal):
    page = Page(run := rehearsal.start(1))
    run.game.play(climb, who="Ada")
    page.press("Begin")
    assert run.beat.verdict.good
    page.press("Undo")
    assert run.beat.verdict is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('hint = "Be kind."', "", "wall.toml: beats.*hint: this is missing"),
        ("answers.guard", "anwsers.guard", "anwsers: a rehearsal has no such key"),
        ('who = "Ada"\nsays', 'who = "Adda"\nsays', "up: 'Adda' is not known"),
        ("when.succeeded = false", 'when.after = "ambush"', "'ambush' is not known"),
        ('why = "Another way up."', 'why = "No.", good = false', "needs a good ruling"),
        ('move = "climb"', 'move = "clmib"', "Did you mean climb"),
        ('with.who = "Ada"', 'with.woh = "Ada"', "'woh' is not known"),
    ],
)
def test_a_faulty_script_is_refused_by_place(tmp_path, old, new, message):
    assert old in SCRIPT
    (tmp_path / "wall.toml").write_text(SCRIPT.replace(old, new))
    with pytest.raises(RpgkitError, match=message):
        RAID.rehearsal(tmp_path / "wall.toml").start()


def test_a_drills_sum_is_that_of_the_sheet():
    drills = [drill for seed in range(40) if (drill := RAID.drill(seed)).topic == "strike/sum"]
    edges = [drill for drill in drills if "edge is ___" in drill.question]
    assert edges
    for drill in edges:
        given = drill.entry.arguments
        assert drill.answer == given["skill"] + given["luck"] + len(given["helpers"])


def answer(page, rightly):
    drill = page.surface.drill
    if drill.roll is None:
        reply = drill.answer if rightly else round(1 - drill.answer)
    elif type(drill.answer) is int:
        reply = drill.answer + (not rightly)
    else:
        choices = page.surface._choices()
        place = choices.index(drill.answer) - (not rightly)
        return page.send({"do": ["root", "choose", place]})
    page.type("Your answer", f"{float(100 * reply)} %" if drill.roll is None else str(reply))
    return page.press("Check")


def test_a_missed_drill_comes_back_and_the_start_page_says_so(monkeypatch):
    page = Page(fucube.SYSTEM.drill(1))
    missed = page.surface.drill.topic
    answer(page, rightly=False)
    answer(page, rightly=True)  # Only the first answer counts.
    assert read_progress()["fucube"].missed == [missed] and "0 right, of 1" in page.text()
    assert "FuCube Rehearse “The tally book”" in Page(rpgkit.next_steps()).text()
    assert "FuCube" not in text(rpgkit.next_steps())
    page.press("Next")
    answer(page, rightly=page.surface.drill.topic != missed)
    page.press("Next")
    assert page.surface.drill.topic == missed
    page.press("Timed")
    monkeypatch.setattr(practice, "SECONDS_A_DRILL", -1)
    answer(page, rightly=True)
    assert "Too slow" in page.text() and read_progress()["fucube"].missed == [missed]


def test_a_script_reads_the_same_however_its_accents_and_keywords_were_typed(tmp_path):
    shipped = next((Path(fucube.__file__).parent / "rehearsals").glob("1-*.toml"))
    clean, typed = shipped.read_text(encoding="utf-8"), tmp_path / "typed.toml"
    head, beats = clean.replace('call = "no"', 'call = "No."').split("[[beats]]", 1)
    typed.write_text(f"{head}[[beats]]{normalize('NFD', beats)}", encoding="utf-8-sig")
    assert 'call = "no"' in clean
    assert read_script(typed) == read_script(shipped)
