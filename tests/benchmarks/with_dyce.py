"""The workloads in dyce, which does not solve processes."""

from dyce import H, P

from tests.benchmarks import workloads as w


def total(count, sides):
    return dict((count @ H(sides)).probability_items())


def highest(count, sides, kept):
    return dict((count @ P(sides)).at(slice(-kept, None)).probability_items())


def dune_tests():
    """Both counts packed into one number."""
    found = {}
    for test in w.DUNE_TESTS:
        count, target, critical = test
        one = H({16: critical, 8: target - critical, 0: 19 - target, 1: 1})
        found |= {(test, divmod(n, 8)): share for n, share in (count @ one).probability_items()}
    return found
