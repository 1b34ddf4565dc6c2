"""How Holobar's sheet and table are laid out, and what each click opens."""

from collections.abc import Iterator
from typing import Any

from rpgkit.rules import (
    Derived,
    Field,
    Gauge,
    Glance,
    Group,
    Invitation,
    Listed,
    Reminder,
    Report,
    Rule,
    Tag,
    translate,
)
from rpgkit.systems.holobar import actions, care, experience, studies, turns
from rpgkit.systems.holobar.character import (
    DREAM_SKILL,
    FIRST_AID_SKILL,
    HERBS_SKILL,
    Character,
    Characteristic,
    Illness,
    skill_called,
    skill_names,
)
from rpgkit.systems.holobar.diseases import PROFILES, illness_interval
from rpgkit.systems.holobar.movement import journey, tactical_movement
from rpgkit.systems.holobar.retries import Pace
from rpgkit.systems.holobar.scene import Attempt, Scene
from rpgkit.systems.holobar.wounds import FAINTING, Health

MOST_ACTIONS = 9


def _use(who: Character, line: Any) -> Invitation:
    return actions.use_skill.invite(who=who, skill=line.name)


def _read(who: Character, scroll: Any) -> Invitation | None:
    return None if scroll.ruined else studies.study_papyrus.invite(who=who, scroll=scroll.name)


def _sprint(who: Character) -> str:
    scores = who.characteristics
    stride = tactical_movement(scores.strength, scores.constitution, who.load, who.metres)
    if stride.encumbered:
        return translate("Overloaded")
    return translate(
        "{metres} m for {rounds} rounds", metres=stride.sprinting, rounds=stride.rounds_of_sprint
    )


def _stand_ins(who: Character) -> str:
    """The figures of this sheet that the source does not give."""
    if who.own_maximum:
        return translate("Full magic points")
    return translate("Full hit points and magic points")


SHEET = (
    Group(
        "Characteristics",
        Field(
            "characteristics",
            opens=lambda who, name: actions.use_characteristic.invite(who=who, characteristic=name),
        ),
    ),
    Group("Skills", Field("skills", opens=_use)),
    Group(
        "Health",
        Field("hit_points", maximum=lambda who: who.full_hit_points),
        Field("magic_points", maximum=lambda who: who.characteristics.power),
        Derived("Stand-ins", _stand_ins),
        Derived("State", lambda who: who.health),
        Field("collapsed"),
        Field("stabilised"),
        Field("illnesses", opens=lambda who, ill: care.endure.invite(who=who, disease=ill.disease)),
        Field("afterlife"),
    ),
    Group(
        "Magic",
        Field("magic_skills", opens=_use),
        Field("papyri", opens=_read),
        Field("spirits"),
        Field("magic_dice"),
    ),
    Group(
        "Gear",
        Field("items"),
        Derived("Load", lambda who: who.load),
        Field("metres"),
        Derived("Sprint", _sprint),
    ),
    Group("Progress", Field("tied_points"), Field("free_points")),
    Group(
        "Character",
        Field("name"),
        Field("calling"),
        Field("rival"),
        Field("racial_maximum"),
        Field("maxima"),
        Field("own_maximum"),
    ),
    Group("Notes", Field("notes")),
)


def _sick_list(scene: Scene) -> Report | None:
    rows = [
        (who.name, ill.disease, ill.virulence, illness_interval(ill.virulence))
        for who in scene.characters
        if not turns.dead(who)
        for ill in who.illnesses
    ]
    columns = translate("Name"), translate("Disease"), translate("Virulence"), translate("Pace")
    return Report("", columns, rows) if rows else None


# Holobar has no shared pool, so the top bar's group is empty.
BOARD = (Group("At a glance"), Group("Diseases", Derived("Illnesses", _sick_list)))


def moment(scene: Scene) -> str:
    dying = [who.name for who in scene.characters if care.is_bleeding(who)]
    return translate("Dying: {names}", names=", ".join(dying)) if dying else ""


def glance(scene: Scene, who: Character) -> Glance:
    tags = [] if who.health is Health.UNHURT else [Tag(who.health.label, "bad")]
    if who.health is Health.COMA and who.stabilised:
        tags.append(Tag(translate("Stabilised"), "good"))
    tags += [Tag(illness.disease.label, "bad") for illness in who.illnesses]
    if who.overloaded:
        tags.append(Tag(translate("Overloaded")))
    return Glance(
        side=translate("Rivals") if who.rival else translate("The party"),
        line=who.afterlife.label if who.afterlife and turns.dead(who) else who.calling.label,
        tags=tags,
        gauges=[
            Gauge("hit_points", who.hit_points, who.full_hit_points, "good"),
            Gauge("magic_points", who.magic_points, who.characteristics.power, "good"),
        ],
        down=bool(turns.cannot_stand(who)),
    )


