"""Diseases at the table."""

from functools import partial
from typing import Annotated, Any, NamedTuple

from rpgkit.chance import Roll
from rpgkit.rules import (
    Among,
    Default,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Term,
    Turn,
    event,
    phrase,
    reason,
    rule,
    spend,
    told_of,
    translate,
)
from rpgkit.systems.holobar.advice import outlook
from rpgkit.systems.holobar.body import tell_state
from rpgkit.systems.holobar.character import (
    HERBS_SKILL,
    Character,
    Characteristic,
    Illness,
    skill_called,
)
from rpgkit.systems.holobar.diseases import (
    COURSE,
    HEALER,
    ONE_LOSS,
    PROFILES,
    Case,
    Change,
    Disease,
    Hardship,
    Penalty,
    contagion,
    hardship,
    illness_interval,
    illness_roll,
    interval_seconds,
    spirit_virulence,
    treatment,
    usual_penalty,
)
from rpgkit.systems.holobar.downtime import warning
from rpgkit.systems.holobar.people import Alive, Ill, Possessed, dead
from rpgkit.systems.holobar.resolution import (
    CRITICALS,
    Circumstance,
    Modifier,
    Multiplier,
    Result,
    Score,
)
from rpgkit.systems.holobar.rolling import (
    CONSENT,
    RULED,
    SUPPORT,
    CareTerms,
    Helper,
    NamedSkill,
    Situation,
    Support,
    SupportingSkill,
    conditions,
    declined,
    require_skill,
    result_of,
    ticking,
    under_skill,
)
from rpgkit.systems.holobar.scene import Scene
from rpgkit.systems.holobar.settings import CRITICAL_ON_01
from rpgkit.systems.holobar.wording import duration, tell_die

IN_ORDER = Ruling(
    "The rolls against diseases are made in the order in which they come due. One that is due "
    "comes before herbs, before a spirit is driven out, and before any use of a characteristic. "
    "When a healer's fumble quickens a disease, its new interval starts then."
)

EACH_INTERVAL = Ruling(
    "When several intervals have gone by at once, each still has its roll of herbs, just after "
    "the patient's."
)
WORN_OUT = Ruling(
    "A spirit's disease eases like any other, and if its virulence falls to 0 the spirit has lost "
    "its hold."
)


class HerbTerms(CareTerms):
    penalty: Annotated[Penalty, RULED] = Hardship.NONE


def _table_terms() -> HerbTerms:
    return HerbTerms(critical_on_01=CRITICAL_ON_01.value, penalty=usual_penalty())


USUAL_HERBS = HerbTerms()


class Ending(Term):
    CURED = "cured", "Guérison"


class Contact(Term):
    """What the journal calls the outcome of an exposure."""

    CAUGHT = "caught", "Contractée"
    SPARED = "spared", "Pas de contagion"

    @property
    def caught(self) -> bool:
        return self is Contact.CAUGHT


_CHANGES = {
    Change.WORSENS: phrase("the disease worsens"),
    Change.WASTES: phrase("a point is lost"),
    Change.HOLDS: phrase("nothing is lost"),
    Change.EASES: phrase("the disease eases"),
}


def _diseases(who: Character) -> list[Disease]:
    return [illness.disease for illness in who.illnesses]


def _spirits(who: Character) -> list[Disease]:
    return [illness.disease for illness in who.illnesses if illness.spirit]


def _illness(who: Character, disease: str) -> Illness:
    return next(illness for illness in who.illnesses if illness.disease == disease)


def soonest(who: Character) -> Illness:
    """The illness whose roll comes first."""
    return min(who.illnesses, key=lambda illness: illness.time_left)


def _tell_course(who: Character, old: Illness, virulence: int) -> None:
    if virulence == old.virulence:
        reason("The virulence stays at {now}.", now=virulence, of=())
        return
    reason("The virulence goes from {was} to {now}.", was=old.virulence, now=virulence, of=())
    if not virulence:
        event("{name} is cured of {disease}.", name=who, disease=old.disease)
    elif virulence < old.virulence:
        event("{name} is better: the virulence falls to {now}.", name=who, now=virulence)
    else:
        event("{name} is worse: the virulence rises to {now}.", name=who, now=virulence)


