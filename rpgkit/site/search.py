"""A Sphinx extension: a search that finds sections, and knows which part of the book each is in.

Sphinx's own finds whole pages, and tells "dé" from "de". `searchtools.js` replaces its script.
"""

import html
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.matching import patmatch

from rpgkit.language import speaking, translate

INDEX = "search.json"
_TAG = re.compile(r"<[^>]*>")
_WORD = re.compile(r"[^\W\d_]{3,}")


def setup(app: Sphinx) -> dict[str, Any]:
    # Patterns of pages, each with what its sections' scores are multiplied by.
    app.add_config_value("search_weights", {}, "html")
    app.connect("config-inited", add_script)
    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))
    app.connect("html-collect-pages", lambda _: [("search", {}, "search.html")])
    app.connect("build-finished", write_index)
    return {"parallel_read_safe": True}


def add_script(app: Sphinx, config: Config) -> None:
    script = Path(__file__).with_name("searchtools.js")
    config.html_static_path = [*config.html_static_path, str(script)]


def write_index(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    with speaking(app.config.language):
        words = {
            "found": translate("Sections found: {count}"),
            "nothing": translate("Nothing was found. Try fewer words, or shorter ones."),
        }
    pages = [_page(app, name) for name in sorted(app.env.found_docs)]
    index = json.dumps({"words": words, "pages": pages}, ensure_ascii=False, separators=(",", ":"))
    Path(app.outdir, INDEX).write_text(index, encoding="utf-8")
    # The theme asks for this on every page.
    Path(app.outdir, "searchindex.js").write_text("", encoding="utf-8")


def _page(app: Sphinx, name: str) -> dict[str, Any]:
    parts = (
        caption
        for caption, patterns in app.config.contents.items()
        if any(patmatch(name, pattern) for pattern in patterns)
    )
    weights = (w for pattern, w in app.config.search_weights.items() if patmatch(name, pattern))
    return {
        "address": app.builder.get_target_uri(name),
        "part": next(parts, ""),
        "weight": next(weights, 1),
        "sections": list(map(_section, app.env.get_doctree(name).findall(nodes.section))),
    }


def _section(section: nodes.section) -> dict[str, str]:
    """Its prose is kept whole, to be quoted. Of its cards, each word is enough."""
    pieces = [piece for child in section.children[1:] for piece in _pieces(child)]
    prose = " ".join("".join(text for text, in_card in pieces if not in_card).split())
    prose = prose.removesuffix(" ·")
    cards = " ".join(text for text, in_card in pieces if in_card)
    return {
        "anchor": section["ids"][0],
        "heading": section[0].astext(),
        "prose": prose,
        "cards": " ".join(dict.fromkeys(_WORD.findall(cards.lower()))),
    }


def _pieces(node: nodes.Node, in_card: bool = False) -> Iterator[tuple[str, bool]]:
    if isinstance(node, nodes.raw):
        text = html.unescape(_TAG.sub(" ", node.astext()))
        # In a paragraph it is a tag, such as a checked figure's.
        yield ("", in_card) if isinstance(node.parent, nodes.TextElement) else (text, True)
    elif isinstance(node, nodes.Text):
        yield node.astext(), in_card
    elif isinstance(node, nodes.Element) and not isinstance(node, nodes.section | nodes.comment):
        if node.get("nb_element") == "cell_code_source" or node.get("mime_type") == "text/html":
            return
        for child in node.children:
            yield from _pieces(child, in_card or node.get("nb_element") == "cell_code")
        # A table's cells, and other lines with no full stop, must not run together.
        if isinstance(node, nodes.paragraph) and node.astext()[-1:].isalnum():
            yield " ·", in_card
        if not isinstance(node, nodes.Inline):
            yield " ", in_card
