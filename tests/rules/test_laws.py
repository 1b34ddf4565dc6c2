"""Each law of the table holds for a sound game, and catches one that breaks it."""

from typing import Annotated

import pytest

from rpgkit import RpgkitError, die, rule
from rpgkit.rules import HOUR, Among, Between, Default, Gauge, Glance, TimeSpan, Turn, names
from rpgkit.testing import check_system, laws, secrets
from tests.outside import BRAWL
from tests.outside_table import MOVES, RAID, Camp, Raider, raid


@rule
def fly(scene: Camp, who: Raider) -> Camp:
    """Nobody can."""
    raise RpgkitError("No wings.")


@rule(example={"loudly": True})
def shout(scene: Camp, who: Raider, loudly: bool = False) -> Camp:
    """Its panel starts from other arguments than a call does."""
    return scene.changed(alarm=scene.alarm + loudly)


@rule
def wave(
    scene: Camp, at: Annotated[Raider | None, Default(lambda scene: scene.characters[0])] = None
) -> Camp:
    """It guesses the first of the cast."""
    return scene


@rule
def barge_in(scene: Camp, who: Raider) -> Camp:
    """It ends everyone's retry."""
    return scene.changed(falls=())


@rule
def doze(scene: Camp, hours: Annotated[int, Between(1, 9), TimeSpan()] = 1) -> Camp:
    """It counts once, however long it lasts."""
    return scene.passing(hours * HOUR).changed(alarm=scene.alarm + 1)


@rule
def lean_on(
    scene: Camp, friend: Annotated[str, Among(lambda scene: names(scene.characters))]
) -> Turn:
    """Its helper is a mere text, so the sleeping help too."""
    return Turn(die(6).thrown_by(friend), lambda roll: scene)


@rule
def count_heads(scene: Camp) -> Turn:
    """It counts the hidden too."""
    return Turn(die(6), lambda roll: scene, tell=lambda face: len(scene.characters))


@rule
def boast(scene: Camp, who: Raider) -> Camp:
    """It writes a name in a field that does not say that it holds one."""
    first = scene.characters[0]
    return scene.having(first.changed(tricks=[f"Knows {who.name}"]))


class Forgetful(Camp):
    def aged(self, people, seconds, activity):
        return super().aged(people, seconds // HOUR * HOUR, activity)


class Endless(Camp):
    def aged(self, people, seconds, activity):
        return self


def card_of_a_secret(scene, who):
    return Glance(gauges=[Gauge("health", who.health, 5 + len(who.plan))])


BROKEN = [
    (laws.every_move_can_be_made, {"moves": [*MOVES, fly]}, "never completes .'fly'"),
    (laws.one_door, {"moves": [*MOVES, shout]}, "shout: a call and a panel differ"),
    (laws.no_favourite, {"moves": [*MOVES, wave]}, "wave: two orders of the cast differ"),
    (laws.bystanders, {"moves": [*MOVES, barge_in]}, "barge_in, by .* ends the Fall"),
    (laws.time_adds_up, {"moves": [*MOVES, doze]}, "doze: hours of 1 and then 2"),
    (laws.time_adds_up, {"scene": Forgetful}, "asleep_for"),
    (laws.time_adds_up, {"scene": Endless}, "still to end"),
    (laws.out_is_out, {"moves": [*MOVES, lean_on]}, "has a part in .*lean_on"),
    (secrets.twins, {"moves": [*MOVES, count_heads]}, "count_heads tells"),
    (secrets.twins, {"moves": [*MOVES, boast]}, "someone hidden makes .*boast"),
    (
        secrets.the_view_is_true,
        {"glance": card_of_a_secret, "ready_made": [Raider(name="Ada", plan="Flee")]},
        "the players see",
    ),
]


def test_a_game_that_declares_everything_is_bound_by_every_law_and_keeps_them():
    assert {law for law, *_ in BROKEN} == set(laws.laws_binding(RAID))
    check_system(RAID)


def test_a_game_that_declares_nothing_is_bound_by_none():
    assert list(laws.laws_binding(BRAWL)) == []


@pytest.mark.parametrize(("law", "parts", "breach"), BROKEN, ids=[row[2] for row in BROKEN])
def test_each_law_catches_a_game_that_breaks_it(law, parts, breach):
    with pytest.raises(AssertionError, match=breach):
        law(raid("broken", **parts))
