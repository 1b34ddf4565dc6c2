"""What every test at the table has in common: effort, circumstances, payment and the roll."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any

from rpgkit.chance import Chance, Roll, remembered
from rpgkit.rules import (
    GAME_MASTER,
    Between,
    Bought,
    ChosenBy,
    Default,
    Guide,
    Label,
    Record,
    Refers,
    RpgkitError,
    Ruling,
    Turn,
    names,
    signed,
    translate,
)
from rpgkit.systems.dune.advice import options
from rpgkit.systems.dune.character import Character, Drive, Side, Skill
from rpgkit.systems.dune.resolution import (
    Assists,
    Difficulty,
    ExtraDice,
    Helper,
    contest,
    dice_price,
    helper_role,
    judge_contest,
    skill_test,
    throw,
)
from rpgkit.systems.dune.scene import InThreat, LastTest, Scene
from rpgkit.systems.dune.turns import KEEP_PRICE, added_difficulty, cannot_help, taking_turn

THREAT_A_STEP = 2

SAME_SKILL = Ruling(
    "A helper chosen by name alone uses the leader's skill and their own best drive. "
    "List them under aides to choose their skill, drive and focus."
)


def edges(scene: Scene, who: Character) -> list[str]:
    """The traits that may ease a test: one's own, the scene's, and an enemy's complications."""
    weaknesses = [
        c for enemy in scene.characters if enemy.side is not who.side for c in enemy.complications
    ]
    return [*who.traits, *names(who.usable_assets), *scene.traits, *weaknesses]


def snags(scene: Scene, who: Character) -> list[str]:
    """The traits that may hinder a test: one's own, the scene's, and what an enemy is or has."""
    enemies = [c for c in scene.characters if c.side is not who.side and not c.defeated]
    strengths = [t for enemy in enemies for t in (*enemy.traits, *names(enemy.usable_assets))]
    return list(dict.fromkeys([*who.complications, *scene.traits, *who.traits, *strengths]))


def _possible_aides(scene: Scene, who: Character) -> dict[str, str]:
    return {c.name: c.name for c in scene.characters if not cannot_help(scene, who, c)}


class Effort(Record):
    """What a character brings to one test."""

    skill: Skill = Skill.BATTLE
    drive: Drive = Drive.DUTY
    extra_dice: Annotated[ExtraDice, Bought()] = 0
    in_threat: Annotated[InThreat, Bought()] = 0
    focus: bool = False
    determination: Annotated[bool, Bought()] = False


class Aide(Record):
    """A helper who chooses their own way to help."""

    name: Annotated[str, Refers("characters"), Guide(choices=_possible_aides)]
    skill: Skill = Skill.BATTLE
    drive: Drive = Drive.DUTY
    focus: bool = False


Steps = Annotated[int, Between(0, 10, usual=(0, 3)), Label("Difficulty bought with Threat")]
Aides = Annotated[tuple[Aide, ...], Label("Helpers with their own skill")]


class Circumstances(Record):
    """What bears on one test, besides the character's own effort."""

    helped_by: Annotated[
        tuple[str, ...], Guide(choices=lambda scene, who: {t: t for t in edges(scene, who)})
    ] = ()
    hindered_by: Annotated[
        tuple[str, ...], Guide(choices=lambda scene, who: {t: t for t in snags(scene, who)})
    ] = ()
    raised: Annotated[Steps, ChosenBy(GAME_MASTER)] = 0
    aides: Aides = ()


def best_effort(who: Character, skill: Skill = Skill.BATTLE) -> Effort:
    """A skill with the character's best drive, and with a focus if they have one for it."""
    return _effort(skill=skill, drive=who.best_drive, focus=who.has_focus_in(skill))


_effort = lru_cache(maxsize=64)(Effort)
PLAIN_EFFORT, NO_CIRCUMSTANCES = Effort(), Circumstances()


