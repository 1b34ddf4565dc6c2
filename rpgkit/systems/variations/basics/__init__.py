"""The preliminaries: the game's words, its rolls, and what characteristics give."""
