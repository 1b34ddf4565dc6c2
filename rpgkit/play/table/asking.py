"""Questions about a game as it stands. They change nothing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Self

from rpgkit.chance import Chance
from rpgkit.chance.results.rolls import Seed
from rpgkit.context import in_force
from rpgkit.play.forecasting.advice import Advice
from rpgkit.play.forecasting.comparing import compare_moves, roll_of
from rpgkit.play.forecasting.curves import Curve
from rpgkit.play.forecasting.forecasts import Forecast
from rpgkit.play.forecasting.orders import Nerve
from rpgkit.play.forecasting.questions import AnyTactic, Question
from rpgkit.play.history.journal import Journal
from rpgkit.play.keeping.editions import require_code
from rpgkit.play.table.playing import AnyMove, PlayableGame
from rpgkit.rules import (
    Character,
    Report,
    Scene,
    Side,
    Step,
    System,
)
from rpgkit.rules.calling.comparisons import Curves, curves
from rpgkit.rules.calling.solving import solve
from rpgkit.rules.state.running import Running
from rpgkit.rules.state.settings import house_rules
from rpgkit.rules.values.records import plain


class AskableGame(PlayableGame):
    @classmethod
    def at(cls, system: System, scene: Scene) -> Self:
        game = cls.__new__(cls)
        game._begin(Journal(system, plain(scene)), scene, None)
        return game

    def as_it_stands(self) -> Self:
        """A copy to read at leisure, while play goes on."""
        with self.lock:
            game = type(self).__new__(type(self))
            game._begin(self.history.as_it_stands(), self._scene, None)
            game._language = self._language
            return game

    def forecast(
        self,
        party: Sequence[str],
        foes: Sequence[str],
        seed: Seed = 1,
        tactic: AnyTactic = None,
        foes_tactic: AnyTactic | Mapping[str, AnyTactic] = None,
        foes_first: bool = False,
        exact: bool | None = None,
        yields: str | Mapping[str, str] = Nerve.NEVER,
    ) -> Forecast:
        """How a fight would go, with the sheets as they stand. It changes nothing.

        Each side follows one of the system's tactics, by name, or one of yours. It is exact if the
        fight is small and its tactics are simple, unless `exact` says which way to go. `yields` is
        when the foes give up: "never", "hurt", "badly_hurt" or "half_down". As dictionaries,
        `foes_tactic` and `yields` give each foe their own.
        """
        with self.speaking():
            require_code(self.system)
            asked = Question.read(
                self.system, self._scene, party, foes, tactic, foes_tactic, yields
            )
            return Forecast(asked._replace(seed=seed, foes_first=foes_first, exact=exact), self.at)

    def advise(
        self,
        who: str,
        party: Sequence[str] | None = None,
        foes: Sequence[str] | None = None,
        seed: Seed = 1,
        tactic: AnyTactic = None,
        foes_tactic: AnyTactic | Mapping[str, AnyTactic] = None,
        yields: str | Mapping[str, str] = Nerve.NEVER,
    ) -> Advice:
        """A fighter's moves, ranked by the chance to win that each leaves. It changes nothing.

        A side that is left out is read from the sheets. The rest is as in `forecast`.
        """
        with self.speaking():
            require_code(self.system)
            party, foes = (
                [w.name for w in self._scene.characters if self.system.side_of(w) is side]
                if given is None
                else given
                for given, side in ((party, Side.PARTY), (foes, Side.FOE))
            )
            asked = Question.read(
                self.system, self._scene, party, foes, tactic, foes_tactic, yields
            )
            return Advice(asked._replace(seed=seed), self._scene[who].name)

    def compare(self, move: AnyMove, /, **arguments: Any) -> Report:
        """What a move would do, with a row for each value of the arguments that are lists.

        It gives the chance, and the average change to whoever it is made against.
        """
        with self.lock, self.speaking(), Running(self._scene):
            require_code(self.system)
            return compare_moves(self.system, self._scene, *self.read(move, arguments))

    def plot(self, move: AnyMove, /, **arguments: Any) -> Curves:
        """The first figure of `compare`, as curves against the first argument that is a list."""
        rule, given = self.read(move, arguments)
        with self.speaking():
            return curves(self.compare(rule, **given), rule.signature, given)

    def solve(self, move: AnyMove, name: str, wanted: object, /, **arguments: Any) -> Any:
        """The value of an argument, or of a setting, that gives a move the nearest chance."""
        with self.lock, self.speaking(), Running(self._scene):
            require_code(self.system)
            rule, given = self.read(move, arguments)

            def roll(**varied: Any) -> Chance[Any]:
                scene = self._scene
                if self.system.adjustable:
                    scene = scene.changed(house_rules=house_rules(in_force().edition or ()))
                return roll_of(Step(scene, rule, given | varied))

            return solve(name, wanted, rule.parameters, self.system.adjustable, roll)

    def how_many(
        self, party: Sequence[str], foe: Character | str, wanted: str = "3 in 4", **options: Any
    ) -> Curve:
        """The forecast against one, two, three… of a foe, and the number that comes nearest to the
        party's winning as often as wanted. `options` are those of `forecast`."""
        with self.speaking():
            require_code(self.system)
            return Curve(self.at(self.system, self._scene), party, foe, wanted, options)
