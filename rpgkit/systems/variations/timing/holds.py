"""The clock of a psychic hold: its victim may roll at each step of the table of time."""

from rpgkit.systems.variations.basics.abilities import SECONDS, TURN
from rpgkit.systems.variations.basics.terms import Period
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.entries import Condition

HOLDS = ("compulsion", "inquisition", "transmission")


def holds_on(who: Character) -> list[Condition]:
    return [condition for condition in who.conditions if condition.kind in HOLDS]


def aged(who: Character, seconds: int = 0, actions: int = 0) -> Character:
    """The sheet once time has passed for the holds on it."""
    if not who.conditions or not holds_on(who):
        return who

    def older(hold: Condition) -> Condition:
        age = min(hold.seconds + seconds, SECONDS[Period.CENTURY])
        return hold.changed(seconds=age, actions=min(hold.actions + actions, 1))

    return who.changed(conditions=[older(c) if c.kind in HOLDS else c for c in who.conditions])


def next_step(hold: Condition) -> Period | None:
    """The step of the victim's next roll. Only a Compulsion allows one after a mere second."""
    steps = list(Period) if hold.kind == "compulsion" else list(Period)[1:]
    return steps[hold.tries] if hold.tries < len(steps) else None


def roll_is_due(hold: Condition, in_combat: bool) -> bool:
    """Out of combat no one counts ranks, so the steps under a turn come at once."""
    step = next_step(hold)
    if step is None:
        return False
    if not in_combat and SECONDS[step] < TURN:
        return True
    if step is Period.ACTION:
        return bool(hold.actions) or hold.seconds >= TURN
    return hold.seconds >= SECONDS[step]
