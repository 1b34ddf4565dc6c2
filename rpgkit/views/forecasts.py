"""Forecasts. An estimate is called so, and shows no more digits than it has earned."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import ceil, floor
from typing import Any

from rpgkit.language import Owned, cast_words, translate
from rpgkit.play.forecasting.curves import Curve
from rpgkit.play.forecasting.figures import Figures
from rpgkit.play.forecasting.forecasts import Forecast, Forecasts, PlayedFight
from rpgkit.play.forecasting.questions import Question, tactic_title
from rpgkit.play.keeping.editions import edition_of
from rpgkit.rules import Report
from rpgkit.views.chances.charts import chart_svg
from rpgkit.views.chances.odds import exactly
from rpgkit.views.drawing.blocks import Block, Facts, Fold, Heading, Headline, Paragraph, Picture
from rpgkit.views.drawing.formats import as_fraction, decimal, in_words, labelled, percent
from rpgkit.views.story import journal

_MOST_MOVES_SHOWN = 150
_NEAR = 0.1


def share_text(share: Any, figures: Figures) -> str:
    if not figures.fights:
        return percent(as_fraction(share))
    step = 1 if figures.fights >= 100 else 5 if figures.fights >= 30 else 10
    return f"≈ {step * round(100 * share / step)} %"


def interval_text(figures: Figures) -> str:
    low, high = floor(100 * figures.low), ceil(100 * figures.high)
    return translate("{low} to {high}", low=low, high=f"{high} %")


def rounds_text(figures: Figures) -> str:
    return (
        f"≈ {round(figures.rounds)}" if figures.fights else decimal(as_fraction(figures.rounds), 1)
    )


def _basis(figures: Figures, done: bool) -> str:
    if not figures.fights:
        return translate("Exact odds, over every way that the dice can fall.")
    facts = {"count": figures.fights, "interval": interval_text(figures)}
    if done:
        return translate(
            "An estimate from {count} fights. Its 95 % interval is {interval}.", **facts
        )
    return translate(
        "A first estimate, from {count} fights so far. Its 95 % interval is {interval}.", **facts
    )


def _stalemate(figures: Figures) -> str:
    share = share_text(figures.stalemate, figures)
    if figures.fights:
        return translate(
            "Stalemate: {share} of fights were called off, with no end in sight.", share=share
        )
    return translate(
        "Stalemate: in {share} of fights, neither side can finish the other.", share=share
    )


def describe_forecast(forecast: Forecast) -> list[Block]:
    """What is known so far."""
    return [*verdict(forecast), *details(forecast)]


def verdict(forecast: Forecast) -> list[Block]:
    """The party's chance, and what it rests on."""
    figures, title = forecast.latest, translate("The party wins")
    if figures is None:
        return [Headline(title, "…"), Paragraph(translate("Playing the first fights…"), "muted")]
    gloss = translate("an estimate") if figures.fights else in_words(as_fraction(figures.wins))
    return [
        Headline(title, share_text(figures.wins, figures), gloss),
        Paragraph(_basis(figures, forecast.done), "muted"),
    ]


def details(forecast: Forecast) -> list[Block]:
    """Before the first figures it has the same shape, so that what is under it stays in place."""
    asked, figures = forecast.question, forecast.latest

    def falls(name: str) -> str:
        if name in forecast.down:
            return translate("already down")
        return share_text(figures.falls[name], figures) if figures else "…"

    blocks = _how_play_matters(forecast)
    blocks += [
        Paragraph(text, "marked") for text in edition_of(asked.system, asked.scene).departures()
    ]
    if figures and figures.stalemate:
        blocks.append(Paragraph(_stalemate(figures), "warning"))
    sides = translate("The party"), translate("The foes")
    with asked.system.speaking(lambda: asked.scene):
        rows = [
            (cast_words(name), side, falls(name))
            for side, fighters in zip(sides, (asked.party, asked.foes), strict=True)
            for name in fighters
        ]
    if not figures or figures.stalemate < 1:
        rounds = rounds_text(figures) if figures else "…"
        blocks.append(Facts([(translate("Rounds, on average"), rounds)]))
    blocks.append(Report("", (translate("Fighter"), translate("Side"), translate("Falls")), rows))
    blocks += (Paragraph(text, "muted") for text in _orders(asked))
    return (
        blocks if not figures or figures.fights else [*blocks, exactly(as_fraction(figures.wins))]
    )


