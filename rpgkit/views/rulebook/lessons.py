"""The section of the book that teaches each rule."""

import json
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from rpgkit.language import LANGUAGES, current_language
from rpgkit.rules import Rule, System

_PACKAGE = Path(__file__).parents[2]
# A wheel holds the book inside the package; a checkout, beside it.
SHIPPED = _PACKAGE if (_PACKAGE / "book").is_dir() else _PACKAGE.parent
BOOK = SHIPPED / "book"
# A rule is taught on a lesson's page, and only used on these.
NOT_LESSONS = ("look-it-up", "example", "adventure", "exercises", "screen")
_PACKED = "lessons"
# A rehearsal may cite a section that teaches no rule, by a name that begins so.
TOPIC = "topic_"
_FIGURE_TAG = re.compile(r"""</?span(?:"[^"]*"|'[^']*'|[^"'>])*>""")


@dataclass
class Part:
    """What stands under one heading of a page. `place` counts the headings above it."""

    page: Path
    place: int
    heading: str
    prose: str = ""
    code: str = ""


class Lesson(NamedTuple):
    """A part as it is read. The one that opens its page has no heading of its own."""

    title: str
    heading: str
    html: str


def lesson_of(rule: Rule[..., Any]) -> Lesson | None:
    """In the current language. A rule of a system that is not in the book has none."""
    return lesson_named(rule.system, rule.name) if rule.system else None


def lesson_named(system: System, name: str) -> Lesson | None:
    """That of a rule, or of a topic that `lessons.toml` lists."""
    system = system.stock
    language = current_language()
    if (packed := _packed(_PACKAGE, system, language)).is_file():
        found = json.loads(packed.read_bytes()).get(name)
        return Lesson(*found) if found else None
    part = lessons_of(system).get(name)
    return _read(part, language) if part else None


def pack_lessons(system: System, package: Path) -> None:
    """Write them ready to show, for a copy of the package that has no book: a site's."""
    # Those that are alike stand together, where they compress to nothing.
    parts = sorted(lessons_of(system).items(), key=lambda pair: (pair[1].page, pair[1].place))
    (package / _PACKED).mkdir(exist_ok=True)
    for language in LANGUAGES:
        text = json.dumps({name: _read(part, language) for name, part in parts}, ensure_ascii=False)
        _packed(package, system, language).write_text(text, encoding="utf-8")


def _packed(package: Path, system: System, language: str) -> Path:
    return package / _PACKED / f"{system.id}-{language}.json"


def lessons_of(system: System, book: Path = BOOK) -> dict[str, Part]:
    """Each rule's part: the one that `lessons.toml` names, or the first of a lesson that uses it,
    or that of another rule of its section in the rulebook, or the first of any page that uses it.
    """
    taught, used = map(dict, _mentions(book, system.id))
    for section in (section for chapter in system.chapters for section in chapter.sections):
        if known := [taught[rule.name] for rule in section.rules if rule.name in taught]:
            taught = {rule.name: known[0] for rule in section.rules} | taught
    found = (used | taught).items()
    return {name: part for name, part in found if name in system.rules or name.startswith(TOPIC)}


@cache
def _mentions(book: Path, game: str) -> tuple[dict[str, Part], dict[str, Part]]:
    """Where each name is first taught, and where it is first used outside the lessons."""
    pages = sorted((book / game).glob("*.ipynb"))
    parts = [part for page in pages for part in parts_of(page, "en") if part.prose.strip()]
    index = book / "lessons.toml"
    named = tomllib.loads(index.read_text("utf-8")).get(game, {}) if index.is_file() else {}
    taught = {name: part for part in parts for name in named.get(part.heading, "").split()}
    used: dict[str, Part] = {}
    # Prose uses a rule in its checked figures, which say less than a cell that runs it.
    for part, text in [*((p, p.code) for p in parts), *((p, p.prose) for p in parts)]:
        for name in re.findall(rf"\b{re.escape(game)}\.(\w+)", text):
            (used if part.page.stem.endswith(NOT_LESSONS) else taught).setdefault(name, part)
    for page in pages:  # A heading with panels alone has nothing to read, so its page stands in.
        for name in re.findall(rf"\b{re.escape(game)}\.(\w+)\.panel", page.read_text("utf-8")):
            used.setdefault(name, parts_of(page, "en")[0])
    return taught, used


@cache
def parts_of(page: Path, language: str) -> list[Part]:
    if language == "en":
        text = page.read_text(encoding="utf-8")
    else:
        # Imported late, like markdown-it: a site has neither.
        from rpgkit.translating.catalogues import Catalogues

        text = Catalogues(page.parents[2]).in_french(page)
    parts: list[Part] = []
    for cell in json.loads(text)["cells"]:
        source = "".join(cell["source"]) + "\n\n"
        if cell["cell_type"] == "code" and parts:
            parts[-1].code += source
        elif "remove-cell" not in cell["metadata"].get("tags", ()):
            before, *rest = re.split(r"(?m)^##? (.+)", source)
            if parts:
                parts[-1].prose += before
            for heading, prose in zip(rest[::2], rest[1::2], strict=True):
                parts.append(Part(page, len(parts), heading, prose))
    return parts


def _read(part: Part, language: str) -> Lesson:
    parts = parts_of(part.page, language)
    own = parts[part.place]
    return Lesson(parts[0].heading, own.heading if own.place else "", prose_html(own.prose))


def prose_html(prose: str) -> str:
    """A checked figure and a link leave only their text, and any other HTML is escaped."""
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    for token in ("link_open", "link_close"):
        markdown.add_render_rule(token, lambda *_: "")
    return str(markdown.render(_FIGURE_TAG.sub("", prose)))
