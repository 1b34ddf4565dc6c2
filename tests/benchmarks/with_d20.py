"""The one workload for d20, which rolls and has no odds."""

import d20


def rolls(times):
    for _ in range(times):
        roll = d20.roll("4d6kh3+2")
        assert 5 <= roll.total <= 20 and roll.expr
    return "rolled"
