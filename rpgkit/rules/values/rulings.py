"""Where rpgkit had to decide for a rulebook, or to correct it."""

from dataclasses import dataclass

from rpgkit.rules.values.terms import Term


class Source(Term):
    RULING = "ruling", "Arbitrage"
    ERRATUM = "erratum", "Erratum"
    STAND_IN = "stand_in", "Table maison", "House table"


@dataclass(frozen=True)
class Ruling:
    """A choice made where the rulebook is silent or unclear. `switch` names the parameter, if
    there is one, that turns it the other way.

    >>> Ruling("A tie goes to the active side.", switch="ties_win").source
    'ruling'
    """

    text: str
    switch: str = ""

    @property
    def source(self) -> Source:
        return Source.RULING


@dataclass(frozen=True, kw_only=True)
class Erratum(Ruling):
    """A figure that the rulebook prints, beside the right one."""

    printed: str
    exact: str

    @property
    def source(self) -> Source:
        return Source.ERRATUM


@dataclass(frozen=True)
class StandIn(Ruling):
    """Something that the source lacks, made up so that the game can be played."""

    @property
    def source(self) -> Source:
        return Source.STAND_IN
