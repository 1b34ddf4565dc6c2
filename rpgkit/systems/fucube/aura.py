"""Aura and conditions: gaining, losing, suffering and recovering."""

from typing import Annotated

from rpgkit.chance import sure
from rpgkit.rules import (
    Among,
    Between,
    EvenIfOut,
    Label,
    RpgkitError,
    Ruling,
    Side,
    Term,
    Turn,
    Unless,
    event,
    names,
    reason,
    replacing,
    rule,
    translate,
)
from rpgkit.systems.fucube.actions import LAST_STAND
from rpgkit.systems.fucube.character import Character, Descriptor
from rpgkit.systems.fucube.effort import THE_GAME_MASTERS, paying
from rpgkit.systems.fucube.scene import Scene
from rpgkit.systems.fucube.stakes import before_dropping

Anyone = Annotated[Character, EvenIfOut()]
Amount = Annotated[int, Between(1, 30, usual=(1, 3))]


class Boost(Term):
    PROGRESS = "progress", "Progrès vers l'objectif"
    REST = "rest", "Scène de repos"
    SHOWMANSHIP = "showmanship", "Faire le spectacle"


class Recovery(Term):
    """In order of intensity, from 1."""

    ROUNDS_TO_HOURS = "rounds_to_hours", "De quelques rounds à quelques heures"
    HOURS_TO_DAYS = "hours_to_days", "De quelques heures à quelques jours"
    DAYS_TO_WEEKS = "days_to_weeks", "De quelques jours à quelques semaines"


def require_unsealed(who: Character) -> None:
    if who.aura < 0:
        raise RpgkitError("{name}'s Aura is negative. Only a weakness restores it.", name=who.name)


def shifted(who: Character, field: str, name: str, by: int) -> tuple[Descriptor, ...]:
    """One of a sheet's lists, with a descriptor raised or lowered. At 0 it is gone."""
    if not name:
        raise RpgkitError("Give it a name, such as “Limping”.")
    descriptors: tuple[Descriptor, ...] = getattr(who, field)
    alike = (d for d in descriptors if d.name.casefold() == name.casefold())
    old = min(alike, key=lambda descriptor: descriptor.name != name, default=None)
    name, owner = old.name if old else name, () if field == "conditions" else who
    terms = ("", old.value if old else 0), ("", by)
    value = reason("“{what}” comes to {total}", *terms, what=name, of=owner)
    if value > 0:
        event("{name} now has “{what}”, at {value}.", name=who, what=name, value=value, of=owner)
    else:
        event("{name} is rid of “{what}”.", name=who, what=name, of=owner)
    if not old:
        return (*descriptors, Descriptor(name=name, value=value)) if value > 0 else descriptors
    return replacing(descriptors, name, old.changed(value=value) if value > 0 else None)


def losing_aura(who: Character) -> Character:
    """The character with a point less. Every loss goes through here."""
    left = reason("{name}'s Aura comes to {total}", ("", who.aura), ("", -1), name=who, of=())
    if left >= 0 or who.aura < 0:
        event("{name} is down to {aura} Aura.", name=who, aura=left)
    elif who.minion:
        event("{name} falls.", name=who, rests_on=LAST_STAND)
    else:
        event("{name}'s fate is sealed: they leave the story, or take a weakness.", name=who)
    return who.changed(aura=left)


def gaining_aura(who: Character) -> Character:
    aura = reason("{name}'s Aura comes to {total}", ("", who.aura), ("", 1), name=who, of=())
    event("{name} is up to {aura} Aura.", name=who, aura=aura)
    return who.changed(aura=aura)


def _at_full_aura(who: Character) -> Character:
    reason(
        "{name}'s concept and assets add up to {essence}, and their full Aura is {aura}.",
        name=who,
        essence=who.essence,
        aura=who.full_aura,
        of=who,
    )
    event("{name} starts with {aura} Aura.", name=who, aura=who.full_aura)
    return who.changed(aura=who.full_aura)


def already_created(person: Character) -> str:
    return translate("{name} is already created.", name=person.name) if person.created else ""


BACK_TO_NOUGHT = Ruling("A character who takes the weakness comes back to 0 Aura.")
SEALED = Ruling(
    "Negative Aura does not come back by itself: the character must first take a weakness."
)


@rule(
    title="Finish creating",
    account="{who} is ready to play",
    rulings=[Ruling("After creation, an asset that is granted gives no Aura. It must be bought.")],
)
def create_character(scene: Scene, who: Annotated[Character, Unless(already_created)]) -> Scene:
    """Once the concept and the assets are chosen, Aura is set to their total."""
    require_unsealed(who)
    return scene.having(_at_full_aura(who).changed(created=True))


