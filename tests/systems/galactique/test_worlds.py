import os
import subprocess
import sys
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rpgkit
from rpgkit import Game, RpgkitError, load, save, save_page
from rpgkit.systems import galactique as g
from tests.showing import text

FIXTURE = Path(__file__).parents[2] / "fixtures" / "format-1" / "galactique-sector.toml"
TENS = [a + b - 2 for a, b in product(range(1, 7), repeat=2)]


def outcome(chance, *faces):
    return chance.roll(faces=faces).outcome


def world(name, column, row, tech_level):
    return {
        "name": name,
        "column": column,
        "row": row,
        "life": "intelligent",
        "tech_level": tech_level,
    }


def test_earth():
    earth = outcome(g.planet(), 4, 4, 4, 5)
    assert (earth.kilometres, earth.gravity, earth.atmosphere) == (12_000, 1, 42)
    assert [g.population(6, level).people for level in (3, 4, 5)] == [10**9, 10**10, 10**7]
    assert [g.strength_under_gravity(8, size) for size in (3, 6, 9)] == [16, 8, 5]


def test_stars_and_life():
    shares = [g.star(density).odds("sun")[True] for density in ("rim", "average", "core")]
    assert shares == [Fraction(1, 3), Fraction(1, 2), Fraction(2, 3)]
    assert g.star().odds("planets").at_least(3) == Fraction(1, 4)
    assert [g.life(air).odds().of("intelligent") * 3 for air in (0, 1, 80, 81)] == [0, 1, 1, 0]


def test_animals():
    assert outcome(g.animal(), 3, 5, 4, 4, 2, 3) == ("carnivore", "air", 11, 5, "plant", 6)
    assert [g.animal(o).odds("movement").of("land") * 6 for o in (7, 8, 10)] == [2, 1, 0]
    assert outcome(g.encounter_count("mountain", True, 6), 6) == 2
    assert (g.territory(10), g.territory(2000)) == (100, 20_000)


def test_peoples():
    assert g.alien_characteristics(3, 6, 4) == (9, 4, 6, 7, 5)
    assert outcome(g.species(3), 6, 2, 2, 3, 4) == ("human", 9, 4, 6, 7, 5)
    assert outcome(g.civilisation(1), 1, 1, 1).regime == "anarchy"
    assert outcome(g.civilisation(6), 1, 1, 6).regime == "imperialism"
    assert (g.armament(4), g.armament(4, "hostile")) == ((4, 3, 2, 4), (5, 4, 1, 4))
    assert [g.port(level) for level in range(3, 7)] == [
        "none",
        "by_permit",
        "spacefield",
        "starport",
    ]
    assert (g.local_law("amicale"), g.favoured_characteristic("navyborg")) == ("fine", "dexterity")


def test_rarity_against_counting():
    alive = Fraction(sum(0 < size * oceans <= 80 for size, oceans in product(TENS, TENS)), 36**2)
    assert g.rarity(life="animal").chance.fraction == alive * Fraction(2, 3)
    assert g.rarity(regime="anarchy").chance.fraction == alive / 3 / 6 / 6
    assert g.rarity(appearance="human").chance.fraction == alive / 3 * Fraction(
        2 + Fraction(4, 6), 6
    )
    assert g.rarity(6, 7, tech_level=4).exactly == str(Fraction(5 * 4, 36 * 36 * 3 * 6))
    assert g.rarity(0, life="animal").one_in is None


def test_a_seed_gives_the_same_sector_in_every_process():
    code = "from rpgkit.systems import galactique as g; print(g.sector(7).model_dump_json())"
    for hashing in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": hashing}
        printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
        assert printed.strip() == g.sector(7).model_dump_json()
    assert g.sector(8).worlds != g.sector(7).worlds


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.sampled_from(["rim", "average", "core"]))
def test_every_rolled_world_is_one_that_the_dice_can_give(seed, density):
    sector = g.sector(seed, density)
    squares = [(place.column, place.row) for place in (*sector.worlds, *sector.suns)]
    assert len(set(squares)) == len(squares)
    for found in sector.worlds:
        assert "1 world in" in sector.card(found.name).rows[-1][1]
        assert all(1 <= a.build - a.diet_die <= 6 for a in found.animals)


def test_sectors_follow_the_odds():
    worlds = [found for seed in range(20) for found in g.sector(seed).worlds]
    assert abs(len(worlds) - 500) < 5 * 19.4
    assert abs(sum(found.size for found in worlds) / len(worlds) - 5) < 0.55


def test_routes_and_letters():
    places = (
        ("Far", 10, 10, 6),
        ("Hub", 1, 2, 6),
        ("Mid", 5, 1, 6),
        ("Post", 8, 8, 5),
        ("X", 2, 2, 4),
    )
    sector = g.Sector(name="Test", worlds=[world(*place) for place in places])
    routes = {frozenset(end.name for end in route) for route in sector.routes}
    pairs = ("Far", "Hub"), ("Far", "Mid"), ("Hub", "Mid"), ("Post", "Far")
    assert routes == set(map(frozenset, pairs))
    assert [found.name for found in sector.lettered.values()] == ["Mid", "Hub", "X", "Post", "Far"]
    assert sector.chart().grid == (10, 10)
    with pytest.raises(RpgkitError, match="share a square"):
        g.Sector(name="Test", worlds=[world("A", 1, 1, 1), world("B", 1, 1, 1)])


