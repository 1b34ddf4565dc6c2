"""Opponents to drop into a scene, from a nuisance to a deadly one."""

from rpgkit.systems.fucube.character import Character


def _minion(name: str, concept: str, dice: int, aura: int) -> Character:
    return Character(
        name=name, concept=concept, concept_value=dice, aura_not_bought=dice - aura, minion=True
    )


OPPONENTS = (
    _minion("Wharf thief", "Hungry pickpocket", dice=1, aura=0),
    _minion("Town watchman", "Bored guard", dice=3, aura=1),
    _minion("Guild enforcer", "Patient debt collector", dice=4, aura=2),
    _minion("Hired duellist", "Vain swordsman", dice=5, aura=3),
    _minion("Marsh ogre", "Sleepless brute", dice=6, aura=4),
    _minion("Brass sentinel", "Tireless automaton", dice=8, aura=6),
)
