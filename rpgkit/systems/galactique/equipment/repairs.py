"""The moves that wear, break, mend and convert the machines on a sheet."""

from math import ceil
from typing import Annotated, NamedTuple

from rpgkit.chance import Roll
from rpgkit.rules import (
    HOUR,
    Among,
    Between,
    Bought,
    ChosenBy,
    Default,
    Helping,
    Label,
    Record,
    RpgkitError,
    Ruling,
    Turn,
    event,
    named,
    names,
    phrase,
    reason,
    replacing,
    rule,
)
from rpgkit.systems.galactique.ageing import SECONDS, WORK, duration
from rpgkit.systems.galactique.calls import hampered
from rpgkit.systems.galactique.character import Character, paying
from rpgkit.systems.galactique.combat.shooting import Casing, breach
from rpgkit.systems.galactique.equipment.machines import (
    Converted,
    Logimec,
    Repaired,
    Workplace,
    conversion,
    repair,
    spare_parts,
    wear,
    workshop_price,
)
from rpgkit.systems.galactique.gear import BREAKDOWN, Credits, Item, Points, State, breakdown
from rpgkit.systems.galactique.owners import GAME_MASTERS, SetCharacteristic, SetDifficulty
from rpgkit.systems.galactique.resolution import (
    INEXPERIENCE,
    Characteristic,
    Difficulty,
    Precision,
    TechLevel,
)
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Guild, Skill, Weapon
from rpgkit.systems.galactique.thresholds import (
    logimec_help,
    rated,
)
from rpgkit.systems.galactique.turns import Anyone, Living, Trader, dead, in_prison
from rpgkit.systems.galactique.wounds import Unit

OwnItem = Annotated[str, Among(lambda who: names(who.items))]

TEKNO = {"who": "Pim Dorrance"}

REPAIR_SKILLS = Ruling("Mechanics also mends what is below tech level 3.")


REPAIRED_WITH = {4: Skill.REPAIR_4, 5: Skill.COMPUTING, 6: Skill.ROBOTICS}
LOGIMEC_MENDS = range(3, 6)

ListedPrice = Annotated[
    Credits | None,
    Label("The item's price"),
    Default(lambda who, item: named(who.items, item).price or None),
    GAME_MASTERS,
]
Mechanic = Annotated[
    Character | None,
    Helping("Does {name} take on this repair?", yes="I mend it", no="Not now"),
    Default(lambda who: who),
]
MECHANICS = ChosenBy("mechanic")


class Mended(NamedTuple):
    """A spell of repairs, as the journal tells it."""

    success: bool
    points: int


class Method(Record):
    characteristic: SetCharacteristic = Characteristic.DEXTERITY
    logimec: Logimec = False


USUAL_METHOD = Method()


def _known(price: int | None, item: str) -> int:
    if price is None:
        raise RpgkitError("Give the price of {item} when new: the bill follows from it.", item=item)
    return price


def _repair_skill(tech_level: int) -> Skill:
    return REPAIRED_WITH.get(tech_level, Skill.MECHANICS)


def repair_level(who: Character, tech_level: int) -> int:
    """Their level in the skill that mends machines of this tech level."""
    return who.level(_repair_skill(tech_level))


def require_new_item(who: Character, name: str) -> None:
    if not name or name in names(who.items):
        raise RpgkitError("Give the item a name that {name} does not use yet.", name=who.name)


def _with(owner: Character, item: Item, **changes: int) -> Character:
    return owner.changed(items=replacing(owner.items, item.name, item.changed(**changes)))


def _damaged(owner: Character, item: Item, points: int, **changes: int) -> Character:
    """The owner once a machine has taken these points, or been mended of them if negative."""
    if not points:
        event("{item} is as it was.", item=item.name, of=owner)
        return _with(owner, item, **changes)
    terms = (phrase("{n} before"), item.damage), ("", points)
    damage = reason("{item} is at {total} damage", *terms, item=item.name, of=owner)
    reason(
        "It stops past its tech level of {level}, and is scrap past its quality of {quality}.",
        level=item.tech_level,
        quality=item.quality,
        of=owner,
        rests_on=BREAKDOWN,
    )
    if damage:
        event("{item} now has {count} damage.", item=item.name, count=damage, of=owner)
    else:
        event("{item} is as good as new.", item=item.name, of=owner)
    if points < 0:
        changes["stripped"] = False
    state = item.changed(damage=damage, **changes).state
    if state is not item.state:
        if state is State.WORKING:
            event("{item} works again.", item=item.name, of=owner)
        else:
            event(
                "{item} is scrap." if state is State.SCRAP else "{item} breaks down.",
                item=item.name,
                of=owner,
            )
    return _with(owner, item, damage=damage, **changes)


def _mendable(owner: Character, item: str) -> Item:
    machine = named(owner.items, item)
    if not machine.damage:
        raise RpgkitError("{item} needs no repair.", item=item)
    if machine.state is State.SCRAP:
        raise RpgkitError("{item} is scrap, and cannot be mended.", item=item)
    return machine


