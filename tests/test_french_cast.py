"""Ready-made characters are stored in English, and read in the current language."""

import html
import re

import pytest

from rpgkit import Game
from rpgkit.language import read_catalog, speaking
from rpgkit.rules import named
from rpgkit.systems import dune
from rpgkit.views import recap
from rpgkit.widgets.bundles import bundle
from rpgkit.widgets.table import GameTable
from tests.messages import SYSTEMS

each_system = pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)


def cast_catalog(system):
    return read_catalog(system.locale / "fr-cast.po")


def read(shown):
    with speaking("fr"):
        return bundle(shown)["text/plain"]


def english_in(text, system):
    changed = [english for english, french in cast_catalog(system).items() if english != french]
    return [english for english in changed if re.search(rf"\b{re.escape(english)}(?!\w)", text)]


@each_system
def test_every_text_of_the_cast_has_its_french(system):
    texts = set().union(*system._cast_texts.values())
    # Some free texts hold an id, which has a label of its own.
    worded = {text for text in texts if not re.fullmatch("[a-z_]+", text)}
    assert worded <= cast_catalog(system).keys() <= texts | system._table_texts


@each_system
def test_no_english_is_left_on_a_sheet_or_at_the_table(system):
    cast = [*system.ready_made, *system.opponents]
    game = Game(system, cast)
    game.language = "fr"
    table, replies = GameTable(game), []
    table.connect(replies.append)
    for who in cast:
        assert english_in(read(who), system) == []
        table.receive({"do": ["root", "choose", who.name]})
    pages = html.unescape(re.sub(r"<[^>]*>", "\n", "".join(r["html"] for r in replies)))
    assert cast_catalog(system)[cast[-1].name] in pages
    assert english_in(pages, system) == []


def test_the_journal_reads_in_french_and_stores_english():
    with speaking("fr"):
        game = Game(dune)
        game.add(named(dune.SYSTEM.opponents, "House trooper"), count=2)
        entry = game.edit("House trooper 2", "determination", 1)
        assert game["Soldat de Maison 2"].name == "House trooper 2"
        assert game["Captain Orsk"].traits == ("Mercenary",)
    assert "Soldat de Maison 2" in read(entry)
    assert "House trooper 2" in bundle(entry)["text/plain"]


def test_what_the_user_wrote_is_never_translated():
    own = dune.Character(name="Bob", assets=["Knife"], traits=["Envoy, Mentat"])
    game = Game(dune, [own, *dune.SYSTEM.ready_made])
    game.override("traits", ["Stealth 2", "Never beaten"])
    game.note("Captain Orsk, Half shield")
    assert all(text in read(game.sheet("Bob")) for text in ("Knife", "Envoy, Mentat"))
    assert "Stealth 2, Never beaten" in read(game)
    assert "Captain Orsk, Half shield" in read(game)
    assert "Capitaine Orsk" in read(game)


def test_a_renamed_character_still_reads_in_french():
    assert "Bouclier personnel" in read(dune.SYSTEM.ready_made[0].changed(name="Paul"))


def test_a_name_on_someone_elses_sheet_is_still_the_ready_made_ones():
    game = Game(dune)
    entry = game.edit("Idris Varn", "traits", ["Captain Orsk"])
    assert "Capitaine Orsk" in read(entry)


def test_stand_in_goods_read_in_french_whoever_holds_them():
    game = Game("galactique")
    game.edit("Oriane Velt", "cargo", [{"goods": "Tools"}])
    game.language = "fr"
    assert "Cargaison : + Outils" in recap(game).replace("\xa0", " ")
