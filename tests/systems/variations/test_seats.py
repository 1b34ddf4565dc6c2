"""Each choice that the rulebook gives to a player reaches their phone, and no idle one does."""

import pytest

from rpgkit import RpgkitError
from rpgkit.rules import step
from rpgkit.systems import variations as v
from tests.showing import Page
from tests.systems.variations.tables import armed, hero, power, table, terms

HIT = [1, 2]
BOOST = power("boost", 5, subject="strength")
SWORD = power("melee_attack", 4, "loose_obvious_focus")


def phones(game, *names):
    return [Page(game.seat(name)) for name in names]


def master_plays(game, move, **arguments):
    panel = Page(game.panel(move, **arguments))
    panel.send({"do": ["panel", "roll"]})
    return panel


def proposes(game, phone, label):
    phone.press(label)
    phone.press("Propose")
    game.proposals[0].allow()


def fight(*more, **fields):
    """On rank 10. Ada and Bob act next on 5, and the foe on 4 (lines 528-539)."""
    foe = hero("Foe", hostile=True, characteristics={"celerity": 3})
    game = table(hero(**fields), hero("Bob"), foe, *more)
    game.play(v.start_combat)
    return game


def test_each_player_who_is_still_due_holds_their_action_or_lets_it_go():
    """Lines 518-520."""
    game = fight()
    ada, bob = phones(game, "Ada", "Bob")
    master_plays(game, v.next_rank)
    assert "Ada has not acted" in ada.text(".asked") and game.scene.combat.rank == 10
    ada.press("Hold it")
    bob.press("Let it go")
    assert (game.scene.combat.rank, game.scene.combat.holding) == (4, ("Ada",))
    assert "Ada holds an action." in bob.text(".threads") and "Ada acts now" in ada.text()
    master_plays(game, v.next_rank)
    assert (game.scene.combat.rank, game.scene.combat.holding) == (5, ())
    assert "The action that Ada held is lost." in ada.text(".threads")


@pytest.mark.parametrize(
    ("celerity", "ranks_gone", "last_chance", "again"), [(3, 0, 3, 4), (3, 2, 9, 10), (1, 1, 5, 6)]
)
def test_the_next_rank_never_skips_every_chance_to_use_a_held_action(
    celerity, ranks_gone, last_chance, again
):
    """Lines 518-520. A Celerity of 3 acts on 4, 8 and 10, and one of 1 on 6 (lines 528-539)."""
    game = table(hero(characteristics={"celerity": celerity}))
    game.play(v.start_combat)
    for _ in range(ranks_gone):
        game.play(v.next_rank)
    game.play(v.next_rank, holding=["Ada"])
    assert (game.scene.combat.rank, game.scene.combat.holding) == (last_chance, ("Ada",))
    game.play(v.take_action, who="Ada")
    game.play(v.next_rank)
    assert (game.scene.combat.rank, game.scene.combat.waiting) == (again, ("Ada",))


def test_holding_as_the_rank_ends_is_holding_before_it_ends():
    early, late = fight(), fight()
    early.play(v.hold_action, who="Ada")
    early.play(v.next_rank)
    late.play(v.next_rank, holding=["Ada"])
    assert early.scene == late.scene


@pytest.mark.parametrize(
    ("celerity", "move", "given"),
    [
        (2, v.take_action, {}),
        (2, v.hold_action, {}),
        (2, v.wound, {"lost": 9}),
        (1, v.attempt, {"trait": "ego"}),
        (10, v.attempt, {"trait": "ego"}),
    ],
)
def test_nobody_is_asked_who_has_nothing_to_hold(celerity, move, given):
    game = fight(characteristics={"celerity": celerity})
    game.play(move, who="Ada", **given)
    phones(game, "Ada")
    master_plays(game, v.next_rank)
    assert not game.proposals and game.scene.combat.rank != 10


def test_with_no_seat_taken_the_next_rank_takes_the_clicks_that_it_did():
    game = fight()
    page = Page(game)
    page.press("Next rank")
    assert "Holding an action" not in page.text(".panel")
    page.send({"do": ["panel", "roll"]})
    assert game.scene.combat.rank == 4
    game.play(v.take_action, who="Foe")
    page.press("Next rank")
    assert game.scene.combat.rank == 5 and not game.proposals


def test_a_hidden_foe_changes_nothing_of_what_is_asked():
    pages = []
    for lurkers in ([], [hero("Lurker", hostile=True, characteristics={"celerity": 3})]):
        game = table(hero(), hero("Foe", hostile=True, characteristics={"celerity": 3}))
        for lurker in lurkers:
            game.add(lurker, secret=True)
        game.play(v.start_combat)
        [ada] = phones(game, "Ada")
        master_plays(game, v.next_rank)
        asked = ada.reply["html"]
        ada.press("Hold it")
        pages.append([asked, ada.reply["html"]])
    assert game.hidden and pages[0] == pages[1]


