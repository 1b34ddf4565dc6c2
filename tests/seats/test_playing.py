"""A move is proposed on a phone, answered by each, and played."""

import pytest

from rpgkit import Game
from rpgkit.systems import dune, galactique
from tests.outside_table import ADA, BANDIT, CHIEF, EVE, RAID, strike
from tests.seats.phones import GAMES, table_of
from tests.showing import Page, text, words

CANNOT = "a seat cannot do"


@pytest.fixture
def game(tmp_path):
    return Game(RAID, [ADA, EVE, BANDIT], tmp_path / "game.jsonl")


def test_the_terms_come_first_then_the_others_then_what_the_actor_buys(game):
    master, ada, eve = Page(game), Page(game.seat("Ada")), Page(game.seat("Eve"))
    ada.press("Strike")
    assert "Luck" not in ada.text() and "Modifier" not in ada.text() and "%" not in ada.text()
    ada.press("More options")
    ada.press("Eve", "[aria-label=Helpers]")
    ada.type("What do you do? (optional)", "<b>From behind</b>")
    ada.press("Propose")
    assert "Waiting for the game master" in ada.text() and "waiting for you" not in eve.text()
    assert "<b>From behind</b>" in master.text(".requests")
    master.press("Approve")
    assert "waiting for you" in eve.text() and "Waiting for Eve" in ada.text()
    eve.press("Decline")
    assert ada.part(".asked .die") and "%" in ada.text(".asked") and not game.journal
    ada.press("2")
    ada.press("Roll")
    [entry] = game.journal
    assert (entry.seat, entry.arguments["luck"], entry.arguments["helpers"]) == ("Ada", 2, ())
    assert "by their player" in eve.text() and not master.part(".requests")


def test_the_game_masters_move_asks_whoever_is_seated_and_nobody_else(game):
    master = Page(game.panel(strike, who="Bandit", target="Ada"))
    ada = Page(game.seat("Ada"))
    master.press("Roll for Ada")
    master.press("Waiting for Ada")
    assert not game.journal and "How does Ada answer?" in ada.text()
    ada.press("1")
    ada.type("or type your 1d6", "7")
    ada.press("Answer")
    assert "7" in ada.text(".foot") and game.proposals[0].waiting_for == ["Ada"]
    ada.type("or type your 1d6", "5")
    ada.press("Answer")
    master.press("Roll")
    entry = game.journal[-1]
    assert (entry.faces[0], entry.arguments["guard"], entry.seat) == (5, 1, "")
    assert "real dice" in master.text(".journal")


def test_the_game_master_can_answer_for_anyone_or_refuse_with_a_word(game):
    master, ada = Page(game), Page(game.seat("Ada"))
    ada.press("Strike")
    ada.press("Propose")
    master.press("Refuse…")
    master.type("A word for them", "Too far")
    master.press("Refuse")
    assert "says no: Too far" in ada.text()
    ada.press("Strike")
    ada.press("Propose")
    master.press("Set the terms")
    master.send({"do": ["panel", "change", "set", ["modifier"]], "value": 2})
    master.press("Approve", ".panel")
    assert "Modifier: 2" in ada.text(".asked")
    master.press("Answer for Ada")
    master.press("Approve", ".panel")
    assert game.journal[-1].arguments["modifier"] == 2 and not game.proposals


def test_a_routine_move_goes_through_and_real_dice_are_marked(game):
    ada = Page(game.seat("Ada"))
    game.seating.plan.routine = ["climb"]
    ada.press("Climb")
    assert "%" in ada.text(".odds")
    ada.press("I throw real dice")
    ada.press("Propose")
    ada.type("or type your 1d6", "6 6")
    ada.press("Roll")
    assert "Type 1 faces" in ada.text() and not game.journal
    ada.type("or type your 1d6", "1")
    ada.press("Roll")
    assert game.journal[-1].faces == (1,) and "real dice" in text(game.journal[-1])
    assert Game.open(game.path).journal[-1].seat == "Ada"


def test_someone_hidden_is_answered_unseen_and_a_secret_move_asks_nobody(game):
    game.add(CHIEF, secret=True)
    ada, master = Page(game.seat("Ada")), Page(game.panel(strike, who="Chief", target="Ada"))
    master.press("Roll for Ada")
    assert "omeone unseen" in ada.text(".asked") and "Chief" not in str(ada.replies)
    ada.press("Answer")
    master.press("Roll")
    master = Page(game.panel(strike, who="Bandit", target="Ada"))
    master.press("Secret")
    sent = len(ada.replies)
    master.press("Roll for Ada")
    master.press("Roll")
    assert game.journal[-1].secret and len(ada.replies) == sent


