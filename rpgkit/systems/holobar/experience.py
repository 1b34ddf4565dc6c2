"""Adventure points, with every price and limit."""

from typing import Annotated

from rpgkit.rules import (
    Among,
    Between,
    Bought,
    EvenIfOut,
    Label,
    RpgkitError,
    Ruling,
    Side,
    StandIn,
    Term,
    Unless,
    event,
    named,
    names,
    phrase,
    reason,
    replacing,
    rule,
    spend,
    translate,
)
from rpgkit.systems.holobar.character import (
    Calling,
    Character,
    Characteristic,
)
from rpgkit.systems.holobar.people import Alive, Anyone, Mage, Shaman, dead, roll_due
from rpgkit.systems.holobar.resolution import Score
from rpgkit.systems.holobar.scene import Scene
from rpgkit.systems.holobar.settings import (
    CHARACTERISTIC_LIMIT,
    MAGIC_DIE_COST,
    SKILL_COST,
    TIED_SHARE,
    UNTICKED_COST,
)
from rpgkit.systems.holobar.wording import raised

BEGINNER_SKILL = 30
BEGINNER_PRICE = 2
USUAL_AWARD = 5

OwnSkill = Annotated[str, Among(lambda who: names(who.skills))]
Shared = Annotated[int, Between(1, 10, usual=(1, USUAL_AWARD)), Label("For the adventure")]
Acting = Annotated[int, Between(1, 3, usual=(1, 3)), Label("For the acting")]

HALVES = Ruling(
    "The share of an award that can go only to ticked skills is rounded up. Points of both kinds "
    "keep from one adventure to the next, or the dearest purchases could never be made."
)
MAXIMA = StandIn("The source lacks the racial maxima. Each is 18, unless the sheet gives its own.")
ONCE = Ruling("A skill is raised once between two awards, or nobody would pay the higher prices.")


class Gain(Term):
    FIVE = "5", "+5 %", "+5 %"
    TEN = "10", "+10 %", "+10 %"
    FIFTEEN = "15", "+15 %", "+15 %"


class SpiritCategory(Term):
    B = "b", "B"
    C = "c", "C"
    D = "d", "D"
    E = "e", "E"
    F = "f", "F"


@rule
def skill_price(gain: Gain = Gain.FIVE, ticked: bool = True) -> int:
    """In a ticked skill, +5 costs {skill_cost}, +10 three times that, and +15 six times. With no
    tick, multiply the price by {unticked_cost}."""
    price = {Gain.FIVE: 1, Gain.TEN: 3, Gain.FIFTEEN: 6}[gain] * SKILL_COST.value
    return price if ticked else price * UNTICKED_COST.value


@rule
def characteristic_price(characteristic: Characteristic, value: Score, shaman: bool = False) -> int:
    """A point of strength, constitution, dexterity or appearance costs 1 up to 10, and then 2.
    Power costs 2. They stop at {characteristic_limit}, but a shaman's power can go on for 3."""
    if characteristic in (Characteristic.SIZE, Characteristic.INTELLIGENCE):
        raise RpgkitError("{name} cannot be raised.", name=characteristic.label)
    is_power = characteristic is Characteristic.POWER
    if value < (limit := CHARACTERISTIC_LIMIT.value):
        return 2 if is_power or value >= 10 else 1
    if not (is_power and shaman):
        raise RpgkitError("Only a shaman's power can be raised past {limit}.", limit=limit)
    return 3


@rule(title="Price of a spirit's name")
def spirit_price(category: SpiritCategory = SpiritCategory.B) -> int:
    """From category B to F, a spirit's name costs 1, 2, 3, 6 or 12 points."""
    return {"b": 1, "c": 2, "d": 3, "e": 6, "f": 12}[category.value]


def _paying(who: Character, price: int, *, ticked: bool = False, **changes: object) -> Character:
    """The sheet with its changes, once paid for. A ticked skill uses the tied points first."""
    tied = min(who.tied_points, price) if ticked else 0
    if price - tied > who.free_points:
        raise RpgkitError(
            "This costs {price} points, and {name} can spend {held} on it.",
            price=price,
            name=who.name,
            held=who.free_points + tied,
        )
    spend(price, "{n:adventure point|adventure points}", of=who)
    left = {"tied_points": who.tied_points - tied, "free_points": who.free_points - (price - tied)}
    return _tell_points(who.changed(**left, **changes))


def _tell_points(who: Character) -> Character:
    reason(
        "That leaves {name} {tied:point|points} for ticked skills, and {free} for anything.",
        name=who,
        tied=who.tied_points,
        free=who.free_points,
        of=who,
        rests_on=HALVES,
    )
    return who


def _awarded(who: Character, shared: int, acting: int) -> Character:
    terms = (phrase("{n} for the adventure"), shared), (phrase("{n} for the acting"), acting)
    points = reason("{name} earns {total}", *terms, name=who, of=who)
    event("{name} earns {count:adventure point|adventure points}.", name=who, count=points, of=who)
    free = points * (100 - TIED_SHARE.value) // 100
    richer = who.changed(
        tied_points=who.tied_points + points - free,
        free_points=who.free_points + free,
        skills=[line.changed(raised=False) for line in who.skills],
        # With no tick, there is nothing to erase afterwards.
        spending=any(line.ticked for line in who.skills),
    )
    return _tell_points(richer)


def _outsider(person: Character) -> str:
    if person.allegiance is Side.PARTY:
        return ""
    return translate("{name} is not of the party.", name=person.name)


