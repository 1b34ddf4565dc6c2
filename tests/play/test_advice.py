"""Legal moves, the tactic that needs no writing, and advice, on a game worked out by hand."""

from dataclasses import replace
from typing import Annotated

import pytest
from sympy import Rational

from rpgkit import Game, RpgkitError, System, die, host, rule
from rpgkit.rules import (
    GAME_MASTER,
    Between,
    Chapter,
    Character,
    ChosenBy,
    Combat,
    Opposed,
    Scene,
    Section,
    Tactic,
    Turn,
    Unless,
    oneself,
)
from rpgkit.systems import fucube
from rpgkit.views.advice import ranked
from tests.searching import best_orders, best_possible, wins
from tests.showing import Page, text


class Fencer(Character):
    life: int = 2
    cloak: bool = False


@rule
def lunge(
    scene: Scene,
    who: Fencer,
    target: Annotated[Fencer, Opposed(), Unless(oneself)],
    wild: bool = False,
    parries: Annotated[bool, ChosenBy("target")] = False,
    bonus: Annotated[int, Between(0, 3), ChosenBy(GAME_MASTER)] = 0,
) -> Turn[Scene]:
    """A lunge takes 1 on 3 or less, and a wild one 2 on 2 or less. A cloak can take 1 off that."""
    if parries and not target.cloak:
        raise RpgkitError("A parry needs a cloak.")
    hurt = target.changed(life=max(target.life - 1 - wild, 0))
    lands = die(6) <= 3 - wild - parries + bonus
    return Turn(lands, lambda roll: scene.having(hurt) if roll.outcome else scene)


CAREFUL = Tactic("careful", "", lambda seen, who: lunge.invite(who=who, target=seen.enemies[0]))
FENCING = System(
    id="fencing",
    title="Fencing",
    chapters=[Chapter("Blades", Section("Lunging", lunge))],
    character=Fencer,
    ready_made=[Fencer(name="Ash"), Fencer(name="Birch")],
    combat=Combat(is_down=lambda who: who.life <= 0),
)
DUEL = {"party": ["Ash"], "foes": ["Birch"]}


@pytest.fixture
def game():
    return Game(FENCING)


def test_a_game_can_leave_out_the_moves_that_make_no_sense(game):
    seen = game.forecast(**DUEL).question.fight().start.seen_by(0)
    calm = replace(seen.combat, is_sensible=lambda seen, move: not move.arguments.get("wild"))
    assert len(seen.moves(game["Ash"])) == 2
    assert [
        move.arguments.get("wild") for move in seen._replace(combat=calm).moves(game["Ash"])
    ] == [None]


def test_a_game_fills_in_what_follows_from_a_choice(game):
    seen = game.forecast(**DUEL).question.fight().start.seen_by(0)
    rash = replace(
        seen.combat, completed=lambda _, m: m.rule.invite(**m.arguments | {"wild": True})
    )
    assert [move.arguments["wild"] for move in seen._replace(combat=rash).moves(game["Ash"])] == [
        True
    ]


def test_the_legal_moves_are_the_actors_own_choices_against_an_enemy(game):
    game.add(Fencer(name="Cedar", cloak=True))
    game.add(Fencer(name="Friend"))
    now = game.forecast(["Ash", "Friend"], ["Birch", "Cedar"]).question.fight().start
    moves = now.seen_by(0).moves(game["Ash"])
    assert [(m.arguments["target"], m.arguments.get("wild", False)) for m in moves] == [
        *(("Birch", False), ("Cedar", False), ("Birch", True), ("Cedar", True))
    ]
    answers = [now.seen_by(1).answers(attack) for attack in moves[:2]]
    assert [[a.arguments.get("parries") for a in some] for some in answers] == [
        [None],
        [None, True],
    ]


def test_a_game_gets_a_forecast_from_is_down_alone(game):
    # Both lunge wildly, and the first to land one wins: 1/3 now, or 4/9 to start again.
    assert game.forecast(**DUEL).wins == Rational(3, 5)
    game.edit("Birch", "life", 1)
    assert game.forecast(**DUEL).wins == Rational(3, 4)
    game.edit("Ash", "cloak", True)
    assert "parries" in {
        name
        for seed in range(9)
        for entry in game.forecast(**DUEL).play(seed).game.journal
        for name, value in entry.line["arguments"].items()
        if value is True
    }


def test_advice_is_exact_where_it_can_be_and_changes_nothing(game):
    game.edit("Birch", "life", 1)
    advice = game.advise("Ash", **DUEL)
    # After a miss, Birch misses 2 times in 3, and Ash then wins 3 times in 4.
    assert [
        (o.invitation and o.invitation.arguments.get("wild"), o.wins) for o in advice.options
    ] == [*((None, Rational(3, 4)), (True, Rational(2, 3)), (None, Rational(1, 2)))]
    assert advice.exact and advice.options[-1].invitation is None
    assert "The first is the best" in text(advice) and len(game.journal) == 1
    assert game.play(advice.options[0].invitation, faces=[3]).move == "fencing.lunge"


def test_advice_for_a_foe_gives_their_own_sides_chance(game):
    assert game.advise("Birch", **DUEL).options[0].wins == Rational(3, 5)


