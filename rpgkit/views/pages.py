"""Whatever displays, as a page of its own on disk."""

from rpgkit.errors import RpgkitError, shown
from rpgkit.play.storage import files
from rpgkit.rules import Character, Document, PreparedScene, System
from rpgkit.views.describe import describe, house_rules_of, speaking_of
from rpgkit.views.drawing.blocks import Block, Heading
from rpgkit.views.drawing.html import to_page
from rpgkit.views.rulebook.documents import describe_in_full
from rpgkit.views.rulebook.whole import describe_whole

# Every page that rpgkit has ever written has this line near its top.
_OUR_MARK = b"\n@page { size: A4; margin: 15mm }"
_TOP = 10_000


def save_page(record: object, path: files.AnyPath) -> None:
    """Write a character, a scene, a map or anything else that displays as an HTML page.

    A System gives all its rules, with their odds.

    It prints on A4. It replaces no file but an earlier page of rpgkit's.

    >>> from tempfile import TemporaryDirectory
    >>> from rpgkit import System
    >>> hero = System(id="tale", title="A tale", chapters=[]).new_character("Ada")
    >>> with TemporaryDirectory() as folder:
    ...     save_page(hero, f"{folder}/hero.html")
    """
    record = getattr(record, "SYSTEM", record)
    if not hasattr(record, "_repr_mimebundle_"):
        raise RpgkitError("{value} has no page to save.", value=shown(record))
    with files.about(path):
        if files.located(path).suffix.lower() not in (".html", ".htm"):
            raise RpgkitError("a page is written to a name that ends in .html.")
    write_page(record, path)


def in_full(record: object) -> list[Block]:
    if isinstance(record, Character | Document | PreparedScene):
        with speaking_of(record), house_rules_of(record):
            return describe_in_full(record)
    return describe_whole(record) if isinstance(record, System) else describe(record)


def write_page(record: object, path: files.AnyPath) -> None:
    file, blocks = files.located(path), in_full(record)
    title = next((block.text for block in blocks if isinstance(block, Heading)), file.stem)
    with files.about(path), speaking_of(record):
        if file.exists():
            with file.open("rb") as old:
                if (top := old.read(_TOP)) and _OUR_MARK not in top:
                    raise RpgkitError(
                        "the page would replace a file that is not one of rpgkit's pages. "
                        "Choose another name."
                    )
        files.write_whole(file, to_page(blocks, title).encode())
