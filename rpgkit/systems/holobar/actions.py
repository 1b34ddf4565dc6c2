"""Rolls from a sheet."""

from functools import partial
from typing import Annotated, Any

from rpgkit.chance import Chance, Roll
from rpgkit.rules import (
    Addend,
    Among,
    ChosenBy,
    Default,
    Invitation,
    Label,
    Opposed,
    Record,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    event,
    is_heard,
    oneself,
    phrase,
    reason,
    rule,
    told_of,
    translate,
)
from rpgkit.systems.holobar.character import AnySkill, Character, Characteristic, skill_names
from rpgkit.systems.holobar.injuries import after_first_aid, under_first_aid
from rpgkit.systems.holobar.people import UpToDate, roll_due
from rpgkit.systems.holobar.resolution import (
    ADVANTAGE,
    BLANK_CELLS,
    CRITICALS,
    FIFTHS,
    FUMBLES,
    HIGHEST_SKILL,
    Circumstance,
    Degree,
    Multiplier,
    Resisted,
    Result,
    Score,
    characteristic_roll,
    circumstance_bonus,
    long_contest,
    resistance,
    skill_contest,
)
from rpgkit.systems.holobar.retries import (
    LAST_RETRY,
    MOST_RETRIES,
    PENALTIES,
    Failures,
    Pace,
    retry_advice,
    retry_price,
)
from rpgkit.systems.holobar.rolling import (
    RULED,
    SUPPORT,
    TICKS,
    CriticalRule,
    Helper,
    Important,
    Situation,
    SkillTerms,
    Support,
    SupportingSkill,
    Terms,
    attempt_at,
    attempted,
    conditions,
    nearest_skill,
    old_fumble,
    result_of,
    ticking,
    under_skill,
)
from rpgkit.systems.holobar.scene import AT_ONCE, STILL_OPEN, Attempt, Fumble, Scene
from rpgkit.systems.holobar.settings import CRITICAL_ON_01
from rpgkit.systems.holobar.wording import passed, tell_die, tell_score


class Contest(Record):
    long: Annotated[bool, Label("A long contest")] = False
    withdraws: Annotated[
        bool,
        Label("The opponent cuts it short", own="If it is a long contest, you cut it short"),
        ChosenBy("target"),
    ] = False
    important: Important = True


USUAL_TERMS, ONE_ROLL = Terms(), Contest()


def _burden(who: Character, harder: Invitation | None) -> list[Reminder]:
    """The rulebook says that a load hinders, but not by how much."""
    if not who.overloaded:
        return []
    text = translate("{name} is overloaded, which may hinder a physical feat.", name=who.name)
    return [Reminder(text, harder)]


def _one_step_harder(move: Any, circumstance: Circumstance, **given: Any) -> Invitation | None:
    if circumstance is Circumstance.VERY_HARD:
        return None
    harder = list(Circumstance)[circumstance.rank - 1]
    offer: Invitation = move.invite(translate("Roll at −10 %"), circumstance=harder, **given)
    return offer


def _haste(failures: int) -> Addend:
    return phrase("{n} for haste"), retry_price(failures).modifier


def _tell_the_table() -> None:
    """What the players may know of the resistance table, whoever they face."""
    reason(
        "Equal scores need 50 or less, and each point of difference is worth 5.",
        of=(),
        rests_on=BLANK_CELLS,
    )


def _resisted(
    scene: Scene, who: Character, chance: Chance[Resisted], harder: Invitation | None
) -> Turn[Scene]:
    def apply(roll: Roll[Resisted]) -> Scene:
        tell_die(who, roll, passed(roll.outcome.success))
        return scene

    return Turn(chance, apply, reminders=_burden(who, harder))


