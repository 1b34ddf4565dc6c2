"""Each rule holds whichever move it is reached by.

Unless a sheet says otherwise every characteristic is 2: Combat 8, dodge 2, Conscience 8, natural
resistance 1, and actions on ranks 5 and 10.
"""

from contextlib import suppress

from rpgkit import Game, RpgkitError
from rpgkit.systems import variations as v
from rpgkit.systems.variations import Character
from tests.systems.variations.tables import power


def game(*people, combat=False):
    g = Game(v, people)
    if combat:
        g.play(v.start_combat)
    return g


def roll_what_is_due(g, *faces):
    """Roll the first thing that is due, if there is one."""
    ready = [n for n, due in enumerate(g.scene.due, 1) if due.ready]
    if ready:
        g.play(v.resolve_due, which=ready[0], faces=list(faces))


def dodge(who):
    """Read from the chance that a plain Combat of 8 hits."""
    chance = v.attack_odds(Character(name="Probe"), who, "bare_hands").odds("hit").of(True)
    return next(8 - n for n in range(2, 12) if v.check(n).odds("success").of(True) == chance)


def effects(who):
    return [(c.kind.value, c.amount) for c in who.conditions]


BONDS = {"kind": "paralysis", "amount": 4, "defence": 5, "at_first": 4}


# One road for every use of a power


def test_a_psychic_attack_needs_to_see_its_target():
    """No sight of the target, no psychic attack."""
    g = game(
        Character(name="A", powers=[power("impulse", 5)]),
        Character(name="B", powers=[power("invisibility", 4, subject="sight", active=True)]),
    )
    with suppress(RpgkitError):
        g.play(v.strike, who="A", weapon="impulse", target="B", distance=100, faces=[3, 3, 6])
    assert g["B"].consciousness_lost == 0


def test_a_delayed_summoning_waits():
    """Ten points off, for an hour's wait."""
    g = game(
        Character(name="A", powers=[power("summoning", 10, "delayed_1_hour")]),
        Character(name="Wolf"),
    )
    g.play(v.summon, who="A", power="summoning", creature="Wolf")
    assert [who.name for who in g.scene.characters] == ["A", "Wolf"]


def test_autofire_repeats_a_power_that_does_no_damage():
    """A margin of 2 lands three bonds of level 1, so three boxes."""
    g = game(Character(name="A", powers=[power("paralysis", 1, "autofire")]), Character(name="B"))
    assert g["A"].advice() == []
    g.play(v.use_power, who="A", power="paralysis", target="B", faces=[2, 2])
    assert sum(amount for _, amount in effects(g["B"])) == 3


def test_relentless_counts_against_ones_own_bonds():
    """Level 6 aggravated always takes 2 boxes, whatever the defence."""
    claws = power("aggravated_melee_attack", 6, "relentless", "no_strength_bonus")
    g = game(Character(name="A", powers=[claws], conditions=[BONDS]))
    g.play(v.break_free, who="A", weapon="aggravated_melee_attack", faces=[1])
    assert effects(g["A"]) == [("paralysis", 2)]


def test_a_tiring_attack_that_bursts_bonds_still_tires():
    """13 points at 1 for 3 cost 4 Conscience, as they do when the bonds hold."""
    blast = power("ranged_attack", 13, "crushing")
    g = game(Character(name="A", powers=[blast], conditions=[BONDS]), Character(name="B"))
    g.play(v.break_free, who="A", weapon="ranged_attack", faces=[6, 6, 6])
    assert (effects(g["A"]), g["A"].consciousness_lost) == ([], 4)


def test_a_stretched_fist_touches_a_lethal_field():
    """The arm is the attacker's own. Level 1 aggravated fills a box."""
    field = power("aggravated_ranged_attack", 1, "lethal_field", active=True)
    g = game(
        Character(name="A", powers=[power("stretching", 2, active=True)]),
        Character(name="B", powers=[field]),
    )
    g.play(v.strike, who="A", weapon="bare_hands", target="B", distance=3, faces=[1, 2, 2])
    roll_what_is_due(g)
    assert g["A"].boxes == 1