def _with_case(who: Character, old: Illness, case: Case, **changes: Any) -> Character:
    """The patient once the disease has moved on. Virulence 0 is a cure."""
    wasted = {}
    if loss := case.lost - old.lost:
        for score in map(Characteristic, PROFILES[old.disease].wastes):
            terms = ("", who.score(score)), ("", -loss)
            wasted[score.value] = reason(
                "{score} falls to {total}", *terms, at_least=0, score=score, of=who
            )
        event(
            "{name} loses a point in {scores}.", name=who, scores=tuple(map(Characteristic, wasted))
        )
    elif case.virulence == old.virulence:
        event("{name} is no better, and no worse.", name=who)
    _tell_course(who, old, case.virulence)
    new = old.changed(**case._asdict(), **changes, fresh=False)
    illnesses = [new if illness is old else illness for illness in who.illnesses]
    after = who.changed(
        characteristics=who.characteristics.changed(**wasted),
        illnesses=[illness for illness in illnesses if illness.virulence],
    )
    return tell_state(who, after)


def _infected(who: Character, illness: Illness) -> Character:
    if illness.disease in _diseases(who):
        raise RpgkitError("{name} already has this disease.", name=who.name)
    return who.changed(illnesses=(*who.illnesses, illness))


class Exposure(NamedTuple):
    spared: bool

    @property
    def caught(self) -> bool:
        return not self.spared


@rule(
    title="Expose to a disease",
    account="{who} tries not to catch {disease}",
    headline="spared",
    actor="",
)
def expose(scene: Scene, who: Alive, disease: Disease = Disease.CHOLERA) -> Turn[Scene]:
    """Roll to see whether a character catches a natural disease."""
    sick = scene.having(_infected(who, Illness(disease=disease, fresh=True)))

    def apply(roll: Roll[Exposure]) -> Scene:
        tell_die(who, roll, phrase("caught") if roll.outcome.caught else phrase("spared"))
        if roll.outcome.spared:
            return scene
        event("{name} falls ill.", name=who)
        return sick

    # To be spared is the success, as the journal and the count of luck see it.
    chance = contagion(disease).map(lambda roll: Exposure(not roll.caught))
    return Turn(chance, apply, tell=lambda it: Contact.CAUGHT if it.caught else Contact.SPARED)


@rule(title="Possession by a spirit", account="A spirit of disease takes hold of {who}", actor="")
def possess(
    scene: Scene, who: Alive, disease: Disease = Disease.CHOLERA, spirit_power: Score = 10
) -> Scene:
    """A spirit of disease takes hold, with a virulence set by its power and its victim's."""
    virulence = spirit_virulence(spirit_power, who.characteristics.power)
    reason(
        "A spirit of POW {spirit}, in a victim of POW {victim}, has a virulence of {virulence}.",
        spirit=spirit_power,
        victim=who.characteristics.power,
        virulence=virulence,
        of=who,
    )
    event("{name} falls ill, with a virulence of {virulence}.", name=who, virulence=virulence)
    return scene.having(_infected(who, Illness(disease=disease, virulence=virulence, spirit=True)))


@rule(
    title="Drive out a spirit",
    account="A spirit of disease leaves {who}",
    rulings=[IN_ORDER],
    actor="",
)
def drive_out(
    scene: Scene,
    who: Possessed,
    disease: Annotated[Disease, Among(_spirits), Default(lambda who: _spirits(who)[0])],
) -> Scene:
    """When the game master rules that a spirit is beaten, its disease ends."""
    event("{name} is cured of {disease}.", name=who, disease=disease)
    return scene.having(who.changed(illnesses=[i for i in who.illnesses if i.disease != disease]))


