"""Magic at the table: casting, preparing and writing spells."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Annotated, Any

from rpgkit.chance import sure
from rpgkit.rules import (
    Addend,
    Among,
    Bought,
    Default,
    Guide,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    event,
    named,
    names,
    oneself,
    phrase,
    quietly,
    reason,
    replacing,
    rule,
    spend,
    told_of,
    translate,
)
from rpgkit.systems.fucube.actions import dice_by, throwing
from rpgkit.systems.fucube.character import Aspect, Character, PreparedSpell, WrittenSpell
from rpgkit.systems.fucube.effort import (
    HELP,
    SITUATION,
    THE_GAME_MASTERS,
    AuraDice,
    Circumstances,
    Drawbacks,
    Efforts,
    HelpedBy,
    Situation,
    concept_of,
    conditions_of,
    dice_of,
    helpful,
    hindrances_of,
    modifier_of,
)
from rpgkit.systems.fucube.resolution import Answer
from rpgkit.systems.fucube.scene import LastRoll, Purpose, Scene
from rpgkit.systems.fucube.spells import (
    LEAST_RESISTANCE,
    PREPARATION,
    Area,
    Effect,
    School,
    Slower,
    Spell,
    Victims,
    casting,
    preparation,
    spell_difficulty,
    spell_resistance,
)

Components = Annotated[tuple[str, ...], Among(lambda who: names(who.components)), Bought()]
ANY_SPELL = Spell()
MOST_VICTIMS = {Area.PERSON: 1, Area.ROOM: 10}

A_MAGE = Ruling("A point in a school of magic is taken to mean that the concept is a magical one.")
WRITTEN = Ruling("A written spell gives no die to a spell of the same design under another name.")
SHARED = Ruling("A spell's combat points are shared out among its victims, not dealt to each.")
COMPONENTS = Ruling("A component cannot take more off than its aspect of the spell adds.")
SCHOOL = Ruling("The game master says which school an effect belongs to.")
RESISTANCE = Ruling(
    "Unless the game master gives a figure, a victim resists with their concept, less conditions, "
    "and with their armour against a negative spell that destroys. "
    "Dice that they buy with Aura come on top of their one die at least."
)


class Conjuring(Circumstances):
    """`victims` has the dice that protect each: first those who are named, then any others."""

    victims: Annotated[Victims, THE_GAME_MASTERS] = ()
    hindrances: Drawbacks = ()
    assets: Annotated[tuple[str, ...], Guide(choices=helpful), Bought()] = ()


class Weaving(Conjuring):
    components: Annotated[
        tuple[str, ...],
        Guide(choices=lambda who: {name: name for name in names(who.components)}),
        Bought(),
    ] = ()


def _no_helper(person: Character, targets: tuple[str, ...]) -> str:
    if person.name in targets:
        return translate("{name} cannot fight on both sides.", name=person.name)
    return "" if person.schools else translate("{name} is no mage.", name=person.name)


Targets = Annotated[tuple[str, ...], Unless(oneself), Label("Unwilling victims")]
Mages = Annotated[HelpedBy, Unless(_no_helper)]
Details = Annotated[
    Conjuring,
    Label("Circumstances"),
    Default(lambda who: Conjuring(hindrances=names(who.conditions))),
]
WeavingDetails = Annotated[
    Weaving, Label("Circumstances"), Default(lambda who: Weaving(hindrances=names(who.conditions)))
]
PLAIN_WEAVING, PLAIN_CONJURING = Weaving(), Conjuring()


def design_of(spell: Spell) -> dict[str, object]:
    return {name: getattr(spell, name) for name in Spell.model_fields}


def _usual_design(who: Character, given: Mapping[str, Any]) -> Spell:
    """The written spell of that name or else, for any other, the mage's best school."""
    name = str(given.get("name", "")).casefold()
    if written := next((s for s in who.grimoire if s.name.casefold() == name), None):
        return Spell.model_validate(design_of(written))
    schools = School.NEUTRAL, School.POSITIVE, School.NEGATIVE
    return Spell(school=max(schools, key=lambda school: getattr(who.magic, school)))


OwnSpell = Annotated[Spell, Default(_usual_design)]


def _numbered(name: str, taken: Sequence[str]) -> str:
    candidates = name, *(f"{name} {number + 2}" for number in range(len(taken)))
    return next(free for free in candidates if free not in taken)


def _protection(victim: Character, spell: Spell) -> list[Addend]:
    """A minion's one number already holds its armour."""
    destroys = spell.school is School.NEGATIVE and spell.effect is Effect.ALTER
    armour = victim.protection if destroys and not victim.minion else 0
    return [concept_of(victim), (phrase("armour"), armour), *conditions_of(victim)]