@rule(
    title="Use a skill",
    account="{who} uses {skill}",
    headline="success",
    chart="degree",
    rulings=[FUMBLES, CRITICALS, TICKS, SUPPORT, AT_ONCE],
    upfront=["skill", "circumstance"],
)
def use_skill(
    scene: Scene,
    who: Character,
    skill: AnySkill,
    circumstance: Situation = Circumstance.NORMAL,
    helper: Helper = None,
    support: SupportingSkill = None,
    failures: Annotated[Failures, Label("Hasty retries")] = 0,
    terms: SkillTerms = USUAL_TERMS,
) -> Turn[Scene]:
    """Roll under a skill of the sheet. At an important moment a success ticks the skill for
    experience; from {expert_from} %, only a critical does."""
    if failures and who.line(skill).fumbled:
        raise RpgkitError("{name} fumbled, and cannot try this again.", name=who.name)
    changes = conditions(circumstance, terms)
    value, bonus = who.skill(skill), sum(change[1] for change in changes)
    attempt = attempt_at(who, skill, bonus, terms).changed(hasty=failures)
    harder = use_skill.invite(
        translate("Roll at −10 %"),
        who=who.name,
        skill=skill,
        circumstance=circumstance,
        helper=helper,
        support=support,
        failures=failures,
        terms=dict(terms) | {"modifier": terms.modifier - 10},
    )
    backing, on_01 = Support(scene, who, helper, support), terms.critical_on_01
    return Turn(
        under_skill(who, skill, *changes, _haste(failures), on_01=on_01, backing=backing),
        lambda roll: attempted(scene, attempt, result_of(who, roll)),
        advice=lambda: retry_advice(min(max(value + bonus, 0), HIGHEST_SKILL)),
        reminders=old_fumble(who, skill) + _burden(who, harder),
        throwers=backing.throwers,
    )


@rule(
    title="Try again",
    account="{attempt} tries again",
    headline="success",
    chart="degree",
    rulings=[
        PENALTIES,
        LAST_RETRY,
        STILL_OPEN,
        Ruling("A retry keeps its circumstances, but not the help of a supporting roll."),
        Ruling("Each pace keeps its own count: a slow retry pays no penalty for earlier haste."),
        Ruling(
            "The prices of a retry are for skill rolls. Whether a contest or a roll under a "
            "characteristic may be made again is for the game master to say."
        ),
    ],
    upfront=["pace", "attempt"],
)
def retry(
    scene: Scene, pace: Pace = Pace.SLOW, *, attempt: Annotated[Attempt, Label("Who")]
) -> Turn[Scene]:
    """Try a skill roll that just failed again, in twice the time or at a growing penalty."""
    if attempt.too_late(scene):
        raise RpgkitError("{reason}", reason=attempt.none_open())
    if not attempt.may_go_on(pace):
        raise RpgkitError(
            "{name} has tried again {count} times at this pace, and can go no further with it.",
            name=attempt.who,
            count=MOST_RETRIES,
        )
    who: Character = scene[attempt.who]
    changes: list[Addend] = [(phrase("{n} as before"), attempt.modifier)]
    patient = scene[attempt.patient] if attempt.patient else None
    under = partial(under_first_aid, patient) if patient else under_skill
    if pace is Pace.SLOW:
        again = attempt.changed(slow=attempt.slow + 1)
        time = retry_price(again.slow, pace).time
        reason("It takes {time} times as long as the first attempt.", time=time, of=())
    else:
        again = attempt.changed(hasty=attempt.hasty + 1)
        changes.append(_haste(again.hasty))
    return Turn(
        under(who, attempt.rolled, *changes, on_01=attempt.critical_on_01),
        lambda roll: attempted(scene, again, result_of(who, roll)),
        reminders=[after_first_aid(patient)] if patient else [],
    )


@rule(
    title="Use a characteristic", account="{who} rolls under {characteristic}", rulings=[CRITICALS]
)
def use_characteristic(
    scene: Scene,
    who: UpToDate,
    characteristic: Characteristic = Characteristic.STRENGTH,
    multiplier: Annotated[Multiplier, RULED] = 3,
    critical_on_01: CriticalRule = True,
) -> Turn[Scene]:
    """Roll under a characteristic of the sheet, times a multiplier."""
    score = tell_score(who, characteristic, who.score(characteristic))
    fumbled = Fumble(who=who.name).opened_in(scene)
    harder = use_characteristic.invite(
        translate("Lower the multiplier"),
        who=who.name,
        characteristic=characteristic,
        multiplier=multiplier - 1,
        critical_on_01=critical_on_01,
    )
    with told_of(who):
        chance = characteristic_roll(score, multiplier, critical_on_01)
    return Turn(
        chance,
        lambda roll: fumbled if result_of(who, roll).degree is Degree.FUMBLE else scene,
        reminders=_burden(who, harder if multiplier > 1 else None),
    )


@rule(
    title="Overcome a resistance",
    account="{who} tries to overcome a resistance",
    rulings=[ADVANTAGE],
)
def overcome(
    scene: Scene,
    who: UpToDate,
    characteristic: Characteristic = Characteristic.STRENGTH,
    passive: Annotated[Score, RULED] = 10,
    circumstance: Situation = Circumstance.NORMAL,
) -> Turn[Scene]:
    """Set a characteristic of the sheet against whatever resists it."""
    score = tell_score(who, characteristic, who.score(characteristic))
    _tell_the_table()
    with told_of(who):
        chance = resistance(score, passive, circumstance_bonus(circumstance))
    harder = _one_step_harder(
        overcome, circumstance, who=who.name, characteristic=characteristic, passive=passive
    )
    return _resisted(scene, who, chance, harder)


