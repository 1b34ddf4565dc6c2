"""After a hit: pressing it, surviving it, and coming to someone's aid."""

from typing import Annotated, Any

from rpgkit.rules import (
    Among,
    Bought,
    Default,
    EvenIfOut,
    Label,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    event,
    reason,
    rule,
    spend,
    translate,
)
from rpgkit.systems.dune.actions import advancing, open_tasks
from rpgkit.systems.dune.character import Character, Stature
from rpgkit.systems.dune.circumstances import (
    NO_CIRCUMSTANCES,
    SetDifficulty,
    UsualCircumstances,
)
from rpgkit.systems.dune.defeat import FULL_TRACK, harming
from rpgkit.systems.dune.economy import Amount
from rpgkit.systems.dune.efforts import (
    EVERYDAY,
    PLAIN_EFFORT,
    BestEffort,
)
from rpgkit.systems.dune.resolution import points_for
from rpgkit.systems.dune.rolling import noting, rolling
from rpgkit.systems.dune.scene import AT_ONCE, Defeat, InThreat, LastTest, Scene
from rpgkit.systems.dune.turns import (
    REACH,
    Actor,
    Ally,
    Helpers,
    beyond_aid,
    no_ally,
)

SURVIVAL_PRICE = 1


def can_press(scene: Scene, last: LastTest) -> bool:
    """Whether the last test scored on a task or a foe that still needs points."""
    standing = [who.name for who in scene.characters if not who.defeated]
    return last.task in open_tasks(scene) or last.victim in standing


@rule(title="Press the advantage", account="{last} presses the advantage")
def press(scene: Scene, last: LastTest, points: Annotated[Amount, Bought()] = 1) -> Scene:
    """After scoring on a task or on a foe, each Momentum adds a point."""
    if not last.task and not last.victim:
        raise RpgkitError("The last test scored on no task and no foe.")
    if not can_press(scene, last):
        raise RpgkitError("{name} needs no more points.", name=last.task or last.victim)
    reason("Each Momentum adds a point.", of=())
    paid = scene.paying(scene[last.who].side, points)
    more = points_for(0, points) - points_for(0)
    if last.task:
        return advancing(paid, last.task, more)
    return harming(paid, last.victim, more)


def cannot_survive(scene: Scene, person: Character) -> str:
    if person.defeated and Defeat(who=person.name) not in scene.defeats:
        return translate("It is too late for {name} to survive that defeat.", name=person.name)
    if person.defeated and not person.survived and person.stature is not Stature.MINOR:
        return ""
    return translate(
        "{name} must be defeated, more than a minor character, and not have survived "
        "already in this scene.",
        name=person.name,
    )


@rule(
    title="Survive a defeat",
    account="{who} stays in the fight",
    rulings=[
        FULL_TRACK,
        AT_ONCE,
        Ruling("Its complication can be bought off, like one that was rolled."),
    ],
    upfront=["in_threat"],
)
def survive_defeat(
    scene: Scene,
    who: Annotated[Character, EvenIfOut(), Unless(cannot_survive)],
    in_threat: InThreat = 0,
) -> Scene:
    """Once a scene, anyone but a minor character can stay in the fight, for 1 Momentum or Threat
    and a complication."""
    reason("{name} stays in, and the points scored stay too.", name=who, of=(), rests_on=FULL_TRACK)
    paid = scene.paying(who.side, SURVIVAL_PRICE, in_threat)
    paid = paid.with_setbacks(who.name, spend(1, "{n:complication|complications}"))
    if paid.last_test and paid.last_test.victim == who.name:
        # The blow that was survived cannot be pressed into a second defeat.
        paid = noting(paid, victim="")
    return Defeat(who=who.name).closed_in(paid).having(who.changed(defeated=False, survived=True))


def _ally_in_need(scene: Scene, who: Character) -> str | None:
    allies = [c for c in scene.characters if not no_ally(who, c) and not beyond_aid(who, c)]
    in_need = [ally.name for ally in allies if ally.defeated or ally.complications]
    return in_need[0] if len(in_need) == 1 else None


@rule(
    title="Aid an ally",
    account="{who} comes to the aid of {ally}",
    rulings=[Ruling("A defeated ally who is aided can act again, and their harm stays."), REACH],
    upfront=["ally", "complication", "difficulty", *EVERYDAY],
)
def aid_ally(
    scene: Scene,
    who: Actor,
    ally: Annotated[Ally, EvenIfOut(), Default(_ally_in_need)],
    complication: Annotated[
        str | None,
        Among(lambda scene, ally: scene[ally].complications),
        Label("Complication to lift"),
        Default(
            lambda scene, ally: (
                None if scene[ally].defeated else next(iter(scene[ally].complications), None)
            )
        ),
    ] = None,
    effort: BestEffort = PLAIN_EFFORT,
    difficulty: SetDifficulty = 2,
    helpers: Helpers = (),
    circumstances: UsualCircumstances = NO_CIRCUMSTANCES,
) -> Turn[Scene]:
    """A test that lifts an ally's complication, or else gets a defeated ally back on their feet."""
    friend: Character = scene[ally]
    if complication:
        aided = friend.changed(complications=[c for c in friend.complications if c != complication])
    elif friend.defeated:
        aided = friend.changed(defeated=False)
    else:
        raise RpgkitError("{name} is not defeated. Choose a complication to lift.", name=ally)

    def aid(after: Scene, test: Any) -> Scene:
        if not test.success:
            return after
        if complication:
            event("{name} is rid of “{trait}”.", name=ally, trait=complication)
        else:
            event("{name} is back in the fight.", name=ally)
        return after.having(aided)

    return rolling(scene, who, effort, difficulty, circumstances, helpers, aid)
