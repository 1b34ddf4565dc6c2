"""What a move has done to the sheets, as events. They are read off the sheets themselves, so no
way of being hurt, healed or freed goes untold."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from rpgkit.rules import GAME_MASTER, event, reason
from rpgkit.systems.variations.basics.abilities import DAZED_DOWN_TO
from rpgkit.systems.variations.basics.caches import mention
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.purchases import Bought, bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.settings import CONSCIENCE_FACTOR
from rpgkit.systems.variations.timing.dues import Coming, Due
from rpgkit.systems.variations.timing.holds import HOLDS


def tell_sheets(before: Sequence[Character], after: Sequence[Character]) -> None:
    earlier = {who.name: who for who in before}
    for who in sorted(after, key=lambda who: who.name):
        old = earlier.get(who.name)
        if old is None:
            event("{name} appears.", name=who.name)
        elif old is not who:
            _harm(old, who)
            _effects(old, who)
            _fate(old, who)
            _powers(old, who)


def _harm(old: Character, who: Character) -> None:
    name, now = who.name, values(who)
    lost = who.consciousness_lost - old.consciousness_lost
    boxes = who.boxes + who.growth_boxes - old.boxes - old.growth_boxes
    if lost > 0:
        event("{name} loses {n} Conscience.", name=name, n=lost)
    elif lost:
        event("{name} regains {n} Conscience.", name=name, n=-lost)
    if lost:
        mention(CONSCIENCE_FACTOR)
        left, full = now.consciousness, now.full_consciousness
        reason(
            "{name} is at {left} Conscience, of {full}.", name=name, left=left, full=full, of=who
        )
    track: dict[str, Any] = {"name": name, "n": abs(boxes), "state": now.wound.state}
    if boxes > 0:
        event("{name} takes a wound of {n:box|boxes} ({state}).", **track)
    elif boxes:
        event("{name} heals {n:box|boxes} ({state}).", **track)
    if boxes and now.wound.penalty and not now.dead:
        reason(
            "With {boxes} boxes filled, {name} rolls at {penalty}.",
            boxes=now.boxes,
            name=name,
            penalty=now.wound.penalty,
            of=(),
        )
    if (sapped := who.vitality_lost - old.vitality_lost) > 0:
        event("The coma costs {name} {n} Vitality.", name=name, n=sapped, of=who)
    elif sapped:
        event("{name} regains {n} Vitality.", name=name, n=-sapped, of=who)
    if who.treated and not old.treated and who.boxes and not now.dead:
        event("First aid can do nothing more for {name}.", name=name, of=who)
    if who.care_rolls > old.care_rolls:
        event(
            "{name} needs {n:daily roll|daily rolls} of Medicine.",
            name=name,
            n=who.care_rolls,
            of=who,
        )
    if old.knocked_back and not who.knocked_back:
        event("{name} has got over the knockback.", name=name)


def _fate(old: Character, who: Character) -> None:
    name, was, now = who.name, values(old), values(who)
    if now.dead:
        if not was.dead:
            event("{name} dies.", name=name)
    elif who.coma != old.coma:
        if who.coma:
            event("{name} sinks into a coma.", name=name)
        else:
            event("{name} comes out of the coma.", name=name)
    elif now.consciousness < DAZED_DOWN_TO <= was.consciousness:
        event("{name} is knocked out cold.", name=name)
    elif was.standing and not now.standing:
        event("{name} goes down.", name=name)
    if now.standing and not was.standing:
        event("{name} is back on their feet.", name=name)
    if who.stabilised and not old.stabilised:
        event("{name} is stabilised.", name=name)


def _suffered(who: Character) -> Counter[tuple[Any, Any, bool]]:
    found = Counter[tuple[Any, Any, bool]]()
    for condition in who.conditions:
        found[condition.kind, condition.subject, condition.complete] += condition.amount
    return found


def _effects(old: Character, who: Character) -> None:
    name, were, are = who.name, _suffered(old), _suffered(who)
    for kind, subject, _ in were:
        if not any(still[:2] == (kind, subject) for still in are):
            event("{effect} ends for {name}.", effect=kind, name=name)
    for key, n in are.items():
        kind, subject, complete = key
        if key in were and were[key] == n:
            continue
        if kind == "paralysis":
            event("Bonds of {n:box|boxes} hold {name}.", name=name, n=n)
        elif kind == "blindness":
            event(
                "{name} is without a sense ({sense}) for {n:action|actions}.",
                name=name,
                sense=subject,
                n=n,
            )
        elif kind in HOLDS:
            event("{effect} takes hold of {name}.", effect=kind, name=name)
        elif complete:
            event("{name} is transformed.", name=name)
        elif "transformation" in kind:
            event("A transformation has gathered {n:point|points} on {name}.", name=name, n=n)
        elif n > 0:
            event("{name} is up {n:point|points} in {value}.", name=name, n=n, value=subject)
        else:
            event("{name} is down {n:point|points} in {value}.", name=name, n=-n, value=subject)


def _powers(old: Character, who: Character) -> None:
    had, has = bought(old), bought(who)
    for key, item in (had | has).items():
        words: dict[str, Any] = {"name": who.name, "power": item.known_as, "of": who}
        if key not in has:
            event("{name} no longer has {power}.", **words)
        elif key not in had:
            event("{name} gains {power}.", **words)
        elif had[key].power != item.power:
            _power(had[key], item, words)


def _power(old: Bought, item: Bought, words: dict[str, Any]) -> None:
    was, now = old.power, item.power
    if now.focus_lost and not was.focus_lost:
        event("{name} is left without {power}.", **words)
    elif now.jammed and not was.jammed:
        event("{name}'s {power} breaks down.", **words)
    elif old.is_kept_up and not item.is_kept_up:
        event("{name}'s {power} stops.", **words)
    elif item.is_kept_up and not old.is_kept_up:
        event("{name}'s {power} comes on.", **words)
    elif now.wear > was.wear or now.focus_boxes > was.focus_boxes:
        event("{name}'s {power} is damaged.", **words)
    elif any(
        getattr(now, f) < getattr(was, f) for f in ("used", "wear", "jammed", "focus_lost", "lent")
    ):
        event("{name}'s {power} is ready again.", **words)
    elif now.used > was.used:
        event("{name} uses a charge of {power}.", **words)
    if now.held_to != was.held_to:
        if now.held_to is None:
            event("{name} no longer holds {power} back.", **words)
        else:
            event("{name} holds {power} to level {level}.", level=now.held_to, **words)


def tell_dues(before: Sequence[Due], after: Sequence[Due], people: Sequence[Character]) -> None:
    """Only the game master knows what is still to come."""
    known = [(due.who, due.power, due.what, due.target) for due in before]
    powers = {who.name: bought(who) for who in people}
    for due in after:
        item = powers.get(due.who, {}).get(due.power)
        if not item or (due.who, due.power, due.what, due.target) in known:
            continue
        words: dict[str, Any] = {"name": due.who, "power": item.known_as, "of": GAME_MASTER}
        if due.what is Coming.BACKLASH:
            event("A backlash of {power} awaits {name}.", **words)
        elif due.what in (Coming.AIMED, Coming.SURE):
            event("{name}'s {power} is about to reach {target}.", target=due.target, **words)
        elif due.what not in (Coming.END, Coming.LAPSE):
            event("{name}'s {power} has yet to take effect.", **words)
