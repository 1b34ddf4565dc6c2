"""In a game that does not list the moves of a fight, which of its moves have no part in one."""

from collections.abc import Sequence
from typing import Any

from rpgkit.rules.calling.definitions import Rule
from rpgkit.rules.fighting.foresight import at_the_brink, gain
from rpgkit.rules.fighting.legal import Field, Moves, legal_moves
from rpgkit.rules.fighting.tactics import Combat
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.naming import names

# A move with no more forms than this is cheap enough to try on every turn.
_FEW_FORMS = 6


def without_idle(combat: Combat, scene: Any, party: Sequence[str], foes: Sequence[str]) -> Moves:
    """Its moves, less those such as a skill roll: they have many forms, and none changes anyone's
    health, either now or with everyone one point from going down."""
    sides = [
        names({scene[name].unchecked({"name": ""}): scene[name] for name in sorted(side)}.values())
        for side in (party, foes)
    ]

    def is_idle(rule: Rule[..., Any]) -> bool:
        most = 0
        for probe in scene, brink:
            for ours, theirs in sides, sides[::-1]:
                for name in ours:
                    forms = legal_moves(Field(probe, {rule: combat.moves[rule]}, theirs), name)
                    if any(gain(probe, form, ours, combat.health_of) for form in forms):
                        return False
                    most = max(most, len(forms))
        return most > _FEW_FORMS

    with Running(scene):
        cast = tuple(at_the_brink(combat.is_down, who) for who in scene.characters)
        brink = scene.unchecked({"characters": cast})
        return {rule: choices for rule, choices in combat.moves.items() if not is_idle(rule)}
