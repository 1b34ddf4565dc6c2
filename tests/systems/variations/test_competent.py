"""The usual tactic: what it does that a player would, and the follies that it avoids."""

from itertools import islice

import pytest

from rpgkit import Game
from rpgkit.play.forecasting.figures import Referee
from rpgkit.rules import named, names
from rpgkit.systems import variations as v
from tests.systems.variations.tables import armed, hero, power

CINDER, MAUD, TOUGH, BOLLARD, UNDERTOW = v.SYSTEM.ready_made
GUNNER, ADMIRAL = (named(v.SYSTEM.opponents, n) for n in ("Salvage gunner", "The Drowned Admiral"))
GHOST = armed(
    power("intangibility", 4, active=True), power("ranged_attack", 5, "tangible"), name="Ghost"
)
BOB = armed(power("ranged_attack", 7), name="Bob")


def forecast(party, foes, **options):
    return Game(v, [*party, *foes]).forecast(names(party), names(foes), **options)


def moves_of(name, party, foes, seed=1, most=40, **options):
    """Each as its rule's name and its arguments."""
    played = islice(Referee(forecast(party, foes, **options).question.fight()).moves(seed), most)
    moves = (now.move for now, *_ in played)
    return [(m.rule.name, m.arguments) for m in moves if m.arguments.get("who") == name]


def test_nobody_shoots_at_the_intangible():  # 1359
    moves = moves_of("Cinder", [CINDER], [GHOST, BOB])
    assert {given["target"] for move, given in moves if move == "strike"} == {"Bob"}
    assert "strike" not in dict(moves_of("Cinder", [CINDER], [GHOST]))


def test_a_psychic_attack_is_taken_against_the_intangible():  # 1365
    ada = armed(power("ranged_attack", 13), power("impulse", 5))
    assert moves_of("Ada", [ada], [GHOST])[0][1]["weapon"] == "impulse"


def test_the_intangible_turn_solid_to_attack():  # 1367
    ada = armed(power("intangibility", 4, active=True), power("ranged_attack", 9))
    assert [move for move, _ in moves_of("Ada", [ada], [BOB])[:2]] == ["switch_power", "strike"]


def test_a_tiring_attack_never_fells_its_owner():  # 3729: 17 points cost 2 Conscience.
    ada = armed(power("ranged_attack", 17, "tiring", name="Surge"), power("ranged_attack", 6))
    weary = ada.changed(consciousness_lost=6)
    assert moves_of("Ada", [ada], [BOB])[0][1]["weapon"] == "Surge"
    assert moves_of("Ada", [weary], [BOB])[0][1].get("weapon") != "Surge"


def test_an_explosion_takes_its_targets_together():  # 3460
    move, given = moves_of(ADMIRAL.name, [CINDER, MAUD, BOLLARD], [ADMIRAL])[0]
    assert move == "strike_many"
    assert [target["metres"] for target in given["targets"]] == [0, 2, 2]


def test_a_giant_grows_against_armour():  # 1319
    move, given = moves_of("Bollard", [BOLLARD], [named(v.SYSTEM.opponents, "Dredger")])[0]
    assert (move, given["power"]) == ("switch_power", "Full height")


@pytest.mark.parametrize("growth_boxes", range(5))
def test_a_wounded_giant_settles_on_a_size(growth_boxes):
    hurt = BOLLARD.changed(consciousness_lost=2, boxes=5, growth_boxes=growth_boxes)
    foes = [named(v.SYSTEM.opponents, "Harpooner").changed(name=name) for name in "AB"]
    for some in (foes[:1], foes, [foes[0].changed(boxes=6)]):
        moves = [move for move, _ in moves_of("Bollard", [hurt], some, most=8)]
        assert moves[:2] != ["switch_power"] * 2


def test_a_guard_outlasts_the_enemy_s_charges():  # 3789
    harpooner = named(v.SYSTEM.opponents, "Harpooner").changed(boxes=6)
    moves = moves_of("Bollard", [BOLLARD.changed(boxes=6)], [harpooner], most=10)
    assert any(given.get("to_dodge") == 4 for _, given in moves)


