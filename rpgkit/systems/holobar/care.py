"""Wounds and diseases at the table."""

from typing import Annotated

from rpgkit.chance import Roll
from rpgkit.rules import Among, Label, Report, RpgkitError, Ruling, Turn, rule, translate
from rpgkit.systems.holobar.actions import Important, ticking
from rpgkit.systems.holobar.character import (
    AnySkill,
    Character,
    Illness,
    Scene,
    require_alive,
    require_awake,
    require_standing,
)
from rpgkit.systems.holobar.diseases import (
    COURSE,
    HEALER,
    PENALTY_A_POINT,
    PROFILES,
    Case,
    Change,
    Contagion,
    Disease,
    Hardship,
    Penalty,
    contagion,
    illness_interval,
    illness_roll,
    prognosis,
    spirit_virulence,
    treatment,
)
from rpgkit.systems.holobar.resolution import Modifier, Multiplier, Result, Score
from rpgkit.systems.holobar.wounds import (
    AT_ZERO,
    FIRST_AID,
    Damage,
    Health,
    dream_roll,
    first_aid,
    major_wound,
    shock_roll,
)


def _diseases(who: Character) -> list[Disease]:
    return [illness.disease for illness in who.illnesses]


def _illness(who: Character, disease: str) -> Illness:
    return next(illness for illness in who.illnesses if illness.disease == disease)


def _with_case(who: Character, old: Illness, case: Case, *, treated: bool) -> Character:
    """The patient once the disease has moved on. Virulence 0 is a cure."""
    wasted = {
        name: max(who.score(name) - (case.lost - old.lost), 0)
        for name in PROFILES[old.disease].wastes
    }
    illnesses = [
        old.changed(**case._asdict(), treated=treated) if i is old else i for i in who.illnesses
    ]
    return who.changed(
        characteristics=who.characteristics.changed(**wasted),
        illnesses=[illness for illness in illnesses if illness.virulence],
    )


def _infected(who: Character, illness: Illness) -> Character:
    require_alive(who)
    if illness.disease in _diseases(who):
        raise RpgkitError("{name} already has this disease.", name=who.name)
    return who.changed(illnesses=(*who.illnesses, illness))


@rule(title="Take a wound", rulings=[AT_ZERO])
def wound(scene: Scene, who: Character, damage: Damage = 1) -> Scene | Turn[Scene]:
    """Take damage off the hit points. A major wound calls for a shock roll, if the character is
    still awake."""
    hurt = who.changed(hit_points=who.hit_points - damage, stabilised=who.stabilised and not damage)
    if not major_wound(damage, who.full_hit_points) or hurt.health is not Health.WOUNDED:
        return scene.having(hurt)
    return Turn(
        shock_roll(hurt.hit_points),
        lambda roll: scene.having(hurt.changed(collapsed=not roll.outcome.success)),
        translate("A major wound: roll to stay standing."),
    )


@rule(title="Get up")
def get_up(scene: Scene, who: Character) -> Turn[Scene]:
    """A collapsed character can only crawl, until a shock roll succeeds in a later round."""
    require_awake(who)
    if not who.collapsed:
        raise RpgkitError("{name} has not collapsed.", name=who.name)
    return Turn(
        shock_roll(who.hit_points),
        lambda roll: scene.having(who.changed(collapsed=not roll.outcome.success)),
    )


def is_bleeding(who: Character) -> bool:
    return who.health is Health.COMA and not who.stabilised


@rule(title="End the round")
def end_round(scene: Scene) -> Scene:
    """Everyone in a coma loses a hit point, unless first aid has stopped it."""
    bleeding = filter(is_bleeding, scene.characters)
    return scene.having(*(who.changed(hit_points=who.hit_points - 1) for who in bleeding))


@rule(title="Give first aid", rulings=[FIRST_AID])
def give_first_aid(
    scene: Scene, who: Character, skill: AnySkill, patient: Character, important: Important = True
) -> Turn[Scene]:
    """Roll first aid, at −5 % for each of the patient's hit points below 0."""
    require_standing(who)
    require_alive(patient)
    stable = scene.having(patient.changed(stabilised=patient.hit_points < 0))

    def apply(roll: Roll[Result]) -> Scene:
        after = stable if roll.outcome.success else scene
        return ticking(after, who, skill, roll.outcome) if important else after

    return Turn(first_aid(who.skill(skill), patient.hit_points), apply)


