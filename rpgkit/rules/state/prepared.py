"""A scene that is written before the evening, and started in one move."""

from collections.abc import Sequence
from typing import Annotated, Any

from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError
from rpgkit.rules.state.scenes import Scene
from rpgkit.rules.values.hints import Prose
from rpgkit.rules.values.records import Character, Record, fields_of


class PreparedScene(Displayed, Record):
    """A title, a text to read aloud, private notes, a cast, and the system's own pieces.

    `System.prepare` makes one, and `rpgkit.save` and `rpgkit.load` keep it in a file.
    """

    title: str
    read_aloud: Annotated[str, Prose()] = ""
    notes: Annotated[str, Prose()] = ""
    cast: tuple[Character, ...] = ()

    def check(self) -> None:
        if not self.title:
            raise RpgkitError("A prepared scene needs a title.")

    @property
    def pieces(self) -> dict[str, Any]:
        """What it puts on the table, by the scene's field."""
        fields = fields_of(type(self))
        own = (name for name in fields if name not in fields_of(PreparedScene))
        return {n: getattr(self, n) for n in own if getattr(self, n) != fields[n].default}


def prepared_kind(
    character: type[Character], scene: type[Scene], pieces: Sequence[str]
) -> type[PreparedScene]:
    """The prepared scenes of one system."""
    declared = {name: scene.model_fields[name].rebuild_annotation() for name in pieces}
    body = {
        "__module__": scene.__module__,
        "__annotations__": {"cast": tuple[character, ...], **declared},  # type: ignore[valid-type]
        "cast": (),
        **{name: fields_of(scene)[name].default for name in pieces},
    }
    return type("PreparedScene", (PreparedScene,), body)
