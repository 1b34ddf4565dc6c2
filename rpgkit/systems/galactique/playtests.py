"""Scenes from which random play reaches the rare moves."""

from rpgkit.systems.galactique.ready_made import READY_MADE
from rpgkit.systems.galactique.scene import Scene


def playtests() -> list[Scene]:
    brann, oriane, maelis, pim, guard = READY_MADE
    world = {"row": 1, "life": "intelligent", "tech_level": 4, "resources": ["Tools"]}
    worlds = [world | {"name": "Forge", "column": 1}, world | {"name": "Mire", "column": 2}]
    machines = [("Skimmer", 4, 9, 2, 2000, 3), ("Cutting laser", 4, 8, 0, 500)]
    market = {
        "characters": [
            oriane.changed(cargo=[("Tools", 4, 10)]),
            pim.changed(items=machines),
            guard.changed(days_in_prison=2),
        ],
        "sector": {"name": "Rim", "worlds": worlds},
        "visit": {"world": "Forge", "on_sale": ["Tools"], "in_demand": ["Tools"]},
    }
    brawl = [brann, maelis.changed(damage=9), guard.changed(held_by=brann.name, obeys=brann.name)]
    return [Scene.model_validate(market), Scene.model_validate({"characters": brawl})]
