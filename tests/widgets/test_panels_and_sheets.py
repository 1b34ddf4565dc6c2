"""Panels, sheets and exercises as they stand in a notebook."""

import pytest

import rpgkit
from rpgkit import Chance, Game, dice, dice_lab, die, guess_odds, rule_on, together, what_now
from rpgkit.rules.calling.signatures import Nature
from rpgkit.systems import dune, fucube, holobar
from rpgkit.testing.playing import moves_of, samples_of
from rpgkit.widgets.bundles import WIDGET_VIEW
from tests.chance.notation_rows import ROWS
from tests.messages import SYSTEMS
from tests.showing import Page, words


def test_one_bundle_holds_the_figure_three_times():
    shown = fucube.action(modifier=2)
    bundle = shown._repr_mimebundle_()
    assert "77.3 %" in bundle["text/plain"] and "77.3 %" in bundle["text/html"]
    assert WIDGET_VIEW in bundle and "77.3 %" in Page(shown).text()


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_every_rule_has_a_panel_that_works(system):
    samples = {sample.rule: sample for sample in samples_of(system)}
    table = Page(Game(system))
    for rule in system.rules.values():
        if rule.nature is not Nature.MOVE:
            cast = iter(system.ready_made)
            people = {name: next(cast).name for name in rule.parameters if "who" in name}
            open_panel(table, rule, people)
    for rule, sample in samples.items():
        game = Game.at(system, sample.scene)
        page = Page(game)
        open_panel(page, rule, sample.given)
        [button] = page.part(".panel").select('[data-mark="roll"]')
        page.press(words(button), ".panel", -1)
        if page.part(".question"):
            page.press("Go ahead")
        assert not page.surface.panel.error, rule.id
        assert game.journal or game.proposals, rule.id
    assert [move.id for move in moves_of(system) if move not in samples] == []


def open_panel(page, rule, arguments):
    page.surface.panel.open(rule.invite(**arguments))
    page.send({"do": ["panel", "fold", "more"]})
    assert rule.title in page.text(".panel"), page.text(".side")
    assert "Error" not in page.text() and "None is" not in page.text(), rule.id
    assert page.surface.panel.jobs["odds"].error is None, (rule.id, arguments)


def test_a_typed_number_is_taken_or_refused_by_its_range():
    page = Page(dune.skill_test(skill=6, drive=6, difficulty=1))
    assert "84.0 %" in page.text()  # 1 - (8/20)²
    page.type("Skill", "9")
    assert "93.8 %" in page.text() and page.part(".math")  # 1 - (5/20)²
    page.type("Skill", "14")
    assert "from 1 to 9" in page.text() and "%" not in page.text()
    page.press("Roll")
    assert not page.part(".thread")


def test_a_real_face_may_have_several_words():
    @rpgkit.rule
    def omens() -> Chance[tuple[str, str, int]]:
        card = die(["The Tower", "The Star, reversed", "The Star"])
        return together(card, card, die(6))

    page = Page(omens.panel())
    page.type("or type your 2d{…} + 1d6", "the star, reversed; the tower 4")
    page.press("Roll")
    assert "The Star, reversed" in page.text(".thread") and "The Tower" in page.text(".thread")
    page.type("or type your 2d{…} + 1d6", "the star the moon 4")
    page.press("Roll")
    assert "Die 2 shows one of" in page.text()


def test_buying_once_the_opponent_has_rolled_keeps_their_choices_and_is_not_repeated():
    game = Game(dune)
    game.override("momentum", 2)
    page = Page(game)
    page.press("Attack", ".actions")
    page.press("Captain Orsk", ".panel")
    page.press("Sabre", ".panel")
    page.type("or type Captain Orsk's 2d20", "9 19")
    page.press("Roll for Captain Orsk")
    page.press("1", ".panel")
    assert "The difficulty is 3" in page.text(".panel")
    page.type("or type Idris Varn's 3d20", "19 19 19")
    page.press("Roll")
    assert (game.journal[-1].outcome.difficulty, game.scene.momentum) == (3, 1)
    assert page.find("or type Idris Varn's 2d20", ".panel")


