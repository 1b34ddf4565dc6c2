"""`rpgkit site` publishes no saved game, and replaces only its own files."""

import json
from pathlib import Path

import pytest

from rpgkit import Game, RpgkitError
from rpgkit.site.building import write_pages
from rpgkit.site.destination import MANIFEST, Destination
from rpgkit.site.lite import live_files
from rpgkit.site.private import is_game

SECRET = "The butler did it"
SAVED = sorted((Path(__file__).parents[1] / "fixtures").glob("*/*-game.jsonl"))
# The real settings, less the extension that fetches MathJax.
CONF = """
extensions = ["myst_nb", "rpgkit.site.guard"]
from rpgkit.site.conf import exclude_patterns
html_extra_path = ["extra"]
def setup(app):
    app.add_config_value("live_site", "", "html")
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    played = Game("fucube", path=tmp_path_factory.mktemp("game") / "game.jsonl")
    played.note(SECRET)
    return played.path.read_text(encoding="utf-8")


def fill(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def held(folder):
    paths = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_the_games_of_every_format_are_recognised():
    assert {is_game(path) for path in SAVED} == {True}


def test_the_live_book_has_no_game_whatever_its_name_or_state(tmp_path, game):
    header, moves = game.split("\n", 1)
    private = {
        "book/evening.txt": game,
        "book/evening.txt.bak": "",
        "book/evening.txt~": "",
        "book/#evening.txt#": "",
        "book/evening-1.txt": "",
        "book/gone.jsonl.torn": SECRET,
        "book/gone.format-1": SECRET,
        "book/deep/marked": game.encode("utf-8-sig"),
        "book/deep/wide": game.encode("utf-16"),
        "book/deep/headless": "spoilt\n" + moves,
        "book/deep/page.md": game,
        "notebooks/tidied.json": json.dumps(json.loads(header), indent=2, sort_keys=True),
    }
    public = {
        "book/index.md": f"A game's file:\n```\n{game}```",
        "book/evening.md": "",
        "book/names.jsonl": '{"name": "Ada"}\n',
    }
    fill(tmp_path, private | public)
    (tmp_path / "notebooks/link").symlink_to(tmp_path / "book/evening.txt.bak")
    assert set(live_files(tmp_path)) == {tmp_path / name for name in public}


def test_no_page_brings_a_game_and_what_else_they_take_is_listed(tmp_path, game):
    public = {
        "book/index.md": "# Hi\n[Last night](a.jsonl) {download}`../b.txt` {download}`../map.txt`",
        "book/extra/robots.txt": "",
        "map.txt": "",
    }
    private = dict.fromkeys(["book/a.jsonl", "b.txt", "book/extra/c"], game)
    private |= dict.fromkeys(["book/a.jsonl.md", "book/extra/c.bak", "book/.notes.md"], SECRET)
    book = fill(tmp_path, public | private | {"book/conf.py": CONF}) / "book"
    taken = write_pages(book, book, tmp_path / "site", "fr/", "fr")
    assert taken == {tmp_path / name for name in public}
    site = held(tmp_path / "site")
    assert [name for name, data in site.items() if SECRET.encode() in data] == []
    assert b"Last night" in site["fr/index.html"]


def test_a_page_that_includes_a_game_stops_the_build(tmp_path, game):
    page = "# Hi\n```{literalinclude} a.jsonl\n```"
    book = fill(tmp_path, {"index.md": page, "a.jsonl": game, "conf.py": CONF, "extra/a": ""})
    with pytest.raises(RpgkitError, match=r"would publish the saved game .*a\.jsonl"):
        write_pages(book, book, tmp_path / "_build", "", "en")


def test_a_build_removes_what_the_last_one_left_and_nothing_else(tmp_path):
    theirs = {"CNAME": b"mine", "_static/logo.png": b"mine"}
    out = fill(tmp_path / "www", theirs)
    first = {"index.html": b"1", "live/files/old.txt": b"1", "_static/a.css": b"1"}
    second = {"index.html": b"2", "live/new.txt": b"2"}
    for number, site in enumerate([first, second]):
        Destination(out, []).receive(fill(tmp_path / str(number), site))
    assert held(out) == theirs | second | {".rpgkit-site": b"index.html\nlive/new.txt"}


def test_a_site_of_the_first_release_loses_the_games_that_it_published(tmp_path, game):
    copies = ["live/files/book/a.jsonl", "_downloads/1f/a.jsonl", "fr/_downloads/1f/a.jsonl"]
    old = {MANIFEST: "{}", "searchindex.js": "", "gone.html": "_static/pages.css", "mine.html": ""}
    out = fill(tmp_path / "www", old | dict.fromkeys(copies, game))
    Destination(out, []).receive(fill(tmp_path / "new", {"searchindex.js": "new"}))
    assert set(held(out)) == {"mine.html", "searchindex.js", ".rpgkit-site"}


@pytest.mark.parametrize("name", ["index.html", "fr", "live/concert.html", "my-game"])
def test_a_file_in_the_way_is_named_and_nothing_changes(tmp_path, game, name):
    out = fill(tmp_path / "www", {name: game if name == "my-game" else "mine"})
    before = held(out)
    site = fill(tmp_path / "new", dict.fromkeys(["a.html", "index.html", "fr/index.html"], "new"))
    with pytest.raises(RpgkitError, match=name.split("/")[0]):
        Destination(out, []).receive(site)
    assert held(out) == before


@pytest.mark.parametrize("out", ["", "mine", "mine/book", "mine/book/www", "mine/notebooks/www"])
def test_a_site_is_not_built_among_its_sources(tmp_path, out):
    with pytest.raises(RpgkitError, match="Build elsewhere"):
        Destination(tmp_path / out, [tmp_path / "mine"])
