"""How each side fights when no one is at the table: for a forecast, and for a duel."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Annotated, Any, NamedTuple

from rpgkit import rules
from rpgkit.chance import Chance, die, sure, together
from rpgkit.rules import (
    Between,
    Invitation,
    Label,
    RpgkitError,
    Ruling,
    Situation,
    Tactic,
    Term,
    rule,
)
from rpgkit.systems.variations.basics.abilities import FULL_TRACK, TURNS_A_MINUTE
from rpgkit.systems.variations.basics.terms import Period
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import (
    actions,
    blows,
    calling,
    ranks,
    solving,
    ties,
    weapons,
)
from rpgkit.systems.variations.combat.choices import (
    Choice,
    Policy,
    best_attack,
    braced,
    ranked_attacks,
    usual_harm,
)
from rpgkit.systems.variations.combat.solving import End, Health
from rpgkit.systems.variations.creation.purchases import bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.fighting.competent import COMPETENT, is_sensible, roll_what_is_due
from rpgkit.systems.variations.health.marks import pace_of
from rpgkit.systems.variations.powers import aiming, areas, escapes, switches
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.settings import WOUNDS_HINDER
from rpgkit.systems.variations.timing.holds import HOLDS
from rpgkit.systems.variations.turns import paralysed

Turns = Annotated[int, Between(1, 24, usual=(1, 24)), Label("Turns at most")]
Hinder = Annotated[bool, Label("New wounds hinder (slower)")]

TACTICS = Ruling(
    "Fighters stand in reach, and attack on every action with what does most harm on average while "
    "its charges last. They switch on the Defences that they can concentrate on, and keep their "
    "other powers as the sheet has them. They recover only between turns. One who is down or in a "
    "critical state has lost. Jams, wear, knockback, whatever comes due later and powers that do "
    "no damage are left out."
)
FRESH_WOUNDS = Ruling(
    "Wounds taken during the fight give no penalty, as the rulebook lets a game master decide. "
    "Counting them is exact too, but fits only small builds or a few turns.",
    switch="wounds_hinder",
)


class Winner(Term):
    FIRST = "first", "Le premier"
    SECOND = "second", "Le second"
    NEITHER = "neither", "Aucun"


class Fight(NamedTuple):
    winner: Winner
    seconds: int


def is_down(who: Character) -> bool:
    now = values(who)
    return not now.standing or now.boxes >= FULL_TRACK


def _attack(
    seen: Situation,
    who: Character,
    policy: Policy = Policy.OFFENSIVE,
    thrifty: bool = False,
    **more: Any,
) -> Invitation:
    """Strike whoever has least Conscience left, with the best attack that is open."""
    if paralysed(who):
        return escapes.break_free.invite(who=who.name, weapon=weapons.BARE_HANDS)
    left = [values(enemy).consciousness for enemy in seen.enemies]
    foe = seen.enemies[left.index(min(left))]
    choice = best_attack(who, foe, policy, thrifty)
    if not choice:
        return actions.take_action.invite(who=who.name)
    if choice.manoeuvre or choice.to_dodge:
        more |= {"manoeuvre": choice.manoeuvre, "to_dodge": choice.to_dodge}
    return actions.strike.invite(who=who.name, target=foe.name, weapon=choice.weapon, **more)


_LEFT_OUT = (
    "It leaves out distance, knockback, catching one's breath, delayed attacks and powers that do "
    "no damage. A tie in Celerity goes to the side that acts first."
)
OFFENSIVE = Tactic(
    "offensive",
    "Each attacks whoever has least Conscience left, with what does most harm, charges and all.",
    _attack,
    _LEFT_OUT,
    react=roll_what_is_due,
)
GUARDED = replace(
    OFFENSIVE,
    name="guarded",
    summary="Each attacks in the same way, but puts their combat bonus on their dodge.",
    act=partial(_attack, policy=Policy.DEFENSIVE),
)
THRIFTY = replace(
    OFFENSIVE,
    name="thrifty",
    summary="Each attacks in the same way, but uses nothing that has charges or is tiring.",
    act=partial(_attack, thrifty=True),
)


def _enlist(scene: Scene, party: Sequence[str], foes: Sequence[str]) -> Scene:
    """Everyone is in the combat, with their Defences up. Mid-fight, the sheets stay as they are."""
    if scene.combat:
        return scene.changed(combat=scene.combat.changed(outside=()))
    return scene.having(*(who if is_down(who) else braced(who) for who in scene.characters))


def _next_up(scene: Scene, first: Sequence[str]) -> str | Invitation:
    combat = scene.combat
    if not combat:
        return ranks.start_combat.invite()
    due, able = combat.waiting + combat.holding, []
    for who in scene.characters if due else ():
        if (name := who.name) in due and not is_down(who):
            lead = () if combat.settled else (-values(who).initiative, name not in first)
            able.append((lead, due.index(name), name))
    if able:
        return min(able)[-1]
    if any(values(who).celerity > 0 and not is_down(who) for who in scene.characters):
        return ranks.next_rank.invite()
    raise RpgkitError("Without Vitality and Celerity of at least 1, a character never acts.")


def _key(scene: Scene) -> Hashable:
    combat = scene.combat
    order = combat and (
        combat.rank,
        combat.waiting,
        combat.holding,
        combat.resting,
        combat.settled,
        combat.together,
        combat.abreast,
        combat.instants,
    )
    sheets = tuple(
        (
            who.consciousness_lost,
            who.boxes,
            who.growth_boxes,
            who.vitality_lost,
            who.boxes >= FULL_TRACK and who.convalescence,
            who.stance,
            tuple((c.kind, c.source) if c.kind in HOLDS else c for c in who.conditions),
            *((p.active, p.used, p.wear, p.jammed) for p in who.powers),
        )
        for who in scene.characters
    )
    # Someone far gone recovers only once a minute, and so may a slow Regeneration.
    slow = any(
        pace_of(who) is Period.MINUTE or values(who).levels("regeneration")
        for who in scene.characters
    )
    return order, sheets, scene.due, combat and slow and combat.turn % TURNS_A_MINUTE


def _harm(outcome: Any) -> tuple[int, ...]:
    is_blow = isinstance(outcome, blows.Attack)
    return (outcome.hit, outcome.consciousness_lost, outcome.boxes) if is_blow else ()


def _health(who: Character) -> float:
    """The Conscience of their own size, scaled by whichever track is nearer its end."""
    now = values(who)
    if is_down(who):
        return 0
    left = now.consciousness / (now.consciousness + who.consciousness_lost)
    full = now.full_consciousness - now.altered("extra_conscience")
    return max(full, 1) * min(left, 1 - now.boxes / FULL_TRACK)


def _might(who: Character, enemies: Sequence[Character]) -> float:
    now = values(who)
    health: float = now.consciousness / (now.consciousness + who.consciousness_lost)
    return health * max(now.celerity, 0) * fmean([usual_harm(who, foe) for foe in enemies])


COMBAT = rules.Combat(
    tactics=(COMPETENT, OFFENSIVE, GUARDED, THRIFTY),
    careless=OFFENSIVE.name,
    moves={
        actions.strike: ["weapon", "manoeuvre", "to_dodge"],
        areas.strike_many: [],
        aiming.use_power: ["target"],
        actions.take_action: ["manoeuvre", "to_dodge"],
        ranks.recover: [],
        escapes.break_free: ["weapon"],
    },
    is_sensible=is_sensible,
    free=[switches.switch_power],
    health=_health,
    is_down=is_down,
    key=_key,
    next_up=_next_up,
    round=lambda scene: scene.combat.turn if scene.combat else 0,
    enlist=_enlist,
    luck=_harm,
    might=_might,
)


def duel_fight(
    first: Character,
    second: Character,
    policies: Sequence[Policy],
    turns: int,
    wounds_hinder: bool = False,
) -> rules.Fight:
    """The same duel, move by move, as a table would play it."""
    sheets, _ = line_up(first, second, policies)
    wounds_hinder = wounds_hinder and WOUNDS_HINDER.value

    def tactic(who: Character, policy: Policy) -> Tactic:
        old_wounds = 0 if wounds_hinder else values(who).wound.penalty
        terms = actions.AttackTerms(wounds_hinder=wounds_hinder, modifier=old_wounds)
        attack = partial(_attack, policy=policy, terms=terms)

        def react(seen: Situation) -> Invitation | None:
            combat = seen.scene.combat
            if (
                combat
                and seen.enemies
                and seen.fallen
                and who.name in set(combat.together) & set(combat.waiting)
            ):
                return attack(seen, seen.fallen[0])
            both_up = seen.friends and seen.enemies
            return ties.break_tie.invite() if both_up and ties.tied(seen.scene) else None

        return replace(OFFENSIVE, act=attack, react=react)

    sides = tactic(sheets[0], policies[0]), tactic(sheets[1], policies[1])
    combat, scene = replace(COMBAT, enlist=None), Scene.here(characters=tuple(sheets))
    return rules.Fight(combat, scene, [first.name], [second.name], sides, most_rounds=turns + 1)


def _verdict(turns: int, end: End) -> Chance[Fight]:
    seconds = min(end.moment // solving.MOMENTS, 10 * turns) + 1
    if len(end.fallen) == 1:
        return sure(Fight(Winner.FIRST if end.fallen[0] else Winner.SECOND, seconds))
    if not end.fallen or end.moment % solving.MOMENTS % 2:
        return sure(Fight(Winner.NEITHER, seconds))
    # Each would fell the other on the same rank, so the roll for the order decides.
    lead = die(6) - die(6)
    return lead.bands((-1, Winner.SECOND), (0, Winner.NEITHER), otherwise=Winner.FIRST).map(
        lambda winner: Fight(winner, seconds)
    )


def line_up(
    first: Character, second: Character, policies: Sequence[Policy]
) -> tuple[list[Character], list[list[Choice]]]:
    """Both sheets, each in the stance of its best attack, and the attacks of each."""
    for who in (first, second):
        if is_down(who):
            raise RpgkitError("{name} is down, and cannot act.", name=who.name)
    sheets = [braced(first), braced(second)]
    ranked = [
        [
            choice
            for choice in ranked_attacks(who, foe, policy)
            if not calling.out_of_sight(who, bought(who).get(choice.weapon), foe)
        ]
        for who, foe, policy in zip(sheets, sheets[::-1], policies, strict=True)
    ]
    return [
        who.changed(stance=weapons.stance_after(bought(who).get(weapon), manoeuvre, to_dodge))
        for who, ((weapon, manoeuvre, to_dodge), *_) in zip(sheets, ranked, strict=True)
    ], ranked


@rule(
    title="A fight between two builds",
    headline=("winner", Winner.FIRST),
    example={"first": "Cinder", "second": "Sister Maud"},
    rulings=[TACTICS, FRESH_WOUNDS, blows.REBUILT],
    upfront=["policy", "second_policy"],
)
def duel(
    first: Character,
    second: Character,
    policy: Policy = Policy.OFFENSIVE,
    second_policy: Policy = Policy.OFFENSIVE,
    turns: Turns = 12,
    wounds_hinder: Hinder = False,
) -> Chance[Fight]:
    """Two characters trade blows, rank by rank, until one falls. Since both recover, a fight may
    never end: neither wins if both still stand after the last turn."""
    sheets, ranked = line_up(first, second, (policy, second_policy))
    events = [
        e
        for side in (0, 1)
        for e in solving.events_of(side, sheets[side], sheets[1 - side], ranked[side], turns)
    ]
    bodies, healths = [], []
    for who in sheets:
        now = values(who)
        bodies.append(solving.body_of(who))
        healths.append(
            Health(
                who.consciousness_lost, now.boxes, who.growth_boxes, bool(now.running("barrier"))
            )
        )
    if wounds_hinder and WOUNDS_HINDER.value:
        end = solving.course(bodies, (healths[0], healths[1]), events)
    else:
        falls = (
            solving.alone(s, bodies[s], healths[s], tuple(e for e in events if e.side == s))
            for s in (0, 1)
        )
        end = together(*falls).map(solving.first_of)
    return end.then(partial(_verdict, turns))
