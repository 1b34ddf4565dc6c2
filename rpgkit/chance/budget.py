"""How much work a question may ask for, and the meter that counts it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

from rpgkit.context import Limits, in_force, putting
from rpgkit.errors import RpgkitError, shown, unknown

T = TypeVar("T")

# One unit of work is about one addition of small integers in a Python loop: a tenth of a
# microsecond. Long numbers cost more, by their bits in a sum and by pairs of bits in a product.
_SHORT_BITS = 100
_BITS_PER_UNIT = 3_000
_BIT_PAIRS_PER_UNIT = 70_000
_KARATSUBA_BITS, _KARATSUBA_EXPONENT = 2_100, 0.585
_UNITS_BETWEEN_REPORTS = 10_000
_ITEMS_BETWEEN_REPORTS = 200
_STATES_PER_ALLOWANCE = 5_000
_BITS_PER_ENTRY = 800


def current_limits() -> Limits:
    return in_force().limits


def current_watcher() -> Callable[[int], None] | None:
    return in_force().watcher


@contextmanager
def limits(**changes: int) -> Iterator[None]:
    """Raise or lower limits for a block of code.

    The limits are `dice`, `sides`, `outcomes`, `states`, `depth`, `throws`, `nesting`, `text`,
    `work` and `megabytes`.

    >>> from rpgkit import dice
    >>> with limits(dice=20_000):
    ...     len(dice("20000d6").roll(seed=1).faces)
    20000
    """
    for name, value in changes.items():
        if name not in Limits._fields:
            raise unknown(name, Limits._fields)
        changes[name] = whole_number(value, name, least=1)
    with putting(limits=current_limits()._replace(**changes)):
        yield


class LimitError(RpgkitError):
    """A question that is well formed but too large."""


def over_limit(name: str, needed: int) -> LimitError:
    return LimitError(
        "This is too large: it needs {needed} or more for '{name}', and the limit is {limit}. "
        "Ask for less, or raise the limit: with rpgkit.limits({name}=...).",
        name=name,
        needed=shown(needed),
        limit=getattr(in_force().limits, name),
    )


def require(name: str, needed: int) -> None:
    if needed > getattr(in_force().limits, name):
        raise over_limit(name, needed)


def whole_number(value: object, name: str, least: int) -> int:
    if type(value) is int and value >= least:
        return value
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < least:
        raise RpgkitError(
            "{name} must be a whole number of {least} or more, not {value}.",
            name=name,
            least=least,
            value=shown(value),
        )
    return int(value.__index__())


@contextmanager
def watching(watcher: Callable[[int], None]) -> Iterator[None]:
    """Report the work done so far, now and then. The watcher may raise to stop the work."""
    with putting(watcher=watcher):
        yield


class Meter:
    """Counts the work of one question, before that work is done."""

    __slots__ = ("_allowed", "_credit", "_next_check", "_spent")

    def __init__(self) -> None:
        self._spent = 0
        self._allowed = in_force().limits.work
        self._credit = self._allowed // _STATES_PER_ALLOWANCE
        self._next_check = min(_UNITS_BETWEEN_REPORTS, self._allowed)
        # Long work may be made of many small questions.
        self.report()

    def spend(self, operations: int, bits: int = 0, times: int = 0) -> None:
        """Count operations on numbers of `bits` bits, multiplied by numbers of `times` bits."""
        self._spent += operations
        if bits + times > _SHORT_BITS:
            pairs = bits * times
            if bits > _KARATSUBA_BITS < times:
                pairs = int(
                    pairs * (min(bits, times) / _KARATSUBA_BITS) ** (_KARATSUBA_EXPONENT - 1)
                )
            self._spent += operations * (bits + times) // _BITS_PER_UNIT
            self._spent += operations * pairs // _BIT_PAIRS_PER_UNIT
        if self._spent > self._next_check:
            if self._spent > self._allowed:
                raise over_limit("work", self._spent)
            self._next_check = min(self._spent + _UNITS_BETWEEN_REPORTS, self._allowed)
            self.report()

    def credit(self) -> Callable[[], None]:
        """What a process calls for each state that is known to lead to finitely many others.

        Such a state earns more work, so that a large process can be solved and one with no bound
        is still refused soon. Only a question's first process earns, not those in its steps.
        """
        earned, self._credit = self._credit, 0

        def earn() -> None:
            self._allowed += earned

        return earn

    def paced(self, items: Collection[T]) -> Iterable[T]:
        """The items, with reports on the way: for a long loop that has been counted already."""
        if len(items) <= _ITEMS_BETWEEN_REPORTS:
            return items
        rest = iter(items)

        def batch(_: int) -> Iterator[T]:
            self.report()
            return islice(rest, _ITEMS_BETWEEN_REPORTS)

        return chain.from_iterable(map(batch, range(0, len(items), _ITEMS_BETWEEN_REPORTS)))

    def report(self) -> None:
        if watcher := in_force().watcher:
            watcher(self._spent)

    def hold(self, outcomes: int, bits: int) -> None:
        """Refuse a result that would not fit."""
        allowed = in_force().limits
        if outcomes > allowed.outcomes:
            raise over_limit("outcomes", outcomes)
        if (megabytes := bits_held(outcomes, bits) // 8_000_000) > allowed.megabytes:
            raise over_limit("megabytes", megabytes)


def bits_held(outcomes: int, bits: int) -> int:
    """About how much memory the weights of this many outcomes take."""
    return outcomes * (bits + _BITS_PER_ENTRY)
