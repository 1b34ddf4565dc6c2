"""The folder that a site goes to. Only what an earlier build put there is replaced or removed."""

import filecmp
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rpgkit.errors import RpgkitError
from rpgkit.play.storage import files
from rpgkit.site.private import is_game, private_under

MANIFEST = "live/rpgkit/site.json"
_RECORD = ".rpgkit-site"
_STYLES = "_static/pages.css"
_COPIES_OF_SOURCES = ("_sources", "_downloads")


class Destination:
    def __init__(self, folder: Path, sources: Iterable[Path]) -> None:
        """Refuses what it can before the build, which is long."""
        self.folder = folder
        for source in sources:
            published = (source / "book", source / "notebooks")
            inside = any(map(folder.is_relative_to, published))
            if source.is_relative_to(folder) or (
                inside and not folder.is_relative_to(source / "book" / "_build")
            ):
                raise RpgkitError("the book itself is here. Build elsewhere.")
        # Sphinx alone keeps no record, and nor did rpgkit 0.1.
        self._unrecorded = not (folder / _RECORD).exists() and any(
            (folder / name).exists() for name in (MANIFEST, _STYLES)
        )
        self._ours = self._built_before()
        if not self._ours and (folder / "live").exists():
            raise _not_ours("live")
        for path in filter(is_game, private_under(folder)):
            if (name := path.relative_to(folder).as_posix()) not in self._ours:
                raise RpgkitError(
                    "the saved game {name} would go out with the site. Move it.", name=name
                )

    def _built_before(self) -> set[str]:
        present = _names(self.folder)
        if (self.folder / _RECORD).exists():
            recorded = (self.folder / _RECORD).read_text(encoding="utf-8").splitlines()
            return present.intersection(recorded)
        return set(filter(self._looks_built, present)) if self._unrecorded else set()

    def _looks_built(self, name: str) -> bool:
        folders = name.split("/")[:-1]
        if folders[:1] == ["live"]:
            return (self.folder / MANIFEST).exists()
        return any(folder in _COPIES_OF_SOURCES for folder in folders) or self._is_a_page(name)

    def _is_a_page(self, name: str) -> bool:
        return name.endswith(".html") and _STYLES.encode() in (self.folder / name).read_bytes()

    def receive(self, site: Path) -> None:
        names = _names(site)
        for name in sorted(names - self._ours):
            self._require_room(name, site / name)
        self.folder.mkdir(parents=True, exist_ok=True)
        # First, so that a copy that is cut short leaves nothing that passes for another's.
        self._record(names | self._ours)
        for name in self._ours - names:
            (self.folder / name).unlink(missing_ok=True)
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):
                    (self.folder / parent).rmdir()
        for name in names:
            target = self.folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            target.unlink(missing_ok=True)  # A link would be written through.
            shutil.copyfile(site / name, target)
        self._record(names)

    def _require_room(self, name: str, new: Path) -> None:
        for parent in (parent.as_posix() for parent in Path(name).parents[:-1]):
            if (self.folder / parent).is_file() and parent not in self._ours:
                raise _not_ours(parent)
        target = self.folder / name
        if target.is_dir() or (
            target.exists()
            and not (self._unrecorded and _is_sphinxs(name))
            and not self._is_a_page(name)
            and not filecmp.cmp(target, new, shallow=False)
        ):
            raise _not_ours(name)

    def _record(self, names: set[str]) -> None:
        files.write_whole(self.folder / _RECORD, "\n".join(sorted(names)).encode())


def _is_sphinxs(name: str) -> bool:
    *folders, last = name.split("/")
    indexes = ("searchindex.js", "objects.inv", ".buildinfo")
    return last in indexes or any(folder.startswith("_") for folder in folders)


def _names(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _not_ours(name: str) -> RpgkitError:
    return RpgkitError("{name} is not rpgkit's. Move it, or build elsewhere.", name=name)