def test_the_weapon_is_one_that_the_armour_lets_through():  # 1984
    plated = armed(power("defence", 12, "permanent"), power("ranged_attack", 5))
    assert moves_of(TOUGH.name, [plated], [TOUGH])[0][1]["weapon"] == "Old revolver"


def test_the_dangerous_fall_before_the_feeble():
    feeble = hero("Bystander", characteristics={"strength": 0}, consciousness_lost=2)
    assert moves_of("Cinder", [CINDER], [feeble, GUNNER])[0][1]["target"] == GUNNER.name


def test_part_of_a_bonus_goes_to_the_dodge_where_that_pays():
    # 782. She hits on 5 and he on 3: 10 to 3 in 36. With a point on her dodge, it is 6 to 1.
    moves = moves_of("Cinder", [CINDER.changed(boxes=7)], [GUNNER.changed(boxes=6)])
    assert moves[0][1]["to_dodge"] == 1


def test_the_dazed_catch_their_breath():  # 634
    dazed = MAUD.changed(consciousness_lost=13)
    assert moves_of(MAUD.name, [CINDER, dazed], [GUNNER])[0][0] == "recover"


def test_bonds_hold_one_foe_while_another_is_felled():  # 2808
    ada = armed(power("paralysis", 9), power("ranged_attack", 5))
    moves = moves_of("Ada", [ada, CINDER], [BOB, BOB.changed(name="Cy")])
    assert moves[0][0] == "use_power"
    assert "use_power" not in dict(moves_of("Ada", [ada, CINDER], [BOB]))


def test_a_flash_stops_a_psychic_and_is_wasted_on_no_one_else():  # 2174
    seer = armed(power("impulse", 13), characteristics={"vitality": 5, "ego": 4})
    assert moves_of("Cinder", [CINDER, MAUD], [seer])[0][1]["power"] == "Flare"
    assert "use_power" not in dict(moves_of("Cinder", [CINDER, MAUD], [GUNNER]))


def test_a_healer_tends_a_friend():  # 1202
    healer = armed(power("boost", 5, subject="consciousness"), characteristics={"strength": 0})
    move, given = moves_of("Ada", [healer, MAUD.changed(consciousness_lost=9)], [GUNNER])[0]
    assert (move, given["target"]) == ("use_power", MAUD.name)


def test_foes_can_be_told_how_to_fight_and_when_to_yield():
    orders = {"foes_tactic": {TOUGH.name: "guarded"}, "yields": {GUNNER.name: "hurt"}}
    sides = [CINDER, MAUD], [TOUGH.changed(powers=TOUGH.powers[:1]), GUNNER]
    strikes = [given for _, given in moves_of(TOUGH.name, *sides, **orders)]
    assert strikes and all(given["to_dodge"] == 2 for given in strikes)
    assert GUNNER.name not in names(forecast(*sides, **orders).play(1).game.scene.characters)


@pytest.mark.parametrize("fighting", [False, True])
@pytest.mark.parametrize("who", [CINDER, BOLLARD, UNDERTOW], ids=lambda who: who.name)
def test_advice_is_sensible_and_can_be_played(who, fighting):
    game = Game(v, [CINDER, BOLLARD, UNDERTOW])
    if fighting:
        game.play(v.start_combat)
    advice = game.advise(who.name, party=["Cinder", "Bollard"], foes=[UNDERTOW.name])
    advice.advance()
    moves = [option.invitation for option in advice.latest]
    assert moves[1:] and v.recover not in [move.rule for move in moves]
    assert not {"Siren call", "Sea change"} & {move.arguments.get("power") for move in moves}
    for move in moves:
        Game.at(v.SYSTEM, game.scene).play(move, seed=1)


def test_advice_to_switch_a_power_goes_on_to_the_same_fighter_s_blow():
    game = Game(v, [CINDER, BOLLARD, named(v.SYSTEM.opponents, "Fog caller")])
    advice = game.advise("Bollard", party=["Cinder", "Bollard"], foes=["Fog caller"])
    advice.advance()
    switch, blow = advice.opening
    assert (switch.rule, blow.rule, blow.arguments["who"]) == (v.switch_power, v.strike, "Bollard")
