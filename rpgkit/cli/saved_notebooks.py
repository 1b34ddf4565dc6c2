"""A Jupyter server extension, so that a saved notebook reads well once its kernel is gone.

JupyterLab prefers a widget to the HTML stored beside it, and then cannot find that widget. So
rpgkit's outputs lose theirs on the way to the disk, and on the way back for older files. While the
kernel lives, it is asked for them again.
"""

import json
import re
from ast import literal_eval
from html import escape
from typing import Any
from uuid import uuid4

from jupyter_server.auth.decorator import authorized
from jupyter_server.services.contents.handlers import ContentsHandler
from jupyter_server.utils import url_path_join
from tornado import web

from rpgkit.language import in_language

HINT = "These results were saved. To make them live, choose Run ▸ Run All Cells."
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_OURS = '<div class="rpgkit"'
_HINT_MARK = {"rpgkit": {"hint": True}}
# It imports nothing, so a kernel that has not used rpgkit only fails to answer.
_ASK_KERNEL = "__import__('sys').modules['rpgkit.widgets.live.cells'].as_json()"
_SECONDS_TO_WAIT = 3
_IN_FRENCH = re.compile(r"""^[\w.]*set_language\(\s*["']fr""", re.IGNORECASE | re.MULTILINE)


def make_static(notebook: dict[str, Any]) -> None:
    """Take out rpgkit's widgets, and the hint. Other libraries' outputs stay as they are."""
    for cell in _cells_with_outputs(notebook):
        cell["outputs"] = [out for out in cell["outputs"] if out.get("metadata") != _HINT_MARK]
        for output in filter(_is_ours, cell["outputs"]):
            output["data"].pop(_WIDGET_VIEW, None)


def make_live(notebook: dict[str, Any], shown: dict[str, list[dict[str, Any]]]) -> bool:
    """Give each cell what the kernel last showed in it. The result is whether any is live."""
    cells = [
        cell
        for cell in notebook["cells"]
        if "outputs" in cell and any(_WIDGET_VIEW in data for data in shown.get(cell.get("id"), ()))
    ]
    for cell in cells:
        fresh = [
            {"output_type": "display_data", "data": data, "metadata": {}}
            for data in shown[cell["id"]]
        ]
        others = [output for output in cell["outputs"] if not _is_ours(output)]
        placed = (
            (fresh.pop(0) if fresh else None) if _is_ours(out) else out for out in cell["outputs"]
        )
        cell["outputs"] = [*filter(None, placed), *fresh]
        # A widget shows only in a trusted cell, and these come from the kernel, not the file.
        if not any("data" in output for output in others):
            cell["metadata"]["trusted"] = True
    return bool(cells)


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

    _shown: dict[str, list[dict[str, Any]]]

    def initialize(self) -> None:
        self._shown = {}

    @web.authenticated
    @authorized
    async def get(self, path: str = "") -> None:
        if self.get_query_argument("content", "1") != "0":
            self._shown = await self._ask_kernel(path.strip("/"))
        await super().get(path)  # type: ignore[misc]

    async def _ask_kernel(self, path: str) -> Any:
        sessions = await self.session_manager.list_sessions()  # type: ignore[no-untyped-call]
        kernel = next((found["kernel"] for found in sessions if found["path"] == path), None)
        if not kernel:
            return {}
        manager = self.kernel_manager.get_kernel(kernel["id"])
        if getattr(manager.kernel_spec, "language", "") != "python":
            return {}
        # A kernel sends each answer to one session's name, so this must not be the page's.
        session = manager.session.clone()
        session.session = str(uuid4())
        client = manager.client(session=session)
        try:
            reply = await client.execute(
                "",
                silent=True,
                user_expressions={"shown": _ASK_KERNEL},
                reply=True,
                timeout=_SECONDS_TO_WAIT,
            )
            answer = reply["content"]["user_expressions"]["shown"]["data"]["text/plain"]
            return json.loads(literal_eval(answer))
        except (TimeoutError, KeyError):
            return {}
        finally:
            client.shell_channel.close()

    def _finish_model(self, model: dict[str, Any], location: bool = True) -> None:
        if _holds_a_notebook(model):
            make_static(model["content"])
            if not make_live(model["content"], self._shown):
                add_hint(model["content"])
        super()._finish_model(model, location)  # type: ignore[no-untyped-call]


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_saving)
    notebooks = url_path_join(server.base_url, r"api/contents(?P<path>(?:/[^/]+)+\.ipynb)")
    server.web_app.add_handlers(".*$", [(notebooks, _Opening)])