def test_any_value_is_rerolled_or_set_alone():
    game = Game(g)
    game.play(g.chart_sector, number=7)
    start = game.scene.sector
    name = next(found.name for found in start.worlds if found.has_aliens)
    game.play(g.change_world, world=name, trait="size", faces=[6, 6])
    game.play(g.change_world, world=name, trait="regime", value="Théocratie")
    game.play(g.change_world, world=name, trait="animals.6.strength", faces=[1, 1])
    game.play(g.change_world, world=name, trait="resources.1", value="Robots")
    game.play(g.describe_world, world=name, name="Home")
    old = start[name]
    assert game.scene.sector["Home"] == old.changed(
        name="Home",
        size=10,
        regime="theocracy",
        animals=[*old.animals[:5], old.animals[5].changed(strength=8)],
        resources=["Robots", *old.resources[1:]],
    )
    with pytest.raises(RpgkitError, match="11"):
        game.play(g.change_world, world="Home", trait="size", value=11)


def test_a_click_on_the_map_shows_a_card():
    game = Game(g)
    game.play(g.chart_sector, number=7)
    offer = g.SYSTEM.board[-1].items[0].value(game.scene).places[3].opens
    shown = text(game.panel(offer.rule, **offer.arguments))
    assert f"D · {game.scene.sector.lettered['D'].name}" in shown and "1 world in" in shown


def test_a_sector_saves_and_keeps_comments(tmp_path):
    path, sector = tmp_path / "sector.toml", g.sector(3, "rim", "Marches d'Épsilon")
    save(sector, path)
    assert load(path) == sector
    path.write_bytes(path.read_bytes().replace(b"[[worlds]]", b"[[worlds]] # Mine", 1))
    edited = sector.changed(worlds=[sector.worlds[0].changed(size=1), *sector.worlds[1:-1]])
    save(edited, path)
    assert load(path) == edited and b"# Mine" in path.read_bytes()


def test_the_stored_sector_opens():
    sector = load(FIXTURE)
    assert (sector.name, len(sector.worlds), len(sector.routes)) == ("Marches d'Épsilon", 3, 1)
    assert (sector["Véga"].regime, sector["Véga"].animals[0].strength) == ("oligarchy", 12)


@pytest.mark.parametrize(
    ("encoding", "ending"), [("utf-8-sig", "\r"), ("utf-16", "\n"), ("cp1252", "\r\n")]
)
def test_a_sector_typed_in_french(tmp_path, encoding, ending):
    lines = (
        'Format = "1"\nsystem = "Galactique"\ndocument = "Secteur"\nNom = "Été"\n[[Mondes]]\n'
        'nom = " Véga "\ncolonne = "3"\nLIGNE = 4.0\n'
        'vie = "intelligente"\npolitique = "theocratie"\n'
    )
    (path := tmp_path / "s.toml").write_bytes(lines.replace("\n", ending).encode(encoding))
    vega = world("Véga", 3, 4, 1) | {"regime": "theocracy"}
    assert load(path) == g.Sector(name="Été", worlds=[vega])
    save(changed := g.Sector(name="Été", worlds=[vega | {"column": 5}]), path)
    assert load(path) == changed


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("format = 1", "format = 2", "has format 2"),
        ("size = 6", "size = 60", "worlds: item 1: size"),
        ("size = 6", "sise = 6", "Did you mean size"),
        ("[[worlds]]", "[[worlds]]\n#" + "x" * 200_000, "too large"),
    ],
    ids=range(4),
)
def test_a_bad_sector_is_refused_and_left_alone(tmp_path, old, new, problem):
    data = FIXTURE.read_text(encoding="utf-8").replace(old, new, 1).encode()
    (path := tmp_path / "s.toml").write_bytes(data)
    for attempt in (lambda: load(path), lambda: save(g.Sector(name="Other"), path)):
        with pytest.raises(RpgkitError, match=problem):
            attempt()
    assert path.read_bytes() == data


def test_a_sector_and_a_character_never_replace_each_other(tmp_path):
    kept = g.SYSTEM.ready_made[0], g.Sector(name="Rim")
    for number, (first, second) in enumerate([kept, kept[::-1]]):
        save(first, path := tmp_path / f"{number}.toml")
        with pytest.raises(RpgkitError):
            save(second, path)
        assert load(path) == first


def test_the_page_holds_every_card_and_names_stay_text(tmp_path):
    name = "<img src=x onerror=alert(1)>"
    sector = g.Sector(name=name, worlds=[world(name, 1, 1, 6), world("{Tor}", 2, 2, 2)])
    save_page(sector, tmp_path / "s.html")
    page = (tmp_path / "s.html").read_text(encoding="utf-8")
    assert name not in page and "A · &lt;img" in page and "B · {Tor}" in page
    rpgkit.set_language("fr")
    assert "Colonie humaine" in text(sector.card(name))


def test_a_game_takes_a_stored_sector_and_saves_it_again(tmp_path):
    game = Game(g)
    game.override("sector", load(FIXTURE))
    rpgkit.save(game.scene.sector, path := tmp_path / "again.toml")
    assert 'regime = "oligarchy"' in path.read_text(encoding="utf-8")
    assert load(path) == load(FIXTURE)
    game.undo()
    assert game.scene.sector is None


def test_what_the_text_says_of_the_missing_tables():
    assert g.technology().odds("human_colony")[True] == Fraction(1, 3)
    assert (g.air(0).air, g.air(81).air) == ("No air", "Toxic")
    assert (g.physique(2).length, g.physique(12).weight) == ("< 10 cm", "> 3 t")
    assert [len(g.creature_endurance(build).roll(seed=1).faces) for build in (2, 12)] == [1, 3]
    assert len(g.encounter().odds("behaviour")) == 5
