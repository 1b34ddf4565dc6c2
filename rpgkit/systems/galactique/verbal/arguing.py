"""The moves of a verbal duel."""

from fractions import Fraction
from typing import Annotated

from rpgkit.chance import sure
from rpgkit.rules import (
    Between,
    Default,
    Label,
    Private,
    Record,
    Reminder,
    RpgkitError,
    Ruling,
    Side,
    Turn,
    Unless,
    rule,
    translate,
)
from rpgkit.systems.galactique.ageing import SECONDS, THOUGHT
from rpgkit.systems.galactique.character import Character
from rpgkit.systems.galactique.combat.bouts import (
    Bout,
    Fighter,
    MyPolicy,
    Policy,
    TheirPolicy,
    bout,
    players_choice,
)
from rpgkit.systems.galactique.combat.close import Standoff
from rpgkit.systems.galactique.combat.efforts import MIX, Efforts, most_telling
from rpgkit.systems.galactique.combat.healing import SomeHours, lasting
from rpgkit.systems.galactique.combat.stances import USES, Approach
from rpgkit.systems.galactique.owners import GAME_MASTERS, SEALED, THEIRS, THEIRS_SEALED, Bonus
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Precision, dice_for
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.sway import emancipation, influence
from rpgkit.systems.galactique.terms import Attitude, Sway
from rpgkit.systems.galactique.turns import Alert, Listener, Living, won_over
from rpgkit.systems.galactique.verbal.arguments import (
    ARGUMENT_RULINGS,
    Eloquent,
    Relation,
    speech,
)

FREE_WILL = Ruling(
    "Anyone may argue with a player's character, but the player may refuse to hear it: then "
    "nothing is rolled."
)


class Reply(Record):
    their_precision: Precision = Precision.VAGUE
    their_modifier: Bonus = 0
    their_policy: TheirPolicy = Policy.EQUILIBRIUM
    refuses: Annotated[bool, Label("Their player refuses")] = False


class Delivery(Record):
    eloquent: Annotated[Eloquent, GAME_MASTERS] = False
    modifier: Bonus = 0
    policy: MyPolicy = None
    standoff: Annotated[Standoff, GAME_MASTERS] = False


USUAL_REPLY, USUAL_DELIVERY = Reply(), Delivery()


def talking(who: Character, dice: int, modifier: int = 0) -> Efforts:
    """Their seduction, faith and logic."""
    return tuple(speech(a, who.score(USES[a]) + who.level(a) + modifier, dice) for a in Approach)


def best_talking(who: Character, relation: Attitude, precision: Precision | None) -> Efforts:
    precisions = [precision] if precision else list(Precision)
    return most_telling(talking(who, 1), tuple(dice_for(relation, chosen) for chosen in precisions))


def _can_argue(who: Character) -> bool:
    left = who.mental_resistance - who.influence_lost
    return left > 0 and who.sway is not Sway.SUBJUGATED and not who.reeling


def swayed(who: Character, points: int) -> Character:
    """The character after an argument. One of a third or more leaves no answer to the next."""
    sway, lost = influence(points, who.mental_resistance, who.influence_lost)
    deepest = max(sway, who.sway, key=lambda state: state.rank)
    return who.changed(influence_lost=lost, sway=deepest, reeling=sway is not Sway.FREE)


def _local_attitude(scene: Scene) -> Attitude:
    return scene.world.attitude if scene.world and scene.world.civilised else Attitude.NEUTRAL


@rule(
    title="Set the influence needed",
    account="{who}'s resolve is set",
    example={"points": 8},
    actor="",
    secret=True,
)
def set_resolve(
    scene: Scene, who: Living, points: Annotated[int, Between(1, 200), Private()]
) -> Scene:
    """The verbal duel ends as soon as this character has lost so much influence."""
    return scene.having(who.changed(influence_needed=points))


@rule(
    title="Exchange arguments",
    account="{who} argues with {target}",
    headline="hit",
    rulings=[MIX, *ARGUMENT_RULINGS, INEXPERIENCE, FREE_WILL],
    upfront=["approach", "precision", "relation"],
)
def argue(
    scene: Scene,
    who: Annotated[Alert, Unless(won_over)],
    target: Annotated[Listener, Unless(won_over)],
    approach: Annotated[Approach, SEALED] = Approach.SEDUCTION,
    precision: Precision = Precision.VAGUE,
    relation: Annotated[Relation, Default(_local_attitude), GAME_MASTERS] = Attitude.NEUTRAL,
    their_approach: Annotated[
        Approach | None, Label("Their stance, or else a secret one"), THEIRS_SEALED
    ] = None,
    answer: Annotated[Reply, Label("Their answer"), THEIRS] = USUAL_REPLY,
    manner: Delivery = USUAL_DELIVERY,
) -> Turn[Scene]:
    """One sequence of a verbal duel. Leave the other stance blank, and a d100 picks it from the
    equilibrium mix. The speaker's dice come next, then the listener's."""
    foe: Character = scene[target]
    if answer.refuses and foe.allegiance is not Side.PARTY:
        raise RpgkitError("Only a player may refuse an argument.")
    mine = talking(who, dice_for(relation, precision, -manner.eloquent), manner.modifier)
    theirs = talking(foe, dice_for(relation, answer.their_precision), answer.their_modifier)
    heard = not answer.refuses
    sides = (
        Fighter(mine, manner.policy or approach, heard and _can_argue(who)),
        Fighter(theirs, their_approach or answer.their_policy, heard and _can_argue(foe)),
    )

    def apply(got: Bout) -> Scene:
        if not heard:
            return scene
        after = scene.having(swayed(who, got.taken), swayed(foe, got.dealt))
        return after.unfocused(who.name, target)

    reminders = players_choice(who, foe) if sides[1].able and not their_approach else []
    if heard and not foe.influence_needed:
        text = translate(
            "Set in secret how much influence {name} must lose to give in.", name=target
        )
        offer = set_resolve.invite(who=target, points=-(-foe.mental_resistance // 3))
        reminders.append(Reminder(text, offer))
    return bout((who, foe), sides, manner.standoff, apply, reminders)


@rule(title="Think it over", account="{who} thinks it over", downtime=True)
def reflect(scene: Scene, who: Character, hours: SomeHours = None) -> Turn[Scene]:
    """Stay away from the speaker until all influence wears off, and see how long that takes."""
    will = max(who.characteristics.will, 1)
    whole = emancipation(who.influence_lost, will, who.sway)
    begun = Fraction(who.timers.thinking, will * SECONDS[whole.unit])
    left = whole._replace(time=max(whole.time - begun, Fraction(0)))
    after = scene.passing(lasting(*left, hours), THOUGHT, only=[who.name])
    return Turn(sure(left), lambda _: after)
