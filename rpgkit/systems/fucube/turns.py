"""Who may act, and on whom. The game master can always edit it."""

from typing import Annotated

from rpgkit.rules import Default, Ruling, Unless, oneself, translate
from rpgkit.systems.fucube.character import Character
from rpgkit.systems.fucube.scene import LastRoll, Purpose, Scene

LAST_STAND = Ruling(
    "A minion falls once its Aura is negative. Anyone else may act until their exit is played, "
    "but a forecast counts them out."
)


def fallen(person: Character) -> str:
    if person.minion and person.aura < 0:
        return translate("{name} has fallen, and cannot act.", name=person.name)
    return ""


def already_created(person: Character) -> str:
    return translate("{name} is already created.", name=person.name) if person.created else ""


def an_ally(allies: tuple[str, ...], person: Character) -> str:
    if person.name in allies:
        return translate("{name} cannot fight on both sides.", name=person.name)
    return ""


def likeliest_targets(scene: Scene, who: Character) -> list[str]:
    """Whom a panel aims at to begin with: minions for a hero, and heroes for a minion."""
    others = [other for other in scene.characters if other.name != who.name and not fallen(other)]
    unlike = [other for other in others if other.minion != who.minion]
    return [other.name for other in unlike or others[:1]]


def standing_losers(scene: Scene, last: LastRoll) -> list[str]:
    """Whom to spend combat points on. A spell names no one, so a minion is its likeliest victim."""
    up = [who for who in scene.characters if not fallen(who)]
    if last.losers:
        return [who.name for who in up if who.name in last.losers]
    others = [who for who in up if who.name != last.who]
    return [max(others, key=lambda who: who.minion).name] if others else []


def points_at_stake(scene: Scene) -> int:
    """The last roll's combat points that are unspent, and that someone is there to take."""
    last = scene.on_table
    if not last or last.points_left < 1:
        return 0
    if last.purpose is Purpose.SPELL and last.result.yes and not last.resisted:
        return 0
    return last.points_left if standing_losers(scene, last) else 0


def _first_target(scene: Scene, who: Character) -> str | None:
    return next(iter(likeliest_targets(scene, who)), None)


Actor = Annotated[Character, Unless(fallen)]
Target = Annotated[str, Unless(oneself), Unless(fallen), Default(_first_target)]
Allies = Annotated[tuple[str, ...], Unless(oneself), Unless(fallen)]
Foes = Annotated[Allies, Unless(an_ally), Default(likeliest_targets)]
