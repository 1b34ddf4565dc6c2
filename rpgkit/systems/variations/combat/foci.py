"""Foci and charges: losing them, and getting them back."""

from typing import Annotated

from rpgkit.chance import Roll
from rpgkit.rules import Among, Between, Label, Reminder, RpgkitError, Ruling, Turn, rule, translate
from rpgkit.systems.variations import clock
from rpgkit.systems.variations.basics.terms import Characteristic
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import blows, ranks
from rpgkit.systems.variations.creation.purchases import Bought, bought, members, with_power
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.lists.measures import focus_toughness
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.turns import Mover, Other, Standing


def foci_of(who: Character, lost: bool = False) -> dict[str, str]:
    items = bought(who).items()
    return {
        k: i.title for k, i in items if i.effect("gate")["focus"] and i.power.focus_lost == lost
    }


def _carried(who: Character, key: str) -> list[Bought]:
    """A focus on a framework carries all its powers."""
    item = bought(who)[key]
    shared = item.framework and item.find("focus") in item.inherited
    return members(who, item.framework) if item.framework and shared else [item]


def _with_focus(who: Character, key: str, lost: bool) -> Character:
    for held in _carried(who, key):
        boxes = held.power.focus_boxes if lost else 0
        who = with_power(who, held.key, focus_lost=lost, active=False, focus_boxes=boxes)
    return who


def _struck(who: Character, key: str, damage: int) -> Character:
    """A focus loses its powers in proportion to its boxes, the last on the sheet first."""
    held = _carried(who, key)
    toughness = max(focus_toughness(min(sum(i.active_points for i in held), 10_000)), 1)
    boxes = min(held[0].power.focus_boxes + max(damage - toughness, 0), toughness, 1000)
    working = len(held) - boxes * len(held) // toughness
    for position, item in enumerate(held):
        who = with_power(who, item.key, focus_boxes=boxes)
        if position >= working:
            who = with_power(who, item.key, focus_lost=True, active=False)
    return who


@rule(
    title="Lose a focus",
    account="{who} loses the focus of {power}",
    rulings=[
        Ruling(
            "The game master says when a blow hits a focus. It counts the points of all the powers "
            "that it carries, loses the last of them first, and comes back whole."
        )
    ],
)
def lose_focus(
    scene: Scene,
    who: Character,
    power: Annotated[str, Among(lambda who: foci_of(who))],
    damage: Annotated[int | None, Between(0, 10_000), Label("Or damage rolled against it")] = None,
) -> Scene:
    """A focus is dropped or left behind, and its power stops working. If it is struck instead, it
    has half its points as defence and as boxes."""
    after = _with_focus(who, power, lost=True) if damage is None else _struck(who, power, damage)
    return clock.tidied(scene.having(after))


@rule(title="Snatch a focus", account="{who} snatches at the focus of {target}'s {power}")
def seize_focus(
    scene: Scene,
    who: Mover,
    target: Other,
    power: Annotated[str, Among(lambda scene, target: foci_of(scene[target]))],
) -> Turn[Scene]:
    """Strength against Strength tears a loose focus away, in half an action. A secure one takes a
    whole turn, so it cannot be taken in combat."""
    victim = scene[target]
    gate = bought(victim)[power].effect("gate")
    if scene.combat and not gate["loose"]:
        raise RpgkitError("A secure focus cannot be taken in combat.")
    mine, theirs = (max(values(one).score(Characteristic.STRENGTH), 0) for one in (who, victim))

    def apply(roll: Roll[blows.Contest]) -> Scene:
        after = scene.having(_with_focus(victim, power, lost=True)) if roll.outcome.won else scene
        return ranks.half_acted(clock.tidied(after), who.name)

    hidden = Reminder(translate("This focus is hidden. Has {name} found it out?", name=who.name))
    return Turn(
        blows.strength_contest(mine, theirs if values(victim).standing else 0),
        apply,
        reminders=[] if gate["obvious"] else [hidden],
        throwers={translate("Opponent"): target},
    )


def mislaid(who: Character) -> dict[str, str]:
    items = bought(who).items()
    spent = {k: i.title for k, i in items if i.effect("cost")["recoverable"] and i.power.used}
    return foci_of(who, lost=True) | spent


@rule(title="Get back a focus or a charge", account="{who} gets {power} back")
def retrieve(
    scene: Scene, who: Standing, power: Annotated[str, Among(lambda who: mislaid(who))]
) -> Scene:
    """Pick up a lost focus, or one recoverable charge, such as a thrown knife."""
    old = bought(who)[power].power
    if old.focus_lost:
        return scene.having(_with_focus(who, power, lost=False))
    return scene.having(with_power(who, power, used=old.used - 1))
