"""The moves of getting better, and of letting time go by."""

from collections.abc import Collection
from fractions import Fraction
from math import ceil
from typing import Annotated, Any, NamedTuple

from rpgkit.chance import Roll, sure
from rpgkit.rules import (
    HOUR,
    Between,
    Default,
    EvenIfOut,
    Helping,
    Label,
    Reminder,
    Ruling,
    TimeSpan,
    Turn,
    Unless,
    event,
    phrase,
    reason,
    rule,
    translate,
)
from rpgkit.systems.galactique.ageing import (
    APART,
    NIGHT,
    NIGHTS,
    REST,
    SECONDS,
    SEQUENCE,
    SLEEP,
    WORK,
    Activity,
    duration,
    effort_a_point,
    worst_damage,
)
from rpgkit.systems.galactique.character import Character
from rpgkit.systems.galactique.owners import GAME_MASTERS
from rpgkit.systems.galactique.resolution import Characteristic
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.settings import MACHINE_AID
from rpgkit.systems.galactique.terms import Discipline, Skill
from rpgkit.systems.galactique.thresholds import (
    evasion_of,
)
from rpgkit.systems.galactique.turns import Living, past_waking
from rpgkit.systems.galactique.wounds import Fever, Severity, Unit, convalescence, infection

Hours = Annotated[int, Between(1, 100_000, usual=(1, 48)), TimeSpan()]
SomeHours = Annotated[
    int | None, Between(1, 100_000, usual=(1, 48)), TimeSpan(), Label("Hours, if cut short")
]


class Rested(NamedTuple):
    """A convalescence, as the journal keeps it."""

    severity: Severity
    time: Fraction
    unit: Unit


def lasting(time: Fraction, unit: Unit, hours: int | None) -> int:
    """The seconds of a rest: the hours that are given, or else all of it, in whole sequences."""
    return hours * HOUR if hours else max(ceil(time * SECONDS[unit] / SEQUENCE), 1) * SEQUENCE


def each(unit: Unit) -> Any:
    return (phrase("each hour"), phrase("each day"), phrase("each week"))[unit.rank]


def _medicine(doctor: Character | None) -> int:
    return doctor.learned(Skill.MEDICINE) if doctor else 0


def _best_of(people: Collection[Character], who: Character) -> Character | None:
    allies = (c for c in people if c.allegiance is who.allegiance and not past_waking(c))
    best = min(allies, key=lambda ally: (-_medicine(ally), ally.name), default=None)
    return best if _medicine(best) else None


def _best_doctor(scene: Scene, who: Character) -> Character | None:
    return _best_of(scene.characters, who)


Doctor = Annotated[
    Character | None,
    Helping("Does {name} tend the patient?", yes="I tend them", no="Not now"),
    EvenIfOut(),
    Unless(past_waking),
    Default(_best_doctor),
]


def all_resting(
    scene: Scene, seconds: int, rest: Activity = REST, apart: Collection[str] = ()
) -> Scene:
    """The scene once everyone has rested, each under the best doctor of their side. Those who are
    `apart` have only each other."""
    away = [who for who in scene.characters if who.name in apart]
    here = [who for who in scene.characters if who.name not in apart]
    cares = {who.name: _medicine(_best_of(group, who)) for group in (away, here) for who in group}
    for care in sorted(set(cares.values())):
        patients = [name for name in cares if cares[name] == care]
        scene = scene.passing(seconds, rest._replace(care=care), only=patients)
    return scene


@rule(
    title="Risk an infection",
    account="{who} risks an infection",
    headline="fever",
    mishap=True,
    actor="",
)
def risk_infection(scene: Scene, who: Living) -> Turn[Scene]:
    """Roll the sheet's evasion for a patient who is badly kept. A fever lasts until they heal."""

    def apply(roll: Roll[Fever]) -> Scene:
        if not roll.outcome.fever:
            event("{name} escapes infection.", name=who)
            return scene
        event("{name} falls into a fever.", name=who)
        return scene.having(who.changed(fever=True))

    return Turn(infection(evasion_of(who)), apply)


@rule(
    account="{who} convalesces",
    downtime=True,
    rulings=[
        Ruling(
            "A rest that is cut short heals its share, and goes on later in the same hours, days "
            "or weeks. A coma ends with the first point healed."
        ),
        NIGHTS,
        APART,
    ],
)
def convalesce(
    scene: Scene,
    who: Living,
    doctor: Doctor = None,
    medibloc: Annotated[bool, GAME_MASTERS] = False,
    logimec: Annotated[bool, Label("Medical logimec"), GAME_MASTERS] = False,
    hours: SomeHours = None,
) -> Turn[Scene]:
    """Rest until all damage is healed, and see how long that takes."""
    endurance, worst = max(who.characteristics.endurance, 1), worst_damage(who)
    aid = MACHINE_AID.value if medibloc or logimec else 0
    pace = reason(
        "{name} heals at a rate of {total}",
        (Characteristic.ENDURANCE, endurance),
        (Skill.MEDICINE, _medicine(doctor), doctor or ()),
        (phrase("{n} for the medibloc"), aid * medibloc),
        (phrase("{n} for the logimec"), aid * logimec),
        name=who,
        of=who,
    )
    care, body = pace - endurance, (worst, who.resistance, endurance)
    rest = convalescence(*body, care, awareness=who.learned(Discipline.AWARENESS))
    if worst:
        left = who.damage - Fraction(who.timers.healing, effort_a_point(who))
        time = rest.time * max(left, Fraction(0)) / worst
        unmovable = max(rest.unmovable_for - (rest.time - time), Fraction(0))
        rest = rest._replace(time=time, unmovable_for=unmovable)
    seconds = lasting(rest.time, rest.unit, hours)
    if worst:
        reason(
            "{damage} damage for a resistance of {resistance} counts as “{severity}”, so the rate "
            "is for {unit}.",
            damage=worst,
            resistance=who.resistance,
            severity=rest.severity,
            unit=each(list(Unit)[rest.severity.rank]),
            of=who,
        )
        if who.learned(Discipline.AWARENESS) >= 2:
            reason(
                "Psi awareness shortens the rest from level 2 for shock, and from 4 for worse.",
                of=who,
            )
        reason(
            "Healing it all takes {time}.",
            time=duration(lasting(rest.time, rest.unit, None)),
            of=who,
        )
    event("{name} rests for {time}.", name=who, time=duration(seconds))
    after = scene.passing(seconds, REST._replace(care=care), only=[who.name])
    text = translate("Effort, cold, damp or hunger during this rest risk an infection.")
    risk = Reminder(text, risk_infection.invite(who=who.name))
    return Turn(
        sure(rest),
        lambda _: after,
        tell=lambda got: Rested(*got[:3]),
        reminders=[risk] if who.damage else [],
    )


@rule(title="A night's sleep", account="A night passes", rulings=[NIGHTS, APART])
def sleep(scene: Scene) -> Scene:
    """Everyone rests for eight hours, and gets back the Will that psi cost them."""
    reason("A night is eight hours of rest.", of=(), rests_on=NIGHTS)
    return all_resting(scene, NIGHT, SLEEP)


@rule(title="Let hours pass", account="Time goes by: {hours} h", rulings=[NIGHTS])
def pass_hours(scene: Scene, hours: Hours = 1) -> Scene:
    """Everyone goes about their business. Orders and prison terms run out, but nobody heals."""
    reason("These hours are no rest, so nobody heals.", of=())
    return scene.passing(hours * HOUR, WORK)
