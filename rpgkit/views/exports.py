"""The journal as a recap to read, and as a spreadsheet."""

import csv
import re
from io import StringIO

from rpgkit.language import current_language, translate
from rpgkit.play import Entry, Game
from rpgkit.play.players import players_journal
from rpgkit.views.journal import describe_entry
from rpgkit.views.text import dice_text, one_line


def recap(game: Game, *, secrets: bool = False) -> str:
    """The journal in Markdown. Secret moves are left out unless `secrets` is true."""
    lines = [f"# {_markdown(game.system.title)}", ""]
    for position, entry in enumerate(_told(game, secrets), 1):
        title, dice, verdict, details, changes, _ = describe_entry(entry)
        parts = [_markdown(title), f"`{dice_text(dice)}`" * bool(dice)]
        parts += [
            f"**{_markdown(verdict)}**" * bool(verdict),
            _markdown("; ".join([*details, *changes])),
        ]
        lines.append(f"{position}. " + " — ".join(filter(None, parts)))
    return "\n".join(lines) + "\n"


def journal_csv(game: Game, *, secrets: bool = False) -> str:
    """The journal as CSV, a move a row. Secret moves are left out unless `secrets` is true."""
    columns = translate("Move"), translate("Dice"), translate("Result"), translate("Details")
    rows = [["#", "id", *columns]]
    for position, entry in enumerate(_told(game, secrets), 1):
        title, dice, verdict, details, changes, _ = describe_entry(entry)
        rows.append(
            [
                str(position),
                entry.move,
                title,
                dice_text(dice),
                verdict,
                "; ".join([*details, *changes]),
            ]
        )
    return csv_text(rows)


def csv_text(rows: list[list[str]]) -> str:
    """CSV as the language's spreadsheets expect it, in which no text can become a formula."""
    out = StringIO()
    writer = csv.writer(out, delimiter=";" if current_language() == "fr" else ",")
    for row in rows:
        writer.writerow(re.sub(r"^(?=\s*[=+\-@])(?!-\d+$)", "'", one_line(cell)) for cell in row)
    return "\ufeff" + out.getvalue()


def _told(game: Game, secrets: bool) -> list[Entry]:
    return list(game.journal) if secrets else players_journal(game._journal)


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&$#|~!{}])", r"\\\1", one_line(text))
