"""How Sphinx builds the book: as `rpgkit site` builds any, with its contents and its reference."""

import sys
from pathlib import Path

from sphinx.application import Sphinx

sys.path.insert(0, str(Path(__file__).parent))

from reference_pages import write_reference

from rpgkit.rules import find_system
from rpgkit.site import conf
from rpgkit.site.conf import *  # noqa: F403

GAMES = ["fucube", "dune", "holobar", "galactique", "variations"]

contents = {
    "Learn": ["course/*", "dice", "recipes", "five-games", "*"],
    **{find_system(game).title: [f"{game}/*"] for game in GAMES},
    "For authors": ["authors/*"],
    "Reference": ["reference/*", "reference/generated/*"],
}
author = "The rpgkit contributors"
copyright = "2026, the rpgkit contributors. Each game belongs to its authors"
html_show_copyright = True
extensions = [*conf.extensions, "reading"]
html_static_path = ["_static"]
html_css_files = ["book.css"]


def setup(app: Sphinx) -> None:
    write_reference(Path(app.srcdir) / "reference" / "generated", GAMES)
