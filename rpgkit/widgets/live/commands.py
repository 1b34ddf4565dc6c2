"""What a page may ask for: a registered command, on a thing that it names and saw as it is."""

from collections.abc import Callable, Iterable
from hashlib import blake2b
from typing import Any, TypeVar

from rpgkit.errors import RpgkitError
from rpgkit.rules import Invitation
from rpgkit.rules.values.records import as_given

F = TypeVar("F", bound=Callable[..., None])
T = TypeVar("T")


def command(method: F) -> F:
    """Let the page call a part's `on_…` method, by the rest of its name."""
    method.is_command = True  # type: ignore[attr-defined]
    return method


def commands_of(part: type) -> dict[str, Callable[..., None]]:
    methods = {name: getattr(part, name) for name in dir(part)}
    return {
        n.removeprefix("on_"): method
        for n, method in methods.items()
        if hasattr(method, "is_command")
    }


def digest(*things: Any) -> str:
    """A short mark that differs when the things do: an id, or a revision."""
    return blake2b(repr(things).encode(errors="replace"), digest_size=6).hexdigest()


def id_of(offer: Invitation) -> str:
    return digest(offer.rule.id, as_given(offer.arguments))


def stale() -> RpgkitError:
    return RpgkitError("That has changed since you saw it, so nothing was done. Look again.")


def the_one(wanted: str, things: Iterable[T], identify: Callable[[Any], str] = id_of) -> T:
    """The thing of this id. If it is gone, nothing else stands in for it."""
    for thing in things:
        if identify(thing) == wanted:
            return thing
    raise stale()
