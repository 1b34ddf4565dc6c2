import pytest

from rpgkit import open_seats
from rpgkit.widgets.seats import server


@pytest.fixture
def serve(monkeypatch):
    """Open a game's seats on loopback. A test presses faster than any thumb."""
    opened = []
    monkeypatch.setattr(server, "MESSAGES_AT_ONCE", 10**6)

    def serve(game):
        opened.append(open_seats(game, port=0))
        return opened[-1]

    yield serve
    for seats in opened:
        seats.close()
