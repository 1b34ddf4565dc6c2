"""What the seats' server sends, and what it refuses. It listens on loopback."""

import json
import shutil
import socket
import subprocess
import sys
from http.client import HTTPConnection
from random import Random

import pytest
import websocket

from rpgkit import Game, RpgkitError
from rpgkit.chance.results.rolls import Thrower
from rpgkit.rules import Public
from rpgkit.rules.values.records import fields_of
from rpgkit.widgets.live import work
from rpgkit.widgets.seats import server
from rpgkit.widgets.seats.page import SeatPage
from rpgkit.widgets.table import GameTable
from tests.outside_table import ADA, BANDIT, EVE, RAID, strike
from tests.seats.phones import GAMES, Phone, dial, is_closed, table_of
from tests.showing import Page

TABS = "Sheet", "Scene", "Journal", "Notes", "Play"


@pytest.fixture
def game(tmp_path):
    return Game(RAID, [ADA, EVE, BANDIT], tmp_path / "game.jsonl")


def get(seats, path, **headers):
    connection = HTTPConnection("127.0.0.1", seats.port, timeout=30)
    connection.request("GET", path, headers=headers)
    answer = connection.getresponse()
    return answer.status, answer.read()


def keep_secrets(game, heroes, number):
    system = game.system
    model = (system.opponents or system.ready_made)[-1]
    game.add(model.changed(name=f"Lurker {number}"), secret=True)
    game.note("The lurker waits")
    for name, field in fields_of(system.character).items():
        if field.private and type(getattr(game[heroes[0]], name)) is str:
            game.edit(heroes[0], name, f"Lurker {number} knows")


def look_at_everything(phone):
    for tab in TABS:
        phone.press(tab, "nav")
    phone.press("Every move")
    for move in {
        button["data-do"]: button for button in phone.part().select(".moves button")
    }.values():
        phone._act(move)
        assert 'class="card move"' in phone.reply["html"]


@pytest.mark.parametrize("system", GAMES)
def test_twins_send_a_seat_the_same_bytes(system, serve, monkeypatch):
    monkeypatch.setattr(work, "PATIENCE", 60)  # Or the first odds, being slower, would come apart.
    unseeded = Thrower.__init__
    monkeypatch.setattr(Thrower, "__init__", lambda self, seed=None: unseeded(self, seed or 1))

    def sent(has_secrets):
        game, heroes = table_of(system)
        first, second = map(Phone, map(serve(game).links.get, heroes[:2]))
        for number in range(3):
            if has_secrets:
                keep_secrets(game, heroes, number)
                game.edit(heroes[2], "name", f"Lurker in disguise {number}", secret=True)
                heroes[2] = f"Lurker in disguise {number}"
            first._act(first.part().select(".offered > .moves button")[number])
            for choice in first.part().select(".move [role=radiogroup]:not(:has([checked]))"):
                first._act(radio := choice.select("input")[0], value=json.loads(radio["value"]))
            first.press("Propose")
            for asked in game.proposals:
                asked.approve()
            first.look().press("Cancel") if first.look().part(".move") else None
        look_at_everything(first)
        assert any(entry.seat for entry in game.journal)
        return first.received, second.look().received

    plain, secretive = sent(False), sent(True)
    assert "Lurker" not in str(secretive)
    assert plain == secretive


@pytest.mark.parametrize("system", ["dune", "fucube", "galactique", "variations"])
def test_no_menu_default_or_odds_tell_of_a_foes_sheet(system):
    def shown(place):
        game, heroes = table_of(system)
        foe, other = game.scene.characters[-1], game.system.opponents[place]
        own = (n for n, f in fields_of(type(foe)).items() if not f.hint(Public) and n != "name")
        game = Game(system, [game[heroes[0]], foe.changed(**{n: getattr(other, n) for n in own})])
        look_at_everything(page := Page(game.seat(heroes[0])))
        return [part for reply in page.replies for part in _moves_in(reply)]

    assert shown(2) == shown(-1)


def test_no_odds_tell_of_a_holder_whom_the_move_does_not_name():
    game, (first, *_) = table_of("galactique")
    page, foe = Page(game.seat(first)), game.scene.characters[-1].name
    page.press("Use a skill")
    assert "%" in page.text(".odds")
    page.press("Cancel")
    game.edit(first, "held_by", foe)
    page.press("Struggle")
    assert "%" not in page.text(".move") and "what you cannot see" in page.text(".move")


