"""How FuCube's sheet and table are laid out, and what each click opens."""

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
    names,
    signed,
    translate,
)
from rpgkit.systems.fucube import actions, attacks, aura, experience, magic
from rpgkit.systems.fucube.advice import best_reroll, standing, turned_over
from rpgkit.systems.fucube.character import Armour, Character, Descriptor, Weapon
from rpgkit.systems.fucube.combat import (
    ArmourKind,
    Side,
    WeaponKind,
    armour,
    initiative,
    movement,
    weapon_power,
)
from rpgkit.systems.fucube.resolution import Answer, oracle, read_table
from rpgkit.systems.fucube.scene import LastRoll, Purpose, Scene
from rpgkit.systems.fucube.spells import spell_duration
from rpgkit.systems.fucube.turns import fallen, standing_losers

MOST_ACTIONS = 9


def _against_weakness(who: Character, weakness: Descriptor) -> Invitation:
    return actions.attempt.invite(who=who, hindrances=[*names(who.conditions), weakness.name])


def _with_asset(who: Character, asset: Descriptor) -> Invitation:
    return actions.attempt.invite(who=who, assets=[asset.name])


def _cast(who: Character, spell: Any) -> Invitation:
    design = {"school": spell} if isinstance(spell, str) else magic.design_of(spell)
    return magic.cast_spell.invite(who=who, spell=design)


SHEET = (
    Group(
        "Descriptors",
        Field("concept"),
        Field("concept_value", opens=lambda who, _: actions.attempt.invite(who=who)),
        Field("assets", opens=_with_asset),
        Field("weaknesses", opens=_against_weakness),
        Field("conditions", opens=lambda who, c: aura.recover.invite(who=who, condition=c.name)),
    ),
    Group(
        "Gear",
        Field("weapons", opens=lambda who, _: attacks.strike.invite(who=who)),
        Field("armour"),
        Derived("Squares a round", lambda who: movement(0, sum(a.burden for a in who.armour))),
    ),
    Group(
        "Magic",
        Field("magic", opens=_cast),
        Field("grimoire", opens=_cast),
        Field(
            "prepared_spells", opens=lambda w, s: magic.release_spell.invite(who=w, spell=s.name)
        ),
        Field("components"),
    ),
    Group(
        "Character",
        Field("name"),
        Field("aura", maximum=lambda who: who.full_aura),
        Field("experience"),
        Field("aura_not_bought", edit_only=True),
        Field("created", edit_only=True),
        Field("veteran"),
        Field("minion"),
        Field("notes"),
    ),
)


def _race_winner(scene: Scene) -> Side | None:
    return scene.race.score.winner(scene.race.goal) if scene.race else None


def _race_score(scene: Scene) -> str | None:
    return f"{scene.race.roller_points} – {scene.race.opponent_points}" if scene.race else None


def _kept_dice(scene: Scene) -> str | None:
    last = scene.on_table
    return " ".join(map(str, last.kept)) if last else None


def _fighters(scene: Scene) -> Report:
    ranked = sorted(scene.characters, key=lambda who: -initiative(who.concept_value))
    rows = [
        (c.name, c.aura, initiative(c.concept_value), attacks.fighting_dice(c, (), attacking=True))
        for c in ranked
    ]
    columns = translate("Name"), translate("Aura"), translate("Initiative"), translate("Fight dice")
    return Report("", columns, rows, translate("Before any asset or situation."))


BOARD = (
    Group("On the table", Derived("Dice that count", _kept_dice), Derived("Race", _race_score)),
    Group("At a glance", Derived("Fighters", _fighters)),
    Group("Race to a goal", Field("race"), Derived("Winner", _race_winner)),
)


def glance(scene: Scene, who: Character) -> Glance:
    tags = [Tag(f"{c.name} ({c.value})", "bad") for c in who.conditions]
    if who.aura < 0:
        tags = [Tag(translate("Fallen") if who.minion else translate("Fate sealed"), "bad")]
    return Glance(
        side=translate("Minions") if who.minion else translate("Characters"),
        line=who.concept,
        tags=tags,
        gauges=[Gauge("aura", max(who.aura, 0), who.full_aura, "good")] if who.full_aura else [],
        down=bool(fallen(who)),
    )


def sheet_actions(scene: Scene, who: Character) -> list[Invitation]:
    """The table leaves out those that the character may not make just now."""
    moves: list[Rule[..., Any]] = [actions.attempt, attacks.strike, attacks.shoot, actions.resist]
    if who.schools:
        moves.append(magic.cast_spell)
    if who.prepared_spells:
        moves.append(magic.release_spell)
    moves.append(aura.suffer)
    if who.aura > 0:
        moves.append(aura.force_fate)
    if 0 <= who.aura < who.full_aura:
        moves.append(aura.gain_aura)
    if scene.race and not _race_winner(scene):
        moves.insert(2, actions.race_round)
    else:
        moves.append(attacks.brawl)
    return [move.invite(who=who) for move in moves[:MOST_ACTIONS]]


