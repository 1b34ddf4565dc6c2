"""Scenes from which random play reaches the rare moves."""

from rpgkit.systems.fucube.ready_made import OPPONENTS, READY_MADE
from rpgkit.systems.fucube.scene import LastRoll, Scene


def playtests() -> list[Scene]:
    """A seasoned party against a named villain, just after a spell that went well."""
    smuggler, guard, mage = (who.changed(experience=500, aura_not_bought=1) for who in READY_MADE)
    cast = [
        smuggler.changed(aura=-1),
        guard.changed(name="Villain", side="foe", conditions=["Winded"], created=False),
        mage,
        OPPONENTS[1],
    ]
    spell = LastRoll.model_validate(
        {"who": mage.name, "purpose": "spell", "thrown": [4, 4, 5, 5, 6], "spell": {}}
    )
    return [Scene(characters=tuple(cast), rolls=(spell.changed(foes=["Villain"], resisted=True),))]
