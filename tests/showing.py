"""What an object shows, and its live view."""

import html
import json
import re
from base64 import b64decode, b64encode

from bs4 import BeautifulSoup

from rpgkit.views.describe import describe
from rpgkit.views.drawing.html import to_html
from rpgkit.views.drawing.text import to_text
from rpgkit.widgets.bundles import live
from rpgkit.widgets.live.surface import Surface


def text(shown):
    return to_text(describe(shown))


def markup(shown):
    return to_html(describe(shown))


def without_tags(source):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", source)).split())


class Page:
    """A live view, driven as its script drives it: by the labels that a person reads."""

    def __init__(self, shown, patient=True):
        self.surface = shown if isinstance(shown, Surface) else live(shown)()
        self.replies = []
        self.surface.connect(self.replies.append)
        self.send({"hello": True}, patient)

    def send(self, message, patient=True):
        self.surface.receive(message)
        while patient and self.reply["busy"]:
            for job in list(self.surface._jobs):
                job.wait()
            self.surface.receive({"work": True})

    @property
    def reply(self):
        return next(reply for reply in reversed(self.replies) if "html" in reply)

    def part(self, within=None):
        page = BeautifulSoup(self.reply["html"], "html.parser")
        return page.select_one(within) if within else page

    def text(self, within=None):
        return words(self.part(within))

    def find(self, label, within=None, position=0):
        controls = self.part(within).select("[data-do], [data-once], [data-live], [data-upload]")
        found = [control for control in controls if label in labels_of(control)]
        assert found, f"no {label!r} in: {self.text(within)}"
        return found[position]

    def press(self, label, within=None, position=0, **more):
        control = self.find(label, within, position)
        if control.get("type") == "radio":
            more["value"] = json.loads(control["value"])
        elif control.get("type") == "checkbox":
            more["value"] = not control.has_attr("checked")
        self._act(control, **more)

    def type(self, label, value, within=None, **more):
        control = self.find(label, within, -1)
        if control.name == "select":
            value = next(o["value"] for o in control.select("option") if words(o) == value)
            value = json.loads(value) if control.has_attr("data-json") else value
        self._act(control, value=value, **more)

    def upload(self, label, name, data):
        self._act(self.find(label), file={"name": name, "data": b64encode(data).decode()})

    def download(self, label, within=None):
        before = len(self.replies)
        self.press(label, within)
        [file] = [reply["download"] for reply in self.replies[before:] if "download" in reply]
        return file["name"], b64decode(file["data"])

    def search(self, query):
        self.send({"do": ["search", "find"], "value": query})
        self.send({"do": ["search", "open"]})

    def _act(self, control, patient=True, **more):
        address = next(
            filter(None, (control.get(f"data-{way}") for way in ("do", "once", "live", "upload")))
        )
        seen = (
            control
            if control.has_attr("data-saw")
            else control.find_parent(attrs={"data-saw": True})
        )
        self.send({"do": json.loads(address), "saw": seen and seen["data-saw"], **more}, patient)


def words(element):
    return " ".join(element.get_text(" ").split())


def labels_of(control):
    around = control.find_parent("label")
    named = [around.find("span") or around] if around else [control, control.find("b")]
    return [control.get("aria-label"), control.get("data-who"), *map(words, filter(None, named))]
