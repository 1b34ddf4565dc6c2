"""Tests at the table: alone, against someone, or towards a task."""

from typing import Annotated, Any

from rpgkit.rules import (
    GAME_MASTER,
    Among,
    Bought,
    ChosenBy,
    Default,
    Ruling,
    Turn,
    named,
    replacing,
    rule,
)
from rpgkit.systems.dune.character import Drive, Skill
from rpgkit.systems.dune.resolution import (
    DETERMINATION,
    HELPERS,
    SCORING,
    TIES,
    Assists,
    ExtraDice,
    Quality,
    Requirement,
    scores,
    task_points,
)
from rpgkit.systems.dune.rolling import (
    NO_CIRCUMSTANCES,
    PLAIN_EFFORT,
    SAME_SKILL,
    Added,
    Around,
    BestEffort,
    Effort,
    Hardness,
    Resistance,
    TiesWin,
    noting,
    rolling,
)
from rpgkit.systems.dune.scene import InThreat, Scene, Task, require_name
from rpgkit.systems.dune.turns import Actor, Helpers, Opponent


@rule(
    title="Attempt a test",
    account="{who} tests {skill} with {drive}",
    rulings=[DETERMINATION, HELPERS, SAME_SKILL],
    upfront=["skill", "drive", "difficulty", "extra_dice"],
)
def attempt(
    scene: Scene,
    who: Actor,
    skill: Annotated[Skill, Default(lambda who: who.best_skill)] = Skill.BATTLE,
    drive: Annotated[Drive, Default(lambda who: who.best_drive)] = Drive.DUTY,
    difficulty: Hardness = 1,
    extra_dice: Annotated[ExtraDice, Bought()] = 0,
    in_threat: Annotated[InThreat, Bought()] = 0,
    focus: bool = False,
    determination: Annotated[bool, Bought()] = False,
    around: Around = NO_CIRCUMSTANCES,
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
    return rolling(scene, who, effort, difficulty, around, helpers, assists=assists)


@rule(
    title="Oppose someone",
    account="{who} opposes {target}",
    rulings=[
        TIES,
        Ruling("Outside an attack, count any asset that defends in the added difficulty."),
    ],
    upfront=["target", "effort.skill", "defence.skill"],
)
def oppose(
    scene: Scene,
    who: Actor,
    target: Opponent,
    effort: BestEffort = PLAIN_EFFORT,
    defence: Resistance = PLAIN_EFFORT,
    modifier: Added = 0,
    ties_win: TiesWin = True,
    helpers: Helpers = (),
    around: Around = NO_CIRCUMSTANCES,
) -> Turn[Scene]:
    """A contest between two characters, each paying for their own dice."""
    against = scene[target], defence
    return rolling(
        scene, who, effort, modifier, around, helpers, against=against, ties_win=ties_win
    )


@rule(title="Start a task", example={"name": "Open the vault"})
def start_task(scene: Scene, name: str, requirement: Requirement = 8) -> Scene:
    """Put an extended task on the board. It usually needs 4 to 10 points, or twice an opponent's
    skill."""
    task = Task(name=require_name(name), requirement=requirement)
    return scene.changed(tasks=(*scene.tasks, task))


def open_tasks(scene: Scene) -> list[str]:
    """The tasks that still need points."""
    return [task.name for task in scene.tasks if task.points < task.requirement]


def advancing(scene: Scene, name: str, points: int) -> Scene:
    """The scene with more points scored on a task."""
    task = named(scene.tasks, name)
    return scene.changed(
        tasks=replacing(scene.tasks, name, task.changed(points=task.points + points))
    )


@rule(
    title="Work on a task",
    account="{who} works on “{task}”",
    rulings=[SCORING],
    upfront=["task", "effort.skill", "difficulty"],
)
def work_on_task(
    scene: Scene,
    who: Actor,
    task: Annotated[str, Among(open_tasks)],
    effort: BestEffort = PLAIN_EFFORT,
    difficulty: Hardness = 1,
    quality: Quality = 0,
    any_success_scores: Annotated[bool, ChosenBy(GAME_MASTER)] = False,
    helpers: Helpers = (),
    around: Around = NO_CIRCUMSTANCES,
) -> Turn[Scene]:
    """One test towards an extended task. A pass scores two points."""

    def score(scene: Scene, outcome: Any) -> Scene:
        if not scores(outcome, any_success_scores):
            return scene
        return noting(advancing(scene, task, task_points(quality)), task=task)

    return rolling(scene, who, effort, difficulty, around, helpers, score)
