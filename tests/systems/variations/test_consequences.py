"""Rules whose consequences the moves once missed."""

from contextlib import suppress

from rpgkit import RpgkitError
from rpgkit.systems import variations as v
from rpgkit.systems.variations.basics.terms import Characteristic
from rpgkit.systems.variations.creation.entries import Handicap
from rpgkit.systems.variations.creation.values import values
from tests.systems.variations.tables import armed, hero, power, table


def refusable(game, move, **arguments):
    with suppress(RpgkitError):
        game.play(move, **arguments)


def turns(game, count):
    game.play(v.start_combat)
    while game.scene.combat.turn < count:
        game.play(v.next_rank)


def test_healing_does_not_raise_the_dead():
    game = table(
        v.Character(name="A", powers=[power("boost", 5, subject="boxes")]),
        v.Character(name="B", boxes=12),
    )
    assert values(game.scene["B"]).wound.state == "dead"
    refusable(game, v.use_power, who="A", power="boost", target="B", faces=[6])
    assert values(game.scene["B"]).wound.state.value == "dead"


def test_regeneration_heals_a_critical_wound_in_combat():
    game = table(
        v.Character(name="A", boxes=10, coma=True, powers=[power("regeneration", 4)]),
        v.Character(name="B"),
    )
    turns(game, 5)
    assert game.scene["A"].boxes < 10, f"expected under 10, got {game.scene['A'].boxes}"


def test_linked_power_spends_its_charge():
    game = table(
        v.Character(
            name="A",
            powers=[power("flight", 12, "linked"), power("defence", 10, "linked", "charges_1")],
        )
    )
    for _ in range(3):
        refusable(game, v.switch_power, who="A", power="flight")
    assert values(game.scene["A"]).defence() == 0


def test_exclusive_permanent_power_excludes():
    game = table(
        v.Character(
            name="A", powers=[power("defence", 10, "permanent", "exclusive"), power("flight", 4)]
        )
    )
    refusable(game, v.switch_power, who="A", power="flight")
    on = [item.key for item in values(game.scene["A"]).on]
    assert len(on) == 1, f"expected one power on, got {on}"


def test_running_and_swimming_cost_double_below_superheroic():
    who = v.Character(
        name="A", power_level="heroic", powers=[power("running", 4), power("swimming", 3)]
    )
    assert v.balance(who).spent == 6 + 5


def test_ablative_special_defence_wears():
    game = table(
        v.Character(name="A", powers=[power("drain", 9, subject="strength")]),
        v.Character(name="B", powers=[power("reality_defence", 4, "ablative")]),
    )
    game.play(v.use_power, who="A", power="drain", target="B", faces=[1, 2, 6, 6])
    assert game.scene["B"].conditions[0].amount == -8
    assert game.scene["B"].powers[0].wear == 1


def test_piercing_halves_the_defence_of_bonds():
    game = table(
        v.Character(
            name="A",
            powers=[power("melee_attack", 9, "piercing", "no_strength_bonus")],
            conditions=[{"kind": "paralysis", "amount": 5, "defence": 4, "at_first": 5}],
        )
    )
    game.play(v.break_free, who="A", weapon="melee_attack", faces=[4, 4])
    assert [c.amount for c in game.scene["A"].conditions] == []


def test_boost_that_repairs_a_drain_does_not_fade():
    game = table(
        v.Character(
            name="A",
            powers=[power("drain", 5, subject="strength"), power("boost", 5, subject="strength")],
        ),
        v.Character(name="B", characteristics={"strength": 8}),
    )
    game.play(v.use_power, who="A", power="drain", target="B", faces=[1, 2, 6])
    game.play(v.use_power, who="A", power="boost", target="B", faces=[3])
    turns(game, 3)
    assert values(game.scene["B"]).score(Characteristic.STRENGTH) == 8


def test_reality_defence_meets_every_form_of_adjustment():
    game = table(
        v.Character(name="A", powers=[power("boost", 5, subject="strength")]),
        v.Character(name="B", powers=[power("reality_defence", 4)]),
    )
    game.play(v.use_power, who="A", power="boost", target="B", faces=[6])
    assert game.scene["B"].conditions[0].amount == 2


