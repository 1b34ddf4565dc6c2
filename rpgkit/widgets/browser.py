"""The two things that stock widgets cannot do: hand over a file, and click on a map."""

from collections.abc import Callable
from typing import Any

import anywidget
import ipywidgets as w
import traitlets

from rpgkit.rules import Diagram, Invitation
from rpgkit.views.drawings import diagram_svg
from rpgkit.widgets.parts import View

_DOWNLOAD = """
export default { render({ model, el }) {
  const button = document.createElement("button");
  button.className = "jupyter-button jupyter-widget widget-button rpg-button";
  button.textContent = model.get("label");
  let asked = false;  // The same widget may be on show twice, and only one view should save.
  button.onclick = () => { asked = true; model.send({}); };
  const save = ({ name }, [bytes]) => {
    if (!asked) return;
    asked = false;
    const href = URL.createObjectURL(new Blob([bytes]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  };
  model.on("msg:custom", save);
  el.append(button);
  return () => model.off("msg:custom", save);
} };
"""

_MAP = """
export default { render({ model, el }) {
  const draw = () => { el.innerHTML = model.get("svg"); };
  const choose = (event) => {
    const place = event.target.closest("[data-place]");
    if (place) model.send({ place: Number(place.dataset.place) });
  };
  el.classList.add("rpg-map");
  el.onclick = choose;
  el.onkeydown = (event) => { if (event.key === "Enter") choose(event); };
  model.on("change:svg", draw);
  draw();
  return () => model.off("change:svg", draw);
} };
"""


class Download(anywidget.AnyWidget):
    """A button that makes its file only when it is clicked."""

    _esm = _DOWNLOAD
    label = traitlets.Unicode().tag(sync=True)

    def __init__(self, label: str, make: Callable[[], tuple[str, bytes]], errors: View) -> None:
        super().__init__(label=label)
        self.make, self._errors = make, errors
        self.on_msg(self._deliver)

    def _deliver(self, *_: object) -> None:
        with self._errors.reporting():
            name, data = self.make()
            self.send({"name": name}, [data])


class ClickableMap(anywidget.AnyWidget):
    _esm = _MAP
    svg = traitlets.Unicode().tag(sync=True)

    def __init__(self, open_rule: Callable[[Invitation], None]) -> None:
        super().__init__()
        self._diagram, self._open_rule = Diagram("", ()), open_rule
        self.on_msg(lambda _, message, __: self.choose(message["place"]))

    def show(self, diagram: Diagram) -> None:
        self._diagram, self.svg = diagram, diagram_svg(diagram)

    def choose(self, place: int) -> None:
        if invitation := self._diagram.places[place].opens:
            self._open_rule(invitation)


def upload(label: str, accept: str, take: Callable[[str, bytes], None], errors: View) -> Any:
    """A button that passes a file's name and bytes to `take`."""
    widget = w.FileUpload(description=label, tooltip=label, accept=accept, icon="")
    widget._dom_classes = ["rpg-button", "rpg-upload"]

    def receive(_: object) -> None:
        for file in widget.value:
            with errors.reporting():
                # Emptied first, so that the same file can be sent again once it is mended.
                widget.value = ()
                take(file["name"], bytes(file["content"]))

    widget.observe(receive, "value")
    return widget