@rule(
    title="Duel of characteristics",
    account="{who} sets {characteristic} against {target}'s {target_characteristic}",
    rulings=[ADVANTAGE],
    upfront=["characteristic", "target", "target_characteristic"],
)
def duel(
    scene: Scene,
    who: UpToDate,
    characteristic: Characteristic = Characteristic.STRENGTH,
    *,
    target: Annotated[str, Opposed(), Unless(oneself), Unless(roll_due)],
    target_characteristic: Annotated[
        Characteristic, Default(lambda characteristic: characteristic), RULED
    ],
    circumstance: Situation = Circumstance.NORMAL,
) -> Turn[Scene]:
    """Set one character's characteristic against another's, such as strength against strength."""
    other: Character = scene[target]
    mine = tell_score(who, characteristic, who.score(characteristic))
    theirs = tell_score(other, target_characteristic, other.score(target_characteristic))
    _tell_the_table()
    harder = _one_step_harder(
        duel,
        circumstance,
        who=who.name,
        characteristic=characteristic,
        target=target,
        target_characteristic=target_characteristic,
    )
    with told_of((who, other)):
        chance = resistance(mine, theirs, circumstance_bonus(circumstance))
    return _resisted(scene, who, chance, harder)


@rule(
    title="Oppose someone",
    account="{who} sets {skill} against {target}'s {target_skill}",
    rulings=[
        FIFTHS,
        TICKS,
        ADVANTAGE,
        SUPPORT,
        Ruling("A long contest takes two. If the opponent cuts it short, one roll settles it."),
    ],
    upfront=["skill", "target", "target_skill", "contest.long"],
)
def oppose(
    scene: Scene,
    who: Character,
    skill: AnySkill,
    target: Annotated[str, Opposed(), Unless(oneself)],
    target_skill: Annotated[
        str,
        Among(lambda scene, target: skill_names(scene[target])),
        Default(lambda scene, target, skill: nearest_skill(scene[target], skill)),
        Label("Target skill", own="Your skill"),
        ChosenBy("target"),
    ],
    circumstance: Situation = Circumstance.NORMAL,
    helper: Helper = None,
    support: SupportingSkill = None,
    contest: Contest = ONE_ROLL,
) -> Turn[Scene]:
    """Set one character's skill against another's, in one roll or in a long contest."""
    if support and helper == target:
        raise RpgkitError("Choose someone other than {name}.", name=target)
    other: Character = scene[target]
    long = contest.long and not contest.withdraws
    check = long_contest if long else skill_contest
    mine = tell_score(who, skill, who.skill(skill))
    theirs = tell_score(other, target_skill, other.skill(target_skill))
    reason("Each skill is divided by 5, for the resistance table.", of=())
    _tell_the_table()
    backing, bonus = Support(scene, who, helper, support), circumstance_bonus(circumstance)

    def main(more: int) -> Chance[Any]:
        with told_of((who, other)):
            return check(mine, theirs, bonus + more)

    def apply(roll: Roll[Any]) -> Scene:
        won = roll.outcome.won if long else roll.outcome.success
        if not long:
            tell_die(who, roll, passed(won))
        elif is_heard() and len(roll.kept) > 1:
            reason(
                "Both roll until only one succeeds: {mine} for {name}, {theirs} for {other}.",
                name=who,
                other=other,
                mine=roll.kept[-2],
                theirs=roll.kept[-1],
                of=(),
            )
        event(
            "{name} has the better of {other}.",
            name=who if won else other,
            other=other if won else who,
        )
        # In a single roll, the passive side throws no die, and so learns nothing.
        if not contest.important or not (won or long):
            return scene
        winner, used = (who, skill) if won else (other, target_skill)
        return ticking(scene, winner, used, Result(Degree.SUCCESS))

    sides = {"who": who.name, "skill": skill, "target": target, "target_skill": target_skill}
    harder = _one_step_harder(
        oppose, circumstance, **sides, helper=helper, support=support, contest=dict(contest)
    )
    return Turn(
        backing.before(main, CRITICAL_ON_01.value),
        apply,
        reminders=_burden(who, harder),
        throwers={translate("Opponent"): target} | backing.throwers,
    )
