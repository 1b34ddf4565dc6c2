"""The journal as an account of the evening, as a spreadsheet, and as a verdict on the dice."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from rpgkit.language import translate
from rpgkit.play import Entry, Game
from rpgkit.play.edits import EDITS
from rpgkit.play.players import players_journal
from rpgkit.rules import Report
from rpgkit.spreadsheets import csv_text
from rpgkit.views.blocks import Block, Fold, Heading, Paragraph, Rolled
from rpgkit.views.formats import decimal, in_words, labelled
from rpgkit.views.html import to_page
from rpgkit.views.journal import account_of, describe_entry, follows_on
from rpgkit.views.text import dice_text, one_line

_UNUSUAL = 0.1


class Part(NamedTuple):
    """One scene of the evening."""

    title: str
    read_aloud: str
    notes: str
    story: list[Entry]
    bookkeeping: list[Entry]


def recap(game: Game, *, secrets: bool = False, html: bool = False) -> str:
    """The evening, scene by scene: who tried what, at what odds, and what came of it.

    It ends on their `luck`. It is in Markdown, or with `html` a page. It is the players' copy
    unless `secrets` is true.
    """
    with game._speaking():
        dice = luck(game, secrets=secrets)
        if html:
            blocks = describe_recap(game, secrets) + ([dice] if dice.rows else [])
            return to_page(blocks, game.system.title)
        lines = [f"# {_markdown(game.system.title)}"]
        for title, read_aloud, notes, story, bookkeeping in _parts(game, secrets):
            lines += ["", f"## {_markdown(title)}", ""]
            lines += ["> " + "\n>\n> ".join(_paragraphs(read_aloud)), ""] if read_aloud else []
            lines += [line for paragraph in _paragraphs(notes) for line in (paragraph, "")]
            for place, entry in enumerate(story):
                lines.append(
                    ("  " if place and follows_on(entry) else "") + _item(account_of(entry))
                )
            if bookkeeping:
                lines += ["", f"<details><summary>{_folded(bookkeeping)}</summary>", ""]
                lines += [
                    *(_item(describe_entry(entry)) for entry in bookkeeping),
                    "",
                    "</details>",
                ]
        if dice.rows:
            rows = [dice.columns, ["---"] * len(dice.columns), *dice.rows]
            lines += ["", f"## {dice.title}", ""]
            lines += [f"| {' | '.join(_markdown(str(cell)) for cell in row)} |" for row in rows]
        return "\n".join(lines) + "\n"


def describe_recap(game: Game, secrets: bool, last: int = 0) -> list[Block]:
    """With `last`, only so many of the latest moves."""
    blocks: list[Block] = [Heading(game.system.title, translate("Recap"))]
    for title, read_aloud, notes, story, bookkeeping in _parts(game, secrets, last):
        blocks.append(Heading(title, minor=True))
        blocks += [Paragraph(read_aloud, "marked")] if read_aloud else []
        blocks += [Paragraph(notes, "muted")] if notes else []
        blocks += [account_of(entry)._replace(latest=False) for entry in story]
        folded = [describe_entry(entry)._replace(latest=False) for entry in bookkeeping]
        blocks += [Fold(_folded(bookkeeping), folded)] if folded else []
    return blocks


def journal_csv(game: Game, *, secrets: bool = False) -> str:
    """The journal as CSV, a move a row. It is the players' copy unless `secrets` is true."""
    with game._speaking():
        columns = translate("Move"), translate("Dice"), translate("Result"), translate("Details")
        rows = [["#", "id", *columns]]
        for position, entry in enumerate(_told(game, secrets), 1):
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


def luck(game: Game, *, secrets: bool = False) -> Report:
    """Were the dice against us? For each character, the successes that the exact odds of their
    rolls promised, those that they got, and how unusual that is."""
    rolls: dict[str, list[Entry]] = {}
    for entry in _told(game, secrets):
        given = entry._line["arguments"]
        if entry.move == "edit" and (renamed := _new_name(entry)) and given["who"] in rolls:
            rolls[renamed] = rolls.pop(given["who"])
        elif entry.odds is not None and isinstance(given.get("who"), str):
            rolls.setdefault(given["who"], []).append(entry)
    with game._speaking():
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


def _new_name(entry: Entry) -> str | None:
    renames = (new for path, new in entry._line["changes"] if path[::2] == ["characters", "name"])
    return next(renames, None)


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


def _told(game: Game, secrets: bool) -> list[Entry]:
    with game._lock:
        return list(game.journal) if secrets else players_journal(game._journal)


def _parts(game: Game, secrets: bool, last: int = 0) -> Iterator[Part]:
    closing, parts = game.system.closing, [Part("", "", "", [], [])]
    for entry in _told(game, secrets)[-last:]:
        if entry.move == "start_scene":
            given = entry.arguments
            notes = getattr(given.get("prepared"), "notes", "")
            notes = notes and labelled(translate("Notes"), notes)
            # What was only made ready belongs to the scene that it led to.
            ready = [] if parts[-1].story or parts[-1].title else parts.pop().bookkeeping
            parts.append(Part(given["title"], given["read_aloud"], notes, [], ready))
        is_story = entry.move not in EDITS or entry.move in ("note", "reveal")
        (parts[-1].story if is_story else parts[-1].bookkeeping).append(entry)
        if closing and entry.move == closing.id:
            parts.append(Part("", "", "", [], []))
    played = (part for part in parts if part.story or part.bookkeeping)
    for number, part in enumerate(played, 1):
        yield part._replace(title=part.title or translate("Scene {number}", number=number))


def _folded(entries: list[Entry]) -> str:
    return translate("Corrections and bookkeeping ({count})", count=len(entries))


def _item(told: Rolled) -> str:
    parts = [_markdown(told.title)]
    parts += [f"`{dice_text(told.dice).replace('`', '')}`"] if told.dice else []
    parts += [f"**{_markdown(told.verdict)}**"] if told.verdict else []
    return "- " + " — ".join(
        filter(None, [*parts, _markdown("; ".join([*told.details, *told.changes]))])
    )


def _paragraphs(text: str) -> list[str]:
    return [_markdown(line) for line in text.splitlines() if line.strip()]


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&$#|~!{}])", r"\\\1", one_line(text))