def sheet_actions(scene: Scene, who: Character) -> list[Invitation]:
    """The table leaves out those that the character may not make just now."""
    moves: list[Rule[..., Any]] = [actions.use_skill, actions.oppose, actions.overcome, care.wound]
    if who.hit_points < who.full_hit_points:
        moves.append(care.heal)
    if skill_called(who, FIRST_AID_SKILL):
        moves.append(care.give_first_aid)
    if who.illnesses:
        moves.append(care.endure)
    if who.magic_skills:
        moves.append(studies.spend_week)
    if who.tied_points or who.free_points:
        moves.append(experience.raise_skill)
    if not who.spending:
        moves.append(experience.award_points)
    return [move.invite(who=who) for move in moves[:MOST_ACTIONS]]


def scene_actions(scene: Scene) -> list[Invitation]:
    """A round matters only while someone is dying."""
    moves: list[Rule[..., Any]] = [care.expose, care.possess, journey, experience.award_points]
    if any(map(care.is_bleeding, scene.characters)):
        moves.insert(0, care.end_round)
    return [move.invite() for move in moves]


def _best_at(scene: Scene, spellings: tuple[str, ...], patient: Character) -> dict[str, Any]:
    """`who` and `skill` for the best carer on their feet, from the patient's side if possible."""
    carers = [
        (who.rival == patient.rival, who.skill(skill), {"who": who, "skill": skill})
        for who in scene.characters
        if not turns.cannot_stand(who) and (skill := skill_called(who, spellings))
    ]
    return max(carers, key=lambda carer: carer[:2])[2] if carers else {}


def _treatable(illness: Illness) -> bool:
    return not (illness.spirit or illness.fresh or illness.treated)


def _care_for(scene: Scene, who: Character) -> Iterator[Invitation]:
    if care.is_bleeding(who) and (carer := _best_at(scene, FIRST_AID_SKILL, who)):
        label = translate("First aid for {name}", name=who.name)
        yield care.give_first_aid.invite(label, **carer, patient=who)
    if who.health is Health.DOWN:
        yield care.get_up.invite(translate("{name} gets up", name=who.name), who=who)
    if not turns.no_last_dream(who) and (dream := skill_called(who, DREAM_SKILL)):
        yield care.last_dream.invite(who=who, skill=dream)
    for illness in filter(_treatable, who.illnesses):
        if not turns.dead(who) and (healer := _best_at(scene, HERBS_SKILL, who)):
            label = translate("Herbs for {name}", name=who.name)
            yield care.treat.invite(label, **healer, patient=who, disease=illness.disease)


def _can_retry(scene: Scene, last: Attempt) -> bool:
    return not last.fumbled and any(
        who.name == last.who and last.rolled in skill_names(who) and not turns.cannot_stand(who)
        for who in scene.characters
    )


def prompts(scene: Scene) -> list[Invitation]:
    offers = [care.end_round.invite()] if any(map(care.is_bleeding, scene.characters)) else []
    if scene.last_attempt and _can_retry(scene, scene.last_attempt):
        offers.append(actions.retry.invite(translate("Try again, slowly"), pace=Pace.SLOW))
        offers.append(actions.retry.invite(translate("Try again, at a penalty"), pace=Pace.HASTY))
    return offers + [offer for who in scene.characters for offer in _care_for(scene, who)]


def reminders(scene: Scene) -> list[Reminder]:
    found = []
    if (last := scene.last_attempt) and last.fumbled:
        text = translate("{name} fumbled: say what goes wrong. There is no retry.", name=last.who)
        found.append(Reminder(text))
    for who in scene.characters:
        if turns.dead(who):
            continue
        if turns.senseless(who) and not care.is_bleeding(who):
            text = translate("{name} wakes only with care or a long rest.", name=who.name)
            waking = care.heal.invite(who=who, points=FAINTING + 1 - who.hit_points)
            found.append(Reminder(text, waking))
        if who.spending:
            text = translate("Once {name} has spent the points, erase the ticks.", name=who.name)
            found.append(Reminder(text, experience.erase_ticks.invite(who=who)))
        for illness in who.illnesses:
            if illness.spirit:
                text = translate("A spirit holds {name} until it is beaten.", name=who.name)
                found.append(
                    Reminder(text, care.drive_out.invite(who=who, disease=illness.disease))
                )
    return found


def catalogue() -> list[Listed]:
    return [
        Listed(
            disease.label,
            translate(
                "Caught {chance} times in 100. It wastes: {wasted}.",
                chance=profile.contagion,
                wasted=", ".join(Characteristic(name).label for name in profile.wastes),
            ),
            "illnesses",
            Illness(disease=disease, fresh=True),
        )
        for disease, profile in PROFILES.items()
    ]
