"""A file that does not hold what was typed is refused, and never read as something else."""

from datetime import datetime, time, timedelta
from io import BytesIO

import pytest
from openpyxl import load_workbook

from rpgkit import RpgkitError
from rpgkit.language import read_catalog
from rpgkit.play.storage.characters import read_character
from rpgkit.play.storage.table_files import find_table, read_table
from rpgkit.views.rulebook.tables import table_file

PHYSIQUE, ARMOUR = find_table("galactique.physique"), find_table("galactique.armour")
HEAD = 'format = 1\nsystem = "dune"\nname = "{}"\n'


def with_cell(table, name, value, number_format=None):
    book, out = load_workbook(BytesIO(table_file(table, ".xlsx"))), BytesIO()
    book.active[name] = value
    if number_format:
        book.active[name].number_format = number_format
    book.save(out)
    return read_table(table, out.getvalue(), "mine.xlsx")


@pytest.mark.parametrize("cell", ["A3", "C3", "E3"])
@pytest.mark.parametrize(
    "held",
    [
        [datetime(2026, 1, 2)],
        [time(1, 30)],
        [timedelta(hours=30)],
        [True],
        ["#N/A"],
        ["#DIV/0!"],
        [1, "0%"],
        [0.5, "# ?/?"],
    ],
    ids=str,
)
def test_a_cell_that_the_spreadsheet_converted_is_named(cell, held):
    with pytest.raises(RpgkitError, match=rf"cell {cell} .*spreadsheet"):
        with_cell(PHYSIQUE, cell, *held)


def test_a_number_loses_its_unit_only_where_a_number_is_wanted():
    assert with_cell(PHYSIQUE, "F3", 5, '0 "hp"').rows[0].endurance_bonus == 5
    with pytest.raises(RpgkitError, match="cell D3"):
        with_cell(PHYSIQUE, "D3", 5, '0 "kg"')


def test_a_date_outside_the_table_and_true_for_yes_are_harmless():
    assert with_cell(PHYSIQUE, "K3", datetime(2026, 1, 2)).rows == PHYSIQUE.rows
    assert with_cell(PHYSIQUE, "A40", datetime(2026, 1, 2)).rows == PHYSIQUE.rows
    assert [with_cell(ARMOUR, "C3", held).rows[0].head for held in (True, False)] == [True, False]


@pytest.mark.parametrize("error", ["#REF!", "#VALEUR!", "#NOM?", "Err:502"])
def test_an_error_saved_as_csv_is_refused(error):
    lines = [line.split(",") for line in table_file(PHYSIQUE, ".csv").decode().splitlines()]
    lines[2][2] = error
    with pytest.raises(RpgkitError, match=r"cell C3 .*error"):
        read_table(PHYSIQUE, "\n".join(map(",".join, lines)).encode(), "mine.csv")


@pytest.mark.parametrize(
    "start", [HEAD.format("Maëlle"), "\ufeff" + HEAD.format("Ada"), HEAD.format("Ольга")]
)
def test_one_bad_byte_in_utf8_is_named(start):
    with pytest.raises(RpgkitError, match="line 4 has a damaged character"):
        read_character(start.encode() + b"# caf\xe9\n")


def test_utf16_that_is_cut_short_is_refused():
    with pytest.raises(RpgkitError, match="not a text file"):
        read_character(HEAD.format("Ada").encode("utf-16")[:-1])


@pytest.mark.parametrize(
    "name", ["Maëlle", "«\xa0Fumé\xa0»", "«\xa0Voilà\xa0» OÙ\xa0?", "Zoé l'ÉPÉE, ÉTÉ…"]
)
def test_french_in_windows_1252_is_not_taken_for_damage(name):
    assert read_character(HEAD.format(name).encode("cp1252")).name == name


def test_a_fuzzy_translation_is_not_shown(tmp_path):
    (path := tmp_path / "fr.po").write_text(
        '#, fuzzy\nmsgid "You lose"\nmsgstr "Vous gagnez"\n\nmsgid "Dice"\nmsgstr "Dés"\n',
        encoding="utf-8",
    )
    assert read_catalog(path) == {"Dice": "Dés"}
