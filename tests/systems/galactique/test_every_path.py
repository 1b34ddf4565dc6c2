"""Each rule holds whichever move began it. Unless set, all is 7, so each resistance is 21."""

import pytest

from rpgkit import Game, RpgkitError
from rpgkit.rules import DAY, HOUR
from rpgkit.systems import galactique as g
from rpgkit.views.drawing.drawings import diagram_svg
from tests.systems.playing import refused

AB = {"who": "A", "target": "B"}
FIGHTER = {"close_combat": 2, "unarmed_combat": 2, "ranged_combat": 2}


def person(name, skills=FIGHTER, scores=(), **more):
    return g.Character(name=name, skills=list(skills.items()), characteristics=dict(scores), **more)


def pair(metres=None, b=(), **a):
    game = Game(g, [person("A", **a), person("B", hostile=True, **dict(b))])
    if metres is not None:
        game.play(g.stand_apart, metres=metres)
    return game


# Each way for A to strike at B: the move, the distance, the faces of a hit and those of a miss.
# B misses whenever B answers.
STRIKES = {
    "fight": (g.fight, 0, {"their_stance": "attack"}, [1, 1, 6, 6], [6] * 4),
    "strike": (g.strike, 0, {}, [1, 1, 1], [6] * 3),
    "shoot": (g.shoot, 0, {}, [1, 1, 1], [6] * 3),
    "exchange_fire": (g.exchange_fire, 20, {}, [1, 1], [6] * 2),
    "throw_grenade": (g.throw_grenade, 0, {"tech_level": 1}, [1] * 5, [6] * 5),
    "grab": (g.grab, 0, {}, [1] * 4, [6] * 4),
    "strangle": (g.strangle, 0, {}, [1, 1], [6, 6]),
}
each_strike = pytest.mark.parametrize("name", STRIKES)


def facing(name):
    """A and B, ready for that move, and A's other foe C."""
    game = Game(g, [person("A", weapon="pistol"), *(person(n, hostile=True) for n in "BC")])
    game.play(g.stand_apart, metres=0)
    game.edit("B", "position", STRIKES[name][1])
    if name == "strangle":
        game.edit("B", "held_by", "A")
    return game


def striking(game, name, hit):
    move, _, arguments, *faces = STRIKES[name]
    turn = move(game.scene, **AB, **arguments)
    count = len(turn.chance.roll(seed=0).faces) if name == "fight" else None
    return game.play(move, **AB, **arguments, faces=faces[not hit][:count])


@each_strike
@pytest.mark.parametrize("state", ["stunned", "knocked_out", "coma", "dead", "held"])
def test_only_the_fit_and_free_strike(name, state):
    game, (move, _, arguments, *_) = facing(name), STRIKES[name]
    game.edit("A", *(("held_by", "C") if state == "held" else ("condition", state)))
    if state in ("stunned", "held") and move in (g.fight, g.exchange_fire):
        # They can be in an exchange, and only take its blows.
        assert move(game.scene, **AB, **arguments).chance.odds("dealt") == {0: 1}
    else:
        refused(game, "cannot act|is held", move, **AB)


@each_strike
@pytest.mark.parametrize("hit", [True, False])
def test_a_stun_lasts_for_one_blow_of_any_kind(name, hit):
    game = facing(name)
    game.edit("B", "condition", "stunned")
    striking(game, name, hit)
    assert game["B"].condition == "fit"


@each_strike
def test_a_holder_who_misses_any_attack_lets_go(name):
    game = facing(name)
    game.edit("C", "held_by", "A")
    striking(game, name, hit=False)
    assert game["C"].held_by == ""


@each_strike
def test_any_harm_makes_a_strangling_real_once_they_add_up(name):
    game = facing(name)
    if name == "grab":
        # Not applying: a hold does no harm, and nobody is held twice.
        game.edit("B", "held_by", "C")
        refused(game, "is held", g.grab, **AB)
        return
    game.edit("B", "held_by", game["B"].held_by or "C")
    game.edit("C", "position", game["B"].position)
    game.edit("B", "choked", 20)
    striking(game, name, hit=True)
    assert (game["B"].condition, game["B"].damage, game["B"].held_by) == ("coma", 21, "")


