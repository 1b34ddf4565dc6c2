"""The basic moves: acting, resisting and racing."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any

from rpgkit.chance import Roll, remembered
from rpgkit.rules import (
    Between,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    rule,
    signed,
    thrown,
    translate,
)
from rpgkit.systems.fucube.advice import aura_timing
from rpgkit.systems.fucube.character import Character
from rpgkit.systems.fucube.combat import RACE, Goal, read_blow, require_running
from rpgkit.systems.fucube.effort import (
    HELP,
    NO_CREDIT,
    ONE_NAME,
    THE_GAME_MASTERS,
    Assets,
    AuraDice,
    Circumstances,
    Efforts,
    HelpedBy,
    Hindrances,
    Situation,
    hindrance_from,
)
from rpgkit.systems.fucube.resolution import (
    CAPPED,
    EXTRA_ANDS,
    Hazard,
    Modifier,
    Result,
    action,
    dice_for,
    require_virulence,
)
from rpgkit.systems.fucube.scene import LastRoll, Purpose, Race, Scene
from rpgkit.systems.fucube.spells import read_casting

LAST_STAND = Ruling(
    "A minion falls once its Aura is negative. Anyone else may act until their exit is played, "
    "but a forecast counts them out."
)

READINGS: dict[Purpose, Callable[[Result], Any]] = {
    Purpose.ATTACK: read_blow,
    Purpose.SPELL: read_casting,
}


def before_dropping(scene: Scene, rolls: Iterable[LastRoll]) -> str:
    """What to ask before a move clears away rolls whose combat points are not all spent."""
    if not (points := sum(map(scene.points_at_stake, rolls))):
        return ""
    return translate(
        "There are still combat points to spend: {points}. Go on, and lose them?", points=points
    )


# A forecast asks for the same few rolls thousands of times.
_action = remembered(action)


def throwing(
    efforts: Efforts, pending: LastRoll, reminders: Sequence[Reminder] = ()
) -> Turn[Scene]:
    """Throw, and leave the dice on the table."""
    paid = efforts.scene.past_the_rolls_of(pending.people)
    note = translate(
        "Net modifier {modifier}: {dice} dice. Aura spent: {cost}.",
        modifier=signed(pending.modifier),
        dice=dice_for(pending.modifier),
        cost=efforts.spent,
    )

    def apply(roll: Roll[Result]) -> Scene:
        if thrown(roll):
            return paid.settled(pending.changed(thrown=roll.faces))
        answer, _, extra_ands = roll.outcome
        return paid.settled(pending.unchecked({"answer": answer, "extra_ands": extra_ands}))

    return Turn(
        _action(pending.modifier, pending.scale),
        apply,
        note,
        lambda: aura_timing(pending.modifier, scale=pending.scale),
        READINGS.get(pending.purpose),
        reminders=reminders,
        confirm=before_dropping(paid, (roll for roll in paid.rolls if roll.who == pending.who)),
    )


class Task(Circumstances):
    physical: Annotated[bool, Label("Armour hinders"), THE_GAME_MASTERS] = False

    def burden(self, who: Character) -> int:
        return who.burden if self.physical else 0

    def dice(self, who: Character) -> int:
        return super().dice(who) - self.burden(who)

    def helping_dice(self, helper: Character) -> int:
        return helper.concept_value - helper.handicap - self.burden(helper)


Details = Annotated[Task, Label("Circumstances")]
USUAL_TASK = Task()


@rule(
    title="Act",
    account="{who} acts",
    rulings=[CAPPED, EXTRA_ANDS, NO_CREDIT, LAST_STAND, HELP, ONE_NAME],
    upfront=["assets", "modifier", "aura"],
)
def attempt(
    scene: Scene,
    who: Character,
    assets: Assets = (),
    hindrances: Hindrances = (),
    modifier: Situation = 0,
    aura: AuraDice = 0,
    helped_by: HelpedBy = (),
    task: Details = USUAL_TASK,
) -> Turn[Scene]:
    """Roll for a character. The concept and one asset are free. Each further asset, and each
    extra die, costs a point of Aura."""
    efforts = Efforts(scene)
    net = who.concept_value + sum(efforts.of(who, assets, aura))
    net += efforts.help(helped_by, task.helping_dice)
    net += modifier + task.dice(who) - hindrance_from(who, hindrances)
    pending = LastRoll(who=who.name, modifier=net, scale=task.scale, helpers=helped_by)
    return throwing(efforts, pending)


@rule(
    title="Resist a hazard", account="{who} faces a hazard", upfront=["kind", "intensity", "assets"]
)
def resist(
    scene: Scene,
    who: Character,
    kind: Annotated[Hazard, THE_GAME_MASTERS] = Hazard.FALL,
    intensity: Annotated[int, Between(0, 100, usual=(0, 6)), THE_GAME_MASTERS] = 1,
    assets: Assets = (),
    hindrances: Hindrances = (),
    modifier: Situation = 0,
    aura: AuraDice = 0,
    task: Details = USUAL_TASK,
) -> Turn[Scene]:
    """A character resists a fall, a poison or the like with their concept and an asset, at a
    penalty die for each point of its intensity."""
    require_virulence(kind, intensity)
    efforts = Efforts(scene)
    net = who.concept_value + sum(efforts.of(who, assets, aura)) - intensity
    net += modifier + task.dice(who) - hindrance_from(who, hindrances)
    pending = LastRoll(who=who.name, purpose=Purpose.HAZARD, modifier=net, scale=task.scale)
    return throwing(efforts, pending)


@rule
def start_race(scene: Scene, goal: Goal = 3) -> Scene:
    """Set the number of points that wins a debate, a chase or a siege."""
    others = [roll for roll in scene.rolls if not roll.race_before]
    return scene.changed(race=Race(goal=goal), rolls=others)


@rule(account="{who} runs a round of the race", rulings=[RACE])
def race_round(
    scene: Scene,
    who: Character,
    modifier: Annotated[Modifier, THE_GAME_MASTERS] = 0,
    aura: AuraDice = 0,
) -> Turn[Scene]:
    """Roll one round of the race, and score it. A foe's yes scores for the foes."""
    if not scene.race:
        raise RpgkitError("There is no race yet. Start one first.")
    require_running(scene.race.score, scene.race.goal)
    efforts = Efforts(scene)
    net = modifier + sum(efforts.of(who, aura=aura))
    pending = LastRoll(who=who.name, purpose=Purpose.RACE, modifier=net, race_before=scene.race)
    call = translate("No sheet counts by itself here: put each side's edge in the modifier.")
    return throwing(efforts, pending, [Reminder(call)])
