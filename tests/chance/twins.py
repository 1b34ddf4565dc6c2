"""Slow, plain ways to the same odds, which share nothing with the engine's arithmetic."""

from collections import defaultdict
from fractions import Fraction

from hypothesis import settings

from rpgkit import die
from rpgkit.chance.results.rolls import Thrower

quick = settings(max_examples=70, deadline=None, derandomize=True, database=None)


def fraction(value):
    return Fraction(int(value.p), int(value.q))


def fractions(odds):
    return {outcome: fraction(share) for outcome, share in odds.items()}


def from_icepool(peer):
    return {outcome: Fraction(n, peer.denominator()) for outcome, n in peer.items() if n}


def loaded(faces):
    """A die with these faces, which may repeat."""
    return die(len(faces)).map(lambda face: faces[face - 1])


def tally(outcomes):
    """The odds of equally likely outcomes."""
    listed = list(outcomes)
    return {outcome: Fraction(listed.count(outcome), len(listed)) for outcome in set(listed)}


class _Script(Thrower):
    """Shows the given faces, then the lowest face of each die."""

    def __init__(self, faces):
        super().__init__()
        self.faces = iter(faces)

    def next_face(self, sides, low):
        return next(self.faces, low)


def every_roll(chance):
    """The odds found by rolling every sequence of faces, like an odometer."""
    found, faces = defaultdict(Fraction), []
    while True:
        script = _Script(faces)
        outcome = chance.throw_with(script)
        thrown, ways = script.trace, 1
        for throw in thrown:
            ways *= throw.sides
        found[outcome] += Fraction(1, ways)
        while thrown and thrown[-1].face == thrown[-1].low + thrown[-1].sides - 1:
            thrown.pop()
        if not thrown:
            return dict(found)
        faces = [throw.face for throw in thrown[:-1]] + [thrown[-1].face + 1]
