"""The journal as an account of an evening, or of a campaign."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rpgkit.language import translate
from rpgkit.pace import giving_way
from rpgkit.play import Entry, Game
from rpgkit.play.history.evenings import scene_endings
from rpgkit.play.moves import edits
from rpgkit.views.drawing.blocks import Block, Fold, Heading, Image, Paragraph, Rolled
from rpgkit.views.drawing.formats import labelled
from rpgkit.views.drawing.html import to_page
from rpgkit.views.drawing.text import dice_text, one_line
from rpgkit.views.story.changes import changes_of
from rpgkit.views.story.exports import entries_for
from rpgkit.views.story.journal import account_of, as_story, describe_entry, follows_on, picture_of
from rpgkit.views.story.luck import luck


class PlayedScene(NamedTuple):
    """One scene. If an `evening` begins with it, that is the evening's heading."""

    title: str
    read_aloud: str
    notes: str
    story: list[Entry]
    bookkeeping: list[Entry]
    evening: str = ""


def recap(
    game: Game, *, secrets: bool = False, html: bool = False, evening: int | None = None
) -> str:
    """The game, scene by scene: who tried what, at what odds, and what came of it.

    It ends on their `luck`. It is in Markdown, or with `html` a page. It is the players' copy
    unless `secrets` is true. `evening` is 1 for the first, -1 for the last, or None for all.
    """
    with game.speaking():
        dice = luck(game, secrets=secrets, evening=evening)
        entries = entries_for(game, secrets, evening)
        if html:
            heading = Heading(game.system.title, translate("Recap"))
            blocks = [heading, *describe_recap(game, entries), *([dice] if dice.rows else [])]
            return to_page(blocks, game.system.title)
        lines = [f"# {_markdown(game.system.title)}"]
        for title, read_aloud, notes, story, bookkeeping, begins in _parts(game, entries):
            lines += ["", f"# {_markdown(begins)}"] if begins else []
            lines += ["", f"## {_markdown(title)}", ""] if title else []
            lines += ["> " + "\n>\n> ".join(_paragraphs(read_aloud)), ""] if read_aloud else []
            lines += [line for paragraph in _paragraphs(notes) for line in (paragraph, "")]
            for place, entry in enumerate(story):
                lines.append(("  " if place and follows_on(entry) else "") + _told(entry))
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


def describe_recap(
    game: Game, entries: Sequence[Entry], tell: Callable[[Entry], Rolled] = account_of
) -> list[Block]:
    blocks: list[Block] = []
    for title, read_aloud, notes, story, bookkeeping, begins in _parts(game, entries):
        blocks += [Heading(begins)] if begins else []
        blocks += [Heading(title, minor=True)] if title else []
        blocks += [Paragraph(read_aloud, "marked")] if read_aloud else []
        blocks += [Paragraph(notes, "muted")] if notes else []
        for entry in story:
            blocks.append(as_story(tell(entry))._replace(latest=False))
            if picture := picture_of(entry):
                blocks.append(Image(picture, entry.line["arguments"]["title"]))
        folded = [tell(entry)._replace(latest=False) for entry in bookkeeping]
        blocks += [Fold(_folded(bookkeeping), folded)] if folded else []
    return blocks


def evening_title(title: str, date: str) -> str:
    return " · ".join(filter(None, [title, date]))


def _parts(game: Game, entries: Sequence[Entry]) -> Iterator[PlayedScene]:
    endings, parts = scene_endings(game.history), [PlayedScene("", "", "", [], [])]

    def begin(title: str = "", read_aloud: str = "", notes: str = "", evening: str = "") -> None:
        # What was only made ready belongs to the scene that it led to.
        idle = not (parts[-1].story or parts[-1].title or (evening and parts[-1].evening))
        before = parts.pop() if idle else PlayedScene("", "", "", [], [])
        parts.append(
            PlayedScene(title, read_aloud, notes, [], before.bookkeeping, evening or before.evening)
        )

    for entry in giving_way(entries):
        given = entry.line["arguments"]
        if entry.move == edits.start_scene.id:
            notes = (given.get("prepared") or {}).get("notes", "")
            begin(
                given["title"], given["read_aloud"], notes and labelled(translate("Notes"), notes)
            )
        elif entry.move == edits.start_evening.id:
            begin(evening=evening_title(given["title"], given["date"]))
        (parts[-1].story if _is_story(entry) else parts[-1].bookkeeping).append(entry)
        if entry.move in endings:
            parts.append(PlayedScene("", "", "", [], []))
    played = (part for part in parts if part.story or part.bookkeeping)
    for number, part in enumerate(played, 1):
        yield part._replace(title=part.title or translate("Scene {number}", number=number))


def _is_story(entry: Entry) -> bool:
    """Edits are bookkeeping, and so is a move that only keeps count of the turns."""
    line, rule = entry.line, entry.rule
    if entry.move in edits.EDITS:
        told = entry.move in ("note", "reveal", "house_rule", "hand_out")
        return told or (entry.move in edits.RENAMING and "events" in line)
    chosen = any(value != [] for value in line["arguments"].values())
    said = line["dice"] or chosen or "events" in line or (rule and rule.account)
    return bool(said or changes_of(entry))


def _told(entry: Entry) -> str:
    """A note and a handout keep their paragraphs."""
    told = as_story(account_of(entry))
    if entry.move not in (edits.note.id, edits.hand_out.id):
        return _item(told)
    pictures = [f"![]({picture})"] if (picture := picture_of(entry)) else []
    return "- " + "\n\n  ".join([*_paragraphs(told.title), *pictures])


def _folded(entries: list[Entry]) -> str:
    return translate("Corrections and bookkeeping ({count})", count=len(entries))


def _item(told: Rolled) -> str:
    """A sentence for the move, one for its result, and one for each thing that it changed."""
    behind = [f"`{one_line(dice_text(told.dice)).replace('`', '')}`"] if told.dice else []
    behind += map(_markdown, told.details)
    result = [f"**{_markdown(told.verdict)}**"] if told.verdict else []
    result += [f"({', '.join(behind)})"] if behind else []
    changes = map(_markdown, _gathered(told.changes))
    events = map(_markdown, told.events)
    sentences = list(filter(None, [_markdown(told.title), " ".join(result), *events, *changes]))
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
