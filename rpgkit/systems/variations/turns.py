"""Who may act, and on whom. Menus and refusals both come from these objections."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from typing import Annotated, Any, TypeVar, cast

from rpgkit.chance import sure
from rpgkit.rules import (
    ChosenBy,
    Declining,
    EvenIfOut,
    Label,
    Opposed,
    Reminder,
    RpgkitError,
    Turn,
    Unless,
    is_heard,
    names,
    oneself,
    translate,
)
from rpgkit.systems.variations import story
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.scene import Scene

Move = TypeVar("Move", bound=Callable[..., Any])


def dead(person: Character) -> str:
    if values(person).dead:
        return translate("{name} is dead.", name=person.name)
    return ""


def no_action(scene: Scene, person: Character) -> str:
    combat, name = scene.combat, person.name
    if not combat or name in combat.waiting or name in combat.holding or name in combat.outside:
        return ""
    return translate("{name} has no action left on rank {rank}.", name=name, rank=combat.rank)


def paralysed(person: Character) -> str:
    if values(person).suffering("paralysis"):
        return translate("{name} is paralysed, and must break free first.", name=person.name)
    return ""


def in_the_combat(scene: Scene, person: Character) -> str:
    if scene.combat and person.name not in scene.combat.outside:
        return translate("{name} is in the combat already.", name=person.name)
    return ""


def out_of_the_combat(scene: Scene, person: Character) -> str:
    if scene.combat and person.name in scene.combat.outside:
        return translate("{name} must join the combat first.", name=person.name)
    return ""


def refuse(reason: str) -> None:
    """Raise an objection that holds only for some uses of a move."""
    if reason:
        raise RpgkitError("{reason}", reason=reason)


def undiced(
    after: Scene, note: str = "", reminders: Sequence[Reminder] = ()
) -> Turn[Scene] | Scene:
    """A move with no dice, which may still have something to tell the game master."""
    if not note and not reminders:
        return after
    return Turn(sure(None), lambda _: after, note, reminders=reminders)


def narrated(move: Move) -> Move:
    """A move that may change a sheet tells what it has changed."""

    @wraps(move)
    def telling(scene: Scene, **arguments: Any) -> Any:
        result = move(scene, **arguments)
        if not is_heard():
            return result

        def told(after: Scene) -> Scene:
            if is_heard():
                story.tell_sheets(scene.characters, after.characters)
                story.tell_dues(scene.due, after.due, after.characters)
            return after

        if isinstance(result, Turn):
            return replace(result, apply=lambda roll: told(result.apply(roll)))
        return told(result)

    return cast("Move", telling)


def opponent_of(scene: Scene, who: Character) -> str | None:
    """The one whom they face, or the only one of the other side who stands."""
    standing, faced = names(scene.opponents_of(who)), scene.faced_by(who.name)
    return faced if faced in standing else standing[0] if len(standing) == 1 else None


Anyone = Annotated[Character, EvenIfOut()]
Living = Annotated[Anyone, Unless(dead)]
Actor = Annotated[Character, Unless(no_action)]
Mover = Annotated[Actor, Unless(paralysed)]
Attacker = Annotated[Actor, Unless(out_of_the_combat)]
Target = Annotated[str, EvenIfOut(), Unless(dead)]
Other = Annotated[Target, Unless(oneself)]
Foe = Annotated[Other, Opposed()]
RefusedBoost = Annotated[
    bool,
    Label("The target refuses a boost"),
    ChosenBy("target"),
    Declining(
        "Does {name} accept this boost? If not, it needs a roll to hit.",
        yes="I accept",
        no="I refuse",
    ),
]
