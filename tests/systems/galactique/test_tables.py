"""House tables: their marks, and replacing them from a spreadsheet."""

import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

import rpgkit
from rpgkit import Chance, Game, RpgkitError, export_table, use_table
from rpgkit.play.storage.table_files import find_table, read_table
from rpgkit.rules import Table
from rpgkit.rules.calling.signatures import Nature
from rpgkit.systems import galactique as g
from tests.showing import text
from tests.systems.galactique.test_evening import on_forge

FIXTURES = Path(__file__).parents[2] / "fixtures" / "format-1"
CULTURE = find_table("galactique.culture")
CLEAN = "From,To,Culture\n2,6,warrior\n7,7,mystic\n8,12,merchant\n"


def cultures(data):
    table = read_table(CULTURE, data if isinstance(data, bytes) else data.encode(), "mine.csv")
    return [table.read(total).culture for total in range(2, 13)]


def workbook(path, *sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets:
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path.read_bytes()


def test_house_damage_grows_with_class_dice_and_total():
    damage = find_table("galactique.damage")
    for row in damage.rows:
        points = [getattr(row, kind) for kind in "abcdefgh"]
        assert points == sorted(points) and 0 < points[0] < points[-1]
        for dice, total in ((row.dice, row.low + 1), (row.dice + 1, row.low)):
            if dice <= min(total, 5) and total <= 6 * dice:
                assert all(
                    getattr(damage.read(dice, total), k) >= getattr(row, k) for k in "abcdefgh"
                )


CHOSEN = {
    "wound": {"height": "middle"},
    "rarity": {"culture": "tekno"},
    "travel": {"world": "Hub"},
    **{name: {"name": "Zed"} for name in ("add_animal", "add_alien", "add_quick_character")},
}
OF_THE_GUARD = "struggle", "break_control", "leave_prison"
# What each move needs to find on the guard's sheet.
GUARD_NEEDS = {
    "close_in": ("position", 20),
    "exchange_fire": ("position", 20),
    "strangle": ("held_by", "Brann Kessad"),
    "struggle": ("held_by", "Brann Kessad"),
    "let_go": ("held_by", "Brann Kessad"),
    "break_control": ("obeys", "Brann Kessad"),
    "leave_prison": ("days_in_prison", 1),
}


def ready_for(rule):
    game = on_forge()
    game.play(g.survey_market, who="Oriane Velt", seed=1)
    game.play(g.ask_price, who="Oriane Velt", goods="Tools", faces=[1, 1])
    game.edit("Oriane Velt", "cargo", ["Tools"])
    game.override("explosion", {"total": 2})
    if rule.name in GUARD_NEEDS:
        game.edit("Karia guard", *GUARD_NEEDS[rule.name])
    return game


@pytest.mark.parametrize("rule", g.SYSTEM.rules.values(), ids=lambda rule: rule.name)
def test_a_result_is_marked_when_it_rests_on_a_house_table(rule, monkeypatch):
    game, read = ready_for(rule), set()
    scene = game.scene if rule.nature is Nature.MOVE else None
    chosen = CHOSEN.get(rule.name, {})
    if scene and "who" in rule.parameters and "who" not in rule.example:
        chosen = {"who": "Karia guard" if rule.name in OF_THE_GUARD else "Brann Kessad"} | chosen
    arguments = rule.starting(scene, chosen)
    real = Table.current
    monkeypatch.setattr(Table, "current", lambda table: read.add(table) or real(table))
    if scene:
        shown = [text(game.panel(rule, **arguments)), game.play(rule, seed=1, **arguments)]
        shown = shown[:1] if rule is g.change_world else shown
    elif isinstance(result := rule(**arguments), Chance):
        shown = [result, result.roll(seed=1), result.odds(), result.odds(rule.chart)]
    else:
        shown = [result]
    if rule not in (g.change_world, g.describe_world):
        assert {table.stand_in for table in read} <= set(rule.rulings)
    if rule is not g.describe_world:
        for part in shown:
            said = part if isinstance(part, str) else text(part)
            lines = [line for line in said.splitlines() if not line.startswith("[")]
            assert ("house table" in " ".join(lines).lower()) == bool(read)


def test_rolls_odds_and_formulas_follow_a_loaded_table(plain_damage):
    def fall():
        return g.fall(metres=0, dice=1)

    before = g.fall.formula("damage", 3, metres=0, dice=1).expr
    use_table("galactique.damage", plain_damage)
    assert fall().odds("damage") == {n: Fraction(ways, 6) for n, ways in enumerate((1, 2, 2, 1))}
    assert fall().roll(faces=[5]).outcome == (2, False)
    assert (before, g.fall.formula("damage", 3, metres=0, dice=1).expr) == (0, Fraction(1, 6))
    assert "house table" not in text(fall().odds("damage")).lower()
    # A blow also rests on the table of weapon classes, which is still the stand-in.
    assert g.blow(8, 2).roll(seed=1).outcome.house_table


def test_a_game_remembers_its_tables_and_keeps_them_to_itself(plain_damage, tmp_path):
    game, other = Game(g, path=tmp_path / "game.jsonl"), Game(g)
    fall = {"metres": 0, "dice": 1, "faces": [6]}
    assert "plain.csv" in text(game.use_table("damage", plain_damage))
    plain_damage.unlink()
    reopened = Game.open(tmp_path / "game.jsonl")
    assert reopened.play(g.fall, **fall).outcome == (3, False)
    assert "from 0 to 3" in text(reopened.panel(g.fall, metres=0, dice=1))
    assert other.play(g.fall, **fall).outcome == g.fall(0, 1).roll(faces=[6]).outcome == (2, True)
    reopened.use_table("galactique.damage", None)
    assert reopened.play(g.fall, **fall).outcome == (2, True)


def test_a_new_game_takes_the_sessions_tables(plain_damage):
    use_table("galactique.damage", plain_damage)
    game = Game(g)
    use_table("galactique.damage", None)
    assert game.play(g.fall, metres=0, dice=1, faces=[6]).outcome == (3, False)


def test_a_game_takes_a_table_and_gives_it_back(plain_damage):
    game = Game(g)
    game.use_table("damage", plain_damage)
    assert game.play(g.fall, metres=0, dice=1, faces=[6]).outcome == (3, False)
    game.use_table("damage", None)
    assert game.play(g.fall, metres=0, dice=1, faces=[6]).outcome == (2, True)


@pytest.mark.parametrize(("language", "suffix"), [("en", "csv"), ("fr", "csv"), ("fr", "xlsx")])
def test_every_table_reads_back_and_is_still_marked(tmp_path, language, suffix):
    for table in g.SYSTEM.tables:
        rpgkit.set_language(language)
        export_table(table.id, path := tmp_path / f"{table.name}.{suffix}")
        rpgkit.set_language("en")
        loaded = use_table(table.id, path)
        assert loaded.rows == table.rows and loaded.house and loaded is not table
    with pytest.raises(RpgkitError, match="already exists"):
        export_table(table.id, path)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_stored_table_opens(suffix):
    use_table("galactique.resources", FIXTURES / f"galactique-resources.{suffix}")
    assert g.supply(1).roll(faces=[1]).outcome == ("Céramique", 1200, False)
    assert g.export_tax("céramique", 1).credits == 120


FRENCH = "Min;Max;Culture\r\n2;6,0;GUERRIERE\r\n7;7; Mystique \r\n8;12,00;Marchande\r\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        "format,1,\n" + CLEAN,
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", " , ").upper().encode("utf-8-sig"),
        "sep=;\n" + FRENCH,
        CLEAN.replace("12", "1.2E+01") + "Total,25,\n",
        ("Été 1987;;\r\n;;\r\n" + FRENCH.replace("GUERRIERE", "Guerrière")).encode("cp1252"),
        "Page 74\n\n" + CLEAN.replace("\n7", "\n\n,,\nFrom,To,Culture\n7") + "\nCopied by hand\n",
        ',Culture,Notes,To,From\n,merchant,"a, b",12,8\n,warrior,,6,2\n,mystic,,7,7\n',
    ],
    ids=range(10),
)
def test_a_table_reads_the_same_however_it_is_saved(data):
    assert cultures(data) == ["warrior"] * 5 + ["mystic"] + ["merchant"] * 5


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("2,6", "2,5", r"cell B2 \(To\): a hole, since no row covers 6"),
        ("2,6", "3,6", r"cell A2 \(From\): a hole, since no row covers 2"),
        ("2,6", "2,7", r"cell A3 \(From\): an overlap, since cell B2 \(To\) already covers 7"),
        ("7,7", "7,seven", r"cell B3 \(To\): expected a whole number .* not 'seven'"),
        ("7,7", '7,"7,5"', "cell B3"),
        ("7,7", "7,", r"cell B3 \(To\): it is empty"),
        ("7,7", "7,6", "cell B3 .* ends before it starts"),
        ("8,12", "8,13", "cell B4 .* 13 cannot be rolled"),
        ("mystic", "mistic", "cell C3 .* Did you mean mystic"),
        ("Culture", "Colour", "missing: Culture"),
        ("Culture", "Culture,to", "D1: the heading To stands twice"),
        ("From", "format,2\nFrom", "has format 2"),
        ("From", "Format: 3\nAnother,layout,", "has format 3"),
        ("From", "\n" * 2_000 + "From", "2000 rows"),
        ("From", " " * 200_000 + "From", "200 kB"),
    ],
    ids=range(15),
)
def test_a_bad_table_is_refused_naming_the_cell(old, new, problem):
    with pytest.raises(RpgkitError, match=problem):
        cultures(CLEAN.replace(old, new))


