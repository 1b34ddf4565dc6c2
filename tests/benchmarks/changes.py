"""The page of what changed, for each setting of each game at each end of its range."""

from rpgkit.rules import find_system
from rpgkit.rules.rulebook.system import system_ids
from rpgkit.views.describe import describe
from rpgkit.views.drawing.html import to_html
from tests.benchmarks.measuring import measure, milliseconds, print_table

MARK = 5


def page(system, settings):
    changes = find_system(system).with_settings(settings).changes()
    to_html(describe(changes))
    found = changes.findings
    return f"{len(found.moved)}, {len(found.same)}, {len(found.not_compared)}"


def ends(system):
    for setting in system.adjustable:
        values = (setting.span.low, setting.span.high) if setting.span else (False, True)
        yield from ({setting.name: value} for value in values if value != setting.by_the_book)


def main():
    rows, missed = [], False
    for system in map(find_system, system_ids()):
        runs = [
            (measure("changes", "page", system.id, settings, runs=1), settings)
            for settings in ({}, *ends(system))
        ]
        slowest, settings = max(runs, key=lambda run: run[0].seconds)
        named = ", ".join(f"{name} = {value}" for name, value in settings.items()) or "none"
        rows.append([system.title, named, milliseconds(slowest.seconds), slowest.answer])
        missed |= slowest.seconds > MARK
    print_table(["Game", "Slowest setting", "ms", "Moved, the same, not compared"], rows)
    return missed
