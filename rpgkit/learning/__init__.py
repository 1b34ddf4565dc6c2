"""Practice for a new game master: rehearsals at the real table, and drills with no end."""

from rpgkit.learning.drills import Drill, drill
from rpgkit.learning.progress import next_steps
from rpgkit.learning.runs import Rehearsal, Run

__all__ = ["Drill", "Rehearsal", "Run", "drill", "next_steps"]
