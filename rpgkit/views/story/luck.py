"""Were the dice against us? A game's rolls, set against their exact odds."""

from fractions import Fraction

from rpgkit.language import translate
from rpgkit.play import Entry, Game
from rpgkit.play.moves.changes import new_names
from rpgkit.play.moves.edits import EDITS
from rpgkit.rules import Report
from rpgkit.views.drawing.formats import decimal, in_words
from rpgkit.views.story.exports import entries_for

_UNUSUAL = 0.1


def luck(game: Game, *, secrets: bool = False) -> Report:
    """Were the dice against us? For each character, the successes that the exact odds of their
    rolls promised, those that they got, and how unusual that is."""
    rolls: dict[str, list[Entry]] = {}
    for entry in entries_for(game, secrets):
        for old, new in new_names(entry.changes).items() if entry.move in EDITS else ():
            rolls |= {new: rolls.pop(old)} if old in rolls else {}
        if entry.odds not in (None, 0, 1) and (roller := _roller(entry)):
            rolls.setdefault(roller, []).append(entry)
    with game.speaking():
        rows = [(name, len(made), *_verdict(made)) for name, made in rolls.items()]
        columns = (
            translate("Character"),
            translate("Rolls"),
            translate("Promised"),
            translate("Got"),
            translate("Verdict"),
        )
        note = translate(
            "It counts the rolls that could succeed or fail, at the odds that each was made at."
        )
        note = note if rows else translate("No roll so far could succeed or fail.")
        return Report(translate("Were the dice against us?"), columns, rows, note)


def _roller(entry: Entry) -> str | None:
    """Who made a roll or, if it is the game master's move, whom it was made for."""
    name = entry.line.get("actor") or entry.line["arguments"].get("who")
    if entry.rule and entry.rule.follows_on and len(set(entry.line.get("throwers", ()))) == 1:
        name = entry.line["throwers"][0]  # Whoever pays for a reroll, the dice stay the roller's.
    return name if isinstance(name, str) else None


def _verdict(rolls: list[Entry]) -> tuple[str, int, str]:
    odds = [float(entry.odds or 0) for entry in rolls]
    got, spread = sum(bool(entry.succeeded) for entry in rolls), [1.0]
    for share in odds:
        spread = [
            miss * (1 - share) + hit * share
            for miss, hit in zip([*spread, 0], [0, *spread], strict=True)
        ]
    as_bad, as_good = sum(spread[: got + 1]), sum(spread[got:])
    often = in_words(Fraction(min(as_bad, as_good)).limit_denominator(10**12))
    verdict = translate("As expected")
    if as_bad <= _UNUSUAL:
        verdict = translate("Unlucky. Odds of doing this badly: {odds}", odds=often)
    elif as_good <= _UNUSUAL:
        verdict = translate("Lucky. Odds of doing this well: {odds}", odds=often)
    return decimal(Fraction(sum(odds)), 1), got, verdict
