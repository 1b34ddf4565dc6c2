"""Characters to start playing with, at four power levels."""

from typing import Any

from rpgkit.systems.variations.character import Character

# Characteristics stand in the order of the sheet, and a handicap is its name, its severity, its
# frequency and its category.
_SHEETS: list[dict[str, Any]] = [
    {
        "name": "Cinder",
        "characteristics": (2, 3, 3, 3, 3, 2, 2, 2),
        "skills": ["acrobatics", "dodge", {"kind": "combat", "group": "Embers"}],
        "frameworks": [{"name": "Embers"}],
        "powers": [
            {"kind": "ranged_attack", "level": 9, "name": "Spark whip", "framework": "Embers"},
            {
                "kind": "defence",
                "level": 3,
                "reinforced": 2,
                "name": "Ash cloak",
                "active": True,
                "framework": "Embers",
            },
            {
                "kind": "blindness",
                "level": 4,
                "name": "Flare",
                "framework": "Embers",
                "modifiers": ["unreliable_8"],
            },
            {"kind": "flight", "level": 4, "name": "Updraught", "framework": "Embers"},
        ],
        "handicaps": [
            ("Smells of smoke", "mild", "constant", "looks"),
            ("Cannot leave a fire alone", "overwhelming", "frequent", "behaviour"),
            ("The harbour insurers", "strong", "frequent", "enemy"),
            ("Her little brother", "strong", "frequent", "responsibility"),
            ("Deep water", "strong", "occasional", "vulnerability"),
        ],
    },
    {
        "name": "Sister Maud",
        "characteristics": (3, 3, 3, 3, 3, 3, 2, 2),
        "skills": [
            ("medicine", 2),
            ("lore", 1, "the harbour"),
            "stealth",
            "dodge",
            {"kind": "combat", "group": "martial_arts"},
        ],
        "usages": ["driving", "rhetoric", "burglary"],
        "martial_arts": [
            {
                "name": "Cloister staff",
                "manoeuvres": ["strike", "offensive_strike", "evade"],
                "weapon": "Staff",
            }
        ],
        "powers": [
            {
                "kind": "melee_attack",
                "level": 5,
                "name": "Staff",
                "subject": "blunt",
                "modifiers": ["loose_obvious_focus"],
            },
            {
                "kind": "defence",
                "level": 2,
                "reinforced": 2,
                "name": "Quilted habit",
                "modifiers": ["permanent", "secure_obvious_focus"],
            },
        ],
        "handicaps": [
            ("Never kills", "overwhelming", "frequent", "behaviour"),
            ("The night clinic", "strong", "constant", "responsibility"),
            ("Answers to her order", "strong", "frequent", "obligation"),
            ("Wears the habit", "mild", "frequent", "looks"),
            ("The dock gangs", "strong", "occasional", "enemy"),
        ],
    },
    {
        "name": "Street tough",
        "hostile": True,
        "power_level": "average",
        "characteristics": (4, 2, 3, 2, 2, 2, 2, 1),
        "skills": ["driving", "ambush", {"kind": "combat", "group": "blunt"}],
        "powers": [
            {
                "kind": "melee_attack",
                "level": 4,
                "name": "Crowbar",
                "subject": "blunt",
                "modifiers": ["loose_obvious_focus"],
            },
            {
                "kind": "aggravated_ranged_attack",
                "level": 5,
                "name": "Old revolver",
                "subject": "firearms",
                "modifiers": ["loose_hidden_focus", "charges_6"],
            },
        ],
        "handicaps": [
            ("The police", "strong", "frequent", "enemy"),
            ("Owes his boss", "strong", "occasional", "obligation"),
        ],
    },
    {
        "name": "Bollard",
        "power_level": "superheroic",
        "characteristics": (9, 5, 3, 3, 3, 3, 2, 2),
        "skills": [
            "athletics",
            ("technology", 1, "cranes"),
            {"kind": "combat", "level": 2, "group": "unarmed"},
        ],
        "powers": [
            {"kind": "growth", "level": 4, "name": "Full height"},
            {
                "kind": "defence",
                "level": 5,
                "reinforced": 4,
                "name": "Iron skin",
                "modifiers": ["permanent"],
            },
            {
                "kind": "paralysis",
                "level": 5,
                "name": "Anchor chain",
                "modifiers": ["loose_obvious_focus"],
            },
            {"kind": "underwater_adaptation"},
            {"kind": "leaping", "level": 2},
        ],
        "handicaps": [
            ("Made of rusty iron", "overwhelming", "constant", "looks"),
            ("Too heavy for most floors", "overwhelming", "constant", "infirmity"),
            ("Believes what he is told", "strong", "constant", "behaviour"),
            ("Guards the harbour", "strong", "constant", "responsibility"),
            ("The salvage company", "overwhelming", "frequent", "enemy"),
            ("Magnets", "overwhelming", "frequent", "vulnerability"),
            ("Cannot swim", "strong", "constant", "infirmity"),
        ],
    },
    {
        "name": "The Undertow",
        "hostile": True,
        "power_level": "stellar",
        "characteristics": (2, 6, 4, 5, 4, 5, 2, 2),
        "skills": ["persuasion", "dodge", {"kind": "combat", "group": "The tide"}],
        "frameworks": [
            {"name": "The tide", "kind": "alternative"},
            {"name": "The depths", "kind": "potential", "reserve": 5},
        ],
        "powers": [
            {
                "kind": "ranged_attack",
                "level": 14,
                "name": "Breaker",
                "framework": "The tide",
                "modifiers": ["piercing"],
            },
            {"kind": "impulse", "level": 8, "name": "Drowning dream", "framework": "The tide"},
            {
                "kind": "compulsion",
                "level": 13,
                "name": "Siren call",
                "framework": "The tide",
                "modifiers": ["words"],
            },
            {
                "kind": "drain",
                "level": 7,
                "subject": "strength",
                "name": "Ebb",
                "framework": "The tide",
                "modifiers": ["ranged"],
            },
            {
                "kind": "minor_transformation",
                "level": 11,
                "name": "Sea change",
                "framework": "The tide",
                "modifiers": ["cumulative"],
            },
            {
                "kind": "defence",
                "level": 5,
                "reinforced": 5,
                "name": "Mantle of water",
                "active": True,
            },
            {"kind": "barrier", "level": 5, "name": "Sea wall", "modifiers": ["tiring"]},
            {"kind": "swimming", "level": 2},
            {"kind": "psychic_defence", "level": 4},
            {"kind": "underwater_adaptation"},
        ],
        "handicaps": [
            ("A body of black water", "overwhelming", "constant", "looks"),
            ("Takes back what the sea has lost", "overwhelming", "constant", "behaviour"),
            ("Never forgives a debt", "overwhelming", "constant", "behaviour"),
            ("Withers away from the sea", "overwhelming", "constant", "infirmity"),
            ("Bound by the tides", "overwhelming", "constant", "obligation"),
            ("Every navy", "overwhelming", "constant", "enemy"),
            ("The drowned", "overwhelming", "constant", "responsibility"),
            ("Bells", "overwhelming", "constant", "vulnerability"),
            ("Frost", "overwhelming", "constant", "vulnerability"),
        ],
    },
]
READY_MADE = tuple(map(Character.model_validate, _SHEETS))