def _effort_for(who: Character, skill: Skill, given: Mapping[str, Any]) -> Effort:
    return best_effort(who, Effort.model_validate({"skill": skill, **given}).skill)


def _plain_effort(who: Character, skill: Skill) -> Effort:
    """With no focus, since the game master may well choose another skill."""
    return Effort(skill=skill, drive=who.best_drive)


Added = Annotated[
    int, Between(-10, 10, usual=(-2, 3)), Label("Added difficulty"), ChosenBy(GAME_MASTER)
]
Hardness = Annotated[Difficulty, ChosenBy(GAME_MASTER)]
TiesWin = Annotated[bool, ChosenBy(GAME_MASTER)]
Around = Annotated[
    Circumstances,
    Label("Circumstances"),
    Default(
        lambda who: Circumstances(hindered_by=who.complications) if who.complications else None
    ),
]
BestEffort = Annotated[Effort, Default(lambda who: _plain_effort(who, who.best_skill))]
BattleEffort = Annotated[Effort, Default(lambda who, given: _effort_for(who, Skill.BATTLE, given))]
Defence = Annotated[
    Effort,
    ChosenBy("target"),
    Default(lambda scene, target, effort, given: _effort_for(scene[target], effort.skill, given)),
]
Resistance = Annotated[
    Effort,
    ChosenBy("target"),
    Default(lambda scene, target, effort: _plain_effort(scene[target], effort.skill)),
]
Follow = Callable[[Scene, Any], Scene]


def _require_traits(scene: Scene, who: Character, around: Circumstances) -> None:
    """Refuse a trait that is nowhere on the table."""
    for chosen, known in (around.helped_by, edges), (around.hindered_by, snags):
        for trait in chosen:
            if trait not in known(scene, who):
                raise RpgkitError("No such trait bears on this test: {name}.", name=trait)


def rolling(
    scene: Scene,
    who: Character,
    effort: Effort,
    difficulty: int,
    around: Circumstances,
    helpers: tuple[str, ...],
    follow: Follow = lambda scene, outcome: scene,
    *,
    assists: Assists = (),
    against: tuple[Character, Effort] | None = None,
    ties_win: bool = True,
) -> Turn[Scene]:
    """Take the turn, pay, and roll. Against someone, the difficulty adds to their successes."""
    _require_traits(scene, who, around)
    before = scene = scene.banked()
    named = (
        Aide(name=n, skill=effort.skill, drive=scene[n].best_drive) for n in dict.fromkeys(helpers)
    )
    aides = [*named, *around.aides]
    crew = [_aide(scene, who, aide) for aide in aides]
    helpers = tuple(names(crew))
    throwers = {helper_role(n): name for n, name in enumerate(helpers, len(assists) + 1)}
    assists += tuple(map(_one_die, crew, aides))
    difficulty += added_difficulty(scene, who) + around.raised
    difficulty += len(set(around.hindered_by)) - len(set(around.helped_by))
    scene = _raising(taking_turn(scene, who, crew), who, around.raised)
    if against:
        # The opponent rolls first, so they cannot spend what the active side is about to pay.
        scene = _spending(scene, *against)
        throwers[translate("Opponent")] = against[0].name
    scene = _spending(scene, who, effort)
    skill, drive = who.rating(effort.skill), who.rating(effort.drive)

    def apply(roll: Roll[Any]) -> Scene:
        outcome = roll.outcome
        last = LastTest(who=who.name, keep_price=KEEP_PRICE if outcome.success else None)
        after = last.opened_in(scene.changed(fresh_momentum=outcome.momentum, fresh_side=who.side))
        after = after.with_setbacks(who.name, outcome.complications, helpers)
        if against:
            after = after.with_setbacks(against[0].name, outcome.opponent_complications)
        return follow(after, outcome)

    chance = _dice(skill, drive, effort, difficulty, assists, against, ties_win)
    turn = Turn(chance, apply, _note(before, scene, skill + drive), throwers=throwers)
    if not against:
        return replace(turn, advice=lambda: options(skill, drive, max(difficulty, 0), effort.focus))

    def knowing(theirs: Any) -> Chance[Any]:
        mine = _throw(who, effort, assists)
        return mine.map(lambda own: judge_contest(theirs, own, difficulty, ties_win).success)

    return replace(turn, theirs=_throw(*against), knowing=knowing)


