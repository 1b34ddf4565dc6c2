"""A move that each player may decline to go along with, in a small game of its own."""

from typing import Annotated

import pytest

from rpgkit import Game, RpgkitError, sure
from rpgkit.play.keeping.game_files import read_journal
from rpgkit.play.secrets.players import players_journal
from rpgkit.rules import (
    Chapter,
    Character,
    ChosenBy,
    Declining,
    Default,
    Guide,
    Helping,
    Scene,
    Section,
    System,
    Turn,
    Unless,
    names,
    rule,
)
from tests.showing import Page


class Sailor(Character):
    in_irons: bool = False
    stitched_by: str = ""


Ashore = Annotated[
    tuple[str, ...],
    Declining("Does {name} sail?", yes="Aboard", no="Ashore"),
    Unless(lambda person: "In irons." * person.in_irons),
]


@rule
def set_sail(scene: Scene, ashore: Ashore = ()) -> Turn[Scene]:
    """The ship leaves."""
    confirm = "Sail with a patient aboard?" * any(who.stitched_by for who in scene.characters)
    left = [scene[name] for name in ashore]
    return Turn(sure(None), lambda _: scene, benched=left, confirm=confirm)


@rule
def heal(
    scene: Scene,
    who: Sailor,
    surgeon: Annotated[str | None, Helping(), Default(lambda: "Cy")] = None,
) -> Scene:
    """A wound is stitched."""
    return scene.having(who.changed(stitched_by=surgeon or "nobody"))


Refusal = Annotated[
    bool,
    ChosenBy("patient"),
    Declining("Does {name} keep still?", yes="Still", no="Hands off"),
    Guide(lambda patient: not patient.in_irons),
]


@rule
def stitch(scene: Scene, who: Sailor, patient: Sailor, refuses: Refusal = False) -> Scene:
    """Only someone in irons cannot refuse."""
    return scene if refuses else scene.having(patient.changed(stitched_by=who.name))


CREW = [Sailor(name=name) for name in ("Ada", "Bo", "Cy")]
SHIP = System(
    id="ship",
    title="Ship",
    character=Sailor,
    chapters=[Chapter("At sea", Section("Sailing", set_sail, heal, stitch))],
    ready_made=CREW,
)


def asking(game, *seated):
    phones = [Page(game.seat(name)) for name in seated]
    panel = Page(game.panel(set_sail))
    panel.send({"do": ["panel", "roll"]})
    return panel, *phones


def test_each_player_says_whether_they_go_and_one_answer_does_not_void_another(tmp_path):
    game = Game(SHIP, CREW, tmp_path / "ship.jsonl")
    _, ada, bo = asking(game, "Ada", "Bo")
    assert game.proposals[0].awaited == ["Ada", "Bo"] and "Does Bo sail?" in bo.text()
    seen = bo.part(".asked")["data-saw"]
    ada.press("Ashore")
    assert not game.journal and bo.part(".asked")["data-saw"] == seen
    bo.press("Aboard")
    assert names(game.scene.characters) == ["Bo", "Cy"] and len(game.journal) == 1
    game.unbench("Ada")
    assert game["Ada"] == CREW[0]
    game.undo(2)
    assert game.scene.characters == tuple(CREW) and not game.history.backstage.bench


def test_nobody_answers_for_another_nor_is_asked_what_is_not_open_to_them():
    game = Game(SHIP, CREW)
    game.edit("Bo", "in_irons", True)
    asking(game, "Ada", "Bo")
    [asked] = game.proposals
    assert asked.waiting_for == ["Ada"]
    with pytest.raises(RpgkitError, match="not for Ada"):
        game.seat("Ada").answer(asked, ashore=["Cy"])
    with pytest.raises(RpgkitError, match="Nothing is asked of Bo"):
        game.seat("Bo").answer(asked, helps=False)


def test_being_asked_tells_no_secret():
    game = Game(SHIP, CREW)
    game.edit("Bo", "in_irons", True, secret=True)
    *_, bo = asking(game, "Bo")
    assert "Does Bo sail?" in bo.text()


def test_a_move_that_waits_for_a_seat_is_not_asked_twice():
    game = Game(SHIP, CREW)
    _, ada = asking(game, "Ada")
    asking(game)
    ada.press("Aboard")
    assert not game.proposals and len(game.journal) == 1


@pytest.mark.parametrize("change", ["bench", "remove", "irons"])
@pytest.mark.parametrize(("answer", "left"), [("Aboard", []), ("Ashore", ["Bo"])])
def test_a_no_from_someone_who_has_since_lost_their_say_holds_nobody_up(change, answer, left):
    game = Game(SHIP, CREW)
    _, ada, bo = asking(game, "Ada", "Bo")
    ada.press("Ashore")
    game.edit("Ada", "in_irons", True) if change == "irons" else getattr(game, change)("Ada")
    bo.press(answer)
    assert not game.proposals and list(game.journal[-1].line["arguments"]["ashore"]) == left


