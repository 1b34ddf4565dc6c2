"""Magic at the table: casting, preparing and writing spells."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Annotated

from rpgkit.chance import sure
from rpgkit.rules import (
    Among,
    Default,
    Guide,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    named,
    names,
    oneself,
    replacing,
    rule,
    translate,
)
from rpgkit.systems.fucube.actions import throwing
from rpgkit.systems.fucube.character import Aspect, Character, PreparedSpell, WrittenSpell
from rpgkit.systems.fucube.effort import (
    HELP,
    THE_GAME_MASTERS,
    AuraDice,
    Circumstances,
    Drawbacks,
    Efforts,
    HelpedBy,
    Situation,
    helpful,
    hindrance_from,
)
from rpgkit.systems.fucube.resolution import Answer
from rpgkit.systems.fucube.scene import LastRoll, Purpose, Scene
from rpgkit.systems.fucube.spells import (
    PREPARATION,
    Slower,
    Spell,
    Victims,
    preparation,
    spell_difficulty,
    spell_resistance,
)

Components = Annotated[tuple[str, ...], Among(lambda who: names(who.components))]
ANY_SPELL = Spell()

A_MAGE = Ruling("A point in a school of magic is taken to mean that the concept is a magical one.")
WRITTEN = Ruling("A written spell gives no die to a spell of the same design under another name.")
SHARED = Ruling("A spell's combat points are shared out among its victims, not dealt to each.")
COMPONENTS = Ruling("A component cannot take more off than its aspect of the spell adds.")
RESISTANCE = Ruling("The dice that a victim buys with Aura come on top of their one die at least.")


class Conjuring(Circumstances):
    """`victims` has the dice that protect each: first those who are named, then any others."""

    victims: Annotated[Victims, THE_GAME_MASTERS] = ()
    hindrances: Drawbacks = ()
    assets: Annotated[tuple[str, ...], Guide(choices=helpful)] = ()


class Weaving(Conjuring):
    components: Annotated[
        tuple[str, ...], Guide(choices=lambda who: {name: name for name in names(who.components)})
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


def _added_by(spell: Spell, aspect: Aspect) -> int:
    if aspect is Aspect.EFFECT:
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
    difficulty = spell_difficulty(spell.effect, spell.duration, spell.reach, spell.area, saved)
    [traded] = preparation(difficulty, slower).odds("difficulty")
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
    dice: int,
    aura: int,
    people: tuple[tuple[str, ...], tuple[str, ...]],
    details: Conjuring,
    reminders: Sequence[Reminder] = (),
) -> Turn[Scene]:
    """The spell's school is the free asset, so each other one costs a point of Aura."""
    targets, helpers = (tuple(dict.fromkeys(some)) for some in people)
    efforts, school = Efforts(scene.having(who)), [spell.school.value]

    def school_of(mage: Character) -> list[str]:
        return school if getattr(mage.magic, spell.school) else []

    net = who.concept_value + sum(efforts.of(who, [*school_of(who), *details.assets], aura))
    net += max((known.bonus for known in who.grimoire if known.works_like(spell)), default=0)
    net += dice + details.dice(who) - hindrance_from(who, details.hindrances)
    net += efforts.help(helpers, assets=school_of)
    for name, protection in zip_longest(targets, details.victims):
        assets, bought = efforts.of(scene[name]) if name else (0, 0)
        net -= spell_resistance(((protection or 0) + assets,)) + bought
    pending = LastRoll(
        who=who.name,
        purpose=Purpose.SPELL,
        modifier=net,
        spell=Spell.model_validate(design_of(spell)),
        foes=targets,
        helpers=helpers,
        resisted=bool(targets or details.victims),
    )
    return throwing(efforts, pending, reminders)


@rule(
    title="Cast a spell",
    account="{who} casts a spell",
    rulings=[A_MAGE, COMPONENTS, WRITTEN, SHARED, RESISTANCE, HELP],
    upfront=["spell.school", "spell.effect", "slower", "targets"],
)
def cast_spell(
    scene: Scene,
    who: Character,
    spell: Spell = ANY_SPELL,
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
    return _cast(scene, who, spell, modifier - difficulty, aura, people, weaving, time)


@rule(title="Prepare a spell", account="{who} prepares a spell", rulings=[A_MAGE, COMPONENTS])
def prepare_spell(
    scene: Scene,
    who: Character,
    spell: Spell = ANY_SPELL,
    slower: Slower = 0,
    components: Components = (),
) -> Turn[Scene]:
    """Weave a spell now, and roll for it when it is released. A mage holds as many as their
    concept and assets add up to."""
    if len(who.prepared_spells) >= who.essence:
        raise RpgkitError("A mage can hold {most} prepared spells.", most=who.essence)
    who, difficulty = _weave(who, spell, slower, components)
    base, taken = spell.name or spell.effect.label, names(who.prepared_spells)
    name = next(
        n for n in (base, *(f"{base} {i + 2}" for i in range(len(taken)))) if n not in taken
    )
    held = PreparedSpell.model_validate(design_of(spell) | {"name": name, "difficulty": difficulty})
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
    if held.name not in names(who.grimoire):
        # Copies in memory are numbered, and one that was never named goes by its effect.
        name = held.name.rstrip("0123456789").strip()
        held = held.changed(name="" if name == held.effect.label else name)
    people = targets, helped_by
    return _cast(scene, who, held, modifier - held.difficulty, aura, people, conjuring)


def why_not_written(scene: Scene, follow_up: LastRoll) -> str:
    roll, spell = follow_up, follow_up.spell
    if spell and roll.is_whole and roll.result.answer.rank >= Answer.YES.rank:
        is_known = any(known.works_like(spell) for known in scene[roll.who].grimoire)
        if not (roll.written or is_known):
            return ""
    return translate("The last roll must be a new spell, cast with a plain yes or better.")


@rule(
    title="Write a spell down",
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
    title = name or roll.spell.name or roll.spell.effect.label
    written = WrittenSpell.model_validate(design_of(roll.spell) | {"name": title})
    scene = scene.having(who.changed(grimoire=(*who.grimoire, written)))
    return roll.changed(written=True).opened_in(scene)