def _resistance(
    efforts: Efforts, victim: Character, spell: Spell, figure: int | None
) -> list[Addend]:
    *assets, bought = efforts.of(victim)
    given = phrase("{n} set by the game master"), figure
    dice = reason(
        "{name} resists with {total:die|dice}",
        *(_protection(victim, spell) if figure is None else [given]),
        *assets,
        at_least=LEAST_RESISTANCE,
        name=victim,
        of=victim,
        rests_on=RESISTANCE,
    )
    return [
        (victim.name, -dice, victim),
        (phrase("{n} that {name} buys", name=victim), -bought[1], victim),
    ]


def _require_room(spell: Spell, victims: int) -> None:
    if victims > MOST_VICTIMS.get(spell.area, victims):
        raise RpgkitError(
            "This area is too small for {count} victims: {area}. The spell needs a wider one.",
            count=victims,
            area=spell.area.label,
        )


def _added_by(spell: Spell, aspect: Aspect) -> int:
    if aspect is Aspect.EFFECT:
        with quietly():
            return max(spell_difficulty(spell.effect), 0)
    return int(getattr(spell, aspect).rank)


def _weave(
    who: Character, spell: Spell, slower: int, components: tuple[str, ...]
) -> tuple[Character, int]:
    """The mage without the components, and the spell's final difficulty."""
    if not getattr(who.magic, spell.school):
        raise RpgkitError(
            "{name} has no point in this school: {school}.",
            name=who.name,
            school=spell.school.label,
        )
    chosen = {named(who.components, name).name for name in components}
    used = [component for component in who.components if component.name in chosen]
    saved = sum(
        min(sum(c.value for c in used if c.aspect is aspect), _added_by(spell, aspect))
        for aspect in Aspect
    )
    for component in used:
        spend(1, "{n} × {component}", component=component.name, of=who)
        event(
            "{name} uses up a component: {component}.", name=who, component=component.name, of=who
        )
    with told_of(who):
        difficulty = spell_difficulty(spell.effect, spell.duration, spell.reach, spell.area, saved)
        weaving = preparation(difficulty, slower)
    [traded] = weaving.odds("difficulty")
    return who.changed(components=[c for c in who.components if c not in used]), traded


def _weaving_time(difficulty: int, slower: int) -> list[Reminder]:
    """How long a spell takes, given its difficulty once time is traded for dice."""
    untraded = difficulty + slower
    row = PREPARATION[min(max(untraded, 0), len(PREPARATION) - 1) + slower]
    if not row.amount:
        return []
    amount = f"1d6 × {row.amount}".removesuffix(" × 1") if row.times_a_die else row.amount
    text = translate(
        "Time to weave it ({unit}): {amount}.", unit=row.unit.label.lower(), amount=amount
    )
    offer = preparation.invite(difficulty=untraded, slower=slower) if row.times_a_die else None
    return [Reminder(text, offer)]


def _cast(
    scene: Scene,
    who: Character,
    spell: Spell,
    difficulty: int,
    modifier: int,
    aura: int,
    people: tuple[tuple[str, ...], tuple[str, ...]],
    details: Conjuring,
    reminders: Sequence[Reminder] = (),
) -> Turn[Scene]:
    """The spell's school is the free asset, so each other one costs a point of Aura."""
    targets, helpers = (tuple(dict.fromkeys(some)) for some in people)
    _require_room(spell, max(len(targets), len(details.victims)))
    efforts, school = Efforts(scene.having(who), who), [spell.school.value]

    def school_of(mage: Character) -> list[str]:
        return school if getattr(mage.magic, spell.school) else []

    written = max((known.bonus for known in who.grimoire if known.works_like(spell)), default=0)
    mine = dice_of(
        who,
        concept_of(who),
        *efforts.of(who, [*school_of(who), *details.assets], aura),
        (phrase("{n} from the grimoire"), written),
        *hindrances_of(who, details.hindrances),
        *details.terms(who),
    )
    ease = phrase("{n} for an easy spell") if difficulty < 0 else phrase("difficulty")
    terms = [mine, *efforts.help(helpers, assets=school_of), (ease, -difficulty)]
    victims, others = [], details.victims[len(targets) :]
    for name, figure in zip_longest(targets, details.victims[: len(targets)]):
        resisting = _resistance(efforts, scene[name], spell, figure)
        victims.append(-sum(term[1] for term in resisting))
        terms += resisting
    unnamed = phrase("resistance"), -spell_resistance(others)
    net = modifier_of(who, *terms, unnamed, (SITUATION, modifier))
    pending = LastRoll(
        who=who.name,
        purpose=Purpose.SPELL,
        modifier=net,
        scale=details.scale,
        spell=Spell.model_validate(design_of(spell)),
        foes=targets,
        helpers=helpers,
        resisted=bool(targets or details.victims),
    )
    bonus = net + difficulty + sum(victims) - unnamed[1]
    dice = dice_by(casting, difficulty, bonus, (*victims, *others), details.scale)
    return throwing(efforts, pending, reminders, dice)


