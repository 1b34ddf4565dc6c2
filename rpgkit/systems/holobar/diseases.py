"""Diseases: catching them, their course, and herbs."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, die, remembered, repeat, sure
from rpgkit.rules import (
    DAY,
    HOUR,
    MINUTE,
    WEEK,
    Between,
    Default,
    Label,
    Percent,
    Report,
    RpgkitError,
    Ruling,
    Term,
    phrase,
    reason,
    rule,
    translate,
)
from rpgkit.systems.holobar.resolution import (
    CRITICALS,
    CriticalOn01,
    Degree,
    Modifier,
    Modifiers,
    Multiplier,
    Result,
    Score,
    Skill,
    skill_roll,
    up_to_00,
)
from rpgkit.systems.holobar.settings import FUMBLES_FROM, HEALERS_PENALTY

STEP = 5
HEALER_CEILING = 40
HIGHEST_VIRULENCE = 1000
PENALTY_A_POINT = 5

Virulence = Annotated[int, Between(0, HIGHEST_VIRULENCE, usual=(5, 20))]
Living = Annotated[int, Between(1, 100, usual=(3, 18))]
Lost = Annotated[int, Between(0, 100), Label("Points lost")]

COURSE = Ruling(
    "Each interval, a fumble loses a point and adds 5 virulence, with no ceiling. CON or less "
    "takes off 5 virulence, up to CON × 5 changes nothing, and anything else loses a point. "
    "The roll uses the present CON. Virulence 0 is a cure, and a characteristic at 0 is death."
)
HEALER = Ruling(
    "The healer rolls after the patient. The odds of a whole illness stop a healer's fumbles at "
    "virulence 40, to stay finite. In play there is no ceiling."
)
ONE_LOSS = Ruling(
    "For the healer's penalty, a point lost in STR and CON together counts once: −5, not −10."
)


class Disease(Term):
    CHOLERA = "cholera", "Choléra"
    YELLOW_FEVER = "yellow_fever", "Fièvre jaune"
    LEPROSY = "leprosy", "Lèpre"
    PLAGUE = "plague", "Peste"
    PNEUMONIA = "pneumonia", "Pneumonie"
    RABIES = "rabies", "Rage"
    TETANUS = "tetanus", "Tétanos"


class Profile(NamedTuple):
    contagion: int
    wastes: tuple[str, ...]


PROFILES = {
    Disease.CHOLERA: Profile(45, ("strength", "constitution")),
    Disease.YELLOW_FEVER: Profile(70, ("strength", "constitution")),
    Disease.LEPROSY: Profile(15, ("appearance",)),
    Disease.PLAGUE: Profile(75, ("strength", "constitution")),
    Disease.PNEUMONIA: Profile(35, ("constitution",)),
    Disease.RABIES: Profile(60, ("intelligence",)),
    Disease.TETANUS: Profile(45, ("dexterity",)),
}


class Interval(Term):
    NONE = "none", "Pas d'effet", "No effect"
    WEEK = "week", "Chaque semaine", "Each week"
    DAY = "day", "Chaque jour", "Each day"
    HOUR = "hour", "Chaque heure", "Each hour"
    MINUTE = "minute", "Chaque minute", "Each minute"


_PACES = (20, Interval.MINUTE), (15, Interval.HOUR), (10, Interval.DAY), (1, Interval.WEEK)
_SECONDS = dict(zip(Interval, (0, WEEK, DAY, HOUR, MINUTE), strict=True))


class Change(Term):
    WORSENS = "worsens", "S'aggrave"
    WASTES = "wastes", "Perte d'un point", "Loses a point"
    HOLDS = "holds", "Stable"
    EASES = "eases", "Recule"


class Hardship(Term):
    NONE = "none", "Aucun"
    BY_LOSS = "by_loss", "Selon les points perdus", "By points lost"
    BY_VIRULENCE = "by_virulence", "Selon la virulence"


def usual_penalty() -> Hardship:
    return list(Hardship)[HEALERS_PENALTY.value]


Penalty = Annotated[Hardship, Label("Healer's penalty"), Default(usual_penalty)]


class Case(NamedTuple):
    virulence: int
    lost: int

    def after(self, change: Change) -> "Case":
        shift = {Change.WORSENS: STEP, Change.EASES: -STEP}.get(change, 0)
        loses = change in (Change.WORSENS, Change.WASTES)
        return Case(max(self.virulence + shift, 0), self.lost + loses)

    def treated(self, result: Result) -> "Case":
        virulence = {
            Degree.CRITICAL: 0,
            Degree.SUCCESS: max(self.virulence - STEP, 0),
            Degree.FAILURE: self.virulence,
            Degree.FUMBLE: self.virulence + STEP,
        }[result.degree]
        return Case(virulence, self.lost)


class Contagion(NamedTuple):
    caught: bool


@rule(headline="caught")
def contagion(disease: Disease = Disease.CHOLERA) -> Chance[Contagion]:
    """Each disease has its own chance of being caught. It starts with a virulence of 5."""
    most = PROFILES[disease].contagion
    reason("{disease} is caught on {most} or less.", disease=disease, most=most, of=())
    return die(100).bands((most, Contagion(True)), otherwise=Contagion(False))


@rule(title="Pace of a disease")
def illness_interval(virulence: Virulence = 5) -> Interval:
    """A disease strikes each week at virulence 5, each day at 10, each hour at 15 and each minute
    from 20."""
    for least, interval in _PACES:
        if virulence >= least:
            return interval
    return Interval.NONE


def interval_seconds(virulence: int) -> int:
    return _SECONDS[illness_interval(virulence)]


@rule(title="Virulence of a spirit")
def spirit_virulence(spirit_power: Score, victim_power: Score) -> int:
    """5 for a spirit with under half its victim's power, 10 from half, 15 from equal power and 20
    from double."""
    if spirit_power >= 2 * victim_power:
        return 20
    if spirit_power >= victim_power:
        return 15
    return 10 if 2 * spirit_power >= victim_power else 5


@remembered
def _struggle(constitution: int, multiplier: int, modifier: int) -> Chance[Change]:
    target = reason(
        "To lose nothing, the roll needs {total} or less",
        (
            phrase("{n} for CON {score} × {times}", score=constitution, times=multiplier),
            constitution * multiplier,
        ),
        (phrase("modifier"), modifier),
    )
    fumble = FUMBLES_FROM.value
    holds = min(target, fumble - 1)
    eases = min(constitution, holds)
    reason(
        "On {most} or less the disease eases, and on {fumbles} it worsens.",
        fumbles=up_to_00(fumble),
        most=eases,
        rests_on=COURSE,
    )
    return die(100).bands(
        (eases, Change.EASES),
        (holds, Change.HOLDS),
        (fumble - 1, Change.WASTES),
        otherwise=Change.WORSENS,
    )


@rule(
    title="One interval of illness",
    rulings=[
        COURSE,
        Ruling(
            "A modifier changes the roll to hold on. "
            "The disease still eases under CON, if that roll holds."
        ),
    ],
)
def illness_roll(
    constitution: Living,
    multiplier: Multiplier = 5,
    modifier: Modifier = 0,
) -> Chance[Change]:
    """Roll under CON × 5 to lose nothing, and under CON to make the disease ease. Poor rest or
    hygiene lowers the multiplier."""
    return _struggle(constitution, multiplier, modifier)


def hardship(case: Case, penalty: Hardship) -> int:
    """What an advanced or a virulent disease takes off the healer's skill."""
    if penalty is Hardship.BY_LOSS:
        return PENALTY_A_POINT * case.lost
    if penalty is Hardship.BY_VIRULENCE:
        for above, malus in (15, 50), (10, 25), (5, 10):
            if case.virulence > above:
                return malus
    return 0


