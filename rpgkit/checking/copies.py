"""Projects that pip copied from a folder, and that were edited there since."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import Distribution, distributions
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname


@dataclass(frozen=True)
class OldCopy:
    project: Path
    edited: Path
    modules: list[str]


@cache
def old_copies() -> list[OldCopy]:
    return [copy for installed in distributions() for copy in _if_old(installed)]


def _if_old(installed: Distribution) -> Iterator[OldCopy]:
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    # rpgkit's own clone may move on: the author's rules are not there.
    if "dir_info" not in origin or installed.name == "rpgkit":
        return
    project = Path(url2pathname(urlsplit(origin["url"]).path))
    copies = {name: Path(name.locate()) for name in installed.files or []}
    for name, copy in copies.items():
        source = next(filter(Path.is_file, (project / "src" / name, project / name)), None)
        if source and copy.is_file() and source.read_bytes() != copy.read_bytes():
            yield OldCopy(project, source, [str(path) for path in copies.values()])
            return