@rule(
    title="Endure a disease",
    account="{who} fights against {disease}",
    rulings=[
        COURSE,
        IN_ORDER,
        WORN_OUT,
        Ruling(
            "Lost points stay lost after a cure. Lost CON lowers the full hit points, not the "
            "present ones."
        ),
    ],
    downtime=True,
)
def endure(
    scene: Scene,
    who: Ill,
    disease: Annotated[Disease, Among(_diseases), Default(lambda who: soonest(who).disease)],
    multiplier: Annotated[Multiplier, RULED] = 5,
    modifier: Annotated[Modifier, RULED] = 0,
) -> Turn[Scene]:
    """Roll one interval of a character's disease, and mark what it does on the sheet. If the roll
    is not due yet, the rest of the interval goes by first."""
    wait, first = _illness(who, disease).time_left, soonest(who)
    if first.time_left < wait:
        raise RpgkitError("The roll against {disease} comes first.", disease=first.disease.label)
    if ahead := scene.until_roll(who, _illness(who, disease)):
        spend(1, "{time} of waiting", time=duration(ahead))
    later = scene.spending(who.name, wait) if wait > 0 else scene
    patient: Character = later[who.name]
    if dead(patient):
        raise RpgkitError("Without first aid, {name} will not live that long.", name=who.name)
    illness = _illness(patient, disease)
    case = Case(illness.virulence, illness.lost)

    def apply(roll: Roll[Change]) -> Scene:
        tell_die(who, roll, _CHANGES[roll.outcome])
        after, since = case.after(roll.outcome), -illness.time_left
        late = not later.until_roll(patient, illness.changed(**after._asdict(), seconds=since))
        return later.having(
            _with_case(patient, illness, after, treated=False, seconds=since, late=late)
        )

    harder = endure.invite(
        translate("Roll under CON × 3"),
        who=who.name,
        disease=disease,
        multiplier=3,
        modifier=modifier,
    )
    pace = illness_interval(illness.virulence)
    reason("A virulence of {now} sets the pace: {pace}.", now=illness.virulence, pace=pace, of=())
    with told_of(who):
        chance = illness_roll(who.characteristics.constitution, multiplier, modifier)
    return Turn(
        chance,
        apply,
        advice=lambda: outlook(who, illness, multiplier=multiplier, modifier=modifier),
        tell=lambda change: change if case.after(change).virulence else Ending.CURED,
        reminders=[Reminder(translate("Poor rest or hygiene makes this roll harder."), harder)]
        if multiplier > 3
        else [],
        confirm=warning(scene, later),
    )


def why_no_herbs(scene: Scene, patient: Character, illness: Illness) -> str:
    if illness.spirit:
        return translate("Herbs do nothing against a spirit. It must be driven out.")
    if illness.fresh:
        return translate(
            "Herbs come after an interval. {name} must endure the first one.", name=patient.name
        )
    if illness.treated:
        return translate(
            "Herbs were already tried in this interval. {name} must endure the next one first.",
            name=patient.name,
        )
    if not (illness.late or scene.until_roll(patient, soonest(patient))):
        return translate("{name} must first make the roll that is due.", name=patient.name)
    return ""


def _treatable(scene: Scene, patient: Character) -> Disease:
    return min(patient.illnesses, key=lambda i: bool(why_no_herbs(scene, patient, i))).disease


@rule(
    title="Treat a disease",
    account="{who} treats {patient} for {disease}",
    headline="success",
    chart="degree",
    rulings=[HEALER, ONE_LOSS, IN_ORDER, EACH_INTERVAL, CRITICALS, SUPPORT, CONSENT],
    upfront=["patient", "disease", "circumstance"],
)
def treat(
    scene: Scene,
    who: Annotated[Character, Label("Healer")],
    skill: Annotated[NamedSkill, Default(lambda who: skill_called(who, HERBS_SKILL))],
    patient: Ill,
    disease: Annotated[Disease, Among(lambda patient: _diseases(patient)), Default(_treatable)],
    circumstance: Situation = Circumstance.NORMAL,
    helper: Helper = None,
    support: SupportingSkill = None,
    terms: Annotated[HerbTerms, Default(_table_terms)] = USUAL_HERBS,
) -> Turn[Scene]:
    """Roll Potions and herbs against a patient's natural disease."""
    illness, used = _illness(patient, disease), require_skill(who, skill)
    if objection := why_no_herbs(scene, patient, illness):
        raise RpgkitError("{reason}", reason=objection)
    if refusal := declined(scene, patient, terms):
        return refusal
    case, value = Case(illness.virulence, illness.lost), who.skill(used)

    def apply(roll: Roll[Result]) -> Scene:
        now = case.treated(result_of(who, roll))
        quickens = interval_seconds(now.virulence) < interval_seconds(case.virulence)
        # Late herbs were given as the interval began, so the time since then still counts.
        seconds = 0 if quickens and not illness.late else illness.seconds
        after = scene.having(_with_case(patient, illness, now, treated=True, seconds=seconds))
        return ticking(after, who, used, roll.outcome) if terms.important else after

    changes, on_01 = conditions(circumstance, terms), terms.critical_on_01
    backing, penalty = Support(scene, who, helper, support), terms.penalty
    bonus = sum(change[1] for change in changes)
    gravity = phrase("{n} for the gravity of the case"), -hardship(case, penalty)
    check = partial(treatment, virulence=case.virulence, lost=case.lost, penalty=penalty)
    return Turn(
        under_skill(
            who, used, *changes, on_01=on_01, backing=backing, check=check, counted=gravity
        ),
        apply,
        advice=lambda: outlook(
            patient, illness, value + bonus, penalty=penalty, critical_on_01=on_01
        ),
        throwers=backing.throwers,
    )
