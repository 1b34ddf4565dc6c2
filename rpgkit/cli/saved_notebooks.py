"""A Jupyter server extension, so that a saved notebook reads well once its kernel is gone.

JupyterLab prefers a widget to the HTML stored beside it, and then cannot find that widget. So
rpgkit's outputs lose theirs on the way to the disk, and on the way back for older files.
"""

import re
from html import escape
from typing import Any

from jupyter_server.services.contents.handlers import ContentsHandler
from jupyter_server.utils import url_path_join

from rpgkit.language import in_language

HINT = "These results were saved. To make them live, choose Run ▸ Run All Cells."
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_OURS = '<div class="rpgkit"'
_HINT_MARK = {"rpgkit": {"hint": True}}
_IN_FRENCH = re.compile(r"""^[\w.]*set_language\(\s*["']fr""", re.IGNORECASE | re.MULTILINE)


def make_static(notebook: dict[str, Any]) -> None:
    """Take out rpgkit's widgets, and the hint. Other libraries' outputs stay as they are."""
    for cell in _cells_with_outputs(notebook):
        cell["outputs"] = [out for out in cell["outputs"] if out.get("metadata") != _HINT_MARK]
        for output in filter(_is_ours, cell["outputs"]):
            output["data"].pop(_WIDGET_VIEW, None)


def add_hint(notebook: dict[str, Any]) -> None:
    """Say how to make the page live. No file holds this line, so no check stumbles on it."""
    french = any(_IN_FRENCH.search("".join(cell.get("source", ""))) for cell in notebook["cells"])
    text = in_language("fr" if french else "en", HINT, __name__)
    data = {"text/plain": text, "text/html": f"<p><em>{escape(text)}</em></p>"}
    for cell in _cells_with_outputs(notebook):
        if any(map(_is_ours, cell["outputs"])):
            hint = {"output_type": "display_data", "data": data, "metadata": _HINT_MARK}
            cell["outputs"].insert(0, hint)
            return


def _cells_with_outputs(notebook: dict[str, Any]) -> list[dict[str, Any]]:
    return [cell for cell in notebook["cells"] if cell.get("outputs")]


def _is_ours(output: dict[str, Any]) -> bool:
    # A notebook holds a text either whole or as a list of lines.
    return "".join(output.get("data", {}).get("text/html", "")).lstrip().startswith(_OURS)


def _holds_a_notebook(model: dict[str, Any]) -> bool:
    return model.get("type") == "notebook" and "cells" in (model.get("content") or {})


def _before_saving(model: dict[str, Any], **_: object) -> None:
    if _holds_a_notebook(model):
        make_static(model["content"])


class _Opening(ContentsHandler):
    """Changes only what the browser gets: the server signs and exports the file as it is."""

    def _finish_model(self, model: dict[str, Any], location: bool = True) -> None:
        if _holds_a_notebook(model):
            make_static(model["content"])
            add_hint(model["content"])
        super()._finish_model(model, location)  # type: ignore[no-untyped-call]


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_saving)
    notebooks = url_path_join(server.base_url, r"api/contents(?P<path>(?:/[^/]+)+\.ipynb)")
    server.web_app.add_handlers(".*$", [(notebooks, _Opening)])
