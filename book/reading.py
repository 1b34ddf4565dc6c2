"""A Sphinx extension for readers: code is folded, every page leads on, and screens print."""

import json
from pathlib import Path
from typing import Any

from navigation import FOR_PROGRAMMERS, without_link
from page_words import say
from sphinx.application import Sphinx

Cell = dict[str, Any]


def prepare_page(app: Sphinx, name: str, source: list[str]) -> None:
    # On the site, the front page's buttons open the dice lab.
    source[0] = source[0].replace("(../notebooks/dice-lab.ipynb)", "(index.ipynb)")
    if Path(app.env.doc2path(name)).suffix != ".ipynb":
        # The theme has its own link to the next page.
        source[0] = without_link(source[0])
    elif not name.startswith(FOR_PROGRAMMERS):
        notebook = json.loads(source[0])
        cells = folded(notebook["cells"])
        notebook["cells"] = printable(cells) if name.endswith("screen") else cells
        source[0] = json.dumps(notebook)


def folded(cells: list[Cell]) -> list[Cell]:
    """Code that shows nothing, such as an import, shares the fold of the next code that does."""
    prompts = {"code_prompt_show": say("Show the code"), "code_prompt_hide": say("Hide the code")}
    kept, waiting = [], []
    for cell in cells:
        if cell["cell_type"] == "code":
            waiting.append("".join(cell["source"]))
            if not cell["outputs"]:
                continue
            cell["source"], waiting = "\n\n".join(waiting), []
            cell["metadata"]["mystnb"] = prompts
            if "remove-input" not in (tags := cell["metadata"].setdefault("tags", [])):
                tags.append("hide-input")
        kept.append(cell)
    return kept


def printable(cells: list[Cell]) -> list[Cell]:
    """The style sheet prints nothing of this page but the cell that is tagged here."""
    place = next(i for i, cell in enumerate(cells) if "SYSTEM.screen()" in "".join(cell["source"]))
    cells[place]["metadata"]["tags"].append("screen")
    button = f'<button class="print-screen" onclick="print()">{say("Print this screen")}</button>'
    cell = {"cell_type": "markdown", "id": "print", "metadata": {}, "source": button}
    return [*cells[:place], cell, *cells[place:]]


def lead_on(app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """The last page leads back to the first."""
    if context.get("prev") and not context.get("next"):
        start = app.config.root_doc
        context["next"] = {"link": context["pathto"](start), "title": app.config.project}


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_css_file("reading.css", priority=900)
    app.connect("source-read", prepare_page)
    app.connect("html-page-context", lead_on)
    return {"parallel_read_safe": True}
