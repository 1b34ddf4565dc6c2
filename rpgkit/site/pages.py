"""A Sphinx extension: pages that ask nothing of another host, each with a way to go live."""

import json
import os
import re
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes
from markupsafe import Markup
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms.post_transforms import SphinxPostTransform

from rpgkit.language import speaking, translate
from rpgkit.site.fetching import Fetched
from rpgkit.site.lite import live_files
from rpgkit.site.words import words_in

_OWN_NAMES = {"en": "English", "fr": "Français"}


def setup(app: Sphinx) -> dict[str, Any]:
    app.setup_extension("rpgkit.site.guard")
    app.setup_extension("rpgkit.site.search")
    app.add_config_value("contents", {}, "env")
    # The path of the live site's manifest. Without one, the pages have no buttons.
    app.add_config_value("live_site", "", "html")
    app.set_html_assets_policy("always")
    app.add_css_file("pages.css")
    app.connect("config-inited", add_assets)
    # Before a book's own extension can merge or drop any cell.
    app.connect("source-read", number_cells, priority=100)
    app.connect("source-read", add_contents)
    app.connect("html-page-context", add_buttons)
    app.add_post_transform(LinksToNotebooks)
    return {"parallel_read_safe": True}


def add_assets(app: Sphinx, config: Config) -> None:
    fetched = Fetched(Path(app.srcdir) / "_build" / "fetched")
    mathjax = fetched.from_npm("mathjax", only=f"/es5/{config.mathjax_path}")
    styles = Path(__file__).with_name("pages.css")
    config.html_static_path = [*config.html_static_path, str(mathjax), str(styles)]


def add_contents(app: Sphinx, name: str, source: list[str]) -> None:
    """The start page gets its table of contents here, since JupyterLab would show it raw."""
    if name != app.config.root_doc or len(app.env.found_docs) == 1:
        return
    trees = "\n".join(
        "\n".join(["```{toctree}", ":hidden:", ":glob:", *_caption(title), *pages, "```"])
        for title, pages in app.config.contents.items()
    )
    if _is_notebook(app, name):
        notebook = json.loads(source[0])
        cell = {"cell_type": "markdown", "id": "contents", "metadata": {}, "source": trees}
        source[0] = json.dumps(notebook | {"cells": [*notebook["cells"], cell]})
    else:
        source[0] += f"\n\n{trees}\n"


def _caption(title: str) -> list[str]:
    return [f":caption: {title}"] if title else []


def _is_notebook(app: Sphinx, name: str) -> bool:
    return Path(app.env.doc2path(name)).suffix == ".ipynb"


class LinksToNotebooks(SphinxPostTransform):
    """`notebooks/` has no pages, so a link to one of its notebooks opens it live."""

    default_priority = 5  # Before MyST finds that such a link leads out of the book.

    def run(self, **kwargs: Any) -> None:
        folder = Path(self.env.srcdir).parent
        for link in list(self.document.findall(pending_xref)):
            target = Path(f"{link['reftarget']}.ipynb")
            if target.is_relative_to(folder / "notebooks") and target.is_file():
                words = link.children
                if self.config.live_site:
                    _, edition, root = _place(self.config, link["refdoc"])
                    path = edition + target.relative_to(folder).as_posix()
                    words = [nodes.reference("", "", *words, refuri=_live(root, path))]
                link.replace_self(words)


def _place(config: Config, name: str) -> tuple[dict[str, Any], str, str]:
    """The site's manifest, this language's folder, and the way from a page to the site's root."""
    site = json.loads(Path(config.live_site).read_bytes())
    edition = site["editions"][config.language]
    return site, edition, "../" * (edition + name).count("/")


def _live(root: str, path: str) -> str:
    return f"{root}live/notebooks/index.html?path={quote(path)}"


def add_buttons(app: Sphinx, name: str, _: str, context: dict[str, Any], doctree: Any) -> None:
    if not app.config.live_site or doctree is None:
        return
    (site, edition, root), language = _place(app.config, name), app.config.language
    with speaking(language):
        links = _go_live(app, name, root, edition) + [
            _link(f"{root}{prefix}{quote(name)}.html", _OWN_NAMES[other], "other-language", other)
            for other, prefix in site["editions"].items()
            if other != language
        ]
        tables = _tables(site["games"], root, language) if name == app.config.root_doc else ""
    bar = Markup('<div class="live-bar">{}</div>').format(Markup().join(links))
    head, end, rest = context["body"].partition("</h1>")
    context["body"] = f"{bar}{head}{end}{tables}{rest}"


