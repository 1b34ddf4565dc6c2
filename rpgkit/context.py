"""What is in force while a rule runs or a page is drawn. There is one such context."""

from collections.abc import Callable, Container
from contextvars import ContextVar, Token
from typing import Any, NamedTuple


class Limits(NamedTuple):
    dice: int = 10_000
    sides: int = 1_000_000
    outcomes: int = 1_000_000
    states: int = 100_000
    depth: int = 10_000
    throws: int = 200_000
    nesting: int = 50
    text: int = 1_000
    work: int = 12_000_000
    megabytes: int = 200


class InForce(NamedTuple):
    # The module of the game at hand, whose catalogue is read first.
    package: str = ""
    # The game's own tables. With None, they are those of the session.
    tables: tuple[Any, ...] | None = None
    # How the game departs from its rulebook: pairs of a setting's name and its value, and of a rule
    # and what replaces it. It is None away from any table. Every cache must have it in its key.
    edition: tuple[tuple[Any, Any], ...] | None = None
    # Where a rule notes each stand-in table that it reads.
    stand_ins_read: list[Any] | None = None
    # With None, `set_language` decides.
    language: str | None = None
    # Gives the texts that the user wrote in the game at hand, which are never translated.
    own_texts: Callable[[], Container[str]] = tuple
    limits: Limits = Limits()
    # It is told of the work done so far, and may raise to stop it.
    watcher: Callable[[int], None] | None = None
    # Where a rule says its reasons and its events. Nobody listens to a forecast.
    heard: list[Any] | None = None
    # The replacements that are running. Inside one, the rule that it replaces is itself again.
    replacing: tuple[Any, ...] = ()


# What `rpgkit check --with` puts in force for a whole process, by Setting and by Rule.
EVERYWHERE: dict[Any, Any] = {}
_NOTHING = InForce()
_current = ContextVar("rpgkit", default=_NOTHING)
in_force = _current.get


class Putting:
    """Puts a context in force for a `with` block."""

    __slots__ = ("_token", "context")
    _token: Token[InForce]

    def __init__(self, context: InForce) -> None:
        self.context = context

    def __enter__(self) -> None:
        self._token = _current.set(self.context)

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        _current.reset(self._token)


def putting(**changes: Any) -> Putting:
    """Change some of what is in force, for a `with` block."""
    return Putting(in_force()._replace(**changes))
