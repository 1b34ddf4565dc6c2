"""Foci and charges: losing them, and getting them back."""

from typing import Annotated

from rpgkit.chance import Roll, sure
from rpgkit.rules import (
    Among,
    Between,
    ChosenBy,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    event,
    phrase,
    reason,
    rule,
    translate,
)
from rpgkit.systems.variations.basics.resolution import dice_text
from rpgkit.systems.variations.basics.terms import Characteristic
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import blows, guards, ranks, usage
from rpgkit.systems.variations.creation.purchases import (
    Bought,
    bought,
    members,
    switched_off,
    with_power,
)
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import marks
from rpgkit.systems.variations.lists.measures import focus_toughness
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.turns import Anyone, Attacker, Foe, narrated, paralysed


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
        who = switched_off(who, held.key) if held.power.active else who
        who = with_power(who, held.key, focus_lost=lost, focus_boxes=boxes)
    return who


def _struck(who: Character, key: str, damage: int) -> Character:
    """A focus loses its powers in proportion to its boxes, the last on the sheet first."""
    held = _carried(who, key)
    toughness = max(focus_toughness(min(sum(i.active_points for i in held), 10_000)), 1)
    through = reason(
        "The focus takes {total}, of its {most:box|boxes}",
        (phrase("damage"), damage),
        (phrase("{n} for half its points"), -toughness),
        at_least=0,
        most=toughness,
        of=who,
    )
    boxes = min(held[0].power.focus_boxes + through, toughness, 1000)
    working = len(held) - boxes * len(held) // toughness
    for position, item in enumerate(held):
        who = with_power(who, item.key, focus_boxes=boxes)
        if position >= working:
            who = switched_off(who, item.key) if item.power.active else who
            who = with_power(who, item.key, focus_lost=True)
    return who


@rule(
    title="Lose a focus",
    account="{who} loses the focus of {power}",
    actor="",
    rulings=[
        Ruling(
            "The game master says when a blow hits a focus. It counts the points of all the powers "
            "that it carries, loses the last of them first, and comes back whole."
        )
    ],
)
@narrated
def lose_focus(
    scene: Scene,
    who: Anyone,
    power: Annotated[str, Among(lambda who: foci_of(who))],
    damage: Annotated[int | None, Between(0, 10_000), Label("Or damage rolled against it")] = None,
) -> Scene:
    """A focus is dropped or left behind, and its power stops working. If it is struck instead, it
    has half its points as defence and as boxes."""
    after = _with_focus(who, power, lost=True) if damage is None else _struck(who, power, damage)
    return scene.having(marks.settled(after)).tidied()


@rule(title="Snatch a focus", account="{who} snatches at the focus of {target}'s {power}")
@narrated
def seize_focus(
    scene: Scene,
    who: Annotated[Attacker, Unless(paralysed)],
    target: Foe,
    power: Annotated[str, Among(lambda scene, target: foci_of(scene[target]))],
    yields: Annotated[bool, Label("The target lets it go"), ChosenBy("target")] = False,
) -> Turn[Scene]:
    """Strength against Strength tears a loose focus away, in half an action. A secure one takes a
    whole turn, so it cannot be taken in combat. Someone who yields, or is down, makes no roll."""
    victim = scene[target]
    gate = bought(victim)[power].effect("gate")
    if guards.out_of_touch(who, None, victim):
        raise RpgkitError("Intangibility keeps the two from touching.")
    if scene.combat and not gate["loose"]:
        raise RpgkitError("A secure focus cannot be taken in combat.")
    mine, theirs = (max(values(one).score(Characteristic.STRENGTH), 0) for one in (who, victim))

    def apply(roll: Roll[blows.Contest]) -> Scene:
        robbed = marks.settled(_with_focus(victim, power, lost=True))
        if roll.outcome.won:
            event("{name} takes it from {target}.", name=who.name, target=target)
        after = scene.having(robbed) if roll.outcome.won else scene
        after = after.expecting(*usage.touching(scene, who.name, target))
        return ranks.half_acted(after.tidied(), who.name)

    resists = values(victim).standing and not yields
    if resists:
        for one, strength in (who, mine), (victim, theirs):
            reason(
                "{name}'s Strength of {n} rolls {dice}.",
                name=one.name,
                n=strength,
                dice=dice_text(strength),
                of=one,
            )
    if ranks.ends_the_action(scene, who.name):
        ranks.name_the_price(who)
    hidden = Reminder(translate("This focus is hidden. Has {name} found it out?", name=who.name))
    return Turn(
        blows.strength_contest(mine, theirs) if resists else sure(blows.Contest(True)),
        apply,
        reminders=[] if gate["obvious"] else [hidden],
        throwers={translate("Opponent"): target} if resists else {},
    )


def mislaid(who: Character) -> dict[str, str]:
    items = bought(who).items()
    spent = {k: i.title for k, i in items if i.effect("cost")["recoverable"] and i.power.used}
    return foci_of(who, lost=True) | spent


@rule(title="Get back a focus or a charge", account="{who} gets {power} back")
@narrated
def retrieve(
    scene: Scene,
    who: Annotated[Character, Unless(paralysed)],
    power: Annotated[str, Among(lambda who: mislaid(who))],
) -> Scene:
    """Pick up a lost focus, or one recoverable charge, such as a thrown knife."""
    old = bought(who)[power].power
    if old.focus_lost:
        reason("A focus comes back whole, with all that it carries.", of=())
        return scene.having(_with_focus(who, power, lost=False))
    reason("One recoverable charge is picked up at a time.", of=())
    return scene.having(with_power(who, power, used=old.used - 1))
