"""Dice notation: from what a player types to a Chance."""
