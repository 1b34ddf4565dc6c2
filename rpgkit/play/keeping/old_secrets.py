"""How formats 1 and 2 knew what the players had seen: by matching words.

They did not store it, so their migration works it out with this. It is frozen: any change here
could reveal what an old campaign kept secret.
"""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from rpgkit.play.moves.stored import TERM
from rpgkit.rules import System

State = dict[str, Any]
_UNSEEN: Any = object()
# Each field through which a move followed from another in those formats, with the moves that did.
_FOLLOWED = {
    "last_test": ["press", "keep_initiative", "move_further", "shift_asset"],
    "fresh_momentum": ["bank_momentum"],
    "setbacks": ["suffer_complication", "buy_off"],
    "last_roll": ["take_consequence", "pay_reroll", "spend_combat_point", "write_spell"],
    "explosion": ["catch_blast"],
    "deal": ["bargain", "close_deal", "walk_away"],
    "last_attempt": ["retry"],
    "last_blow": ["knock_back"],
    "due": ["resolve_due"],
}


def hidden_in(state: State, seen: State) -> list[str]:
    """The characters whom the players do not know of."""
    known = {who["name"] for who in seen["characters"]}
    return [who["name"] for who in state["characters"] if who["name"] not in known]


def follow(
    system: System, line: State, before: State, after: State, seen: State
) -> tuple[bool, State]:
    """Whether a move is secret, and what the players have seen once it is made."""
    move, arguments = line["move"], line["arguments"]
    if move == "reveal":
        return False, _revealing(arguments.get("who"), after, seen)
    if line["secret"] and move != "hide":
        return True, seen
    hides = [arguments["who"]] if move == "hide" else line.get("hides", ())
    now = after
    if seen is not before:
        unseen = set(_differing_words(before, seen))
        unseen -= set(_words(seen)) if unseen else set()
        followed = _followed(system)
        stems = any(
            seen.get(field) != before.get(field)
            for field, moves in followed.items()
            if move.rpartition(".")[2] in moves
        )
        if stems or (move not in ("hide", "start_scene") and _tells(line, unseen, before, seen)):
            return True, seen
        # What a later move may follow from is replaced whole, or its secrecy would never lift.
        now = _carried(seen, before, after, unseen) | {
            name: after[name]
            for name in followed
            if after.get(name) != before.get(name) and not isinstance(after[name], list)
        }
    if hides:
        now = now | {"characters": [who for who in now["characters"] if who["name"] not in hides]}
    return move == "hide", after if now == after else now


@cache
def _followed(system: System) -> dict[str, list[str]]:
    if system.package.startswith("rpgkit."):
        return _FOLLOWED
    rules = system.rules.values()
    fields = {field for rule in rules for field in rule.follows}
    return {field: [rule.name for rule in rules if field in rule.follows] for field in fields}


def _revealing(name: str | None, state: State, seen: State) -> State:
    known = {who["name"]: who for who in seen["characters"]}
    cast = [
        who if name in (None, who["name"]) else known[who["name"]]
        for who in state["characters"]
        if who["name"] in known or who["name"] == name
    ]
    hidden = set(hidden_in(state, {"characters": cast}))
    board = seen if name else _without(state, hidden)
    now = board | {"characters": _without(cast, hidden)}
    return state if now == state else now


def _tells(line: State, unseen: Collection[str], state: State, seen: State) -> bool:
    """Whether a move's arguments, outcome or dice give away something that the players have not
    seen."""
    said = set(_words([line["arguments"], line["outcome"], line.get("throwers")]))
    if not said.isdisjoint(unseen):
        return True
    texts = said - {who["name"] for who in seen["characters"]}
    return any(
        name in text and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)
        for name in hidden_in(state, seen)
        for text in texts
    )


def _words(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield from [data] if data else ()
    elif isinstance(data, list) or (isinstance(data, dict) and TERM not in data):
        for part in data.values() if isinstance(data, dict) else data:
            if isinstance(part, str | list | dict):
                yield from _words(part)


def _differing_words(true: Any, seen: Any) -> Iterator[str]:
    if true == seen:
        return
    if isinstance(true, dict) and isinstance(seen, dict):
        for key, value in true.items():
            yield from _differing_words(value, seen.get(key))
    elif isinstance(true, list) and isinstance(seen, list):
        known = _by_identity(seen)
        for identity, entry in _by_identity(true).items():
            yield from _differing_words(entry, known.get(identity))
    else:
        yield from _words(true)


def _by_identity(entries: list[Any]) -> dict[Any, Any]:
    """A list's entries by their name, or else by their first field. Twins are counted."""
    found: dict[Any, Any] = {}
    for entry in entries:
        name = (
            entry.get("name") or next(iter(entry.values()), "")
            if isinstance(entry, dict)
            else entry
        )
        identity = repr(name)
        while identity in found:
            identity += "'"
        found[identity] = entry
    return found


def _carried(seen: Any, before: Any, after: Any, unseen: Collection[str]) -> Any:
    """`seen` with the change from `before` to `after`, as far as that touches what it holds."""
    if before == after:
        return seen
    if isinstance(before, dict) and isinstance(after, dict):
        if not isinstance(seen, dict):
            return seen
        parts = {
            k: _carried(seen.get(k, _UNSEEN), before.get(k), v, unseen) for k, v in after.items()
        }
        return {key: part for key, part in parts.items() if part is not _UNSEEN}
    if isinstance(before, list) and isinstance(after, list) and isinstance(seen, list):
        return _carried_list(seen, before, after, unseen)
    shown = _without(after, unseen)
    return seen if shown is _UNSEEN else shown


def _carried_list(
    seen: list[Any], before: list[Any], after: list[Any], unseen: Collection[str]
) -> list[Any]:
    known, old, new = _by_identity(seen), _by_identity(before), _by_identity(after)
    places = dict(zip(new, old, strict=True)) if len(old) == len(new) else {}
    entries = []
    for identity, entry in new.items():
        renamed = identity not in old and identity in places and places[identity] not in new
        was = places[identity] if renamed and isinstance(entry, dict) else identity
        if was in old and was in known:
            entries.append(_carried(known[was], old[was], entry, unseen))
        elif was not in old and identity not in known:
            entries.append(_without(entry, unseen))
    # What a secret move took away is still there, as far as the players know.
    entries += [entry for identity, entry in known.items() if identity not in old]
    return [entry for entry in entries if entry is not _UNSEEN]


def _without(data: Any, unseen: Collection[str]) -> Any:
    """A value less the entries that name something unseen, or _UNSEEN if it does so itself."""
    if isinstance(data, list):
        return [item for item in (_without(item, unseen) for item in data) if item is not _UNSEEN]
    if isinstance(data, dict):
        parts = {key: _without(value, unseen) for key, value in data.items()}
        if next(iter(parts.values()), None) is _UNSEEN:
            return _UNSEEN
        return {
            key: ("" if isinstance(data[key], str) else None) if part is _UNSEEN else part
            for key, part in parts.items()
        }
    return _UNSEEN if isinstance(data, str) and data in unseen else data
