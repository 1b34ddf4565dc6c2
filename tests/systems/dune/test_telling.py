"""What a move says of itself, and where the panel goes next. Numbers are the rulebook's lines."""

import pytest

from rpgkit import Game
from rpgkit.play.secrets.players import players_journal
from rpgkit.systems import dune
from rpgkit.views.story.journal import account_of, reasons_of
from rpgkit.widgets.table import GameTable
from tests.showing import Page
from tests.systems.dune.tables import NONE, ONE, TWO, table

BOUT = {"who": "Idris Varn", "target": "Captain Orsk", "faces": [9, 17, 5, 12]}


def why(entry):
    return [line.text for line in reasons_of(entry)]


def opened(game, move, **given):
    surface = GameTable(game)
    with game.speaking():
        surface.panel.open(move.invite(**given))
    return Page(surface)


def choose(page, path, value):
    page.send({"do": ["panel", "change", "set", path.split(".")], "value": value})


def enter(page):
    page.send({"do": ["panel", "roll"]})


def test_an_attack_is_told_in_the_order_in_which_it_is_worked_out():
    game = Game(dune)
    assert why(game.play(dune.strike, **BOUT)) == [
        "Idris Varn needs 16 or less: Battle 8 + Duty 8.",
        "With a focus, Idris Varn counts 8 or less twice.",
        "Captain Orsk needs 14 or less: Battle 7 + Power 7.",
        "With a focus, Captain Orsk counts 7 or less twice.",
        "Captain Orsk's defences count for 1: 1 for Half shield.",
        "The difficulty is 2: the opponent's 1 success + 1 for defences.",
        "Idris Varn's 5 and 12 give 3 successes: a pass, with 1 Momentum.",
        "It scores 3 points: 2 + 1 for Kindjal.",
        "Captain Orsk is at 3 of 7 (Battle).",
    ]
    assert why(game.play(dune.press))[-1] == "Captain Orsk is at 4 of 7 (Battle): 3 before + 1."
    assert "Captain Orsk is defeated." in account_of(game.play(dune.strike, **BOUT)).events


def test_the_players_are_told_nothing_of_an_enemys_sheet():
    game = Game(dune)
    game.play(dune.strike, **BOUT, hindered_by=["Sabre"])
    told = " ".join(why(players_journal(game.history)[-1]))
    assert "Battle 8 + Duty 8" in told and "Kindjal" in told
    assert not [word for word in ("Power", "Half shield", "Sabre") if word in told]


def test_an_easier_contest_and_a_helped_one_read_plainly():
    entry = table().play(
        dune.oppose, who="Ana", target="Xan", helped_by=["Noble"], helpers=["Bo"],
        faces=[*TWO, *NONE, 3],
    )  # fmt: skip
    assert why(entry)[-3:] == [
        "The difficulty is 1: the opponent's 2 successes − 1 for the circumstances.",
        "Ana's 13 and 19, helped by 3, give 0 successes: not enough.",
        "Help counts only if Ana has a success.",
    ]


def test_what_is_bought_for_one_roll_is_not_bought_again():
    page = opened(game := table(momentum=3), dune.attempt, who="Ana")
    choose(page, "spending.extra_dice", 1)
    assert "1 Momentum" in page.text(".roll")
    enter(page)
    assert page.text(".roll") == "Roll"
    enter(page)
    assert [len(entry.faces) for entry in game.journal[-2:]] == [3, 2]


def test_a_roll_that_lacks_momentum_says_that_threat_can_pay():
    page = opened(table(), dune.attempt, who="Ana")
    choose(page, "spending.extra_dice", 3)
    assert "Set “Paid in Threat” to 6" in page.text(".panel")


def test_an_attack_shows_its_risks_and_a_verbal_one_starts_with_no_blade():
    page = opened(table(), dune.strike, who="Ana", target="Xan")
    assert "No blow in return If hit, at 3 of 6" in page.text(".panel")
    choose(page, "effort.skill", "communicate")
    assert "If hit, at 2 of 6" in page.text(".panel")


def test_the_panel_leads_through_a_conflict():
    game = table(threat=1)

    def then(move, **given):
        game.play(move, **given)
        offer = dune.SYSTEM.next_move(game.scene, move)
        return offer.rule, getattr(offer.arguments.get("who"), "name", "")

    game.edit("Xan", "harm", 5)
    assert then(dune.start_conflict) == (dune.strike, "Ana")
    assert then(dune.strike, who="Ana", target="Xan", faces=NONE + ONE) == (
        dune.survive_defeat,
        "Xan",
    )
    assert then(dune.pass_turn, who="Yul") == (dune.strike, "Bo")
    assert then(dune.strike, who="Bo", target="Yul", faces=NONE + ONE) == (dune.end_conflict, "")
    assert then(dune.end_conflict) == then(dune.end_scene) == (dune.attempt, "")


def test_a_difficulty_is_bought_for_one_roll():
    page = opened(table(threat=4), dune.attempt, who="Ana")
    choose(page, "circumstances.raised", 1)
    assert page.text(".roll") == "Roll 2 Threat"
    enter(page)
    assert page.text(".roll") == "Roll"


def test_surviving_names_its_complication_on_the_button():
    """Line 252: 1 Momentum, and a complication."""
    game = table(momentum=1)
    game.edit("Ana", "defeated", True)
    page = opened(game, dune.survive_defeat, who="Ana")
    assert page.text(".roll") == "Apply 1 Momentum, 1 complication"


def test_complications_to_settle_are_named_and_do_not_pile_up():
    game = table()

    def labels():
        return [offer.label for offer in dune.SYSTEM.prompts(game.scene)]

    game.play(dune.attempt, who="Ana", faces=[20, 20])
    assert labels() == ["Suffer a complication · Ana", "Buy off a complication · Ana"]
    game.play(dune.attempt, who="Bo", faces=[20, 19])
    assert labels() == [
        "Suffer a complication · Bo",
        "Buy off a complication · Bo",
        "Suffer a complication · Ana",
    ]
    page = Page(game)
    assert "Ana 2 complications to settle Bo 1 complication to settle" in page.text(".board")
    page.press("Buy off a complication", ".sheet")
    assert [(owed.who, owed.count) for owed in game.scene.setbacks] == [("Bo", 1), ("Ana", 1)]


@pytest.mark.parametrize("query", ["experience", "expérience", "progression"])
def test_searching_for_experience_says_that_there_is_none(query):
    page = Page(table())
    page.send({"do": ["search", "find"], "value": query})
    assert "no experience, and no advancement" in page.text(".search")


@pytest.mark.parametrize("bare_handed", [False, True])
def test_the_asset_that_is_shown_before_a_target_is_the_one_that_is_played(bare_handed):
    page = opened(game := table(), dune.strike, who="Ana")
    form = page.surface.panel.form
    assert (form.values["target"], form.values["asset"]) == (None, "Blade")
    if bare_handed:
        choose(page, "asset", None)
    choose(page, "target", "Xan")
    for hand, faces in (0, "13 19"), (0, "12 13"):
        page.send({"do": ["panel", "faces", hand], "value": faces})
        enter(page)
    assert game["Xan"].harm == (2 if bare_handed else 3)
