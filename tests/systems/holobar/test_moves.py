"""What each move does to the table."""

from rpgkit.systems import holobar
from tests.systems.holobar.tables import table, ticks
from tests.systems.playing import refused


def test_a_collapsed_character_can_only_get_up():
    game = table(illnesses=["plague"])
    game.play(holobar.wound, who="Ana", damage=5, faces=[26])
    for move, arguments in {
        holobar.use_skill: {"skill": "Climb"},
        holobar.use_characteristic: {},
        holobar.overcome: {},
        holobar.oppose: {"skill": "Climb", "target": "Bo", "target_skill": "Climb"},
        holobar.give_first_aid: {"skill": "Herbs", "patient": "Bo"},
        holobar.treat: {"skill": "Herbs", "patient": "Ana", "disease": "plague"},
        holobar.spend_week: {"skill": "Fire"},
        holobar.read_papyrus: {"skill": "Fire"},
    }.items():
        refused(game, "can only crawl", move, who="Ana", **arguments)
    game.play(holobar.get_up, who="Ana", faces=[26])
    assert game["Ana"].health == "down"
    game.play(holobar.get_up, who="Ana", faces=[25])
    assert game["Ana"].health == "wounded"
    refused(game, "has not collapsed", holobar.get_up, who="Ana")


def test_herbs_are_tried_once_an_interval():
    game = table(illnesses=[("plague", 15)])
    herbs = {"who": "Bo", "skill": "Herbs", "patient": "Ana", "disease": "plague"}
    game.play(holobar.treat, faces=[60], **herbs)
    refused(game, "already tried", holobar.treat, **herbs)
    game.play(holobar.endure, who="Ana", disease="plague", faces=[50])
    game.play(holobar.treat, faces=[60], **herbs)
    assert game["Ana"].illnesses[0].virulence == 5


def test_first_aid_herbs_and_contests_tick_their_skill():
    for move, arguments in {
        holobar.give_first_aid: {"patient": "Bo"},
        holobar.treat: {"patient": "Ana", "disease": "plague"},
        holobar.oppose: {"target": "Bo", "target_skill": "Herbs"},
    }.items():
        for face, important, ticked in (40, True, ["Herbs"]), (40, False, []), (70, True, []):
            game = table(illnesses=["plague"])
            game.play(
                move, who="Ana", skill="Herbs", important=important, faces=[face], **arguments
            )
            assert ticks(game["Ana"]) == ticked
            assert bool(game["Ana"].illnesses) == (move is not holobar.treat or face == 70)


def test_adventure_points_do_not_raise_the_dead():
    game = table(characteristics={"strength": 0}, free_points=5)
    refused(game, "Ana is dead", holobar.raise_characteristic, who="Ana")


def test_a_shaman_pays_only_for_a_new_name():
    game = table(calling="shaman", free_points=9)
    refused(game, "does not know yet", holobar.learn_spirit, who="Ana")
    game.play(holobar.learn_spirit, who="Ana", name="Ibis", category="d")
    assert (game["Ana"].spirits, game["Ana"].free_points) == (("Ibis (D)",), 6)
    refused(game, "does not know yet", holobar.learn_spirit, who="Ana", name="Ibis", category="d")


def test_the_advice_beside_a_roll_follows_its_settings():
    scene = table(illnesses=[("pneumonia", 5, 2)]).scene
    assert holobar.use_skill(scene, "Ana", "Lore", modifier=35).note == "Roll 95 or less."
    hard = holobar.use_skill(scene, "Ana", "Climb", circumstance="very_hard")
    assert hard.advice() == holobar.retry_advice(30)
    squalid = holobar.endure(scene, "Ana", "pneumonia", multiplier=3)
    assert squalid.advice().rows == holobar.prognosis("pneumonia", 10, multiplier=3).rows[:1]
    late = holobar.treat(scene, "Bo", "Herbs", "Ana", "pneumonia", penalty="by_loss")
    assert late.advice().rows == holobar.prognosis("pneumonia", 10, 50, penalty="by_loss").rows
