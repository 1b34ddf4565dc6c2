"""The game table, through its own controls. The browser tests add what only a browser shows."""

import json
import re
from dataclasses import replace

import pytest

from rpgkit import Game, load, save, set_language
from rpgkit.play.storage.characters import write_character
from rpgkit.rules import named
from rpgkit.systems import dune, galactique, variations
from tests.messages import SYSTEMS
from tests.showing import Page

IDRIS, ORSK = "Idris Varn", "Captain Orsk"


@pytest.fixture
def game():
    return Game(dune)


@pytest.fixture
def page(game):
    return Page(game)


def test_taps_on_a_sheet_add_up_and_do_not_outlast_the_roll(game, page):
    for tap in ("Tactics", "6 Move", "7 Justice", "Swordmaster"):
        page.press(tap, ".sheet")
    assert "More options Focus, Helped by" in page.text(".panel")
    page.press("Roll")
    page.press("Roll")
    first, second = (entry.arguments for entry in game.journal)
    assert (first["skill"], first["drive"], first["circumstances"].helped_by) == (
        "move",
        "justice",
        ("Swordmaster",),
    )
    assert (second["drive"], second["circumstances"].helped_by, second["focus"]) == (
        "justice",
        (),
        False,
    )


def test_a_panel_follows_a_renaming_and_asks_after_a_removal_or_a_defeat(game, page):
    page.press("Attack", ".actions")
    page.press(ORSK, ".panel")
    game.edit(ORSK, "name", "Colonel Orsk")
    assert page.find("Colonel Orsk", ".panel").has_attr("checked")
    for change, told in (
        (lambda: game.edit("Colonel Orsk", "defeated", True), "is defeated"),
        (lambda: game.remove("Colonel Orsk"), "Choose again"),
    ):
        change()
        moves = len(game.journal)
        page.press("Roll")
        assert told in page.text(".panel") and len(game.journal) == moves
    game.remove(IDRIS)
    page.press("Roll")
    assert "Idris Varn can no longer be chosen" in page.text(".panel")
    assert "Choose someone" in page.text(".sheet") and not any(entry.dice for entry in game.journal)


def test_a_panel_follows_a_renamed_world():
    game = Game(galactique)
    game.play(galactique.chart_sector, number=1, seed=1)
    page, sector = Page(game), game.scene.sector
    page.send({"do": ["root", "view", "board"]})
    page.send({"do": json.loads(page.part().select(".map g[data-do]")[2]["data-do"])})
    before = dict(page.surface.panel.form.values)
    worlds = [world.changed(name=f"New {world.name}") for world in sector.worlds]
    game.override("sector", sector.changed(worlds=worlds))
    after = page.surface.panel.form.values
    assert "New" in page.text(".panel") and after["world"] in (
        before["world"],
        f"New {before['world']}",
    )


def test_what_follows_a_roll_is_one_click_and_a_stale_offer_does_nothing(game, page):
    game.play(dune.attempt, who=IDRIS, faces=[20, 20])
    stale = page.find(f"Buy off a complication · {IDRIS}", ".latest")
    page._act(stale)
    page._act(stale)
    assert game.scene.threat == 2
    assert len(page.part(".latest").select(".rolled")) == 2


def test_the_journal_goes_back_to_the_first_move_and_is_searched(game, page):
    for number in range(45):
        game.note(f"Épisode {number}.")
    assert "Épisode 0." not in page.text(".journal")
    page.press("First move")
    assert "Épisode 0." in page.text(".journal")
    page.press("Search or note")
    page.type("Search the journal", "episode 17")
    assert re.findall(r"Épisode \d+", page.text(".journal")) == ["Épisode 17"]


@pytest.mark.parametrize("query", ["survive", "Survivre à la défaite", "SURVIVRE A LA DEFAITE"])
def test_search_opens_a_rule_with_its_words_and_rulings(page, query):
    page.search(query)
    assert "Once a scene" in page.text(".panel") and "does not erase the points" in page.text(
        ".panel"
    )