def _how_play_matters(forecast: Forecast) -> list[Block]:
    figures = forecast.careless and forecast.careless.latest
    if not figures:
        return []
    share = share_text(figures.wins, figures)
    told = [
        translate(
            "A careless party wins {share} ({interval}).",
            share=share,
            interval=interval_text(figures),
        )
        if figures.fights
        else translate("A careless party wins {share}.", share=share)
    ]
    if forecast.knows_habits:
        told += [
            translate("{habit} is worth about {points} points.", habit=h, points=5 * round(20 * w))
            for h, w in forecast.habits.items()
        ] or [translate("No one habit makes a clear difference here.")]
    return [Paragraph(" ".join(told))]


def _orders(asked: Question) -> Iterator[str]:
    """How each side fights, and each foe who was told otherwise."""
    both = asked.tactics[0] is asked.tactics[1]
    sides = [translate("Both sides")] if both else [translate("The party"), translate("The foes")]
    own = [(_all_with(t, asked.own_tactics), t) for t in dict.fromkeys(asked.own_tactics.values())]
    for side, tactic in (*zip(sides, asked.tactics, strict=False), *own):
        texts = (Owned(text, asked.system.package) for text in (tactic.summary, tactic.leaves_out))
        told = " ".join(map(translate, texts))
        yield f"{labelled(side, tactic_title(tactic, asked.system))}. {told}".strip()
    yield from who_yields(asked)


def who_yields(asked: Question) -> Iterator[str]:
    for nerve in dict.fromkeys(asked.nerves.values()):
        who = _all_with(nerve, asked.nerves)
        yield translate(
            "{when}, these flee or yield, and count as fallen: {names}.",
            when=nerve.label,
            names=who,
        )


def _all_with(order: Any, by_name: Mapping[str, Any]) -> str:
    return ", ".join(cast_words(name) for name, given in by_name.items() if given is order)


def describe_forecasts(many: Forecasts, done: bool = True) -> list[Block]:
    known = {
        label: forecast.latest for label, forecast in list(many.so_far.items()) if forecast.latest
    }
    stuck = any(figures.stalemate for figures in known.values())
    rows = [
        (
            cast_words(label),
            share_text(f.wins, f),
            interval_text(f) if f.fights else translate("exact"),
            rounds_text(f) if f.stalemate < 1 else "–",
            *([share_text(f.stalemate, f)] if stuck else []),
        )
        for label, f in known.items()
    ]
    columns = ["", translate("The party wins"), translate("95 % interval"), translate("Rounds")]
    columns += [translate("Stalemate")] if stuck else []
    notes = [translate("No other foe takes part.")] if isinstance(many, Curve) else []
    notes += [translate("≈ marks an estimate.")] if any(f.fights for f in known.values()) else []
    blocks: list[Block] = [Heading(many.title, minor=True)]
    best = None
    if done and isinstance(many, Curve):
        best = list(many.by_count).index(many.count)
        wins = {"": [float(figures.wins) for figures in known.values()]}
        wanted = _against_the_goal(wins[""], Fraction(many.wanted))
        chart = chart_svg(list(many.by_count), wins, translate("Number of foes"), shares=True)
        blocks += [Headline(wanted, rows[best][0]), Picture(chart, many.title)]
    return [*blocks, Report("", columns, rows, " ".join(notes), best=best)]


def _against_the_goal(wins: list[float], goal: Fraction) -> str:
    share = in_words(goal)
    if min(wins) > goal + _NEAR:
        return translate("Still too few: the party wins more than {share}", share=share)
    if max(wins) < goal - _NEAR:
        return translate("Already too many: the party wins less than {share}", share=share)
    return translate("Nearest to winning {share}", share=share)


def describe_fight(fight: PlayedFight, whole: bool = False) -> list[Block]:
    verdict = translate("The party wins") if fight.won else translate("The party loses")
    entries = fight.game.journal
    moves = [
        journal.account_of(entry)._replace(latest=False) for entry in entries[:_MOST_MOVES_SHOWN]
    ]
    rest = (
        [Paragraph(translate("{count} others", count=len(entries) - len(moves)), "muted")]
        if entries[len(moves) :]
        else []
    )
    title = Heading(
        translate("One such fight"),
        translate("Stalemate") if fight.stalemate else verdict,
        minor=True,
    )
    later = [Fold(translate("The rest of the fight"), [*moves[8:], *rest])] if moves[8:] else []
    return [title, *moves, *rest] if whole else [title, *moves[:8], *later]
