"""The parts of `rpgkit check`: running a notebook, its outputs, and the figures in its prose."""