@rule(
    title="Cast a spell",
    account="{who} casts a spell",
    rulings=[A_MAGE, SCHOOL, COMPONENTS, WRITTEN, SHARED, RESISTANCE, HELP],
    upfront=["spell.school", "spell.effect", "slower", "targets"],
)
def cast_spell(
    scene: Scene,
    who: Character,
    spell: OwnSpell = ANY_SPELL,
    slower: Slower = 0,
    targets: Targets = (),
    modifier: Situation = 0,
    aura: AuraDice = 0,
    helped_by: Mages = (),
    weaving: WeavingDetails = PLAIN_WEAVING,
) -> Turn[Scene]:
    """Weave a spell and cast it, with the mage's concept and school, and the grimoire's bonus if
    the spell is written there. Components are used up."""
    who, difficulty = _weave(who, spell, slower, weaving.components)
    time, people = _weaving_time(difficulty, slower), (targets, helped_by)
    return _cast(scene, who, spell, difficulty, modifier, aura, people, weaving, time)


@rule(
    title="Prepare a spell", account="{who} prepares a spell", rulings=[A_MAGE, SCHOOL, COMPONENTS]
)
def prepare_spell(
    scene: Scene,
    who: Character,
    spell: OwnSpell = ANY_SPELL,
    slower: Slower = 0,
    components: Components = (),
) -> Turn[Scene]:
    """Weave a spell now, and roll for it when it is released. A mage holds as many as their
    concept and assets add up to."""
    if len(who.prepared_spells) >= who.essence:
        raise RpgkitError("A mage can hold {most} prepared spells.", most=who.essence)
    who, difficulty = _weave(who, spell, slower, components)
    name = _numbered(spell.name or spell.effect.label, names(who.prepared_spells))
    held = PreparedSpell.model_validate(design_of(spell) | {"name": name, "difficulty": difficulty})
    event("{name} holds a spell ready, at difficulty {n}.", name=who, n=difficulty, of=who)
    after = scene.having(who.changed(prepared_spells=(*who.prepared_spells, held)))
    return Turn(sure(None), lambda _: after, reminders=_weaving_time(difficulty, slower))


@rule(
    title="Release a prepared spell",
    account="{who} releases {spell}",
    rulings=[SHARED, RESISTANCE, HELP],
    upfront=["spell", "targets", "modifier", "aura"],
)
def release_spell(
    scene: Scene,
    who: Character,
    spell: Annotated[str, Among(lambda who: names(who.prepared_spells))],
    targets: Targets = (),
    modifier: Situation = 0,
    aura: AuraDice = 0,
    helped_by: Mages = (),
    conjuring: Details = PLAIN_CONJURING,
) -> Turn[Scene]:
    """Cast a prepared spell with a gesture. It leaves the mage's memory."""
    held = named(who.prepared_spells, spell)
    who = who.changed(prepared_spells=replacing(who.prepared_spells, spell, None))
    event("The spell leaves {name}'s memory.", name=who, of=who)
    # Copies in memory are numbered, and one that was never named goes by its effect.
    name = held.name.rstrip("0123456789").strip()
    if name == held.effect.label:
        held = held.changed(name="")
    elif held.name not in names(who.grimoire):
        held = held.changed(name=name)
    people = targets, helped_by
    return _cast(scene, who, held, held.difficulty, modifier, aura, people, conjuring)


def why_not_written(scene: Scene, follow_up: LastRoll) -> str:
    roll, spell = follow_up, follow_up.spell
    if spell and roll.is_whole and roll.result.answer.rank >= Answer.YES.rank:
        is_known = any(known.works_like(spell) for known in scene[roll.who].grimoire)
        if not (roll.written or is_known):
            return ""
    return translate("The last roll must be a new spell, cast with a plain yes or better.")


@rule(
    title="Write a spell down",
    account="A spell is written down",
    rulings=[Ruling("The roll that lets a mage write a spell down is a casting of that spell.")],
)
def write_spell(
    scene: Scene,
    roll: Annotated[LastRoll, Unless(why_not_written), Label("Whose roll")],
    name: Annotated[str, Label("Name of the spell")] = "",
) -> Scene:
    """A spell just cast with a plain yes or better may go in the grimoire, for a bonus die."""
    who: Character = scene[roll.who]
    assert roll.spell
    title = name or roll.spell.name or _numbered(roll.spell.effect.label, names(who.grimoire))
    written = WrittenSpell.model_validate(design_of(roll.spell) | {"name": title})
    event("It is in {name}'s grimoire, and worth a bonus die from now on.", name=who, of=who)
    scene = scene.having(who.changed(grimoire=(*who.grimoire, written)))
    return scene.noting(roll.changed(written=True))
