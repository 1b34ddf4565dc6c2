"""What no site may hold: saved games, with the game master's secrets, and their side files."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

# A game is told by its look, since one that is spoilt, newer or of another system will not open.
_ENOUGH = 1_000_000
_OPENS = re.compile(rb'[^\w"]*\{\s*"')
_HEADER = [re.compile(rb'"format"\s*:'), re.compile(rb'"system"\s*:'), re.compile(rb'"start"\s*:')]
_MOVE = re.compile(rb'^\{"move": ?"[^"]*", ?"arguments":', re.MULTILINE)
# These may quote a game, to explain its format.
_PAGES = (".ipynb", ".md", ".rst", ".py", ".po", ".html")
_SIDE_FILE = re.compile(r"\.(torn|format-\d+|before-\w+|lock|tmp)$|\.jsonl[^/]")


def is_game(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(_ENOUGH).replace(b"\0", b"")  # The zeros are UTF-16's.
    if _OPENS.match(start) and all(key.search(start) for key in _HEADER):
        return b'"cell_type"' not in start or path.suffix != ".ipynb"
    return not {*path.suffixes} & {*_PAGES} and bool(_MOVE.search(start))


def private_in(folder: Path) -> set[str]:
    """The names, in one folder, of the games and of the files that go with them."""
    paths = [path for path in folder.iterdir() if not path.is_dir()]
    games = [path for path in paths if is_game(path)]
    return {
        path.name
        for path in paths
        if _SIDE_FILE.search(path.name)
        or any(_is_named_after(game, path.name) for game in games)
        or (path.is_symlink() and _leads_to_one(path))
    }


def _is_named_after(game: Path, name: str) -> bool:
    # Editors put these marks before the name of their own copy.
    if name.lstrip(".#~$").startswith(game.name.lstrip(".#~$") or game.name):
        return True
    return bool(re.fullmatch(rf"{re.escape(game.stem)}-\d+{re.escape(game.suffix)}", name))


def _leads_to_one(link: Path) -> bool:
    target = Path(os.path.realpath(link))
    games = filter(is_game, target.parent.glob("*"))
    return bool(_SIDE_FILE.search(target.name)) or any(
        _is_named_after(game, target.name) for game in games
    )


def is_private(path: Path) -> bool:
    return path.is_file() and path.name in private_in(path.parent)


def private_under(root: Path) -> Iterator[Path]:
    for folder, inside, _ in os.walk(root, followlinks=True):
        inside[:] = sorted(name for name in inside if name != "_build" and name[0] != ".")
        yield from (Path(folder, name) for name in sorted(private_in(Path(folder))))


def remove_private(copy: Path) -> None:
    """Clear a folder that the build has just made, and that holds only copies."""
    for folder, _, _ in os.walk(copy):
        for name in private_in(Path(folder)):
            Path(folder, name).unlink()