def test_a_sealed_choice_is_on_no_other_screen_until_it_is_played():
    def screens(stance):
        game, (first, second, _) = table_of("galactique")
        pages = Page(game), Page(game.seat(second))
        Page(game.seat(first))
        asked = game.seat(first).propose(galactique.fight, target=second, stance=stance)
        pages[0].press("Set the terms")
        before = [page.reply["html"] for page in pages]
        asked.allow()
        return before, [page.reply["html"] for page in pages]

    assert screens("attack") == screens("parry")


def test_a_helper_says_how_they_help():
    game, (first, second, _) = table_of("dune")
    helper = Page(game.seat(second))
    game.seat(first).propose(dune.attempt, helpers=[second]).allow()
    helper.send({"do": ["asked", "change", "set", ["skill"]], "value": "move"})
    helper.press("I help")
    [way] = game.journal[-1].arguments["circumstances"].ways_of_helping
    assert (way.name, way.skill) == (second, "move")


def test_a_changed_sheet_waits_for_approval_and_holds_nothing_private(game):
    game.edit("Ada", "plan", "She is the traitor")
    master, ada = Page(game), Page(game.seat("Ada"))
    ada.press("Sheet")
    ada.press("Change your sheet")
    ada.type("Skill", "3")
    ada.type("Name", "Zed")
    ada.send({"do": ["sheet", "change", "set", ["plan"]], "value": "None"})
    ada.press("Send for approval")
    assert game["Ada"].skill == ADA.skill and "Skill: 2 → 3" in master.text(".requests")
    master.press("Approve")
    assert (game["Zed"].skill, game["Zed"].plan) == (3, "She is the traitor")
    assert ada.text("h1") == "Zed" and "traitor" not in str(ada.replies)
    assert not (ada.surface.chair.drafts or master.part(".requests"))


def test_notes_and_whispers_reach_nobody_else_and_outlast_the_server(game):
    master, ada, eve = Page(game), Page(game.seat("Ada")), Page(game.seat("Eve"))
    ada.press("Notes")
    ada.type("Your notes", "Eve lies")
    ada.type("Your whisper", "I steal the key")
    ada.press("Send")
    ada.press("Français")
    assert "I steal the key" in master.text() and "Eve lies" not in str(master.replies)
    master.press("Reply…")
    master.type("A word for them", "You have it")
    master.press("Send")
    assert "You have it" in ada.text() and "key" not in eve.text() and "Sheet" in eve.text()
    assert b"steal" not in game.path.read_bytes() and not game.can_undo
    again = Page(Game.open(game.path).seat("Ada"))
    again.press("Notes")
    assert "Eve lies" in again.text() and "Fiche" in again.text()


def test_a_page_that_comes_back_has_what_was_half_chosen_but_not_what_was_sent(game):
    def back(desk):
        page = Page(game.seat("Ada"))
        page.send({"do": ["root", "resume", desk]})
        return page

    ada = Page(game.seat("Ada"))
    ada.press("Strike")
    ada.press("More options")
    ada.press("Eve", "[aria-label=Helpers]")
    desk = ada.reply["desk"]["holds"]
    back(desk).press("Propose")
    assert game.proposals[0].line["arguments"]["helpers"] == ["Eve"]
    game.proposals[0].approve()
    assert not back(desk).part(".move")


@pytest.mark.parametrize("system", GAMES)
def test_every_move_that_a_seat_is_offered_opens_and_those_sent_are_played(system):
    game, heroes = table_of(system)
    pages = [Page(game.seat(name)) for name in heroes]
    page = pages[0]
    page.press("Every move")
    for label in dict.fromkeys(map(words, page.part().select(".moves button"))):
        if label not in map(words, page.part().select(".moves button")):
            continue
        page.press(label, ".offered")
        for choice in page.part().select(".move [role=radiogroup]:not(:has([checked]))"):
            page._act(radio := choice.select("input")[-1], value=radio["value"].strip('"'))
        if page.part(".move"):
            page.press("Propose")
        for asked in game.proposals:
            asked.allow()
        while waited := next((other for other in pages if other.part(".asked")), None):
            waited._act(waited.part(".asked .go"))
            assert not waited.part(".foot .note"), (label, waited.text(".foot"))
        assert CANNOT not in page.text() and not game.proposals, label
        page.press("Cancel") if page.part(".move") else None
        if "false" in str(page.part(".offered .fold").get("aria-expanded")):
            page.press("Every move")
    assert len({entry.move for entry in game.journal if entry.seat}) >= 4
    for tab in ("Sheet", "Change your sheet", "Scene", "Journal", "Notes"):
        page.press(tab)
        assert CANNOT not in page.text()