def test_real_dice_are_asked_for_by_whose_they_are():
    game = Game(dune)
    page = Page(
        game.panel(dune.strike, who="Idris Varn", target="Captain Orsk", helpers=["Lio Tessaly"])
    )
    page.type("or type Captain Orsk's 2d20", "19 19")
    page.press("Roll for Captain Orsk")
    assert not game.journal and "The difficulty is 1" in page.text()
    page.type("or type Idris Varn's 2d20", "12")
    page.press("Roll")
    assert "2 in all" in page.text() and not game.journal
    page.type("or type Idris Varn's 2d20", "12, 13")
    page.type("or type Lio Tessaly's 1d20", "21")
    page.press("Roll")
    assert "cannot show '21'" in page.text()
    page.type("or type Lio Tessaly's 1d20", "3")
    page.press("Roll")
    assert game.journal[0].faces == (19, 19, 12, 13, 3)


def test_a_die_that_depends_on_another_is_asked_for_once_it_is_due():
    page = Page(dice("1d6!lim2"))
    page.type("or type your 1d6, then any more", "6")
    page.press("Roll")
    page.type("or type your 2d6, then any more", "6 2")
    page.press("Roll")
    assert "6 2 8" in page.text(".latest")


def test_displaying_never_rolls_and_one_click_pays_once():
    game = Game(fucube)
    first, second = (Page(game.panel(fucube.attempt, who="Maëlle", aura=1)) for _ in range(2))
    assert not game.journal
    first.press("Roll")
    assert game["Maëlle"].aura == 3
    assert first.text(".thread") == second.text(".thread")


def test_a_counter_is_never_clamped_and_a_refused_edit_is_put_back():
    game = Game(holobar)
    page = Page(game.sheet("Nasira"))
    page.press("Edit")
    for points in (18, -3):
        page.type("Hit points", str(points), ".sheet")
        assert game["Nasira"].hit_points == points
    page.type("Hit points", "lots", ".sheet")
    assert "whole number" in page.text(".sheet [role=alert]")
    assert page.find("Hit points", ".sheet")["value"] == "-3"


def test_lists_grow_and_shrink_and_a_renamed_sheet_follows():
    game = Game(dune)
    page = Page(game.sheet("Lio Tessaly"))
    page.press("Edit")
    page.press("+ Assets")
    page.press("Remove", "[aria-label=Assets]")
    page.send({"do": ["sheet", "change", "set", ["name"]], "value": "Lia"})
    assert [asset.name for asset in game["Lia"].assets] == ["New 1"]
    page.press("Undo")
    assert "Lio Tessaly" in page.text(".sheet h2") and "Lio Tessaly" in page.text(".panel h2")


def test_an_exercise_marks_and_hints():
    page = Page(guess_odds("A 5 or a 6?", dice("d6 >= 5"), why="Two faces of six."))
    for reply, verdict in (
        ("maybe", "Hint:"),
        ("fifty-fifty", "Not quite."),
        ("a third", "Right."),
    ):
        page.type("Your answer", reply)
        page.press("Check")
        assert verdict in page.text() and ("Two faces" in page.text()) == (reply != "maybe")
    assert rule_on("The total?", dice("2d6"), [1, 2]).is_right("three")


def test_a_wrong_ruling_is_told_why():
    page = Page(
        what_now(
            "She opens a door.",
            "No roll",
            "Nothing is at stake.",
            {"Roll": "A failure would only stall."},
        )
    )
    page.press("Roll")
    assert "Not quite. A failure would only stall." in page.text() and "stake" not in page.text()
    page.press("No roll")
    assert "Right. Nothing is at stake." in page.text()


def test_the_lab_compares_a_roll_a_line_and_downloads():
    page = Page(dice_lab)
    assert "12.24" in page.text() and page.part(".math")
    page.type("Dice", "2d6\nd12 # a greataxe\n\n2d6+")
    assert "line 4" in page.text() and "Who beats whom" in page.text()
    page.type("Dice", "2d6\nd6/0\nd12")
    assert "line 2" in page.text() and "Who beats whom" in page.text()
    page.type("Dice", "d6!")
    assert b"explodes 9 times at most" in page.download("Download the chart")[1]
    page.type("Dice", "2d6\nd12")
    page.press("At least")
    assert "Who beats whom" in page.text() and "50.0 %" in page.text()
    assert page.download("Download the chart")[1].startswith(b"<svg")
    assert b"\r\n7,0.5833333333333334,0.5\r\n" in page.download("Download the table")[1]


def test_the_lab_gives_each_form_of_the_notation_its_mean():
    page = Page(dice_lab)
    for notation, mean in ROWS:
        page.type("Dice", notation)
        assert float(page.text(".lab .headline strong")) == pytest.approx(mean, abs=0.006), notation
        page.press("Roll")
        assert page.part(".latest"), notation
