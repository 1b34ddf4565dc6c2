"""Calling a rule without its reasons, and still saying which house rules it met."""

from collections.abc import Iterator
from contextlib import contextmanager

from rpgkit.context import in_force, putting
from rpgkit.rules.calling.definitions import REPLACED
from rpgkit.rules.state.settings import HOUSE_RULE
from rpgkit.rules.values.telling import Saying, quietly


@contextmanager
def unexplained() -> Iterator[None]:
    """For a move that uses a rule, and tells the sum in its own words. Unlike `quietly`, it lets
    the marks of house rules through.

    >>> from rpgkit.rules import reason
    >>> with unexplained():
    ...     reason("The target is {total}", ("", 4))
    4
    """
    now = in_force()
    said: list[Saying] = []
    with putting(heard=said) if now.edition and now.heard is not None else quietly():
        yield
    if now.heard is not None:
        now.heard.extend(s for s in said if s.words.template in (HOUSE_RULE, REPLACED))
