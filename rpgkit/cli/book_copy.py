"""The reader's own copy of the book: kept up to date, and never at the cost of an edit."""

import json
import os
from collections import defaultdict
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from rpgkit.language import translate
from rpgkit.play.storage import files
from rpgkit.views.rulebook.lessons import SHIPPED

# For each file copied: the digest of what its author wrote, then that of the whole file.
RECORD = ".rpgkit-book.json"
# The first release kept no record, so here is the one that it would have kept.
_FIRST_RECORD = Path(__file__).with_name("first_book.json")
_PAGES = (".ipynb", ".md")
_PICTURES = (".png", ".jpg", ".svg", ".gif", ".webp")


def copy_book(folder: Path, shipped: Path = SHIPPED) -> list[str]:
    """Copy what is missing and renew what was never edited. Gives what the reader should know."""
    if folder.resolve() == shipped.resolve():
        return []
    with files.about(folder):
        before = _read_record(folder)
        record = dict(before)
        names = for_readers(shipped)
        done = defaultdict(list)
        for name in names:
            source, target = shipped / name, folder / name
            new, old = digests(source), before.get(name, ["", ""])
            if target.exists():
                written, whole = digests(target)
                if written not in (old[0], new[0]):
                    done["kept" if old[0] == new[0] else "behind"].append(name)
                    continue
                if new[1] == whole or (new == old and written == new[0]):
                    record[name] = new
                    continue
                if not os.access(target, os.W_OK):
                    done["behind"].append(name)
                    continue
                done["renewed"].append(name)
            target.parent.mkdir(parents=True, exist_ok=True)
            files.write_whole(target, source.read_bytes())
            record[name] = new
        for name, page in _pages(folder).items():
            if name in before and name not in names and digests(page)[0] == before[name][0]:
                page.unlink()
                done["removed"].append(name)
        if record != before:
            files.write_whole(folder / RECORD, json.dumps(record, indent=0).encode())
    return _news(done)


def unedited(folder: Path, pages: list[Path]) -> list[Path]:
    """Those of these pages that are as `copy_book` wrote them in this folder."""
    record = _read_record(folder)
    return [
        page
        for page in pages
        if digests(page)[0] in record.get(page.relative_to(folder).as_posix(), [])
    ]


def digests(path: Path) -> list[str]:
    """Running a notebook changes its outputs, and may add an empty cell. Neither is an edit."""
    whole = written = path.read_bytes()
    if path.suffix == ".ipynb":
        with suppress(ValueError, LookupError, TypeError):
            cells = [
                (cell["cell_type"], text, cell["metadata"].get("tags") or [])
                for cell in json.loads(whole)["cells"]
                if (text := "".join(cell["source"]).strip())
            ]
            written = json.dumps(cells).encode()
    return [sha256(data).hexdigest()[:16] for data in (written, whole)]


def _read_record(folder: Path) -> dict[str, list[str]]:
    record: dict[str, list[str]] = json.loads(_FIRST_RECORD.read_bytes())
    # With no record that reads, a page that differs counts as edited, and is kept.
    with suppress(FileNotFoundError, ValueError, TypeError, AttributeError):
        stored = json.loads((folder / RECORD).read_bytes())
        record |= {name: [written, whole] for name, (written, whole) in stored.items()}
    return record


def _files(root: Path) -> dict[str, Path]:
    found = (path for name in ("book", "notebooks") for path in sorted((root / name).rglob("*")))
    return {path.relative_to(root).as_posix(): path for path in found if path.is_file()}


def _pages(root: Path) -> dict[str, Path]:
    return {name: path for name, path in _files(root).items() if path.suffix in _PAGES}


def for_readers(shipped: Path) -> list[str]:
    return [name for name in _files(shipped) if not _builds_the_site(Path(name))]


def _builds_the_site(path: Path) -> bool:
    if path.parts[1] == "_static":
        return path.suffix not in _PICTURES
    is_script = path.parent == Path("book") and path.suffix == ".py"
    is_made = path.parts[1] == "locale" or path.parent == Path("book/reference/generated")
    is_played = ".jsonl" in path.suffixes
    return (
        is_script or is_made or is_played or any(part.startswith((".", "_")) for part in path.parts)
    )


def _news(done: dict[str, list[str]]) -> list[str]:
    lines = []
    if done["renewed"]:
        lines.append(translate("Files brought up to date: {count}.", count=len(done["renewed"])))
    lines += [
        translate("Removed {name}: it has left the book, and you had not edited it.", name=name)
        for name in done["removed"]
    ]
    lines += [translate("Kept {name}, which you edited.", name=name) for name in done["kept"]]
    lines += [
        translate(
            "Kept your edited {name}. To get the newer one, rename yours and run rpgkit lab again.",
            name=name,
        )
        for name in done["behind"]
    ]
    return lines
