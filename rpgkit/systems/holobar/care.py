"""Wounds and diseases at the table."""

from typing import Annotated

from rpgkit.chance import Roll
from rpgkit.rules import (
    Among,
    Default,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    rule,
    translate,
)
from rpgkit.systems.holobar.actions import Important, ticking
from rpgkit.systems.holobar.advice import outlook
from rpgkit.systems.holobar.character import (
    DREAM_SKILL,
    FIRST_AID_SKILL,
    HERBS_SKILL,
    Afterlife,
    AnySkill,
    Character,
    Illness,
    skill_called,
)
from rpgkit.systems.holobar.diseases import (
    COURSE,
    HEALER,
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
    spirit_virulence,
    treatment,
)
from rpgkit.systems.holobar.resolution import (
    CRITICALS,
    Circumstance,
    CriticalOn01,
    Modifier,
    Multiplier,
    Result,
    Score,
    circumstance_bonus,
)
from rpgkit.systems.holobar.scene import Scene
from rpgkit.systems.holobar.turns import Alive, Collapsed, Departed, Ill, Standing, cannot_stand
from rpgkit.systems.holobar.wounds import (
    AT_ZERO,
    EACH_ROUND,
    FIRST_AID,
    FULL_HIT_POINTS,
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
        old.changed(**case._asdict(), treated=treated, fresh=False) if i is old else i
        for i in who.illnesses
    ]
    return who.changed(
        characteristics=who.characteristics.changed(**wasted),
        illnesses=[illness for illness in illnesses if illness.virulence],
    )


def _infected(who: Character, illness: Illness) -> Character:
    if illness.disease in _diseases(who):
        raise RpgkitError("{name} already has this disease.", name=who.name)
    return who.changed(illnesses=(*who.illnesses, illness))


@rule(
    title="Take a wound",
    account="{who} takes a wound",
    rulings=[
        AT_ZERO,
        FULL_HIT_POINTS,
        Ruling(
            "Whoever faints from a major wound collapses with no roll, and wakes on the ground."
        ),
    ],
)
def wound(scene: Scene, who: Character, damage: Damage = 1) -> Scene | Turn[Scene]:
    """Take damage off the hit points. A major wound calls for a shock roll, if the character is
    still awake."""
    hurt = who.changed(hit_points=who.hit_points - damage, stabilised=who.stabilised and not damage)
    if not major_wound(damage, who.full_hit_points):
        return scene.having(hurt)
    if cannot_stand(hurt):
        return scene.having(hurt.changed(collapsed=True))
    note = translate("A major wound: roll to stay standing.")
    if not who.own_maximum:
        stand_in = translate("The {full} full hit points are a stand-in.", full=who.full_hit_points)
        note = f"{note} {stand_in}"
    return Turn(
        shock_roll(hurt.hit_points),
        lambda roll: scene.having(hurt.changed(collapsed=not roll.outcome.success)),
        note,
    )


@rule(title="Get up", account="{who} tries to get up")
def get_up(scene: Scene, who: Collapsed) -> Turn[Scene]:
    """A collapsed character can only crawl, until a shock roll succeeds in a later round."""
    return Turn(
        shock_roll(who.hit_points),
        lambda roll: scene.having(who.changed(collapsed=not roll.outcome.success)),
    )


def is_bleeding(who: Character) -> bool:
    return who.health is Health.COMA and not who.stabilised


@rule(title="End the round", account="The round ends", rulings=[FIRST_AID])
def end_round(scene: Scene) -> Scene:
    """Everyone in a coma loses a hit point, unless first aid has stopped it."""
    bleeding = filter(is_bleeding, scene.characters)
    return scene.having(*(who.changed(hit_points=who.hit_points - 1) for who in bleeding))


def _worst_hurt(scene: Scene) -> str | None:
    """Whom first aid goes to at first: someone who bleeds, or else the most wounded."""
    living = [who for who in scene.characters if who.health is not Health.DEAD]
    living.sort(key=lambda who: (not is_bleeding(who), who.hit_points - who.full_hit_points))
    return living[0].name if living else None


@rule(
    title="Give first aid",
    account="{who} gives first aid to {patient}",
    rulings=[FIRST_AID, EACH_ROUND, CRITICALS],
    upfront=["skill", "patient", "circumstance"],
)
def give_first_aid(
    scene: Scene,
    who: Standing,
    skill: Annotated[AnySkill, Default(lambda who: skill_called(who, FIRST_AID_SKILL))],
    patient: Annotated[Alive, Default(_worst_hurt)],
    important: Important = True,
    circumstance: Circumstance = Circumstance.NORMAL,
    critical_on_01: CriticalOn01 = True,
    modifier: Modifier = 0,
) -> Turn[Scene]:
    """Roll first aid, at −5 % for each of the patient's hit points below 0."""
    stable = scene.having(patient.changed(stabilised=patient.hit_points < 0))

    def apply(roll: Roll[Result]) -> Scene:
        after = stable if roll.outcome.success else scene
        return ticking(after, who, skill, roll.outcome) if important else after

    bonus = modifier + circumstance_bonus(circumstance)
    return Turn(
        first_aid(who.skill(skill), patient.hit_points, bonus, critical_on_01),
        apply,
        translate("As a stand-in, a success stops a coma from deepening."),
        reminders=[
            Reminder(
                translate("After a success, give back the hit points that you see fit."),
                heal.invite(who=patient.name, points=1),
            )
        ],
    )


