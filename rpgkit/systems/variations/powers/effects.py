"""The powers that roll for something other than damage, and the ways out of them."""

from collections.abc import Callable
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, largest, repeat, sure
from rpgkit.rules import (
    GAME_MASTER,
    Between,
    Erratum,
    Label,
    RpgkitError,
    Ruling,
    Term,
    phrase,
    reason,
    rule,
)
from rpgkit.systems.variations.basics.abilities import FULL_TRACK, BaseFive, roll_value
from rpgkit.systems.variations.basics.resolution import (
    Adjustment,
    Amount,
    Combat,
    Dodge,
    Effect,
    Level,
    Result,
    Score,
    Target,
    best_roll,
    effect_dice,
    nearest,
    roll_under,
)
from rpgkit.systems.variations.basics.terms import Period
from rpgkit.systems.variations.combat.blows import WorksOn, unreliably
from rpgkit.systems.variations.lists.measures import control_target

Least = Annotated[int, Between(0, 20_000), Label("Relentless: at least")]
Excess = Annotated[Amount, Label("Points over the threshold")]
Maintained = Annotated[bool, Label("The attacker concentrates")]

_EXAMPLE = {"combat": 9, "dodge": 2, "level": 9}

WHOLE_STEPS = Ruling(
    "An adjusted value moves by whole steps only, so leftover points do nothing. The rulebook "
    "rounds both against the user and for the receiver. For a boost, the first is followed."
)
FIRST_TRY = Ruling("The first roll to break free has no bonus for time. Each later one gains +1.")
PSYCHIC_TO_HIT = Erratum(
    "Psychic Force counts the base of 6 twice in its chance to hit. "
    "The skill's own text is followed.",
    printed="6 + Combat − dodge",
    exact="Combat − dodge",
)


# Given as Combat and dodge, these stand for a power that needs no roll to hit.
SURE_HIT = 1000, -1000


def _aimed(
    to_hit: int | None, level: int, effect: Callable[[int], Effect], works_on: int | None
) -> Chance[Effect]:
    chance = landed = effect_dice(level).map(effect)
    if to_hit is not None and to_hit < SURE_HIT[0] - SURE_HIT[1]:
        chance = roll_under(to_hit).then(
            lambda roll: landed if roll.success else sure(Effect(False))
        )
    return unreliably(chance, works_on, Effect(False))


def _past(rolled: int, defence: int, least: int) -> int:
    """An effect's roll, less the defence that it meets."""
    points = max(rolled - defence, least)
    if points == rolled:
        reason("The effect rolls {rolled}.", rolled=rolled, of=())
    else:
        reason(
            "The effect rolls {rolled}, which the defence brings to {points}.",
            rolled=rolled,
            points=points,
            of=(),
        )
    return points


def _worth(amount: int) -> Effect:
    return Effect(amount > 0, max(amount, 0))


@rule(
    headline="success",
    chart="amount",
    symbols=("combat", "dodge"),
    example=_EXAMPLE | {"level": 5},
    rulings=[WHOLE_STEPS],
    upfront=["defence", "willing"],
)
def adjustment(
    combat: Combat,
    dodge: Dodge,
    level: Level,
    defence: Annotated[Amount, Label("Reality defence")] = 0,
    so_far: Annotated[Amount, Label("Points already adjusted")] = 0,
    raised: Annotated[Amount, Label("Ceiling raised by")] = 0,
    willing: bool = False,
    least: Least = 0,
    works_on: WorksOn = None,
) -> Chance[Effect]:
    """The roll, less reality defence, adds or takes creation points from one value. All uses
    together stay within the best possible roll. A point wears off each turn."""
    room = best_roll(level) + raised - so_far
    to_hit = None if willing else combat - dodge

    def adjust(rolled: int) -> Effect:
        points = _past(rolled, defence, least)
        if points > room:
            reason(
                "All uses together stay within the best roll, so only {n} counts.",
                n=max(room, 0),
                of=(),
            )
        return _worth(min(points, room))

    return _aimed(to_hit, level, adjust, works_on)


