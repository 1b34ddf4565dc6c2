"""What wounds and influence allow at the table, and what they leave on the sheet."""

import pytest

import rpgkit
from rpgkit import Game, RpgkitError
from rpgkit.systems import galactique as g
from tests.systems.playing import refused

PAIR = {"who": "Ann", "target": "Bob"}


@pytest.fixture
def game(plain_damage):
    """Ann and Bob have 8 everywhere, so 24 of each resistance. A sword does half the total + 3."""
    game = Game(g)
    game.use_table("damage", plain_damage)
    names = "close_combat", "ranged_combat", "seduction", "faith", "logic"
    sheet = {"characteristics": (8,) * 6, "skills": [(name, 0) for name in names]}
    sheet["items"] = [{"name": "Pistol", "weapon": "pistol"}]
    for name in PAIR.values():
        game.add(g.Character(name=name, weapon="sword", **sheet))
    return game


@pytest.mark.parametrize("move", [g.strike, g.shoot], ids=["strike", "shoot"])
def test_the_stunned_cannot_take_the_initiative(game, move):
    game.play(g.wound, who="Ann", points=8)
    with pytest.raises(RpgkitError, match="Ann cannot act: stunned"):
        game.play(move, **PAIR)
    game.play(g.pass_sequences)
    assert game.play(move, **PAIR, faces=[1, 1, 1]).outcome.hit


def test_damage_typed_up_to_the_resistance_is_a_coma(game):
    game.edit("Bob", "damage", 24)
    with pytest.raises(RpgkitError, match="in a coma"):
        game.play(g.strike, who="Bob", target="Ann")
    # Only Ann's dice are asked for, and any more damage kills.
    assert game.play(g.fight, **PAIR, faces=[2, 2]).outcome.taken == 0
    assert game["Bob"].condition == "dead"


def test_the_subjugated_do_not_argue_back(game):
    game.edit("Bob", "sway", "subjugated")
    bout = game.play(g.argue, **PAIR, faces=[6, 6]).outcome
    assert (bout.taken, bout.their_stance) == (0, None)


def test_a_listener_who_is_already_convinced_has_lost_the_duel(game):
    game.edit("Bob", "sway", "convinced")
    assert g.verbal_duel(game["Ann"], game["Bob"]).odds("winner") == {"first": 1}


def test_a_doctor_must_be_awake(game):
    game.play(g.wound, who="Sister Maelis", points=22)
    with pytest.raises(RpgkitError, match="Sister Maelis cannot act"):
        game.play(g.convalesce, who="Ann", doctor="Sister Maelis")


def test_a_blow_of_more_than_half_disables_the_part_until_it_heals(game):
    game.play(g.wound, who="Ann", points=12, height="low")
    assert game["Ann"].disabled == ()
    game.add(game["Bob"].changed(name="Cy", characteristics=(20,) * 6))
    # Four dice to the head, for 20 / 2 + 3 points out of 24.
    game.play(g.strike, who="Cy", target="Bob", height="high", faces=[5] * 4)
    assert (game["Bob"].damage, game["Bob"].disabled) == (13, ("head",))
    game.play(g.convalesce, who="Bob")
    assert game["Bob"].disabled == ()


