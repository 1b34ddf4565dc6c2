"""A rival that is stopped gives no answer to compare, so its model is checked at a small size."""

import pytest

from tests.benchmarks import with_icepool, with_rpgkit, with_sympy
from tests.benchmarks.measuring import _digest


@pytest.mark.parametrize(
    ("name", "arguments"), [("total", (3, 6)), ("duel", (2,)), ("rally", (2,)), ("tug", (8,))]
)
def test_each_library_models_the_same_workload(name, arguments):
    ours, *theirs = (
        _digest(getattr(library, name)(*arguments))
        for library in (with_rpgkit, with_icepool, with_sympy)
    )
    assert theirs == [ours, ours]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("largest_set", (6, 4)),
        ("longest_run", (5, 6)),
        ("middle", (5, 6)),
        ("hand", (3,)),
        ("mixed", (1, 3)),
    ],
)
def test_icepool_models_the_same_pools(name, arguments):
    ours, theirs = (getattr(library, name)(*arguments) for library in (with_rpgkit, with_icepool))
    assert _digest(ours) == _digest(theirs)
