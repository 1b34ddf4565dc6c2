"""What powers do without dice: size, speed, reach, area and upkeep."""

from fractions import Fraction
from typing import Annotated, NamedTuple

from rpgkit.rules import Among, Between, Label, Report, Ruling, Term, rule, translate
from rpgkit.systems.variations.basics.abilities import doubled
from rpgkit.systems.variations.basics.resolution import Amount, Combat, Level, Score, nearest
from rpgkit.systems.variations.basics.terms import Family
from rpgkit.systems.variations.lists.catalogue import POWERS, PowerKind

Steps = Annotated[int, Between(0, 1000, usual=(0, 10))]
Points = Annotated[int, Between(0, 10_000, usual=(1, 30))]
Metres = Annotated[int, Between(0, 10**7, usual=(0, 100))]

METRES_A_POINT = 50
FULLY_INTANGIBLE = 4
_GROWTH_MASS = (1, 3, 9, 27, 80, 240, 720, 2200, 6500, 20_000)


class Alteration(Term):
    DENSITY = "density", "Densité"
    GROWTH = "growth", "Gigantisme"
    SHRINKING = "shrinking", "Rétrécissement"
    INTANGIBILITY = "intangibility", "Intangibilité"
    INVISIBILITY = "invisibility", "Invisibilité"
    SHAPESHIFTING = "shapeshifting", "Métamorphose"


class Altered(NamedTuple):
    mass: Fraction = Fraction(1)
    size: Fraction = Fraction(1)
    strength: int = 0
    fortified: int = 0
    reinforced: int = 0
    kinetic_defence: int = 0
    extra_conscience: int = 0
    extra_boxes: int = 0
    reach: int = 0
    dodge: int = 0
    mind_dodge: int = 0
    to_be_noticed: int = 0
    weaknesses: int = 0
    hidden_from_senses: int = 0
    hidden_from_groups: int = 0
    points_for_the_shape: int = 0


