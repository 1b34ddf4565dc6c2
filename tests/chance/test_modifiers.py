"""Notation from other tools: its values and its order of modifiers."""

import json
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rpgkit import RpgkitError, dice, die, limits
from rpgkit.cli import dice as command
from tests.chance.notation_rows import ROWS
from tests.chance.twins import every_roll, fractions

FACES, DEPTH = (1, 2, 3), 9


@pytest.mark.parametrize(("notation", "mean"), ROWS)
def test_each_form_has_its_mean_in_python_and_in_the_terminal(notation, mean, capsys):
    chance = dice(notation)
    assert chance.odds().mean() == mean
    roll = chance.roll(seed=3)
    assert chance.roll(faces=roll.faces) == roll
    command.odds([notation], own=None, as_json=True)
    printed = json.loads(capsys.readouterr().out)["odds"]
    assert sum(row["outcome"] * Fraction(row["probability"]) for row in printed) == mean


def either(faces):
    return {(face,): Fraction(1, len(faces)) for face in faces}


def bind(hands, follow):
    found = Counter()
    for hand, share in hands.items():
        for after, part in follow(hand).items():
            found[tuple(sorted(after))] += share * part
    return found


def each_die(becomes):
    """A modifier, from what one die becomes."""

    def add(hands, face):
        return bind(hands, lambda hand: {hand + more: p for more, p in becomes(face).items()})

    return lambda hand: reduce(add, hand, {(): 1})


def chain(face, on, depth):
    if face != on or not depth:
        return {(face,): 1}
    rest = bind(either(FACES), lambda new: chain(new[0], on, depth - 1))
    return {(face, *more): share for more, share in rest.items()}


def compound(depth):
    return each_die(lambda face: bind(chain(face, 3, depth), lambda hand: {(sum(hand),): 1}))


TWINS = {
    "kh1": lambda hand: {hand[-1:]: 1},
    "kl1": lambda hand: {hand[:1]: 1},
    "dl1": lambda hand: {hand[1:]: 1},
    "dh1": lambda hand: {hand[:-1]: 1},
    "ro1": each_die(lambda face: either(FACES if face == 1 else [face])),
    "ro>2": each_die(lambda face: either(FACES if face > 2 else [face])),
    "rr<2": each_die(lambda face: either([2, 3] if face < 2 else [face])),
    "min2": each_die(lambda face: either([max(face, 2)])),
    "max2": each_die(lambda face: either([min(face, 2)])),
    "!lim1": compound(1),
    "!!": compound(DEPTH),
    "e1": each_die(lambda face: chain(face, 1, DEPTH)),
}
DEEP = {"!!", "e1"}


@settings(max_examples=100)
@given(st.lists(st.sampled_from(list(TWINS)), min_size=1, max_size=3), st.booleans())
def test_modifiers_apply_from_left_to_right(words, counts):
    words = [w for place, w in enumerate(words) if w not in DEEP or not DEEP & set(words[:place])]
    count = 2 if DEEP & set(words) else 3
    # After a plain `!`, each die of an explosion counts: the sample of the release covers that.
    counts = counts and "!lim1" not in words
    try:
        chance = dice(f"{count}d3 {' '.join(words)}{' cs>=3f1' if counts else ''}")
    except RpgkitError as error:
        assert "dice at most" in str(error)
        return
    hands = each_die(lambda _: either(FACES))(range(count))
    for word in words:
        hands = bind(hands, TWINS[word])
    right = Counter()
    for hand, share in hands.items():
        right[sum((face >= 3) - (face == 1) if counts else face for face in hand)] += share
    assert fractions(chance.odds()) == right
    if not {*DEEP, "rr<2"} & set(words):
        assert every_roll(chance) == right
    for seed in range(5):
        roll = chance.roll(seed=seed)
        assert roll.outcome in right and chance.roll(faces=roll.faces) == roll
        if not counts and not {"min2", "max2"} & set(words):
            assert sum(die.face for die in roll.dice if not die.dropped) == roll.outcome


@pytest.mark.parametrize(
    ("notation", "faces", "outcome", "dropped"),
    [
        ("2d6ro1", [1, 1, 4], 5, [0]),
        ("1d6rr<3", [1, 2, 5], 5, [0, 1]),
        ("2d10!!kh1", [10, 3, 9], 13, [2]),
        ("2d10e10kh2", [10, 3, 9], 19, [1]),
        ("{2d6, d8}kh1", [3, 4, 6], 7, [2]),
        ("(1d4)d6", [2, 6, 5], 11, []),
        ("3d10cs>=8f1", [1, 1, 9], -1, []),
        ("d{-1,0,5}", [-1], -1, []),
    ],
)
def test_real_dice(notation, faces, outcome, dropped):
    roll = dice(notation).roll(faces=faces)
    assert roll.outcome == outcome
    assert [place for place, die in enumerate(roll.dice) if die.dropped] == dropped


