"""Help for caches, since hashing a whole sheet on each move is too slow."""

from typing import Any

from rpgkit.rules import Setting


class IdentityKey:
    """Equal to a key made of the very same objects, which it keeps alive."""

    __slots__ = ("held", "ids")

    def __init__(self, *held: Any) -> None:
        self.held, self.ids = held, tuple(map(id, held))

    def __hash__(self) -> int:
        return hash(self.ids)

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, IdentityKey) and self.ids == other.ids


class Memory(dict[Any, Any]):
    """What has been worked out for some sheets. It stands for them as a key in another memory."""

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__


def mention(setting: Setting[Any]) -> None:
    """Name a house rule among a move's reasons, where its figure comes from a cache."""
    _ = setting.value
