"""The difference between two states, as JSON. A journal stores these, not the rules' logic."""

from collections.abc import Iterator
from typing import Any

from pydantic_core import to_jsonable_python

from rpgkit.rules import Record

Path = list[str | int]
Patch = list[tuple[Path, Any]]


def plain_since(before: Any, stored: Any, after: Any) -> Any:
    """`plain(after)`, given that `stored` is `plain(before)`. It shares what did not change."""
    if after is before:
        return stored
    if isinstance(after, Record) and type(before) is type(after):
        return {
            name: plain_since(getattr(before, name), stored[name], part) for name, part in after
        }
    if isinstance(after, tuple) and isinstance(before, tuple) and len(before) == len(after):
        return [plain_since(*parts) for parts in zip(before, stored, after, strict=True)]
    return to_jsonable_python(after)


def diff(before: Any, after: Any, path: Path | None = None) -> Iterator[tuple[Path, Any]]:
    path = path or []
    if before is after or before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict) and before.keys() <= after.keys():
        for key, value in after.items():
            if key in before:
                yield from diff(before[key], value, [*path, key])
            else:
                yield [*path, key], value
    elif isinstance(before, list) and isinstance(after, list) and len(before) <= len(after):
        for index, value in enumerate(after):
            if index < len(before):
                yield from diff(before[index], value, [*path, index])
            else:
                yield [*path, index], value
    else:
        yield path, after


def patched(state: Any, patch: Patch) -> Any:
    """The state after the patch. It shares all that did not change with the state before."""
    for path, value in patch:
        state = _set(state, path, value)
    return state


def _set(state: Any, path: Path, value: Any) -> Any:
    if not path:
        return value
    key, copy = path[0], state.copy()
    if isinstance(copy, list) and key == len(copy):
        copy.append(None)
    copy[key] = _set(copy[key], path[1:], value) if path[1:] else value
    return copy
