"""A handout's picture. It is kept in the game's file, as a data address."""

import re
from base64 import b64encode
from functools import lru_cache

from rpgkit.errors import RpgkitError
from rpgkit.play.storage import files

LARGEST_PICTURE = 5_000_000
# As they are stored. The rest of a game's file is left for its moves.
ALL_PICTURES = 60_000_000
# An SVG is left out, since it may hold a script.
_BEGINS = {
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"(?s)RIFF....WEBP",
}
_ADDRESS = re.compile(rf"data:image/({'|'.join(_BEGINS)});base64,[A-Za-z0-9+/=]+")


def address_of(picture: files.AnyPath | bytes) -> str:
    if not isinstance(picture, bytes):
        with files.about(files.located(picture).name):
            return address_of(files.read_bytes(picture, LARGEST_PICTURE))
    files.within_size(picture, LARGEST_PICTURE)
    for kind, beginning in _BEGINS.items():
        if re.match(beginning, picture):
            return f"data:image/{kind};base64,{b64encode(picture).decode()}"
    raise RpgkitError("this is not a PNG, JPEG, GIF or WebP picture.")


def is_picture(stored: object) -> bool:
    """A game may come from anyone, and must not make a page fetch anything."""
    return isinstance(stored, str) and _is_address(stored)


@lru_cache(maxsize=64)
def _is_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text))