def scene_actions(scene: Scene) -> list[Invitation]:
    moves: list[Rule[..., Any]] = [oracle, aura.add_minion]
    if not scene.race or _race_winner(scene):
        moves.append(actions.start_race)
    return [move.invite() for move in (*moves, aura.start_session, experience.award_experience)]


def catalogue() -> list[Listed]:
    found = []
    for kind in WeaponKind:
        weapon = Weapon(name=kind.label, power=weapon_power(kind))
        text = translate("Weapon: {dice} in a fight.", dice=signed(weapon.power))
        found.append(Listed(weapon.name, text, "weapons", weapon))
    pieces = [Armour(name=kind.label, protection=armour(kind).protection) for kind in ArmourKind]
    pieces.append(Armour(name=translate("Small shield"), protection=1, shield=True))
    pieces.append(Armour(name=translate("Large shield"), protection=2, shield=True))
    for piece in pieces:
        text = translate(
            "Armour: {dice} in a fight, {burden} in other physical actions.",
            dice=signed(piece.protection),
            burden=signed(-piece.burden),
        )
        found.append(Listed(piece.name, text, "armour", piece))
    return found


def _best_places(thrown: tuple[int, ...], modifier: int, scale: int) -> list[int]:
    """The dice to reroll for a yes or, given one, for the next better answer."""
    goal = max(standing(read_table(thrown, modifier, scale)) + 1, Answer.YES_BUT.rank)
    again = list(best_reroll(thrown, modifier, scale, goal)[2])
    places = []
    for place, face in enumerate(thrown, 1):
        if face in again:
            again.remove(face)
            places.append(place)
    return places


def _rerolls(scene: Scene, last: LastRoll) -> Iterator[Invitation]:
    """The roller's reroll and, after a hit, that of the defender who has the most Aura."""
    thrown, modifier, scale = last.thrown, last.modifier, last.scale
    if scene[last.who].aura > 0 and (places := _best_places(thrown, modifier, scale)):
        yield actions.pay_reroll.invite(dice=places)
    able = [who for who in scene.characters if who.name in last.defenders and who.aura > 0]
    if (
        able
        and last.result.yes
        and (places := _best_places(turned_over(thrown), -modifier, -scale))
    ):
        name = max(able, key=lambda who: who.aura).name
        label = translate("{name} pays for a reroll", name=name)
        yield actions.pay_reroll.invite(label, dice=places, paid_by=name)


def prompts(scene: Scene) -> list[Invitation]:
    offers = [
        aura.cheat_fate.invite(translate("Save {name}", name=who.name), who=who)
        for who in scene.characters
        if who.aura < 0 and not who.minion
    ]
    if not (last := scene.on_table):
        return offers
    used = last.points_spent or last.written or last.closed or not last.has_dice
    if not used and not scene.race_has_moved_on:
        offers += _rerolls(scene, last)
    if last.points_left > 0:
        offers += [
            aura.spend_combat_point.invite(
                translate("A combat point on {name}", name=name), who=name
            )
            for name in standing_losers(scene, last)
        ]
    if magic.can_write(scene):
        offers.append(magic.write_spell.invite())
    return offers


def _calls(last: LastRoll) -> Iterator[Reminder]:
    """What the last answer leaves to the game master."""
    answer, pay = last.result.answer, aura.take_consequence
    but = answer in (Answer.YES_BUT, Answer.NO_BUT)
    if last.purpose is Purpose.ATTACK and but and last.points_left > 0:
        yield Reminder(translate("On a “but”, the loser chooses what the combat point takes."))
    if last.has_consequence and last.purpose is Purpose.ACTION:
        text = translate("If much was at stake, {name} loses 1 Aura.", name=last.who)
        yield Reminder(text, pay.invite())
    elif last.has_consequence and last.purpose is Purpose.HAZARD:
        text = translate("The hazard may leave {name} with a condition.", name=last.who)
        yield Reminder(text, pay.invite(condition=translate("Hurt")))
    elif last.has_consequence:
        text = translate("The spell is one step weaker, or its mage takes a condition.")
        yield Reminder(text, pay.invite(condition=translate("Drained")))
    if last.spell and answer is Answer.YES_AND and not last.points_spent:
        yield Reminder(translate("The spell may be one step better, in place of its points."))
    if last.spell and last.result.yes and not last.closed:
        offer = spell_duration.invite(duration=last.spell.duration)
        yield Reminder(translate("If the spell lasts, a die says how long."), offer)


def reminders(scene: Scene) -> list[Reminder]:
    unfinished = [
        Reminder(
            translate("Once {name} has a concept and assets, set their Aura.", name=who.name),
            aura.create_character.invite(who=who),
        )
        for who in scene.characters
        if not who.created
    ]
    last = scene.on_table
    return [*unfinished, *_calls(last)] if last else unfinished
