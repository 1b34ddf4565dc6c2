"""A page, passage by passage. One walk serves both to list its passages and to replace them."""

import html
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rpgkit.checking.figures import figures_in
from rpgkit.translating.code import reworded

PLACEHOLDER = re.compile(r"\{#(\d+)\}")
LINK = re.compile(r"\[(?P<text>[^\[\]]*)\]\((?P<target>[^()\s]+)\)")
# A cell with this tag holds both languages already.
BILINGUAL = "bilingual"
_PARAGRAPH = re.compile(
    r"^(?P<fence>`{3,}|~{3,})(?P<directive>\{(?!code))?(?s:.*?)^(?P=fence)"
    r"|\S.*(?:\n(?!```|~~~)[ \t]*\S.*)*",
    re.MULTILINE,
)
_SPEAK_FRENCH = 'import rpgkit\n\nrpgkit.set_language("fr")\n\n'


@dataclass(frozen=True)
class Passage:
    """A paragraph, or a string in code.

    In a paragraph, {#1}, {#2}… stand for its `fixed` parts, which no translator retypes: its
    checked figures, and its links that bear another page's title. A passage that is not `needed`,
    such as an id, is translated only if a catalogue holds it.
    """

    text: str
    in_code: bool
    needed: bool
    fixed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Page:
    """`say` gives a passage's French, and `retitle` that of another page's title."""

    path: Path
    say: Callable[[Passage], str]
    retitle: Callable[[Path], str]

    def in_french(self) -> str:
        """The whole file. It has no stored output, since those are in English."""
        text = self.path.read_text(encoding="utf-8")
        if self.path.suffix != ".ipynb":
            return self._prose(text, needed=True)
        notebook, opening = json.loads(text), _SPEAK_FRENCH
        for cell in notebook["cells"]:
            source = "".join(cell["source"])
            if cell["cell_type"] == "markdown":
                source = self._prose(source, BILINGUAL not in cell["metadata"].get("tags", []))
            elif cell["cell_type"] == "code":
                source = reworded(source, self._string)
                cell.update(outputs=[], execution_count=None)
                if not source.startswith("%%"):
                    source, opening = opening + source, ""
            cell["source"] = source.splitlines(keepends=True)
        return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"

    def _string(self, text: str, needed: bool) -> str:
        return self.say(Passage(text, in_code=True, needed=needed))

    def _prose(self, source: str, needed: bool) -> str:
        def paragraph(found: re.Match[str]) -> str:
            is_code = bool(found["fence"] and not found["directive"])
            return found[0] if is_code else self._paragraph(found[0], needed)

        return _PARAGRAPH.sub(paragraph, source)

    def _paragraph(self, source: str, needed: bool) -> str:
        parts = sorted([*self._figures(source), *self._titles(source)])
        text = source
        for number, (start, end, _, _) in reversed(list(enumerate(parts, 1))):
            text = f"{text[:start]}{{#{number}}}{text[end:]}"
        needed = needed and any(map(str.isalpha, text))
        french = self.say(Passage(text, False, needed, tuple(part[2] for part in parts)))
        fills = {str(number): part[3] for number, part in enumerate(parts, 1)}
        return PLACEHOLDER.sub(lambda found: fills.get(found[1], found[0]), french)

    def _figures(self, source: str) -> list[tuple[int, int, str, str]]:
        """Where each span starts and ends, what it shows, and the span in French."""
        found = []
        for figure in figures_in(source):
            if figure.expression:
                # It may name a zone or a foe that the code above now names in French.
                code = reworded(figure.expression, self._quoted, wrap=False)
                check = html.escape(code, quote=False).replace('"', "&quot;")
                span = f'<span data-check="{check}">{spelt_in_french(figure.text)}</span>'
                start, end = source.rindex("<span", 0, figure.start), source.index(">", figure.end)
                found.append((start, end + 1, figure.text, span))
        return found

    def _quoted(self, text: str, _: bool) -> str:
        return self._string(text, needed=False)

    def _titles(self, source: str) -> list[tuple[int, int, str, str]]:
        return [
            (*link.span(), link["text"], f"[{self.retitle(target)}]({link['target']})")
            for link in LINK.finditer(source)
            if link["text"] == title_of(target := (self.path.parent / link["target"]).resolve())
        ]


def spelt_in_french(figure: str) -> str:
    """
    >>> [spelt_in_french(text).split() for text in ("16.7 %", "1 in 1,296")]
    [['16,7', '%'], ['1', 'sur', '1', '296']]
    """
    figure = re.sub(r"(?<=\d),(?=\d{3})", "\u202f", figure).replace(".", ",")
    figure = re.sub(r"\b(in|out of)\b", "sur", re.sub(r"per\s?cent", "pour cent", figure))
    return re.sub(r" ?%", "\u00a0%", figure.replace("&nbsp;", " "))


def title_of(page: Path) -> str | None:
    if page.suffix not in (".ipynb", ".md") or not page.is_file():
        return None
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".ipynb":
        cells: list[dict[str, Any]] = json.loads(text)["cells"]
        text = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    title = re.search(r"^# (.+)", text, re.MULTILINE)
    return title[1] if title else None


def passages_of(page: Path) -> list[Passage]:
    """Each passage once, in the page's order."""
    found: dict[str, Passage] = {}

    def note(passage: Passage) -> str:
        if passage.text and (passage.text not in found or not found[passage.text].needed):
            found[passage.text] = passage
        return passage.text

    Page(page, note, retitle=str).in_french()
    return list(found.values())
