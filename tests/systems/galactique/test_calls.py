"""Rules that read a sheet, and the game master's calls. Unless set, all is 7 and skills are 2.

The numbers are the rulebook's lines.
"""

from fractions import Fraction

import pytest

from rpgkit import Game
from rpgkit.rules import DAY, HOUR, MINUTE, Step
from rpgkit.systems import galactique as g
from rpgkit.systems.galactique import offers
from rpgkit.views.story.journal import account_of
from tests.systems.galactique.test_every_path import AB, pair, person
from tests.systems.playing import refused

BA = {"who": "B", "target": "A"}
ALIENS = {"name": "Here", "column": 1, "row": 1, "life": "intelligent", "tech_level": 3}


def offer(game, words, move, /, **given):
    """What the panel's reminder with these words opens."""
    turn = Step(game.scene, move, given).turn
    (found,) = (reminder for reminder in turn.reminders if words in reminder.text)
    return found.offer


def events(entry):
    return list(account_of(entry).events)


def on_a_world(*people):
    game = Game(g, people)
    game.override("sector", g.Sector(name="Rim", worlds=[ALIENS | {"regime": "theocracy"}]))
    return game


def test_the_better_average_dexterity_is_offered_the_first_blow():  # 790
    quick, slow = person("A", scores={"dexterity": 10}), person("C", scores={"dexterity": 3})
    game = Game(g, [quick, slow, person("B", hostile=True)])
    blow = offer(game, "initiative", g.fight, **AB)  # 6.5 against 7.
    assert (blow.rule, blow.arguments) == (g.strike, BA)
    game.play(blow, faces=[6] * 3)
    assert not any("initiative" in r.text for r in Step(game.scene, g.fight, AB).turn.reminders)


def test_sides_of_equal_dexterity_are_offered_the_dice():  # 790
    tie = offer(pair(), "initiative", g.fight, **AB)
    assert (tie.rule, tie.arguments) == (g.initiative, {"first": (7,), "second": (7,)})


def test_an_ambush_offers_the_first_blow():  # 794
    assert offer(pair(), "ambush", g.use_skill, who="A", skill="tactics").rule is g.strike


# Each attack of B on A: the distance, the move, its choices and the faces with which it lands.
ATTACKS = {
    "strike": (0, g.strike, {}, [2, 3, 3]),
    "fight": (0, g.fight, {"their_stance": "attack"}, [4, 4, 6, 6]),
    "shoot": (20, g.shoot, {}, [2, 3, 3]),
    "exchange_fire": (20, g.exchange_fire, {}, [4, 4]),
    "argue": (0, g.argue, {"their_approach": "faith"}, [2, 2, 6, 6]),
    "hypnotise": (0, g.hypnotise, {}, [1, 1, 1, 3]),
    "give_order": (0, g.give_order, {}, [1, 1, 1, 3]),
}


@pytest.mark.parametrize("name", ATTACKS)
@pytest.mark.parametrize(("last_die", "escapes"), [(3, True), (4, False)])
def test_an_evasion_that_is_granted_cancels_an_attack(name, last_die, escapes):  # 704-711
    metres, move, choices, faces = ATTACKS[name]
    game = pair(metres, b={"weapon": "pistol"}, guild="soldier")
    entry = game.play(offer(game, "evasion", move, **BA, **choices), faces=[*faces, 2, 2, last_die])
    hero = game["A"]
    assert bool(hero.damage or hero.influence_lost or hero.obeys) != escapes
    assert ("A evades it." in events(entry)) == escapes


def test_only_a_players_character_who_can_react_evades():  # 704, 956
    game = pair(0)
    assert game.play(g.strike, **AB, evasion=True, faces=[2, 3, 3]).outcome.damage
    game.edit("A", "condition", "stunned")
    assert game.play(g.strike, **BA, evasion=True, faces=[2, 3, 3]).outcome.damage


def test_a_weapon_that_has_broken_down_is_jammed():  # 1828
    game = pair(20, weapon="pistol", items=[{"name": "Gun", "weapon": "pistol", "damage": 4}])
    refused(game, "out of order", g.shoot, **AB)
    assert g.exchange_fire(game.scene, **AB).chance.odds("dealt") == {0: 1}
    game.edit("A", "items", [{"name": "Gun", "weapon": "pistol", "damage": 3}])
    assert game.play(g.shoot, **AB, faces=[1, 1, 1]).outcome.hit


