"""Foci and charges: losing them, and getting them back."""

from typing import Annotated

from rpgkit.chance import Chance, Roll, sure
from rpgkit.rules import (
    GAME_MASTER,
    Among,
    Between,
    ChosenBy,
    Declining,
    Default,
    Guide,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    event,
    names,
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
from rpgkit.systems.variations.turns import (
    Anyone,
    Attacker,
    Foe,
    Mover,
    narrated,
    paralysed,
)


def foci_of(who: Character, lost: bool = False) -> dict[str, str]:
    items = bought(who).items()
    return {
        k: i.title for k, i in items if i.effect("gate")["focus"] and i.power.focus_lost == lost
    }


def on_the_move(who: Character) -> tuple[Character, int]:
    """A fixed focus stays behind. A bulky one comes along, at a penalty."""
    held = [item for item in bought(who).values() if not item.power.focus_lost]
    for item in held:
        if item.effect("gate")["fixed"]:
            who = with_power(who, item.key, focus_lost=True, active=False)
    return who, max((item.effect("gate")["bulky"] for item in held), default=0)


def _carried(who: Character, key: str) -> list[Bought]:
    """A focus on a framework carries all its powers."""
    item = bought(who)[key]
    shared = item.framework and item.find("focus") in item.inherited
    return members(who, item.framework) if item.framework and shared else [item]


def _with_focus(who: Character, key: str, lost: bool, taken_by: str = "") -> Character:
    for held in _carried(who, key):
        boxes = held.power.focus_boxes if lost else 0
        who = switched_off(who, held.key) if held.power.active else who
        who = with_power(who, held.key, focus_lost=lost, focus_boxes=boxes, taken_by=taken_by)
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


def _tug(who: Character, other: Character) -> Chance[blows.Contest]:
    strengths = [max(values(one).score(Characteristic.STRENGTH), 0) for one in (who, other)]
    for one, n in zip((who, other), strengths, strict=True):
        reason(
            "{name}'s Strength of {n} rolls {dice}.", name=one.name, n=n, dice=dice_text(n), of=one
        )
    return blows.strength_contest(*strengths)


_HOLDS_ON = Declining(
    "Does {name} hold on to the focus? It is Strength against Strength.",
    yes="I hold on",
    no="I let it go",
)


@rule(title="Snatch a focus", account="{who} snatches at the focus of {target}'s {power}")
@narrated
def seize_focus(
    scene: Scene,
    who: Annotated[Attacker, Unless(paralysed)],
    target: Foe,
    power: Annotated[str, Among(lambda scene, target: foci_of(scene[target]))],
    yields: Annotated[
        bool,
        Label("The target lets it go"),
        ChosenBy("target"),
        _HOLDS_ON,
        Guide(lambda scene, target: values(scene[target]).standing),
    ] = False,
) -> Turn[Scene]:
    """Strength against Strength tears a loose focus away, in half an action. A secure one takes a
    whole turn, so it cannot be taken in combat. Someone who yields, or is down, makes no roll."""
    victim = scene[target]
    gate = bought(victim)[power].effect("gate")
    if guards.out_of_touch(who, None, victim):
        raise RpgkitError("Intangibility keeps the two from touching.")
    if scene.combat and not gate["loose"]:
        raise RpgkitError("A secure focus cannot be taken in combat.")

    def apply(roll: Roll[blows.Contest]) -> Scene:
        robbed = marks.settled(_with_focus(victim, power, lost=True, taken_by=who.name))
        if roll.outcome.won:
            event("{name} takes it from {target}.", name=who.name, target=target)
        after = scene.having(robbed) if roll.outcome.won else scene
        after = after.expecting(*usage.touching(scene, who.name, target))
        return ranks.half_acted(after.tidied(), who.name)

    resists = values(victim).standing and not yields
    if ranks.ends_the_action(scene, who.name):
        ranks.name_the_price(who)
    hidden = Reminder(translate("This focus is hidden. Has {name} found it out?", name=who.name))
    return Turn(
        _tug(who, victim) if resists else sure(blows.Contest(True)),
        apply,
        reminders=[] if gate["obvious"] else [hidden],
        throwers={translate("Opponent"): target} if resists else {},
    )


def mislaid(who: Character) -> dict[str, str]:
    items = bought(who).items()
    spent = {k: i.title for k, i in items if i.effect("cost")["recoverable"] and i.power.used}
    return foci_of(who, lost=True) | spent


def _taker(scene: Scene, who: Character, power: str) -> str | None:
    """Whoever has snatched a focus, while they stand."""
    lost = bought(who)[power].power
    is_held = lost.focus_lost and lost.taken_by in names(scene.characters)
    return lost.taken_by if is_held and values(scene[lost.taken_by]).standing else None


def _has_not_got_it(scene: Scene, who: Character, power: str, person: Character) -> str:
    if person.name == _taker(scene, who, power):
        return ""
    return translate("{name} does not have it.", name=person.name)


@rule(
    title="Get back a focus or a charge",
    account="{who} goes to get {power} back",
    rulings=[Ruling("Picking something up takes half an action, as snatching it does.")],
)
@narrated
def retrieve(
    scene: Scene,
    who: Mover,
    power: Annotated[str, Among(lambda who: mislaid(who))],
    taker: Annotated[
        str | None,
        Label("Taken by"),
        Unless(_has_not_got_it),
        Default(_taker),
        ChosenBy(GAME_MASTER),
        Guide(lambda: False),
    ] = None,
    yields: Annotated[
        bool,
        Label("Whoever took it lets it go"),
        ChosenBy("taker"),
        _HOLDS_ON,
        Guide(lambda taker=None: bool(taker)),
    ] = False,
) -> Turn[Scene] | Scene:
    """Pick up a lost focus, or one recoverable charge, such as a thrown knife. From someone who
    has snatched it and still stands, it takes Strength against Strength."""
    old = bought(who)[power].power
    if old.focus_lost:
        reason("A focus comes back whole, with all that it carries.", of=())
        back = _with_focus(who, power, lost=False)
    else:
        reason("One recoverable charge is picked up at a time.", of=())
        back = with_power(who, power, used=old.used - 1)
    if scene.combat and ranks.ends_the_action(scene, who.name):
        ranks.name_the_price(back)

    def done(won: bool) -> Scene:
        after = scene.having(back) if won else scene
        return ranks.half_acted(after, who.name) if scene.combat else after

    if yields or not (holder := taker or _taker(scene, who, power)):
        return done(True)
    throwers = {translate("Opponent"): holder}
    return Turn(_tug(who, scene[holder]), lambda roll: done(roll.outcome.won), throwers=throwers)
