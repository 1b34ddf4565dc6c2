"""Magic at the table: casting, preparing and writing spells."""

from collections.abc import Sequence
from typing import Annotated

from rpgkit.chance import sure
from rpgkit.rules import (
    Among,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    named,
    names,
    replacing,
    rule,
    translate,
)
from rpgkit.systems.fucube.actions import AuraDice, Helpers, Situation, throwing
from rpgkit.systems.fucube.character import Aspect, Character, PreparedSpell, WrittenSpell
from rpgkit.systems.fucube.resolution import Answer, help_bonus
from rpgkit.systems.fucube.scene import (
    Assets,
    Hindrances,
    LastRoll,
    Purpose,
    Scene,
    help_from,
    hindrance_from,
)
from rpgkit.systems.fucube.spells import (
    PREPARATION,
    Slower,
    Spell,
    Victims,
    preparation,
    spell_difficulty,
    spell_resistance,
)
from rpgkit.systems.fucube.turns import Actor

Components = Annotated[tuple[str, ...], Among(lambda who: names(who.components))]
ANY_SPELL = Spell()

A_MAGE = Ruling("A point in a school of magic is taken to mean that the concept is a magical one.")
WRITTEN = Ruling("A written spell gives no die to a spell of the same design under another name.")
SHARED = Ruling("A spell's combat points are shared out among its victims, not dealt to each.")
COMPONENTS = Ruling("A component cannot take more off than its aspect of the spell adds.")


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
    used = [component for component in who.components if component.name in components]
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
    assets: tuple[str, ...],
    victims: tuple[int, ...],
    reminders: Sequence[Reminder] = (),
) -> Turn[Scene]:
    """The spell's school is the free asset, so each other one costs a point of Aura."""
    others = tuple(set(assets) - {spell.school.value})
    written = max((known.bonus for known in who.grimoire if known.works_like(spell)), default=0)
    net = who.concept_value + getattr(who.magic, spell.school) + help_from(who, others)
    net += written + dice + aura
    design = Spell.model_validate(design_of(spell))
    pending = LastRoll(
        who=who.name, purpose=Purpose.SPELL, modifier=net, spell=design, resisted=bool(victims)
    )
    return throwing(scene, who, aura + len(others), pending, reminders)


@rule(
    title="Cast a spell",
    account="{who} casts a spell",
    rulings=[A_MAGE, COMPONENTS, WRITTEN, SHARED],
    upfront=["spell.school", "spell.effect", "slower"],
)
def cast_spell(
    scene: Scene,
    who: Actor,
    spell: Spell = ANY_SPELL,
    slower: Slower = 0,
    components: Components = (),
    modifier: Situation = 0,
    aura: AuraDice = 0,
    victims: Victims = (),
    helpers: Helpers = (),
    hindrances: Hindrances = (),
    assets: Assets = (),
) -> Turn[Scene]:
    """Weave a spell and cast it, with the mage's concept and school, and the grimoire's bonus if
    the spell is written there. Components are used up."""
    who, difficulty = _weave(who, spell, slower, components)
    dice = modifier + help_bonus(helpers) - difficulty - spell_resistance(victims)
    dice -= hindrance_from(who, hindrances)
    return _cast(scene, who, spell, dice, aura, assets, victims, _weaving_time(difficulty, slower))


@rule(title="Prepare a spell", account="{who} prepares a spell", rulings=[A_MAGE, COMPONENTS])
def prepare_spell(
    scene: Scene,
    who: Actor,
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
    upfront=["spell", "modifier", "aura"],
)
def release_spell(
    scene: Scene,
    who: Actor,
    spell: Annotated[str, Among(lambda who: names(who.prepared_spells))],
    modifier: Situation = 0,
    aura: AuraDice = 0,
    victims: Victims = (),
    helpers: Helpers = (),
    hindrances: Hindrances = (),
    assets: Assets = (),
) -> Turn[Scene]:
    """Cast a prepared spell with a gesture. It leaves the mage's memory."""
    held = named(who.prepared_spells, spell)
    who = who.changed(prepared_spells=replacing(who.prepared_spells, spell, None))
    if held.name not in names(who.grimoire):
        # Copies in memory are numbered, and one that was never named goes by its effect.
        name = held.name.rstrip("0123456789").strip()
        held = held.changed(name="" if name == held.effect.label else name)
    dice = modifier + help_bonus(helpers) - held.difficulty - spell_resistance(victims)
    return _cast(scene, who, held, dice - hindrance_from(who, hindrances), aura, assets, victims)


def can_write(scene: Scene) -> bool:
    last = scene.on_table
    if not last or not last.spell or last.result.answer.rank < Answer.YES.rank:
        return False
    grimoire = scene[last.who].grimoire
    return not last.written and not any(known.works_like(last.spell) for known in grimoire)


@rule(
    title="Write a spell down",
    follows=["last_roll"],
    rulings=[Ruling("The roll that lets a mage write a spell down is a casting of that spell.")],
)
def write_spell(scene: Scene, name: Annotated[str, Label("Name of the spell")] = "") -> Scene:
    """A spell just cast with a plain yes or better may go in the grimoire, for a bonus die."""
    last = scene.require_last_roll()
    if not last.spell or not can_write(scene):
        raise RpgkitError("The last roll must be a new spell, cast with a plain yes or better.")
    who: Character = scene[last.who]
    title = name or last.spell.name or last.spell.effect.label
    written = WrittenSpell.model_validate(design_of(last.spell) | {"name": title})
    scene = scene.having(who.changed(grimoire=(*who.grimoire, written)))
    return scene.changed(last_roll=last.changed(written=True))
