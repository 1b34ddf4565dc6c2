"""The state of a game."""

from typing import Annotated, Any, ClassVar, Self

from rpgkit.rules.values import kinds
from rpgkit.rules.values.hints import Refers, Unlisted
from rpgkit.rules.values.kinds import Context
from rpgkit.rules.values.records import Character, Record
from rpgkit.rules.values.sides import Side

Someone = Annotated[str, Refers("characters")]


class Scene(Record):
    """The state of a game: its characters, and whatever a system adds."""

    # The rules that a variant replaces, each with its replacement.
    replaced: ClassVar[tuple[tuple[Any, Any], ...]] = ()

    characters: tuple[Character, ...] = ()

    def __getitem__(self, name: str) -> Any:
        for character in self.characters:
            if character.name == name:
                return character
        return kinds.Person(Character).parse(name, Context(self, self.characters))

    def why_out(self, person: Any) -> str:
        """Why someone is out of the action, or "" if they stand. Override it: those who are out
        then neither make, receive nor help a move, unless it says `EvenIfOut`."""
        return ""

    def edited(self, before: Any, after: Any) -> Self:
        """The scene once a sheet is edited by hand. Override it if the table should follow."""
        return self

    def opponents_of(self, who: Character) -> list[Any]:
        """Those of the other side who stand, by name. For someone of no side, all the others."""
        side = who.allegiance
        others = (
            other
            for other in self.characters
            if other.name != who.name and (side is Side.NEITHER or side.opposes(other.allegiance))
        )
        return sorted((o for o in others if not self.why_out(o)), key=lambda other: other.name)

    def faced_by(self, name: str) -> str:
        """Someone's standing opponent. Only a `SceneWithOpponents` remembers one."""
        return ""

    def having(self, *updated: Character) -> Self:
        """The scene with these characters in place of those of the same names."""
        cast, alike = list(self.characters), True
        by_name = {character.name: character for character in updated}
        for place, old in enumerate(self.characters):
            if (new := by_name.get(old.name, old)) is not old:
                cast[place], alike = new, alike and isinstance(new, type(old))
        if not alike:
            return self.changed(characters=cast)
        scene = self.unchecked({"characters": tuple(cast)})
        scene.check()
        return scene


class Facing(Record):
    who: Someone
    opponent: Someone


class SceneWithOpponents(Scene):
    """A scene that remembers who faces whom: each move against someone `Opposed` says so.

    >>> SceneWithOpponents().faced_by("Ada")
    ''
    """

    facing: Annotated[tuple[Facing, ...], Unlisted()] = ()

    def faced_by(self, name: str) -> str:
        return next((pair.opponent for pair in self.facing if pair.who == name), "")

    def confronting(self, name: str, opponent: str) -> Self:
        """The scene once one has turned on another, who turns to them unless already engaged."""
        before = {pair.who: pair.opponent for pair in self.facing}
        faced = before | {name: opponent}
        if opponent not in before or self.why_out(self[before[opponent]]):
            faced[opponent] = name
        if faced == before:
            return self
        kept = {pair.who: pair for pair in self.facing if pair.opponent == faced[pair.who]}
        pairs = (kept.get(who) or Facing(who=who, opponent=faced[who]) for who in faced)
        return self.unchecked({"facing": tuple(pairs)})