def test_a_jammed_weapon_offers_another():  # 1828
    items = [{"name": "Gun", "weapon": "pistol", "damage": 4}, {"name": "Blade", "weapon": "sword"}]
    game = pair(0, weapon="pistol", items=items)
    game.play(offer(game, "out of order", g.fight, **AB))
    assert game["A"].weapon == "sword"


@pytest.mark.parametrize(("damage", "taken"), [(3, 0), (4, 2)])
def test_armour_that_has_broken_down_absorbs_nothing(damage, taken):  # 1828
    game = pair(armour="vest", items=[{"name": "Vest", "armour": "vest", "damage": damage}])
    game.play(g.wound, who="A", points=2, height="middle")
    assert game["A"].damage == taken


def cyborg(metres, **b):
    formec = {"name": "Formec", "tech_level": 6, "quality": 8, "formec": True}
    skills = {"robot_combat": 1, "ranged_combat": 2}
    return pair(metres, b=b, skills=skills, weapon="laser", armour="vest", items=[formec])


def test_a_formec_takes_the_blows_until_they_pass_its_quality():  # 1113, 1149, 1157
    game, blow = cyborg(0), {"who": "A", "height": "middle"}
    game.play(g.wound, **blow, points=18 + 8)
    game.play(g.wound, **blow, points=18 + 1)
    assert (game["A"].items[0].damage, game["A"].damage, game["A"].condition) == (9, 0, "fit")
    game.play(g.wound, **blow, points=2)
    assert game["A"].damage == 2


@pytest.mark.parametrize(("weapon", "dents"), [("rifle", False), ("antigrav", True)])
def test_no_weapon_of_tech_level_3_dents_a_formec(weapon, dents):  # 1113
    game = cyborg(10, weapon=weapon)
    hard = {"difficulty": "hard", "precision": "precise", "aim": {"modifier": 25}}
    assert game.play(g.shoot, **BA, **hard, faces=[6] * 5).outcome.damage > 18
    assert (bool(game["A"].items[0].damage), game["A"].damage) == (dents, 0)


def test_a_shot_from_a_formec_is_easy_at_any_range():  # 1145-1147
    # Two dice, at or under 9.
    assert g.shoot(cyborg(400).scene, **AB).chance.odds("hit")[True] == Fraction(30, 36)


@pytest.mark.parametrize(
    ("metres", "faces", "hit"), [(30, [3] * 3, False), (31, [2, 3, 3, 3], True)]
)
def test_a_long_bow_shot_tests_strength(metres, faces, hit):  # 1030, 1051, 1059
    game = pair(metres, weapon="bow", scores={"strength": 9, "dexterity": 6})
    assert game.play(g.shoot, **AB, faces=faces).outcome.hit is hit


@pytest.mark.parametrize(
    ("move", "given"),
    [
        *((move, AB) for move in (g.shoot, g.throw_grenade, g.hypnotise, g.petition, g.give_order)),
        (g.mend, {"who": "A", "item": "Radio"}),
        (g.convert, {"who": "A", "item": "Radio", "name": "Alarm"}),
        (g.take_the_wheel, {"who": "A"}),
    ],
)
def test_a_bad_wound_may_make_any_test_harder(move, given):  # 944-946
    radio = {"name": "Radio", "damage": 1, "spares": 1}
    game = pair(10, b={"guild": "soldier"}, weapon="pistol", disabled=["head"], items=[radio])
    entry = game.play(offer(game, "bad wound", move, **given), seed=1)
    assert entry.arguments["difficulty"] == "hard"


@pytest.mark.parametrize(
    ("faces", "hours", "driven", "told"),
    [
        ([2, 3, 4, 2], 5, 5, "They arrive after 5 hours."),
        ([2, 3, 4, 2], 9, 7, "After 7 hours, test again for the last 2 hours."),
        ([2, 4, 4, 2], 7, 7, "They arrive after 7 hours."),
        ([2, 4, 4, 2], 9, 7, "They have an accident after 7 hours."),
    ],
)
def test_a_drive_is_safe_for_a_die_of_hours_and_the_tech_level(faces, hours, driven, told):  # 1698
    game = pair(skills={"driving_5": 2})
    entry = game.play(g.take_the_wheel, who="A", hours=hours, faces=faces)
    assert (game.scene.clock.now, events(entry), entry.secret) == (driven * HOUR, [told], True)


