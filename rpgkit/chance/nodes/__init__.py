"""Chance, and the nodes of its tree: dice, what is done to them, and processes."""
