"""How Holobar's sheet and table are laid out, and what each click opens."""

from typing import Any

from rpgkit.rules import Derived, Field, Group, Invitation, Report, translate
from rpgkit.systems.holobar import actions, care
from rpgkit.systems.holobar.character import Character, Scene
from rpgkit.systems.holobar.wounds import Health


def _use(who: Character, line: Any) -> Invitation:
    return actions.use_skill.invite(who=who, skill=line.name)


SHEET = (
    Group("Character", Field("name"), Field("calling"), Field("racial_maximum")),
    Group(
        "Characteristics",
        Field(
            "characteristics",
            opens=lambda who, name: actions.use_characteristic.invite(who=who, characteristic=name),
        ),
    ),
    Group(
        "Health",
        Field("hit_points", maximum=lambda who: who.full_hit_points),
        Field("magic_points", maximum=lambda who: who.characteristics.power),
        Field("own_maximum"),
        Derived("State", lambda who: who.health),
        Field("collapsed"),
        Field("stabilised"),
        Field("illnesses", opens=lambda who, ill: care.endure.invite(who=who, disease=ill.disease)),
    ),
    Group("Skills", Field("skills", opens=_use)),
    Group("Magic", Field("magic_skills", opens=_use), Field("spirits"), Field("magic_dice")),
    Group("Gear", Field("items"), Derived("Load", lambda who: who.load)),
    Group("Progress", Field("tied_points"), Field("free_points"), Field("notes")),
)


def _party(scene: Scene) -> Report:
    rows = [(who.name, who.hit_points, who.magic_points, who.health) for who in scene.characters]
    columns = (
        translate("Name"),
        translate("Hit points"),
        translate("Magic points"),
        translate("State"),
    )
    return Report("", columns, rows)


BOARD = (Group("At a glance", Derived("Characters", _party)),)


def prompts(scene: Scene) -> list[Invitation]:
    dying = list(filter(care.is_bleeding, scene.characters))
    offers = [care.end_round.invite()] * bool(dying)
    for who in dying:
        label = translate("First aid for {name}", name=who.name)
        helpers = [other for other in scene.characters if other.health.rank > Health.DOWN.rank]
        offers += [care.give_first_aid.invite(label, who=h, patient=who) for h in helpers[:1]]
    for who in scene.characters:
        if who.health is Health.DOWN:
            offers.append(care.get_up.invite(translate("{name} gets up", name=who.name), who=who))
    return offers
