"""How much memory an outcome takes, so that one that grows without end is refused in time."""

from sys import getsizeof

from rpgkit.chance.budget import require

# No question is worth asking of fewer outcomes than this, so each may take only its share.
_FEWEST_OUTCOMES = 2_000
_EVERY = 64


def is_due(count: int) -> bool:
    """Measuring is slow. Do it at first, for what doubles, and then now and again."""
    return count < _EVERY or not count % _EVERY


def footprint(outcome: object) -> int:
    """Its bytes, with those of the tuples, sets, numbers and texts in it."""
    size = 0
    parts = [outcome]
    while parts:
        inner: list[object] = []
        size += sum(map(getsizeof, parts))
        require("megabytes", size * _FEWEST_OUTCOMES // 1_000_000)
        for part in parts:
            if isinstance(part, tuple | frozenset):
                inner += part
            elif hasattr(part, "__dataclass_fields__"):
                inner += [getattr(part, name) for name in part.__dataclass_fields__]
            elif hasattr(part, "__pydantic_fields_set__"):
                inner += vars(part).values()
        parts = inner
    return size
