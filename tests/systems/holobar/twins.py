"""A d100 roll, read face by face."""

from collections import Counter
from fractions import Fraction
from functools import cache


@cache
def degrees(target):
    def read(face):
        if face >= 96:
            return "fumble"
        if face > target:
            return "failure"
        return "critical" if face == 1 or 20 * face <= target else "success"

    return {degree: Fraction(n, 100) for degree, n in Counter(map(read, range(1, 101))).items()}


def passes(target):
    return degrees(target).get("success", 0) + degrees(target).get("critical", 0)
