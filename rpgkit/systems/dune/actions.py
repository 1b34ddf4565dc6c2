"""Tests at the table, paid for from the pools."""

from collections.abc import Callable
from typing import Annotated, Any

from rpgkit.chance import Roll
from rpgkit.rules import (
    Among,
    Between,
    Label,
    Record,
    RpgkitError,
    Ruling,
    Turn,
    named,
    names,
    replacing,
    rule,
    signed,
    translate,
)
from rpgkit.systems.dune.advice import options
from rpgkit.systems.dune.character import Character, Drive, Side, Skill
from rpgkit.systems.dune.resolution import (
    DETERMINATION,
    HELPERS,
    SCORING,
    TIES,
    Assists,
    Difficulty,
    ExtraDice,
    Helper,
    Quality,
    Requirement,
    contest,
    dice_price,
    scores,
    skill_test,
    task_points,
)
from rpgkit.systems.dune.scene import InThreat, LastTest, Scene, Task, require_name
from rpgkit.systems.dune.turns import KEEP_PRICE, added_difficulty, taking_turn

THREAT_A_STEP = 2

Steps = Annotated[int, Between(0, 10), Label("Difficulty bought with Threat")]
Added = Annotated[int, Between(-10, 10), Label("Added difficulty")]
Follow = Callable[[Scene, Any], Scene]

SAME_SKILL = Ruling(
    "A helper chosen by name uses the leader's skill and their own best drive. "
    "For any other choice, give their target number under assists."
)


class Effort(Record):
    """What a character brings to one test."""

    skill: Skill = Skill.BATTLE
    drive: Drive = Drive.DUTY
    extra_dice: Annotated[int, Between(0, 3)] = 0
    in_threat: InThreat = 0
    focus: bool = False
    determination: bool = False


PLAIN_EFFORT = Effort()


def allies(scene: Scene, who: Character) -> list[str]:
    return [c.name for c in scene.characters if c.side is who.side and c.name != who.name]


Helpers = Annotated[tuple[str, ...], Among(allies)]
Other = Annotated[
    str, Among(lambda scene, who: [n for n in names(scene.characters) if n != who.name])
]


def _spending(scene: Scene, who: Character, effort: Effort) -> Scene:
    if effort.determination and not who.determination:
        raise RpgkitError("{name} has no Determination left.", name=who.name)
    if effort.focus and not who.focuses:
        raise RpgkitError("{name} has no focus.", name=who.name)
    scene = scene.paying(who.side, dice_price(effort.extra_dice), effort.in_threat)
    return scene.having(who.changed(determination=who.determination - effort.determination))


