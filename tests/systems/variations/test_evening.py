"""Moves with given faces, against sheets worked out by hand from the rulebook."""

import pytest

from rpgkit import Game
from rpgkit.rules import step
from rpgkit.rules.values.references import dangling
from rpgkit.systems import variations as v
from rpgkit.systems.variations.creation.purchases import bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.testing import play_at_random
from tests.systems.playing import offers, refused
from tests.systems.variations.tables import armed, duel, hero, power, table, terms

AT_BOB = {"who": "Ada", "target": "Bob"}


def test_an_evening_on_the_docks():
    game, tough = Game(v), "Street tough"
    game.play(v.start_combat, cast=["Cinder", tough])
    assert game.scene.combat.waiting == ("Cinder", tough)
    refused(game, "must join", v.strike, who="Sister Maud", target=tough, weapon="Staff")
    # 6 + 3 + 2 against a dodge of 3. Then 7, less a resistance of 1, and half of that in boxes.
    game.play(v.strike, who="Cinder", target=tough, weapon="Spark whip", faces=[4, 4, 3, 4])
    assert (game[tough].consciousness_lost, game[tough].boxes) == (6, 3)
    assert "knock_back" in offers(game)
    game.play(v.knock_back, faces=[2])
    assert game[tough].knocked_back == 7 - 2 - 2
    assert game.system.reminders(game.scene)[0].offer.rule is v.wound
    # 6 + 3 - 1 for his wound, against 5. Then 5 aggravated, less a Reinforced Defence of 2.
    game.play(v.strike, who=tough, target="Cinder", weapon="Old revolver", faces=[1, 2, 5])
    assert (game["Cinder"].consciousness_lost, game["Cinder"].boxes) == (3, 3)
    assert (game[tough].powers[1].used, game[tough].knocked_back) == (1, 0)
    game.play(v.join_combat, who="Sister Maud")
    game.play(v.next_rank)
    assert (game.scene.combat.rank, game.scene.combat.waiting) == (4, ("Cinder", "Sister Maud"))
    assert (game["Cinder"].consciousness_lost, game[tough].consciousness_lost) == (0, 4)
    game.play(v.travel, who="Sister Maud", way="running", metres=5)
    game.play(v.seize_focus, who="Sister Maud", target=tough, power="Old revolver", faces=[3, 1])
    assert game[tough].powers[1].focus_lost and game.scene.combat.waiting == ("Cinder",)
    game.play(v.next_rank)
    refused(game, "lost its focus", v.strike, who=tough, target="Cinder", weapon="Old revolver")
    game.play(v.end_combat)
    game.play(v.give_first_aid, who="Sister Maud", patient="Cinder", faces=[3, 3, 1])
    game.play(v.rest, who="Cinder")
    game.play(v.rest, who=tough, days=4)
    game.play(v.rest, who=tough, days=3)
    assert (game["Cinder"].boxes, game[tough].boxes) == (0, 1)


def test_shrinking_flies_further_and_lands_no_harder():
    game = duel(power("ranged_attack", 9), foe=[power("shrinking", 3, active=True)])
    game.play(v.strike, **AT_BOB, weapon="ranged_attack", faces=[1, 1, 4, 4])
    assert game.play(v.knock_back, faces=[1]).outcome == (11, 5)


def test_a_delayed_attack_is_paid_now_and_rolled_later():
    game = duel(power("ranged_attack", 5, "delayed_1_minute", "charges_2"))
    game.play(v.strike, **AT_BOB, weapon="ranged_attack")
    game.play(v.wait, seconds=59)
    assert "resolve_due" not in offers(game)
    game.play(v.wait, seconds=1)
    game.play(v.resolve_due, which=1, faces=[3, 3, 5])
    assert (game["Bob"].consciousness_lost, game["Ada"].powers[0].used) == (4, 1)


def test_a_continuous_attack_repeats_until_it_is_switched_off():
    game = duel(power("ranged_attack", 5, "continuous", name="Acid"))
    game.play(v.start_combat)
    game.play(v.strike, **AT_BOB, weapon="Acid", faces=[3, 3, 2])
    game.play(v.next_rank)
    game.play(v.resolve_due, which=1, faces=[4])
    assert game["Bob"].consciousness_lost == 3
    game.play(v.switch_power, who="Ada", power="Acid")
    assert game.scene.due == ()


