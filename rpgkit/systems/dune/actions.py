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
    event,
    named,
    phrase,
    reason,
    replacing,
    rule,
)
from rpgkit.systems.dune.character import Drive, Skill
from rpgkit.systems.dune.circumstances import (
    NO_CIRCUMSTANCES,
    OWN_COMPLICATIONS,
    SAME_SKILL,
    AddedDifficulty,
    SetDifficulty,
    UsualCircumstances,
)
from rpgkit.systems.dune.efforts import (
    EVERYDAY,
    NO_SPENDING,
    PLAIN_EFFORT,
    BestEffort,
    Effort,
    Resistance,
    Spending,
)
from rpgkit.systems.dune.resolution import (
    DETERMINATION,
    HELPERS,
    SCORING,
    TIES,
    AnySuccessScores,
    Quality,
    Requirement,
    TiesWin,
    scores,
    task_points,
)
from rpgkit.systems.dune.rolling import BOTH_HELPED, Against, noting, rolling
from rpgkit.systems.dune.scene import Scene, Task, require_name
from rpgkit.systems.dune.turns import Actor, Helpers, HelpersOfBoth, Opponent


@rule(
    title="Attempt a test",
    account="{who} tests {skill} with {drive}",
    rulings=[DETERMINATION, HELPERS, SAME_SKILL, OWN_COMPLICATIONS],
    upfront=[
        "skill",
        "drive",
        "difficulty",
        "spending.extra_dice",
        "spending.in_threat",
        "helpers",
    ],
)
def attempt(
    scene: Scene,
    who: Actor,
    skill: Annotated[Skill, Default(lambda who: who.best_skill)] = Skill.BATTLE,
    drive: Annotated[Drive, Default(lambda who: who.best_drive)] = Drive.DUTY,
    difficulty: SetDifficulty = 1,
    focus: bool = False,
    spending: Annotated[Spending, Bought()] = NO_SPENDING,
    helpers: Helpers = (),
    circumstances: UsualCircumstances = NO_CIRCUMSTANCES,
) -> Turn[Scene]:
    """A character's skill test. Extra dice are paid for in Momentum, or by adding Threat. Each
    trait that applies moves the difficulty by one, and the game master can raise it for
    2 Threat."""
    effort = Effort(skill=skill, drive=drive, focus=focus, **dict(spending))
    return rolling(scene, who, effort, difficulty, circumstances, helpers)


@rule(
    title="Oppose someone",
    account="{who} opposes {target}",
    rulings=[
        TIES,
        BOTH_HELPED,
        Ruling("Outside an attack, count any asset that defends in the added difficulty."),
    ],
    upfront=["target", "effort.skill", "defence.skill", *EVERYDAY],
)
def oppose(
    scene: Scene,
    who: Actor,
    target: Opponent,
    effort: BestEffort = PLAIN_EFFORT,
    defence: Resistance = PLAIN_EFFORT,
    modifier: AddedDifficulty = 0,
    ties_win: Annotated[TiesWin, ChosenBy(GAME_MASTER)] = True,
    helpers: HelpersOfBoth = (),
    circumstances: UsualCircumstances = NO_CIRCUMSTANCES,
) -> Turn[Scene]:
    """A contest. The target rolls first, and their successes are the difficulty. The active
    character then decides what to buy."""
    against = Against(scene[target], defence, ties_win)
    return rolling(scene, who, effort, modifier, circumstances, helpers, against=against)


@rule(title="Start a task", account="Work begins on “{name}”", example={"name": "Open the vault"})
def start_task(scene: Scene, name: str, requirement: Requirement = 8) -> Scene:
    """Put an extended task on the board. It usually needs 4 to 10 points, or twice an opponent's
    skill."""
    task = Task(name=require_name(name), requirement=requirement)
    event("It needs {count:point|points}.", count=requirement)
    return scene.changed(tasks=(*scene.tasks, task))


def open_tasks(scene: Scene) -> list[str]:
    """The tasks that still need points."""
    return [task.name for task in scene.tasks if task.points < task.requirement]


def advancing(scene: Scene, name: str, points: int) -> Scene:
    """The scene with more points scored on a task."""
    task = named(scene.tasks, name)
    terms, goal = ((phrase("{n} before"), task.points), ("", points)), task.requirement
    total = reason("“{task}” is at {total} of {goal}", *terms, task=name, goal=goal, of=())
    if total >= goal:
        event("“{task}” is done.", task=name)
    else:
        event("“{task}” is at {total} of {goal}", task=name, total=total, goal=goal)
    return scene.changed(tasks=replacing(scene.tasks, name, task.changed(points=total)))


@rule(
    title="Work on a task",
    account="{who} works on “{task}”",
    rulings=[SCORING],
    upfront=["task", "effort.skill", "difficulty", *EVERYDAY],
)
def work_on_task(
    scene: Scene,
    who: Actor,
    task: Annotated[str, Among(open_tasks)],
    effort: BestEffort = PLAIN_EFFORT,
    difficulty: SetDifficulty = 1,
    quality: Quality = 0,
    any_success_scores: Annotated[AnySuccessScores, ChosenBy(GAME_MASTER)] = False,
    helpers: Helpers = (),
    circumstances: UsualCircumstances = NO_CIRCUMSTANCES,
) -> Turn[Scene]:
    """One test towards an extended task. A pass scores {points_a_pass}."""

    def score(scene: Scene, outcome: Any) -> Scene:
        if not scores(outcome, any_success_scores):
            return scene
        return noting(advancing(scene, task, task_points(quality)), task=task)

    return rolling(scene, who, effort, difficulty, circumstances, helpers, score)
