"""What powers have yet to do. Time counts it down, and whatever needs dice waits for a move."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from rpgkit.rules import Between, Label, Record, Refers, Term
from rpgkit.systems.variations.basics.terms import Manoeuvre
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.purchases import Bought, bought, switched_off
from rpgkit.systems.variations.health import marks

Someone = Annotated[str, Refers("characters")]
Number = Annotated[int, Between(0, 10**9)]


class Coming(Term):
    AIMED = "aimed", "Doit toucher", "Must hit"
    SURE = "sure", "Frappe à coup sûr", "Strikes for sure"
    BACKLASH = "backlash", "Contrecoup"
    LAPSE = "lapse", "Peut cesser", "May lapse"
    START = "start", "S'active", "Comes on"
    END = "end", "S'arrête", "Ends"
    ESCAPE = "escape", "Frappe les liens", "Strikes the bonds"
    EFFECT = "effect", "Prend effet", "Takes effect"


class Due(Record):
    """What a power has yet to do, once its seconds or its owner's actions have passed.

    `points` are the size of a backlash, the levels that an explosion has lost, the shots of a
    burst, or the creatures called. One that `repeats` comes back on each action while the power is
    on, and `more` counts the actions on which it was not rolled. An unreliable power that is not
    yet `tested` rolls first.
    """

    who: Someone
    power: Annotated[str, Refers("powers", of="who", key="key")]
    what: Coming = Coming.AIMED
    target: Annotated[str, Refers("characters", essential=True)] = ""
    seconds: Number = 0
    actions: Number = 0
    points: Number = 0
    modifier: Annotated[int, Between(-1000, 1000)] = 0
    distance: Number = 0
    depth: Annotated[int, Between(0, 3)] = 0
    secrecy: Annotated[int, Between(0, 10_000)] = 0
    keep_up: Annotated[bool, Label("Keep concentrating on the hold")] = False
    unwilling: Annotated[bool, Label("The target refuses a boost")] = False
    repeats: bool = False
    more: Annotated[Number, Label("Further times")] = 0
    tested: Annotated[bool, Label("Known to work")] = False
    manoeuvre: Manoeuvre | None = None
    ambush: Annotated[Number, Label("Margin of an Ambush roll")] = 0
    to_dodge: Annotated[Number, Label("Combat bonus moved to dodge")] = 0
    unaware: Annotated[bool, Label("The target is unaware of the attack")] = False
    at_bonds: Annotated[bool, Label("Aim at the bonds")] = False

    @property
    def recurs(self) -> bool:
        return self.repeats or self.what is Coming.LAPSE

    @property
    def ready(self) -> bool:
        return not self.seconds and not self.actions


def stands(owner: Character, due: Due) -> bool:
    """What goes on only while its power is on is forgotten once that stops."""
    item = bought(owner).get(due.power)
    return bool(item and (item.is_on or not (due.recurs or due.what is Coming.END)))


def _later(due: Due, seconds: int, actions: int) -> Due:
    missed = max(actions - due.actions, 0) if due.recurs else 0
    return due.changed(
        seconds=max(due.seconds - seconds, 0),
        actions=max(due.actions - actions, 0),
        more=min(due.more + missed, 10**9),
    )


def counted_down(
    who: Character, dues: Sequence[Due], seconds: int, actions: int
) -> tuple[Character, Sequence[Due]]:
    """A sheet and its own dues, later. A power whose term has come goes off, though the blows that
    it struck until then are still to roll."""
    if not dues:
        return who, dues
    later = [_later(due, seconds, actions) for due in dues]
    for due in later:
        if due.what is Coming.END and due.ready and stands(who, due):
            who = marks.settled(switched_off(who, due.power))
    struck = (
        due.changed(repeats=False) if due.repeats and due.ready and not stands(who, due) else due
        for due in later
    )
    return who, [d for d in struck if stands(who, d) and not (d.what is Coming.END and d.ready)]


def running_out(name: str, item: Bought) -> Iterator[Due]:
    """How a power that has just come on will stop by itself."""
    timer, due = item.effect("timer"), Due(who=name, power=item.key)
    if timer["term"] or timer["term_actions"]:
        yield due.changed(what=Coming.END, seconds=timer["term"], actions=timer["term_actions"])
    if timer["lasts_on"]:
        yield due.changed(what=Coming.LAPSE, actions=1)


def delayed(item: Bought, due: Due) -> Due:
    timer = item.effect("timer")
    return due.changed(seconds=timer["delay"], actions=timer["delay_actions"])
