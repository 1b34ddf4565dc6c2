"""How each side fights when no one is at the table: for a forecast, and for a duel."""

from collections.abc import Hashable, Sequence
from functools import cache, partial
from typing import Annotated, Any, NamedTuple

from rpgkit.chance import Chance
from rpgkit.rules import (
    Between,
    Combat,
    Invitation,
    Label,
    Ruling,
    Situation,
    Step,
    Table,
    Tactic,
    names,
    rule,
    step,
)
from rpgkit.systems.galactique.advice import PAIR, SPEAKERS, ChosenDice
from rpgkit.systems.galactique.ageing import SEQUENCE
from rpgkit.systems.galactique.character import (
    CLOSE_METRES,
    Character,
    can_reach,
    formec_of,
    freed,
    is_beaten,
    is_down,
    is_shielded,
    is_won_over,
    metres_between,
    released,
)
from rpgkit.systems.galactique.combat.blows import Answer, Manner, fight
from rpgkit.systems.galactique.combat.bouts import Bout, Policy
from rpgkit.systems.galactique.combat.close import Standoff, Winner
from rpgkit.systems.galactique.combat.efforts import (
    FIGHT_RULINGS,
    MIX,
    best_fighting,
    most_telling,
    strongest,
)
from rpgkit.systems.galactique.combat.firing import (
    FIRST_SHOT,
    Volley,
    aims_with,
    exchange_fire,
    is_steady,
    shoot,
)
from rpgkit.systems.galactique.combat.holds import grab, strangle, struggle
from rpgkit.systems.galactique.combat.manoeuvres import (
    PACE,
    back_off,
    close_in,
    pass_sequences,
    pass_turn,
)
from rpgkit.systems.galactique.combat.order import first_to_act
from rpgkit.systems.galactique.combat.ranges import opening_metres, reach_of
from rpgkit.systems.galactique.combat.sequences import Duel
from rpgkit.systems.galactique.combat.shooting import is_far
from rpgkit.systems.galactique.combat.stances import Effort, Stance
from rpgkit.systems.galactique.competent import COMPETENT, compelled
from rpgkit.systems.galactique.house_tables import ARMOUR, DAMAGE, WEAPONS
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Difficulty, Precision, dice_for
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.settings import STANDOFF
from rpgkit.systems.galactique.terms import Attitude, Condition, Height, Skill, Sway
from rpgkit.systems.galactique.turns import surrounded, unready
from rpgkit.systems.galactique.verbal.arguing import Delivery, Reply, argue, best_talking
from rpgkit.systems.galactique.verbal.arguments import ARGUMENT_RULINGS, Relation
from rpgkit.systems.galactique.wounds import harm_of


class Style(NamedTuple):
    """How someone picks stances, and how many dice they throw: by default, those that deal most."""

    policy: Policy
    dice: int | None = None


@cache
def _aim(dice: int) -> tuple[Height, Precision]:
    """The blow that takes so many dice, at the body if it can be."""
    height = Height.LOW if dice == 1 else Height.HIGH if dice == 5 else Height.MIDDLE
    return height, next(aim for aim in Precision if dice_for(height, aim) == dice)


def _best_aim(scene: Scene, who: Character, metres: int) -> Precision:
    """The precision of the shot that deals most."""
    if metres > (limit := reach_of(scene, who)):
        return Precision.VAGUE
    far = is_far(metres, limit, is_steady(who))
    threshold = scene.score(who, aims_with(who.weapon, far)) + who.level(Skill.RANGED_COMBAT)
    difficulty = Difficulty.EASY if is_shielded(who) else Difficulty.MEDIUM
    aims = {dice_for(difficulty, aim, far): aim for aim in Precision}
    effort = Effort(Stance.ATTACK, 1, threshold, harm_of(who.weapon))
    return aims[most_telling((effort,), tuple(aims))[0].dice]


@cache
def _manner(policy: Policy, standoff: bool) -> Manner:
    return Manner(policy=policy, standoff=standoff)


@cache
def _reply(policy: Policy, dice: int) -> Answer:
    height, precision = _aim(dice)
    return Answer(their_policy=policy, their_height=height, their_precision=precision)


