"""The journal as an account of the evening."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rpgkit.language import translate
from rpgkit.play import Entry, Game
from rpgkit.play.moves.edits import EDITS
from rpgkit.views.drawing.blocks import Block, Fold, Heading, Paragraph, Rolled
from rpgkit.views.drawing.formats import labelled
from rpgkit.views.drawing.html import to_page
from rpgkit.views.drawing.text import dice_text, one_line
from rpgkit.views.story.changes import changes_of
from rpgkit.views.story.exports import entries_for
from rpgkit.views.story.journal import account_of, describe_entry, follows_on
from rpgkit.views.story.luck import luck


class PlayedScene(NamedTuple):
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
    with game.speaking():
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


def _parts(game: Game, secrets: bool, last: int = 0) -> Iterator[PlayedScene]:
    closing, parts = game.system.closing, [PlayedScene("", "", "", [], [])]
    for entry in entries_for(game, secrets)[-last:]:
        if entry.move == "start_scene":
            given = entry.arguments
            notes = getattr(given.get("prepared"), "notes", "")
            notes = notes and labelled(translate("Notes"), notes)
            # What was only made ready belongs to the scene that it led to.
            ready = [] if parts[-1].story or parts[-1].title else parts.pop().bookkeeping
            parts.append(PlayedScene(given["title"], given["read_aloud"], notes, [], ready))
        (parts[-1].story if _is_story(entry) else parts[-1].bookkeeping).append(entry)
        if closing and entry.move == closing.id:
            parts.append(PlayedScene("", "", "", [], []))
    played = (part for part in parts if part.story or part.bookkeeping)
    for number, part in enumerate(played, 1):
        yield part._replace(title=part.title or translate("Scene {number}", number=number))


def _is_story(entry: Entry) -> bool:
    """Edits are bookkeeping, and so is a move that only keeps count of the turns."""
    if entry.move in EDITS:
        return entry.move in ("note", "reveal", "house_rule")
    rule = entry.rule
    return bool(entry.dice or entry.arguments or (rule and rule.account) or changes_of(entry))


def _folded(entries: list[Entry]) -> str:
    return translate("Corrections and bookkeeping ({count})", count=len(entries))


def _item(told: Rolled) -> str:
    """A sentence for the move, one for its result, and one for each thing that it changed."""
    behind = [f"`{one_line(dice_text(told.dice)).replace('`', '')}`"] if told.dice else []
    behind += map(_markdown, told.details)
    result = [f"**{_markdown(told.verdict)}**"] if told.verdict else []
    result += [f"({', '.join(behind)})"] if behind else []
    changes = map(_markdown, _gathered(told.changes))
    sentences = list(filter(None, [_markdown(told.title), " ".join(result), *changes]))
    if sentences[1:]:
        sentences = [text if text[-1] in ".?!…" else f"{text}." for text in sentences]
    return "- " + _opening(" ".join(sentences))


def _gathered(changes: Sequence[str]) -> list[str]:
    """The changes to one character, under their name once."""
    told: list[str] = []
    for change in changes:
        owner, mark, what = change.partition(" › ")
        if mark and told and told[-1].startswith(owner + mark):
            told[-1] += f", {what}"
        else:
            told.append(change)
    return told


def _paragraphs(text: str) -> list[str]:
    return [_opening(_markdown(line)) for line in text.splitlines() if line.strip()]


def _markdown(text: str) -> str:
    """A text whose signs all stand for themselves. An address does not become a link."""
    signs = r"[\\`*_\[\]<>&$#|~!{}^@]|:(?=//)|(?<=www)\."
    return re.sub(signs, r"\\\g<0>", one_line(text).strip())


def _opening(line: str) -> str:
    """A line that opens no list, rule or directive, as these signs would at its start."""
    return re.sub(r"^(\d+(?=[.)](?:\s|$))|(?=[-+=:%]))", r"\1\\", line)
