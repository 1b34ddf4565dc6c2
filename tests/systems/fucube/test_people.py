"""Sides, whose each roll and each choice is, and what everyone in a roll may put into it."""

import pytest

from rpgkit import Game, RpgkitError
from rpgkit.rules import Side, step
from rpgkit.systems import fucube
from rpgkit.views import recap
from tests.systems.fucube.tables import (
    ASSASSIN,
    MAGE,
    NO,
    NO_BUT,
    SPELL,
    TEICH,
    YES,
    YES_AND,
    YES_BUT,
    alley,
)
from tests.systems.playing import offers, refused

BLOP = fucube.Character(
    name="Blop",
    concept="Soldier",
    assets=["Fine blade", ("Brave", 2)],
    weapons=[("Sword", 1)],
    armour=[("Leather", 1)],
)


def street():
    return Game(fucube, [TEICH.changed(weapons=[("Sword", 1)]), BLOP, MAGE, ASSASSIN])


def net(game):
    return game.scene.last_roll.modifier


def hit(faces):
    """Teich's 3 dice, less 2, against the assassin's 1."""
    game = street()
    game.play(fucube.strike, who="Teich", modifier=-2, faces=faces)
    return game


@pytest.mark.parametrize(
    ("sheet", "side"),
    [
        ({"name": "Odo"}, Side.PARTY),
        ({"name": "Thug", "minion": True}, Side.FOE),
        ({"name": "Hired duellist 2"}, Side.FOE),
        ({"name": "Morgul", "side": "foe"}, Side.FOE),
        ({"name": "Porter", "minion": True, "side": "party"}, Side.PARTY),
    ],
)
def test_a_sheet_says_its_side_or_has_the_usual_one(sheet, side):
    assert fucube.Character(**sheet).allegiance is side
    assert fucube.Character.as_stored(sheet).allegiance is side


def test_a_minion_who_is_given_a_full_sheet_stays_a_foe_and_earns_nothing():
    game = alley()
    game.play(fucube.add_minion, name="Thug")
    game.play(fucube.add_minion, name="Bridge", side="neither")
    game.edit("Thug", "minion", False)
    game.play(fucube.award_experience, points=3)
    assert [(who.allegiance, who.experience) for who in game.scene.characters] == [
        (Side.PARTY, 3),
        (Side.FOE, 0),
        (Side.FOE, 0),
        (Side.NEITHER, 0),
    ]


def test_the_players_see_a_foes_wounds_and_not_their_sheet():
    game = alley()
    game.edit("Assassin", "assets", ["Poisoner"])
    game.play(fucube.suffer, who="Assassin", condition="Winded")
    assert "Winded" in recap(game) and "Poisoner" not in recap(game)


def test_the_board_ranks_a_foe_and_keeps_their_dice_back():
    game = alley()
    game.edit("Assassin", "concept_value", 3)
    [fighters] = fucube.SYSTEM.board[1].items
    assert list(fighters.value(game.scene).rows) == [
        ("Assassin", 2, None, None),
        ("Teich", 4, 1, 1),
    ]


def test_a_target_is_the_standing_opponent_and_is_never_guessed():
    game = hit(YES)
    game.play(fucube.add_minion, name="Another")
    assert game.play(fucube.strike, who="Teich", seed=1).arguments["target"] == "Assassin"
    refused(game, "choose among", fucube.strike, who="Blop")
    refused(game, "at least one foe", fucube.brawl, who="Blop")


def test_a_friends_roll_takes_neither_a_reroll_nor_a_point_away():
    game = hit(YES)
    game.play(fucube.attempt, who="Blop", seed=1)
    game.play(fucube.pay_reroll, roll="Teich", dice=[1], faces=[6])
    game.play(fucube.attempt, who="Assassin", seed=1)
    game.play(fucube.force_fate, who="Teich")
    for _ in range(2):
        game.play(fucube.spend_combat_point)
    assert (game["Teich"].aura, game["Assassin"].aura) == (2, 0)


def test_a_new_session_asks_before_it_drops_combat_points():
    assert "spend: 1." in step(hit(YES).scene, fucube.start_session).turn.confirm


@pytest.mark.parametrize("loss", ["aura", "condition"])
@pytest.mark.parametrize(
    ("faces", "spared"), [(YES_BUT, "Teich"), (NO_BUT, "Assassin"), (YES, "Blop")]
)
def test_a_combat_point_harms_only_a_loser(faces, spared, loss):
    game = hit(faces)
    game.play(fucube.suffer, who=spared, condition="Dazed")
    refused(game, "did not lose", fucube.spend_combat_point, who=spared, loss=loss, condition="Cut")