Members = Annotated[tuple[str, ...], EvenIfOut(), Unless(dead), Unless(_outsider)]


@rule(
    title="Reward the party",
    account="The party earns adventure points",
    rulings=[HALVES],
    actor="",
)
def award_party(
    scene: Scene,
    shared: Shared = 3,
    played_well: Annotated[Members, Label("2 for their acting")] = (),
    played_best: Annotated[Members, Label("3 for their acting")] = (),
) -> Scene:
    """The experience of an adventure: all the party earn the same 1 to 5 points, or up to 10 after
    an epic, and each 1 more for how they played, or else 2 or 3."""
    if not (party := scene.living_party):
        raise RpgkitError("Nobody of the party is here to earn them.")
    merits = dict.fromkeys(played_well, 2) | dict.fromkeys(played_best, 3)
    return scene.having(*(_awarded(who, shared, merits.get(who.name, 1)) for who in party))


@rule(title="Award adventure points", account="{who} is rewarded", rulings=[HALVES], actor="")
def award_points(scene: Scene, who: Alive, shared: Shared = 3, acting: Acting = 1) -> Scene:
    """One character's share of an award, as for a player who was away when it was given."""
    return scene.having(_awarded(who, shared, acting))


@rule(title="Raise a skill", account="{who} raises {skill}", rulings=[HALVES, ONCE])
def raise_skill(
    scene: Scene, who: Alive, skill: OwnSkill, gain: Annotated[Gain, Bought()] = Gain.FIVE
) -> Scene:
    """Spend experience, in adventure points, on a skill. Magical skills rise only by study."""
    line = named(who.skills, skill)
    if line.raised:
        raise RpgkitError("{name} was already raised with this award.", name=skill)
    if not line.ticked:
        reason(
            "{skill} has no tick, so the price is multiplied by {times}.",
            skill=skill,
            times=UNTICKED_COST.value,
            of=who,
        )
    better = line.changed(
        value=raised(who, skill, line.value, int(gain)), raised=True, untrained=False
    )
    skills = replacing(who.skills, skill, better)
    return scene.having(
        _paying(who, skill_price(gain, line.ticked), ticked=line.ticked, skills=skills)
    )


def untrained(who: Character) -> list[str]:
    return [line.name for line in who.skills if line.untrained and line.value < BEGINNER_SKILL]


@rule(title="Take up a skill", account="{who} takes up {skill}", rulings=[ONCE])
def take_up_skill(
    scene: Scene,
    who: Alive,
    skill: Annotated[str, Among(untrained)],
) -> Scene:
    """For 2 points, a skill on which nothing was ever spent rises to 30 %."""
    line = named(who.skills, skill)
    value = raised(who, skill, line.value, BEGINNER_SKILL - line.value)
    skills = replacing(who.skills, skill, line.changed(value=value, raised=True, untrained=False))
    return scene.having(_paying(who, BEGINNER_PRICE, ticked=line.ticked, skills=skills))


@rule(
    title="Raise a characteristic",
    account="{who} raises {characteristic}",
    rulings=[HALVES, MAXIMA],
)
def raise_characteristic(
    scene: Scene,
    who: Annotated[Alive, Unless(roll_due)],
    characteristic: Characteristic = Characteristic.STRENGTH,
) -> Scene:
    """Buy a point of a characteristic, within the racial maximum."""
    value = who.score(characteristic)
    price = characteristic_price(characteristic, value, who.calling is Calling.SHAMAN)
    most = who.maximum(characteristic)
    if value >= most and who.maximum_stands_in(characteristic):
        raise RpgkitError(
            "The racial maximum is {most}, a stand-in: the sheet can give another.", most=most
        )
    if value >= most:
        raise RpgkitError("The racial maximum is {most}.", most=most)
    scores = who.characteristics.changed(
        **{characteristic.value: raised(who, characteristic, value, 1)}
    )
    return scene.having(_paying(who, price, characteristics=scores).edited(who))


@rule(title="Learn a spirit's name", account="{who} learns a spirit's name")
def learn_spirit(
    scene: Scene,
    who: Shaman,
    name: str = "",
    category: Annotated[SpiritCategory, Bought()] = SpiritCategory.B,
) -> Scene:
    """A shaman buys the name of a spirit."""
    spirit = f"{name} ({category.label})"
    if not name or spirit in who.spirits:
        raise RpgkitError("Give the name of a spirit that {name} does not know yet.", name=who.name)
    event("{name} can now call on {spirit}.", name=who, spirit=name, of=who)
    return scene.having(_paying(who, spirit_price(category), spirits=(*who.spirits, spirit)))


@rule(title="Buy a magic die", account="{who} gains a magic die")
def buy_magic_die(scene: Scene, who: Mage) -> Scene:
    """For {magic_die_cost} points, an initiate or a magician uses one more magic die."""
    dice = who.magic_dice + 1
    event("{name} now has {count:magic die|magic dice}.", name=who, count=dice, of=who)
    return scene.having(_paying(who, MAGIC_DIE_COST.value, magic_dice=dice))


@rule(title="Erase the ticks", account="{who} erases the ticks", actor="")
def erase_ticks(scene: Scene, who: Anyone) -> Scene:
    """Once the points are spent, the ticks are rubbed out."""
    if ticked := tuple(line.name for line in who.skills if line.ticked):
        event("{name} no longer has a tick in {skills}.", name=who, skills=ticked, of=who)
    skills = [line.changed(ticked=False) for line in who.skills]
    return scene.having(who.changed(skills=skills, spending=False))
