"""Each form of the notation, with its mean: by hand, by listing every throw, or from icepool."""

from fractions import Fraction
from itertools import product

import icepool
from icepool import d


def listed(worth, *sides):
    values = [worth(*faces) for faces in product(*(range(1, top + 1) for top in sides))]
    return Fraction(sum(values), len(values))


ROWS = [
    ("2d6ro1", Fraction(47, 6)),
    ("2d6ro<=2", Fraction(25, 3)),
    ("4d6rr1", Fraction(16)),
    ("5d10!!kh3", d(10).explode(depth=9).highest(5, 3).mean()),
    ("1d10e>=9", Fraction(11, 2) * sum(Fraction(1, 5) ** throw for throw in range(10))),
    ("1d6!lim1", Fraction(7, 2) * Fraction(7, 6)),
    ("d66", Fraction(77, 2)),
    ("2d6min2", Fraction(22, 3)),
    ("1d20max15", Fraction(39, 4)),
    ("{4d6, 3d8}kh1", icepool.highest(4 @ d(6), 3 @ d(8)).mean()),
    ("{d8, d6, d6}kh2", listed(lambda *faces: sum(faces) - min(faces), 8, 6, 6)),
    ("floor(3d6/2)", Fraction(5)),
    ("ceil(3d6/2)", Fraction(11, 2)),
    ("ceil(7/2)", Fraction(4)),
    ("abs(d6-d6)", Fraction(35, 18)),
    ("min(d6, d8)", listed(min, 6, 8)),
    ("max(d6, d8, 3)", listed(lambda *faces: max(*faces, 3), 6, 8)),
    ("4d6d1", Fraction(15869, 1296)),
    ("(1d4)d6", Fraction(35, 4)),
    ("d{1,1,2}", Fraction(4, 3)),
    ("6d10cs>=8f1", Fraction(6, 5)),
    ("2d6[fire] + 3 # sword", Fraction(10)),
]