def test_a_combat_point_eases_only_a_winner():
    game = hit(YES)
    for name in ("Teich", "Assassin"):
        game.play(fucube.suffer, who=name, condition="Dazed")
    game.play(fucube.spend_combat_point, loss="relief", condition="Dazed")
    assert (game["Teich"].handicap, game["Assassin"].handicap) == (0, 1)


@pytest.mark.parametrize(
    ("faces", "loser", "asked"),
    [
        (YES, "Assassin", ["Teich"]),
        (YES_BUT, "Assassin", []),
        (NO_BUT, "Teich", []),
        (NO, "Teich", ["Assassin"]),
    ],
)
def test_the_winner_chooses_the_loss_except_on_a_but(faces, loser, asked):
    game = hit(faces)
    point = game.seat(loser).propose(fucube.spend_combat_point)
    assert point.waiting_for == asked
    for name in asked:
        game.seat(name).answer(point, loss="condition", condition="Cut")
    point.approve()
    assert game[loser].handicap == len(asked)


def test_the_defender_has_their_reroll_before_the_attacker_spends_a_point():
    game = hit(YES)
    with pytest.raises(RpgkitError, match="did not lose"):
        game.seat("Teich").propose(fucube.spend_combat_point)
    game.seat("Assassin").propose(fucube.pay_reroll, dice=[2, 3]).approve(faces=[1, 1])
    assert (game.scene.last_roll.result.answer, game["Assassin"].aura) == ("no_but", 1)


def test_the_target_and_the_helper_answer_for_themselves():
    game = street()
    with pytest.raises(RpgkitError, match="not for Assassin to choose"):
        game.seat("Assassin").propose(fucube.strike, target="Blop", target_aura=1)
    asked = game.seat("Teich").propose(fucube.strike, helped_by=["Blop"])
    assert sorted(asked.waiting_for) == ["Assassin", "Blop"]
    game.seat("Blop").answer(asked, helps=False)
    game.seat("Assassin").answer(asked, target_asset="Knife work", target_aura=1)
    asked.approve(seed=1)
    assert (net(game), game["Assassin"].aura) == (3 - 3, 1)


@pytest.mark.parametrize(
    ("defence", "dice", "aura"),
    [
        ({"target_asset": "Supple", "target_actions": 2}, 0, 4),
        ({"target_asset": "Supple", "second_asset": "Strong"}, -2, 3),
    ],
)
def test_a_defender_may_act_twice_or_pay_for_a_second_asset(defence, dice, aura):
    game = alley()
    game.play(fucube.strike, who="Assassin", assets=["Knife work"], seed=1, **defence)
    assert (net(game), game["Teich"].aura) == (dice, aura)


def test_armour_is_no_use_to_someone_who_strikes_from_ambush():
    game = street()
    game.play(fucube.strike, who="Teich", ambush=True, seed=1)
    assert net(game) == (1 + 1) - 1


def test_a_helper_gives_half_of_four_dice_as_against_the_cyclops_and_may_pay_for_a_reroll():
    game = street()
    game.play(fucube.get_ready, who="Blop", assets=["Fine blade"])
    game.play(fucube.strike, who="Teich", helped_by=["Blop"], seed=1)
    assert net(game) == 3 + 2 - 1
    game.play(fucube.pay_reroll, paid_by="Blop", dice=[1], seed=1)
    assert (game["Teich"].aura, game["Blop"].aura) == (4, 3)


def test_the_rulebooks_group_fight_is_nine_dice_against_seven():
    game = Game(fucube, [TEICH.changed(weapons=[("Sword", 1)]), BLOP])
    # Her concept does not count in the example.
    game.add(ASSASSIN.changed(name="Sygil", side="party", concept_value=0, assets=[("Dagger", 2)]))
    foes = {"First": 3, "Second": 3, "Ragged": 1}
    for name, dice in foes.items():
        game.play(fucube.add_minion, name=name, dice=dice)
    game.play(fucube.get_ready, who="Blop", assets=["Fine blade"])
    game.play(fucube.get_ready, who="Sygil", assets=["Dagger"])
    sides = {"who": "Teich", "allies": ["Blop", "Sygil"], "foes": list(foes)}
    entry = game.play(fucube.brawl, faces=[1, 3, 4, 4, 4, 5, 6], **sides)
    assert (net(game), entry.outcome.combat_points) == (9 - 7, 3)


