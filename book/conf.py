"""How Sphinx builds the book: as `rpgkit site` builds any, with its contents and its reference."""

import sys
from pathlib import Path

from sphinx.application import Sphinx

BOOK = Path(__file__).parent
sys.path.insert(0, str(BOOK))

from book_order import CONTENTS, GAMES  # noqa: E402
from page_words import FRENCH, say  # noqa: E402
from reference_pages import write_reference  # noqa: E402

from rpgkit import set_language  # noqa: E402
from rpgkit.site import conf  # noqa: E402
from rpgkit.site.conf import *  # noqa: E402, F403

contents = CONTENTS
author = "The rpgkit contributors"
copyright = "2026, the rpgkit contributors. Each game belongs to its authors"
html_show_copyright = True
extensions = [*conf.extensions, "reading"]
# A rule's own entry comes before the pages that only list it.
search_weights = {
    "reference/generated/rules-*": 1.2,
    "reference/generated/python": 0.1,
    "*/*-look-it-up": 0.5,
    "reference/errata": 0.3,
    "reference/glossary": 0.3,
}
html_static_path = ["_static"]


def setup(app: Sphinx) -> None:
    set_language(app.config.language)
    app.config.contents = {
        say(caption) if caption in FRENCH else caption: pages for caption, pages in contents.items()
    }
    write_reference(Path(app.srcdir) / "reference" / "generated", GAMES)