@rule(
    title="Potions and herbs",
    headline="success",
    chart="degree",
    rulings=[HEALER, ONE_LOSS, CRITICALS],
    upfront=["virulence", "penalty"],
)
def treatment(
    skill: Skill,
    virulence: Virulence = 5,
    lost: Lost = 0,
    penalty: Penalty = Hardship.NONE,
    modifier: Modifiers = 0,
    critical_on_01: CriticalOn01 = True,
) -> Chance[Result]:
    """Once an interval, against a natural disease: a success takes off 5 virulence, a critical
    cures, and a fumble adds 5."""
    return skill_roll(skill, modifier - hardship(Case(virulence, lost), penalty), critical_on_01)


# A whole illness comes back to the same few rolls in hundreds of states.
_interval_roll, _herbs_roll = remembered(illness_roll), remembered(treatment)


class Recovery(NamedTuple):
    cured: bool
    points_lost: int


Other = Annotated[int | None, Between(1, 100), Label("Other characteristic hit, if not as CON")]


@rule(
    headline="cured",
    chart="points_lost",
    steps="Intervals",
    rulings=[COURSE, HEALER, CRITICALS],
    upfront=["virulence", "healer"],
    summary_of=["illness_roll", "treatment", "illness_interval", "endure"],
)
def illness(
    disease: Disease,
    constitution: Living,
    virulence: Virulence = 5,
    multiplier: Multiplier = 5,
    modifier: Modifier = 0,
    characteristic: Other = None,
    healer: Annotated[int | None, Between(0, 500), Label("Healer's skill")] = None,
    penalty: Penalty = Hardship.NONE,
    spirit: Annotated[bool, Label("Caused by a spirit")] = False,
    critical_on_01: CriticalOn01 = True,
) -> Chance[Recovery]:
    """The whole course of a disease, interval by interval, until a cure or death."""
    if spirit and healer is not None:
        raise RpgkitError("Herbs do nothing against a spirit. It must be driven out.")
    wastes = PROFILES[disease].wastes
    fatal = min(
        constitution if n == "constitution" else characteristic or constitution for n in wastes
    )

    def over(case: Case) -> bool:
        return not case.virulence or case.lost >= fatal

    def tend(case: Case) -> Chance[Case]:
        if healer is None or over(case):
            return sure(case)
        virulence = min(case.virulence, HIGHEST_VIRULENCE)
        herbs = _herbs_roll(healer, virulence, case.lost, penalty, 0, critical_on_01)
        tended = herbs.map(case.treated)
        ceiling = max(HEALER_CEILING, case.virulence)
        return tended.map(lambda now: Case(min(now.virulence, ceiling), now.lost))

    def interval(case: Case) -> Chance[Case]:
        present = constitution - case.lost * ("constitution" in wastes)
        return _interval_roll(present, multiplier, modifier).map(case.after).then(tend)

    course = repeat(Case(virulence, 0), interval, until=over)
    return course.map(lambda case: Recovery(case.lost < fatal, case.lost))


@rule(rulings=[COURSE, HEALER, CRITICALS], upfront=["healer", "virulence"])
def prognosis(
    disease: Disease,
    constitution: Living,
    healer: Annotated[Skill, Label("Healer's skill")] = 50,
    virulence: Virulence = 5,
    multiplier: Multiplier = 5,
    characteristic: Other = None,
    penalty: Penalty = Hardship.NONE,
    modifier: Modifier = 0,
    critical_on_01: CriticalOn01 = True,
) -> Report:
    """The chance to survive, with and without a healer, and how long the disease lasts."""
    rows = []
    for name, skill in ((translate("Alone"), None), (translate("With the healer"), healer)):
        course = illness(
            disease,
            constitution,
            virulence,
            multiplier,
            modifier,
            characteristic,
            skill,
            penalty,
            critical_on_01=critical_on_01,
        )
        seconds = course.mean_steps(lambda case: interval_seconds(case.virulence))
        lost = course.odds("points_lost").mean()
        rows.append((name, Percent(course.odds("cured").of(True)), seconds / DAY, lost))
    columns = "", translate("Survives"), translate("Days"), translate("Points lost")
    return Report(disease.label, columns, rows, translate("Days and points are averages."))
