"""Telling each foe how to fight, and when to flee or yield."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rpgkit.play.moves import edits
from rpgkit.rules import Combat, Invitation, Situation, Tactic, Term, names
from rpgkit.rules.values.kinds import name_of


class Nerve(Term):
    """When a foe flees or yields."""

    NEVER = "never", "Jamais"
    HURT = "hurt", "À la première blessure", "At the first wound"
    BADLY_HURT = "badly_hurt", "Après une blessure grave", "Once badly hurt"
    HALF_DOWN = "half_down", "Quand la moitié des siens est tombée", "Once half their side is down"


def each_their_own(usual: Tactic, own: Mapping[str, Tactic]) -> Tactic:
    """One side under several tactics. Each leads its own fighters, who help only one another."""
    tactics = list(dict.fromkeys([usual, *own.values()]))
    if not tactics[1:]:
        return usual

    def led_by(tactic: Tactic, seen: Situation) -> Situation:
        friends, fallen = (
            [who for who in some if own.get(who.name, usual) is tactic]
            for some in (seen.friends, seen.fallen)
        )
        return seen._replace(friends=friends, fallen=fallen)

    def act(seen: Situation, who: Any) -> Invitation | None:
        tactic = own.get(who.name, usual)
        return tactic.act(led_by(tactic, seen), who)

    def react(seen: Situation) -> Invitation | None:
        moves = (tactic.react(led_by(tactic, seen)) for tactic in tactics if tactic.react)
        return next(filter(None, moves), None)

    def defend(seen: Situation, attack: Invitation) -> Mapping[str, Any]:
        target = attack.arguments.get(attack.rule.opposed or "target")
        tactic = own.get(name_of(target), usual)
        return tactic.defend(seen, attack) if tactic.defend else {}

    return replace(
        usual,
        act=act,
        react=react,
        defend=defend,
        key=lambda scene: tuple(t.key(scene) for t in tactics if t.key),
        matters=lambda scene, got: tuple(t.matters(scene, got) for t in tactics if t.matters),
        solvable=all(tactic.solvable for tactic in tactics),
    )


def yielding(
    tactic: Tactic, nerves: Mapping[str, Nerve], combat: Combat, side: Sequence[Any]
) -> Tactic:
    """A tactic whose fighters leave the fight once their nerve goes. `side` is as it begins."""
    standing = [who for who in side if not combat.is_down(who)]
    at_first = {who.name: combat.health_of(who) for who in standing}

    def gives_up(seen: Situation, who: Any) -> bool:
        nerve, full = nerves.get(who.name, Nerve.NEVER), at_first.get(who.name, 0)
        if nerve is Nerve.HALF_DOWN:
            return 2 * len(seen.friends) <= len(standing)
        if nerve is Nerve.HURT:
            return combat.health_of(who) < full
        return nerve is Nerve.BADLY_HURT and 2 * combat.health_of(who) <= full

    def react(seen: Situation) -> Invitation | None:
        if move := tactic.react and tactic.react(seen):
            return move
        leaving = [who for who in seen.friends if seen.enemies and gives_up(seen, who)]
        return edits.leave_the_fight.invite(who=min(names(leaving))) if leaving else None

    # A game's key need not tell scenes apart once some of the cast are gone.
    return replace(tactic, react=react, solvable=tactic.solvable and len(side) == 1)