def test_a_refused_table_changes_nothing(plain_damage):
    game = Game(g)
    plain_damage.write_text(plain_damage.read_text().replace("3,7,7,3,4,5,6,7,8,9,10\n", ""))
    with pytest.raises(RpgkitError, match=r"plain.csv: cell C22 .* covers 7 \(dice 3\)"):
        game.use_table("damage", plain_damage)
    assert not game.journal


@given(st.binary(max_size=60), st.sampled_from([b"", b"PK\x03\x04", b"From,To,Culture\n"]))
def test_any_bytes_are_refused_cleanly(noise, start):
    with pytest.raises(RpgkitError):
        cultures(start + noise)


def test_workbooks(tmp_path):
    path = tmp_path / "book.xlsx"
    rows = [["From", "To", "Culture"], [2, 6.0, "warrior"], ["7", 7, "mystic"], [8, 12, "merchant"]]
    wrong = [rows[0], [2, 12, "tekno"]]
    assert cultures(workbook(path, ("Notes", [["Hello"]]), ("Data", [[], *rows]))) == cultures(
        CLEAN
    )
    assert cultures(workbook(path, ("Old", wrong), ("Culture", rows))) == cultures(CLEAN)
    with pytest.raises(RpgkitError, match="several sheets"):
        cultures(workbook(path, ("Old", wrong), ("New", rows)))
    with ZipFile(path, "a", ZIP_DEFLATED) as archive:
        archive.writestr("filler", b"0" * 6_000_000)
    with pytest.raises(RpgkitError, match="once unpacked"):
        cultures(path.read_bytes())