@each_strike
def test_any_attack_is_a_turn_and_ends_a_plea_and_a_mind_control(name):
    game = facing(name)
    game.edit("A", "skills", [*FIGHTER.items(), ("telepathy", 5)])
    game.play(g.use_psi, who="A", discipline="telepathy", power=5, target="C", faces=[1] * 5)
    game.edit("A", "yielded", True)
    assert game["C"].obeys == "A"
    striking(game, name, hit=True)
    assert "A" in game.scene.sequence.acted
    assert (game["A"].yielded, game["C"].obeys) == (False, "")


@pytest.mark.parametrize("name", ["fight", "strike", "shoot", "exchange_fire"])
def test_a_blow_or_a_shot_is_pulled_by_choice_or_by_its_weapons_power(name):
    move, metres, arguments, *_ = STRIKES[name]
    for weapon, pulled in [
        ({"weapon": "pistol"}, {"at_most": 1}),
        ({"weapon": "stunner", "power": 1}, {}),
    ]:
        game = pair(3 if metres == 0 else 6, b={"weapon": "sword"})
        game.play(g.draw_weapon, who="A", **weapon)
        turn = move(game.scene, **AB, **arguments, **pulled)
        field = "dealt" if move in (g.fight, g.exchange_fire) else "damage"
        assert set(turn.chance.odds(field)) == {0, 1}


def test_a_holder_who_misses_as_the_target_lets_go():
    game = pair()
    game.play(g.grab, **AB, faces=[1] * 4)
    game.play(g.fight, who="B", target="A", faces=[6, 6])
    assert game["B"].held_by == ""


def test_the_target_of_a_hold_may_answer_and_pull_their_blow():
    game = pair(b={"weapon": "sword"})
    answer = {"their_stance": "feint", "their_at_most": 2}
    # Both succeed, and against a feint only the higher total lands.
    assert not game.play(g.grab, **AB, **answer, faces=[1] * 4 + [4, 4]).outcome.success
    assert (game["A"].damage, game["B"].held_by) == (2, "")
    game.play(g.grab, **AB, **answer, faces=[2] * 4 + [3, 3])
    assert (game["A"].damage, game["B"].held_by) == (2, "A")


# Distance.


def test_a_plain_shot_reads_the_weapon_and_the_distance():
    game = pair(10, weapon="laser")
    assert game.play(g.shoot, who="A", faces=[3, 3, 3]).outcome.damage == 9 + 3
    game = pair(weapon="pistol", skills={"close_combat": 4})
    game.play(g.fight, **AB, their_stance="attack", faces=[6] * 4)
    assert game.play(g.shoot, **AB, faces=[3, 4, 4]).outcome.hit


def test_bare_hands_close_to_arms_length_before_they_strike():
    game = pair(8, b={"weapon": "sword"})
    refused(game, "B is 8 m away", g.fight, who="A")
    game.play(g.close_in, **AB)
    for move in (g.strike, g.grab):
        refused(game, "3 m away", move, **AB)
    assert game.play(g.fight, **AB, their_stance="attack", faces=[6, 6]).outcome.dealt == 0
    assert game["A"].position == 8
    refused(game, "arm's length", g.close_in, **AB)


@pytest.mark.parametrize(("metres", "times"), [(1, 4), (2, 7)])
def test_a_rifle_with_no_room_is_a_staff(metres, times):
    game = pair(metres, weapon="rifle")
    assert game.play(g.strike, **AB, faces=[1, 2, 2]).outcome.damage == times


@pytest.mark.parametrize(("metres", "force"), [(14, 4), (19, 3), (1000, 0)])
def test_a_grenade_carries_twice_the_throwers_strength(metres, force):
    game = pair(metres)
    assert game.play(g.throw_grenade, **AB, faces=[1, 1, 1, 1, 2]).outcome.damage == 3 * force
    game.add(person("C", position=-1))
    # It went off at 14 metres, three squares from C.
    assert game.play(g.catch_blast, who="C").outcome.damage == 3 * (4 - 3)


