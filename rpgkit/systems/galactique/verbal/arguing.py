"""The moves of a verbal duel."""

from typing import Annotated

from rpgkit.chance import sure
from rpgkit.rules import Between, Default, Label, Private, Reminder, Turn, Unless, rule, translate
from rpgkit.systems.galactique.character import Character
from rpgkit.systems.galactique.combat.bouts import (
    Bout,
    Fighter,
    MyPolicy,
    Policy,
    TheirPolicy,
    bout,
)
from rpgkit.systems.galactique.combat.close import Standoff
from rpgkit.systems.galactique.combat.efforts import MIX, Efforts, most_telling
from rpgkit.systems.galactique.combat.stances import USES, Approach
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Precision, dice_for
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Attitude, Sway
from rpgkit.systems.galactique.turns import Awake, Listener, Living, won_over
from rpgkit.systems.galactique.verbal.arguments import (
    ARGUMENT_RULINGS,
    Eloquent,
    Relation,
    emancipation,
    influence,
    speech,
)


def talking(who: Character, dice: int) -> Efforts:
    """Their seduction, faith and logic."""
    return tuple(speech(a, who.score(USES[a]) + who.level(a), dice) for a in Approach)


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


@rule(title="Set the influence needed", example={"points": 8})
def set_resolve(
    scene: Scene, who: Living, points: Annotated[int, Between(1, 200), Private()]
) -> Scene:
    """The verbal duel ends as soon as this character has lost so much influence."""
    return scene.having(who.changed(influence_needed=points))


@rule(
    title="Exchange arguments",
    account="{who} argues with {target}",
    headline="hit",
    rulings=[MIX, *ARGUMENT_RULINGS, INEXPERIENCE],
    upfront=["approach", "precision", "relation"],
)
def argue(
    scene: Scene,
    who: Annotated[Awake, Unless(won_over)],
    target: Annotated[Listener, Unless(won_over)],
    approach: Approach = Approach.SEDUCTION,
    precision: Precision = Precision.VAGUE,
    relation: Annotated[Relation, Default(_local_attitude)] = Attitude.NEUTRAL,
    eloquent: Eloquent = False,
    their_approach: Annotated[Approach | None, Label("Their stance, or else a secret one")] = None,
    their_precision: Precision = Precision.VAGUE,
    standoff: Standoff = False,
    policy: MyPolicy = None,
    their_policy: TheirPolicy = Policy.EQUILIBRIUM,
) -> Turn[Scene]:
    """One sequence of a verbal duel. Leave the other stance blank, and a d100 picks it from the
    equilibrium mix. The speaker's dice come next, then the listener's."""
    foe: Character = scene[target]
    mine = talking(who, dice_for(relation, precision, -1 if eloquent else 0))
    theirs = talking(foe, dice_for(relation, their_precision))
    sides = (
        Fighter(mine, policy or approach, _can_argue(who)),
        Fighter(theirs, their_approach or their_policy, _can_argue(foe)),
    )

    def apply(got: Bout) -> Scene:
        return scene.having(swayed(who, got.taken), swayed(foe, got.dealt))

    if foe.influence_needed:
        return bout((who, foe), sides, standoff, apply)
    text = translate("Set in secret how much influence {name} must lose to give in.", name=target)
    offer = set_resolve.invite(who=target, points=-(-foe.mental_resistance // 3))
    return bout((who, foe), sides, standoff, apply, [Reminder(text, offer)])


@rule(title="Think it over", account="{who} thinks it over")
def reflect(scene: Scene, who: Living) -> Turn[Scene]:
    """Stay away from the speaker until all influence wears off, and see how long that takes."""
    time = emancipation(who.influence_lost, max(who.characteristics.will, 1), who.sway)
    freed = who.changed(
        influence_lost=0, sway=Sway.FREE, reeling=False, influence_needed=None, obeys=""
    )
    return Turn(sure(time), lambda _: scene.having(freed))
