"""Notation that other tools read in another way: how it was read here, and how to write theirs."""

from typing import NamedTuple

from rpgkit.language import translate


class Note(NamedTuple):
    kind: str
    typed: str
    other: str = ""

    @property
    def text(self) -> str:
        both = {"typed": self.typed, "other": self.other}
        match self.kind:
            case "compounds":
                return translate(
                    "{typed} adds each explosion to its die before any is kept. To keep among "
                    "the extra dice too, write {other}.",
                    **both,
                )
            case "as one":
                return translate(
                    "{typed} takes a die and its explosions as one number. To treat each extra "
                    "die apart, write {other}.",
                    **both,
                )
            case "total":
                return translate(
                    "{typed} tests the total. To count the dice that pass, write {other}.", **both
                )
            case "depth":
                return translate(
                    "{typed} explodes on the highest face, that many times at most. To "
                    "explode on that face, write {other}.",
                    **both,
                )
            case "exploded total":
                return translate(
                    "{typed} explodes on the highest face, then tests the total. To explode "
                    "on those faces, write {other}.",
                    **both,
                )
            case "unequal":
                return translate(
                    "{typed} asks whether the total differs. To explode on that face, write "
                    "{other}.",
                    **both,
                )
            case "one total":
                return translate(
                    "{typed} holds one total, which is kept or dropped whole. To choose among "
                    "dice, list each, as in {example}.",
                    typed=self.typed,
                    example="{d6, d6, d8}kh1",
                )
            case "drops":
                return translate(
                    "{typed} drops that many of the lowest dice. To add a die, write {other}.",
                    **both,
                )
            case "times":
                return translate(
                    "{typed} multiplies. To explode on that face, write {other}.", **both
                )
            case "one die":
                return translate(
                    "{typed} has that many sides. For a die of tens and a die of units, write "
                    "{other}.",
                    **both,
                )
            case "strict":
                return translate(
                    "{typed} leaves that number out. To include it, as Roll20 does, write {other}.",
                    **both,
                )
        return translate("In {typed}, a die explodes {other} times at most.", **both)
