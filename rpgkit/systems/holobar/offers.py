"""What the table offers: under Can do now, after a move, and as reminders."""

from collections.abc import Iterator
from typing import Any

from rpgkit.rules import Invitation, Reminder, Rule, Side, translate
from rpgkit.systems.holobar import (
    actions,
    downtime,
    experience,
    injuries,
    people,
    sickness,
    studies,
)
from rpgkit.systems.holobar.body import WAKING
from rpgkit.systems.holobar.character import (
    DREAM_SKILL,
    FIRST_AID_SKILL,
    HERBS_SKILL,
    Character,
    skill_called,
)
from rpgkit.systems.holobar.movement import journey
from rpgkit.systems.holobar.retries import Pace
from rpgkit.systems.holobar.scene import Fumble, Scene
from rpgkit.systems.holobar.settings import MAGIC_DIE_COST
from rpgkit.systems.holobar.wounds import Health

_MADE_ONCE = {
    *(injuries.wound, injuries.heal, injuries.get_up, injuries.give_first_aid, injuries.last_dream),
    *(downtime.end_round, downtime.pass_time, downtime.rest),
    *(sickness.expose, sickness.possess, sickness.drive_out, sickness.endure, sickness.treat),
    *(experience.award_party, experience.award_points, experience.erase_ticks),
    *(experience.raise_skill, experience.take_up_skill, experience.raise_characteristic),
    *(experience.learn_spirit, experience.buy_magic_die),
    *(studies.read_papyrus, studies.study_papyrus),
}


def sheet_actions(scene: Scene, who: Character) -> list[Invitation]:
    """Care comes early, and purchases last. The table leaves out those that the character may not
    make just now."""
    is_hurt, points = who.hit_points < who.full_hit_points, who.tied_points + who.free_points
    fitting: dict[Rule[..., Any], object] = {
        # The first is the one that choosing a character opens, so it must spend nothing.
        actions.use_skill: True,
        injuries.give_first_aid: skill_called(who, FIRST_AID_SKILL),
        sickness.endure: who.illnesses,
        injuries.heal: is_hurt,
        downtime.rest: is_hurt,
        injuries.wound: True,
        actions.oppose: True,
        actions.overcome: True,
        actions.duel: scene.opponents_of(who),
        studies.spend_week: who.magic_skills,
        experience.award_points: not who.spending and who.allegiance is Side.PARTY,
        experience.raise_skill: points,
        experience.take_up_skill: experience.untrained(who) and points >= experience.BEGINNER_PRICE,
        experience.raise_characteristic: who.free_points,
        experience.learn_spirit: who.free_points and not people.no_shaman(who),
        experience.buy_magic_die: who.free_points >= MAGIC_DIE_COST.value
        and not people.no_mage(who),
        experience.erase_ticks: who.spending,
    }
    return [move.invite(who=who) for move, fits in fitting.items() if fits]


def _rounds_count(scene: Scene) -> bool:
    return any(who.dying or who.health is Health.DOWN for who in scene.characters)


def scene_actions(scene: Scene) -> list[Invitation]:
    """A round matters only while someone is dying, or on the ground."""
    moves: list[Rule[..., Any]] = [downtime.end_round] if _rounds_count(scene) else []
    moves += [downtime.pass_time, sickness.expose, sickness.possess, journey]
    return [move.invite() for move in (*moves, experience.award_party)]


def _best_at(scene: Scene, spellings: tuple[str, ...], patient: Character) -> dict[str, Any]:
    """`who` and `skill` for the best carer who is free, from the patient's side if possible."""
    carers = [
        (who.rival == patient.rival, who.skill(skill), {"who": who, "skill": skill})
        for who in scene.by_name
        if not scene.why_out(who) and (skill := skill_called(who, spellings))
        if not (patient.dying and who.tried_this_round)
    ]
    return max(carers, key=lambda carer: carer[:2])[2] if carers else {}