# Each part that Blop can have in a roll, and what his assets of 1 and 2 and a bought die change.
PARTS = [
    (fucube.attempt, {"who": "Blop"}, 4, 2),
    (fucube.resist, {"who": "Blop"}, 4, 2),
    (fucube.attempt, {"who": "Teich", "helped_by": ["Blop"]}, (1 + 3) // 2 + 1, 2),
    (fucube.strike, {"who": "Teich", "helped_by": ["Blop"]}, (3 + 3) // 2 - 3 // 2 + 1, 2),
    (fucube.shoot, {"who": "Teich", "helped_by": ["Blop"]}, (0 + 3) // 2 + 1, 2),
    (fucube.strike, {"who": "Assassin", "target": "Blop"}, -4, 2),
    (fucube.shoot, {"who": "Assassin", "target": "Blop"}, -1, 1),
    (fucube.brawl, {"who": "Teich", "allies": ["Blop"]}, 4, 2),
    (fucube.brawl, {"who": "Assassin", "foes": ["Blop"]}, -4, 2),
    (fucube.cast_spell, {"who": "Joniss", "targets": ["Blop"]}, -4, 2),
    (fucube.release_spell, {"who": "Joniss", "spell": "Wall", "targets": ["Blop"]}, -4, 2),
]


@pytest.mark.parametrize(("move", "arguments", "change", "cost"), PARTS)
def test_what_is_made_ready_counts_once_in_every_kind_of_roll(move, arguments, change, cost):
    game = street()
    game.play(fucube.prepare_spell, who="Joniss", spell=SPELL)
    plain = step(game.scene, move, **arguments).roll(seed=1).outcome.last_roll.modifier
    game.play(fucube.get_ready, who="Blop", assets=["Fine blade", "Brave"], aura=1)
    game.play(move, seed=1, **arguments)
    assert (net(game) - plain, game["Blop"].aura, game.scene.ready) == (change, 4 - cost, ())


def test_what_is_made_ready_lapses_once_it_cannot_be_paid():
    game = street()
    refused(game, "costs 5 Aura", fucube.get_ready, who="Blop", aura=5)
    game.play(fucube.get_ready, who="Blop", aura=4)
    game.play(fucube.attempt, who="Teich", seed=1)
    assert game.scene.ready
    game.play(fucube.lose_aura, who="Blop")
    assert not game.scene.ready


@pytest.mark.parametrize(
    ("move", "arguments"),
    [
        (fucube.attempt, {}),
        (fucube.resist, {}),
        (fucube.strike, {}),
        (fucube.shoot, {}),
        (fucube.brawl, {}),
        (fucube.cast_spell, {}),
        (fucube.release_spell, {"spell": "Wall"}),
    ],
)
def test_every_roll_from_a_sheet_takes_the_same_modifiers(move, arguments):
    game = street()
    game.edit("Joniss", "weaknesses", ["Deaf"])
    game.play(fucube.prepare_spell, who="Joniss", spell=SPELL)

    def dice(**more):
        after = step(game.scene, move, who="Joniss", **arguments, **more).roll(seed=1).outcome
        return after.last_roll.modifier

    plain = dice()
    changed = dice(actions=3), dice(unfamiliar=True), dice(helpers=[5]), dice(hindrances=["Deaf"])
    assert [number - plain for number in changed] == [-2, -2, 2, -1]
    game.play(fucube.suffer, who="Joniss", condition="Fever", intensity=2)
    assert dice() == plain - 2


def test_only_a_mage_helps_a_spell_with_half_of_six_dice():
    game = street()
    game.add(MAGE.changed(name="Victor", concept_value=3, magic={"neutral": 3}))
    refused(game, "no mage", fucube.cast_spell, who="Joniss", helped_by=["Blop"])
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, helped_by=["Victor"], seed=1)
    assert net(game) == 3


def test_a_spells_points_go_to_its_victims_or_to_a_better_spell():
    game = street()
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, faces=YES_AND)
    assert "spend_combat_point" not in offers(game)
    against = {"targets": ["Assassin"], "victims": [2], "modifier": 2}
    game.play(fucube.cast_spell, who="Joniss", spell=SPELL, faces=YES_AND, **against)
    assert offers(game)["spend_combat_point"]["who"] == "Assassin"
    refused(game, "did not lose", fucube.spend_combat_point, who="Blop")
    assert fucube.SYSTEM.reminders(game.scene)[0].offer.rule is fucube.forgo_points
    assert fucube.forgo_points in [offer.rule for offer in fucube.SYSTEM.scene_actions(game.scene)]
    game.play(fucube.forgo_points)
    refused(game, "no combat point left", fucube.spend_combat_point)


@pytest.mark.parametrize(
    ("move", "arguments", "left"),
    [
        (fucube.start_session, {}, (2, 3, 1)),
        (fucube.gain_aura, {"who": "Joniss", "reason": "rest"}, (2, 2, 1)),
        (fucube.recover, {"who": "Joniss", "condition": "Sprain"}, (1, 1, 1)),
    ],
)
def test_time_changes_only_what_the_rulebook_says(move, arguments, left):
    mage = MAGE.changed(
        assets=["Wise"], aura=1, conditions=[("Sprain", 2)], prepared_spells=[SPELL]
    )
    game = Game(fucube, [mage])
    game.play(move, **arguments)
    who = game["Joniss"]
    assert (who.handicap, who.aura, len(who.prepared_spells)) == left