def test_backing_off_and_yielding():
    game = pair(0, armour="plate")
    game.play(g.back_off, who="A")
    game.play(g.back_off, who="B")
    assert (game["A"].position, game["B"].position) == (-2, 5)
    game.play(g.give_up, who="B")
    assert g.SYSTEM.glance(game.scene, game["B"]).down
    assert game.forecast(["A"], ["B"]).wins == 1


def test_a_priest_is_reminded_of_their_vow():
    game = pair(0, guild="priest", weapon="sword")
    assert "forsworn" in game["A"].advice()[0]
    game.play(g.strike(game.scene, **AB).reminders[0].offer)
    assert game["A"].weapon == "fists"


# Sequences.


def test_the_table_keeps_who_has_acted_and_whom_they_face():
    game = Game(g, [person("A"), *(person(name, hostile=True) for name in "BCDEF")])
    refused(game, "choose among", g.fight, who="A")
    idle = {"stance": "parry", "their_stance": "parry", "faces": [1] * 4}
    game.play(g.fight, who="B", **idle)
    assert game.scene.faced_by("A") == "B"
    assert [c.name for c in game.scene.characters if g.SYSTEM.glance(game.scene, c).next] == [
        *"CDEF"
    ]
    for name in "CDE":
        game.play(g.fight, who=name, **idle)
    refused(game, "room to attack", g.fight, who="F", target="A")
    game.play(g.pass_turn, who="F")
    assert g.SYSTEM.moment(game.scene) == "Sequence 1"
    game.play(g.fight, who="A", **idle)
    assert (g.SYSTEM.moment(game.scene), game.scene.sequence.acted) == ("Sequence 2", ("A", "B"))
    # A has not missed, and may turn to the next who attacks.
    game.play(g.fight, who="A", target="C", **idle)
    assert game.scene.sequence.acted == ("A", "B", "C")


@pytest.mark.parametrize(("footing", "most"), [("corridor", 1), ("corner", 2), ("wall", 3)])
@pytest.mark.parametrize("move", [g.fight, g.strike, g.grab])
def test_walls_keep_attackers_off(footing, most, move):  # 990-994
    game = Game(g, [person("A", footing=footing), *(person(n, hostile=True) for n in "BCDE")])
    for name in "BCD"[:most]:
        game.play(g.strike, who=name, faces=[6] * 3)
    refused(game, "room to attack", move, who="E", target="A")
    game.play(g.end_scene)
    assert game["A"].footing == "open"


def test_psi_takes_a_turn_of_a_fight_even_as_its_first():
    game = pair(skills={"telepathy": 1})
    game.play(g.pass_turn, who="B")
    game.play(g.pass_sequences)
    game.play(g.use_psi, who="A", discipline="telepathy")
    assert game.scene.sequence.acted == ("A",)


@pytest.mark.parametrize("typed", [("condition", "stunned"), ("damage", 21)])
def test_a_state_that_is_typed_in_ends_holds_and_commands(typed):
    game = pair(
        b={"guild": "soldier", "held_by": "A", "choked": 4, "obeys": "A", "mind_held": True}
    )
    game.edit("A", *typed)
    assert (game["B"].held_by, game["B"].choked, game["B"].obeys) == ("", 0, "")
    for move in (g.give_order, g.hypnotise):
        refused(game, "cannot act", move, **AB)


def test_nobody_fires_twice_in_a_sequence():
    game = pair(20, b={"weapon": "pistol"})
    game.add(person("C"))
    game.play(g.exchange_fire, **AB, faces=[6, 6])
    assert game.play(g.exchange_fire, who="C").dice == ()


def test_a_stun_in_one_sequence_holds_for_the_next():
    game = pair(weapon="sword")
    game.play(g.strike, **AB, faces=[3, 3, 3])  # 8 points.
    game.play(g.pass_sequences)
    assert game["B"].condition == "stunned"
    game.play(g.pass_sequences)
    assert game["B"].condition == "fit"


