"""Scenes from which random play reaches the moves that the ready-made cast cannot make."""

from typing import Any

from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.scene import Scene


def _power(kind: str, level: int, *modifiers: str, **more: Any) -> dict[str, Any]:
    return {"kind": kind, "level": level, "modifiers": modifiers} | more


def _sheet(name: str, *powers: Any, **more: Any) -> Character:
    return Character.model_validate({"name": name, "powers": powers, "experience": 200} | more)


def playtests() -> list[Scene]:
    conjuror = _sheet(
        "Conjuror",
        _power("flight", 4, "lendable", "tiring", "charges_2", "term_1_minute", active=True),
        _power("shapeshifting", 4, active=True),
        _power("summoning", 3, "delayed_1_turn"),
        _power("mirage", 1, active=True),
        _power("telekinesis", 4, "loose_obvious_focus", focus_lost=True),
        _power("telekinesis", 4, name="Long arm"),
        _power("ranged_attack", 5, "area", "continuous", "backlash_4"),
        _power("compulsion", 5, active=True),
        characteristics={"discernment": 7},
        frameworks=[("Latent", "potential", 10), ("Gadgets", "conception", 12)],
        skills=["medicine", "control", "active_defence"],
    )
    effects = [
        {"kind": "paralysis", "amount": 3, "at_first": 3},
        {"kind": "compulsion", "source": "Conjuror"},
        {"kind": "drain", "subject": "strength", "amount": -4},
    ]
    captive = _sheet(
        "Captive", _power("regeneration", 1), boxes=4, conditions=effects, hostile=True
    )
    dying = _sheet("Dying", boxes=10, hostile=True)
    patient = _sheet("Patient", boxes=10, coma=True, stabilised=True, vitality_lost=1, care_rolls=2)
    return [
        Scene(characters=(conjuror, captive)),
        Scene(characters=(conjuror, dying, patient)),
    ]
