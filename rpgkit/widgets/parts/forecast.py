"""Is this fight fair? The forecast, worked out behind the page, with progress and Stop."""

from typing import Any

from markupsafe import Markup

from rpgkit.errors import RpgkitError
from rpgkit.language import translate, unnumbered
from rpgkit.play import Forecast, Forecasts, Game
from rpgkit.play.forecasting.forecasts import PlayedFight
from rpgkit.play.forecasting.orders import Nerve
from rpgkit.play.forecasting.questions import tactic_title
from rpgkit.play.moves import edits
from rpgkit.play.table import scenes
from rpgkit.rules import PreparedScene, Side, names
from rpgkit.views import forecasts
from rpgkit.widgets.live.commands import command
from rpgkit.widgets.live.markup import error_text, render
from rpgkit.widgets.live.surface import Part, Surface
from rpgkit.widgets.live.work import Job

SIDES = "party", "foes", "out"


class Outlook(Part):
    """One forecast, and the questions that follow from it."""

    def __init__(self, surface: Surface, forecast: Forecast | None = None) -> None:
        super().__init__(surface, "outlook")
        self.forecast = forecast
        self.job: Job | None = None
        self._more: Forecasts | None = None
        self._fight: PlayedFight | None = None
        # It takes a fight to know, so the last forecast's answer stands meanwhile.
        self.has_first_side = True

    def show(self, forecast: Forecast | None) -> None:
        if self.job:
            self.job.drop()
        self.forecast, self.job, self._more, self._fight = forecast, None, None, None

    @command
    def on_stop(self) -> None:
        if self.job:
            self.job.stop()

    @command
    def on_resume(self) -> None:
        self.job = None

    @command
    def on_play(self) -> None:
        assert self.forecast
        self._fight = self.forecast.play()
        if self._more:
            self.on_stop()
            self._more, self.job = None, None

    @command
    def on_what_if(self) -> None:
        assert self.forecast
        self.ask(self.forecast.what_if())

    @command
    def on_how_many(self, foe: str) -> None:
        """`foe` is one of the fight's foes, or else one of the catalogue."""
        assert self.forecast
        asked = self.forecast.question
        options: dict[str, Any] = {
            "tactic": asked.tactics[0],
            "foes_tactic": asked.own_tactics.get(foe, asked.tactics[1]),
            "yields": asked.nerves.get(foe, Nerve.NEVER),
            "foes_first": asked.foes_first,
        }
        game, model = (
            Game.at(asked.system, asked.scene),
            asked.scene[foe] if foe in asked.foes else foe,
        )
        self.ask(game.how_many(asked.party, model, **options))

    def ask(self, more: Forecasts) -> None:
        """One answer is on show at a time."""
        self.on_stop()
        self._more, self._fight, self.job = more, None, None

    def _work(self, forecast: Forecast | None, more: Forecasts | None) -> bool:
        if forecast and forecast.latest:
            self.has_first_side = forecast.has_first_side
        return _advance(forecast, more)

    def keep_working(self) -> None:
        forecast, more = self.forecast, self._more
        if (forecast or more) and self.job is None:
            self.job = self.surface.start(Job(lambda: self._work(forecast, more), sliced=True))

    def html(self) -> Markup:
        self.keep_working()
        forecast = self.forecast
        if not self.job:
            return Markup()
        done = not (self.job.running or self.job.stopped or self.job.error)
        kinds = {unnumbered(name): name for name in forecast.question.foes} if forecast else {}
        opponents = names(forecast.question.system.opponents) if forecast else []
        return render(
            "outlook",
            part=self,
            job=self.job,
            kinds=kinds,
            others=[n for n in opponents if n not in kinds],
            problem=error_text(self.job.error) if self.job.error else "",
            verdict=forecasts.verdict(forecast) if forecast else [],
            details=forecasts.details(forecast) if forecast else [],
            more=forecasts.describe_forecasts(self._more, done) if self._more else [],
            fight=forecasts.describe_fight(self._fight) if self._fight else [],
        )


def _advance(forecast: Forecast | None, more: Forecasts | None) -> bool:
    """A question that was asked comes before what each habit is worth."""
    if not forecast:
        return bool(more and more.advance())
    if not forecast.latest:
        return forecast.advance() or True
    forecast.sketch()
    return forecast.advance() or bool(more and more.advance()) or forecast.advance_all()


