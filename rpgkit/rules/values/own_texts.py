"""Which of a game's texts its user wrote, and which came with the ready-made characters."""

from collections.abc import Iterator, Mapping

from rpgkit.language import unnumbered
from rpgkit.rules.values.records import Character, Record


def texts_in(value: object) -> Iterator[str]:
    """Every free text of a record, however deep. Terms are not free texts."""
    if type(value) is str and value:
        yield value
    elif isinstance(value, Record | tuple):
        for part in dict(value).values() if isinstance(value, Record) else value:
            yield from texts_in(part)


def own_texts(record: Record, originals: Mapping[str, set[str]]) -> set[str]:
    """The texts of a sheet or a scene that did not come from the `originals`, given by name.

    A character comes from an original if it bears its name or, once renamed, two of its texts.
    """
    own, inherited, people = set(), set(), set()
    for who in _characters_in(record):
        name, held = unnumbered(who.name), set(texts_in(who))
        sources = [
            texts for known, texts in originals.items() if known == name or len(texts & held) > 1
        ]
        theirs = {text for text in held if any(unnumbered(text) in texts for texts in sources)}
        inherited |= theirs
        people |= theirs & {who.name}
        own |= held - theirs
    # A name on another's sheet is a reference, and so is a sheet's text elsewhere in the scene.
    return (own - people) | (set(texts_in(record)) - inherited)


def _characters_in(value: object) -> Iterator[Character]:
    if isinstance(value, Character):
        yield value
    elif isinstance(value, Record | tuple):
        for part in dict(value).values() if isinstance(value, Record) else value:
            yield from _characters_in(part)
