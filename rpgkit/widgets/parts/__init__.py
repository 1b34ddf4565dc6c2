"""The parts of the game table."""
