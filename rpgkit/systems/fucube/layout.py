"""How FuCube's sheet and table are laid out, and what each click opens."""

from typing import Any

from rpgkit import rules
from rpgkit.rules import (
    Derived,
    Field,
    Gauge,
    Glance,
    Group,
    Invitation,
    Listed,
    Report,
    Rule,
    Tag,
    names,
    signed,
    translate,
)
from rpgkit.systems.fucube import actions, aftermath, attacks, aura, effort, experience, magic
from rpgkit.systems.fucube.character import (
    Armour,
    ArmourKind,
    Character,
    Descriptor,
    Weapon,
    armour,
)
from rpgkit.systems.fucube.combat import (
    Side,
    WeaponKind,
    initiative,
    movement,
    weapon_power,
)
from rpgkit.systems.fucube.resolution import oracle
from rpgkit.systems.fucube.scene import Scene


def _against_weakness(who: Character, weakness: Descriptor) -> Invitation:
    return actions.attempt.invite(who=who, hindrances=[*names(who.conditions), weakness.name])


def _with_asset(who: Character, asset: Descriptor) -> Invitation:
    return actions.attempt.invite(who=who, assets=[asset.name])


def _with_weapon(who: Character, weapon: Weapon) -> Invitation:
    if weapon.ranged:
        return attacks.shoot.invite(who=who, shot={"weapon": weapon.name})
    return attacks.strike.invite(who=who, melee={"weapon": weapon.name})


def _cast(who: Character, spell: Any) -> Invitation:
    design = {"school": spell} if isinstance(spell, str) else magic.design_of(spell)
    return magic.cast_spell.invite(who=who, spell=design)


SHEET = (
    Group(
        "Descriptors",
        Field("concept"),
        Field("concept_value", opens=lambda who, _: actions.attempt.invite(who=who)),
        Field("assets", opens=_with_asset),
    ),
    Group(
        "Weaknesses and conditions",
        Field("weaknesses", opens=_against_weakness),
        Field("conditions", opens=lambda who, c: aura.recover.invite(who=who, condition=c.name)),
    ),
    Group("Weapons", Field("weapons", opens=_with_weapon)),
    Group("Armour", Field("armour")),
    Group(
        "Combat",
        Derived("Fight dice", attacks.fighting_dice),
        Derived("Squares a round", lambda who: movement(0, who.burden)),
    ),
    Group(
        "Magic",
        Field("magic", opens=_cast),
        Field("grimoire", opens=_cast),
        Field(
            "prepared_spells", opens=lambda w, s: magic.release_spell.invite(who=w, spell=s.name)
        ),
    ),
    Group("Components", Field("components")),
    Group(
        "Character",
        Field("name"),
        Field("aura", maximum=lambda who: who.full_aura, tone="good"),
        Field("experience"),
        Derived("Raising an asset costs", experience.asset_prices),
        Field("aura_not_bought", edit_only=True),
        Field("created", edit_only=True),
        Field("veteran"),
        Field("minion"),
        Field("side"),
        Field("notes"),
    ),
)


def _race_winner(scene: Scene) -> Side | rules.Side | None:
    """Whoever threw the dice, a race's first score is the party's."""
    winner = scene.race.score.winner(scene.race.goal) if scene.race else None
    sides = {Side.ROLLER: rules.Side.PARTY, Side.OPPONENT: rules.Side.FOE}
    return winner and sides.get(winner, winner)


def _race_score(scene: Scene) -> str | None:
    return f"{scene.race.roller_points} – {scene.race.opponent_points}" if scene.race else None


def _kept_dice(scene: Scene) -> str | None:
    last = scene.last_roll
    return " ".join(map(str, last.kept)) if last else None


def _figures_of(who: Character) -> tuple[int | None, int | None]:
    """The players see the board, so a stranger's figures stay on their sheet."""
    if who.allegiance is not rules.Side.PARTY:
        return None, None
    return initiative(who.concept_value), attacks.fighting_dice(who)


def _fighters(scene: Scene) -> Report:
    ranked = sorted(scene.characters, key=lambda who: (-initiative(who.concept_value), who.name))
    rows = [(who.name, who.aura, *_figures_of(who)) for who in ranked]
    columns = translate("Name"), translate("Aura"), translate("Initiative"), translate("Fight dice")
    return Report("", columns, rows, translate("Before any asset or situation."))


BOARD = (
    Group("On the table", Derived("Dice that count", _kept_dice), Derived("Race", _race_score)),
    Group("At a glance", Derived("Fighters", _fighters)),
    Group("Race to a goal", Field("race"), Derived("Winner", _race_winner)),
)


def glance(scene: Scene, who: Character) -> Glance:
    tags = [Tag(f"{c.name} ({c.value})", "bad") for c in who.conditions]
    if any(ready.who == who.name for ready in scene.ready):
        tags.append(Tag(translate("Ready")))
    if who.aura < 0:
        tags = [Tag(translate("Fallen") if who.minion else translate("Fate sealed"), "bad")]
    return Glance(
        side=who.allegiance.label,
        line=who.concept,
        tags=tags,
        gauges=[Gauge("aura", max(who.aura, 0), who.full_aura, "good")] if who.full_aura else [],
        down=bool(scene.why_out(who)),
    )


def sheet_actions(scene: Scene, who: Character) -> list[Invitation]:
    """The table leaves out those that the character may not make just now."""
    moves: list[Rule[..., Any]] = [actions.attempt, attacks.strike, attacks.shoot, actions.resist]
    if who.schools:
        moves.append(magic.cast_spell)
    if who.prepared_spells:
        moves.append(magic.release_spell)
    moves += [effort.get_ready, aura.suffer]
    if who.aura > 0:
        moves.append(aura.force_fate)
    if 0 <= who.aura < who.full_aura:
        moves.append(aura.gain_aura)
    if scene.race and not _race_winner(scene):
        moves.insert(2, actions.race_round)
    else:
        moves.append(attacks.brawl)
    return [*(move.invite(who=who) for move in moves), *experience.advances(who)]


def scene_actions(scene: Scene) -> list[Invitation]:
    moves: list[Rule[..., Any]] = [oracle, aura.add_minion]
    if not scene.race or _race_winner(scene):
        moves.append(actions.start_race)
    if any(map(scene.points_at_stake, scene.rolls)):
        moves.append(aftermath.forgo_points)
    return [move.invite() for move in (*moves, aura.start_session, experience.award_experience)]


def catalogue() -> list[Listed]:
    found = []
    for kind in WeaponKind:
        weapon = Weapon(name=kind.label, power=weapon_power(kind))
        text = translate("Weapon: {dice} in a fight.", dice=signed(weapon.power))
        found.append(Listed(weapon.name, text, "weapons", weapon))
    pieces = [Armour(name=kind.label, **armour(kind)._asdict()) for kind in ArmourKind]
    for size, name in enumerate((translate("Small shield"), translate("Large shield")), 1):
        held, without = armour(ArmourKind.LIGHT, size), armour(ArmourKind.LIGHT)
        protection, burden = held.protection - without.protection, held.burden - without.burden
        pieces.append(Armour(name=name, protection=protection, burden=burden, shield=True))
    for piece in pieces:
        text = translate(
            "Armour: {dice} in a fight, {burden} in other physical actions.",
            dice=signed(piece.protection),
            burden=signed(-piece.burden),
        )
        found.append(Listed(piece.name, text, "armour", piece))
    return found
