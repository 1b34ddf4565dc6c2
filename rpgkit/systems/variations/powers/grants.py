"""Powers that give something: a loan, a new shape or a creature."""

from typing import Annotated

from rpgkit.rules import (
    Among,
    Between,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    names,
    rule,
    translate,
)
from rpgkit.systems.variations.basics.terms import Family
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import ranks, usage, weapons
from rpgkit.systems.variations.combat.usage import Aiming
from rpgkit.systems.variations.combat.weapons import Distance
from rpgkit.systems.variations.creation import ledger
from rpgkit.systems.variations.creation.entries import Power
from rpgkit.systems.variations.creation.purchases import (
    Bought,
    bought,
    power_price,
    titles_of,
    with_power,
)
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.lists import measures
from rpgkit.systems.variations.powers import areas
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.turns import Actor, Attacker, Other, Standing, undiced


def lendable(who: Character) -> dict[str, str]:
    """A protection with range or an area also covers others."""
    return {
        key: item.title
        for key, item in bought(who).items()
        if not item.power.granted_by and (item.effect("grant")["lends"] or _covers(item))
    }


def _covers(item: Bought) -> bool:
    return item.power.spec.family is Family.PROTECTION and bool(
        item.find("area") or item.find("ranged")
    )


def _loan(who: Character, item: Bought) -> Power:
    kept = [m for m in item.modifiers if not m.kind.startswith(("lend", "lent"))]
    name = f"{item.title} ({who.name})"
    return item.power.changed(name=name, framework="", modifiers=kept, granted_by=who.name)


@rule(
    title="Lend a power",
    account="{who} lends {power} to {target}",
    rulings=[
        Ruling(
            "A loan, or the cover of a protection, lasts until it is taken back. At "
            "range, it reaches 50 m a point."
        )
    ],
)
def lend(
    scene: Scene,
    who: Standing,
    power: Annotated[str, Among(lambda who: lendable(who))],
    target: Other,
    distance: Distance = 0,
) -> Turn[Scene] | Scene:
    """Someone willing gets a power, and concentrates on it. Its owner must touch them and goes
    without it, unless its modifiers say otherwise."""
    item, other = bought(who)[power], scene[target]
    grant, loan = item.effect("grant"), _loan(who, item)
    borrowers = [one for one in scene.characters if loan.name in names(one.powers)]
    full = len(borrowers) >= 2 ** grant["doublings"] and not item.find("area")
    if full or other in borrowers:
        raise RpgkitError("{name} is lent already.", name=item.title)
    reach = 0
    if grant["at_range"] or item.find("ranged"):
        reach = measures.METRES_A_POINT * item.active_points
    elif item.find("area"):
        reach = areas.extent_of(who, item, areas.Shape.CIRCLE, None)
    if distance > reach:
        raise RpgkitError("{distance} m is out of reach.", distance=distance)
    if not grant["keeps"] and not item.find("area"):
        who = with_power(who, power, lent=True)
    reminders = []
    if item.power.kind == "defence" and _covers(item):
        text = translate(
            "It also weakens attacks from inside, and slows a captive by {metres} m, down to 1.",
            metres=max(item.power.level, item.power.reinforced),
        )
        reminders.append(Reminder(text))
    after = scene.having(who, other.changed(powers=[*other.powers, loan]))
    return undiced(after, reminders=reminders)


@rule(title="Take back what was lent", account="{who} takes back what they lent")
def take_back(scene: Scene, who: Character) -> Scene:
    """Every power that this character has lent comes home."""

    def settled(one: Character) -> Character:
        if one.name == who.name:
            return one.changed(powers=[power.changed(lent=False) for power in one.powers])
        return one.changed(powers=[power for power in one.powers if power.granted_by != who.name])

    return scene.having(*map(settled, scene.characters))


@rule(title="Take a shape", account="{who} takes a shape")
def take_shape(
    scene: Scene, who: Actor, powers: Annotated[tuple[Power, ...], Label("Its natural powers")] = ()
) -> Scene:
    """With Shapeshifting on, an action gives a new shape, with powers worth its level less 1. They
    go with the shape."""
    if not values(who).running("shapeshifting"):
        raise RpgkitError("{name} must switch on Shapeshifting first.", name=who.name)
    points = values(who).altered("points_for_the_shape")
    if sum(power_price(power).points for power in powers) > points:
        raise RpgkitError("The power gives only {points} points.", points=points)
    ranks.require_a_whole_action(scene, who)
    own = [power for power in who.powers if power.granted_by != who.name]
    given = [power.changed(granted_by=who.name, framework="") for power in powers]
    return ranks.acted(scene.having(who.changed(powers=[*own, *given])), who.name)


def callers(who: Character) -> dict[str, str]:
    return titles_of(who, "summoning")


@rule(title="Summon a creature", account="{who} summons {creature}")
def summon(
    scene: Scene,
    who: Attacker,
    power: Annotated[str, Among(callers)],
    creature: Annotated[Character, Label("Sheet to copy")],
    count: Annotated[int, Between(1, 64, usual=(1, 8))] = 1,
) -> Turn[Scene] | Scene:
    """Copies of a sheet join the scene, if it costs no more than 5 points a level. They owe no
    obedience, and lose their first action."""
    item = bought(who)[power]
    points, most = 5 * values(who).level(item), 2 ** item.effect("grant")["doublings"]
    if ledger.balance(creature).spent > points:
        raise RpgkitError("The power gives only {points} points.", points=points)
    if count > most:
        raise RpgkitError("It calls {most} at most.", most=most)
    after = usage.paid(
        scene.having(usage.ready(scene, who, item)),
        who.name,
        item,
        Aiming(""),
        weapons.stance_after(item),
    )
    taken = names(scene.characters)
    numbered = (f"{creature.name} {n}" for n in range(2, len(taken) + count + 2))
    called = [creature.changed(name=name) for name in numbered if name not in taken][:count]
    after = after.changed(characters=[*after.characters, *called])
    if after.combat:
        after = after.changed(
            combat=after.combat.changed(dazed=[*after.combat.dazed, *names(called)])
        )
    return undiced(after, reminders=[*usage.reminders_of(item), *usage.roll_first(who, item)])