@rule(
    account="{who} gets hit points back",
    rulings=[
        FIRST_AID,
        FULL_HIT_POINTS,
        Ruling("A collapsed character who is fully healed gets up with no roll."),
    ],
)
def heal(scene: Scene, who: Alive, points: Damage = 1) -> Scene:
    """Give back hit points, from care or from rest, up to the maximum."""
    healed = max(min(who.hit_points + points, who.full_hit_points), who.hit_points)
    whole = healed >= who.full_hit_points
    return scene.having(
        who.changed(
            hit_points=healed,
            stabilised=who.stabilised and healed < 0,
            collapsed=who.collapsed and not whole,
        )
    )


@rule(title="Dream at death", account="{who} dreams in death", rulings=[CRITICALS])
def last_dream(
    scene: Scene,
    who: Departed,
    skill: Annotated[AnySkill, Default(lambda who: skill_called(who, DREAM_SKILL))],
    critical_on_01: CriticalOn01 = True,
) -> Turn[Scene]:
    """A character who has just died rolls under their Dream skill."""

    def apply(roll: Roll[Result]) -> Scene:
        home = Afterlife.DREAMLANDS if roll.outcome.success else Afterlife.LANDS_OF_THE_DEAD
        return scene.having(who.changed(afterlife=home))

    return Turn(dream_roll(who.skill(skill), critical_on_01), apply)


@rule(title="Expose to a disease", account="{who} is exposed to {disease}")
def expose(scene: Scene, who: Alive, disease: Disease = Disease.CHOLERA) -> Turn[Scene]:
    """Roll to see whether a character catches a natural disease."""
    sick = scene.having(_infected(who, Illness(disease=disease, fresh=True)))

    def apply(roll: Roll[Contagion]) -> Scene:
        return sick if roll.outcome.caught else scene

    return Turn(contagion(disease), apply)


@rule(title="Possession by a spirit", account="A spirit of disease takes hold of {who}")
def possess(
    scene: Scene, who: Alive, disease: Disease = Disease.CHOLERA, spirit_power: Score = 10
) -> Scene:
    """A spirit of disease takes hold, with a virulence set by its power and its victim's."""
    virulence = spirit_virulence(spirit_power, who.characteristics.power)
    return scene.having(_infected(who, Illness(disease=disease, virulence=virulence, spirit=True)))


@rule(title="Drive out a spirit", account="A spirit of disease leaves {who}")
def drive_out(
    scene: Scene,
    who: Ill,
    disease: Annotated[Disease, Among(lambda who: [i.disease for i in who.illnesses if i.spirit])],
) -> Scene:
    """When the game master rules that a spirit is beaten, its disease ends."""
    return scene.having(who.changed(illnesses=[i for i in who.illnesses if i.disease != disease]))


@rule(
    title="Endure a disease",
    account="{who} fights against {disease}",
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
    who: Ill,
    disease: Annotated[Disease, Among(_diseases)],
    multiplier: Multiplier = 5,
    modifier: Modifier = 0,
) -> Turn[Scene]:
    """Roll one interval of a character's disease, and mark what it does on the sheet."""
    illness = _illness(who, disease)

    def apply(roll: Roll[Change]) -> Scene:
        case = Case(illness.virulence, illness.lost).after(roll.outcome)
        return scene.having(_with_case(who, illness, case, treated=False))

    harder = endure.invite(
        translate("Roll under CON × 3"),
        who=who.name,
        disease=disease,
        multiplier=3,
        modifier=modifier,
    )
    chance = illness_roll(who.characteristics.constitution, multiplier, modifier)
    return Turn(
        chance,
        apply,
        illness_interval(illness.virulence).label,
        lambda: outlook(who, illness, multiplier=multiplier, modifier=modifier),
        reminders=[Reminder(translate("Poor rest or hygiene makes this roll harder."), harder)]
        if multiplier > 3
        else [],
    )


@rule(
    title="Treat a disease",
    account="{who} treats {patient} for {disease}",
    rulings=[HEALER, CRITICALS],
    upfront=["patient", "disease", "circumstance"],
)
def treat(
    scene: Scene,
    who: Annotated[Standing, Label("Healer")],
    skill: Annotated[AnySkill, Default(lambda who: skill_called(who, HERBS_SKILL))],
    patient: Ill,
    disease: Annotated[Disease, Among(lambda patient: _diseases(patient))],
    penalty: Penalty = Hardship.NONE,
    important: Important = True,
    circumstance: Circumstance = Circumstance.NORMAL,
    critical_on_01: CriticalOn01 = True,
    modifier: Modifier = 0,
) -> Turn[Scene]:
    """Roll Potions and herbs against a patient's natural disease."""
    illness, value = _illness(patient, disease), who.skill(skill)
    if illness.spirit:
        raise RpgkitError("Herbs do nothing against a spirit. It must be driven out.")
    if illness.fresh:
        raise RpgkitError(
            "Herbs come after an interval. {name} must endure the first one.", name=patient.name
        )
    if illness.treated:
        raise RpgkitError(
            "Herbs were already tried in this interval. {name} must endure the next one first.",
            name=patient.name,
        )

    def apply(roll: Roll[Result]) -> Scene:
        case = Case(illness.virulence, illness.lost).treated(roll.outcome)
        after = scene.having(_with_case(patient, illness, case, treated=True))
        return ticking(after, who, skill, roll.outcome) if important else after

    bonus = modifier + circumstance_bonus(circumstance)
    return Turn(
        treatment(value, illness.virulence, illness.lost, penalty, bonus, critical_on_01),
        apply,
        advice=lambda: outlook(
            patient, illness, value + bonus, penalty=penalty, critical_on_01=critical_on_01
        ),
    )