def test_no_refusal_tells_that_a_foe_has_nothing():
    def shown(is_armed):
        game, (first, *_) = table_of("dune")
        foe = game.scene.characters[-1]
        game = Game("dune", [game[first], foe.changed(assets=foe.assets * is_armed)])
        page = Page(game.seat(first))
        page.press("Target an asset")
        page.press("Propose")
        assert game.proposals and Page(game).part(".requests")
        return [reply.get("html") for reply in page.replies]

    assert shown(True) == shown(False)


def _moves_in(reply):
    return reply.get("html", "").split('<section class="card move"')[1:]


def test_a_seat_is_refused_every_command_of_the_table_and_any_malformed_one(game, serve):
    game.seat("Eve").propose(strike).allow()
    game.play("rest", who="Ada")
    links, random = serve(game).links, Random(1)
    phone, before = Phone(links["Ada"]), game.path.read_bytes()
    seat = SeatPage(game, game.seating.chair_of("Ada"))
    addresses = sorted(
        {
            (n, c)
            for root in (GameTable(game), seat)
            for n, p in root.parts.items()
            for c in p.commands
        }
    )
    values = [
        None,
        True,
        0,
        -1,
        10**30,
        "",
        "Eve",
        "Bandit",
        "set",
        ["modifier"],
        ["who"],
        {},
        [[]],
    ]
    assert len(addresses) > 100
    for part, action in addresses:
        for count in range(4):
            message = {"do": [part, action, *random.choices(values, k=count)]}
            message |= random.choice([{}, {"saw": "0"}, {"value": random.choice(values)}])
            phone.send(message)
            if part not in seat.parts or action not in seat.parts[part].commands:
                assert phone.part(".foot .note"), message
    for malformed in ({"do": 3}, {"do": []}, {"do": [[], {}]}, {"do": ["root", "tab"], "file": {}}):
        phone.send(malformed)
        assert phone.part(".foot .note")
    assert game.path.read_bytes() == before and "Traceback" not in str(phone.received)


def test_a_seat_chooses_nothing_that_is_anothers(game, serve):
    phone = Phone(serve(game).links["Ada"])
    phone.press("Strike")
    for path, value in ("who", "Eve"), ("modifier", 3), ("guard", 0), ("seed", 1), ("luck", 3):
        phone.send({"do": ["move", "change", "set", [path]], "value": value})
        assert phone.part(".foot .note")
        desk = phone.reply["desk"]["holds"]
        desk["move"]["chosen"] = [[[path], value]]
        phone.send({"do": ["root", "resume", desk]})
    phone.send({"do": ["root", "who", "Eve"]})
    phone.press("Propose")
    assert game.proposals[0].line["arguments"] == {"who": "Ada", "target": "Bandit"}


def test_a_message_sent_twice_counts_once_even_after_a_restart(game, serve):
    seats = serve(game)
    game.seating.plan.routine = ["rest"]
    game.seating.save()
    phone = Phone(seats.links["Ada"])
    phone.press("Rest")
    opening = phone.last
    phone.press("Propose")
    sending = phone.last
    for line in (phone, Phone(serve(again := Game.open(game.path)).links["Ada"])):
        line.send({**opening, "id": f"anew {id(line)}"})
        line.send(sending)
    assert len(Game.open(game.path).journal) == 1 and not again.proposals


def test_a_link_is_good_for_one_seat_until_it_is_taken_back(game, serve):
    seats = serve(game)
    link, master = seats.links["Ada"], Page(game)
    phone = Phone(link)
    master.press("Seats (1)")
    assert "Ada Here" in master.text(".chairs") and "Eve Free" in master.text(".chairs")
    master.press("Take the seat back")
    assert "no longer good" in phone.socket.recv() and is_closed(phone.socket)
    for wrong in (link, link[:-1], link.partition("#")[0] + "#x"):
        assert dial(wrong).recv() == ""
    assert "Ada" in Phone(seats.links["Ada"]).text("h1") and game.seating.seated == {"Ada"}
    key = seats.links["Ada"].partition("#")[2].encode()
    assert not any(key in file.read_bytes() for file in game.path.parent.iterdir())
    assert (game.path.parent / ".game.jsonl.seats").stat().st_mode & 0o077 == 0


