"""What a blow does to a sheet. Every harm goes through `harmed`, whichever move began it."""

from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from rpgkit.chance import Chance, Roll
from rpgkit.rules import (
    Percent,
    Report,
    Turn,
    event,
    is_heard,
    phrase,
    reason,
    replacing,
    translate,
)
from rpgkit.systems.galactique.calls import EVADED, evadable
from rpgkit.systems.galactique.character import (
    CLOSE_METRES,
    Character,
    formec_of,
    is_shielded,
    metres_between,
    released,
)
from rpgkit.systems.galactique.combat.close import Blow
from rpgkit.systems.galactique.combat.efforts import absorbed
from rpgkit.systems.galactique.combat.order import NEW_SEQUENCE
from rpgkit.systems.galactique.combat.shooting import formec_damage
from rpgkit.systems.galactique.gear import FORMEC, JAMMED, Item
from rpgkit.systems.galactique.house_tables import ARMOUR
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Precision
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.settings import KNOCKOUT_SHARE, STUN_SHARE
from rpgkit.systems.galactique.terms import Condition, Height, Weapon
from rpgkit.systems.galactique.turns import LIMBS
from rpgkit.systems.galactique.wounds import (
    COVER,
    THRESHOLDS,
    WEAPON_TABLES,
    location,
    wounding,
)

HURT_RULINGS = [
    *WEAPON_TABLES,
    ARMOUR.stand_in,
    THRESHOLDS,
    COVER,
    INEXPERIENCE,
    LIMBS,
    NEW_SEQUENCE,
    JAMMED,
    FORMEC,
    EVADED,
]

_HIDE = phrase("{n} for natural armour")


class Stroke(NamedTuple):
    """What comes at someone, which may be 0 points. With no height, armour does not count."""

    on: str
    points: int
    height: Height | None = None
    precision: Precision = Precision.NORMAL
    missed_by: str = ""
    weapon: Weapon = Weapon.ANTIGRAV  # What is no weapon, as a blast, gets through any casing.


def _dented(who: Character, formec: Item, stroke: Stroke) -> Character:
    """The wearer once their formec has taken a blow for them."""
    reason("The blow falls on {name}'s formec.", name=who, of=(), rests_on=FORMEC)
    works, damage = formec_damage(stroke.points, formec.quality, stroke.weapon, formec.damage)
    if damage == formec.damage:
        event("{name}'s armour stops the blow.", name=who)
    else:
        event("{item} now has {count} damage.", item=formec.name, count=damage, of=who)
    if not works:
        event("{name}'s formec stops, and protects them no longer.", name=who)
    return who.changed(items=replacing(who.items, formec.name, formec.changed(damage=damage)))


def _hurt(who: Character, stroke: Stroke) -> Character:
    """A stun lasts for one blow. Strangling becomes real if the two take all their resistance."""
    blow, height = stroke.points, stroke.height
    if blow and height and is_shielded(who) and (formec := formec_of(who)):
        who, blow = _dented(who, formec, stroke), 0
    if not blow and who.condition is Condition.FIT and who.damage < who.resistance:
        return who
    absorbs = absorbed(who, height) if height else 0
    through, suffer = past_armour(who, blow, absorbs), wounding()
    wound = suffer(blow, who.resistance, who.damage, blow - through)
    if who.choked and wound.damage + who.choked >= who.resistance:
        reason("With the strangling, that takes all of {name}'s resistance.", name=who, of=())
        before = min(who.damage + who.choked, who.resistance)
        wound = suffer(blow, who.resistance, before, blow - through)
        who = released(who.changed(choked=0))
    lasting = Condition.FIT if who.condition is Condition.STUNNED else who.condition
    condition = max(wound.condition, lasting, key=lambda state: state.rank)
    changes: dict[str, Any] = {"damage": wound.damage, "condition": condition}
    if condition is Condition.KNOCKED_OUT:
        changes["sequences_out"] = max(wound.sequences_out, who.sequences_out)
    elif who.sequences_out:
        changes["sequences_out"] = 0
    if height and wound.part_disabled:
        part = location(height, stroke.precision)
        changes["disabled"] = tuple(dict.fromkeys((*who.disabled, part)))
    if wound.armour_ruined and absorbs > who.natural_armour:
        changes["pierced"] = (*who.pierced, height)
    after: Character = who.changed(**changes)
    if is_heard():
        _tell_wound(who, after, blow, through)
        _tell_state(who, after, wound.condition, blow)
    return after


def past_armour(who: Character, blow: int, absorbs: int) -> int:
    """What is left of a blow. `absorbs` includes any natural armour."""
    if not (blow and absorbs):
        return blow
    worn = min(absorbs - who.natural_armour, blow)
    hide = _HIDE, -min(who.natural_armour, blow - worn), who
    return reason("{name} takes {total}", ("", blow), (who.armour, -worn), hide, name=who, of=())


def _tell_wound(who: Character, after: Character, blow: int, through: int) -> None:
    if through:
        reason(
            "{name} is at {damage} damage, for a resistance of {resistance}.",
            name=who,
            damage=after.damage,
            resistance=who.resistance,
            of=who,
        )
        if through < blow:
            event("{name} takes {count} damage, after armour.", name=who, count=through)
        else:
            event("{name} takes {count} damage.", name=who, count=through)
    elif blow:
        event("{name}'s armour stops the blow.", name=who)
    if after.pierced != who.pierced:
        part = phrase("the legs"), phrase("the body"), phrase("the head")
        event(
            "{name}'s armour no longer covers {part}.", name=who, part=part[after.pierced[-1].rank]
        )
    if after.disabled != who.disabled:
        reason("A wound of more than half the resistance disables the part that is hit.", of=())
        event("{name} loses the use of a part: {part}.", name=who, part=after.disabled[-1])