def _code_cells(notebook: dict[str, Any]) -> list[dict[str, Any]]:
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def number_cells(app: Sphinx, name: str, source: list[str]) -> None:
    """A tag becomes a class, by which `reading.js` finds a cell's outputs."""
    if _is_notebook(app, name):
        notebook = json.loads(source[0])
        for number, cell in enumerate(_code_cells(notebook)):
            cell["metadata"].setdefault("tags", []).append(f"cell-{number}")
        source[0] = json.dumps(notebook)


def _go_live(app: Sphinx, name: str, root: str, edition: str) -> list[Markup]:
    """The two ways to run a page, if it has code, with what `reading.js` needs for the first."""
    page = Path(app.env.doc2path(name))
    if not (cells := _is_notebook(app, name) and _code_cells(json.loads(page.read_bytes()))):
        return []
    runs = []
    for cell in cells:
        tags = cell["metadata"].get("tags", ())
        source = "" if {"nbval-skip", "skip-execution"} & {*tags} else "".join(cell["source"])
        runs.append({"source": source, "mayFail": any("raises-exception" in tag for tag in tags)})
    top = Path(app.srcdir).parent
    files = _files_for(page, "\n".join(str(run["source"]) for run in runs), top)
    about = {
        "language": app.config.language,
        "folder": edition + page.parent.relative_to(top).as_posix(),
        "files": [edition + file.relative_to(top).as_posix() for file in files],
        "cells": runs,
        "words": words_in(app.config.language),
    }
    button = Markup(
        '<button class="go-live" disabled>▶ {words}</button>'
        '<script type="application/json" id="live-page">{about}</script>'
        '<link rel="stylesheet" href="{root}live/rpgkit/live.css">'
        '<script type="module" src="{root}live/rpgkit/reading.js"></script>'
    ).format(
        words=translate("Bring this page to life"),
        about=Markup(json.dumps(about, ensure_ascii=False).replace("<", r"\u003c")),
        root=root,
    )
    address = _live(root, f"{edition}book/{name}.ipynb")
    return [button, _link(address, translate("Open as a notebook"), "as-notebook")]


def _files_for(page: Path, code: str, top: Path) -> list[Path]:
    """What a page's code may read: a file that it names, a folder that it names in quotes, and,
    if it names one of the modules beside it, all of those."""
    files = [file for file in _published(top) if file.suffix != ".ipynb"]
    modules = [f for f in files if f.suffix == ".py" and f.is_relative_to(page.parent)]
    names = {Path(module.relative_to(page.parent).parts[0]).stem for module in modules}
    imports = names & {*re.findall(r"\b(?:from|import) +(\w+)", code)}
    paths = re.findall(r"""["']([^"'\n]{1,200})["']""", code)
    named = {Path(os.path.normpath(page.parent / path.partition("*")[0])) for path in paths}
    # A word in quotes, such as a game's id, is too often the name of a folder of pages.
    folders = named - {*page.parents} - {f.parent for f in _published(top) if f.suffix == ".ipynb"}
    return [
        file
        for file in files
        if file.name in code or folders & {*file.parents} or (imports and file in modules)
    ]


@cache
def _published(top: Path) -> list[Path]:
    return list(live_files(top))


def _tables(games: dict[str, dict[str, str]], root: str, language: str) -> Markup:
    play = f"{root}live/rpgkit/play.html?lang={language}"
    links = [_link(f"{play}&game={quote(id)}", titles[language]) for id, titles in games.items()]
    return Markup(
        '<nav class="live-tables" aria-label="{title}"><b>{title}</b><div>{links}{lab}</div>'
        "<small>{kept} {files}</small></nav>"
    ).format(
        title=translate("Open a table, with nothing to install"),
        links=Markup().join(links),
        lab=_link(play, translate("Dice lab"), "lab"),
        kept=translate("Your games stay in this browser."),
        files=_link(f"{root}live/tree/index.html", translate("Your files")),
    )


def _link(address: str, text: str, kind: str = "", language: str = "") -> Markup:
    spoken = Markup(' lang="{0}" hreflang="{0}"').format(language) if language else ""
    return Markup('<a class="{}" href="{}"{}>{}</a>').format(kind, address, spoken, text)
