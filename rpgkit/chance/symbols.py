"""Arithmetic that works on numbers and on a formula's symbols alike, without importing sympy."""

from typing import Any, TypeVar

N = TypeVar("N")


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


def _extreme(values: tuple[Any, ...], plain: Any, symbolic: str) -> Any:
    if not any(map(is_symbolic, values)):
        return plain(values)
    import sympy

    # sympy's own attempt to order the values is slow, and does not know their ranges.
    return getattr(sympy, symbolic)(*values, evaluate=False)
