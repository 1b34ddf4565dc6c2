"""Powers that give something: a loan, a new shape or a creature."""

from typing import Annotated

from rpgkit.rules import (
    Among,
    Between,
    ChosenBy,
    Declining,
    Guide,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    event,
    names,
    rule,
    translate,
)
from rpgkit.systems.variations.basics.terms import Family
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import calling, guards, ranks, usage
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
from rpgkit.systems.variations.health import marks
from rpgkit.systems.variations.lists import measures
from rpgkit.systems.variations.powers import areas
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.timing.dues import Coming
from rpgkit.systems.variations.turns import (
    Actor,
    Anyone,
    Attacker,
    Other,
    narrated,
    refuse,
    undiced,
)

_BEFALLEN = (
    *("consciousness_lost", "boxes", "growth_boxes", "vitality_lost", "coma", "stabilised"),
    *("treated", "conditions", "stance", "knocked_back", "located", "convalescence"),
    *("last_wound", "care_rolls"),
)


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


def _loan(who: Character, item: Bought, borrower: Character) -> Power:
    """A loan is the borrower's to keep up. Under a cover, the owner goes on paying."""
    cover = not item.effect("grant")["lends"]
    kept = [m for m in item.modifiers if not m.kind.startswith(("lend", "lent"))]
    if cover:
        kept = [m for m in kept if m.points > 0 or m.spec.family in ("unreliable", "ablative")]
    name, taken = item.power.name, names(borrower.powers)
    numbered = (f"{name} {number}" for number in range(2, len(taken) + 3))
    name = next(n for n in numbered if n not in taken) if name and name in taken else name
    return item.power.changed(
        name=name, framework="", modifiers=kept, granted_by=who.name, cover=cover, lent=False
    )


def _loans_to(person: Character, owner: Character, item: Bought) -> list[Power]:
    return [
        power
        for power in person.powers
        if (power.granted_by, power.kind) == (owner.name, item.power.kind)
        and power.name.startswith(item.power.name)
        and person.name != owner.name
    ]


@rule(
    title="Lend a power",
    account="{who} lends {power} to {target}",
    rulings=[
        Ruling(
            "A loan lasts until it is taken back, and the cover of a protection until then or "
            "until its owner stops it. At range, either reaches 50 m a point."
        ),
        Ruling(
            "A cover takes no action and no roll, unless the game master asks for them. A loan "
            "goes on even if its owner then loses the focus."
        ),
    ],
)
@narrated
def lend(
    scene: Scene,
    who: Character,
    power: Annotated[str, Among(lambda who: lendable(who))],
    target: Other,
    distance: Distance = 0,
    refuses: Annotated[
        bool,
        Label("The target refuses"),
        ChosenBy("target"),
        Declining("Does {name} accept the loan of this power?", yes="I accept", no="I refuse"),
        Guide(lambda who, power: bool(bought(who)[power].effect("grant")["lends"])),
    ] = False,
) -> Turn[Scene] | Scene:
    """Someone willing gets a power, and concentrates on it. Its owner must touch them and goes
    without it, unless its modifiers say otherwise."""
    item, other = bought(who)[power], scene[target]
    grant, loan = item.effect("grant"), _loan(who, item, other)
    if refuses and not loan.cover:
        event("{name} refuses.", name=target)
        return scene
    if not item.power.lent and not item.is_on:
        refuse(calling.barred(scene, who, item))
    if loan.cover and not item.is_kept_up:
        raise RpgkitError("{name} must be switched on first.", name=item.title)
    borrowers = [one for one in scene.characters if _loans_to(one, who, item)]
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
    if not reach:
        if guards.out_of_touch(who, item, other):
            raise RpgkitError("Intangibility keeps the two from touching.")
        scene = scene.expecting(*usage.touching(scene, who.name, target))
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
@narrated
def take_back(scene: Scene, who: Anyone) -> Scene:
    """Every power that this character has lent comes home."""
    others = [one for one in scene.characters if one.name != who.name]
    for key, item in bought(who).items():
        loans = [loan for one in others for loan in _loans_to(one, who, item) if not loan.cover]
        used = max(power.used for power in (item.power, *loans))
        who = with_power(who, key, lent=False, used=used) if item.power.lent else who
    bereft = (
        marks.settled(one.changed(powers=[p for p in one.powers if p.granted_by != who.name]))
        for one in others
    )
    return scene.having(who, *bereft).tidied()


@rule(title="Take a shape", account="{who} takes a shape")
@narrated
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
    given = [power.changed(granted_by=who.name, framework="", taken_by="") for power in powers]
    shaped = who.changed(powers=[*own, *given])
    ranks.name_the_price(shaped)
    return ranks.acted(scene.having(shaped), who.name)


def callers(who: Character) -> dict[str, str]:
    return titles_of(who, "summoning")


def arrival(creature: Character, count: int) -> usage.Landing:
    """Unhurt copies of a sheet join the scene, and lose their first action."""
    unmarked = {name: field.default for name, field in Character.model_fields.items()}
    own = [
        p.changed(used=0, wear=0, jammed=False, lent=False)
        for p in creature.powers
        if not p.granted_by
    ]
    fresh = creature.changed(powers=own, **{name: unmarked[name] for name in _BEFALLEN})

    def affect(scene: Scene, *_: object) -> Scene:
        taken = names(scene.characters)
        numbered = (f"{creature.name} {n}" for n in range(2, len(taken) + count + 2))
        called = [fresh.changed(name=name) for name in numbered if name not in taken][:count]
        scene = scene.changed(characters=[*scene.characters, *called])
        if not scene.combat:
            return scene
        dazed = [*scene.combat.dazed, *names(called)]
        return scene.changed(combat=scene.combat.changed(dazed=dazed))

    return usage.Landing(affect)


@rule(
    title="Summon a creature",
    account="{who} summons {creature}",
    rulings=[Ruling("A creature that is summoned out of combat is ready when one starts.")],
)
@narrated
def summon(
    scene: Scene,
    who: Attacker,
    power: Annotated[str, Among(callers)],
    creature: Annotated[Anyone, Label("Sheet to copy")],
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
    aims = [Aiming(creature.name, points=count, what=Coming.EFFECT)]
    scene = calling.called(scene, who, item)
    return usage.using(scene, who.name, item, aims, arrival(creature, count))