def test_a_language_takes_days_by_the_regime_and_the_grade():  # 1399-1401
    game = on_a_world(person("A"), person("M", {"languages": 1}, guild="merchant", grade=3))
    lessons = offer(game, "language", g.travel, world="Here")
    game.play(g.travel, world="Here")
    assert game.play(g.study_language, who="M", faces=[2, 3, 3, 5]).outcome.days == 5 + 10 - 3
    assert game.scene.clock.time_of("M") == 12 * DAY
    assert lessons.arguments == {"who": "M", "regime": "theocracy"}


def test_a_data_bank_reads_the_teknos_sheet():  # 1720
    game = pair(skills={"computing": 2}, scores={"intelligence": 11}, guild="tekno", grade=3)
    bank = offer(game, "of its own", g.use_skill, who="A", skill="computing")
    assert game.play(bank, faces=[4, 4, 5, 2]).outcome.questions == 2 + 3


@pytest.mark.parametrize(("last_die", "loyal"), [(4, True), (5, False)])
def test_loyalty_goes_by_the_best_mental_characteristic(last_die, loyal):  # 284
    entry = pair(scores={"charm": 10}).play(g.try_loyalty, who="A", faces=[3, 3, last_die])
    assert (entry.outcome.loyal, entry.secret) == (loyal, True)


@pytest.mark.parametrize(
    ("power", "trance", "seconds"), [(1, "thermal", 7 * MINUTE), (3, "suspended", 7 * DAY)]
)
def test_a_trance_lasts_by_strength(power, trance, seconds):  # 1507, 1523
    game = pair(skills={"awareness": 3})
    game.play(g.use_psi, who="A", discipline="awareness", power=power, faces=[1] * (3 + power // 2))
    assert game.scene.passing(seconds - 1)["A"].trance == trance
    assert game.scene.passing(seconds)["A"].trance is None


def test_suspended_animation_outlasts_a_night_and_allows_no_action():  # 1523
    game = pair(skills={"awareness": 3})
    game.play(g.use_psi, who="A", discipline="awareness", power=3, faces=[1] * 4)
    game.play(g.end_scene)
    game.play(g.sleep)
    refused(game, "suspended animation", g.strike, **AB)
    assert g.fight(game.scene, **BA).chance.odds("taken") == {0: 1}


@pytest.mark.parametrize(
    ("size", "words", "speaks_to"),
    [
        (4, "shake each", "B1"),
        (5, "convince", "B2"),
        (10, "convince", "B2"),
        (11, "subjugate", "B3"),
    ],
)
def test_a_group_is_won_over_by_its_size(size, words, speaks_to):  # 1326
    wills = [4, 4, 12, *[7] * 8][:size]
    group = (
        person(f"B{n:x}", scores={"will": w + (n > 3)}, hostile=True) for n, w in enumerate(wills)
    )
    game = Game(g, [person("A"), *group])
    assert offer(game, words, g.argue, who="A", target="B0").arguments["target"] == speaks_to


def test_a_skill_is_tested_on_the_characteristic_that_suits_it():  # 606, 1629
    entry = Game(g).play(g.use_skill, who="Oriane Velt", skill="haggling", faces=[4, 4, 5])
    assert entry.outcome.success  # Charm 10 + 3.


def test_a_voyage_with_no_tax_says_nothing_of_one():
    assert not account_of(on_a_world(person("A")).play(g.travel, world="Here")).verdict


def test_nobody_is_offered_the_market_in_a_fight():
    game = on_a_world(person("A", {"valuation": 1}), person("B", hostile=True))
    game.play(g.travel, world="Here")

    def shoppers():
        offered = {w.name: offers.sheet_actions(game.scene, w) for w in game.scene.characters}
        return [n for n, moves in offered.items() if any(m.rule is g.survey_market for m in moves)]

    assert shoppers() == ["A"]
    game.play(g.strike, **AB, faces=[6] * 3)
    assert shoppers() == []
