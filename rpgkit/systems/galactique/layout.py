"""How Empire Galactique's sheet and table are laid out, and what each click opens."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

from rpgkit.rules import (
    DAY,
    Brief,
    Derived,
    Diagram,
    Field,
    Gauge,
    Glance,
    Group,
    Invitation,
    Listed,
    Report,
    Rule,
    Tag,
    Token,
    translate,
)
from rpgkit.systems.galactique import actions, exploring, gear, talents
from rpgkit.systems.galactique.ageing import SEQUENCE
from rpgkit.systems.galactique.character import (
    Character,
    SkillLine,
    condition_of,
    in_hand,
    is_beaten,
    is_shielded,
    is_won_over,
)
from rpgkit.systems.galactique.combat import (
    blows,
    firing,
)
from rpgkit.systems.galactique.combat.order import has_yet_to_act
from rpgkit.systems.galactique.combat.ranges import is_ranged
from rpgkit.systems.galactique.combat.stances import Approach
from rpgkit.systems.galactique.equipment import repairs
from rpgkit.systems.galactique.gear import Item, Lot
from rpgkit.systems.galactique.psi import priests
from rpgkit.systems.galactique.psi.powers import psi_powers
from rpgkit.systems.galactique.scene import Deal, Scene
from rpgkit.systems.galactique.terms import Condition, Discipline, Guild, Skill, Sway
from rpgkit.systems.galactique.trade import dealing, voyages
from rpgkit.systems.galactique.trade.dealing import lot_label
from rpgkit.systems.galactique.verbal import arguing

# The skills whose move needs only to know who makes it.
_MOVES: dict[str, Rule[..., Any]] = {
    Skill.UNARMED_COMBAT: blows.fight,
    Skill.CLOSE_COMBAT: blows.fight,
    Skill.RANGED_COMBAT: firing.shoot,
    Skill.COMMAND: talents.give_order,
    Skill.HYPNOTISM: talents.hypnotise,
    Skill.ADMINISTRATION: talents.petition,
    Skill.VALUATION: dealing.survey_market,
    Skill.HAGGLING: dealing.ask_price,
    Skill.BRIBERY: dealing.offer_bribe,
    Skill.CONVERSION: repairs.convert,
}


def _use(who: Character, line: SkillLine) -> Invitation:
    """What a tap on a skill opens."""
    skill = line.skill
    if skill in _MOVES:
        return _MOVES[skill].invite(who=who)
    if procedure := actions.procedure_of(who, skill):
        return procedure
    if skill.name in Discipline.__members__:
        return priests.use_psi.invite(who=who, discipline=skill.value)
    if skill.name in Approach.__members__:
        return arguing.argue.invite(who=who, approach=skill.value)
    return actions.use_skill.invite(who=who, skill=skill)


def _attack(who: Character) -> Invitation:
    return (firing.shoot if is_ranged(in_hand(who)) else blows.fight).invite(who=who)


def _sell(who: Character, lot: Lot) -> Invitation:
    return dealing.offer_lot.invite(who=who, lot=who.cargo.index(lot) + 1)


def _cargo(who: Character) -> list[Brief]:
    return [Brief(lot_label(lot), lot.duty.label) for lot in who.cargo]


def _tend(who: Character, item: Item) -> Invitation:
    return (repairs.mend if item.damage else repairs.check_up).invite(who=who, item=item.name)


def _stopped(who: Character) -> str | None:
    stopped = [item for item in who.items if item.state is not gear.State.WORKING]
    return ", ".join(f"{item.name} ({item.state.label.lower()})" for item in stopped) or None


SHEET = (
    Group(
        "Characteristics",
        Field(
            "characteristics",
            opens=lambda who, name: actions.use_characteristic.invite(who=who, characteristic=name),
        ),
    ),
    Group(
        "Skills",
        Field("skills", opens=_use),
        Field("other_skills", opens=lambda who, s: actions.use_skill.invite(who=who, skill=s.name)),
    ),
    Group(
        "Trade",
        Field("credits"),
        Field("cargo", opens=_sell, briefs=_cargo),
        Field("debt"),
        Field("days_in_prison"),
    ),
    Group(
        "Gear",
        Field("weapon", opens=lambda who, _: _attack(who)),
        Derived("Weapon's tech level", lambda who: who.weapon.tech_level or None),
        Field("weapon_power"),
        Field("stowed"),
        Field("armour"),
        Derived("Movement and load", lambda who: gear.armour_modifier(who.armour) or None),
        Field("pierced"),
        Field("items", opens=_tend),
        Derived("Out of order", _stopped),
    ),
    Group(
        "Body",
        Field("damage", maximum=lambda who: who.resistance),
        Field("condition"),
        Derived("Physical evasion", lambda who: who.physical_evasion),
        *map(Field, ("sequences_out", "disabled", "fever", "position", "footing", "yielded")),
        *map(Field, ("held_by", "strangled_for", "choked")),
    ),
    Group(
        "Mind",
        Field("influence_lost", maximum=lambda who: who.mental_resistance),
        Field("sway"),
        Derived("Mental evasion", lambda who: who.mental_evasion),
        Field("grudge"),
        Field("trance"),
        *map(Field, ("influence_needed", "reeling", "obeys", "will_spent", "screened", "boosted")),
    ),
    Group(
        "Character",
        *map(Field, ("name", "guild", "grade", "hostile", "neutral", "native")),
        *map(Field, ("animal", "natural_armour")),
    ),
    Group("Notes", Field("notes")),
)


def _chart(scene: Scene) -> Diagram | str:
    if not scene.sector:
        return translate("none yet. Chart one, or open its file.")
    chart = scene.sector.chart(lambda world: exploring.change_world.invite(world=world.name))
    party = Token("★", moves=lambda world: voyages.travel.invite(world=world))
    if not (here := scene.world):
        return replace(chart, outside=[party])
    # A large map draws only a place's first token.
    places = [
        replace(place, tokens=[party, *place.tokens]) if place.label == here.name else place
        for place in chart.places
    ]
    return replace(chart, places=places)


def _market(scene: Scene) -> Report | None:
    if not (scene.visit and scene.visit.in_demand):
        return None
    found = zip(scene.visit.on_sale, scene.visit.in_demand, strict=False)
    rows = [(translate(sold), translate(wanted)) for sold, wanted in found]
    return Report("", (translate("On sale"), translate("In demand")), rows)


def _deal(deal: Deal) -> str:
    what = lot_label(deal.lot) if deal.lot else deal.item.name if deal.item else translate("Bribe")
    terms = {"name": deal.who, "what": what, "credits": deal.credits}
    if deal.selling:
        return translate("{name} would get {credits} credits: {what}", **terms)
    return translate("{name} would pay {credits} credits: {what}", **terms)


def _gravity(scene: Scene) -> Fraction | None:
    return scene.world.planet.gravity if scene.world else None


BOARD = (
    Group("Trade", Derived("Deal", lambda scene: " · ".join(map(_deal, scene.deals)) or None)),
    Group("World", Derived("Gravity, in g", _gravity)),
    Group("Market", Derived("Market", _market)),
    Group("Galaxy", Derived("Sector", _chart, for_players=lambda s: s.sector and _chart(s))),
)


def moment(scene: Scene) -> str:
    parts = [translate("On {world}", world=scene.world.name)] if scene.world else []
    if (began := scene.sequence.began) is not None:
        parts.append(
            translate("Sequence {number}", number=(scene.clock.now - began) // SEQUENCE + 1)
        )
    if scene.clock.now >= DAY:
        parts.append(translate("Day {number}", number=scene.clock.now // DAY + 1))
    return " · ".join(parts)


def _tags(who: Character) -> Iterator[Tag]:
    if (condition := condition_of(who)) is not Condition.FIT:
        yield Tag(condition.label, "bad")
    if who.sway is not Sway.FREE:
        yield Tag(who.sway.label, "bad")
    for applies, text in (
        (is_won_over(who), translate("Gives in")),
        (who.yielded, translate("Has yielded")),
        (who.held_by, translate("Held")),
        (who.obeys, translate("Under orders")),
        (who.fever, translate("Fever")),
        (who.days_in_prison, translate("In prison")),
    ):
        if applies:
            yield Tag(text, "bad")
    if who.trance:
        yield Tag(who.trance.label, "good")
    if is_shielded(who):
        yield Tag(translate("In a formec"), "good")
    yield from (Tag(part.label, "bad") for part in who.disabled)
    yield from (Tag(f"{name.label} {who.score(name)}", "good") for name in who.boosted)


def glance(scene: Scene, who: Character) -> Glance:
    gauges = [Gauge("damage", who.damage, who.resistance)]
    if who.influence_lost:
        gauges.append(Gauge("influence_lost", who.influence_lost, who.mental_resistance))
    rank = [] if who.guild is Guild.NONE else [f"{who.guild.label} {who.grade}"]
    return Glance(
        side=translate("Opposition") if who.hostile else who.allegiance.label,
        line=", ".join([*rank, in_hand(who).label]),
        tags=list(_tags(who)),
        gauges=gauges,
        down=is_beaten(who),
        next=scene.sequence.began is not None and has_yet_to_act(scene, who),
    )


def catalogue() -> list[Listed]:
    """Each skill that can join a sheet, and each psi power."""
    skills = [
        Listed(skill.label, translate("A skill."), "skills", SkillLine(skill=skill))
        for skill in Skill
    ]
    return skills + [
        Listed(
            f"{discipline.label} {level}: {effect}",
            translate(
                "A psi power, on {dice} dice. Figures are for Strength 8 and Will 10.", dice=dice
            ),
        )
        for discipline in Discipline
        for level, dice, effect in psi_powers(discipline).rows
    ]
