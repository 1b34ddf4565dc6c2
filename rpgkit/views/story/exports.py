"""The journal as each reader may have it, and as a spreadsheet."""

from rpgkit.language import translate
from rpgkit.play import Entry, Game
from rpgkit.play.secrets.players import players_journal
from rpgkit.spreadsheets import csv_text
from rpgkit.views.drawing.text import dice_text, one_line
from rpgkit.views.story.journal import describe_entry


def entries_for(game: Game, secrets: bool) -> list[Entry]:
    with game.lock:
        return list(game.journal) if secrets else [*players_journal(game.history)]


def journal_csv(game: Game, *, secrets: bool = False) -> str:
    """The journal as CSV, a move a row. It is the players' copy unless `secrets` is true."""
    with game.speaking():
        columns = translate("Move"), translate("Dice"), translate("Result"), translate("Details")
        rows = [["#", "id", *columns]]
        for position, entry in enumerate(entries_for(game, secrets), 1):
            title, dice, verdict, details, changes, _ = describe_entry(entry)
            cells = (
                str(position),
                entry.move,
                title,
                dice_text(dice),
                verdict,
                "; ".join([*details, *changes]),
            )
            rows.append(list(map(one_line, cells)))
        return csv_text(rows)