def _exchange(
    scene: Scene, who: Character, foe: Character, style: Style, standoff: bool
) -> Invitation:
    pair = {"who": who.name, "target": foe.name}
    if (metres := metres_between(who, foe)) > CLOSE_METRES:
        return Invitation(exchange_fire, pair | {"precision": _best_aim(scene, who, metres)}, "")
    height, precision = _aim(best_fighting(scene, who, style.dice, metres)[0].dice)
    how = {"height": height, "precision": precision, "manner": _manner(style.policy, standoff)}
    return Invitation(fight, {**pair, **how}, "")


def _answer(scene: Scene, attack: Invitation, style: Style) -> dict[str, Any]:
    """The target's arguments of an exchange."""
    if attack.rule not in (fight, exchange_fire, grab):
        return {}
    who = scene[attack.arguments["target"]]
    metres = metres_between(who, scene[attack.arguments["who"]])
    if attack.rule is exchange_fire:
        return {"their_precision": _best_aim(scene, who, metres)}
    efforts = best_fighting(scene, who, style.dice, metres)
    against_a_hold = {"their_stance": strongest(efforts).stance} if attack.rule is grab else {}
    return {"answer": _reply(style.policy, efforts[0].dice), **against_a_hold}


def _least_beset(
    scene: Scene, who: Character, friends: Sequence[Character], enemies: Sequence[Character]
) -> Character:
    """A new foe: one at hand if there is any, then whoever has the fewest attackers, and then
    the weakest."""
    faced = [scene.faced_by(friend.name) for friend in friends]

    def rank(foe: Character) -> tuple[object, ...]:
        metres, turned = metres_between(who, foe), scene.faced_by(foe.name) == who.name
        beset = faced.count(foe.name)
        return metres > CLOSE_METRES, beset, not turned, metres, foe.prowess, -foe.damage, foe.name

    return min(enemies, key=rank)


def _act(seen: Situation, who: Character, style: Style) -> Invitation:
    """Each keeps to the foe whom they face. If that foe has just fallen, the sequence is lost."""
    scene, faced = seen.scene, seen.scene.faced_by(who.name)
    if (who.held_by or who.obeys) and (move := compelled(scene, who)):
        return move
    foe = next((enemy for enemy in seen.enemies if enemy.name == faced), None)
    if foe is None and faced not in scene.sequence.dazed:
        foe = _least_beset(scene, who, seen.friends, seen.enemies)
    if foe is None or (metres_between(who, foe) <= CLOSE_METRES and surrounded(scene, who, foe)):
        return pass_turn.invite(who=who.name)
    return _exchange(scene, who, foe, style, STANDOFF.value)


def tactic_of(style: Style, name: str = "duel", summary: str = "") -> Tactic:
    return Tactic(
        name,
        summary,
        partial(_act, style=style),
        "It leaves out psi, holds, grenades, cover and changing weapons. It goes on from who "
        "faces whom and who has acted. If nobody has been placed or come to blows, and someone can "
        "shoot, the sides start 20 metres apart, or at the weapon's reach.",
        defend=lambda seen, attack: _answer(seen.scene, attack, style),
    )


def _in_place(scene: Scene, foes: Sequence[str], metres: int | None) -> Scene:
    """Nobody is swayed. With no distance set, sides that can shoot start apart."""
    people = [
        freed(who).changed(hostile=who.name in foes, neutral=False, sway=Sway.FREE)
        for who in scene.characters
    ]
    if metres is None and scene.has_positions:
        return scene.having(*people)
    metres = opening_metres(scene) if metres is None else metres
    scene = scene.having(*(c.changed(position=metres if c.hostile else 0) for c in people))
    return scene if metres else scene.in_position()


def _enlist(scene: Scene, party: Sequence[str], foes: Sequence[str]) -> Scene:
    """Whoever faces nobody yet picks a foe before any blow falls, the best fighter first."""
    scene = _in_place(scene.caught_up(), foes, None)
    if scene.sequence.began is None:  # From here on, psi takes a turn too.
        scene = scene.changed(sequence=scene.sequence.changed(began=scene.clock.now))
    if scene.sequence.acted and not first_to_act(scene):
        scene = scene.passing(SEQUENCE)
    ours, theirs = ([scene[n] for n in side if not is_beaten(scene[n])] for side in (party, foes))
    for who in sorted(ours + theirs, key=lambda c: (c.prowess, -c.damage, c.name), reverse=True):
        friends, enemies = (theirs, ours) if who.hostile else (ours, theirs)
        if enemies and scene.faced_by(who.name) not in (*names(enemies), *scene.sequence.dazed):
            scene = scene.confronting(who.name, _least_beset(scene, who, friends, enemies).name)
    return scene


