"""A move is proposed on a phone, answered by each, and played."""

import pytest

from rpgkit import Game
from rpgkit.rules.values.references import renamings
from rpgkit.systems import dune, galactique, holobar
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


def test_a_seat_keeps_its_character_when_another_is_next_to_have_acted():
    game, (first, second, _) = table_of("galactique")
    page, foe = Page(game.seat(first)), game.scene.characters[-1].name
    game.play(galactique.fight, who=first, target=foe, seed=1)
    game.play(galactique.fight, who=foe, target=second, seed=1)
    game.play(galactique.fight, who=foe, target=first, seed=1)
    assert game.seating.seated == {first} and page.text("h1") == first


def test_the_game_masters_panel_keeps_its_actor_too():
    game, (first, second, _) = table_of("galactique")
    foe = game.scene.characters[-1].name
    game.play(galactique.fight, who=first, target=foe, seed=1)
    before = game.scene
    game.play(galactique.fight, who=foe, target=second, seed=1)
    assert not renamings(before, game.scene)


def test_a_handout_stays_through_a_roll_and_goes_with_its_undoing(game):
    ada = Page(game.seat("Ada"))
    ada.press("Scene")
    game.play("hand_out", title="Map", text="<i>North</i>", picture="")
    game.play("climb", who="Eve")
    assert "<i>North</i>" in ada.text(".handout")
    game.undo(2)
    assert not ada.part(".handout")


def test_a_players_stance_is_never_drawn_for_them():
    game, (first, *_) = table_of("galactique")
    page = Page(game.seat(first))
    master = Page(game.panel(galactique.fight, who=game.scene.characters[-1].name, target=first))
    master._act(master.part(".roll"))
    page.press("Answer")
    assert "Your stance: choose one" in page.text(".foot") and "drawn" not in page.text()
    page.press("Feint")
    page.press("Answer")
    assert game.journal[-1].arguments["their_stance"] == "feint"


def test_a_choice_stays_sealed_while_its_seat_is_empty_after_a_restart(game):
    Page(game.seat("Ada")), Page(game.seat("Eve")), game.seating.save()
    game.seat("Eve").answer(game.seat("Ada").propose(strike, target="Eve"), guard=3)
    assert "Guard" not in Page(Game.open(game.path)).text(".requests")


def test_whoever_is_caught_in_a_blast_is_asked_whether_they_evade():
    game, (first, second, _) = table_of("galactique")
    page = Page(game.seat(second))
    game.play("throw_grenade", who=first, target=game.scene.characters[-1].name, seed=1)
    master = Page(game.panel("catch_blast", who=second, squares=1))
    master._act(master.part(".roll"))
    page.press("You try to evade")
    page.press("Answer")
    assert game.journal[-1].arguments["evasion"] and not master.part(".failure")


def test_a_deal_comes_to_the_phone_of_whoever_shops():
    game, heroes = table_of("galactique")
    page, other = (Page(game.seat(name)) for name in heroes[:2])
    page.press("Every move")
    page.press("Shop for an item")
    page.type("Name", "Rope")
    assert not page.part(".move .warning")
    page.press("Propose")
    game.proposals[0].approve(price=10)
    page.press("Close the deal", ".following")
    assert not other.part(".following")


def test_a_helper_who_declines_takes_their_choices_with_them():
    game, (first, second, _) = table_of("holobar")
    page = Page(game.seat(second))
    master = Page(game.panel(holobar.use_skill, who=first, skill="Track", helper=second))
    master._act(master.part(".roll"))
    assert f"The odds for {first}" in page.text() and "Skill: Track" in page.text()
    page.press("Decline")
    assert game.journal[-1].arguments["support"] is None


def test_an_actor_may_give_up_at_new_terms_but_not_at_the_other_sides_dice(game):
    ada = Page(game.seat("Ada"))
    ada.press("Climb")
    ada.press("I throw real dice")
    ada.press("Propose")
    game.proposals[0].allow()
    ada.press("Take it back", ".asked")
    assert not (game.proposals or game.journal)
    game.seat("Ada").propose(strike).allow()
    ada.send({"do": ["asked", "answer", False], "saw": ada.surface.asked.revision})
    assert "too late" in ada.text(".foot") and game.proposals


def test_a_move_that_the_game_master_makes_secret_stays_so_while_the_seats_answer(game):
    master, ada = Page(game), Page(game.seat("Ada"))
    game.seat("Ada").propose(strike)
    master.press("Set the terms")
    master.press("Secret", ".panel")
    master.press("Approve", ".panel")
    ada.press("Roll")
    assert game.journal[-1].secret


def test_nobody_waits_for_a_character_whom_no_seat_shows(game):
    Page(game.seat("Eve"))
    game.hide("Eve")
    assert not game.seating.seated


def test_a_word_for_one_player_never_goes_to_another(game):
    master, _ = Page(game), Page(game.seat("Eve"))
    game.seating.whisper(chair := game.seating.chair_of("Eve"), "Psst", from_the_player=True)
    game.seat("Ada").propose(strike)
    master.press("Refuse…")
    master.type("A word for them", "Eve is the traitor")
    master.press("Close", ".requests")
    assert [whisper.text for whisper in chair.whispers] == ["Psst"]


def choose_what_is_open(page, within):
    for choice in page.part().select(f"{within} [role=radiogroup]:not(:has([checked]))"):
        page._act(radio := choice.select("input")[-1], value=radio["value"].strip('"'))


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
        choose_what_is_open(page, ".move")
        if page.part(".move"):
            page.press("Propose")
        for asked in game.proposals:
            asked.allow(**({"price": 100} if label == "Buy spare parts" else {}))
        while waited := next((other for other in pages if other.part(".asked")), None):
            choose_what_is_open(waited, ".asked")
            waited._act(waited.part(".asked [data-default]"))
            assert not waited.part(".foot .note"), (label, waited.text(".foot"))
        assert CANNOT not in page.text() and not game.proposals, label
        page.press("Cancel") if page.part(".move") else None
        if "false" in str(page.part(".offered .fold").get("aria-expanded")):
            page.press("Every move")
    assert len({entry.move for entry in game.journal if entry.seat}) >= 4
    for tab in ("Sheet", "Change your sheet", "Scene", "Journal", "Notes"):
        page.press(tab)
        assert CANNOT not in page.text()