def test_the_order_of_those_who_hold_tells_no_secret_name():
    game = fight()
    game.edit("Ada", "name", "Zed", secret=True)
    ada, bob = phones(game, "Zed", "Bob")
    master_plays(game, v.next_rank)
    bob.press("Hold it")
    ada.press("Hold it")
    assert "Ada holds an action. Bob holds an action." in bob.text(".threads")


def test_a_foe_holds_by_a_move_of_their_own():
    """If the list named someone hidden, the players would not be told of the next rank."""
    with pytest.raises(RpgkitError, match="Use Hold an action"):
        fight().play(v.next_rank, holding=["Foe"])


def holding_a_mind():
    """The throw of 4 passes an Ego of 2 by 2, so the foe needs 6 − 2, and has failed twice."""
    game = table(armed(power("compulsion", 5)), hero("Foe", hostile=True))
    [ada] = phones(game, "Ada")
    ada.press(v.use_power.title)
    ada.press("Keep concentrating on the hold")
    ada.press("Propose")
    game.proposals[0].approve(faces=[*HIT, 4])
    for _ in range(2):
        game.play(v.resist, who="Foe", faces=[5, 5])
    return game, ada


def test_the_holder_sees_the_hold_and_stops_concentrating():
    """Lines 2164-2166: each step of time gives +1, but not while the power is kept up."""
    game, ada = holding_a_mind()
    assert "Holds the mind of Foe Concentrating" in ada.text(".bar")
    assert "needs 4 or less" in terms(game, v.resist, who="Foe")
    proposes(game, ada, "Stop concentrating on Compulsion")
    assert game.journal[-1].rule is v.stop_concentrating
    assert "needs 6 or less" in terms(game, v.resist, who="Foe")
    assert "Holds the mind of Foe" in ada.text(".bar") and "oncentrating" not in ada.text(".bar")


def test_stopping_twice_does_not_start_the_power_again():
    game, _ = holding_a_mind()
    game.play(v.stop_concentrating, who="Ada", power="compulsion")
    with pytest.raises(RpgkitError, match="not concentrating"):
        game.play(v.stop_concentrating, who="Ada", power="compulsion")
    assert game["Foe"].conditions and not game["Ada"].powers[0].active


def test_the_holder_lets_go_even_without_concentrating():
    """Line 2207."""
    game, ada = holding_a_mind()
    proposes(game, ada, "Stop concentrating on Compulsion")
    proposes(game, ada, "Let go of Foe")
    assert not game["Foe"].conditions and "Holds the mind" not in ada.text(".bar")


def test_the_victims_roll_asks_nobody_whether_the_holder_concentrates():
    game, _ = holding_a_mind()
    label = "The attacker concentrates"
    assert label not in Page(game.panel(v.resist, who="Foe")).text(".form")
    master_plays(game, v.resist, who="Foe")
    assert not game.proposals and game.journal[-1].arguments["maintained"]
    alone = table(hero(conditions=[{"kind": "compulsion"}]))
    assert Page(alone.panel(v.resist, who="Ada")).find(label)


def test_a_victim_resists_from_their_phone_and_sees_nothing_of_the_foes_sheet():
    game = table(hero(), armed(power("compulsion", 5), name="Foe", hostile=True))
    game.play(v.use_power, who="Foe", power="compulsion", keep_up=True, faces=[*HIT, 4])
    [ada] = phones(game, "Ada")
    ada.press("Scene")
    assert "Concentrating" not in ada.text()
    ada.press("Play")
    proposes(game, ada, "Ada resists")
    assert game.journal[-1].seat == "Ada" and game.journal[-1].arguments["maintained"]


def test_passengers_say_whether_they_come_along():
    """Line 2538."""
    jump = power("teleportation", 8, "area", "ranged", active=True)
    game = table(armed(jump), hero("Bob"), hero("Cy"))
    bob, cy = phones(game, "Bob", "Cy")
    game.seat("Ada").propose(v.travel, way="teleportation", passengers=["Bob", "Cy"]).allow()
    assert "Does Bob come along?" in bob.text()
    bob.press("I come along")
    cy.press("I stay here")
    assert game.journal[-1].arguments["passengers"] == ("Bob",)


@pytest.mark.parametrize("answer", ["I accept", "I refuse"])
@pytest.mark.parametrize(
    ("move", "given", "flag", "words"),
    [
        (v.use_power, {"power": "boost", "target": "Bob"}, "unwilling", "accept this boost"),
        (v.lend, {"power": "flight"}, "refuses", "accept the loan"),
        (v.give_first_aid, {}, "refuses", "accept first aid"),
    ],
)
def test_what_is_offered_is_accepted_or_refused(move, given, flag, words, answer):
    """Lines 1170 and 3480."""
    giver = armed(BOOST, power("flight", 4, "lendable"), skills=["medicine"])
    game = table(giver, hero("Bob", boxes=4))
    [bob] = phones(game, "Bob")
    game.seat("Ada").propose(move, **given).allow()
    assert words in bob.text(".asked")
    bob.press(answer)
    assert game.journal[-1].arguments[flag] is (answer == "I refuse")