def _state(who: Character) -> Hashable:
    """What a duel can change about someone, but for their damage."""
    formec = formec_of(who)
    hold = who.held_by and (who.held_by, who.choked, who.strangled_for)
    return who.condition, frozenset(who.pierced), who.position, formec and formec.damage, hold


def _key(scene: Scene) -> Hashable:
    if len(scene.characters) == 2:
        pair = (None if is_down(who) else (who.damage, _state(who)) for who in scene.characters)
        return *pair, scene.sequence.busy
    # In a larger fight, a miss leaves someone open, and the knocked out may come round.
    sheets = (
        who.damage >= who.resistance
        or (who.damage, _state(who), who.sequences_out, who.disabled, who.missed_against)
        for who in scene.characters
    )
    faced = ((pair.who, pair.opponent) for pair in scene.facing)
    return *sheets, *faced, scene.sequence.acted, scene.sequence.dazed, scene.sequence.busy


def _matters(scene: Scene, outcome: Any) -> Hashable:
    if not isinstance(outcome, Bout | Volley):
        return outcome  # type: ignore[no-any-return]
    is_open = len(scene.characters) > 2 or any(who.held_by for who in scene.characters)
    misses = is_open and (outcome.missed, outcome.they_missed)
    return outcome.dealt, outcome.taken, misses


def _is_sensible(seen: Situation, move: Invitation) -> bool:
    """Advice names a stance, and no blow or shot that cannot reach or would go unanswered."""
    given = move.arguments
    if move.rule not in (fight, exchange_fire, shoot):
        return True
    who = seen.scene[given["who"]]
    metres = metres_between(who, seen.scene[given["target"]])
    if unready(who):
        return False
    if move.rule is not fight:
        return CLOSE_METRES < metres <= reach_of(seen.scene, who)
    if "manner" in given:
        usual = COMPETENT.act(seen, who)
        return usual is not None and given == usual.arguments
    return can_reach(who, metres)


NEXT_SEQUENCE = Invitation(pass_sequences, {}, "")

COMBAT = Combat(
    tactics=(
        COMPETENT,
        tactic_of(
            Style(Policy.EQUILIBRIUM),
            "wary",
            "The sides pair off, shoot while they are apart, then mix their stances so that the "
            "foe cannot read them.",
        ),
        tactic_of(
            Style(Policy.STRONGEST),
            "steady",
            "The same, but each always takes the stance of their best characteristic.",
        ),
        tactic_of(Style(Policy.AGGRESSIVE), "reckless", "The same, but each always attacks."),
    ),
    careless="wary",
    moves={
        fight: [
            *("stance", "height", "precision"),
            *("their_stance", "answer.their_height", "answer.their_precision"),
        ],
        exchange_fire: ["precision", "their_precision", "answers"],
        grab: ["height", "their_stance"],
        strangle: ["dice"],
        **{move: [] for move in (struggle, close_in, back_off, pass_turn)},
    },
    is_sensible=_is_sensible,
    health=lambda who: 0 if is_beaten(who) else who.resistance - who.damage,
    is_down=is_beaten,
    next_up=lambda scene, first: first_to_act(scene) or NEXT_SEQUENCE,
    round=lambda scene: scene.clock.now // SEQUENCE,
    key=_key,
    matters=_matters,
    enlist=_enlist,
    luck=lambda got: (got.dealt, got.taken) if isinstance(got, Bout) else (),
)


class DuelOutcome(NamedTuple):
    winner: Winner
    house_table: bool = False


def _face_to_face(first: Character, second: Character, *tables: Table[Any]) -> Scene:
    """Two characters alone in a scene, which holds the user's versions of these tables."""
    if first.name == second.name:
        second = second.changed(name=f"{second.name} 2")
    own = [
        {"name": table.name, "rows": [[str(cell) for _, cell in row] for row in table.rows]}
        for table in (table.current() for table in tables)
        if not table.house
    ]
    return Scene.here(characters=(first, second), tables=own)


