"""The moves that wear, break, mend and convert the machines on a sheet."""

from math import ceil
from typing import Annotated

from rpgkit.chance import Roll, sure
from rpgkit.rules import (
    Among,
    Between,
    Default,
    Helping,
    Label,
    Record,
    RpgkitError,
    Ruling,
    Turn,
    named,
    names,
    replacing,
    rule,
    translate,
)
from rpgkit.systems.galactique.ageing import SECONDS, WORK
from rpgkit.systems.galactique.character import Character, paying
from rpgkit.systems.galactique.combat.shooting import Casing, breach
from rpgkit.systems.galactique.equipment.machines import (
    Converted,
    Logimec,
    Repaired,
    Workplace,
    aided,
    conversion,
    repair,
    spare_parts,
    wear,
    workshop_price,
)
from rpgkit.systems.galactique.gear import Credits, Item, Points, State, breakdown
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
from rpgkit.systems.galactique.turns import Anyone, Living, Trader, dead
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


class Method(Record):
    characteristic: SetCharacteristic = Characteristic.DEXTERITY
    logimec: Logimec = False


USUAL_METHOD = Method()


def _known(price: int | None, item: str) -> int:
    if price is None:
        raise RpgkitError("Give the price of {item} when new: the bill follows from it.", item=item)
    return price


def _billed(scene: Scene, customer: Character, bill: int) -> Turn[Scene]:
    after = scene.having(paying(customer, bill))
    return Turn(sure(None), lambda _: after, translate("This costs {price} credits.", price=bill))


def repair_level(who: Character, tech_level: int) -> int:
    """Their level in the skill that mends machines of this tech level."""
    return who.level(REPAIRED_WITH.get(tech_level, Skill.MECHANICS))


def require_new_item(who: Character, name: str) -> None:
    if not name or name in names(who.items):
        raise RpgkitError("Give the item a name that {name} does not use yet.", name=who.name)


def _with(owner: Character, item: Item, **changes: int) -> Character:
    return owner.changed(items=replacing(owner.items, item.name, item.changed(**changes)))


def _mendable(owner: Character, item: str) -> Item:
    machine = named(owner.items, item)
    if not machine.damage:
        raise RpgkitError("{item} needs no repair.", item=item)
    if machine.state is State.SCRAP:
        raise RpgkitError("{item} is scrap, and cannot be mended.", item=item)
    return machine


@rule(
    title="Check-up",
    account="{who} checks {item} for wear",
    headline="worn",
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
    test = wear(scene.score(who, characteristic), repair_level(who, machine.tech_level), difficulty)
    worn = scene.having(_with(who, machine, damage=machine.damage + 1))
    return Turn(test, lambda roll: worn if roll.outcome.worn else scene)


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
    mechanic: Annotated[Character | None, Helping(), Label("Mechanic, if not the owner")] = None,
    workplace: Annotated[Workplace, GAME_MASTERS] = Workplace.TOOLKIT,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
    from_spares: Annotated[bool, Label("Use the spare parts on the sheet"), GAME_MASTERS] = True,
    method: Method = USUAL_METHOD,
) -> Turn[Scene]:
    """One spell of repairs on one of a character's machines."""
    machine, mechanic = _mendable(who, item), mechanic or who
    if reason := scene.why_out(mechanic):
        raise RpgkitError("{reason}", reason=reason)
    if from_spares and not machine.spares:
        raise RpgkitError(
            "There are no spare parts for {item}. Buy or salvage some first.", item=item
        )
    if workplace is Workplace.BARE_HANDS and mechanic.level(Skill.REPAIR_PROSTHESIS) > 0:
        workplace = Workplace.TOOLKIT
    if method.logimec and machine.tech_level not in LOGIMEC_MENDS:
        raise RpgkitError("A logimec mends tech levels 3 to 5 only.")
    level = aided(repair_level(mechanic, machine.tech_level), method.logimec)
    skill = scene.score(mechanic, method.characteristic), level
    grade = mechanic.grade_as(Guild.TEKNO)
    test = repair(*skill, grade, machine.tech_level, workplace, difficulty, precision)
    later = scene.passing(SECONDS[list(Unit)[workplace.rank]], WORK, only=[mechanic.name])

    def apply(roll: Roll[Repaired]) -> Scene:
        points = min(roll.outcome.points, machine.damage)
        used = min(points, machine.spares) if from_spares else 0
        damage = machine.damage - (used if from_spares else points)
        return later.having(
            _with(later[who.name], machine, damage=damage, spares=machine.spares - used)
        )

    return Turn(test, apply)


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
    count: Annotated[int, Between(1, 10_000, usual=(1, 6))] = 1,
) -> Turn[Scene]:
    """Each part costs a hundredth of the machine's price, and mends one point."""
    machine = named(who.items, item)
    if scene.world and scene.world.civilised < machine.tech_level:
        raise RpgkitError("Nobody on {world} sells such parts.", world=scene.world.name)
    price = _known(price, item)
    buyer = _with(who, machine, spares=machine.spares + count, price=price)
    return _billed(scene, buyer, ceil(spare_parts(price, 0, count).credits))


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
    owner = _with(who, machine, spares=machine.spares + parts + source.spares)
    return scene.having(owner.changed(items=replacing(owner.items, item, None)))


@rule(
    title="Pay a workshop",
    account="{who} pays a workshop to mend {item}",
    example=TEKNO,
    rulings=[ROUNDED_UP],
)
def hire_workshop(
    scene: Scene, who: Trader, item: OwnItem, price: ListedPrice = None
) -> Turn[Scene]:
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
    customer = _with(who, machine, damage=0, price=price)
    return _billed(scene, customer, ceil(workshop_price(price, machine.damage, skilled)))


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
    return scene.having(_with(who, machine, damage=machine.damage + through))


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
    require_new_item(who, name)
    scene = scene.unfocused(who.name)
    source = named(who.items, item)
    if not breakdown(source.tech_level, source.quality, source.damage).spare_parts:
        raise RpgkitError("There are no spare parts for {item}.", item=item)
    stripped = _with(
        who, source, damage=min(max(source.damage, source.tech_level) + 1, source.quality)
    )
    skill = who.score("intelligence"), who.level(Skill.CONVERSION), who.grade_as(Guild.TEKNO)

    def apply(roll: Roll[Converted]) -> Scene:
        made = Item(name=name, tech_level=tech_level, quality=roll.outcome.quality)
        items = (*stripped.items, made) if roll.outcome.success else stripped.items
        return scene.having(stripped.changed(items=items))

    return Turn(conversion(*skill, tech_level, source.tech_level, difficulty), apply)
