"""From a click to its result on the screen, in Chromium, with 20 characters and 2,000 moves."""

import math
import shutil
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from rpgkit import Game
from rpgkit.rules.rulebook.system import system_ids
from tests.benchmarks.measuring import print_table
from tests.browser.driving import new_page, open_table, serving

MARK, ROUNDS = 150, 20
# It ends at the frame after the one that drew the answer.
TIMED_CLICK = """async control => {
    const host = document.querySelector('.rpg-host'), started = performance.now();
    control.click();
    do await new Promise(requestAnimationFrame); while (host.ariaBusy === 'true');
    await new Promise(done => setTimeout(done));
    return performance.now() - started;
}"""


def long_game(system, path):
    game = Game(system, [])
    for who in islice(cycle(game.system.ready_made), 20):
        game.add(who, count=1)
    for seed, who in zip(range(1980), cycle(game.scene.characters)):
        test = game.system.actions(game.scene, game[who.name])[0]
        game.play(test.rule, seed=seed, **test.rule.starting(game.scene, test.arguments))
    game.save(path)


def clicks(browser, system, folder):
    long_game(system, folder / "game.jsonl")
    page, times = new_page(browser, 1366, 768), []
    with serving(folder, "play", system, "game.jsonl") as server:
        open_table(page, server)
        for number in range(ROUNDS):
            for control in (
                page.locator("[data-who]").nth(number),
                page.locator(".sheet .scroll button[aria-pressed]").first,
                page.locator(".panel .roll"),
            ):
                times.append(control.evaluate(TIMED_CLICK))
    page.context.close()
    assert len(Game.open(folder / "game.jsonl").journal) == 2000 + ROUNDS
    return sorted(times)


def main():
    rows = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for system in system_ids():
            with TemporaryDirectory() as folder:
                times = clicks(browser, system, Path(folder))
            shares = (times[math.ceil(share * len(times)) - 1] for share in (0.5, 0.95))
            rows.append([system, *map(round, shares)])
    print_table(["Game", "Median ms", "95th percentile"], rows)
    return any(slow > MARK for *_, slow in rows)