@rule(
    headline="success",
    chart="amount",
    symbols=("combat", "dodge"),
    example=_EXAMPLE | {"level": 6},
    upfront=["defence"],
)
def blindness(
    combat: Combat,
    dodge: Dodge,
    level: Level,
    defence: Annotated[Amount, Label("Sense defence")] = 0,
    least: Least = 0,
    works_on: WorksOn = None,
) -> Chance[Effect]:
    """The victim loses a sense for as many of their own actions as the roll, less the defence of
    that sense."""
    return _aimed(combat - dodge, level, lambda n: _worth(_past(n, defence, least)), works_on)


class Depth(Term):
    SURFACE = "surface", "Moi : déjà tenté, pensées de surface", "Ego: inclined, surface thoughts"
    DEEP = "deep", "Moi + 2 : indifférent, pensées cachées", "Ego + 2: indifferent, deep thoughts"
    MEMORY = "memory", "Moi + 4 : opposé, mémoire", "Ego + 4: opposed, memory"
    SUBCONSCIOUS = (
        "subconscious",
        "Moi + 6 : farouchement opposé, subconscient",
        "Ego + 6: fiercely opposed, subconscious",
    )


@rule(
    headline="success",
    chart="amount",
    symbols=("combat", "dodge"),
    example=_EXAMPLE | {"ego": 2},
    rulings=[PSYCHIC_TO_HIT],
    upfront=["depth", "defence"],
)
def psychic_force(
    combat: Combat,
    dodge: Dodge,
    level: Level,
    ego: Score,
    depth: Depth = Depth.SURFACE,
    secrecy: Annotated[Amount, Label("Added for secrecy")] = 0,
    defence: Annotated[Amount, Label("Psychic defence")] = 0,
    least: Least = 0,
    works_on: WorksOn = None,
) -> Chance[Effect]:
    """Compulsion, Inquisition and Transmission name their depth first. The roll, less psychic
    defence, must reach the victim's Ego plus 2 for each depth. The amount is what it has to
    spare."""
    threshold = reason(
        "To take hold, the effect must reach {total}",
        (phrase("will"), ego),
        (phrase("depth"), 2 * depth.rank),
        (phrase("secrecy"), secrecy),
    )

    def take_hold(rolled: int) -> Effect:
        excess = _past(rolled, defence, least) - threshold
        if excess >= 0:
            reason("It takes hold, with {n} to spare against any roll to resist.", n=excess, of=())
        else:
            reason("That is not enough.", of=())
        return Effect(excess >= 0, max(excess, 0))

    return _aimed(combat - dodge, level, take_hold, works_on)


@rule(title="Roll to break a psychic hold", headline="success", chart="margin", rulings=[FIRST_TRY])
def shake_off(
    ego_roll: Annotated[Target, Label("Ego roll")],
    excess: Excess = 0,
    tries: Annotated[Amount, Label("Earlier tries")] = 0,
    maintained: Maintained = False,
) -> Chance[Result]:
    """The victim rolls Ego, less what the force had to spare. Each step of time adds 1, unless the
    attacker keeps concentrating."""
    needed = reason(
        "Breaking the hold needs {total} or less",
        ("", ego_roll),
        (phrase("{n} that the force had to spare"), -excess),
        (phrase("earlier tries"), 0 if maintained else tries),
        rests_on=FIRST_TRY if tries else None,
    )
    return roll_under(needed)


class Freed(NamedTuple):
    after: Period | None


