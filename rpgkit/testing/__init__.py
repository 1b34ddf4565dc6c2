"""The contract that every system passes, for an author's own tests."""

from rpgkit.testing.contract import check_system
from rpgkit.testing.playing import play_at_random

__all__ = ["check_system", "play_at_random"]
