"""A seed gives the same roll in every process, whatever order Python gives to a set."""

import os
import subprocess
import sys

import pytest

from rpgkit import RpgkitError, deck, dice, die

PROGRAM = """
from dataclasses import dataclass
from enum import Enum
from rpgkit import deck, die, pool

Suit = Enum("Suit", "cups swords wands coins")

@dataclass(frozen=True)
class Card:
    name: str

words = {"axe", "bow", "club", "dart", "épée"}
for faces in (
    words,
    frozenset(words),
    {*words, 1, 2.5, None},
    set(Suit),
    {(word, 1) for word in words},
    {frozenset({word, "shield"}) for word in words},
    set(map(Card, words)),
):
    thrown = [die(faces).roll(seed=seed).outcome for seed in range(8)]
    print([sorted(face) if isinstance(face, frozenset) else face for face in thrown])
print(deck(words).deal(3).roll(seed=1), pool(4, words).reroll({"axe", "bow"}).roll(seed=1))
"""


def test_a_set_of_faces_gives_the_same_seeded_rolls_in_every_process():
    environment = os.environ | {"PYTHONUTF8": "1"}
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", PROGRAM], env=environment | {"PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(printed) == 1


@pytest.mark.parametrize("make", [die, deck])
def test_a_set_is_thrown_as_its_sorted_list_and_the_keys_of_a_dictionary_as_written(make):
    for seed in range(8):
        assert make({8, 1, 30}).roll(seed=seed) == make([1, 8, 30]).roll(seed=seed)
        assert make({"b": 0, "a": 0}.keys()).roll(seed=seed) == make(["b", "a"]).roll(seed=seed)


def test_a_set_that_cannot_be_sorted_is_refused_as_faces_and_still_serves_as_a_test():
    things = [object(), object()]
    with pytest.raises(RpgkitError, match="as a list"):
        die(set(things))
    assert list(die(things).reroll({things[0]}, times=None).odds()) == things[1:]


def test_real_faces_need_an_order():
    with pytest.raises(RpgkitError, match="come as a list"):
        dice("d6 - d6").roll(faces={"2", "5"})
