"""The pages that hold a table to play at."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
PATTERNS = ("notebooks/*.ipynb", "book/*/*-adventure.ipynb", "book/course/*-first-scene.ipynb")
TABLES = sorted(
    page.relative_to(ROOT).as_posix()
    for pattern in PATTERNS
    for page in ROOT.glob(pattern)
    if page.stem != "dice-lab"
)


def table_of(page):
    """A notebook draws only the cells that are in sight, and the table is near its end."""
    page.evaluate("""async () => {
        const notebook = jupyterapp.shell.currentWidget.content;
        const place = notebook.widgets.findLastIndex((cell) => cell.model.type === "code" &&
            cell.model.sharedModel.getSource().includes(".keep("));
        await notebook.scrollToItem(place, "start");
    }""")
    table = page.locator(".rpg-host[aria-busy=false] .rpg.table")
    table.wait_for()
    return table


def roll(table):
    table.locator("[data-mark=roll]").click()
    table.locator(".thread.latest .die").first.wait_for()
    return table.locator(".thread.latest .result").inner_text()
