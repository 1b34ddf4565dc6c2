"""Opponents to drop into a scene, from a nuisance to a deadly one."""

# By name: the concept, the dice and the Aura.
CATALOGUE = {
    "Wharf thief": ("Hungry pickpocket", 1, 0),
    "Town watchman": ("Bored guard", 3, 1),
    "Guild enforcer": ("Patient debt collector", 4, 2),
    "Hired duellist": ("Vain swordsman", 5, 3),
    "Marsh ogre": ("Sleepless brute", 6, 4),
    "Brass sentinel": ("Tireless automaton", 8, 6),
}