def test_new_terms_mend_a_proposal_that_could_not_be_played():
    game = Game(SHIP, CREW)
    asked = game.seat("Ada").propose(stitch, patient="Bo")
    game.bench("Bo")
    asked.approve(patient="Cy")
    assert game["Cy"].stitched_by == "Ada"


@pytest.mark.parametrize("how", ["made", "undone"])
def test_a_question_to_the_whole_table_lapses_with_its_moment(how, tmp_path):
    game = Game(SHIP, CREW, tmp_path / "ship.jsonl")
    game.play(set_sail)
    _, ada = asking(game, "Ada")
    game.play(set_sail) if how == "made" else game.undo()
    assert not game.proposals and not ada.part(".asked")
    assert not read_journal(game.to_bytes(), SHIP).journal.proposals


def test_it_outlasts_a_secret_move_and_one_persons_own():
    game = Game(SHIP, CREW)
    _, ada = asking(game, "Ada")
    game.play(set_sail, secret=True)
    game.play(heal, who="Bo")
    game.note("Fair wind")
    game.undo(3)
    assert "Does Ada sail?" in ada.text()


def test_a_move_about_someone_else_is_asked_too():
    game = Game(SHIP, CREW)
    phones = [Page(game.seat(name)) for name in ("Bo", "Cy")]
    for patient in ("Bo", "Cy", "Bo"):
        Page(game.panel(stitch, who="Ada", patient=patient)).send({"do": ["panel", "roll"]})
    assert len(game.proposals) == 2 and all(phone.part(".asked") for phone in phones)


def test_the_order_of_those_who_decline_tells_no_secret_name():
    game = Game(SHIP, CREW)
    _, ada, bo = asking(game, "Ada", "Bo")
    game.edit("Ada", "name", "Zed", secret=True)
    bo.press("Ashore")
    ada.press("Ashore")
    assert players_journal(game.history)[-1].line["arguments"] == {"ashore": ["Ada", "Bo"]}


def test_with_no_seat_taken_nobody_is_asked():
    game = Game(SHIP, CREW)
    asking(game)
    assert not game.proposals and len(game.journal) == 1


def test_a_helper_who_comes_by_default_is_asked_too():
    game = Game(SHIP, CREW)
    asked = game.seat("Ada").propose(heal)
    assert asked.waiting_for == ["Cy"]
    game.seat("Cy").answer(asked, helps=False)
    asked.approve()
    assert game["Ada"].stitched_by == "nobody"


@pytest.mark.parametrize(("answer", "surgeon"), [("Still", "Ada"), ("Hands off", "")])
def test_a_flag_is_asked_as_a_question_of_its_owner(answer, surgeon):
    game = Game(SHIP, CREW)
    bo = Page(game.seat("Bo"))
    game.seat("Ada").propose(stitch, patient="Bo").allow()
    assert "Does Bo keep still?" in bo.text() and not bo.part(".asked input")
    bo.press(answer)
    assert not game.proposals and game["Bo"].stitched_by == surgeon


def test_a_flag_that_its_guide_hides_is_not_asked():
    game = Game(SHIP, CREW)
    game.edit("Bo", "in_irons", True)
    Page(game.seat("Bo"))
    assert game.seat("Ada").propose(stitch, patient="Bo").allow()


def test_in_python_one_declines_by_the_name_of_the_argument():
    game = Game(SHIP, CREW)
    asked = game.seat("Ada").propose(stitch, patient="Bo")
    game.seat("Bo").answer(asked, refuses=True)
    assert asked.approve().arguments["refuses"]
    asking(game, "Ada")
    game.seat("Ada").answer(game.proposals[0], ashore=True)
    assert names(game.scene.characters) == ["Bo", "Cy"]


def test_the_game_master_confirms_before_the_seats_are_asked():
    game = Game(SHIP, CREW)
    game.play(heal, who="Bo")
    panel, ada = asking(game, "Ada")
    assert "patient aboard" in panel.text() and not game.proposals
    panel.press("Go ahead")
    ada.press("Aboard")
    assert game.journal[-1].move == set_sail.id


@pytest.mark.parametrize(("choice", "surgeon"), [("Go ahead", "nobody"), ("Take it back", "")])
def test_whoever_is_refused_help_says_whether_to_go_on_alone(choice, surgeon):
    game = Game(SHIP, CREW)
    ada, cy = Page(game.seat("Ada")), Page(game.seat("Cy"))
    game.seat("Ada").propose(heal).allow()
    cy.press("Decline")
    assert "Cy does not help." in ada.text(".asked") and not game.journal
    ada.press(choice)
    assert not game.proposals and game["Ada"].stitched_by == surgeon