def test_a_depth_that_is_left_out_is_stated_in_what_is_made_of_the_dice():
    wild = dice("d6!")
    for chance in 1 + wild, wild >= 30, wild.map(abs), wild.reroll(1), wild.then(die), wild - wild:
        for shown in chance.odds(), chance.roll(seed=1):
            assert shown._repr_mimebundle_()["text/plain"].count("explodes 9 times at most") == 1
    assert "explodes" not in dice("d6!lim9").odds()._repr_mimebundle_()["text/plain"]


@pytest.mark.parametrize(
    ("notation", "message"),
    [
        ("2d6r1", "ro to reroll once.*rr to reroll until"),
        ("6d10>=8f1", "cs before the comparison"),
        ("4d6x", "write e for x"),
        ("2d6 d12", r"Write 2d6 \+ d12 to add a die\.$"),
        ("{4d6+3d8}kh1", "several totals"),
        ("1d6!lim", "how many explosions"),
        ("{4d6}kh3", "no braces"),
        ("1d6x>4", "write e for x"),
        ("2d6ro", "such as 1 or <3"),
        ("d6rr<7", "never end"),
        ("d{1,1}rr1", "never end"),
        ("d6/(d2-1)", "divide by zero"),
        ("ceil(d6/0)", "divide by zero"),
        ("(d4-2)d6", "whole number of 0 or more"),
    ],
)
def test_notation_that_cannot_work_says_why(notation, message):
    with pytest.raises(RpgkitError, match=message):
        dice(notation).odds()


def test_labels_and_comments_are_kept_as_text():
    chance = dice("2d6[<b>fire] + 3 # sword!")
    assert chance.title == "2d6[<b>fire] + 3 # sword!"
    assert "<b>fire" not in chance._repr_mimebundle_()["text/html"]


def scribble(random, depth=2):
    """Notation that is well formed, more or less."""
    pick = random.choice
    if not depth or random.random() < 0.4:
        words = [*TWINS, "!", "e", "e>=2", "!!<2", "rr3", "kh0", "dl", "min-1", "max0", "k"]
        modifiers = "".join(random.choices(words, k=random.randrange(3)))
        count, sides = (
            pick(["", "0", "2", "3", "(d3)", "(d2>1)"]),
            pick(["1", "2", "4", "F", "{0,-2}", "½"]),
        )
        return f"{count}d{sides}{modifiers}{pick(['', '', 'cs>1', 'cs=1f<1', '[a]'])}"
    forms = (
        "A+B A-B A*B A/B A>=B (A)x2 floor(A/B) ceil(A/2) abs(A) min(A,B) {A,B}kl1 {A,B}cs>1 (A)d2"
    )
    form = pick(forms.split())
    return form.replace("A", scribble(random, depth - 1)).replace("B", scribble(random, depth - 1))


def test_any_text_gives_a_result_or_a_refusal():
    random, answered = Random(1), 0
    for _ in range(1200):
        text = scribble(random)
        if random.random() < 0.4:
            place = random.randrange(len(text))
            text = text[:place] + random.choice("d!(){}[]#,-0/<f²٣ İ\n") + text[place + 1 :]
        roll = None
        with limits(work=20_000, throws=500), suppress(RpgkitError):
            roll = dice(text).roll(seed=1)
        with limits(work=20_000), suppress(RpgkitError):
            odds = dice(text).odds()
            assert sum(odds.counts.values()) == odds.total, text
            assert roll is None or roll.outcome in odds, text
            answered += 1
    assert answered > 300


@pytest.mark.parametrize(
    ("notation", "mean", "roll"),
    [
        ("4d6kh3+2", "18461/1296", "Roll(15, dice: 6 6 1 (1))"),
        ("3D½ × 2 − ½D", "23", "Roll(25, dice: 6 6 1 1 3)"),
        ("4dFk3dh", "0", "Roll(0, dice: (1) 1 -1 (-1))"),
        ("5d6dh2k", "7/2", "Roll(6, dice: 6 (6) (1) (1) (6))"),
        ("5d2kl2kh", "19/16", "Roll(1, dice: (2) (2) (1) 1 (2))"),
        ("3d4!lim2cs>=3", "63/32", "Roll(4, dice: 4 4 1 1 4 3)"),
        ("3d4!lim1dl0cs<3", "15/8", "Roll(2, dice: 4 4 1 1)"),
        ("3d4!lim1kh2cs>=4", "47/64", "Roll(1, dice: 4 4 1 (1))"),
        ("2d6!lim1kh1", "7217/1296", "Roll(12, dice: 6 6 (1))"),
        ("d2!!=3", "3/4", "Roll(True, dice: 2 2 1)"),
        ("4d6x6", "84", "Roll(84, dice: 6 6 1 1)"),
        ("d%/7", "679/100", "Roll(13, dice: 96)"),
        ("-(2D)÷3", "-8/3", "Roll(-4, dice: 6 6)"),
    ],
)
def test_the_first_release_gave_the_same_mean_and_the_same_seeded_roll(notation, mean, roll):
    assert (str(dice(notation).odds().mean()), repr(dice(notation).roll(seed=2))) == (mean, roll)