@rule(account="A session begins", rulings=[SEALED])
def start_session(scene: Scene) -> Turn[Scene]:
    """Everyone gets all their Aura back."""
    rested = [_at_full_aura(who) for who in scene.characters if 0 <= who.aura != who.full_aura]
    after = scene.having(*rested).changed(rolls=(), ready=(), facing=())
    return Turn(sure(None), lambda _: after, confirm=before_dropping(scene, scene.rolls))


@rule(title="Gain Aura", account="{who} gains Aura", actor="", rulings=[SEALED])
def gain_aura(scene: Scene, who: Character, reason: Boost = Boost.PROGRESS) -> Scene:
    """Real progress, a quiet rest or a memorable feat gives back a point, up to the maximum."""
    require_unsealed(who)
    if who.aura >= who.full_aura:
        raise RpgkitError("{name} already has all their Aura.", name=who.name)
    return scene.having(gaining_aura(who))


@rule(title="Lose Aura", account="{who} loses Aura", actor="")
def lose_aura(scene: Scene, who: Anyone) -> Scene:
    """Failing at something that truly matters costs a point, even below 0."""
    return scene.having(losing_aura(who))


@rule(account="{who} forces fate")
def force_fate(
    scene: Scene, who: Character, event: str = "", cost: Annotated[Amount, THE_GAME_MASTERS] = 1
) -> Scene:
    """Spend Aura to make a small thing true. The greater the favour, the higher the price."""
    return scene.having(paying(who, cost))


@rule(account="{who} cheats fate", rulings=[BACK_TO_NOUGHT])
def cheat_fate(scene: Scene, who: Anyone, weakness: str = "") -> Scene:
    """A character with negative Aura leaves the story, unless they take or deepen a weakness."""
    if who.aura >= 0:
        raise RpgkitError("{name}'s Aura is not negative.", name=who.name)
    weaknesses = shifted(who, "weaknesses", weakness, 1)
    reason("A weakness brings negative Aura back to 0.", of=(), rests_on=BACK_TO_NOUGHT)
    event("{name} stays in the story, with no Aura.", name=who)
    return scene.having(who.changed(aura=0, weaknesses=weaknesses))


@rule(title="Suffer a condition", account="{who} suffers a condition", actor="")
def suffer(scene: Scene, who: Anyone, condition: str = "", intensity: Amount = 1) -> Scene:
    """Take a passing handicap, or make one worse."""
    return scene.having(who.changed(conditions=shifted(who, "conditions", condition, intensity)))


@rule
def recovery_time(intensity: Annotated[int, Between(1, 3, usual=(1, 3))] = 1) -> Recovery:
    """How long a condition takes to drop by one point."""
    return list(Recovery)[intensity - 1]


@rule(
    account="{who} recovers from “{condition}”",
    actor="",
    rulings=[Ruling("No clock runs: the game master says when a condition's time has passed.")],
)
def recover(
    scene: Scene,
    who: Anyone,
    condition: Annotated[str, Among(lambda who: names(who.conditions))],
    scar: Annotated[str, Label("Weakness that it leaves")] = "",
) -> Scene:
    """Once its time has passed, a condition drops by one. A severe one may leave a weakness."""
    weaknesses = shifted(who, "weaknesses", scar, 1) if scar else who.weaknesses
    conditions = shifted(who, "conditions", condition, -1)
    return scene.having(who.changed(conditions=conditions, weaknesses=weaknesses))


@rule(
    title="Add a minion or an object", account="{name} enters the scene", example={"name": "Guard"}
)
def add_minion(
    scene: Scene,
    name: str,
    dice: Annotated[int, Between(0, 30, usual=(1, 8))] = 2,
    aura: Annotated[int, Between(0, 30, usual=(0, 5))] = 0,
    side: Side = Side.FOE,
) -> Scene:
    """One number stands for a minion's skill and gear: 2 for a poor soldier, 5 for a fine blade.
    It falls, as a bridge or a cart does, when its Aura goes below 0."""
    minion = Character(name=name, concept_value=dice, aura=aura, minion=True, side=side)
    minion = minion.changed(aura_not_bought=minion.essence - aura)
    event("{name} starts with {aura} Aura.", name=name, aura=aura)
    return scene.changed(characters=(*scene.characters, minion))