def _throw(who: Character, effort: Effort, assists: Assists = ()) -> Chance[Any]:
    return _dice_of(who.rating(effort.skill), who.rating(effort.drive), effort, assists)


@remembered
def _dice_of(skill: int, drive: int, effort: Effort, assists: Assists) -> Chance[Any]:
    return throw(skill, drive, effort.focus, effort.extra_dice, effort.determination, assists)


def noting(scene: Scene, **changes: object) -> Scene:
    """The scene with more that its last test allows."""
    return scene.tests[-1].changed(**changes).opened_in(scene)


# A forecast asks for the same few contests thousands of times.
_contest = remembered(contest)


def _dice(
    skill: int,
    drive: int,
    effort: Effort,
    difficulty: int,
    assists: Assists,
    against: tuple[Character, Effort] | None,
    ties_win: bool,
) -> Chance[Any]:
    mine: dict[str, Any] = {
        "focus": effort.focus,
        "extra_dice": effort.extra_dice,
        "determination": effort.determination,
        "assists": assists,
    }
    if not against:
        return skill_test(skill, drive, max(difficulty, 0), **mine)
    foe, defence = against
    return _contest(
        skill,
        drive,
        foe.rating(defence.skill),
        foe.rating(defence.drive),
        opponent_focus=defence.focus,
        opponent_extra_dice=defence.extra_dice,
        opponent_determination=defence.determination,
        modifier=difficulty,
        ties_win=ties_win,
        **mine,
    )


def _aide(scene: Scene, who: Character, aide: Aide) -> Character:
    person: Character = scene[aide.name]
    if reason := cannot_help(scene, who, person):
        raise RpgkitError("{reason}", reason=reason)
    _require_focus(person, aide.focus)
    return person


def _one_die(person: Character, aide: Aide) -> Helper:
    skill = person.rating(aide.skill)
    return Helper(target=skill + person.rating(aide.drive), focus_skill=skill if aide.focus else 0)


def _require_focus(who: Character, wanted: bool) -> None:
    if wanted and not who.focuses:
        raise RpgkitError("{name} has no focus.", name=who.name)


def _raising(scene: Scene, who: Character, steps: int) -> Scene:
    """The game master pays for each step of difficulty that they add."""
    if steps and who.side is Side.OPPOSITION:
        raise RpgkitError("Threat raises the difficulty of the players' tests only.")
    return scene.spending_threat(THREAT_A_STEP * steps) if steps else scene


def _spending(scene: Scene, who: Character, effort: Effort) -> Scene:
    """Pay for extra dice and for Determination."""
    if effort.determination and not who.determination:
        raise RpgkitError("{name} has no Determination left.", name=who.name)
    _require_focus(who, effort.focus)
    price = dice_price(effort.extra_dice) if effort.extra_dice else 0
    scene = scene.paying(who.side, price, effort.in_threat)
    if effort.determination:
        return scene.having(who.changed(determination=who.determination - 1))
    return scene


def _note(before: Scene, paid: Scene, target: int) -> str:
    """The number to roll under, and what the test costs."""
    momentum, threat = paid.momentum - before.momentum, paid.threat - before.threat
    if not momentum and not threat:
        return translate("Each die succeeds on {target} or under.", target=target)
    return translate(
        "Each die succeeds on {target} or under. Momentum {momentum}, Threat {threat}.",
        target=target,
        momentum=signed(momentum),
        threat=signed(threat),
    )
