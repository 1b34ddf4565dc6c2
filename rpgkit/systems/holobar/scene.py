"""The state of a game: the cast, the clock, and each one's skill roll that just failed."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

from rpgkit.rules import (
    DAY,
    Between,
    FollowUp,
    Label,
    Made,
    Refers,
    Ruling,
    SceneWithClock,
    SceneWithOpponents,
    SceneWithSettings,
    Side,
    Unlisted,
    translate,
)
from rpgkit.systems.holobar import body, people
from rpgkit.systems.holobar.character import Character, Illness, Seconds
from rpgkit.systems.holobar.resolution import CriticalOn01
from rpgkit.systems.holobar.retries import MOST_RETRIES, Failures, Pace
from rpgkit.systems.holobar.wounds import Health

RESTING = "resting"

STILL_OPEN = Ruling(
    "A retry stays open, whatever the others do, until its character does something else or the "
    "game master lets a day go by."
)
AT_ONCE = Ruling("What a fumble brings about is told before the next move.")


class Attempt(FollowUp):
    """A failed skill roll, with all that a retry needs. It names a skill or a magical skill, and
    for first aid its patient."""

    skill: Annotated[str, Refers("skills", of="who", essential=True)] = ""
    magic_skill: Annotated[str, Refers("magic_skills", of="who", essential=True)] = ""
    modifier: Annotated[int, Between(-2000, 2000)] = 0
    hasty: Annotated[Failures, Label("Hasty retries")] = 0
    slow: Annotated[Failures, Label("Slow retries")] = 0
    important: Annotated[bool, Label("An important moment")] = True
    critical_on_01: CriticalOn01 = True
    made_at: Seconds = 0
    patient: Annotated[str, Refers("characters", essential=True)] = ""

    @property
    def rolled(self) -> str:
        return self.skill or self.magic_skill

    def may_go_on(self, pace: Pace) -> bool:
        return (self.slow if pace is Pace.SLOW else self.hasty) < MOST_RETRIES

    def too_late(self, scene: Any) -> bool:
        """First aid on someone who has since begun to die is a new task, and on the dead none."""
        return bool(self.patient) and bool(
            scene[self.patient].dying or people.dead(scene[self.patient])
        )

    def lapses(self, move: Made, scene: Any) -> bool:
        is_stale = not move.actor and scene.clock.now - self.made_at >= DAY
        return is_stale or self.too_late(scene) or super().lapses(move, scene)

    @classmethod
    def none_open(cls) -> str:
        return translate("No skill roll has just failed, or else it was fumbled.")


class Fumble(FollowUp):
    """A fumble whose effect the game master has yet to tell."""

    ended_by_others: ClassVar = AT_ONCE

    final: Annotated[bool, Label("No retry")] = True

    def lapses(self, move: Made, scene: Any) -> bool:
        return True


class Scene(SceneWithOpponents, SceneWithClock, SceneWithSettings):
    activities: ClassVar = (None, RESTING)

    characters: tuple[Character, ...] = ()
    attempts: Annotated[tuple[Attempt, ...], Unlisted()] = ()
    fumbles: Annotated[tuple[Fumble, ...], Unlisted()] = ()

    @property
    def by_name(self) -> list[Character]:
        return sorted(self.characters, key=lambda who: who.name)

    @property
    def dying(self) -> list[str]:
        return [who.name for who in self.by_name if who.dying]

    @property
    def living_party(self) -> list[Character]:
        return [c for c in self.by_name if c.allegiance is Side.PARTY and not people.dead(c)]

    def why_out(self, person: Character) -> str:
        return people.cannot_stand(person)

    def aged(self, people: Sequence[str], seconds: int, activity: Any) -> Self:
        resting, since = activity == RESTING, self.clock.time_of
        return self.having(
            *(body.aged(self[n], since(n), seconds, resting=resting) for n in people)
        )

    def temporary(self) -> list[str]:
        return [
            state
            for who in self.characters
            for state, holds in {
                "coma": who.health is Health.COMA,
                "unconscious": who.health is Health.UNCONSCIOUS and who.full_hit_points > 1,
                "down": who.health is Health.DOWN,
                "tried": who.tried_this_round or who.just_fell,
            }.items()
            if holds
        ]

    def spending(self, name: str, seconds: int, activity: Any = None) -> Self:
        """The scene after someone's downtime. The dying cannot put off their share of it, and the
        dead have none to spend."""
        scene = self.passing(seconds, activity, only=[name])
        for other in [who.name for who in scene.by_name if who.dying or people.dead(who)]:
            scene = scene.passing(scene.clock.lag_of(other), only=[other])
        return scene

    def until_roll(self, who: Character, illness: Illness) -> int:
        """The seconds before the table's clock reaches an illness's roll. At 0, it is due."""
        return max(illness.time_left - self.clock.lag_of(who.name), 0)


def upgrade(state: dict[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2 kept one failed roll for the whole table, fumbled or not."""
    now = dict(state)
    last = dict(now.pop("last_attempt", None) or {})
    fumbled = last.pop("fumbled", False)
    return now | {
        "attempts": [last] if last and not fumbled else [],
        "fumbles": [{"who": last["who"]}] if fumbled else [],
    }