@rule(
    rulings=[FIRST_AID, Ruling("A collapsed character who is fully healed gets up with no roll.")]
)
def heal(scene: Scene, who: Character, points: Damage = 1) -> Scene:
    """Give back hit points, from care or from rest, up to the maximum."""
    require_alive(who)
    healed = max(min(who.hit_points + points, who.full_hit_points), who.hit_points)
    whole = healed >= who.full_hit_points
    return scene.having(
        who.changed(
            hit_points=healed,
            stabilised=who.stabilised and healed < 0,
            collapsed=who.collapsed and not whole,
        )
    )


@rule(title="Dream at death")
def last_dream(scene: Scene, who: Character, skill: AnySkill) -> Turn[Scene]:
    """A character who has just died rolls under their Dream skill."""
    if who.health is not Health.DEAD:
        raise RpgkitError("{name} is still alive.", name=who.name)
    return Turn(dream_roll(who.skill(skill)), lambda _: scene)


@rule(title="Expose to a disease")
def expose(scene: Scene, who: Character, disease: Disease = Disease.CHOLERA) -> Turn[Scene]:
    """Roll to see whether a character catches a natural disease."""
    sick = scene.having(_infected(who, Illness(disease=disease)))

    def apply(roll: Roll[Contagion]) -> Scene:
        return sick if roll.outcome.caught else scene

    return Turn(contagion(disease), apply)


@rule(title="Possession by a spirit")
def possess(
    scene: Scene, who: Character, disease: Disease = Disease.CHOLERA, spirit_power: Score = 10
) -> Scene:
    """A spirit of disease takes hold, with a virulence set by its power and its victim's."""
    virulence = spirit_virulence(spirit_power, who.characteristics.power)
    return scene.having(_infected(who, Illness(disease=disease, virulence=virulence, spirit=True)))


def _outlook(
    who: Character,
    illness: Illness,
    healer: int | None = None,
    multiplier: int = 5,
    penalty: Hardship = Hardship.NONE,
) -> Report:
    others = [
        who.score(name) for name in PROFILES[illness.disease].wastes if name != "constitution"
    ]
    constitution, other = who.characteristics.constitution, min(others, default=None)
    # A prognosis counts losses from now on, so those of the past come off the healer's skill.
    skill = max((healer or 0) - PENALTY_A_POINT * illness.lost * (penalty is Hardship.BY_LOSS), 0)
    report = prognosis(
        illness.disease, constitution, skill, illness.virulence, multiplier, other, penalty
    )
    return Report(
        report.title, report.columns, report.rows[: 1 + (healer is not None)], report.note
    )


@rule(
    title="Endure a disease",
    rulings=[
        COURSE,
        Ruling(
            "Lost points stay lost after a cure. Lost CON lowers the full hit points, not the "
            "present ones."
        ),
    ],
)
def endure(
    scene: Scene,
    who: Character,
    disease: Annotated[Disease, Among(_diseases)],
    multiplier: Multiplier = 5,
    modifier: Modifier = 0,
) -> Turn[Scene]:
    """Roll one interval of a character's disease, and mark what it does on the sheet."""
    require_alive(who)
    illness = _illness(who, disease)

    def apply(roll: Roll[Change]) -> Scene:
        case = Case(illness.virulence, illness.lost).after(roll.outcome)
        return scene.having(_with_case(who, illness, case, treated=False))

    chance = illness_roll(who.characteristics.constitution, multiplier, modifier)
    return Turn(
        chance,
        apply,
        illness_interval(illness.virulence).label,
        lambda: _outlook(who, illness, multiplier=multiplier),
    )


@rule(title="Treat a disease", rulings=[HEALER])
def treat(
    scene: Scene,
    who: Annotated[Character, Label("Healer")],
    skill: AnySkill,
    patient: Character,
    disease: Annotated[Disease, Among(lambda patient: _diseases(patient))],
    penalty: Penalty = Hardship.NONE,
    important: Important = True,
) -> Turn[Scene]:
    """Roll Potions and herbs against a patient's natural disease."""
    require_standing(who)
    require_alive(patient)
    illness, value = _illness(patient, disease), who.skill(skill)
    if illness.spirit:
        raise RpgkitError("Herbs do nothing against a spirit. It must be driven out.")
    if illness.treated:
        raise RpgkitError(
            "Herbs were already tried in this interval. {name} must endure the next one first.",
            name=patient.name,
        )

    def apply(roll: Roll[Result]) -> Scene:
        case = Case(illness.virulence, illness.lost).treated(roll.outcome)
        after = scene.having(_with_case(patient, illness, case, treated=True))
        return ticking(after, who, skill, roll.outcome) if important else after

    chance = treatment(value, illness.virulence, illness.lost, penalty)
    return Turn(chance, apply, advice=lambda: _outlook(patient, illness, value, penalty=penalty))