def test_search_finds_a_character_and_rolls_dice(game, page):
    page.search("orsk")
    assert page.text(".sheet h2") == ORSK
    page.search("10d10cs>=8")
    assert (
        len(game.journal[0].dice) == 10 and page.find("Notation", ".panel")["value"] == "10d10cs>=8"
    )


def test_tokens_move_freely_until_there_is_a_conflict_and_zones_never_overlap(game, page):
    game.override("zones", [("Yard", 0, 0), ("Hall", 0, 0, ["Yard"])])
    assert len({zone["style"] for zone in page.part().select(".zone")}) == 2
    page.press(IDRIS, ".outside")
    page.press("Yard", ".map")
    assert game[IDRIS].zone == "Yard"
    game.play(dune.start_conflict)
    page.press(IDRIS, ".map")
    page.press("Hall", ".map")
    assert game[IDRIS].zone == "Yard" and "Move an asset" in page.text(".panel h2")


def test_an_empty_menu_says_what_to_do_first(page):
    page.search("work on a task")
    page.press("Roll")
    assert "First add one" in page.text(".panel") and "None" not in page.text()


def test_the_language_belongs_to_the_game_and_changes_nothing_else(game, page):
    other = Page(Game(dune))
    page.press("3", ".panel")
    page.press("Secret")
    page.press("More")
    page.press("Français")
    page.press("Lancer")
    assert game.journal[0].secret and game.journal[0].arguments["difficulty"] == 3
    other.press("Roll")
    set_language("fr")
    game.language = "en"
    assert page.find("Roll")


def test_a_namesake_is_offered_as_a_replacement_or_a_copy(game, page):
    page.press("+ Add characters")
    page.upload("Open a sheet", "idris.toml", write_character(game[IDRIS].changed(harm=2)))
    page.press("Replace them")
    assert game[IDRIS].harm == 2 and len(game.scene.characters) == 5
    page.press("+ Add characters")
    page.type("Name", "idris varn", ".view")
    page.press("New character")
    page.press("Add a copy", ".question")
    assert game.scene.characters[-1].name == "idris varn 2"


def test_a_scene_is_written_saved_started_and_its_cast_revealed(game, page, tmp_path):
    page.press("Scenes")
    page.press("Prepare a scene")
    for label, words in (
        ("Title", "Ambush"),
        ("Read aloud", "Sand hisses."),
        ("Notes", "Zqx leads."),
    ):
        page.type(label, words, ".view")
    for _ in range(2):
        page.type("Add characters", "House trooper", ".view")
    page.press("Keep the scene")
    name, data = page.download("Download", ".view")
    (tmp_path / name).write_bytes(data)
    assert load(tmp_path / name) == game.prepared["Ambush"]
    page.press("Players' screen")
    page.press("Start")
    assert game.hidden == ("House trooper", "House trooper 2")
    assert "Sand hisses." in page.reply["players"]
    assert not re.search("Zqx|trooper", page.reply["players"])
    page.press("Reveal", ".cast")
    assert "House trooper" in page.reply["players"] and "trooper 2" not in page.reply["players"]
    page.press("More")
    page.press("Start over")
    page.press("Start over", ".question")
    assert len(game.scene.characters) == 5 and page.find("Start")


def test_a_scene_whose_title_is_taken_asks_before_it_replaces_the_other(game, page):
    game.prepare(game.system.prepare("Ambush", notes="Mine."))
    page.press("Scenes")
    page.press("Prepare a scene")
    page.type("Title", "Ambush", ".view")
    page.press("Keep the scene")
    assert game.prepared["Ambush"].notes == "Mine."
    page.press("Replace it")
    assert game.prepared["Ambush"].notes == ""


def simply_fought():
    """Dune under its simple tactics, whose odds are exact and quick."""
    combat = dune.SYSTEM.combat
    return dune.SYSTEM.variant("simple", combat=replace(combat, tactics=combat.tactics[1:]))