def test_a_seat_can_hold_several_and_follows_a_new_name(game, serve):
    seats, master = serve(game), Page(game)
    master.press("Seats (0)")
    master.type("Also plays…", "Ada", ".chair:last-of-type")
    game.edit("Ada", "name", "Zed")
    phone = Phone(seats.links["Eve"])
    phone.press("Zed")
    assert phone.text("h1") == "Zed" and game.seating.seated == {"Eve", "Zed"}
    game.edit("Zed", "bandit", True)
    assert phone.look().text("h1") == "Eve"


def test_it_serves_only_a_seats_page_and_only_to_its_own_host_and_origin(game, serve):
    seats = serve(game)
    link = seats.links["Ada"]
    pages = [
        get(seats, path)
        for path in ("/", "/static/style.css", "/static/view.js", "/static/page.js")
    ]
    first_load = sum(len(body) for _, body in pages) + len(Phone(link).received[0])
    assert {status for status, _ in pages} == {200} and first_load < 300_000
    for path in ("/table", "/static/page.html", "/static/../table.py", "/game.jsonl"):
        assert get(seats, path)[0] == 404
    assert get(seats, "/", Host="elsewhere.example")[0] == 403
    for options in (
        {"origin": "http://elsewhere.example"},
        {"suppress_origin": True},
        {"host": "a.example"},
    ):
        with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
            dial(link, **options)
    with pytest.raises(RpgkitError, match="open already"):
        serve(game)


def test_past_a_limit_a_phone_is_cut_off_and_the_others_play_on(game, serve, monkeypatch):
    links = serve(game).links
    for frame in ("x" * (server.LARGEST_MESSAGE + 1), "{", "[" * 5000, "3", '{"id": []}'):
        (line := dial(links["Ada"])).send(frame)
        assert is_closed(line)
    lines = [dial(links["Ada"]) for _ in range(server.PAGES_A_SEAT + 1)]
    assert is_closed(lines[0])
    monkeypatch.setattr(server, "MESSAGES_AT_ONCE", 5)
    monkeypatch.setattr(server, "MESSAGES_A_SECOND", 0)
    for _ in range(6):
        lines[-1].send('{"ping": true}')
    assert is_closed(lines[-1]) and Phone(links["Eve"]).text("h1") == "Eve"
    monkeypatch.setattr(server, "MOST_CONNECTIONS", 1)
    with socket.create_connection(lines[1].sock.getpeername(), timeout=30) as one_more:
        assert one_more.recv(1) == b""


def test_a_phone_that_reads_nothing_holds_nobody_up(game, serve):
    links = serve(game).links
    silent, eve = dial(links["Ada"]), Phone(links["Eve"])
    silent.send('{"do": ["root", "tab", "journal"]}')
    for number in range(60):
        game.note(f"{number} " + "word " * 3000, secret=False)
    assert "59 word" in eve.look().text()


IN_A_NETWORK_OF_ITS_OWN = """
ip link set lo up && ip link add near type veth peer name far &&
ip address add 192.168.77.1/24 dev near && ip link set near up && ip link set far up && exec "$@"
"""
PROBE = """
import socket, sys
from pathlib import Path
from rpgkit import Game
from tests.browser.driving import serving
from tests.seats.phones import Phone

def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("192.168.77.1", port)) == 0

folder = Path(sys.argv[1])
with serving(folder, "play", "dune") as table:
    assert not answers(table.port) and not answers(table.port + 1)
with serving(folder, "play", "dune", "--lan") as table:
    key = Game.open(folder / "dune-game.jsonl").seating.chair_of("Idris Varn").key
    assert not answers(table.port)
    assert Phone(f"http://192.168.77.1:{table.port + 1}/#{key}").text("h1") == "Idris Varn"
assert key not in (folder / ".jupyter" / "server.log").read_text()
"""


@pytest.mark.slow
def test_with_lan_only_the_seats_listen_on_the_network(tmp_path):
    apart = ["unshare", "--map-root-user", "--net", "sh", "-c", IN_A_NETWORK_OF_ITS_OWN, "sh"]
    if not shutil.which("unshare") or subprocess.run([*apart, "true"], check=False).returncode:
        pytest.skip("This machine cannot make a network namespace.")
    subprocess.run([*apart, sys.executable, "-c", PROBE, str(tmp_path)], check=True)