def forecast_pairs(game, party, foes):
    journal = (
        game.forecast(party, foes, tactic="wary", foes_tactic="wary").play(seed=1).game.journal
    )
    return [{entry.arguments.get("who"), entry.arguments.get("target")} for entry in journal]


def test_in_a_forecast_the_best_of_a_group_strikes_first():
    best = person("Z", {"close_combat": 5}, weapon="sword")
    game = Game(g, [person("A", {}), best, person("X", {"unarmed_combat": 9}, hostile=True)])
    assert forecast_pairs(game, ["A", "Z"], ["X"])[0] == {"Z", "X"}


def test_in_a_forecast_nobody_changes_foe_within_a_sequence():
    sword = {"skills": {"close_combat": 6}, "weapon": "sword"}
    foes = [person("X", scores={"strength": 14}, **sword), person("Y", **sword)]
    game = Game(g, [person("A", {}, damage=20), person("B", **sword), *foes])
    assert forecast_pairs(game, ["A", "B"], ["X", "Y"])[:2] == [{"A", "X"}, {"B", "Y"}]


def test_a_forecast_goes_on_from_the_tables_sequence():
    game = Game(g, [*map(person, "AB"), *(person(name, hostile=True) for name in "XY")])
    game.play(g.fight, who="A", target="Y", their_stance="attack", faces=[6] * 4)
    pairs = forecast_pairs(game, ["A", "B"], ["X", "Y"])
    assert pairs[:2] == [{"B", "X"}, {None}] and {"A", "Y"} in pairs[2:4]


# Time. Each move here takes A eight hours or more.

TIME = {
    "sleep": (g.sleep, {}),
    "pass_hours": (g.pass_hours, {"hours": 24}),
    "convalesce": (g.convalesce, {"who": "A", "hours": 24}),
    "reflect": (g.reflect, {"who": "B", "hours": 24}),
    "travel": (g.travel, {"world": "There", "days": 1}),
    "mend": (g.mend, {"who": "B", "item": "M", "seed": 1}),
    "train_psi": (g.train_psi, {"who": "B", "discipline": "telepathy", "seed": 1}),
}


def landed(game, **first):
    world = {"row": 1, "life": "intelligent", "tech_level": 4, "resources": ["Tools"] * 6}
    worlds = [world | {"name": "Here", "column": 1} | first, world | {"name": "There", "column": 2}]
    game.override("sector", g.Sector(name="S", worlds=worlds))
    game.play(g.travel, world="Here")
    return game