def test_an_area_does_not_blind_the_blind_again():
    """An area can no more do this than an aimed Blindness."""
    g = game(
        Character(name="A", powers=[power("blindness", 5, "area", subject="sight")]),
        Character(name="B"),
    )
    for _ in range(2):
        with suppress(RpgkitError):
            g.play(v.strike_many, who="A", power="blindness", targets=[{"name": "B"}])
            roll_what_is_due(g, 1, 2, 6)
    assert effects(g["B"]) == [("blindness", 6)]


def test_reshaping_takes_a_whole_action():
    """There is not enough left after half a move."""
    g = game(
        Character(
            name="A",
            frameworks=[
                {"name": "F", "kind": "conception", "reserve": 4, "modifiers": ["mastered"]}
            ],
            powers=[power("flight", 4, framework="F")],
        ),
        combat=True,
    )
    g.play(v.travel, who="A", way="running", metres=5)
    with suppress(RpgkitError):
        g.play(v.reshape, who="A", framework="F", powers=[power("defence", 4)])
    assert [power.kind.value for power in g["A"].powers] == ["flight"]


# Linked powers


def test_a_linked_attack_pays_its_own_fatigue():
    """Both are used, so the tiring one costs 1 whichever is named."""
    powers = [power("ranged_attack", 9, "linked"), power("blindness", 4, "linked", "tiring")]
    g = game(Character(name="A", powers=powers), Character(name="B"))
    g.play(v.strike, who="A", weapon="ranged_attack", target="B", faces=[6, 5])
    roll_what_is_due(g, 1, 2, 1)
    assert (effects(g["B"]), g["A"].consciousness_lost) == ([("blindness", 2)], 1)


# The second half of an action gives back nothing


def test_attacking_does_not_cancel_a_static_start():
    """The dodge is 0 after switching on. A punch on the same action leaves it so."""
    g = game(
        Character(name="A", powers=[power("defence", 6, "no_dodge")]),
        Character(name="B"),
        combat=True,
    )
    g.play(v.switch_power, who="A", power="defence")
    g.play(v.strike, who="A", weapon="bare_hands", target="B", faces=[6, 5])
    assert dodge(g["A"]) == 0


# One clock


def test_regeneration_heals_by_the_hour():
    """Level 1 clears Vitality boxes of a slight wound in an hour."""
    g = game(Character(name="A", boxes=2, powers=[power("regeneration", 1)]))
    g.play(v.wait, seconds=3600)
    assert g["A"].boxes == 0


def test_short_waits_add_up():
    """Six waits of a turn are a minute, and two of 5 seconds are a turn."""

    def after(*waits):
        drain = {"kind": "drain", "subject": "strength", "amount": -9}
        g = game(
            Character(name="A", boxes=2, powers=[power("regeneration", 2)], conditions=[drain])
        )
        for seconds in waits:
            g.play(v.wait, seconds=seconds)
        return g["A"].boxes, effects(g["A"])

    assert [after(*[10] * 6), after(*[5] * 12)] == [after(60)] * 2


def test_a_tiring_power_tires_out_of_combat():
    """4 an action, twice a turn, against a recovery of 2. It cannot last a minute."""
    g = game(Character(name="A", powers=[power("flight", 12, "crushing", active=True)]))
    g.play(v.wait, seconds=60)
    assert g["A"].consciousness_lost or not g["A"].powers[0].active, "a minute cost nothing"


def test_a_continuous_attack_strikes_on_each_action_of_a_wait():
    """A turn holds two actions, so the first box is followed by two more."""
    burn = power("aggravated_ranged_attack", 1, "continuous")
    g = game(Character(name="A", powers=[burn]), Character(name="B"))
    g.play(v.strike, who="A", weapon="aggravated_ranged_attack", target="B", faces=[1, 2])
    g.play(v.wait, seconds=10)
    for _ in range(5):
        roll_what_is_due(g)
    assert g["B"].boxes == 3


