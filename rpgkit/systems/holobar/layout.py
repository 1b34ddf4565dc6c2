"""How Holobar's sheet and table are laid out, and what each click opens."""

from typing import Any

from rpgkit.rules import (
    DAY,
    Brief,
    Derived,
    Field,
    Gauge,
    Glance,
    Group,
    Invitation,
    Listed,
    Report,
    Side,
    Tag,
    translate,
)
from rpgkit.systems.holobar import actions, downtime, people, sickness, studies
from rpgkit.systems.holobar.character import Character, Characteristic, Illness, Item
from rpgkit.systems.holobar.diseases import PROFILES, illness_interval
from rpgkit.systems.holobar.movement import Cargo, tactical_movement
from rpgkit.systems.holobar.scene import Scene
from rpgkit.systems.holobar.wounds import Health


def _use(who: Character, line: Any) -> Invitation:
    return actions.use_skill.invite(who=who, skill=line.name)


def _read(who: Character, scroll: Any) -> Invitation | None:
    return None if scroll.ruined else studies.study_papyrus.invite(who=who, scroll=scroll.name)


def _sprint(who: Character) -> str | Tag:
    scores = who.characteristics
    stride = tactical_movement(scores.strength, scores.constitution, who.load, who.metres)
    if stride.encumbered:
        return Tag(translate("Overloaded"), "bad")
    return translate(
        "{metres} m for {rounds} rounds", metres=stride.sprinting, rounds=stride.rounds_of_sprint
    )


def _stand_ins(who: Character) -> str:
    """The figures of this sheet that the source does not give."""
    if who.own_maximum:
        return translate("full magic points are POW")
    return translate("full hit points come from CON and SIZ, and full magic points are POW")


def _measure(item: Item) -> str:
    """What an item's amount means, for its kind."""
    n = item.amount
    return {
        Cargo.ARMOUR: translate("protects for {n}", n=n),
        Cargo.WEAPON: translate("needs STR {n}", n=n),
        Cargo.CREATURE: translate("SIZ {n}", n=n),
        Cargo.COINS: translate("1 coin" if n == 1 else "{n} coins", n=n),
    }.get(item.cargo, translate("weighs {n}", n=n))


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
        Derived("State", lambda who: who.health),
        Field("collapsed"),
        Field("stabilised"),
        Field(
            "illnesses", opens=lambda who, ill: sickness.endure.invite(who=who, disease=ill.disease)
        ),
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
        Field("items", briefs=lambda who: [Brief(it.name, _measure(it)) for it in who.items]),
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
        Field("bystander"),
        Field("racial_maximum"),
        Field("maxima"),
        Field("own_maximum"),
        Derived("Stand-ins for missing rules", _stand_ins),
    ),
    Group("Notes", Field("notes")),
)


def _next_roll(scene: Scene, who: Character, illness: Illness) -> str:
    seconds = scene.until_roll(who, illness)
    return downtime.in_words(seconds) if seconds else translate("Due now")


def _sick_list(scene: Scene) -> Report | None:
    rows = [
        (who.name, i.disease, i.virulence, illness_interval(i.virulence), _next_roll(scene, who, i))
        for who in scene.by_name
        if not people.dead(who)
        for i in who.illnesses
    ]
    columns = translate("Name"), translate("Disease"), translate("Virulence"), translate("Pace")
    return Report("", (*columns, translate("Next roll")), rows) if rows else None


# Holobar has no shared pool, so the top bar's group is empty.
BOARD = (Group("At a glance"), Group("Diseases", Derived("Illnesses", _sick_list)))


def moment(scene: Scene) -> str:
    if dying := scene.dying:
        return translate("Dying: {names}", names=", ".join(dying))
    days = scene.clock.now // DAY
    return translate("Day {number}", number=days + 1) if days else ""


def _side(who: Character) -> str:
    if who.allegiance is Side.NEITHER:
        return translate("Bystanders")
    return translate("Rivals") if who.rival else translate("The party")


def glance(scene: Scene, who: Character) -> Glance:
    tags = [] if who.health is Health.UNHURT else [Tag(who.health.label, "bad")]
    if scene.why_out(who) and not people.dead(who):
        # The card of someone who is down has no gauges, just when each point counts.
        points = str(who.hit_points).replace("-", "−")
        text = translate("{health}, {points} HP", health=who.health.label, points=points)
        tags = [Tag(text, "bad")]
    if who.health is Health.COMA and who.stabilised:
        tags.append(Tag(translate("Stabilised"), "good"))
    tags += [Tag(illness.disease.label, "bad") for illness in who.illnesses]
    if who.overloaded:
        tags.append(Tag(translate("Overloaded")))
    return Glance(
        side=_side(who),
        line=who.afterlife.label if who.afterlife and people.dead(who) else who.calling.label,
        tags=tags,
        gauges=[
            Gauge("hit_points", who.hit_points, who.full_hit_points, "good"),
            Gauge("magic_points", who.magic_points, who.characteristics.power, "good"),
        ],
        down=bool(scene.why_out(who)),
    )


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