def test_a_backlash_and_a_linked_attack_follow():
    game = duel(power("ranged_attack", 5, "backlash_4", "linked"), power("blindness", 5, "linked"))
    game.play(v.strike, **AT_BOB, weapon="ranged_attack", faces=[6, 6])
    game.play(v.resolve_due, which=1, faces=[3, 3, 4])
    game.play(v.resolve_due, which=1, faces=[3])
    assert (game["Bob"].conditions[0].amount, game["Ada"].consciousness_lost) == (4, 3 + 1 - 1)


def test_an_explosion_weakens_and_a_burst_is_shared():
    bomb, gun = (
        power("ranged_attack", 9, "explosion", name="Bomb"),
        power("ranged_attack", 5, "autofire", name="Gun"),
    )
    game = table(armed(bomb, gun, characteristics={"discernment": 4}), hero("Bob"), hero("Cy"))
    game.play(v.strike_many, who="Ada", power="Bomb", targets=[("Bob", 4), ("Cy", 9)])
    game.play(v.resolve_due, which=1, faces=[3, 3, 6])
    assert (game["Bob"].consciousness_lost, game.scene.due) == (5, ())
    game.play(v.strike_many, who="Ada", power="Gun", targets=[("Bob", 0), ("Cy", 1)])
    # Four shots are left, two each. It hits on 4, and a margin of 2 would land three.
    game.play(v.resolve_due, which=2, faces=[1, 1, 3, 3])
    assert game["Cy"].consciousness_lost == 4


def test_fields_and_contagion_pass_at_a_touch():
    game = duel(
        power("blindness", 5, "contagious"),
        foe=[power("melee_attack", 5, "lethal_field", "no_strength_bonus", active=True)],
    )
    game.play(v.use_power, **AT_BOB, power="blindness", faces=[3, 3, 4])
    game.play(v.touch, **AT_BOB)
    game.play(v.resolve_due, which=1, faces=[4])
    game.play(v.resolve_due, which=1, faces=[2])
    assert (game["Ada"].consciousness_lost, game["Ada"].conditions[0].amount) == (3, 2)
    game.play(v.release, who="Ada", effect=1)
    assert game["Ada"].conditions == ()


@pytest.mark.parametrize(
    ("modifier", "guard", "lost"),
    [
        ("ranged", power("intangibility", 7, open_to=["Fire"], active=True), 5),
        ("ranged", power("intangibility", 7, open_to=["ice"], active=True), 0),
        ("ranged", power("barrier", 9, "permeable", open_to=["fire"], active=True), 5),
        ("ranged", power("barrier", 9, "permeable", open_to=["ice"], active=True), 0),
        ({"kind": "rephased", "subject": "psychic_defence"}, power("psychic_defence", 4), 2),
        ({"kind": "out_of_phase", "subject": "psychic_defence"}, power("psychic_defence", 1), 0),
    ],
)
def test_tags_and_chosen_defences(modifier, guard, lost):
    game = duel(power("melee_attack", 5, modifier, "no_strength_bonus", tags=["fire"]), foe=[guard])
    odds = v.attack_odds(game["Ada"], game["Bob"], "melee_attack").odds("consciousness_lost")
    assert max(odds) == lost


def test_ranks_and_waived_wounds_reach_an_attack():
    game = duel(skills=[("ranks", 2, "Cliffs")], boxes=6)
    punch = AT_BOB | {"weapon": "bare_hands"}
    assert "on 4 " in terms(game, v.strike, **punch)
    assert "on 8 " in terms(game, v.strike, **punch, ranks=["Cliffs"], wounds_hinder=False)


