"""The workloads that Storm, a probabilistic model checker, can answer."""

from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from stormpy import Rational, build_model, model_checking, parse_prism_program, parse_properties


def _blow(needed, dice):
    hits = Fraction(sum(sum(faces) <= needed for faces in product(range(1, 7), repeat=3)), 216)
    totals = Counter(map(sum, product(range(1, 7), repeat=dice)))
    return {0: 1 - hits} | {total: hits * ways / 6**dice for total, ways in totals.items()}


def _round(ours, theirs):
    updates = (
        f"{p * q} : (a'=max(a-{taken},0)) & (b'=max(b-{dealt},0))"
        for (dealt, p), (taken, q) in product(ours.items(), theirs.items())
    )
    return f"[] a>0 & b>0 -> {' + '.join(updates)};"


def wild_duel(points):
    fighters = f"a : [0..{points}] init {points}; b : [0..{points}] init {points};"
    rounds = (_round(ours, _blow(10, 1)) for ours in (_blow(11, 1), _blow(8, 2)))
    with TemporaryDirectory() as folder:
        path = Path(folder, "duel.nm")
        path.write_text(f"mdp module duel {fighters} {' '.join(rounds)} endmodule")
        program = parse_prism_program(str(path))
    asked = parse_properties("Pmax=? [F a>0 & b=0]", program)
    model = build_model[Rational](program, asked)
    # It prints as the exact value, then the bounds that it has proved.
    value = str(model_checking(model, asked[0])[model.initial_states[0]]).split()[0]
    return {True: Fraction(value)}