def test_a_users_text_is_never_a_formula(tmp_path):
    (mine := tmp_path / "mine.csv").write_text("From,To,Goods,Base price,Taxed\n3,18,=1+1,5,oui\n")
    table = use_table("galactique.resources", mine)
    for name in ("out.csv", "out.xlsx"):
        export_table(table, tmp_path / name)
        assert use_table(table, tmp_path / name).rows == table.rows
    assert ",'=1+1," in (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert load_workbook(tmp_path / "out.xlsx").active["C3"].data_type == "s"


def test_the_command(tmp_path):
    def run(*words):
        command = [sys.executable, "-m", "rpgkit", "table", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    assert "House table" in run("galactique.damage").stdout
    assert run("galactique.damage", "--export", "d.csv").returncode == 0
    path = tmp_path / "d.csv"
    path.write_bytes(path.read_bytes().replace(b"\n1,1,1,1,", b"\n1,1,1,0,"))
    assert "Your own table, from d.csv" in run("galactique.damage", "d.csv").stdout
    path.write_bytes(path.read_bytes().replace(b"\n1,1,1,0,", b"\n1,1,1,one,"))
    refused = run("galactique.damage", "d.csv")
    assert refused.returncode == 2 and "cell D3 (A)" in refused.stderr


def test_the_stored_game_opens_with_its_table_and_sector():
    game = Game.open(FIXTURES / "galactique-game.jsonl")
    guard = game["Karia guard"]
    assert (guard.damage, guard.pierced, game.scene.sector["Véga"].size) == (6, ("middle",), 10)
    assert rpgkit.load(FIXTURES / "galactique-character.toml") == guard
    assert "Céramique" in text(game.panel(g.supply, tech_level=1))
