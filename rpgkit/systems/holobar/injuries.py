"""Wounds, first aid and death at the table."""

from typing import Annotated

from rpgkit.chance import Roll
from rpgkit.rules import Default, Reminder, RpgkitError, Ruling, Turn, rule, translate
from rpgkit.systems.holobar import body
from rpgkit.systems.holobar.character import (
    DREAM_SKILL,
    FIRST_AID_SKILL,
    Afterlife,
    Character,
    skill_called,
)
from rpgkit.systems.holobar.downtime import warning
from rpgkit.systems.holobar.people import (
    Alive,
    Anyone,
    Collapsed,
    Departed,
    cannot_stand,
    dead,
    has_tried,
)
from rpgkit.systems.holobar.resolution import (
    CRITICALS,
    Circumstance,
    Degree,
    Result,
    circumstance_bonus,
)
from rpgkit.systems.holobar.rolling import (
    CONSENT,
    SUPPORT,
    CareTerms,
    CriticalRule,
    Helper,
    NamedSkill,
    Situation,
    Support,
    SupportingSkill,
    attempt_at,
    attempted,
    declined,
    old_fumble,
    require_skill,
    ticking,
)
from rpgkit.systems.holobar.scene import Fumble, Scene
from rpgkit.systems.holobar.wounds import (
    AT_ZERO,
    EACH_ROUND,
    FIRST_AID,
    FULL_HIT_POINTS,
    Damage,
    dream_roll,
    first_aid,
    major_wound,
    shock_roll,
)

USUAL_CARE = CareTerms()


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
    actor="",
)
def wound(scene: Scene, who: Anyone, damage: Damage = 1) -> Scene | Turn[Scene]:
    """Take damage off the hit points. A major wound calls for a shock roll, if the character is
    still awake."""
    hurt = body.hurt(who, damage)
    if not major_wound(damage, who.full_hit_points):
        return scene.having(hurt)
    if cannot_stand(hurt):
        return scene.having(body.fallen(hurt))
    note = translate("A major wound: roll to stay standing.")
    if not who.own_maximum:
        stand_in = translate("The {full} full hit points are a stand-in.", full=who.full_hit_points)
        note = f"{note} {stand_in}"
    return Turn(
        shock_roll(hurt.hit_points),
        lambda roll: scene.having(hurt if roll.outcome.success else body.fallen(hurt)),
        note,
        throwers={"": who.name},
    )


@rule(title="Get up", account="{who} tries to get up", rulings=[body.BACK_UP])
def get_up(scene: Scene, who: Collapsed) -> Turn[Scene]:
    """A collapsed character can only crawl, until a shock roll succeeds. They have one try in
    each later round."""
    later = scene.passing(body.ROUND) if who.just_fell else scene
    now: Character = later[who.name]
    up, still_down = body.risen(now), now.changed(tried_this_round=True)
    return Turn(
        shock_roll(who.hit_points),
        lambda roll: later.having(up if roll.outcome.success else still_down),
        translate("The round of the fall ends first.") if who.just_fell else "",
        confirm=warning(scene, later),
    )


def _plain_patient(scene: Scene) -> str | None:
    """The only one who is dying or, with nobody dying, the only one who is hurt."""
    hurt = (c for c in scene.characters if c.hit_points < c.full_hit_points and not dead(c))
    in_need = scene.dying or [who.name for who in hurt]
    return in_need[0] if len(in_need) == 1 else None


def after_first_aid(patient: Character) -> Reminder:
    text = translate("After a success, give back the hit points that you see fit.")
    return Reminder(text, heal.invite(who=patient.name, points=1))


@rule(
    title="Give first aid",
    account="{who} gives first aid to {patient}",
    rulings=[FIRST_AID, EACH_ROUND, CRITICALS, SUPPORT, CONSENT],
    upfront=["skill", "patient", "circumstance"],
)
def give_first_aid(
    scene: Scene,
    who: Character,
    skill: Annotated[NamedSkill, Default(lambda who: skill_called(who, FIRST_AID_SKILL))],
    patient: Annotated[Alive, Default(_plain_patient)],
    circumstance: Situation = Circumstance.NORMAL,
    helper: Helper = None,
    support: SupportingSkill = None,
    terms: CareTerms = USUAL_CARE,
) -> Turn[Scene]:
    """Roll first aid, at −5 % for each of the patient's hit points below 0. On the dying, each
    carer has one try a round. On anyone else, a retry has its usual price."""
    used = require_skill(who, skill)
    if refusal := declined(scene, patient, terms):
        return refusal
    if patient.dying and (reason := has_tried(who)):
        raise RpgkitError("{reason}", reason=reason)
    bonus, on_01 = terms.modifier + circumstance_bonus(circumstance), terms.critical_on_01
    backing, value = Support(scene, who, helper, support), who.skill(used)

    def apply(roll: Roll[Result]) -> Scene:
        if not patient.dying:
            attempt = attempt_at(who, used, bonus, terms).changed(patient=patient.name)
            return attempted(scene, attempt, roll.outcome)
        after = scene.having(
            who.changed(tried_this_round=True), patient.changed(stabilised=roll.outcome.success)
        )
        if roll.outcome.degree is Degree.FUMBLE:
            return Fumble(who=who.name, final=False).opened_in(after)
        return ticking(after, who, used, roll.outcome) if terms.important else after

    return Turn(
        backing.before(
            lambda more: first_aid(value, patient.hit_points, bonus + more, on_01), on_01
        ),
        apply,
        translate("As a stand-in, a success stops a coma from deepening."),
        reminders=[after_first_aid(patient), *([] if patient.dying else old_fumble(who, used))],
        throwers=backing.throwers,
    )


@rule(
    account="{who} gets hit points back",
    rulings=[
        FIRST_AID,
        FULL_HIT_POINTS,
        Ruling("A collapsed character who is fully healed gets up with no roll."),
    ],
    actor="",
)
def heal(scene: Scene, who: Alive, points: Damage = 1) -> Scene:
    """Give back hit points, from care or from rest, up to the maximum."""
    return scene.having(body.healed(who, points))


@rule(title="Dream at death", account="{who} dreams in death", rulings=[CRITICALS])
def last_dream(
    scene: Scene,
    who: Departed,
    skill: Annotated[NamedSkill, Default(lambda who: skill_called(who, DREAM_SKILL))],
    critical_on_01: CriticalRule = True,
) -> Turn[Scene]:
    """A character who has just died rolls under their Dream skill."""

    def apply(roll: Roll[Result]) -> Scene:
        home = Afterlife.DREAMLANDS if roll.outcome.success else Afterlife.LANDS_OF_THE_DEAD
        return scene.having(who.changed(afterlife=home))

    return Turn(dream_roll(who.skill(require_skill(who, skill)), critical_on_01), apply)