def rolling(
    scene: Scene,
    who: Character,
    effort: Effort,
    difficulty: int,
    follow: Follow = lambda scene, outcome: scene,
    *,
    helpers: tuple[str, ...] = (),
    assists: Assists = (),
    against: tuple[Character, Effort] | None = None,
    ties_win: bool = True,
) -> Turn[Scene]:
    """Take the turn, pay, and roll. Against someone, the difficulty adds to their successes."""
    before = scene = scene.banked()
    crew: list[Character] = [scene[name] for name in dict.fromkeys(helpers)]
    assists += tuple(Helper(target=c.rating(effort.skill) + c.rating(c.best_drive)) for c in crew)
    difficulty += added_difficulty(scene, who)
    scene = taking_turn(scene, who, crew)
    if against:
        # The opponent rolls first, so they cannot spend what the active side is about to pay.
        scene = _spending(scene, *against)
    scene = _spending(scene, who, effort)
    skill, drive = who.rating(effort.skill), who.rating(effort.drive)
    mine: dict[str, Any] = {
        "focus": effort.focus,
        "extra_dice": effort.extra_dice,
        "determination": effort.determination,
        "assists": assists,
    }
    chance: Any
    if against:
        foe, defence = against
        chance = contest(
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
    else:
        chance = skill_test(skill, drive, max(difficulty, 0), **mine)

    def apply(roll: Roll[Any]) -> Scene:
        outcome = roll.outcome
        last = LastTest(who=who.name, keep_price=KEEP_PRICE if outcome.success else None)
        after = scene.changed(fresh_momentum=outcome.momentum, fresh_side=who.side, last_test=last)
        after = after.with_setbacks(who.name, outcome.complications, helpers)
        if against:
            after = after.with_setbacks(against[0].name, outcome.opponent_complications)
        return follow(after, outcome)

    note = translate(
        "Target {target}. Momentum {momentum}, Threat {threat}.",
        target=skill + drive,
        momentum=signed(scene.momentum - before.momentum),
        threat=signed(scene.threat - before.threat),
    )
    advice = None if against else lambda: options(skill, drive, max(difficulty, 0), effort.focus)
    return Turn(chance, apply, note, advice)


def noting(scene: Scene, **changes: object) -> Scene:
    """The scene with more that its last test allows."""
    return scene.changed(last_test=scene.require_last_test().changed(**changes))


def _edges(scene: Scene, who: Character) -> list[str]:
    return [*who.traits, *names(who.usable_assets), *scene.traits]


def _snags(scene: Scene, who: Character) -> list[str]:
    return [*who.complications, *scene.traits]


@rule(title="Attempt a test", rulings=[DETERMINATION, HELPERS, SAME_SKILL])
def attempt(
    scene: Scene,
    who: Character,
    skill: Skill = Skill.BATTLE,
    drive: Drive = Drive.DUTY,
    difficulty: Difficulty = 1,
    extra_dice: ExtraDice = 0,
    in_threat: InThreat = 0,
    raised: Steps = 0,
    focus: bool = False,
    determination: bool = False,
    helped_by: Annotated[tuple[str, ...], Among(_edges)] = (),
    hindered_by: Annotated[tuple[str, ...], Among(_snags)] = (),
    helpers: Helpers = (),
    assists: Assists = (),
) -> Turn[Scene]:
    """A character's skill test. Extra dice are paid for in Momentum, or by adding Threat. Each
    trait that applies moves the difficulty by one, and the game master can raise it for
    2 Threat."""
    effort = Effort(
        skill=skill,
        drive=drive,
        extra_dice=extra_dice,
        in_threat=in_threat,
        focus=focus,
        determination=determination,
    )
    if raised and who.side is Side.OPPOSITION:
        raise RpgkitError("Threat raises the difficulty of the players' tests only.")
    scene = scene.banked().spending_threat(THREAT_A_STEP * raised)
    difficulty += raised + len(set(hindered_by)) - len(set(helped_by))
    return rolling(scene, who, effort, difficulty, helpers=helpers, assists=assists)


@rule(
    title="Oppose someone",
    rulings=[
        TIES,
        Ruling("Outside an attack, count any asset that defends in the added difficulty."),
    ],
)
def oppose(
    scene: Scene,
    who: Character,
    target: Other,
    effort: Effort = PLAIN_EFFORT,
    defence: Effort = PLAIN_EFFORT,
    modifier: Added = 0,
    ties_win: bool = True,
    helpers: Helpers = (),
) -> Turn[Scene]:
    """A contest between two characters, each paying for their own dice."""
    against = scene[target], defence
    return rolling(
        scene, who, effort, modifier, helpers=helpers, against=against, ties_win=ties_win
    )


@rule(title="Start a task", example={"name": "Open the vault"})
def start_task(scene: Scene, name: str, requirement: Requirement = 8) -> Scene:
    """Put an extended task on the board. It usually needs 4 to 10 points, or twice an opponent's
    skill."""
    return scene.changed(
        tasks=(*scene.tasks, Task(name=require_name(name), requirement=requirement))
    )


def open_tasks(scene: Scene) -> list[str]:
    return [task.name for task in scene.tasks if task.points < task.requirement]


def advancing(scene: Scene, name: str, points: int) -> Scene:
    task = named(scene.tasks, name)
    return scene.changed(
        tasks=replacing(scene.tasks, name, task.changed(points=task.points + points))
    )


@rule(title="Work on a task", rulings=[SCORING])
def work_on_task(
    scene: Scene,
    who: Character,
    task: Annotated[str, Among(open_tasks)],
    effort: Effort = PLAIN_EFFORT,
    difficulty: Difficulty = 1,
    quality: Quality = 0,
    any_success_scores: bool = False,
    helpers: Helpers = (),
) -> Turn[Scene]:
    """One test towards an extended task. A pass scores two points."""

    def score(scene: Scene, outcome: Any) -> Scene:
        if not scores(outcome, any_success_scores):
            return scene
        return noting(advancing(scene, task, task_points(quality)), task=task)

    return rolling(scene, who, effort, difficulty, score, helpers=helpers)
