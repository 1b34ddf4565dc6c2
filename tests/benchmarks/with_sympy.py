"""The workloads in sympy.stats. It cannot keep the highest dice of a pool."""

from collections import Counter
from itertools import product

from sympy import Add, Matrix, Rational
from sympy.stats import Die, DiscreteMarkovChain, FiniteRV, density

from tests.benchmarks import workloads as w


def _sum(make, count):
    return {int(n): p for n, p in density(Add(*(make(f"d{i}") for i in range(count)))).items()}


def total(count, sides):
    return _sum(lambda name: Die(name, sides), count)


def _absorbed(start, step, throws, until):
    states, rows = [start], []
    for state in states:
        row = Counter({state: 1} if until(state) else {})
        for faces, share in () if row else throws.items():
            row[step(state, *faces)] += share
        states += [successor for successor in row if successor not in states]
        rows.append(row)
    matrix = Matrix([[row[state] for state in states] for row in rows])
    chain = DiscreteMarkovChain("X", trans_probs=matrix)
    endings = chain.absorbing_probabilities()
    # sympy orders the states in its own way: those that end the process, then the others.
    order = [states[index] for index in chain.decompose()[0]]
    row = order.index(start) - endings.cols
    return dict(zip(order[: endings.cols], endings[row, :], strict=True))


def _blows():
    hits = (sum(p for n, p in total(3, 6).items() if n <= skill) for skill in (11, 10))
    first, second = ({0: 1 - hit} | dict.fromkeys(range(1, 7), hit / 6) for hit in hits)
    return {(a, b): first[a] * second[b] for a, b in product(first, second)}


def duel(points):
    return _absorbed((points, points), w.wounded, _blows(), w.is_over)


def rally(most):
    return _absorbed((most, most + 1), lambda *now: w.rallied(*now, most), _blows(), w.is_over)


def illness(health):
    faces = {(face,): Rational(1, 20) for face in range(1, 21)}
    return _absorbed((1, health), w.sickened, faces, w.is_settled)


def tug(length):
    def pull(mark, gain):
        return min(max(mark + gain, 0), length)

    gains = {(n - 7,): share for n, share in total(2, 6).items()}
    return _absorbed(length // 3, pull, gains, lambda mark: mark in (0, length))


def dune_tests():
    found = {}
    for test in w.DUNE_TESTS:
        count, target, critical = test
        faces = {16: critical, 8: target - critical, 0: 19 - target, 1: 1}
        one = {score: Rational(ways, 20) for score, ways in faces.items() if ways}
        sums = _sum(lambda name, one=one: FiniteRV(name, one), count)
        found |= {(test, divmod(n, 8)): share for n, share in sums.items()}
    return found
