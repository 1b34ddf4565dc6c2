"""A Sphinx extension: no page brings a saved game with it, and each file taken is noted."""

import json
from glob import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.addnodes import download_reference
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from rpgkit.language import speaking, translate
from rpgkit.site.private import is_private, private_under

TAKEN = "taken.json"


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", exclude_games)
    # Before Sphinx collects the files to download.
    app.connect("doctree-read", unlink_games, priority=100)
    app.connect("env-updated", note_what_is_taken)
    return {"parallel_read_safe": True}


def exclude_games(app: Sphinx, config: Config) -> None:
    book = Path(app.srcdir)
    games = [escape(path.relative_to(book).as_posix()) for path in private_under(book)]
    config.exclude_patterns = [*config.exclude_patterns, *games]


def unlink_games(app: Sphinx, doctree: nodes.document) -> None:
    for link in list(doctree.findall(download_reference)):
        if is_private(Path(app.env.relfn2path(link["reftarget"])[1])):
            link.replace_self(link.children)


def note_what_is_taken(app: Sphinx, env: BuildEnvironment) -> None:
    taken = {Path(env.doc2path(page)) for page in env.found_docs}
    for page, names in env.dependencies.items():
        for path in (Path(app.srcdir, name) for name in names):
            taken.add(path)
            if is_private(path):
                with speaking(app.config.language):
                    why = translate("This page would publish the saved game {name}.", name=path)
                # The build takes any warning for a failure.
                logging.getLogger(__name__).warning("%s", why, location=page)
    for name in (*app.config.html_static_path, *app.config.html_extra_path):
        path = Path(app.confdir, name)
        taken |= {file for file in (path, *path.rglob("[!.]*")) if not is_private(file)}
    listed = [str(path) for path in taken if path.is_file()]
    Path(app.doctreedir).mkdir(parents=True, exist_ok=True)
    Path(app.doctreedir, TAKEN).write_text(json.dumps(listed), encoding="utf-8")
