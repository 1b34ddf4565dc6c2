"""The basic moves: acting, resisting and racing."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from rpgkit.chance import Chance, Roll, remembered
from rpgkit.rules import (
    Addend,
    Between,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    event,
    is_heard,
    phrase,
    reason,
    rule,
    thrown,
    translate,
    unexplained,
)
from rpgkit.systems.fucube.advice import aura_timing
from rpgkit.systems.fucube.character import Character
from rpgkit.systems.fucube.combat import RACE, Goal, require_running
from rpgkit.systems.fucube.effort import (
    HELP,
    NO_CREDIT,
    ONE_NAME,
    SITUATION,
    THE_GAME_MASTERS,
    Assets,
    AuraDice,
    Circumstances,
    Efforts,
    HelpedBy,
    Hindrances,
    Situation,
    concept_of,
    conditions_of,
    dice_of,
    hindrances_of,
    modifier_of,
)
from rpgkit.systems.fucube.resolution import (
    CAPPED,
    EXTRA_ANDS,
    Hazard,
    Modifier,
    action,
    hazard,
)
from rpgkit.systems.fucube.scene import LastRoll, Outcome, Purpose, Race, Scene
from rpgkit.systems.fucube.settings import SECRET_FIGHTS
from rpgkit.systems.fucube.stakes import before_dropping, for_the_journal, risks, tell_outcome

LAST_STAND = Ruling(
    "A minion falls once its Aura is negative. Anyone else may act until their exit is played, "
    "but a forecast counts them out."
)


@remembered  # A forecast asks for the same few rolls thousands of times.
def dice_by(check: Callable[..., Chance[Any]], *arguments: Any) -> Chance[Any]:
    """A check's dice, for a move that tells their sum itself, by name."""
    with unexplained():
        return check(*arguments)


def landing(scene: Scene, roll: LastRoll) -> Scene:
    """The scene once these dice lie on the table."""
    after = scene.settled(roll)
    if is_heard():
        tell_outcome(roll, after)
    return after


def throwing(
    efforts: Efforts,
    pending: LastRoll,
    reminders: Sequence[Reminder] = (),
    dice: Chance[Any] | None = None,
) -> Turn[Scene]:
    """Throw a check's dice, or else a plain action roll, and leave them on the table."""
    paid = efforts.scene.past_the_rolls_of(pending.people)
    chance = dice_by(action, pending.modifier, pending.scale) if dice is None else dice
    is_attack = pending.purpose is Purpose.ATTACK
    if is_heard():
        action(pending.modifier, pending.scale)  # It says which dice are thrown.

    def apply(roll: Roll[Outcome]) -> Scene:
        if thrown(roll):
            return landing(paid, pending.changed(thrown=roll.faces).giving(roll.outcome))
        return paid.settled(pending.giving(roll.outcome))

    return Turn(
        chance,
        apply,
        advice=lambda: aura_timing(pending.modifier, scale=pending.scale),
        tell=lambda outcome: for_the_journal(pending, outcome),
        shows=risks(pending, chance) if is_attack and is_heard() else None,
        secret_if=(lambda _: True) if is_attack and SECRET_FIGHTS.value else None,
        reminders=reminders,
        confirm=before_dropping(paid, (roll for roll in paid.rolls if roll.who == pending.who)),
    )


class Task(Circumstances):
    physical: Annotated[bool, Label("Armour hinders"), THE_GAME_MASTERS] = False

    def burden(self, who: Character) -> Addend:
        return phrase("{n} for the weight of armour"), -who.burden if self.physical else 0

    def terms(self, who: Character) -> list[Addend]:
        return [*super().terms(who), self.burden(who)]

    def helping_dice(self, helper: Character) -> list[Addend]:
        return [concept_of(helper), *conditions_of(helper), self.burden(helper)]


Details = Annotated[Task, Label("Circumstances")]
USUAL_TASK = Task()


@rule(
    title="Act",
    account="{who} acts",
    rulings=[CAPPED, EXTRA_ANDS, NO_CREDIT, LAST_STAND, HELP, ONE_NAME],
    upfront=["assets", "hindrances", "modifier", "aura"],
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
    efforts = Efforts(scene, who)
    own = *efforts.of(who, assets, aura), *hindrances_of(who, hindrances), *task.terms(who)
    mine = dice_of(who, concept_of(who), *own)
    net = modifier_of(who, mine, *efforts.help(helped_by, task.helping_dice), (SITUATION, modifier))
    pending = LastRoll(who=who.name, modifier=net, scale=task.scale, helpers=helped_by)
    return throwing(efforts, pending)


@rule(
    title="Resist a hazard",
    account="{who} faces a hazard",
    upfront=["kind", "intensity", "assets", "hindrances"],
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
    efforts = Efforts(scene, who)
    own = *efforts.of(who, assets, aura), *hindrances_of(who, hindrances), *task.terms(who)
    mine = dice_of(who, concept_of(who), *own)
    net = modifier_of(who, mine, (kind, -intensity), (SITUATION, modifier))
    pending = LastRoll(who=who.name, purpose=Purpose.HAZARD, modifier=net, scale=task.scale)
    dice = dice_by(hazard, kind, intensity, net + intensity, task.scale)
    return throwing(efforts, pending, dice=dice)


@rule(account="A race to {goal} begins")
def start_race(scene: Scene, goal: Goal = 3) -> Scene:
    """Set the number of points that wins a debate, a chase or a siege."""
    reason("The first side to reach {goal} wins.", goal=goal, of=())
    event("Neither side has scored yet.")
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
    efforts = Efforts(scene, who)
    net = modifier_of(who, (SITUATION, modifier), *efforts.of(who, aura=aura))
    pending = LastRoll(who=who.name, purpose=Purpose.RACE, modifier=net, race_before=scene.race)
    call = translate("No sheet counts by itself here: put each side's edge in the modifier.")
    return throwing(efforts, pending, [Reminder(call)])
