"""The moves of a verbal duel."""

from typing import Annotated

from rpgkit.chance import sure
from rpgkit.rules import Label, Turn, rule
from rpgkit.systems.galactique.character import Character, require_awake
from rpgkit.systems.galactique.combat.blows import Target, bout_of, unanswered
from rpgkit.systems.galactique.combat.close import Standoff
from rpgkit.systems.galactique.combat.efforts import MIX, mix_report, most_telling
from rpgkit.systems.galactique.combat.stances import USES, Approach, Effort
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Precision, dice_for
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Attitude, Sway
from rpgkit.systems.galactique.verbal.arguments import (
    ARGUMENT_RULINGS,
    Eloquent,
    Relation,
    emancipation,
    influence,
    speech,
)


def talking(who: Character, dice: int) -> list[Effort]:
    return [speech(a, who.score(USES[a]) + who.level(a), dice) for a in Approach]


def best_talking(who: Character, relation: Attitude, precision: Precision | None) -> list[Effort]:
    precisions = [precision] if precision else list(Precision)
    return most_telling(talking(who, 1), [dice_for(relation, chosen) for chosen in precisions])


def _can_argue(who: Character) -> bool:
    left = who.mental_resistance - who.influence_lost
    return left > 0 and who.sway is not Sway.SUBJUGATED and not who.reeling


def _swayed(who: Character, points: int) -> Character:
    sway, lost = influence(points, who.mental_resistance, who.influence_lost)
    deepest = max(sway, who.sway, key=lambda state: state.rank)
    return who.changed(influence_lost=lost, sway=deepest, reeling=sway is Sway.SHAKEN)


@rule(title="Exchange arguments", rulings=[MIX, *ARGUMENT_RULINGS, INEXPERIENCE])
def argue(
    scene: Scene,
    who: Character,
    target: Target,
    approach: Approach = Approach.SEDUCTION,
    precision: Precision = Precision.VAGUE,
    relation: Relation = Attitude.NEUTRAL,
    eloquent: Eloquent = False,
    their_approach: Annotated[Approach | None, Label("Their stance, or else a secret one")] = None,
    their_precision: Precision = Precision.VAGUE,
    standoff: Standoff = False,
) -> Turn[Scene]:
    """One sequence of a verbal duel. Leave the other stance blank, and a d100 picks it from the
    equilibrium mix. The speaker's dice come next, then the listener's."""
    foe: Character = scene[target]
    require_awake(who)
    require_awake(foe)
    mine = talking(who, dice_for(relation, precision, -eloquent))
    theirs = talking(foe, dice_for(relation, their_precision))
    able = _can_argue(who), _can_argue(foe)
    return Turn(
        bout_of(mine, theirs, (approach, their_approach), able, standoff, mine[0].harm.house_table),
        lambda roll: scene.having(
            _swayed(who, roll.outcome.taken), _swayed(foe, roll.outcome.dealt)
        ),
        unanswered((who, foe), able),
        lambda: mix_report((who, foe), mine, theirs, standoff),
    )


@rule(title="Think it over")
def reflect(scene: Scene, who: Character) -> Turn[Scene]:
    """Stay away from the speaker until all influence wears off, and see how long that takes."""
    time = emancipation(who.influence_lost, max(who.characteristics.will, 1), who.sway)
    freed = who.changed(influence_lost=0, sway=Sway.FREE, reeling=False)
    return Turn(sure(time), lambda _: scene.having(freed))