class Sizing(Part):
    """Who fights whom, and how. It asks for the forecast again when the game moves on."""

    def __init__(self, surface: Surface) -> None:
        super().__init__(surface, "sizing")
        self.outlook = Outlook(surface)
        self.sides: dict[str, str] = {}
        self.options: dict[str, Any] = {"tactic": None, "foes_first": False}
        # Each kind of foe's own tactic and nerve, by their name with no number.
        self.orders: dict[str, dict[str, str]] = {"foes_tactic": {}, "yields": {}}
        self._asked: Any = None
        self._problem = ""
        # The title of a prepared scene, to ask as if it had started.
        self.prepared = ""
        self._sides_shown: dict[str, str] = {}

    def title(self) -> str:
        return " · ".join(filter(None, [self.prepared, translate("Is this fight fair?")]))

    def _started(self, prepared: PreparedScene) -> Game:
        """A copy of the game, on which the scene has started."""
        game = self.game
        copy = Game.at(game.system, game.scene)
        copy.play(edits.start_scene, **scenes.opening(prepared, game.history, game.scene))
        return copy

    @command
    def on_side(self, name: str, side: str) -> None:
        self.sides[name] = side

    @command
    def on_option(self, name: str, value: Any) -> None:
        self.options[name] = value

    @command
    def on_order(self, order: str, kind: str, value: str) -> None:
        self.orders[order][kind] = value

    @command
    def on_how_many(self, foe: str) -> None:
        """With no foe in the fight yet, the party alone is enough for a curve."""
        party = [name for name, side in self._sides_shown.items() if side == "party"]
        self.outlook.ask(self.game.how_many(party, foe, **self.options))

    def asking(self, game: Game, prepared: PreparedScene | None = None) -> dict[str, Any]:
        """The sides and their orders as they are set here, for a forecast or for advice."""
        line_up = self._line_up(game, prepared)
        party, foes = ([name for name in line_up if line_up[name] == s] for s in SIDES[:2])
        kinds = set(map(unnumbered, foes))
        orders = {
            order: {kind: value for kind, value in given.items() if kind in kinds}
            for order, given in self.orders.items()
        }
        return {"party": party, "foes": foes, "tactic": self.options["tactic"], **orders}

    def _line_up(self, game: Game, prepared: PreparedScene | None) -> dict[str, str]:
        """Until the user says, each is on their own side. A prepared scene has its own foes."""
        usual = {Side.PARTY: "party", Side.FOE: "foes", Side.NEITHER: "out"}
        earlier = set(names(self.game.scene.characters)) - set(
            names(prepared.cast if prepared else ())
        )
        line_up = {}
        for who in game.scene.characters:
            side = game.system.side_of(who)
            if not game.system.knows_sides and who.name in (*self.game.hidden, *game.hidden):
                side = Side.FOE
            elsewhere = prepared is not None and side is Side.FOE and who.name in earlier
            line_up[who.name] = "out" if elsewhere else usual[side]
        by_side = sorted(line_up, key=lambda name: SIDES.index(line_up[name]))
        return {name: self.sides.get(name, line_up[name]) for name in by_side}

    def summary(self) -> str:
        """The last figure, for the card under the cast."""
        forecast = self.outlook.forecast
        if (
            not (forecast and (figures := forecast.latest))
            or forecast.question.scene is not self.game.scene
        ):
            return ""
        told = translate(
            "The party wins {share}", share=forecasts.share_text(figures.wins, figures)
        )
        gloss = translate("an estimate").replace(" ", "\N{NO-BREAK SPACE}")
        return f"{told} ({gloss})" if figures.fights else told

    def html(self) -> Markup:
        game = self.game
        prepared = game.prepared.get(self.prepared) if self.prepared else None
        asked = dict(self.sides), repr([self.options, self.orders]), game.hidden, prepared
        if self._asked is None or self._asked[0] != asked or self._asked[1] is not game.scene:
            self._asked, self._problem = (asked, game.scene), ""
            try:
                table = self._started(prepared) if prepared else game
                self._sides_shown = self._line_up(table, prepared)
                given, first = self.asking(table, prepared), self.options["foes_first"]
                self.outlook.show(table.forecast(**given, foes_first=first))
            except RpgkitError as error:
                self.outlook.show(None)
                self._problem = str(error)
        tactics = game.system.combat.tactics if game.system.combat else ()
        filled = set(self._sides_shown.values()) - {"out"}
        return render(
            "sizing",
            opponents=names(game.system.opponents) if filled == {"party"} else [],
            may_choose_who_begins=self.options["foes_first"] or self.outlook.has_first_side,
            part=self,
            line_up=self._sides_shown,
            kinds=dict.fromkeys(unnumbered(n) for n, s in self._sides_shown.items() if s == "foes"),
            nerves=[(nerve.value, nerve.label) for nerve in Nerve],
            problem=self._problem,
            sides=list(
                zip(
                    SIDES,
                    (translate("Party"), translate("Foes"), translate("Not there")),
                    strict=True,
                )
            ),
            tactics=[(tactic.name, tactic_title(tactic, game.system)) for tactic in tactics],
        )
