"""Time in a game. One function passes it, and each person's downtime runs beside the others'."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

from rpgkit.rules.state.scenes import Scene, Someone
from rpgkit.rules.values.hints import Between, Unlisted
from rpgkit.rules.values.naming import names
from rpgkit.rules.values.records import Record
from rpgkit.rules.values.references import mended

MINUTE, HOUR, DAY, WEEK = 60, 3_600, 86_400, 604_800
Seconds = Annotated[int, Between(0, 10**12)]


class Lag(Record):
    """Time that has passed for others, and that someone may still spend."""

    name: Someone
    seconds: Seconds = 0


class Clock(Record):
    now: Seconds = 0
    behind: tuple[Lag, ...] = ()

    def lag_of(self, name: str) -> int:
        return next((lag.seconds for lag in self.behind if lag.name == name), 0)

    def time_of(self, name: str) -> int:
        return self.now - self.lag_of(name) if self.behind else self.now


class SceneWithClock(Scene):
    """A scene in which time passes. A game writes `aged`, and its moves call `passing`.

    Four who each rest three days pass three days: after the first, the others are three days
    behind, and may spend them. Any move that is not `downtime` first lets them go by idly.

    >>> from rpgkit.rules import Character
    >>> scene = SceneWithClock(characters=[Character(name="Ada"), Character(name="Eve")])
    >>> scene.passing(3 * DAY, only=["Ada"]).passing(3 * DAY, only=["Eve"]).clock.now // DAY
    3
    """

    # The ways to spend time, for `check_system` to try. None is doing nothing in particular.
    activities: ClassVar[Sequence[Any]] = (None,)

    clock: Annotated[Clock, Unlisted()] = Clock()

    def aged(self, people: Sequence[str], seconds: int, activity: Any) -> Self:
        """All that time does to some people. The clock still shows when it began.

        It throws no dice: what needs a roll comes due, for a move to make.
        """
        return self

    def temporary(self) -> list[str]:
        """Whatever is still to end by itself, in a word each. After long enough, nothing is."""
        return []

    def passing(
        self, seconds: int, activity: Any = None, only: Sequence[str] | None = None
    ) -> Self:
        """The scene once time has passed for everyone, or as the downtime of `only` some."""
        scene = self.caught_up() if only is None else self
        clock, present = scene.clock, names(scene.characters)
        people = present if only is None else list(only)
        if not seconds or not people:
            return scene
        now = max(clock.now, *(clock.time_of(name) + seconds for name in people))
        later = mended(scene, scene.aged(sorted(people), seconds, activity))
        lags = {
            name: now - clock.time_of(name) - (seconds if name in people else 0)
            for name in sorted(names(later.characters))
            if name in present and only is not None
        }
        behind = tuple(Lag(name=name, seconds=lag) for name, lag in lags.items() if lag)
        return later.unchecked({"clock": clock.unchecked({"now": now, "behind": behind})})

    def caught_up(self) -> Self:
        """The scene once those who are behind have let that time go by."""
        scene = self
        while behind := scene.clock.behind:
            lag = max(late.seconds for late in behind)
            scene = scene.passing(lag, only=[late.name for late in behind if late.seconds == lag])
        return scene