def test_a_coma_ends_when_a_drain_fades_below_ten_boxes():
    """6 boxes and a drain of 4 make 10. A minute later only 6 are left."""
    drain = {"kind": "drain", "subject": "boxes", "amount": -4}
    g = game(Character(name="A", characteristics={"vitality": 4}, boxes=6, conditions=[drain]))
    g.play(v.cling_on, who="A", faces=[6, 6])
    g.play(v.wait, seconds=60)
    assert (effects(g["A"]), g["A"].coma, g["A"].vitality_lost <= 1) == ([], False, True)


# Whose power it is, and what can be switched


def test_tiring_running_can_be_stopped():
    """A maintained power stops at will. Standing still must cost nothing."""
    g = game(Character(name="A", powers=[power("running", 2, "tiring")]), combat=True)
    g.play(v.take_action, who="A")
    if g["A"].consciousness_lost:  # it came on by itself, so it has to be stoppable
        g.play(v.switch_power, who="A", power="running")


def test_a_special_defence_can_be_lowered_for_a_healer():
    """A permanent power stops at will. Left on, it takes 4 off a friend's boost."""
    g = game(
        Character(name="A", powers=[power("boost", 5, subject="boxes")]),
        Character(name="B", boxes=6, powers=[power("reality_defence", 4)]),
    )
    with suppress(RpgkitError):
        g.play(v.switch_power, who="B", power="reality_defence")
    g.play(v.use_power, who="A", power="boost", target="B", faces=[6])
    assert g["B"].boxes == 0


def test_those_under_an_area_defence_do_not_pay_for_it():
    """Only a Lendable power passes its upkeep to someone else."""
    dome = power("defence", 10, "area", "tiring", active=True)
    g = game(Character(name="A", powers=[dome]), Character(name="B"), combat=True)
    g.play(v.lend, who="A", power="defence", target="B")
    g.play(v.take_action, who="B")
    assert g["B"].consciousness_lost == 0


def test_second_bonds_also_shield_their_prisoner():
    """12 breaks the first (5 + 4), and the other 3 stop at the second's defence."""
    two = [BONDS | {"nature": ["ice"]}, BONDS | {"nature": ["rope"]}]
    g = game(
        Character(name="A", powers=[power("aggravated_ranged_attack", 9)]),
        Character(name="B", conditions=two),
    )
    g.play(v.strike, who="A", weapon="aggravated_ranged_attack", target="B", faces=[1, 2, 6, 6])
    assert (effects(g["B"]), g["B"].boxes) == ([("paralysis", 4)], 0)


def test_an_alternative_serves_one_power_on_one_rank():
    powers = [
        power("ranged_attack", 9, framework="F"),
        power("defence", 9, framework="F", active=True),
    ]
    who = Character(name="A", frameworks=[{"name": "F", "kind": "alternative"}], powers=powers)
    g = game(who, Character(name="B"), combat=True)
    g.play(v.strike, who="A", weapon="ranged_attack", target="B", faces=[6, 5])
    with suppress(RpgkitError):
        g.play(v.switch_power, who="A", power="defence")
    g.play(v.strike, who="B", weapon="bare_hands", target="A", faces=[1, 2, 2])
    assert g["A"].consciousness_lost == 1


# The duel


def test_a_duel_does_not_raise_a_defence_that_has_no_charge_left():
    """`switch_power` refuses it, so it is worth no more than having none."""
    foe = Character(name="B", powers=[power("ranged_attack", 5)])

    def wins(*powers):
        return v.duel(Character(name="A", powers=powers), foe, turns=3).odds("winner").of("second")

    assert wins(power("defence", 10, "charges_1", used=1)) == wins()


def test_a_linked_power_makes_its_unreliable_roll():
    """An unreliable power rolls at each use, also when another one switches it on."""
    g = game(
        Character(
            name="A",
            powers=[power("flight", 12, "linked"), power("density", 5, "linked", "unreliable_3")],
        )
    )
    g.play(v.switch_power, who="A", power="flight", seed=1)
    assert g.journal[-1].faces or g.scene.due, "it came on with no roll"