def test_the_invisible_are_easier_to_hit_once_heard():
    game, punch = (
        duel(foe=[power("invisibility", 2, active=True)]),
        AT_BOB | {"weapon": "bare_hands"},
    )
    assert "on 0 " in terms(game, v.strike, **punch)
    refused(game, "hidden", v.perceive, **AT_BOB, sense="sight")
    assert game.play(v.perceive, **AT_BOB, sense="hearing", distance=20, faces=[2, 2]).outcome == (
        True,
        0,
    )
    assert "on 2 " in terms(game, v.strike, **punch)


def test_a_mirage_is_harder_to_doubt_when_convincing():
    game = duel(foe=[power("mirage", 1, "convincing", active=True)])
    entry = game.play(v.see_through, **AT_BOB, power="mirage", complexity="complex", faces=[3, 4])
    assert entry.outcome == (True, 6 + 3 - 2 - 7)


def test_moving():
    game = duel(
        power("flight", 8, active=True),
        power("teleportation", 6, active=True),
        power("telekinesis", 3),
    )
    assert (
        "8 m to reach" in step(game.scene, v.travel, who="Ada", way="flight", metres=40).turn.note
    )
    refused(game, "40 m at most", v.travel, who="Ada", way="flight", metres=41, slope="up")
    assert "10 m" in terms(game, v.move_mass, who="Ada", power="telekinesis", kilograms=50)
    game.play(v.start_combat)
    game.play(v.travel, who="Ada", way="teleportation", metres=30)
    assert (values(game["Ada"]).combat(), values(game["Ada"]).dodge()) == (5, 0)


def test_lending_shapes_and_creatures():
    game = duel(
        power("flight", 4, "lendable", active=True),
        power("shapeshifting", 4, active=True),
        power("summoning", 0),
    )
    game.play(v.lend, **AT_BOB, power="flight")
    assert [values(game[name]).speed("flight").metres for name in ("Ada", "Bob")] == [0, 20]
    assert v.balance(game["Bob"]).spent == 0
    game.play(v.take_back, who="Ada")
    refused(game, "only 3", v.take_shape, who="Ada", powers=[("melee_attack", 4)])
    game.play(v.take_shape, who="Ada", powers=[("melee_attack", 3)])
    assert "melee_attack" in bought(game["Ada"])
    game.play(v.switch_power, who="Ada", power="shapeshifting")
    assert "melee_attack" not in bought(game["Ada"])
    game.play(v.start_combat)
    game.play(v.summon, who="Ada", power="summoning", creature="Bob")
    game.play(v.next_rank)
    assert game["Bob 2"].powers == () and game.scene.combat.waiting == ("Ada", "Bob")


def test_a_focus_comes_back_and_an_adaptation_has_its_limit():
    game = duel(power("defence", 4, "permanent", "loose_obvious_focus"), power("cold_adaptation"))
    game.play(v.lose_focus, who="Ada", power="defence")
    assert values(game["Ada"]).defence() == 0
    game.play(v.retrieve, who="Ada", power="defence")
    for grade in (2, 3):
        game.play(v.wound, who="Ada", boxes=1, hazard="cold", grade=grade)
    assert (values(game["Ada"]).defence(), game["Ada"].boxes) == (4, 1)


@pytest.mark.parametrize("seed", range(2))
def test_random_play_keeps_the_invariants(seed):
    odd = armed(
        power("ranged_attack", 6, "continuous", "backlash_4", "area", name="Acid"),
        power("flight", 4, "lendable", "charges_2", "term_1_turn", "random_duration_7"),
        power("drain", 5, "delayed_1_action", "contagious", "loose_hidden_focus"),
    )
    game = Game(v, [*v.SYSTEM.ready_made, odd])
    start = game.scene
    acting = {"strike", "use_power", "strike_many", "attempt", "oppose", "travel", "take_action"}
    for before, entry in play_at_random(game, 150, seed):
        assert dangling(game.scene) == []
        if entry.move.partition(".")[2] in acting:
            who = before[entry.arguments["who"]]
            assert values(who).standing or who.name in before.combat.together
        for who in game.scene.characters:
            for item in bought(who).values():
                assert (
                    not item.find("charges") or item.power.used <= item.find("charges").spec.figure
                )
    while game.journal:
        game.undo()
    assert game.scene == start