def _care_for(scene: Scene, who: Character) -> Iterator[Invitation]:
    if who.dying and (carer := _best_at(scene, FIRST_AID_SKILL, who)):
        label = translate("First aid for {name}", name=who.name)
        yield injuries.give_first_aid.invite(label, **carer, patient=who)
    if who.health is Health.DOWN and not (who.tried_this_round or who.just_fell):
        yield injuries.get_up.invite(translate("{name} gets up", name=who.name), who=who)
    if not people.no_last_dream(who) and (dream := skill_called(who, DREAM_SKILL)):
        yield injuries.last_dream.invite(who=who, skill=dream)
    if people.dead(who) or not who.illnesses:
        return
    if not scene.until_roll(who, first := sickness.soonest(who)):
        label = translate("Due: {disease}, for {name}", name=who.name, disease=first.disease.label)
        yield sickness.endure.invite(label, who=who, disease=first.disease)
    for illness in who.illnesses:
        if not sickness.why_no_herbs(scene, who, illness) and (
            healer := _best_at(scene, HERBS_SKILL, who)
        ):
            label = translate("Herbs for {name}", name=who.name)
            yield sickness.treat.invite(label, **healer, patient=who, disease=illness.disease)


def _retries(scene: Scene) -> Iterator[Invitation]:
    for attempt in reversed(scene.attempts):
        if not scene.why_out(scene[name := attempt.who]):
            slowly = translate("{name} tries again, slowly", name=name)
            hastily = translate("{name} tries again, at a penalty", name=name)
            for pace, label in (Pace.SLOW, slowly), (Pace.HASTY, hastily):
                if attempt.may_go_on(pace):
                    yield actions.retry.invite(label, attempt=name, pace=pace)


def _purchases(who: Character) -> Iterator[Invitation]:
    """The least gain in each ticked skill, while an award is being spent."""
    if not who.spending or people.dead(who):
        return
    if who.tied_points + who.free_points >= (price := experience.skill_price()):
        for skill in (line.name for line in who.skills if line.ticked and not line.raised):
            label = translate(
                "{name}: +5 in {skill}, for 1 point"
                if price == 1
                else "{name}: +5 in {skill}, for {price} points",
                name=who.name,
                skill=skill,
                price=price,
            )
            yield experience.raise_skill.invite(label, who=who, skill=skill)


def prompts(scene: Scene) -> list[Invitation]:
    return [
        *([downtime.end_round.invite()] if _rounds_count(scene) else []),
        *_retries(scene),
        *(offer for who in scene.by_name for offer in _care_for(scene, who)),
        *(offer for who in scene.by_name for offer in _purchases(who)),
    ]


def next_move(scene: Scene, made: Rule[..., Any]) -> Invitation | None:
    """A plain roll keeps its panel. Any other move would be regretted if it were made twice, so
    the panel goes on to the care that someone needs, or back to a skill."""
    if made not in _MADE_ONCE:
        return None
    care = [offer for who in scene.by_name for offer in _care_for(scene, who)]
    urgent = [offer for offer in care if offer.rule is injuries.give_first_aid]
    return next(iter(urgent + care), actions.use_skill.invite())


def _mishap(fumble: Fumble) -> str:
    if fumble.final:
        return translate("{name} fumbled: say what goes wrong. There is no retry.", name=fumble.who)
    return translate("{name} fumbled: say what goes wrong.", name=fumble.who)


def reminders(scene: Scene) -> list[Reminder]:
    found = [Reminder(_mishap(fumble)) for fumble in scene.fumbles]
    for who in scene.by_name:
        if people.dead(who):
            continue
        if people.senseless(who) and not who.dying:
            text = translate("{name} wakes only with care or a long rest.", name=who.name)
            waking = injuries.heal.invite(who=who, points=WAKING - who.hit_points)
            found.append(Reminder(text, waking))
        if who.spending and any(line.ticked for line in who.skills):
            text = translate("Once {name} has spent the points, erase the ticks.", name=who.name)
            found.append(Reminder(text, experience.erase_ticks.invite(who=who)))
        for disease in (illness.disease for illness in who.illnesses if illness.spirit):
            text = translate("A spirit holds {name} until it is beaten.", name=who.name)
            freeing = sickness.drive_out.invite(who=who, disease=disease)
            found.append(Reminder(text, None if people.roll_due(who) else freeing))
    return found