def _tell_state(who: Character, after: Character, caused: Condition, blow: int) -> None:
    """`caused` is what this blow alone would leave them in."""
    now = after.condition
    if now is Condition.FIT and who.condition is Condition.STUNNED:
        reason("A stun lasts for one blow.", of=())
        event("{name} shakes off the stun.", name=who)
    elif caused is not now or not blow:
        return
    elif now is Condition.STUNNED:
        reason(
            "A blow of {blow} reaches {name}'s resistance ÷ {share}, which stuns.",
            share=STUN_SHARE.value,
            blow=blow,
            name=who,
            of=(),
            rests_on=THRESHOLDS,
        )
        event("{name} is stunned.", name=who)
    elif now is Condition.KNOCKED_OUT:
        reason(
            "A blow of {blow} reaches {name}'s resistance ÷ {share}, which knocks out for "
            "as many sequences.",
            share=KNOCKOUT_SHARE.value,
            blow=blow,
            name=who,
            of=(),
            rests_on=THRESHOLDS,
        )
        event("{name} is knocked out.", name=who)
    elif now is Condition.DEAD:
        reason("Any wound kills someone who has no resistance left.", of=())
        event("{name} dies.", name=who)
    elif now is Condition.COMA and who.condition is not now:
        reason("With no resistance left comes a coma.", of=(), rests_on=THRESHOLDS)
        event("{name} falls into a coma.", name=who)


def _is_newly_dazed(before: Character, after: Character) -> bool:
    worse = after.condition is not before.condition or after.sequences_out > before.sequences_out
    return after.condition is Condition.STUNNED or (worse and after.condition is not Condition.FIT)


def harmed(scene: Scene, *strokes: Stroke) -> Scene:
    """The scene after blows that land at once. Whoever is stunned or felled lets go of bodies and
    minds. Whoever misses lets go of bodies and, in close combat, cannot answer another foe."""
    if is_heard():
        for name in (stroke.missed_by for stroke in strokes if stroke.missed_by):
            event("{name} misses.", name=name)
    sheets = {stroke.on: _hurt(scene[stroke.on], stroke) for stroke in strokes}
    dazed = [name for name, who in sheets.items() if _is_newly_dazed(scene[name], who)]
    letting_go = list(dazed)
    for stroke in strokes:
        if name := stroke.missed_by:
            letting_go.append(name)
            who = sheets.get(name) or scene[name]
            if metres_between(who, sheets[stroke.on]) <= CLOSE_METRES:
                sheets[name] = who.unchecked({"missed_against": stroke.on})
    scene = scene.having(*sheets.values()).without_holds_of(*letting_go)
    if not dazed:
        return scene
    if (now := scene.sequence).acted:
        struck = tuple(sorted({*now.dazed, *dazed}))
        scene = scene.unchecked({"sequence": now.unchecked({"dazed": struck})})
    return scene.unfocused(*dazed)


class Landed(NamedTuple):
    hit: bool
    damage: int
    house_table: bool = False

    @property
    def success(self) -> bool:
        return self.hit


def landing(
    scene: Scene,
    who: str,
    target: str,
    blow: Chance[Blow],
    aim: tuple[Height, Precision],
    weapon: Weapon,
    evasion: bool,
) -> Turn[Scene]:
    """The turn of a blow or a shot that nobody answers."""
    ARMOUR.current()  # Armour decides what gets through, so the result rests on its table.
    reason("A hit would land here: {part}.", part=location(*aim), of=())
    if evasion:
        blow = evadable(blow, scene[target], lambda got: got._replace(damage=0))

    def apply(roll: Roll[Landed]) -> Scene:
        missed_by = "" if roll.outcome.hit else who
        return harmed(scene, Stroke(target, roll.outcome.damage, *aim, missed_by, weapon))

    return Turn(blow.map(Landed._make), apply, tell=Blow._make)


@lru_cache(maxsize=128)
def _blows(exchange: Chance[Any]) -> list[list[tuple[int, Fraction]]]:
    """The points that may come at each side, with their odds."""
    sides = exchange.odds("taken"), exchange.odds("dealt")
    return [[(points, Percent(odds.of(points)).fraction) for points in odds] for odds in sides]


def risks(
    exchange: Chance[Any], people: tuple[Character, Character], heights: tuple[Height, Height]
) -> Report:
    """What each side of an exchange stands to suffer, from blows at these heights."""
    rows, suffer = [], wounding()
    for side, (who, height) in enumerate(zip(people, heights, strict=True)):
        hurt = stunned = felled = Fraction(0)
        absorbs = absorbed(who, height)
        for blow, share in () if is_shielded(who) else _blows(exchange)[side]:
            wound = suffer(blow, who.resistance, who.damage, absorbs)
            if wound.damage > who.damage:
                hurt += share
            if wound.condition is Condition.STUNNED:
                stunned += share
            elif wound.condition is not Condition.FIT:
                felled += share
        rows.append((who.name, Percent(hurt), Percent(stunned), Percent(felled)))
    columns = (
        translate("At risk"),
        translate("Wounded"),
        Condition.STUNNED.label,
        translate("Felled"),
    )
    return Report("", columns, rows)
