"""A game master charts a sector, changes a world, loads their own table and fights."""

import pytest
from playwright.sync_api import expect

from rpgkit import Game, load
from tests.browser.driving import choose_rule, click, control, open_table, roll_real_dice, serving


@pytest.fixture
def table(page, tmp_path):
    with serving(tmp_path, "play", "galactique") as server:
        open_table(page, server)
        yield page.locator(".rpg-card")


def download(page, button, path):
    with page.expect_download() as started:
        click(page, button)
    started.value.save_as(path)
    return path


def upload(page, button, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).locator("visible=true").click()
    chooser.value.set_files(path)


def test_a_session(page, table, tmp_path):
    click(page, "Chart a sector")
    click(page, "Apply")
    click(page, "Scene")
    page.locator("[data-place='3']").click()
    expect(table).to_contain_text("1 world in")
    roll_real_dice(table, "6 6")
    expect(table).to_contain_text("20 000 km")
    control(page, "Set it to").select_option(label="3")
    click(page, "Apply")
    expect(table).to_contain_text("1/2 g")

    click(page, "Files")
    assert load(download(page, "Save", tmp_path / "s.toml")).lettered["D"].size == 3
    choose_rule(page, "Combat", "Fall (check)")
    expect(table).to_contain_text("rests on a stand-in")
    mine = download(page, "Download CSV", tmp_path / "mine.csv")
    exported = mine.read_bytes()
    mine.write_bytes(exported.replace(b"\n3,18,18,6,8,", b"\n3,18,18,6,lots,"))
    upload(page, "Load yours", mine)
    expect(page.get_by_role("alert")).to_contain_text("cell E35 (B)")
    mine.write_bytes(exported.replace(b"\n3,18,18,6,8,", b"\n3,18,18,6,99,"))
    upload(page, "Load yours", mine)
    expect(table).to_contain_text("to 99")
    expect(table).not_to_contain_text("rests on a stand-in")

    choose_rule(page, "Combat", "Exchange blows")
    roll_real_dice(table, "50 5 5 6 6")
    expect(table).to_contain_text("Oriane Velt › Damage: 0 → 8")
    saved = Game.open(tmp_path / "galactique-game.jsonl").scene
    assert [own.file for own in saved.tables] == ["mine.csv"]
    assert not page.dialogs
