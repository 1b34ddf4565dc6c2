"""Wounds, first aid and death at the table."""

from functools import partial
from typing import Annotated

from rpgkit.chance import Chance, Roll
from rpgkit.rules import (
    Addend,
    Default,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    event,
    phrase,
    reason,
    rule,
    translate,
)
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
)
from rpgkit.systems.holobar.rolling import (
    CONSENT,
    SUPPORT,
    AidTerms,
    CareTerms,
    CriticalRule,
    Helper,
    NamedSkill,
    Situation,
    Support,
    SupportingSkill,
    attempt_at,
    attempted,
    conditions,
    declined,
    old_fumble,
    require_skill,
    result_of,
    ticking,
    under_skill,
)
from rpgkit.systems.holobar.scene import Fumble, Scene
from rpgkit.systems.holobar.wording import passed, tell_die
from rpgkit.systems.holobar.wounds import (
    AT_ZERO,
    EACH_ROUND,
    FIRST_AID,
    FULL_HIT_POINTS,
    Damage,
    coma_term,
    dream_roll,
    first_aid,
    major_wound,
    shock_roll,
)

USUAL_CARE = CareTerms()


@rule(
    title="Take a wound",
    account="{who} must withstand {damage} damage",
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
    is_major = major_wound(damage, who.full_hit_points)
    reason(
        "A major wound takes half of {full} full hit points: {verdict}.",
        full=who.full_hit_points,
        verdict=phrase("this is one") if is_major else phrase("this is less"),
        of=who,
        rests_on=None if who.own_maximum else FULL_HIT_POINTS,
    )
    if not is_major:
        return scene.having(body.tell_state(who, hurt))
    if cannot_stand(hurt):
        return scene.having(body.tell_state(who, body.fallen(hurt)))

    def apply(roll: Roll[Result]) -> Scene:
        tell_die(who, roll, passed(roll.outcome.success))
        if not roll.outcome.success:
            return scene.having(body.tell_state(who, body.fallen(hurt)))
        event("{name} stays standing.", name=who)
        return scene.having(hurt)

    return Turn(shock_roll(hurt.hit_points), apply, throwers={"": who.name})


@rule(title="Get up", account="{who} tries to get up", rulings=[body.BACK_UP])
def get_up(scene: Scene, who: Collapsed) -> Turn[Scene]:
    """A collapsed character can only crawl, until a shock roll succeeds. They have one try in
    each later round."""
    if who.just_fell:
        reason("The round of the fall ends first.", of=())
    later = scene.passing(body.ROUND) if who.just_fell else scene
    now: Character = later[who.name]

    def apply(roll: Roll[Result]) -> Scene:
        tell_die(who, roll, passed(roll.outcome.success))
        if roll.outcome.success:
            return later.having(body.tell_state(now, body.risen(now)))
        event("{name} stays on the ground.", name=who)
        return later.having(now.changed(tried_this_round=True))

    return Turn(shock_roll(who.hit_points), apply, confirm=warning(scene, later))


def _plain_patient(scene: Scene) -> str | None:
    """The only one who is dying or, with nobody dying, the only one who is hurt."""
    hurt = (c for c in scene.characters if c.hit_points < c.full_hit_points and not dead(c))
    in_need = scene.dying or [who.name for who in hurt]
    return in_need[0] if len(in_need) == 1 else None


def under_first_aid(
    patient: Character,
    who: Character,
    skill: str,
    *changes: Addend,
    on_01: bool,
    backing: Support | None = None,
) -> Chance[Result]:
    check, coma = partial(first_aid, hit_points=patient.hit_points), coma_term(patient.hit_points)
    return under_skill(
        who, skill, *changes, on_01=on_01, backing=backing, check=check, counted=coma
    )


def after_first_aid(patient: Character) -> Reminder:
    text = translate("After a success, give back the hit points that you see fit.")
    return Reminder(text, heal.invite(who=patient.name, points=1))


@rule(
    title="Give first aid",
    account="{who} gives first aid to {patient}",
    headline="success",
    chart="degree",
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
    terms: AidTerms = USUAL_CARE,
) -> Turn[Scene]:
    """Roll first aid, at −5 % for each of the patient's hit points below 0. On the dying, each
    carer has one try a round. On anyone else, a retry has its usual price."""
    used = require_skill(who, skill)
    if refusal := declined(scene, patient, terms):
        return refusal
    if patient.dying and (objection := has_tried(who)):
        raise RpgkitError("{reason}", reason=objection)
    changes, backing = conditions(circumstance, terms), Support(scene, who, helper, support)
    chance = under_first_aid(
        patient, who, used, *changes, on_01=terms.critical_on_01, backing=backing
    )
    if patient.dying:
        reason("A success stops the coma from deepening.", of=(), rests_on=FIRST_AID)

    def apply(roll: Roll[Result]) -> Scene:
        result = result_of(who, roll)
        if not patient.dying:
            attempt = attempt_at(who, used, sum(change[1] for change in changes), terms)
            return attempted(scene, attempt.changed(patient=patient.name), result)
        if result.success:
            event("{name} is no longer dying.", name=patient)
        else:
            event("{name} is still dying.", name=patient)
        after = scene.having(
            who.changed(tried_this_round=True), patient.changed(stabilised=roll.outcome.success)
        )
        if roll.outcome.degree is Degree.FUMBLE:
            return Fumble(who=who.name, final=False).opened_in(after)
        return ticking(after, who, used, roll.outcome) if terms.important else after

    return Turn(
        chance,
        apply,
        reminders=[after_first_aid(patient), *([] if patient.dying else old_fumble(who, used))],
        throwers=backing.throwers,
    )


@rule(
    account="{who} is healed for {points} HP",
    rulings=[
        FIRST_AID,
        FULL_HIT_POINTS,
        Ruling("A collapsed character who is fully healed gets up with no roll."),
    ],
    actor="",
)
def heal(scene: Scene, who: Alive, points: Damage = 1) -> Scene:
    """Give back hit points, from care or from rest, up to the maximum."""
    return scene.having(body.tell_state(who, body.healed(who, points)))


@rule(
    title="Dream at death",
    account="{who} tries to reach the Dreamlands",
    headline="success",
    chart="degree",
    rulings=[CRITICALS],
)
def last_dream(
    scene: Scene,
    who: Departed,
    skill: Annotated[NamedSkill, Default(lambda who: skill_called(who, DREAM_SKILL))],
    critical_on_01: CriticalRule = True,
) -> Turn[Scene]:
    """A character who has just died rolls under their Dream skill."""

    def apply(roll: Roll[Result]) -> Scene:
        if result_of(who, roll).success:
            event("{name}'s spirit settles in the Dreamlands.", name=who)
            return scene.having(who.changed(afterlife=Afterlife.DREAMLANDS))
        event("{name}'s spirit goes to the lands of the dead.", name=who)
        return scene.having(who.changed(afterlife=Afterlife.LANDS_OF_THE_DEAD))

    def dreaming(value: int, modifier: int, critical_on_01: bool) -> Chance[Result]:
        return dream_roll(value + modifier, critical_on_01)

    chance = under_skill(who, require_skill(who, skill), on_01=critical_on_01, check=dreaming)
    return Turn(chance, apply)
