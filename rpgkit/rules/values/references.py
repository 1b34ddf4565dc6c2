"""Fields that name something follow it when it is renamed, and let go when it is removed."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

from rpgkit.rules.values.hints import Refers
from rpgkit.rules.values.kinds import Text, core_of
from rpgkit.rules.values.records import REQUIRED, Nested, Parameter, Record, fields_of

R = TypeVar("R", bound=Record)
# The way from the scene to a list or a record, by field and by name: ("characters", "Ada",
# "powers").
Address = tuple[Any, ...]
Scope = Sequence[tuple[Record, Address]]
# Gives what a name in a list has become, or None if it is gone.
Fix = Callable[[Address, Refers, str], str | None]

_GONE: Any = object()


def mended(before: R, after: R, *, renaming: bool = False) -> R:
    """`after`, with no reference to what it has lost since `before`.

    With `renaming`, an entry whose place another name has taken counts as renamed.
    """
    if _keeps_every_name(before, after, type(after)):
        return after
    fates = dict(_fates(before, after, (), _keys(type(after)), renaming))
    if not fates:
        return after
    scene: R = _rewritten(after, (), (), lambda at, _, name: fates.get((*at, name), name))
    # A record that went with its reference may have been named in turn.
    return after if scene is after else mended(after, scene)


def renamings(before: Record, after: Record) -> dict[str, str]:
    """The new name of each entry of any list that was renamed."""
    fates = _fates(before, after, (), _EveryList(_keys(type(after))), renaming=True)
    # One person also gives way to another in a list such as who has acted.
    staying = {who.name for who in getattr(after, "characters", ())}
    return {
        address[-1]: name
        for address, name in fates
        if name and isinstance(address[-1], str) and address[-1] not in staying
    }


class _EveryList(dict[str, str]):
    def __contains__(self, field: object) -> bool:
        return True


def dangling(scene: Record) -> list[str]:
    """The names that a scene refers to, and that it does not hold."""
    found = []

    def note(address: Address, refers: Refers, name: str) -> str:
        if name not in _names_at(scene, address, refers.key):
            found.append(name)
        return name

    _rewritten(scene, (), (), note)
    return found


def without_strays(before: R | None, after: R) -> R:
    """`after`, less the references that newcomers bring to what stayed in another game."""
    known = set(dangling(before)) if before else set()

    def fix(address: Address, refers: Refers, name: str) -> str | None:
        return name if name in known or name in _names_at(after, address, refers.key) else None

    scene: R = _rewritten(after, (), (), fix)
    return scene


def candidates(refers: Refers, scope: Sequence[Record]) -> list[str] | None:
    """What a field may name, given the records around it, the scene first."""
    path = tuple(refers.to.split("."))
    if refers.of:
        return _names_at(scope[0], ("characters", getattr(scope[-1], refers.of), *path), refers.key)
    holder = next((r for r in reversed(scope) if path[0] in fields_of(type(r))), None)
    return _names_at(holder, path, refers.key) if holder else None


def reference_in(field: Parameter) -> Refers | None:
    kind = core_of(field.kind)
    return kind.refers if isinstance(kind, Text) else None


@cache
def _parts(record: type[Record]) -> dict[str, type[Record]]:
    """The fields that hold records, with their class."""
    kinds = {name: core_of(field.kind) for name, field in fields_of(record).items()}
    return {name: kind.record for name, kind in kinds.items() if isinstance(kind, Nested)}


@cache
def _keys(record: type[Record]) -> dict[str, str]:
    """Each list that is referred to from within this record, with the key of its entries."""
    references = filter(None, map(reference_in, fields_of(record).values()))
    own = {refers.to.rpartition(".")[2]: refers.key for refers in references}
    return own | {to: key for part in _parts(record).values() for to, key in _keys(part).items()}


@cache
def _watched(record: type[Record], scene: type[Record]) -> list[tuple[str, str]]:
    """The fields that are lists which a scene refers to, or that hold such lists, with a key."""
    keys, parts = _keys(scene), _parts(record)
    return [
        (field, keys.get(field, "name"))
        for field in fields_of(record)
        if field in keys or (field in parts and _watched(parts[field], scene))
    ]


def _keeps_every_name(before: Record, after: Any, scene: type[Record]) -> bool:
    """A quick look, which is enough after most moves: each name is still in its place."""
    held, later = before.__dict__, after.__dict__
    for field, key in _watched(type(before), scene):
        old, new = held[field], later.get(field)
        if old is new or not old:
            continue
        olds, news = (old, new or ()) if type(old) is tuple else ((old,), (new,))
        if len(news) < len(olds):
            return False
        for entry, successor in zip(olds, news, strict=False):
            if entry is not successor and (
                type(entry) is not type(successor)
                or _name(entry, key) != _name(successor, key)
                or (isinstance(entry, Record) and not _keeps_every_name(entry, successor, scene))
            ):
                return False
    return True


def _name(entry: Any, key: str = "name") -> Any:
    return entry if isinstance(entry, str) else getattr(entry, key, None)


def _fates(
    before: Record, after: Record | None, at: Address, keys: dict[str, str], renaming: bool
) -> Iterator[tuple[Address, str | None]]:
    """The address of each entry that lost its name, with its new name if it has one."""
    later = after.__dict__ if after else {}
    for field, old in before.__dict__.items():
        new = later.get(field)
        if new is old or not (field in keys or field in _parts(type(before))):
            continue
        if isinstance(old, Record):
            yield from _fates(old, new, (*at, field), keys, renaming)
        elif isinstance(old, tuple):
            key = keys.get(field, "name")
            for entry, successor in _paired(old, new or (), key, renaming):
                name = None if successor is None else _name(successor, key)
                if field in keys and name != _name(entry, key):
                    yield (*at, field, _name(entry, key)), name
                if isinstance(successor, Record):
                    yield from _fates(
                        entry, successor, (*at, field, _name(successor)), keys, renaming
                    )


def _paired(
    old: Sequence[Any], new: Sequence[Any], key: str, renaming: bool
) -> Iterator[tuple[Any, Any]]:
    """Each entry that changed, with what it became, or None."""
    in_place = len(old) == len(new)
    moved = [i for i, entry in enumerate(old) if not in_place or entry is not new[i]]
    by_name = {_name(new[i], key): new[i] for i in (moved if in_place else range(len(new)))}
    lost = [i for i in moved if _name(old[i], key) not in by_name]
    for index in moved:
        entry = old[index]
        if index not in lost:
            yield entry, by_name[_name(entry, key)]
        elif all(_name(other, key) != _name(entry, key) for other in new):
            heir = new[index] if renaming and in_place else None
            is_new = heir is not None and all(_name(o, key) != _name(heir, key) for o in old)
            yield entry, heir if is_new and (len(lost) == 1 or _alike(entry, heir)) else None


def _alike(old: Any, new: Any) -> bool:
    """Whether two entries differ by their names and references alone."""
    fields = fields_of(type(old)).values() if isinstance(old, Record) else ()
    compared = [field.name for field in fields if field.name != "name" and not reference_in(field)]
    return all(getattr(old, name) == getattr(new, name) for name in compared)


def _rewritten(record: Record, at: Address, around: Scope, fix: Fix) -> Any:
    """The record with every reference passed through `fix`, or _GONE if it cannot do without."""
    scope, changes = (*around, (record, at)), dict[str, Any]()
    fields = fields_of(type(record)).values()
    # A field that names an owner comes before the one that looks among the owner's things.
    for field in sorted(fields, key=lambda field: bool(getattr(reference_in(field), "of", ""))):
        old, refers = getattr(record, field.name), reference_in(field)
        inner = _parts(type(record)).get(field.name)
        if not old or not (refers or (inner and _keys(inner))):
            continue
        items = old if isinstance(old, tuple) else (old,)
        if refers:
            fixed = [_fixed(name, refers, scope, changes, fix) for name in items]
        elif isinstance(old, tuple):
            fixed = [_rewritten(e, (*at, field.name, _name(e)), scope, fix) for e in items]
        else:
            fixed = [_rewritten(old, (*at, field.name), scope, fix)]
        if all(new is item for new, item in zip(fixed, items, strict=True)):
            continue
        kept = tuple(item for item in fixed if item is not _GONE)
        vital = field.default is REQUIRED or bool(refers and refers.essential)
        if around and vital and (len(kept) < len(fixed)) and (refers or not isinstance(old, tuple)):
            return _GONE
        changes[field.name] = kept if isinstance(old, tuple) else kept[0] if kept else field.default
    return record.unchecked(changes) if changes else record


def _fixed(name: str, refers: Refers, scope: Scope, changes: dict[str, Any], fix: Fix) -> Any:
    path, record = tuple(refers.to.split(".")), scope[-1][0]
    if refers.of and getattr(record, refers.of):
        owner = changes.get(refers.of, getattr(record, refers.of))
        if not owner:
            return _GONE
        address: Address = ("characters", owner)
    else:
        homes = [at for holder, at in scope if path[0] in fields_of(type(holder))]
        if not homes:
            return name
        address = homes[-1]
    fixed = fix((*address, *path), refers, name)
    return _GONE if fixed is None else fixed


def _names_at(holder: Any, address: Address, key: str) -> list[str]:
    for part in address:
        if isinstance(holder, tuple):
            holder = next((entry for entry in holder if _name(entry) == part), None)
        else:
            holder = getattr(holder, part, None)
    return [_name(entry, key) for entry in holder or ()]
