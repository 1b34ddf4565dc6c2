"""A rule holds in every move that it bears on. Numbers in brackets are the rulebook's lines."""

import pytest

from rpgkit.systems import holobar
from tests.systems.holobar.tables import table
from tests.systems.playing import refused

AID = {"who": "Bo", "skill": "Herbs", "patient": "Ana"}
AFTER_THE_ROLL = {
    "drive_out": {"who": "Ana"},
    "treat": AID | {"disease": "leprosy"},
    "use_characteristic": {"who": "Ana"},
    "overcome": {"who": "Ana"},
    "duel": {"who": "Bo", "target": "Ana"},
    "raise_characteristic": {"who": "Ana"},
    "spend_week": {"who": "Ana", "skill": "Fire"},
    "read_papyrus": {"who": "Ana", "skill": "Fire"},
    "study_papyrus": {"who": "Ana", "scroll": "Scroll"},
}


def reminders(game):
    return [reminder.text for reminder in game.system.reminders(game.scene)]


@pytest.mark.parametrize("move", AFTER_THE_ROLL)
def test_a_roll_that_is_due_is_neither_put_off_nor_wiped_out(move):
    # [240, 243] A spirit of equal power strikes each hour.
    game = table(illnesses=["leprosy"], free_points=2, papyri=[("Scroll", "Fire")])
    game.play(holobar.possess, who="Ana", spirit_power=10)
    game.play(holobar.pass_time, unit="hours")
    refused(game, "roll that is due", move, **AFTER_THE_ROLL[move])
    game.play(holobar.endure, who="Ana", faces=[51])
    assert game["Ana"].characteristics.strength == 9
    game.play(move, **AFTER_THE_ROLL[move], seed=1)


def test_a_fumble_under_a_characteristic_is_told():
    # [11, 59] It is rolled as a skill is.
    game = table()
    game.play(holobar.use_characteristic, who="Ana", faces=[96])
    assert reminders(game) == ["Ana fumbled: say what goes wrong. There is no retry."]


@pytest.mark.parametrize(("hit_points", "more"), [(8, " There is no retry."), (-1, "")])
def test_a_fumble_at_first_aid_is_told(hit_points, more):
    # [59, 98]
    game = table(hit_points=hit_points)
    game.play(holobar.give_first_aid, **AID, faces=[96])
    assert reminders(game) == ["Bo fumbled: say what goes wrong." + more]
    refused(game, "fumbled", holobar.retry)


@pytest.mark.parametrize(("face", "success"), [(40, True), (41, False)])
def test_first_aid_on_someone_stable_is_retried_at_a_price(face, success):
    # [100, 313] 60, less 10 for two hit points below 0, less 10 for haste.
    game = table(hit_points=-2, stabilised=True)
    game.play(holobar.give_first_aid, **AID, faces=[51])
    assert game.play(holobar.retry, pace="hasty", faces=[face]).outcome.success is success


def test_a_duel_reads_both_sheets():
    # [33, 47] 14 against 10 is 70, and 7 against 10 is 35.
    game = table(characteristics={"power": 14, "strength": 7})
    game.edit("Bo", "rival", True)
    assert game.play(holobar.duel, who="Ana", characteristic="power", faces=[70]).outcome.success
    assert not game.play(holobar.duel, who="Ana", faces=[36]).outcome.success
    turn = holobar.duel(game.scene, "Bo", "size", target="Ana", target_characteristic="power")
    assert 100 * turn.chance.odds("success")[True] == 30


def test_any_constitution_that_a_sheet_holds_can_fight_a_disease():
    # [243]
    game = table(characteristics={"constitution": 70}, illnesses=["plague"])
    game.play(holobar.endure, who="Ana", faces=[70])
    assert not game["Ana"].illnesses


@pytest.mark.parametrize("damage", [9, 30])
def test_first_aid_is_not_retried_on_someone_now_dying_or_dead(damage):
    # [313, 317] The roll that failed had no penalty, and would stop no bleeding.
    game = table(hit_points=6)
    game.play(holobar.give_first_aid, **AID, faces=[61])
    game.play(holobar.wound, who="Ana", damage=damage)
    assert not game.scene.attempts
    refused(game, "No skill roll", holobar.retry)


@pytest.mark.parametrize(("face", "success"), [(55, True), (56, False)])
def test_a_retry_of_first_aid_reads_the_patient_as_they_are(face, success):
    # [313] 60, less 5 for the one hit point that is still below 0.
    game = table(hit_points=-4, stabilised=True)
    game.play(holobar.give_first_aid, **AID, faces=[41])
    game.play(holobar.heal, who="Ana", points=3)
    (reminder,) = holobar.retry(game.scene, attempt="Bo").reminders
    assert "give back the hit points" in reminder.text
    assert game.play(holobar.retry, faces=[face]).outcome.success is success


def test_a_healers_fumble_adds_virulence_however_high_it_is():
    # [293]
    game = table(illnesses=[("leprosy", 40)])
    game.play(holobar.treat, **AID, faces=[96])
    assert game["Ana"].illnesses[0].virulence == 45


def test_a_patient_can_wear_a_spirit_out():
    # [238, 243] Under half the victim's power is virulence 5, and CON or less takes off 5.
    game = table()
    game.play(holobar.possess, who="Ana", spirit_power=4)
    game.play(holobar.endure, who="Ana", faces=[10])
    assert not game["Ana"].illnesses
