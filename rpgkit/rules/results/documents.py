"""What a game master prepares and keeps apart from any one game, such as a map."""

from collections.abc import Sequence

from rpgkit.display import Displayed
from rpgkit.rules.results.diagrams import Diagram
from rpgkit.rules.results.reports import Report
from rpgkit.rules.values.records import Record


class Document(Displayed, Record):
    """A record with a file and a printed page of its own. A scene holds one in a field, which
    the system lists in `documents`.

    >>> Document(name="The marches").page()
    ()
    """

    name: str

    def overview(self) -> Sequence[Report | Diagram]:
        """What a notebook shows."""
        return ()

    def page(self) -> Sequence[Report | Diagram]:
        """What is printed."""
        return self.overview()