def test_a_prepared_scene_is_sized_up_before_it_starts():
    game = Game(simply_fought(), [named(dune.SYSTEM.ready_made, IDRIS)])
    game.prepare(game.system.prepare("Gate", cast=["Arena champion"]))
    page = Page(game)
    page.press("Is it fair?")
    assert len(game.scene.characters) == len(game.journal) == 1
    page.type("How many of another?", "Dock cutpurse")
    shown = page.text(".view")
    game.start_scene("Gate")
    assert f"{100 * float(game.forecast([IDRIS], ['Arena champion']).wins):.1f} %" in shown
    assert "2 × Dock cutpurse" in shown


def test_the_forecast_has_its_place():
    page = Page(game := Game(simply_fought()))
    for name in ("Sabeth Okoro", "Lio Tessaly"):
        game.remove(name)
    page.send({"do": ["root", "view", "sizing"]})
    exact = game.forecast([IDRIS], [ORSK, "Hired blade"]).wins
    assert f"The party wins {100 * float(exact):.1f} %" in page.text(".fair")
    page.press("Show me one")
    assert "One such fight" in page.text(".view") and len(game.journal) == 2
    page.press("Not there", "[aria-label='Idris Varn']")
    assert "someone on each side" in page.text(".view")


def test_files_go_out_and_come_back(tmp_path):
    game = Game(galactique, path=tmp_path / "g.jsonl")
    game.play(galactique.chart_sector, number=1, seed=1)
    page = Page(game)
    page.press("✓ Saved")
    _, saved = page.download("Download the game")
    _, sector = page.download("Save")
    _, table = page.download("Download CSV")
    page.upload("Load yours", "mine.csv", table.replace(b"\n3,18,18,6,8,", b"\n3,18,18,6,lots,"))
    assert "cell E35" in page.text("[role=alert]")
    page.upload("Load yours", "mine.csv", table.replace(b"\n3,18,18,6,8,", b"\n3,18,18,6,99,"))
    assert [own.file for own in game.scene.tables] == ["mine.csv"]
    page.upload("Open", "s.toml", sector.replace(game.scene.sector.name.encode(), b"Rim", 1))
    assert game.scene.sector.name == "Rim"
    page.upload("Open a game", "old.jsonl", saved)
    assert len(game.journal) == 1 and len(Game.open(tmp_path / "g-1.jsonl").journal) == 3


def test_another_program_on_the_same_file_is_followed(tmp_path):
    page = Page(Game(dune, path=tmp_path / "g.jsonl"))
    Game.open(tmp_path / "g.jsonl").note("From elsewhere")
    page.send({"ping": True})
    assert "From elsewhere" in page.text(".journal")


def test_a_hero_is_built_with_the_points_in_sight(tmp_path):
    game = Game(variations)
    page = Page(game)
    page.press("+ Add characters")
    page.press("New character")
    left = page.text(".pinned")
    page.type("Find something to add…", "vol")
    assert page.part(".sheet .found small").text
    page.press("+ Flight")
    assert [power.kind for power in game["New 1"].powers] == ["flight"]
    assert page.text(".pinned") != left
    save(game["New 1"], tmp_path / "hero.toml")
    assert page.download("Save the sheet")[1] == (tmp_path / "hero.toml").read_bytes()


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_every_sheet_reads_edits_and_opens_what_it_offers(system):
    page = Page(Game(system, [*system.ready_made, system.opponents[-1]]))
    for who in page.surface.game.scene.characters:
        page.press(who.name, ".cast")
        assert not page.part(".sheet").select("input, select, textarea")
        for tap in page.part(".sheet .scroll").select("[data-do]")[::3]:
            page._act(tap, patient=False)
        page.press("Edit", ".sheet")
        assert not page.part("[role=alert]"), page.text("[role=alert]")
    page.surface.close()