def test_a_boost_that_covers_an_area_asks_each_target():
    game = table(armed(power("boost", 5, "area", subject="strength")), hero("Bob"))
    [bob] = phones(game, "Bob")
    game.play(v.strike_many, who="Ada", power="boost", targets=["Bob"])
    master_plays(game, v.resolve_due)
    bob.press("I refuse")
    assert game.journal[-1].arguments["unwilling"]


def test_nobody_is_asked_to_refuse_what_they_cannot():
    kit = power("blindness", 4), power("ranged_attack", 1, "area"), SWORD
    cover = power("defence", 2, "area", active=True)
    game = table(armed(*kit, cover, skills=["medicine"]), armed(SWORD, name="Bob"))
    phones(game, "Bob")
    game.play(v.strike_many, who="Ada", power="ranged_attack", targets=["Bob"])
    master_plays(game, v.resolve_due)
    master_plays(game, v.use_power, who="Ada", power="blindness", target="Bob")
    master_plays(game, v.lend, who="Ada", power="defence")
    game.play(v.wound, who="Bob", lost=20, boxes=3)
    master_plays(game, v.give_first_aid, who="Ada")
    master_plays(game, v.seize_focus, who="Ada", target="Bob")
    assert not game.proposals and len(game.journal) == 7


@pytest.mark.parametrize(("answer", "rolls"), [("I hold on", True), ("I let it go", False)])
def test_whoever_has_a_focus_says_whether_they_hold_on(answer, rolls):
    """Line 3646, from its owner and then from the one who took it."""
    game = table(armed(SWORD), hero("Bob"))
    ada, bob = phones(game, "Ada", "Bob")
    master_plays(game, v.seize_focus, who="Bob", target="Ada")
    ada.press(answer)
    assert bool(game.journal[-1].line["dice"]) is rolls
    game.undo()
    game.play(v.seize_focus, who="Bob", target="Ada", power="melee_attack", yields=True)
    proposes(game, ada, v.retrieve.title)
    bob.press(answer)
    assert game.journal[-1].rule is v.retrieve and bool(game.journal[-1].line["dice"]) is rolls


def test_the_target_of_an_opposed_roll_picks_their_trait_and_ranks():
    """Lines 162, 990 and 1028."""
    ranks = {"kind": "ranks", "level": 1, "speciality": "Crowds"}
    game = table(hero(skills=[ranks]), hero("Foe", hostile=True, skills=["pickpocket"]))
    [ada] = phones(game, "Ada")
    master_plays(game, v.oppose, who="Foe", trait="pickpocket", target="Ada")
    ada.type("Your trait", "Inspiration (6)")
    ada.press("Crowds")
    ada.press("Answer")
    chosen = game.journal[-1].arguments
    assert (chosen["target_trait"], chosen["target_ranks"]) == ("inspiration", ("Crowds",))


@pytest.mark.parametrize(
    ("move", "given"),
    [
        (v.strike, {"ambush": 1}),
        (v.strike, {"unaware": True}),
        (v.use_power, {"power": "blindness", "unaware": True}),
        (v.strike_many, {"power": "ranged_attack", "unaware": True}),
    ],
)
def test_active_defence_is_offered_before_any_unexpected_attack(move, given):
    """Line 874."""
    kit = power("blindness", 4), power("ranged_attack", 1, "area")
    game = table(hero(skills=["active_defence"]), armed(*kit, name="Foe", hostile=True))
    reminders = step(game.scene, move, who="Foe", **given).turn.reminders
    assert [r.offer.rule for r in reminders if r.offer] == [v.sense_attack]


@pytest.mark.parametrize(("answer", "dice"), [("I roll", 2), ("I let it come", 0)])
def test_active_defence_is_its_owners_to_try(answer, dice):
    game = table(hero(skills=["active_defence"], characteristics={"inspiration": 3}))
    assert "needs 7 or less" in terms(game, v.sense_attack, who="Ada")
    [ada] = phones(game, "Ada")
    master_plays(game, v.sense_attack, who="Ada")
    ada.press(answer)
    assert len(game.journal[-1].line["dice"]) == dice


def test_a_player_sets_their_own_pace():
    """Line 524."""
    game = fight()
    [ada] = phones(game, "Ada")
    ada.press("Every move")
    proposes(game, ada, v.slow_down.title)
    assert [(pace.name, pace.celerity) for pace in game.scene.combat.slowed] == [("Ada", 1)]
