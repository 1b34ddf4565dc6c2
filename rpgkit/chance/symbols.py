"""Arithmetic that works on numbers and on a formula's symbols alike, without importing sympy."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from rpgkit.context import in_force, putting

N = TypeVar("N")
F = TypeVar("F", bound=Callable[..., Any])


def is_symbolic(value: object) -> bool:
    return type(value) is not int and bool(getattr(value, "free_symbols", None))


def smallest(*values: N) -> N:
    """`min`, for a rule that has a formula.

    >>> smallest(110, 95)
    95
    """
    return _extreme(values, min, "Min")  # type: ignore[no-any-return]


def largest(*values: N) -> N:
    """`max`, for a rule that has a formula.

    >>> largest(0, 1)
    1
    """
    return _extreme(values, max, "Max")  # type: ignore[no-any-return]


def remembered(function: F) -> F:
    """`lru_cache`, for a function that a rule with a formula calls.

    To a formula, a cache looks like a table that the rule branches on, so symbols go round it.
    Games with different house rules share nothing through it, and its reasons are given each time.

    >>> remembered(abs)(-3)
    3
    """

    @lru_cache(maxsize=512)
    def cached(edition: object, /, *values: Any, **named: Any) -> Any:
        return function(*values, **named)

    @lru_cache(maxsize=128)
    def cached_aloud(edition: object, /, *values: Any, **named: Any) -> tuple[Any, list[Any]]:
        said: list[Any] = []
        with putting(heard=said):
            return function(*values, **named), said

    @wraps(function)
    def call(*values: Any, **named: Any) -> Any:
        for value in (*values, *named.values()) if named else values:
            if type(value) is not int and is_symbolic(value):
                return function(*values, **named)
        now = in_force()
        if now.heard is None:
            return cached(now.edition or (), *values, **named)
        result, said = cached_aloud(now.edition or (), *values, **named)
        now.heard.extend(said)
        return result

    return cast("F", call)


def _extreme(values: tuple[Any, ...], plain: Any, symbolic: str) -> Any:
    for traced in values:
        if type(traced) is not int and is_symbolic(traced):
            break
    else:
        return plain(values)
    if hasattr(traced, "combined"):
        return traced.combined(symbolic, values)
    import sympy

    return getattr(sympy, symbolic)(*values, evaluate=False)