@pytest.mark.parametrize("name", TIME)
def test_no_passing_state_outlasts_a_move_that_takes_time(name):
    tools = {"skills": {"telepathy": 1, "command": 9}, "items": [("M", 4, 9, 2, 0, 2)]}
    game = landed(pair(b=tools, guild="soldier", will_spent=3))
    game.add(person("C", hostile=True, condition="stunned", days_in_prison=1, held_by="B"))
    game.play(g.give_order, who="B", target="A", faces=[1, 1, 1, 6])
    game.play(g.wound, who="A", points=11)
    game.play(TIME[name][0], **TIME[name][1])
    game.play(g.pass_sequences)  # Those who took no part catch up.
    a, c = game["A"], game["C"]
    assert (a.condition, a.obeys, a.will_spent, c.condition) == ("fit", "", 0, "fit")
    assert c.days_in_prison == (name == "sleep")
    # Only rest heals: 7 points a day. A patient's rest does not part two others.
    assert a.damage == {"sleep": 11 - 7 // 3, "convalesce": 11 - 7, "travel": 11 - 7}.get(name, 11)
    assert bool(c.held_by) == (name == "convalesce")


# What each move does to someone who spends the time: whether they rest, and whether they think.
SPENT = {
    "sleep": (True, True),
    "pass_hours": (False, False),
    "convalesce": (True, True),
    "reflect": (False, True),
    "travel": (True, True),
    "mend": (False, False),
    "train_psi": (True, True),
}


@pytest.mark.parametrize("name", TIME)
def test_each_lasting_state_of_whoever_spends_the_time(name):
    body = {"damage": 6, "fever": True, "disabled": ["leg"], "held_by": "C", "choked": 2}
    mind = {"influence_lost": 7, "sway": "shaken", "reeling": True, "boosted": ["strength"]}
    lasting = {"pierced": ["low"], "screened": True, "debt": 5}
    tools = {"skills": {"telepathy": 1}, "items": [("M", 4, 9, 2, 0, 2)]}
    b = person("B", yielded=True, obeys="C", will_spent=2, **body, **mind, **lasting, **tools)
    game, (move, arguments) = landed(Game(g, [b, person("C", hostile=True)])), TIME[name]
    game.play(move, **arguments | ({"who": "B"} if "who" in arguments else {}))
    b, (rests, thinks) = game["B"], SPENT[name]
    assert (b.held_by, b.choked, b.obeys, b.will_spent) == ("", 0, "", 0)
    assert not (b.yielded or b.reeling or b.boosted)
    assert (b.pierced, b.screened, b.debt) == (("low",), True, 5)
    # Shock and a shaking each go at 7 points an hour [974, 1316].
    assert (b.damage, b.fever, b.disabled) == ((0, False, ()) if rests else (6, True, ("leg",)))
    assert (b.influence_lost, b.sway) == ((0, "free") if thinks else (7, "shaken"))


@pytest.mark.parametrize("name", TIME)
def test_a_coma_ends_only_with_rest_and_death_never(name):
    b = person("B", {"telepathy": 1}, items=[("M", 4, 9, 2, 0, 2)])
    dead = person("C", damage=21, condition="dead")
    game = landed(Game(g, [person("A"), b, dead]))
    game.play(g.wound, who="A", points=21)
    game.play(TIME[name][0], **TIME[name][1])
    # Lesions heal 7 points a week [978], so the first takes a whole day.
    assert game["A"].condition == ("fit" if name in ("convalesce", "travel") else "coma")
    assert (game["C"].condition, game["C"].damage) == ("dead", 21)


def test_a_prison_term_runs_out_with_the_hours():
    game = pair(days_in_prison=2)
    game.play(g.pass_hours, hours=47)
    assert game["A"].days_in_prison == 1
    game.play(g.pass_hours)
    assert game["A"].days_in_prison == 0


def test_an_order_runs_out_with_its_minutes():
    game = pair(b={"guild": "soldier"}, skills={"command": 2})
    game.play(g.give_order, **AB, faces=[3, 3, 3, 4])
    game.play(g.pass_sequences, count=39)
    assert game["B"].obeys == "A"
    game.play(g.pass_sequences)
    assert game["B"].obeys == ""


def test_rests_run_side_by_side_under_the_best_doctor():
    game = Game(g, [person("A", damage=10), person("B", damage=10), person("D", {"medicine": 3})])
    for name in "AB":
        assert game.play(g.convalesce, who=name).outcome.time == 1
    assert (game.scene.clock.now, game["A"].damage, game["B"].damage) == (DAY, 0, 0)


def test_a_rest_that_is_cut_short_keeps_its_pace():
    game = pair(damage=14, disabled=["arm"])  # Lesions: 14 / 7 = 2 weeks.
    game.play(g.convalesce, who="A", hours=9 * 24)
    assert (game["A"].damage, game["A"].disabled) == (5, ("arm",))
    game.play(g.convalesce, who="A")
    assert (game.scene.clock.now, game["A"].damage, game["A"].disabled) == (14 * DAY, 0, ())


def test_reflection_gives_back_will_points_an_hour():
    game = pair(influence_lost=10, sway="shaken")
    game.play(g.reflect, who="A", hours=1)
    assert (game["A"].influence_lost, game["A"].sway) == (3, "shaken")
    game.play(g.reflect, who="A")
    assert game["A"].sway == "free" and game.scene.clock.now // 60 == 10 * HOUR // 7 // 60


def test_one_year_gives_a_try_in_each_discipline():
    game = pair(skills={"telepathy": 1, "awareness": 1}, scores={"charm": 11})
    for discipline in ("telepathy", "awareness"):
        assert game.play(g.train_psi, who="A", discipline=discipline, faces=[4] * 3).outcome.success
    assert game.scene.clock.now == 365 * DAY
    game.play(g.train_psi, who="A", discipline="telepathy")
    assert game.scene.clock.now == 2 * 365 * DAY


# Whose choice it is, and who may know.


@pytest.mark.parametrize(
    ("move", "choice"),
    [
        (g.fight, {"their_stance": "parry"}),
        (g.grab, {"their_stance": "feint"}),
        (g.argue, {"their_approach": "faith"}),
    ],
)
def test_the_stance_is_the_targets_to_choose(move, choice):
    game = Game(g, [person("A"), person("B")])
    with pytest.raises(RpgkitError, match="not for A"):
        game.seat("A").propose(move, target="B", **choice)
    asked = game.seat("A").propose(move, target="B")
    assert asked.waiting_for == ["B"]
    game.seat("B").answer(asked, **choice, their_precision="normal")
    played = asked.approve(seed=1, modifier=1).arguments
    assert choice.items() <= played.items() and played["answer"].their_precision == "normal"


def test_circumstances_bear_on_an_argument_and_a_player_may_refuse_one():
    game = pair()
    logic = {"their_approach": "logic", "faces": [4, 4, 6, 6]}  # Charm 7, less 2 without the skill.
    assert not game.play(g.argue, **AB, modifier=2, **logic).outcome.dealt
    assert game.play(g.argue, **AB, modifier=3, **logic).outcome.dealt
    refused(game, "Only a player", g.argue, **AB, refuses=True)
    assert game.play(g.argue, who="B", refuses=True).dice == ()


def test_driving_and_psi_that_shows_nothing_are_secret():  # 1557, 1696
    game = pair(skills={"telepathy": 5, "telekinesis": 1, "driving_4": 1})
    assert game.play(g.drive, characteristic=8, level=1).secret
    assert game.play(g.use_skill, who="A", skill="driving_4").secret
    for discipline, power, dice, shows in [
        ("telepathy", 1, 3, False),
        ("telepathy", 3, 4, False),
        ("telepathy", 5, 5, True),
        ("telekinesis", 1, 3, True),
    ]:
        psi = {"who": "A", "discipline": discipline, "power": power}
        assert game.play(g.use_psi, **psi, faces=[6] * dice).secret
        game.undo()
        assert bool(game.play(g.use_psi, **psi, faces=[1] * dice).secret) is not shows
        game.undo()


@pytest.mark.parametrize(
    ("state", "answer"), [({"damage": 21}, {}), ({}, {"accepts": True}), ({}, {"counters": False})]
)
def test_a_telepath_who_cannot_or_will_not_answer_controls_nobody(state, answer):
    game = pair(skills={"telepathy": 6}, b={"skills": {"telepathy": 3}} | state)
    game.play(g.use_psi, **AB, discipline="telepathy", power=6, **answer, faces=[1] * 5)
    assert (game["A"].obeys, game["B"].obeys) == ("", "A")
    game.play(g.wound, who="A", points=7)
    assert game["B"].obeys == ""


# Trade, machines and new sheets.


def test_a_firm_price_stays_firm_and_each_has_their_own_deal():
    game = landed(Game(g, [person("A", {"haggling": 2, "valuation": 0}), person("B")]))
    game.play(g.survey_market, who="A", faces=[3, 3, 3])
    game.play(g.ask_price, who="A", goods="Tools", faces=[2, 3])
    game.play(g.shop, who="B", name="Radio", price=10)
    game.play(g.bargain, deal="A", faces=[6, 6, 6])
    game.play(g.walk_away)
    assert game.play(g.ask_price, who="A", goods="Tools", quantity=11).dice == ()
    assert [(d.who, d.price, d.firm) for d in game.scene.deals] == [
        ("B", 10, False),
        ("A", 3300, True),
    ]


def test_a_whole_sectors_map_marks_the_party():
    game = Game(g)
    game.play(g.chart_sector, number=7)
    game.play(g.travel, world="Junas")
    assert "★" in diagram_svg(g.SYSTEM.board[-1].items[0].value(game.scene))


def test_goods_that_no_table_lists_travel_untaxed():
    game = landed(pair(cargo=["Silk"]))
    assert game.play(g.travel, world="There").outcome is None
    refused(game, "Silk is not on the table", g.offer_lot, who="A", lot=1)


def test_gravity_leaves_a_prosthesis_alone():
    game = landed(pair(skills={"weapon_prosthesis": 2}, scores={"strength": 8}), size=3)
    assert game.play(g.use_characteristic, who="A", faces=[6, 6]).outcome.margin == 8 * 2 + 2 - 12


def test_salvaged_parts_are_used_up_by_a_repair():
    items = [("M", 4, 9, 6), ("Wreck", 4, 8, 3)]
    game = pair(skills={"repair_4": 2}, guild="tekno", grade=2, items=items)
    refused(game, "no spare parts", g.mend, who="A", item="M")
    game.play(g.salvage, who="A", item="Wreck", for_item="M")
    game.play(g.mend, who="A", item="M", faces=[3, 3, 3, 6])  # 6 + 2 − 4 points, of 8 − 3 parts.
    assert [(item.damage, item.spares) for item in game["A"].items] == [(2, 1)]


@pytest.mark.parametrize(("quality", "left"), [(6, (6, "broken")), (5, (5, "broken"))])
def test_a_conversion_stops_the_old_machine_until_it_is_mended(quality, left):  # 1840, 1871
    game = pair(skills={"conversion": 1}, items=[("M", 5, quality)])
    game.play(g.convert, who="A", item="M", name="N", faces=[6, 6, 6])
    assert (game["A"].items[0].damage, game["A"].items[0].state) == left
    game.play(g.mend, who="A", item="M", from_spares=False, faces=[1, 1, 1, 1])
    assert game["A"].items[0].state == "working"


def test_animals_and_aliens_are_read_from_the_worlds_card_and_come_in_hidden():
    animals = [{"diet_die": 1, "strength": 5}, {"diet_die": 6, "strength": 13}]
    game = landed(pair(), animals=animals, mind=6, build=6, attitude="hostile")
    game.play(g.add_animal, name="Stoat")
    game.play(g.add_animal, name="Aurochs", kind=2)
    # Armour is twice the diet die [398]. Intelligence is the tech level plus its die [482].
    found = [(game[n].score("strength"), game[n].natural_armour) for n in ("Stoat", "Aurochs")]
    assert found == [(5, 2), (13, 12)]
    game.play(g.add_alien, name="Ikka")
    assert (game["Ikka"].score("intelligence"), game["Ikka"].hostile) == (4 + 6, True)
    screen = game.players_view()._repr_mimebundle_()["text/plain"]
    assert not [name for name in ("Stoat", "Aurochs", "Ikka") if name in screen]


def test_sheets_from_an_animal_an_alien_and_two_qualities():
    game = pair()
    rolled = game.play(g.add_animal, name="Ox", strength=12, natural_armour=8, seed=1).outcome
    assert (game["Ox"].body, game["Ox"].natural_armour) == ((12, 12, rolled.endurance), 8)
    game.play(g.add_alien, name="Ik", tech_level=4, mind=6, build=6)
    assert (game["Ik"].score("intelligence"), game["Ik"].score("dexterity")) == (10, 8)
    game.play(g.add_quick_character, name="Jason", mental=8, physical=10)
    jump = {"characteristic": "dexterity", "modifier": -6, "faces": [6, 6]}
    assert game.play(g.use_characteristic, who="Jason", **jump).outcome.margin == -8
    refused(game, "already called", g.add_animal, name="Ox")