@rule(
    title="How long a psychic hold lasts",
    steps="Rolls",
    example={"ego": 2},
    rulings=[FIRST_TRY],
    summary_of=["shake_off", "resist"],
)
def psychic_hold(
    ego: Score, excess: Excess = 0, maintained: Maintained = False, base_five: BaseFive = False
) -> Chance[Freed]:
    """The victim tries after a second, an action, a turn, a minute, an hour and so on. These odds
    stop at a century, and a dash stands for longer."""
    periods, target = list(Period), roll_value(ego, base_five)

    def step(state: tuple[int, bool]) -> Chance[tuple[int, bool]]:
        tries = state[0]
        return shake_off(target, excess, tries, maintained).map(lambda r: (tries + 1, r.success))

    hold = repeat((0, False), step, until=lambda state: state[1] or state[0] == len(periods))
    return hold.map(lambda end: Freed(periods[end[0] - 1] if end[1] else None))


@rule(
    headline="success", chart="amount", symbols=("combat", "dodge"), example=_EXAMPLE | {"level": 5}
)
def paralysis(
    combat: Combat, dodge: Dodge, level: Level, brittle: bool = False, works_on: WorksOn = None
) -> Chance[Effect]:
    """The roll gives the boxes of the bonds, whose defence is the power's level. Until they are
    broken the victim cannot move or dodge."""

    def bind(rolled: int) -> Effect:
        boxes = min(rolled, 1) if brittle else rolled
        reason("The effect rolls {rolled}: bonds of {n:box|boxes}.", rolled=rolled, n=boxes, of=())
        return _worth(boxes)

    return _aimed(combat - dodge, level, bind, works_on)


class Effort(Term):
    HELD = "held", "Toujours retenu", "Still held"
    WHOLE_ACTION = "whole_action", "Libre, sans plus agir", "Free, with the action spent"
    HALF_ACTION = (
        "half_action",
        "Libre, avec une action partielle",
        "Free, with half an action left",
    )
    NO_TIME = "no_time", "Libre, avec toute son action", "Free, with the whole action left"


class Struggle(NamedTuple):
    effort: Effort
    boxes_left: int
    rolled: int = 0
    misfired: bool = False


def wrench(level: int, boxes: int, defence: int, at_first: int, least: int = 0) -> Chance[Struggle]:
    def result(rolled: int) -> Struggle:
        done = reason(
            "The bonds lose {total} of their {boxes:box|boxes}",
            (phrase("{n} rolled"), rolled),
            (phrase("their defence"), -defence),
            at_least=least,
            boxes=boxes,
            of=(),
        )
        if done >= 2 * max(at_first, boxes):
            return Struggle(Effort.NO_TIME, 0, rolled)
        if done >= max(at_first, boxes):
            return Struggle(Effort.HALF_ACTION, 0, rolled)
        effort = Effort.WHOLE_ACTION if done >= boxes else Effort.HELD
        return Struggle(effort, max(boxes - done, 0), rolled)

    return effect_dice(level).map(result)


@rule(
    title="Breaking a paralysis",
    chart="effort",
    steps="Actions",
    example={"level": 9, "boxes": 4, "defence": 5},
    summary_of=["damage", "break_free"],
)
def escape(
    level: Level, boxes: Annotated[int, Between(1, 1000, usual=(1, 12))], defence: Amount = 0
) -> Chance[Struggle]:
    """Each blow, less the bonds' defence, comes straight off their boxes. Filling all the original
    boxes at once leaves half an action, and twice as many takes no time."""
    if best_roll(level) <= defence:
        raise RpgkitError(
            "A damage level of {level} never gets past a defence of {defence}.",
            level=level,
            defence=defence,
        )
    return repeat(
        Struggle(Effort.HELD, boxes),
        lambda now: wrench(level, now.boxes_left, defence, boxes).map(
            lambda s: s._replace(rolled=0)
        ),
        until=lambda now: not now.boxes_left,
    )


class Complexity(Term):
    STILL = "still", "Immobile"
    SIMPLE = "simple", "Variations simples"
    COMPLEX = "complex", "Variations complexes"
    INTERACTING = "interacting", "Interactions multiples"


