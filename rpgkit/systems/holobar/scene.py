"""The state of a game: the cast, and the skill roll that just failed."""

from typing import Annotated

from rpgkit import rules
from rpgkit.rules import Between, Label, Record, Refers, Unlisted
from rpgkit.systems.holobar.character import Character
from rpgkit.systems.holobar.resolution import CriticalOn01
from rpgkit.systems.holobar.retries import Failures


class Attempt(Record):
    """A failed skill roll, with all that a retry needs. It names a skill or a magical skill."""

    who: Annotated[str, Refers("characters")]
    skill: Annotated[str, Refers("skills", of="who", essential=True)] = ""
    magic_skill: Annotated[str, Refers("magic_skills", of="who", essential=True)] = ""
    modifier: Annotated[int, Between(-2000, 2000)] = 0
    hasty: Annotated[Failures, Label("Hasty retries")] = 0
    slow: Annotated[Failures, Label("Slow retries")] = 0
    fumbled: bool = False
    important: Annotated[bool, Label("An important moment")] = True
    critical_on_01: CriticalOn01 = True

    @property
    def rolled(self) -> str:
        return self.skill or self.magic_skill


class Scene(rules.Scene):
    characters: tuple[Character, ...] = ()
    last_attempt: Annotated[Attempt | None, Unlisted()] = None
