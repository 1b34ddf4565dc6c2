"""A phone without a browser: on a real socket of loopback, driven by the labels that it shows."""

import json
from itertools import count

import websocket

from rpgkit import Game
from rpgkit.rules import Side, find_system, names
from tests.showing import Page

GAMES = "dune", "fucube", "galactique", "holobar", "variations"
_ids = count()


def table_of(system, path=None):
    """Three of the party, and one foe whom they see."""
    system = find_system(system)
    heroes = [who for who in system.ready_made if system.side_of(who) is Side.PARTY][:3]
    game = Game(system, [*heroes, *system.opponents[2:3]], path)
    return game, names(heroes)


def dial(link, **options):
    address, _, key = link.partition("#")
    options = {"origin": address.rstrip("/"), "subprotocols": ["seat", key]} | options
    url = address.replace("http", "ws") + "seat"
    return websocket.create_connection(url, timeout=60, http_no_proxy=["*"], **options)


class Phone(Page):
    """`received` holds every frame as it came, less the ids of its own messages."""

    def __init__(self, link):
        self.socket, self.replies, self.received, self.last = dial(link), [], [], None
        self.send({"hello": True})

    def send(self, message, patient=True):
        self.last = {"id": f"test {next(_ids)}", **message}
        self.socket.send(json.dumps(self.last))
        while True:
            frame = self.socket.recv()
            if not frame:
                raise ConnectionError
            self.replies.append(reply := json.loads(frame))
            self.received.append(frame.replace(self.last["id"], ""))
            if reply.get("ack") == self.last["id"]:
                break
        if patient and reply.get("busy"):
            self.send({"work": True})

    def look(self):
        self.send({"ping": True})
        return self


def is_closed(socket):
    try:
        while socket.recv():
            pass
    except (websocket.WebSocketConnectionClosedException, ConnectionError):
        pass
    return True