def test_coma_care_ends_at_ten_boxes():
    game = table(
        v.Character(
            name="A",
            characteristics={"vitality": 5},
            boxes=13,
            coma=True,
            stabilised=True,
            vitality_lost=1,
        )
    )
    game.play(v.rest, who="A", days=33)
    assert game.scene["A"].boxes == 5


def test_growth_boxes_do_not_count_at_normal_size():
    game = table(v.Character(name="A", powers=[power("growth", 6, active=True)]))
    game.play(v.wound, who="A", boxes=11)
    game.play(v.switch_power, who="A", power="growth")
    game.play(v.rest, who="A", days=7)
    assert game.scene["A"].boxes == 3


def test_static_restriction_applies_when_switching_on():
    game = table(v.Character(name="A", powers=[power("defence", 6, "no_dodge")]))
    game.play(v.start_combat)
    game.play(v.switch_power, who="A", power="defence")
    assert values(game.scene["A"]).dodge() == 0


def test_inquisition_ends_when_its_alternative_turns():
    game = table(
        v.Character(
            name="A",
            frameworks=[{"name": "F", "kind": "alternative"}],
            powers=[power("inquisition", 9, framework="F"), power("impulse", 4, framework="F")],
        ),
        v.Character(name="B"),
    )
    game.play(v.use_power, who="A", power="inquisition", target="B", faces=[1, 2, 6, 6])
    game.play(v.strike, who="A", weapon="impulse", target="B", faces=[6, 6])
    assert [c.kind.value for c in game.scene["B"].conditions] == []


def test_no_abilities_leaves_the_characteristic_roll():
    assert (
        values(
            v.Character(
                name="A", powers=[power("characteristic", 2, "no_abilities", subject="ego")]
            )
        ).rolls["ego"][1]
        == 6
    )


def test_drain_leaves_the_leap():
    who = v.Character(
        name="A",
        characteristics={"strength": 8},
        conditions=[{"kind": "drain", "subject": "strength", "amount": -6}],
    )
    assert values(who).speed("leaping").metres == 8


def test_days_of_rest_add_up():

    def boxes_after(*rests):
        game = table(v.Character(name="A", boxes=5))
        for days in rests:
            game.play(v.rest, who="A", days=days)
        return game["A"].boxes

    assert boxes_after(*[1] * 7) == boxes_after(7)


def test_renaming_a_power_leaves_its_framework():
    game = table(
        v.Character(
            name="A",
            frameworks=[{"name": "Frost", "kind": "synergy", "reserve": 5}],
            powers=[power("flight", 12, name="Frost", framework="Frost")],
        )
    )
    game.edit("A", "powers", [game["A"].powers[0].changed(name="Ice lance")])
    assert game["A"].powers[0].framework == "Frost"


def test_a_sample_handicap_typed_by_name_takes_its_value():
    assert v.balance(hero(handicaps=["Long scar"])).from_handicaps == 1
    assert Handicap(name="longue cicatrice").severity == "mild"
    assert v.balance(hero(handicaps=[("Long scar", "strong", "frequent")])).from_handicaps == 3


def test_renaming_a_weapon_keeps_its_art_its_bonus_and_its_framework():
    game = table(
        armed(
            power("melee_attack", 5, name="Stick", framework="Air"),
            frameworks=["Air"],
            skills=[("combat", 1, "", "Stick")],
            martial_arts=[("Fencing", ["strike"], "Stick")],
        )
    )
    game.edit("Ada", "powers", [game["Ada"].powers[0].changed(name="Cane")])
    game.edit("Ada", "frameworks", ["Wind"])
    ada = game["Ada"]
    assert (ada.skills[0].group, ada.martial_arts[0].weapon) == ("Cane", "Cane")
    assert ada.powers[0].framework == "Wind"


def test_a_power_may_be_added_before_its_framework():
    game = table(hero())
    game.play(v.add_skill, who="Ada", skill="stealth")
    game.play(v.add_power, who="Ada", power=power("ranged_attack", 12, framework="Rays"))
    game.play(v.add_framework, who="Ada", framework=("Rays", "alternative"))
    assert v.balance(game["Ada"]).spent == 1 + 12 + 1