_GIVES_AWAY = {
    Complexity.STILL: 0,
    Complexity.SIMPLE: 1,
    Complexity.COMPLEX: 3,
    Complexity.INTERACTING: 5,
}


@rule(title="Seeing through a mirage", headline="success", chart="margin")
def mirage(
    perception: Annotated[Target, Label("Perception")],
    complexity: Complexity = Complexity.STILL,
    convincing: Annotated[Amount, Label("Points spent to convince")] = 0,
) -> Chance[Result]:
    """An onlooker rolls Perception, at up to +5 for a complex illusion and −2 for each point spent
    on making it convincing."""
    needed = reason(
        "Seeing through it needs {total} or less",
        ("", perception),
        (phrase("complexity"), _GIVES_AWAY[complexity]),
        (phrase("{n} for how convincing it is"), -2 * convincing, GAME_MASTER),
    )
    return roll_under(needed)


@rule(title="Metres off at the end of a leap", example={"combat": 8})
def leap_error(combat: Combat, modifier: Adjustment = 0) -> Chance[int]:
    """A leaper rolls Combat against a dodge of 0, and lands a metre away for each point of
    failure."""
    return roll_under(combat + modifier).map(lambda roll: largest(-roll.margin, 0))


@rule(title="Teleporting to a place barely seen", headline="success", example={"target": 6})
def blind_teleport(
    target: Target,
    haste: Annotated[int, Between(1, 3), Label("Penalty for haste")] = 1,
    trained: Annotated[bool, Label("With the teleporting skill")] = False,
) -> Chance[Result]:
    """With less than five minutes to learn the place, roll Discernment at −2, or the teleporting
    skill. The game master takes off 1 to 3 for haste. A failure goes nowhere."""
    return roll_under(target - haste - (0 if trained else 2))


class Change(Term):
    COSMETIC = "cosmetic", "Cosmétique"
    MINOR = "minor", "Mineure"
    MAJOR = "major", "Majeure"


@rule(
    headline="success",
    chart="amount",
    symbols=("combat", "dodge"),
    example=_EXAMPLE | {"level": 13, "vitality": 2},
    upfront=["change", "defence"],
)
def transformation(
    combat: Combat,
    dodge: Dodge,
    level: Level,
    vitality: Score,
    change: Change = Change.MAJOR,
    defence: Annotated[Amount, Label("Reality defence")] = 0,
    track: Annotated[int, Between(1, 10_000), Label("Boxes on the track")] = FULL_TRACK,
    so_far: Annotated[Amount, Label("Points already gathered")] = 0,
    least: Least = 0,
    works_on: WorksOn = None,
) -> Chance[Effect]:
    """The roll, less reality defence, must reach the target's whole wound track plus Vitality: half
    of that for a minor change, and a third for a cosmetic one. A cumulative power adds up its
    rolls."""
    threshold = nearest(track + vitality, 3 - change.rank)
    reason(
        "To transform, the effect must reach {n}: ({track} boxes + Vitality {vitality}) ÷ {share}.",
        n=threshold,
        track=track,
        vitality=vitality,
        share=3 - change.rank,
    )

    def transform(rolled: int) -> Effect:
        points = _past(rolled, defence, least)
        return Effect(so_far + points >= threshold, points)

    return _aimed(combat - dodge, level, transform, works_on)


@rule(title="Control roll", headline="success", chart="margin", example={"control": 8, "points": 9})
def control_roll(
    control: Annotated[Target, Label("Control")],
    points: Amount,
    reshaping: Annotated[bool, Label("To reshape a Conception")] = False,
) -> Chance[Result]:
    """A power that needs a skill roll takes −1 for each whole 3 points. Reshaping a Conception in
    one action takes −1 for each 3 points moved, or part of 3."""
    needed = control_target(control, points, reshaping)
    reason(
        "At −1 for each 3 of its {points} points, it needs {n} or less.", points=points, n=needed
    )
    return roll_under(needed)