def duel_scene(
    first: Character,
    second: Character,
    initiative: Winner = Winner.NEITHER,
    metres: int | None = None,
) -> Scene:
    """Whoever lacks the initiative takes the first blow unanswered, as if stunned."""
    scene = _face_to_face(released(first), released(second), DAMAGE, WEAPONS, ARMOUR)
    first, second = scene.characters
    late = {Winner.FIRST: second, Winner.SECOND: first}.get(initiative)
    if late and not is_down(late):
        scene = scene.having(late.changed(condition=Condition.STUNNED))
    return _in_place(scene, [second.name], metres)


@rule(
    headline=("winner", Winner.FIRST),
    steps="Sequences",
    example=PAIR,
    rulings=[
        Ruling(
            "Each duellist keeps one number of dice, by default the one that deals most, and aims "
            "at the body when that number allows. An unanswered blow uses their best "
            "characteristic."
        ),
        Ruling(
            "Ranged combat counts only with a ranged weapon in hand. If either has both, the duel "
            "opens at 20 metres, or at the weapon's reach, and the other closes in."
        ),
        MIX,
        *FIGHT_RULINGS,
        INEXPERIENCE,
        FIRST_SHOT,
        PACE,
    ],
    upfront=["policy", "second_policy", "metres"],
)
def duel(
    first: Character,
    second: Character,
    policy: Policy = Policy.EQUILIBRIUM,
    second_policy: Policy = Policy.EQUILIBRIUM,
    dice: ChosenDice = None,
    second_dice: ChosenDice = None,
    initiative: Winner = Winner.NEITHER,
    standoff: Standoff = False,
    metres: Annotated[int | None, Between(0, 100), Label("Opening distance, in metres")] = None,
) -> Chance[DuelOutcome]:
    """Two characters fight, each under a policy, until one is knocked out or in a coma. Neither
    wins if both fall at once, or if neither can hurt the other."""

    def move(scene: Scene) -> Step:
        one, other = scene.characters
        attack = _exchange(scene, one, other, Style(policy, dice), standoff)
        given = {**attack.arguments, **_answer(scene, attack, Style(second_policy, second_dice))}
        return step(scene, attack.rule, **given)

    scene = duel_scene(first, second, initiative, metres)
    return Duel(move, is_down, _state, lambda who: who.damage).winner(scene).map(DuelOutcome)


def _has_given_in(who: Character) -> bool:
    spent = who.influence_lost >= who.mental_resistance
    return is_down(who) or spent or is_won_over(who) or who.sway.rank >= Sway.CONVINCED.rank


@rule(
    headline=("winner", Winner.FIRST),
    steps="Sequences",
    example=SPEAKERS,
    rulings=[
        Ruling("A speaker who is convinced gives in, and so does the first once subjugated."),
        MIX,
        *ARGUMENT_RULINGS,
        INEXPERIENCE,
    ],
    upfront=["relation", "needed"],
)
def verbal_duel(
    first: Character,
    second: Character,
    policy: Policy = Policy.EQUILIBRIUM,
    second_policy: Policy = Policy.EQUILIBRIUM,
    relation: Relation = Attitude.NEUTRAL,
    needed: Annotated[int | None, Between(1, 200), Label("Influence needed")] = None,
    precision: Precision | None = None,
    second_precision: Precision | None = None,
    standoff: Standoff = False,
) -> Chance[DuelOutcome]:
    """The first speaker wins once the second has lost the influence that the game master set, by
    default all of it. Each uses the precision that sways most, unless one is given."""
    second = second.changed(influence_needed=needed or second.influence_needed)
    scene = _face_to_face(first, second, DAMAGE)
    aims = {dice_for(relation, aim): aim for aim in Precision}
    manner = {
        "who": first.name,
        "target": scene.characters[1].name,
        "precision": aims[best_talking(first, relation, precision)[0].dice],
        "manner": Delivery(policy=policy, standoff=standoff),
        "answer": Reply(
            their_policy=second_policy,
            their_precision=aims[best_talking(second, relation, second_precision)[0].dice],
        ),
    }

    def move(scene: Scene) -> Step:
        return step(scene, argue, relation=relation, **manner)

    talk = Duel(move, _has_given_in, lambda who: who.reeling, lambda who: who.influence_lost)
    return talk.winner(scene).map(DuelOutcome)
