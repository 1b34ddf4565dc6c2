"""What an object shows, and the widgets that it shows it in."""

import html
import re

import ipywidgets as w

from rpgkit.views.describe import describe
from rpgkit.views.html import to_html
from rpgkit.views.text import to_text


def text(shown):
    return to_text(describe(shown))


def markup(shown):
    return to_html(describe(shown))


def without_tags(source):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", source)).split())


def walk(widget):
    if widget.layout.display != "none":
        yield widget
        for child in getattr(widget, "children", ()):
            yield from walk(child)


def visible_text(part):
    views = (found for found in walk(part.widget) if isinstance(found, w.HTML | w.HTMLMath))
    return " ".join(without_tags(view.value) for view in views)


def find(part, description, position=0):
    found = [x for x in walk(part.widget) if getattr(x, "description", None) == description]
    return found[position]
