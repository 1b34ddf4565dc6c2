"""Kernel time from a change of a control to the new output, for every rule of every system."""

import json
import math
import threading
from random import Random
from time import process_time

import ipywidgets as w

from rpgkit import Game
from rpgkit.rules.signatures import Nature
from rpgkit.rules.system import find_rule, find_system, system_ids
from rpgkit.systems import dune, holobar
from rpgkit.widgets.panel import Panel
from tests.benchmarks.measuring import ENOUGH_SECONDS, measure, milliseconds, print_table
from tests.showing import walk

CHANGES = 30
RUNS = 3
MARK, LONG_MARK = 0.05, 0.5
CONTROLS = w.IntSlider | w.IntText | w.Checkbox | w.Dropdown | w.ToggleButton

LONG = {
    "A Dune duel, all out": lambda: Panel(
        dune.duel, arguments={"policy": "all_out", "second_policy": "all_out"}
    ),
    "A Holobar illness, constitution 18, with a healer": lambda: Panel(
        holobar.illness, arguments={"constitution": 18, "healer": 50}
    ),
}


def nudge(control, random):
    match control:
        case w.IntSlider():
            others = [n for n in range(control.min, control.max + 1) if n != control.value]
            control.value = random.choice(others)
        case w.IntText():
            control.value += random.choice([-1, 1]) if control.value > 1 else 1
        case w.Dropdown():
            others = [n for n in range(len(control.options)) if n != control.index]
            control.index = random.choice(others)
        case _:
            control.value = not control.value


def changes_of(rule):
    """For each change: its seconds, and whether it went to the background."""
    game = Game(rule.system, rule.system.ready_made) if rule.nature is Nature.MOVE else None
    panel, random, timed = Panel(rule, game), Random(1), []
    panel.wait()
    for _ in range(CHANGES):
        controls = [
            control
            for control in (*walk(panel.form.widget), *walk(panel.advice))
            if isinstance(control, CONTROLS) and len(getattr(control, "options", "ab")) > 1
        ]
        if not controls or sum(seconds for seconds, _ in timed) > ENOUGH_SECONDS:
            break
        started = process_time()
        nudge(random.choice(controls), random)
        backgrounded = threading.active_count() > 1
        panel.wait()
        timed.append((process_time() - started, backgrounded))
    panel.close()
    return timed


def time_rules(*ids):
    return json.dumps({rule: changes_of(find_rule(rule)) for rule in ids})


def open_long(title):
    panel = LONG[title]()
    panel.wait()
    assert "Exactly" in panel.odds.widget.value or "exact fraction" in panel.odds.widget.value
    return ""


def best_changes(name):
    """The changes of each panel, sorted. A slow panel has a few tries, each in a fresh process."""
    ids, best = [rule.id for rule in find_system(name).rules.values()], {}
    for _ in range(RUNS):
        run = json.loads(measure("panels", "time_rules", *ids, runs=1).answer) if ids else {}
        best |= {rule: list(map(min, timed, best.get(rule, timed))) for rule, timed in run.items()}
        ids = [rule for rule in ids if best[rule] and percentile(sorted(best[rule])) > MARK]
    return {rule: sorted(timed) for rule, timed in best.items() if timed}


def percentile(timed, share=0.95):
    return timed[math.ceil(share * len(timed)) - 1][0]


def main():
    systems, apart, missed = [], [], False
    for name in system_ids():
        rules = best_changes(name)
        slow = {rule: timed for rule, timed in rules.items() if percentile(timed) > MARK}
        for rule, timed in slow.items():
            backgrounded = sum(flag for _, flag in timed)
            missed |= not backgrounded
            times = percentile(timed, 0.5), percentile(timed), timed[-1][0]
            apart.append(
                [f"`{rule}`", *map(milliseconds, times), f"{backgrounded} of {len(timed)}"]
            )
        everything = sorted(change for timed in rules.values() for change in timed)
        worst = max(rules.keys() - slow.keys(), key=lambda rule: percentile(rules[rule]))
        times = percentile(everything, 0.5), percentile(everything), percentile(rules[worst])
        systems.append([name, len(rules), *map(milliseconds, times), f"`{worst}`"])
        missed |= percentile(everything) > MARK
    columns = ["System", "Panels", "Median ms", "95th percentile", "Slowest panel's", "Which"]
    print_table(columns, systems)
    if apart:
        columns = ["Panel over 50 ms", "Median ms", "95th percentile", "Worst", "With progress"]
        print_table(columns, apart)
    long = {title: measure("panels", "open_long", title).seconds for title in LONG}
    print_table(["Opening a panel", "CPU ms"], ((k, milliseconds(s)) for k, s in long.items()))
    return missed or max(long.values()) > LONG_MARK
