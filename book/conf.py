"""How Sphinx builds the book. The pages make no request outside the site."""

import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

BOOK = Path(__file__).parent
sys.path.insert(0, str(BOOK))

from reference_pages import write_reference  # noqa: E402

from rpgkit.rules import find_system  # noqa: E402

GAMES = ["fucube", "dune", "holobar", "galactique", "variations"]
CONTENTS = {
    "Learn": ["course/*", "dice", "five-games"],
    **{find_system(game).title: [f"{game}/*"] for game in GAMES},
    "For authors": ["authors/*"],
    "Reference": ["reference/*", "reference/generated/*"],
}
MATHJAX = BOOK / "_build" / "mathjax"

project = html_title = "rpgkit"
author = "The rpgkit contributors"
copyright = "2026, the rpgkit contributors. Each game belongs to its authors"
extensions = ["myst_nb", "reading"]
exclude_patterns = ["_build", "jupyter_execute", "**/.ipynb_checkpoints", ".ipynb_checkpoints"]
html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "home_page_in_toc": True,
    "navbar_persistent": [],
}
html_static_path = ["_static", str(MATHJAX)]
html_css_files = ["book.css"]
html_sourcelink_suffix = ""
mathjax_path = "tex-svg-full.js"
myst_heading_anchors = 3
myst_update_mathjax = False
# `rpgkit check` vouches for the stored outputs, so the site only shows them.
nb_execution_mode = "off"
nb_ipywidgets_js: dict[str, object] = {}
nb_mime_priority_overrides = [("*", "application/vnd.jupyter.widget-view+json", None)]


def fetch_mathjax() -> None:
    if (MATHJAX / mathjax_path).exists():
        return
    if not (npm := shutil.which("npm")):
        raise ExtensionError("Building the site needs npm, once, to fetch MathJax.")
    MATHJAX.mkdir(parents=True, exist_ok=True)
    subprocess.run([npm, "pack", "--silent", "mathjax@3.2.2"], cwd=MATHJAX.parent, check=True)
    with tarfile.open(MATHJAX.parent / "mathjax-3.2.2.tgz") as archive:
        script = archive.extractfile(f"package/es5/{mathjax_path}")
        assert script
        (MATHJAX / mathjax_path).write_bytes(script.read())


def add_contents(app: Sphinx, name: str, source: list[str]) -> None:
    """The start page gets its table of contents here, since JupyterLab would show it raw."""
    if name == "index":
        notebook = json.loads(source[0])
        trees = [
            "\n".join(["```{toctree}", ":hidden:", ":glob:", f":caption: {title}", *pages, "```"])
            for title, pages in CONTENTS.items()
        ]
        cell = {"cell_type": "markdown", "id": "contents", "metadata": {}}
        notebook["cells"].append(cell | {"source": "\n".join(trees)})
        source[0] = json.dumps(notebook)


def setup(app: Sphinx) -> None:
    fetch_mathjax()
    write_reference(BOOK / "reference" / "generated", GAMES)
    app.set_html_assets_policy("always")
    app.connect("source-read", add_contents)