@rule(
    title="Check-up",
    account="{who} risks wearing out {item}",
    headline="worn",
    mishap=True,
    actor="",
    example=TEKNO,
    rulings=[REPAIR_SKILLS, INEXPERIENCE],
)
def check_up(
    scene: Scene,
    who: Living,
    item: OwnItem,
    characteristic: SetCharacteristic = Characteristic.WILL,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
) -> Turn[Scene]:
    """Test one of a character's machines for wear."""
    machine = named(who.items, item)
    test = wear(*rated(scene, who, characteristic, _repair_skill(machine.tech_level)), difficulty)
    reason("A failure costs the machine a point.", of=())
    return Turn(test, lambda roll: scene.having(_damaged(who, machine, int(roll.outcome.worn))))


@rule(
    title="Mend a machine",
    account="{who} works at mending {item}",
    headline="success",
    example=TEKNO,
    downtime=True,
    rulings=[
        REPAIR_SKILLS,
        INEXPERIENCE,
        Ruling("A try takes the mechanic its whole hour, day or week, even if it fails."),
    ],
    upfront=["workplace", "difficulty", "from_spares"],
)
def mend(
    scene: Scene,
    who: Anyone,
    item: OwnItem,
    mechanic: Mechanic = None,
    workplace: Annotated[Workplace, GAME_MASTERS] = Workplace.TOOLKIT,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    precision: Annotated[Precision, MECHANICS] = Precision.NORMAL,
    from_spares: Annotated[bool, Label("Use the spare parts on the sheet"), GAME_MASTERS] = True,
    method: Annotated[Method, MECHANICS] = USUAL_METHOD,
) -> Turn[Scene]:
    """One spell of repairs on one of a character's machines."""
    reminders = hampered(mechanic or who, mend, locals())
    machine, mechanic = _mendable(who, item), mechanic or who
    in_town = workplace is Workplace.WORKSHOP
    if refusal := scene.why_out(mechanic) or (in_town and in_prison(mechanic)):
        raise RpgkitError("{reason}", reason=refusal)
    if from_spares and not machine.spares:
        raise RpgkitError(
            "There are no spare parts for {item}. Buy or salvage some first.", item=item
        )
    if workplace is Workplace.BARE_HANDS and mechanic.learned(Skill.REPAIR_PROSTHESIS) > 0:
        workplace = Workplace.TOOLKIT
    if method.logimec and machine.tech_level not in LOGIMEC_MENDS:
        raise RpgkitError("A logimec mends tech levels 3 to 5 only.")
    aid = logimec_help(repair_level(mechanic, machine.tech_level), method.logimec)
    skill = rated(scene, mechanic, method.characteristic, _repair_skill(machine.tech_level), aid)
    grade = mechanic.grade_as(Guild.TEKNO)
    test = repair(*skill, grade, machine.tech_level, workplace, difficulty, precision)
    seconds = SECONDS[list(Unit)[workplace.rank]]
    event("{name} works for {time}.", name=mechanic, time=duration(seconds))
    later = scene.passing(seconds, WORK, only=[mechanic.name])
    if from_spares:
        reason("Each point mended uses a spare part, out of {count}.", count=machine.spares, of=who)

    def apply(roll: Roll[Repaired]) -> Scene:
        points = min(roll.outcome.points, machine.damage)
        used = min(points, machine.spares) if from_spares else 0
        if used:
            event("That uses up {count:spare part|spare parts}.", count=used, of=who)
        mended = used if from_spares else points
        return later.having(
            _damaged(later[who.name], machine, -mended, spares=machine.spares - used)
        )

    return Turn(test, apply, tell=lambda got: Mended(got.success, got.points), reminders=reminders)


ROUNDED_UP = Ruling("The bill for parts or repairs rounds up to a whole credit.")


@rule(
    title="Buy spare parts",
    account="{who} buys spare parts for {item}",
    example=TEKNO,
    rulings=[ROUNDED_UP],
)
def buy_spares(
    scene: Scene,
    who: Trader,
    item: OwnItem,
    price: ListedPrice = None,
    count: Annotated[int, Between(1, 10_000, usual=(1, 6)), Bought()] = 1,
) -> Scene:
    """Each part costs a hundredth of the machine's price, and mends one point."""
    machine = named(who.items, item)
    if scene.world and scene.world.civilised < machine.tech_level:
        raise RpgkitError("Nobody on {world} sells such parts.", world=scene.world.name)
    price = _known(price, item)
    buyer = _with(who, machine, spares=machine.spares + count, price=price)
    bill = ceil(spare_parts(price, 0, count).credits)
    reason(
        "Each part costs a hundredth of the machine's price of {price}.",
        price=price,
        of=who,
        rests_on=ROUNDED_UP,
    )
    event(
        "{name} pays {bill:credit|credits} for {count:spare part|spare parts}.",
        name=who,
        bill=bill,
        count=count,
        of=who,
    )
    return scene.having(paying(buyer, bill))


