"""A notebook's outputs as its reader sees them, and what changed in them."""

import re
from collections import defaultdict
from copy import deepcopy
from dataclasses import dataclass
from difflib import unified_diff
from itertools import groupby
from typing import Any
from zlib import crc32

from nbformat import from_dict
from nbformat.v4 import output_from_msg
from nbval.plugin import coalesce_streams

from rpgkit.language import translate

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_COMPARED = ("name", "text", "data", "ename", "evalue")
_WARNS = r"(?=:\d+: \w+: )"
# What tells of the machine or of the process, and nothing of the rules.
_ACCIDENTS = [
    (re.compile(r"\r+\n"), "\n"),
    (re.compile(r"(?<= at )0x[0-9a-fA-F]{6,16}(?=>|&gt;|; to |, file )"), "0x…"),
    (re.compile(rf"(?m)^(?:.*ipykernel_\d+[/\\]\d+\.py|<ipython-input-[\w-]+>){_WARNS}"), "<cell>"),
    (re.compile(rf"(?m)^(?:/|[A-Za-z]:\\).*?(?=[^/\\\n]+\.py{_WARNS})"), ""),
]


@dataclass
class _Shown:
    output: Any
    request: str
    area: str
    display_id: str | None


class Page:
    """Follows a kernel's messages as JupyterLab does: an output can be cleared, or updated later.

    What an `Output` widget captures stays under the cell that made it, since no widget is stored.
    """

    def __init__(self) -> None:
        self._shown: list[_Shown] = []
        self._capturing: defaultdict[str, list[str]] = defaultdict(list)
        self._to_clear: set[str] = set()

    def outputs(self, request: str) -> list[Any]:
        return tidy([shown.output for shown in self._shown if shown.request == request])

    def follow(self, message: dict[str, Any]) -> None:
        kind, content = message["msg_type"], message["content"]
        request = message["parent_header"].get("msg_id", "")
        area = [request, *self._capturing[request]][-1]
        display_id = (content.get("transient") or {}).get("display_id")
        if display_id:
            self._update(display_id, content)
        if kind == "comm_msg":
            self._capture(request, content)
        elif kind == "clear_output" and content.get("wait"):
            self._to_clear.add(area)
        elif kind == "clear_output":
            self._clear(area)
        elif kind in ("stream", "display_data", "execute_result", "error"):
            if area in self._to_clear:
                self._clear(area)
            self._shown.append(_Shown(output_from_msg(message), request, area, display_id))

    def _update(self, display_id: str, content: dict[str, Any]) -> None:
        for shown in self._shown:
            if shown.display_id == display_id:
                shown.output.update(from_dict({key: content[key] for key in ("data", "metadata")}))

    def _capture(self, request: str, content: dict[str, Any]) -> None:
        """An `Output` widget names the request whose outputs it takes, and then names none."""
        state, widget = content["data"].get("state"), content["comm_id"]
        if isinstance(state, dict) and "msg_id" in state:
            self._capturing[request] = [w for w in self._capturing[request] if w != widget]
            if state["msg_id"]:
                self._capturing[request].append(widget)

    def _clear(self, area: str) -> None:
        self._shown = [shown for shown in self._shown if shown.area != area]
        self._to_clear.discard(area)


def tidy(outputs: list[Any]) -> list[Any]:
    """The outputs in their order, less what varies from one run to the next."""
    tidied = []
    for printed, run in groupby(deepcopy(outputs), _is_printed):
        if printed:
            tidied += coalesce_streams(sorted(run, key=lambda stream: stream.name == "stderr"))
        else:
            tidied += run
    for output in tidied:
        # With no kernel, a stored widget would show as "model not found".
        data = output.get("data", {})
        data.pop(WIDGET_VIEW, None)
        data.update({kind: _steady(data[kind]) for kind in data if kind.startswith("text/")})
        output.update({key: _steady(output[key]) for key in ("text", "evalue") if key in output})
    return tidied


def _is_printed(output: Any) -> bool:
    return bool(output.get("output_type") == "stream" and {"name", "text"} <= output.keys())


def _steady(text: object) -> object:
    for accident, instead in _ACCIDENTS:
        text = accident.sub(instead, text) if isinstance(text, str) else text
    return text


def seen(outputs: list[Any]) -> list[dict[str, Any]]:
    """What is compared. nbval would leave images out too, and pay no heed to order."""
    return [{key: output[key] for key in _COMPARED if key in output} for output in outputs]


def differences(stored: list[Any], fresh: list[Any]) -> list[str]:
    """The changed lines of the plain text or, if that is the same, of the other formats."""
    for plain in (True, False):
        lines = list(unified_diff(_lines(stored, plain), _lines(fresh, plain), n=0))[2:]
        if changed := [side(line[0] == "-", line[1:160]) for line in lines if line[0] in "-+"]:
            return changed
    return [translate("The outputs differ in their order, their kind or their blank space.")]


def side(stored: bool, text: str) -> str:
    """One line of a comparison."""
    labels = translate("now"), translate("stored")
    return f"{labels[stored]:{max(map(len, labels))}} | {text}"


def _lines(outputs: list[Any], plain: bool) -> list[str]:
    texts = []
    for output in outputs:
        data = output.get("data", {"text/plain": output.get("text", output.get("evalue", ""))})
        texts += [
            _text(kind, data[kind]) for kind in sorted(data) if (kind == "text/plain") == plain
        ]
    text = "\n".join(texts)
    return (text if plain else text.replace(">", ">\n").replace("<", "\n<")).splitlines()


def _text(kind: str, value: object) -> str:
    if kind.startswith("image/") and kind != "image/svg+xml":
        return f"{kind} #{crc32(str(value).encode()):08x}"
    return str(value)