@rule(
    title="Major alterations",
    example={"level": 3},
    rulings=[
        Ruling("Invisibility 1 spends its bonus on +2 to dodge, as the rulebook suggests."),
        Ruling("Intangibility counts its weaknesses in narrow groups, two to a broad one."),
    ],
)
def alteration(kind: Alteration, level: Steps) -> Altered:
    """What a level of Density, Growth, Shrinking, Intangibility, Invisibility or Shapeshifting
    changes while it is on. Mass and size are multipliers."""
    half = nearest(level, 2)
    if kind is Alteration.DENSITY:
        odd, even = (level + 1) // 2, level // 2
        return Altered(Fraction(doubled(2 * level)), Fraction(1), level, odd, even, half)
    if kind is Alteration.GROWTH:
        mass = _GROWTH_MASS[min(level, 9)] * 3 ** max(level - 9, 0)
        size = Fraction(2 + level % 2, 2) * 2 ** (level // 2)
        grown = Altered(Fraction(mass), size, level, kinetic_defence=half, to_be_noticed=level)
        return grown._replace(
            extra_conscience=2 * level, extra_boxes=level, reach=level, dodge=-level
        )
    if kind is Alteration.SHRINKING:
        shrunk = Altered(Fraction(1, doubled(3 * level)), Fraction(1, doubled(level)))
        return shrunk._replace(kinetic_defence=-2 * level, dodge=level, to_be_noticed=-level)
    if kind is Alteration.INTANGIBILITY:
        if level >= FULLY_INTANGIBLE:
            return Altered(weaknesses=max(8 - level, 0))
        return Altered(
            dodge=int(level >= 1), mind_dodge=int(level >= 2), reinforced=int(level == 3)
        )
    if kind is Alteration.INVISIBILITY:
        senses = {2: 1, 3: 3}.get(level, 0)
        groups = max(level - 3, 0)
        return Altered(dodge=2 * (level == 1), hidden_from_senses=senses, hidden_from_groups=groups)
    return Altered(size=Fraction(max(level - 1, 1)), points_for_the_shape=max(level - 1, 0))


def _factor_text(factor: Fraction) -> str:
    if factor < 1:
        return f"× 1/{factor.denominator}"
    return f"× {int(factor)}½" if factor.denominator == 2 else f"× {int(factor)}"


def _labels() -> tuple[str, ...]:
    return (
        translate("Mass"),
        translate("Size"),
        translate("Strength"),
        translate("Fortified"),
        translate("Reinforced"),
        translate("Kinetic defence"),
        translate("Extra Conscience"),
        translate("Extra boxes"),
        translate("Reach"),
        translate("Dodge"),
        translate("Mind dodge"),
        translate("To be noticed"),
        translate("Weaknesses"),
        translate("Hidden from senses"),
        translate("Hidden from groups"),
        translate("Points for the shape"),
    )


def changes_of(altered: Altered) -> dict[str, str]:
    """What differs from the usual, by label."""
    factors = ["" if factor == 1 else _factor_text(factor) for factor in altered[:2]]
    numbers = [str(number or "").replace("-", "−") for number in altered[2:]]
    return {label: text for label, text in zip(_labels(), factors + numbers, strict=True) if text}


@rule(title="Table of an alteration")
def alteration_table(
    kind: Alteration = Alteration.GROWTH, up_to: Annotated[int, Between(1, 50, usual=(1, 12))] = 8
) -> Report:
    """An alteration, level by level."""
    levels = [changes_of(alteration(kind, level)) for level in range(1, up_to + 1)]
    used = [label for label in _labels() if any(label in changes for changes in levels)]
    rows = [(n, *(changes.get(label, "") for label in used)) for n, changes in enumerate(levels, 1)]
    return Report(kind.label, (translate("Level"), *used), rows)


class Unseen(NamedTuple):
    combat: int
    dodge: int


@rule(title="Fighting the invisible", upfront=["noticed", "ranged"])
def against_the_unseen(
    combat: Combat = 8,
    dodge: Score = 2,
    noticed: Annotated[bool, Label("Perception roll passed")] = True,
    ranged: bool = False,
    aware: Annotated[bool, Label("Aware of the attack")] = True,
    betrayed: Annotated[bool, Label("It uses something visible")] = False,
) -> Unseen:
    """Combat and dodge against a foe who cannot be seen. A Perception roll with another sense
    softens the penalties, and neither falls below 0."""
    if betrayed:
        return Unseen(max(combat - 2, 0), dodge)
    if ranged:
        penalties = (6 if noticed else combat), ((3 if noticed else 4) if aware else dodge)
    else:
        penalties = (4, 2) if noticed else (6, 4)
    return Unseen(max(combat - penalties[0], 0), max(dodge - penalties[1], 0))


MOVEMENTS = [kind for kind, spec in POWERS.items() if spec.family is Family.MOVEMENT]


class Speed(NamedTuple):
    metres: int
    flat_out: int


@rule(title="Speed, in metres an action", example={"movement": "flight", "level": 9})
def speed(
    movement: Annotated[PowerKind, Among(lambda: MOVEMENTS)],
    level: Steps = 0,
    strength: Score = 2,
    doublings: Annotated[Steps, Label("Flat-out doublings")] = 0,
) -> Speed:
    """Anyone runs 10 m, swims 4 m and leaps their Strength. A level adds 5 m, or 10 m for special
    movement. Half of that leaves time to act. Flat out is double, with no dodge."""
    free = {"running": 10, "swimming": 4 + 5 * (level // 2), "leaping": max(strength, 0)}
    step = 10 if POWERS[movement].unit == "ten_metres" else 5
    metres = free.get(movement, 0) + step * level
    return Speed(metres, metres * 2 ** (1 + doublings))


@rule(title="Tunnelling through rock", example={"level": 4, "defence": 9})
def tunnelling_speed(level: Steps, defence: Amount) -> int:
    """Tunnelling goes at full speed through a defence up to its price, and loses 5 m for each point
    beyond."""
    return 5 * max(level - max(defence - 2 * level, 0), 0)


@rule(title="Disorientation after teleporting", example={"metres": 30})
def disorientation(metres: Metres) -> int:
    """A teleporter loses 1 from Combat and from dodge for every 10 m."""
    return -(metres // 10)


@rule(title="Moving a mass by Telekinesis", example={"strength": 3, "needed": 1})
def telekinesis_speed(
    strength: Score, needed: Annotated[Score, Label("Strength needed to lift it")]
) -> int:
    """Each point of kinetic Strength to spare moves the mass 5 m an action."""
    return 5 * max(strength - needed, 0)


@rule(title="Damage level in melee", example={"level": 5, "strength": 4})
def melee_level(level: Level, strength: Score) -> int:
    """Strength adds to the level of a melee attack, but at most doubles it."""
    return level + min(max(strength, 0), level)


@rule(example={"metres": 45})
def range_penalty(metres: Metres) -> int:
    """A ranged attack takes −1 for each whole 20 m. It reaches 50 m a level, and other ranged
    powers 50 m a point."""
    return -(metres // 20)


class Area(NamedTuple):
    radius: int
    line: int
    cone: int


@rule(title="Size of an area", example={"points": 10})
def area_size(points: Points, doublings: Steps = 0) -> Area:
    """In metres: a circle of half the points, a line of twice the points, or a cone of the points
    plus 2. Anyone inside dodges at 2."""
    return Area(*(size * 2**doublings for size in (nearest(points, 2), 2 * points, points + 2)))


@rule(title="Damage level of an explosion", example={"level": 9, "metres": 3})
def explosion_level(level: Level, metres: Metres) -> int:
    """An explosion loses a damage level for each metre from its centre."""
    return max(level - metres, 0)


@rule(title="Toughness of a focus", example={"points": 12})
def focus_toughness(points: Points) -> int:
    """A focus has half its points, before restrictions, as its defence and as its boxes."""
    return nearest(points, 2)


@rule(title="Fatigue", example={"points": 16})
def fatigue(points: Points, per: Annotated[int, Between(1, 100, usual=(3, 10))] = 10) -> int:
    """On each action, a tiring power costs 1 Conscience for 10 points, an exhausting one for 5 and
    a crushing one for 3. It costs at least 1."""
    return max(nearest(points, per), 1)


@rule(title="Size of a backlash", example={"points": 18})
def backlash_points(
    points: Points,
    grade: Annotated[int, Between(1, 3)] = 1,
    on_failure: Annotated[bool, Label("Only when the power fails")] = True,
) -> int:
    """A backlash is an effect of 4, 8 or 12 points. If only a failure sets it off, it is at least a
    third, two thirds or all of the power."""
    return max(4 * grade, nearest(points * grade, 3) if on_failure else 0)


@rule(title="Concentration", example={"powers": 4, "discernment": 2})
def overload(powers: Annotated[Amount, Label("Powers in use")], discernment: Score) -> int:
    """A character concentrates on as many powers as their Discernment. Each one more costs 1
    Conscience an action."""
    return max(powers - max(discernment, 0), 0)


@rule(title="Wear of an ablative defence", example={"wear": 2})
def ablative_roll(wear: Annotated[int, Between(1, 1000, usual=(1, 8))]) -> int:
    """Each time damage gets past it, it works less often: on 10 or less, then 8, 7 and so down to
    3. After that it is gone, which shows as 0."""
    return 10 if wear == 1 else 10 - wear if wear <= 7 else 0


@rule(title="Searching for a mind", example={"minds": 10_000})
def inquisition_modifier(
    minds: Annotated[int, Between(1, 10**12)],
    familiarity: Annotated[int, Between(-3, 3, usual=(-3, 3))] = 0,
) -> int:
    """Inquisition takes −1 for each tenfold of minds in the area, and −3 to +3 for how well the
    target is known."""
    return familiarity - (len(str(minds)) - 1)


def control_target(control: int, points: int, reshaping: bool = False) -> int:
    return control - (points + 2 * reshaping) // 3