@rule(
    title="Salvage spare parts",
    account="{who} strips {item} for parts",
    example=TEKNO,
    rulings=[Ruling("Salvaged parts mend a machine of the same tech level, or of a lower one.")],
)
def salvage(
    scene: Scene,
    who: Character,
    item: OwnItem,
    for_item: Annotated[
        str, Among(lambda who, item: [n for n in names(who.items) if n != item]), Label("Parts for")
    ],
) -> Scene:
    """Give up a machine for as many spare parts as its mechanical quality, less its damage."""
    source, machine = named(who.items, item), named(who.items, for_item)
    if not (parts := breakdown(source.tech_level, source.quality, source.damage).spare_parts):
        raise RpgkitError("Nothing is left of {item} to salvage.", item=item)
    if machine.tech_level > source.tech_level:
        raise RpgkitError(
            "Parts of tech level {level} make nothing higher.", level=source.tech_level
        )
    spares = reason(
        "{item} has {total:spare part|spare parts}",
        (phrase("{n} before"), machine.spares),
        (phrase("{n} for the wreck's quality, less its damage"), parts),
        (phrase("{n} that were kept for it"), source.spares),
        item=for_item,
        of=who,
    )
    event("{item} now has {count:spare part|spare parts}.", item=for_item, count=spares, of=who)
    owner = _with(who, machine, spares=spares)
    return scene.having(owner.changed(items=replacing(owner.items, item, None)))


@rule(
    title="Pay a workshop",
    account="{who} pays a workshop to mend {item}",
    example=TEKNO,
    downtime=True,
    rulings=[ROUNDED_UP, Ruling("A workshop takes an hour for each point of damage.")],
)
def hire_workshop(scene: Scene, who: Trader, item: OwnItem, price: ListedPrice = None) -> Scene:
    """A workshop mends all the damage, parts included. It charges double if nobody in the party
    has the repair skill."""
    machine = _mendable(who, item)
    if scene.world and scene.world.civilised < machine.tech_level:
        raise RpgkitError("No workshop on {world} is up to this.", world=scene.world.name)
    party = [
        other
        for other in scene.characters
        if other.allegiance is who.allegiance and not dead(other)
    ]
    skilled = any(repair_level(other, machine.tech_level) >= 0 for other in party)
    price = _known(price, item)
    bill = ceil(workshop_price(price, machine.damage, skilled))
    reason(
        "Each point costs a hundredth of the machine's price of {price}.",
        price=price,
        of=who,
        rests_on=ROUNDED_UP,
    )
    if not skilled:
        reason("Nobody has the repair skill, so that is doubled.", of=who)
    event("{name} pays {count:credit|credits}.", name=who, count=bill, of=who)
    event("The repair takes {time}.", time=duration(machine.damage * HOUR), of=who)
    scene = scene.having(paying(who, bill)).passing(machine.damage * HOUR, WORK, only=[who.name])
    return scene.having(_damaged(scene[who.name], machine, -machine.damage, price=price))


@rule(
    title="Damage a machine",
    example=TEKNO | {"points": 12},
    rulings=breach.rulings,
    account="{item} is damaged",
    actor="",
)
def damage_item(
    scene: Scene,
    who: Anyone,
    item: OwnItem,
    points: Points,
    weapon: Weapon = Weapon.LASER,
    casing: Casing = Casing.PROTECTED,
) -> Scene:
    """A sabotage or a crash hits one of a character's machines. What gets through its casing
    stays as damage."""
    machine = named(who.items, item)
    through = breach(points, weapon, casing, machine.tech_level)
    return scene.having(_damaged(who, machine, through))


@rule(
    title="Convert a machine",
    account="{who} tries to turn {item} into {name}",
    headline="success",
    example=TEKNO | {"name": "Lock pick"},
    rulings=[
        Ruling(
            "A conversion takes enough parts to stop the old machine, whether it works or not, "
            "but never so many that it is scrap. It tests Intelligence."
        ),
        INEXPERIENCE,
    ],
)
def convert(
    scene: Scene,
    who: Character,
    item: OwnItem,
    name: str,
    tech_level: Annotated[TechLevel, Label("Tech level wanted")] = 3,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
) -> Turn[Scene]:
    """Strip one machine to build another, which joins the sheet on a success."""
    reminders = hampered(who, convert, locals())
    require_new_item(who, name)
    scene = scene.unfocused(who.name)
    source = named(who.items, item)
    if not breakdown(source.tech_level, source.quality, source.damage).spare_parts:
        raise RpgkitError("There are no spare parts for {item}.", item=item)
    damage = min(max(source.damage, source.tech_level) + 1, source.quality)
    skill = *rated(scene, who, "intelligence", Skill.CONVERSION), who.grade_as(Guild.TEKNO)

    def apply(roll: Roll[Converted]) -> Scene:
        stripped = _damaged(
            who, source, damage - source.damage, stripped=damage <= source.tech_level
        )
        if roll.outcome.success:
            event("{name} has a new machine: {item}.", name=who, item=name, of=who)
        made = Item(name=name, tech_level=tech_level, quality=roll.outcome.quality)
        items = (*stripped.items, made) if roll.outcome.success else stripped.items
        return scene.having(stripped.changed(items=items))

    return Turn(
        conversion(*skill, tech_level, source.tech_level, difficulty), apply, reminders=reminders
    )
