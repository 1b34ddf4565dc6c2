"""How Empire Galactique's sheet and table are laid out, and what each click opens."""

from typing import Any

from rpgkit.rules import Derived, Diagram, Field, Group, Invitation, Report, Rule, translate
from rpgkit.systems.galactique import actions, exploring, gear, talents
from rpgkit.systems.galactique.character import (
    Character,
    Guild,
    Item,
    Skill,
    SkillLine,
    condition_of,
)
from rpgkit.systems.galactique.combat import blows, close
from rpgkit.systems.galactique.combat.shooting import METRES, METRES_A_STRENGTH
from rpgkit.systems.galactique.combat.stances import Approach
from rpgkit.systems.galactique.equipment import machines, repairs
from rpgkit.systems.galactique.psi import priests
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Discipline
from rpgkit.systems.galactique.trade import prices
from rpgkit.systems.galactique.verbal import arguing

# The skills that have a procedure of their own, with the characteristic that its panel starts
# from and the guild whose grade counts.
_PROCEDURES: dict[str, tuple[Rule[..., Any], str, Guild | None]] = {
    Skill.TACTICS: (close.ambush, "endurance", None),
    Skill.DISGUISE: (talents.disguise, "charm", None),
    Skill.COMMAND: (talents.command, "strength", Guild.SOLDIER),
    Skill.LANGUAGES: (talents.learn_language, "intelligence", Guild.MERCHANT),
    Skill.HYPNOTISM: (talents.hypnotism, "will", Guild.MERCHANT),
    Skill.ADMINISTRATION: (talents.administration, "charm", Guild.MERCHANT),
    Skill.HAGGLING: (prices.haggle, "charm", Guild.MERCHANT),
    Skill.BRIBERY: (prices.bribe, "charm", Guild.MERCHANT),
    Skill.COMPUTING: (machines.ask_computer, "intelligence", Guild.TEKNO),
    Skill.CONVERSION: (machines.conversion, "intelligence", Guild.TEKNO),
}


def _use(who: Character, line: SkillLine) -> Invitation:
    skill = line.skill
    if skill in _PROCEDURES:
        procedure, characteristic, guild = _PROCEDURES[skill]
        given = {next(iter(procedure.parameters)): who.score(characteristic), "level": line.level}
        return procedure.invite(**given | ({"grade": who.grade_as(guild)} if guild else {}))
    if skill.startswith("driving"):
        score = who.score("dexterity")
        return machines.drive.invite(
            characteristic=score, level=line.level, tech_level=skill.rank + 1
        )
    if skill.name in Discipline.__members__:
        return priests.use_psi.invite(who=who, discipline=skill.value)
    if skill.name in Approach.__members__:
        return arguing.argue.invite(who=who, approach=skill.value)
    if skill in (Skill.UNARMED_COMBAT, Skill.CLOSE_COMBAT):
        return blows.fight.invite(who=who)
    if skill is Skill.RANGED_COMBAT:
        ranged = who.weapon in METRES or who.weapon in METRES_A_STRENGTH
        return blows.shoot.invite(who=who, **({"weapon": who.weapon} if ranged else {}))
    return actions.use_skill.invite(who=who, skill=skill)


def _tend(who: Character, item: Item) -> Invitation:
    return (repairs.mend if item.damage else repairs.check_up).invite(who=who, item=item.name)


def _stopped(who: Character) -> str | None:
    stopped = [item for item in who.items if item.state is not gear.State.WORKING]
    return ", ".join(f"{item.name} ({item.state.label.lower()})" for item in stopped) or None


SHEET = (
    Group("Character", Field("name"), Field("guild"), Field("grade")),
    Group(
        "Characteristics",
        Field(
            "characteristics",
            opens=lambda who, name: actions.use_characteristic.invite(who=who, characteristic=name),
        ),
    ),
    Group(
        "Body",
        Field("damage", maximum=lambda who: who.resistance),
        Field("condition"),
        Field("sequences_out"),
        Field("disabled"),
        Derived("Physical evasion", lambda who: who.physical_evasion),
    ),
    Group(
        "Mind",
        Field("influence_lost", maximum=lambda who: who.mental_resistance),
        Field("sway"),
        Field("will_spent"),
        Field("reeling"),
        Derived("Mental evasion", lambda who: who.mental_evasion),
    ),
    Group(
        "Skills",
        Field("skills", opens=_use),
        Field("other_skills", opens=lambda who, s: actions.use_skill.invite(who=who, skill=s.name)),
    ),
    Group(
        "Gear",
        Field("weapon"),
        Field("armour"),
        Field("credits"),
        Derived("Movement and load", lambda who: gear.armour_modifier(who.armour) or None),
        Field("pierced"),
        Field("items", opens=_tend),
        Derived("Out of order", _stopped),
    ),
    Group("Notes", Field("notes")),
)


def _party(scene: Scene) -> Report:
    rows = [
        (
            who.name,
            f"{max(who.resistance - who.damage, 0)} / {who.resistance}",
            condition_of(who),
            f"{max(who.mental_resistance - who.influence_lost, 0)} / {who.mental_resistance}",
            who.sway,
        )
        for who in scene.characters
    ]
    return Report("", (translate("Name"), translate("Body"), "", translate("Mind"), ""), rows)


def _chart(scene: Scene) -> Diagram | str:
    if not scene.sector:
        return translate("none yet. Chart one, or open one from the Files tab.")
    return scene.sector.chart(lambda world: exploring.change_world.invite(world=world.name))


BOARD = (
    Group("At a glance", Derived("Characters", _party)),
    Group("Galaxy", Derived("Sector", _chart)),
)


def prompts(scene: Scene) -> list[Invitation]:
    offers = [] if scene.sector else [exploring.chart_sector.invite()]
    if any(who.condition in blows.PASSING for who in scene.characters):
        offers.append(blows.pass_sequences.invite())
    if any(who.will_spent for who in scene.characters):
        offers.append(priests.sleep.invite())
    return offers
