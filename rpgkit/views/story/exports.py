"""The journal as each reader may have it, and as a spreadsheet."""

from rpgkit.language import own_words
from rpgkit.play import Entry, Game
from rpgkit.play.history.evenings import moves_of
from rpgkit.play.secrets.players import players_journal
from rpgkit.spreadsheets import csv_text
from rpgkit.views.drawing.text import dice_text, one_line
from rpgkit.views.story.journal import describe_entry


def entries_for(
    game: Game, secrets: bool, evening: int | None, last: int | None = None
) -> list[Entry]:
    """One evening's moves or all, or the `last` so many of those."""
    with game.lock:
        places = moves_of(game.history, evening)
        if secrets:
            return [game.history.done[place] for place in places[-(last or 0) :]]
        return [*players_journal(game.history, last, places)]


def journal_csv(game: Game, *, secrets: bool = False, evening: int | None = None) -> str:
    """The journal as CSV, a move a row. It is the players' copy unless `secrets` is true."""
    with game.speaking():
        columns = own_words("Move"), own_words("Dice"), own_words("Result"), own_words("Details")
        rows = [["#", "id", *columns]]
        for position, entry in enumerate(entries_for(game, secrets, evening), 1):
            told = describe_entry(entry)
            details = "; ".join([*told.details, *told.events, *told.changes])
            cells = (
                str(position),
                entry.move,
                told.title,
                dice_text(told.dice),
                told.verdict,
                details,
            )
            rows.append(list(map(one_line, cells)))
        return csv_text(rows)
