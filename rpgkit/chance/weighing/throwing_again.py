"""The weights of throwing again: in place of a result, or on top of it."""

from collections.abc import Callable, Iterable
from typing import Any

from rpgkit.chance.budget import Meter
from rpgkit.chance.weighing.arithmetic import added
from rpgkit.chance.weighing.sums import add_weights
from rpgkit.chance.weighing.weights import Weights, counted, gather, mix
from rpgkit.errors import RpgkitError, shown

Test = Callable[[Any], object]


def as_test(which: Any) -> Test:
    """A test on outcomes, from a function, several outcomes or a single one."""
    if callable(which):
        return which  # type: ignore[no-any-return]
    if isinstance(which, Iterable) and not isinstance(which, str):
        chosen = which if isinstance(which, range) else counted(which, least=0)
        return lambda outcome: outcome in chosen
    if which is None or hasattr(which, "weigh_with"):
        raise RpgkitError(
            "Say which results: a set such as {example}, or a test.", example=shown({1, 2})
        )
    return lambda outcome: outcome == which


def rerolled(die: Weights, again: Test, times: int | None, meter: Meter) -> Weights:
    """With `times` of None, it goes on until the test no longer holds."""
    meter.spend(6 * len(die.counts))
    stands = {outcome: ways for outcome, ways in die.counts.items() if not again(outcome)}
    if times is None:
        if not stands:
            raise RpgkitError("This can never end: every result would be thrown again.")
        return Weights(stands, int(sum(stands.values())))
    retries = sum(ways for outcome, ways in die.counts.items() if outcome not in stands)
    bits = (times + 1) * die.total.bit_length()
    meter.spend(len(die.counts) + 3 * times, bits, bits // (times + 1))
    # A result that stands may come on any throw. Any other stands only on the last.
    on_any = sum(retries**done * die.total ** (times - done) for done in range(times + 1))
    on_last = retries**times
    counts = {o: ways * (on_any if o in stands else on_last) for o, ways in die.counts.items()}
    return Weights({o: ways for o, ways in counts.items() if ways}, die.total ** (times + 1))


def exploded(
    die: Weights, again: Test, depth: int, score: Callable[[Any], Any], meter: Meter
) -> Weights:
    """The sum of the score of each throw, where `depth` more are thrown at most."""
    meter.spend(10 * len(die.counts))

    def scored(outcomes: list[Any]) -> Weights:
        ways = [die.counts[outcome] for outcome in outcomes]
        return gather([added(0, score(outcome)) for outcome in outcomes], ways, 1)

    ends = scored([outcome for outcome in die.counts if not again(outcome)])
    goes_on = scored([outcome for outcome in die.counts if again(outcome)])
    result = scored(list(die.counts))._replace(total=die.total)
    for _ in range(depth if goes_on.counts else 0):
        branches = [(1, add_weights(goes_on, result, meter)), *([(1, ends)] if ends.counts else [])]
        result = mix(branches, die.total, meter)
    return result
