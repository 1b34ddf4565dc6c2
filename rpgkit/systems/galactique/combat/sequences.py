"""Two characters' exchanges, chained to the end. This holds no rule: it only saves work.

A fight has thousands of pairs of sheets, too many to play a move from each. But what an exchange
does to one sheet depends on that sheet, on the points it takes and on the other's state, and not on
the other's wounds. So the real move is played once for each of those, and the results are reused.
"""

from collections.abc import Callable, Hashable

from rpgkit.chance import Chance, Roll, repeat
from rpgkit.rules import Step
from rpgkit.systems.galactique.character import CLOSE_METRES, Character, metres_between
from rpgkit.systems.galactique.combat.bouts import Bout
from rpgkit.systems.galactique.combat.close import Winner
from rpgkit.systems.galactique.scene import Scene

# A sheet, as its state and the points that it has lost. It is None once out of the fight.
Body = tuple[Hashable, int] | None
Pair = tuple[Body, Body]


class Duel:
    """`move(scene)` is the next exchange between the scene's two characters, whose outcome has
    `dealt` and `taken`. `lost(who)` counts their points, and `state(who)` is all else that changes.
    """

    def __init__(
        self,
        move: Callable[[Scene], Step],
        is_out: Callable[[Character], bool],
        state: Callable[[Character], Hashable],
        lost: Callable[[Character], int],
    ) -> None:
        self._move, self._is_out, self._state, self._lost = move, is_out, state, lost
        self._sheets: tuple[dict[Body, Character], ...] = {}, {}
        self._steps: dict[Pair, Step] = {}
        self._points: dict[Hashable, Chance[tuple[int, int]]] = {}
        self._after: dict[Hashable, Body] = {}
        self._stuck: dict[Hashable, bool] = {}
        self._scene = Scene()

    def winner(self, scene: Scene) -> Chance[Winner]:
        self._scene = scene
        start = self._body(0, scene), self._body(1, scene)
        ended = repeat(start, self._sequence, until=self._is_over)
        return ended.map(lambda end: Winner.leading((end[1] is None) - (end[0] is None)))

    def _body(self, side: int, scene: Scene) -> Body:
        who = scene.characters[side]
        if self._is_out(who):
            return None
        body = self._state(who), self._lost(who)
        self._sheets[side].setdefault(body, who)
        return body

    def _step(self, now: Pair) -> Step:
        if now not in self._steps:
            people = self._sheets[0][now[0]], self._sheets[1][now[1]]
            self._steps[now] = self._move(self._scene.having(*people))
        return self._steps[now]

    def _sequence(self, now: Pair) -> Chance[Pair]:
        states = _states(now)
        # At a distance, wounds decide whether the second shooter gets to fire.
        first, second = self._sheets[0][now[0]], self._sheets[1][now[1]]
        key = now if metres_between(first, second) > CLOSE_METRES else states
        if key not in self._points:
            self._points[key] = self._step(now).turn.chance.map(lambda got: (got.dealt, got.taken))

        def after(side: int, points: tuple[int, int]) -> Body:
            key = side, now[side], states[1 - side], points[1 - side]
            if key not in self._after:
                played = self._step(now).after(Roll(Bout(*points, None), ()))
                self._after[key] = self._body(side, played)
            return self._after[key]

        return self._points[key].map(lambda points: (after(0, points), after(1, points)))

    def _is_over(self, now: Pair) -> bool:
        if None in now:
            return True
        if (states := _states(now)) not in self._stuck:
            self._stuck[states] = self._is_stuck(now)
        return self._stuck[states]

    def _is_stuck(self, now: Pair) -> bool:
        """Whether no run of sequences costs anyone a point, or fells them."""
        seen = [now]
        for moment in seen:
            for later in self._sequence(moment).odds():
                if _losses(later) != _losses(now):
                    return False
                if later not in seen:
                    seen.append(later)
        return True


def _states(now: Pair) -> tuple[Hashable, ...]:
    return tuple(body and body[0] for body in now)


def _losses(now: Pair) -> tuple[int | None, ...]:
    return tuple(body[1] if body else None for body in now)
