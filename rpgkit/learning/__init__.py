"""Practice for a new game master: rehearsals at the real table, and drills with no end."""

from rpgkit.learning.drills import Drill, drill
from rpgkit.learning.kits import Kit
from rpgkit.learning.progress import next_steps
from rpgkit.learning.runs import Rehearsal, Run

__all__ = ["Drill", "Kit", "Rehearsal", "Run", "drill", "next_steps"]
