"""The moves that every game has: edits and overrides, which can be undone like any other."""

from typing import Annotated, Any

from rpgkit.rules import Character, Prose, Scene, rule


@rule
def edit(scene: Scene, who: Character, field: str, value: Any) -> Scene:
    """Change one field of a character's sheet."""
    edited = who.changed(**{field: value})
    if edited.name != who.name:
        scene = scene.renaming(who.name, edited.name)
    return scene.changed(characters=[edited if c.name == who.name else c for c in scene.characters])


@rule
def override(scene: Scene, field: str, value: Any) -> Scene:
    """Change one thing on the table, whatever the rules say."""
    return scene.changed(**{field: value})


@rule
def add_character(scene: Scene, character: Any) -> Scene:
    """Bring a character into the game."""
    return scene.changed(characters=[*scene.characters, character])


@rule
def remove_character(scene: Scene, who: Character) -> Scene:
    """Take a character out of the game."""
    return scene.changed(characters=[c for c in scene.characters if c is not who])


@rule
def note(scene: Scene, text: Annotated[str, Prose()]) -> Scene:
    """Write a few words in the journal."""
    return scene


EDITS = {move.id: move for move in (edit, override, add_character, remove_character, note)}