def test_estimated_advice_holds_the_exact_figures_and_says_what_it_cannot_tell_apart(game):
    game.edit("Birch", "life", 1)
    sampled = Tactic("sampled", "", CAREFUL.act, solvable=False)
    exact, rough = (game.advise("Ash", **DUEL, tactic=t, foes_tactic=t) for t in (CAREFUL, sampled))
    assert exact.exact and not rough.exact
    for known, guess in zip(exact.options, rough.options, strict=True):
        assert guess.invitation == known.invitation and guess.low <= known.wins <= guess.high
    assert not rough.options[-1].as_good
    for name in ("Ash", "Birch"):
        game.edit(name, "life", 12)
    assert "cannot be told apart" in text(game.advise("Ash", **DUEL, tactic=sampled))


@pytest.mark.parametrize(
    ("strong", "said"), [("Ash", "won every fight"), ("Birch", "won no fight")]
)
def test_advice_says_when_no_move_changes_who_wins(game, strong, said):
    game.edit(strong, "life", 40)
    sampled = Tactic("sampled", "", CAREFUL.act, solvable=False)
    assert said in text(game.advise("Ash", **DUEL, tactic=sampled))


def test_advice_says_who_fights_and_who_would_flee(game):
    said = " ".join(text(game.advise("Ash", **DUEL, yields="hurt")).split())
    assert "The party: Ash. The foes: Birch." in said
    assert "At the first wound, these flee or yield, and count as fallen: Birch." in said


def test_options_name_their_choices_in_the_same_order():
    rows = ranked(first_ranking(fucube_game(1, 2), "Maëlle"))
    both = [row.choices for row in rows if "Assets" in row.choices and "Helped" in row.choices]
    assert both[1:] and all(choices.startswith("Assets") for choices in both)


@pytest.mark.parametrize(("who", "message"), [("Cedar", "neither side"), ("Asj", "Ash")])
def test_advice_for_nobody_is_refused(game, who, message):
    game.add(Fencer(name="Cedar"))
    with pytest.raises(RpgkitError, match=message):
        game.advise(who, **DUEL)


def test_at_the_table_a_click_opens_the_move():
    game = Game(fucube, fucube.SYSTEM.ready_made[:1])
    game.add(fucube.SYSTEM.opponents[3])
    page = Page(game)
    page.press("Hired duellist")
    page.press("What should they do?")
    assert "What should Hired duellist do?" in page.text(".view")
    page.press("Strike → Maëlle")
    assert page.text(".panel h2") == "Hired duellist · Strike" and len(game.journal) == 1


def test_the_audit_finds_what_a_poor_tactic_misses(game):
    for name in ("Ash", "Birch"):
        game.edit(name, "life", 6)
    asked = game.forecast(**DUEL, tactic=CAREFUL, foes_tactic=CAREFUL).question
    orders, better = best_orders(asked, CAREFUL)
    assert [(order.path, order.value) for order in orders[:1]] == [(("wild",), True)]
    careful = game.forecast(**DUEL, tactic=CAREFUL, foes_tactic=CAREFUL).wins
    assert best_possible(asked) > careful + 0.1 < sum(wins(asked, better, range(200))) / 200


def fucube_game(*foes):
    game = Game(fucube)
    for foe in foes:
        game.add(fucube.SYSTEM.opponents[foe])
    return game


def first_ranking(game, who):
    advice = game.advise(who)
    advice.advance()
    return advice


def test_at_a_fighters_turn_quicker_enemies_have_acted_and_friends_of_their_speed_have_not():
    fight = fucube_game(4).advise("Ysoline").question.fight()
    assert fight.start.actor == "Marsh ogre"
    assert fight.turn_of(fight.start, "Ysoline").clock.waiting == ("Brannoc", "Maëlle")


def test_a_move_that_takes_no_turn_says_what_it_leads_up_to_and_is_not_advised_twice():
    game = fucube_game(5)
    rows = {row.move: row for row in ranked(first_ranking(game, "Ysoline"))}
    ready = rows["Get ready, then Brannoc · Strike → Brass sentinel"]
    assert "Helped by: Ysoline" in ready.choices
    game.play(ready.option.invitation)
    moves = [row.move for row in ranked(first_ranking(game, "Ysoline"))]
    assert "Brannoc · Strike → Brass sentinel" in moves and ready.move not in moves


def test_the_options_are_not_all_on_one_target():
    options = first_ranking(fucube_game(2, 4), "Brannoc").latest
    targets = {o.invitation.arguments.get("target") for o in options if o.invitation}
    assert {"Guild enforcer", "Marsh ogre"} <= targets


def test_advice_at_the_table_is_for_the_fight_in_play_and_not_a_prepared_one():
    game = Game(fucube, fucube.SYSTEM.ready_made[:1])
    game.add(fucube.SYSTEM.opponents[0])
    game.prepare(fucube.SYSTEM.prepare("Later", cast=["Town watchman"]))
    page = Page(game)
    page.press("Scenes")
    page.press("Is it fair?")
    page.press("Maëlle")
    page.press("What should they do?")
    assert "Strike → Wharf thief" in page.text(".view")


def test_with_no_sides_the_table_says_where_to_set_them(game):
    page = Page(game)
    page.press("What should they do?")
    page.press("Set the sides under “Is this fight fair?”")
    page.press("Foes", "[aria-label='Birch']")
    assert "The party wins" in page.text(".view")


def test_advice_that_was_stopped_can_go_on(monkeypatch):
    monkeypatch.setattr(host, "HAS_THREADS", False)
    game = Game(fucube, fucube.SYSTEM.ready_made[:1])
    game.add(fucube.SYSTEM.opponents[3])
    page = Page(game)
    page.press("Maëlle")
    page.press("What should they do?", patient=False)
    page.press("Stop")
    page.press("Go on")
    assert "Stopped" not in page.text(".view") and "Hired duellist" in page.text(".ranking")
