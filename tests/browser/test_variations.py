"""The builder, with the mouse."""

from playwright.sync_api import expect

from rpgkit import load
from rpgkit.systems import variations
from tests.browser.driving import click, control, fill, open_table, serving


def line(page, text):
    return page.locator(".rpg-brief", has_text=text).locator("visible=true").last


def test_the_fire_synergy_is_built_saved_and_opened_again(page, tmp_path):
    with serving(tmp_path, "play", "variations") as server:
        open_table(page, server)
        click(page, "New character")
        expect(control(page, "Name")).to_have_value("New 1")
        click(page, "+ Frameworks")
        fill(page, "Framework name", "Fire")
        expect(line(page, "Fire · Synergy")).to_be_visible()

        powers = [
            ("Flight", {"Steps of 5 m": 9}, "Flight (45 m)"),
            ("Attack [ranged]", {"Damage level": 9}, "Attack [ranged] 9"),
            ("Defence", {"Fortified (DF)": 4, "Reinforced (DR)": 5}, "Defence DF4/DR5"),
        ]
        for kind, levels, title in powers:
            click(page, "+ Power")
            entry = page.locator(".rpg-brief", has=page.get_by_label("Power", exact=True))
            expect(entry).to_contain_text("Attack [ranged] 1")
            control(entry, "Power").select_option(label=kind)
            for label, level in levels.items():
                fill(entry, label, level)
                expect(entry.locator(".rpg-head")).to_contain_text(
                    str(level * 5 if "m" in label.split() else level)
                )
            control(entry, "Framework").select_option(label="Fire")
            expect(line(page, title)).to_contain_text("/ 3 = 3")
        expect(line(page, "Fire · Synergy")).to_contain_text("with its powers: 18")
        over_budget = page.get_by_text("The build costs 18 points, and only 15 are available.")
        expect(over_budget).to_be_visible()
        click(page, "+ Handicaps")
        expect(over_budget).to_have_count(0)

        with page.expect_download() as download:
            click(page, "Save the sheet")
        file = tmp_path / "fire.toml"
        download.value.save_as(file)
        assert variations.accounts(load(file)).column("Points") == [9, 3, 3, 3]

        click(page, "Remove from the game")
        expect(line(page, "Fire · Synergy")).to_have_count(0)
        with page.expect_file_chooser() as chooser:
            page.locator(".rpg-upload").first.click()
        chooser.value.set_files(file)
        expect(line(page, "Fire · Synergy")).to_contain_text("with its powers: 18")
        assert page.dialogs == []
