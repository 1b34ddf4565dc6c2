"""The table under `rpgkit play`."""

import pytest
from playwright.sync_api import expect

from rpgkit import Game, load
from tests.browser.driving import (
    assert_private,
    choose_rule,
    click,
    control,
    fill,
    new_page,
    open_table,
    roll_real_dice,
    serving,
    slide,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("play")


@pytest.fixture(scope="module")
def server(browser, folder):
    with serving(folder, "play", "dune") as server:
        yield server


def test_it_listens_on_loopback_and_needs_its_token(server):
    assert_private(server)


def test_a_dune_scene_survives_a_reload_and_plays_in_french(page, server, folder):
    open_table(page, server)
    expect(page.get_by_text("import rpgkit")).to_have_count(0)
    momentum = control(page, "Momentum (of 6)")
    fill(page, "Momentum (of 6)", 3)
    slide(page, "Extra dice", 2)
    expect(page.locator(".rpg-card")).to_contain_text("Momentum \N{MINUS SIGN}3")
    roll_real_dice(page, "1 5 9 19")
    expect(momentum).to_have_value("0")
    click(page, "Bank Momentum")
    click(page, "Apply")
    expect(momentum).to_have_value("3")
    click(page, "Undo")
    expect(momentum).to_have_value("0")

    open_table(page, server)
    expect(control(page, "Fresh momentum")).to_have_value("3")
    click(page, "Redo")
    expect(momentum).to_have_value("3")

    click(page, "Français")
    expect(page.locator(".rpg-card")).to_contain_text("96,0 %")
    roll_real_dice(page, "2 20", button="Lancer")
    expect(page.locator(".rpg-card")).to_contain_text("Complications : 1")
    click(page, "Racheter une complication")
    click(page, "Appliquer")
    expect(control(page, "Menace")).to_have_value("2")
    assert Game.open(folder / "dune-game.jsonl").scene.threat == 2


def test_a_sheet_goes_out_and_comes_back(page, server, tmp_path):
    open_table(page, server)
    with page.expect_download() as download:
        click(page, "Save the sheet")
    file = tmp_path / download.value.suggested_filename
    download.value.save_as(file)
    assert load(file).name == "Idris Varn"
    file.write_bytes(file.read_bytes().replace(b"Idris Varn", b"His twin"))
    with page.expect_file_chooser() as chooser:
        page.locator(".rpg-upload").first.click()
    chooser.value.set_files(file)
    expect(control(page, "Name")).to_have_value("His twin")


def test_the_map_is_clicked_on_a_phone(browser, server):
    page = new_page(browser, width=400, height=800)
    open_table(page, server)
    choose_rule(page, "Conflict", "Add a zone")
    click(page, "Apply")
    click(page, "Scene")
    page.locator("[data-place]").click()
    expect(page.locator(".rpg-card")).to_contain_text("dune.move_asset")
    right_edges = "Math.max(...[...document.querySelectorAll('.rpg-root input, .rpg-root button')]"
    assert page.evaluate(f"{right_edges}.map(e => e.getBoundingClientRect().right))") <= 400
    page.context.close()
