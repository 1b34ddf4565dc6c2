"""What differs between two stored scenes, by names. A patch says the same by positions."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NotRequired, TypedDict

State = dict[str, Any]
ABSENT: Any = object()


class Change(TypedDict):
    """`at` leads to a value by fields and names, as ["characters", "Ada", "harm"] does. An entry
    that came has no `was`, and one that went has no `now`. If its going is withheld, it is put
    back `behind` the entries that stood before it."""

    at: list[str]
    was: NotRequired[Any]
    now: NotRequired[Any]
    behind: NotRequired[list[str]]


def change(at: Sequence[str], was: Any, now: Any) -> Change:
    made = Change(at=list(at))
    if was is not ABSENT:
        made["was"] = was
    if now is not ABSENT:
        made["now"] = now
    return made


def changes_between(
    before: State, after: State, *, renaming: bool = False, whole: Collection[str] = ()
) -> list[Change]:
    """With `renaming`, an entry whose place another has taken was renamed, and goes by its new
    name. The records in the fields that are named in `whole` change as one value."""

    def compare(at: list[str], old: Any, new: Any) -> Iterator[Change]:
        if old is new or old == new:
            return
        olds, news = by_key(old), by_key(new)
        is_one = bool(at) and at[0] in whole and isinstance(new, dict)
        if olds is None or news is None or is_one or type(old) is not type(new):
            yield change(at, old, new)
            return
        if renaming and isinstance(old, list) and len(olds) == len(news):
            olds = dict(_renamed(olds, news))
        for key in olds | news:
            yield from compare([*at, key], olds.get(key, ABSENT), news.get(key, ABSENT))

    return list(compare([], before, after))


def _renamed(olds: State, news: State) -> Iterator[tuple[str, Any]]:
    for (old, entry), new in zip(olds.items(), news, strict=True):
        is_renamed = old not in news and new not in olds and isinstance(entry, dict)
        yield new if is_renamed and "name" in entry else old, entry


def by_key(data: Any) -> State | None:
    """A record by its fields, or a list by what its entries are called. None for anything else."""
    if isinstance(data, dict):
        return data
    if not isinstance(data, list):
        return None
    keyed: State = {}
    for entry in data:
        if isinstance(entry, dict):
            first = entry.get("name") or next(iter(entry.values()), "")
            key = str(first) if isinstance(first, str | int) else ""
        elif isinstance(entry, str):
            key = entry
        else:
            return None
        while key in keyed:
            key += "′"
        keyed[key] = entry
    return keyed


def value_at(data: Any, at: Sequence[str]) -> Any:
    for key in at:
        data = (by_key(data) or {}).get(key, ABSENT)
    return data


def taken_back(state: State, changes: Iterable[Change]) -> State:
    """The state with each of these values as it was."""
    # The others find their way by the new names, so those go last.
    for made in sorted(changes, key=lambda made: (made["at"][-1] == "name", -len(made["at"]))):
        state = _with(state, made["at"], made.get("was", ABSENT), made.get("behind"))
    return state


def _with(data: Any, at: Sequence[str], value: Any, behind: list[str] | None) -> Any:
    if not at:
        return value
    parts = by_key(data)
    if parts is None or (at[1:] and at[0] not in parts):
        return data
    if behind is not None and at[0] not in parts:
        place = max((n for n, key in enumerate(parts, 1) if key in behind), default=0)
        parts = dict.fromkeys([*list(parts)[:place], at[0]]) | parts
    parts = parts | {at[0]: _with(parts.get(at[0]), at[1:], value, behind)}
    kept = {key: part for key, part in parts.items() if part is not ABSENT}
    return kept if isinstance(data, dict) else list(kept.values())


def is_within(at: Sequence[str], outer: Sequence[str]) -> bool:
    return list(at[: len(outer)]) == list(outer)


def overlap(one: Change, other: Change) -> bool:
    return is_within(one["at"], other["at"]) or is_within(other["at"], one["at"])


def new_names(changes: Iterable[Change]) -> dict[str, str]:
    """The new name of each character who was renamed."""
    return {
        made["was"]: made["now"]
        for made in changes
        if made["at"][::2] == ["characters", "name"] and len(made["at"]) == 3
    }