def test_a_blow_can_be_pulled_in_an_exchange(game):
    game.play(g.fight, **PAIR, their_stance="attack", at_most=2, faces=[4, 4, 3, 3])
    assert (game["Bob"].damage, game["Ann"].damage) == (2, 6 // 2 + 3)


def test_a_modifier_such_as_superstrength_raises_the_threshold(game):
    both = {"their_stance": "attack", "modifier": 2, "their_modifier": -1}
    bout = game.play(g.fight, **PAIR, **both, faces=[5, 5, 4, 4]).outcome
    assert (bout.dealt, bout.taken) == (10 // 2 + 3, 0)
    for move in (g.strike, g.shoot):
        assert game.play(move, **PAIR, modifier=8, faces=[6, 5, 5]).outcome.hit
        assert not game.play(move, **PAIR, modifier=8, faces=[6, 6, 5]).outcome.hit


@pytest.mark.parametrize(
    ("metres", "allowed"),
    [
        (1, (True, True, False)),
        (2, (True, False, True)),
        (5, (True, False, True)),
        (6, (False, False, True)),
    ],
)
def test_distance_says_how_foes_can_fight(metres, allowed):
    assert g.engagement(metres) == allowed


def test_the_sheet_follows_what_is_typed(game):
    game.edit("Bob", "damage", 24)
    assert game["Bob"].condition == "coma"
    game.edit("Bob", "damage", 3)
    game.edit("Bob", "pierced", ["middle"])
    game.edit("Bob", "armour", "vest")
    assert (game["Bob"].condition, game["Bob"].pierced) == ("fit", ())


def test_a_shot_within_five_metres_is_close_combat(game):
    game.edit("Ann", "skills", [("close_combat", 4)])
    assert game.play(g.shoot, **PAIR, metres=5, faces=[4, 4, 4]).outcome.hit
    assert not game.play(g.shoot, **PAIR, metres=6, faces=[3, 2, 2]).outcome.hit
    refused(game, "2 metres", g.shoot, **PAIR, weapon="rifle", metres=1)


def test_the_panel_of_a_shot_starts_from_the_weapon_in_hand(game):
    game.edit("Ann", "weapon", "laser")
    assert g.shoot.starting(game.scene, PAIR)["weapon"] == "laser"


def test_the_better_shot_fires_first_and_a_swordsman_closes_in(game):
    game.edit("Bob", "hostile", True)
    game.play(g.stand_apart, metres=20)
    refused(game, "20 m away", g.fight, **PAIR)
    game.edit("Bob", "weapon", "pistol")
    game.edit("Bob", "skills", [("ranged_combat", 2)])
    game.play(g.exchange_fire, **PAIR, faces=[6, 6])
    game.edit("Ann", "armour", "plate")
    game.play(g.close_in, **PAIR)
    assert game["Ann"].position == 5 + 5 - 3
    game.edit("Ann", "weapon", "pistol")
    assert g.shoot(game.scene, **PAIR).reminders[0].offer.arguments["who"] == "Bob"
    # A pistol does half the total + 4. Ann answers a blow of 7, and not one of 8, which stuns.
    assert game.play(g.exchange_fire, **PAIR, faces=[3, 3, 1, 1]).outcome[:2] == (5, 7)
    assert game.play(g.exchange_fire, **PAIR, faces=[4, 4]).outcome[:2] == (0, 8)


def test_a_disabled_arm_wields_nothing(game):
    game.edit("Ann", "disabled", ["arm"])
    refused(game, "that arm", g.shoot, **PAIR)
    # Fists, at 8 − 2 without the skill, do half the total.
    assert game.play(g.strike, **PAIR, faces=[2, 2, 2]).outcome.damage == 3
    offer = g.use_skill(game.scene, who="Ann", skill="logic").reminders[0].offer
    assert len(game.play(offer.rule, **offer.arguments, seed=1).dice) == 4


def test_whoever_misses_cannot_answer_the_next_foe(game):
    game.play(g.fight, **PAIR, their_stance="attack", faces=[6, 6, 6, 6])
    # Only Pim's dice are asked for. In the next sequence, Bob answers again.
    pim = {"who": "Pim Dorrance", "target": "Bob", "their_stance": "attack"}
    assert game.play(g.fight, **pim, faces=[6, 6]).outcome.taken == 0
    assert game.play(g.fight, **pim, faces=[6, 6, 2, 2]).outcome.taken == 4 // 2 + 3


def test_a_hold_and_a_strangling(game):
    game.edit("Ann", "skills", [("unarmed_combat", 4)])
    game.play(g.grab, **PAIR, faces=[3, 3, 3, 3])
    refused(game, "held", g.strike, who="Bob", target="Ann")
    game.play(g.strangle, **PAIR, faces=[6, 6])
    # One sequence has cost a point of evasion.
    assert not game.play(g.struggle, who="Bob", faces=[3, 3, 2]).outcome.success
    assert (game["Bob"].choked, game["Bob"].damage) == (6, 0)
    for move, arguments in [
        (g.struggle, {"who": "Bob", "faces": [3, 2, 2]}),
        (g.let_go, PAIR),
        (g.strike, PAIR | {"faces": [6, 6, 6]}),
        (g.wound, {"who": "Ann", "points": 8}),
        (g.end_scene, {}),
    ]:
        game.play(move, **arguments)
        assert (game["Bob"].held_by, game["Bob"].choked) == ("", 0), move
        game.undo()
    for _ in range(3):
        game.play(g.strangle, **PAIR, faces=[6, 6])
    assert (game["Bob"].condition, game["Bob"].damage) == ("coma", 24)


def test_a_fall_a_grenade_and_a_fever(game):
    game.play(g.take_fall, who="Ann", metres=5, dice=1, faces=[6])
    assert game["Ann"].damage == 6 // 2 + 2
    game.play(g.throw_grenade, **PAIR, faces=[2, 2, 2, 1, 2])
    assert (game["Bob"].damage, game["Bob"].condition) == (3 * 4, "knocked_out")
    refused(game, "already settled", g.catch_blast, who="Bob")
    refused(game, "unconscious|knocked out", g.evade, who="Bob")
    game.play(g.catch_blast, who="Ann", squares=3)
    game.play(g.catch_blast, who="Pim Dorrance", evasion=True, faces=[2, 2, 3])
    assert (game["Ann"].damage, game["Pim Dorrance"].damage) == (5 + 3, 0)
    game.play(g.risk_infection, who="Ann", faces=[3, 3, 3])
    assert game["Ann"].fever


def test_armour_weighs_on_movement(game):
    game.edit("Ann", "armour", "plate")
    assert game.play(g.use_characteristic, who="Ann", faces=[3, 3]).outcome.margin == -1
    assert (
        game.play(g.use_characteristic, who="Ann", moving=False, faces=[3, 3]).outcome.margin == 2
    )


def test_an_argument_of_half_leaves_no_answer_and_the_threshold_ends_the_duel(game):
    game.edit("Ann", "skills", [("logic", 8)])
    game.play(g.set_resolve, who="Bob", points=14)
    logic = {"approach": "logic", "precision": "normal", "their_approach": "faith"}
    game.play(g.argue, **PAIR, **logic, faces=[5, 5, 5, 1, 2])
    assert (game["Bob"].sway, game["Bob"].reeling) == ("convinced", True)
    game.play(g.petition, **PAIR, faces=[2, 2, 2, 2])
    assert game["Bob"].influence_lost == 14
    refused(game, "given in", g.argue, **PAIR)


def test_orders_and_hypnotism(game):
    refused(game, "no soldier", g.give_order, **PAIR)
    game.play(g.give_order, who="Brann Kessad", target="Karia guard", faces=[4, 4, 3, 1])
    assert game["Karia guard"].obeys == "Brann Kessad"
    game.play(g.break_control, who="Karia guard")
    game.edit("Bob", "neutral", True)
    game.play(g.hypnotise, **PAIR, faces=[3, 2, 2])
    assert (game["Karia guard"].obeys, game["Bob"].obeys, game["Bob"].hostile) == ("", "", True)


def test_psi_acts_on_its_target(game):
    game.edit("Ann", "skills", [("telepathy", 6), ("awareness", 6), ("close_combat", 0)])
    game.play(g.use_psi, who="Ann", discipline="awareness", power=6, faces=[1] * 5)
    assert game.play(g.strike, **PAIR, at_most=1, faces=[6, 5, 5]).outcome.hit
    assert game["Ann"].resistance == 24
    control = {"who": "Ann", "discipline": "telepathy", "power": 5}
    game.play(g.use_psi, **control, target="Bob", faces=[1] * 5)
    assert game["Bob"].obeys == "Ann"
    # Maelis has more Will, so she may evade; and as a telepath, she answers an assault.
    control |= {"target": "Sister Maelis"}
    assert game.play(g.use_psi, **control, faces=[1] * 5 + [2, 3, 3]).outcome.resisted
    game.play(g.use_psi, **control | {"power": 6}, faces=[1] * 5 + [2] * 5)
    assert game["Ann"].obeys == "Sister Maelis"
    game.play(g.use_psi, who="Ann", discipline="telepathy", faces=[1] * 3)
    reading = {"who": "Sister Maelis", "discipline": "telepathy", "power": 2, "target": "Ann"}
    assert not game.play(g.use_psi, **reading, faces=[1] * 3).outcome.success
    game.play(g.end_scene)
    assert (game["Ann"].score("strength"), game["Ann"].screened) == (8, True)


def test_natural_armour_meets_every_blow(game):
    game.edit("Bob", "natural_armour", 4)
    for _ in range(2):
        game.play(g.wound, who="Bob", points=6, height="high")
    assert game["Bob"].damage == 2 + 2


def test_a_blow_is_marked_while_only_the_armour_is_a_stand_in(game, tmp_path):
    rpgkit.export_table("galactique.weapons", path := tmp_path / "weapons.csv")
    path.write_bytes(
        path.read_bytes().replace(b"Sword,D", b"Sword,E").replace(b"sword,d", b"sword,e")
    )
    game.use_table("weapons", path)
    assert not game.play(g.blow, characteristic=8, level=0, seed=1).outcome.house_table
    assert game.play(g.shoot, **PAIR, seed=1).outcome.house_table
