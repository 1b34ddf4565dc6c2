"""Kernel time from a change of a control to the new output, for every rule of every system."""

import json
import math
from random import Random
from time import process_time

import rpgkit.views.chances.beside  # noqa: F401  It loads sympy, which a session does once.
from rpgkit import Game
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.rulebook.system import find_system, system_ids
from rpgkit.systems import dune, holobar
from tests.benchmarks.measuring import ENOUGH_SECONDS, measure, milliseconds, print_table
from tests.showing import Page

CHANGES = 30
RUNS = 3
MARK, LONG_MARK = 0.05, 0.5

LONG = {
    "A Dune duel, all out": lambda: dune.duel.invite(policy="all_out", second_policy="all_out"),
    "A Holobar illness, constitution 18, with a healer": lambda: holobar.illness.invite(
        constitution=18, healer=50
    ),
}


def other_values(control):
    """What a hand could set this control to."""
    if control.name == "select":
        return [json.loads(o["value"]) for o in control.select("option:not([selected])")]
    match control.get("type"):
        case "range":
            return list(range(int(control["min"]), int(control["max"]) + 1))
        case "radio":
            return [json.loads(control["value"])]
        case "checkbox":
            return [not control.has_attr("checked")]
    return []


def changes_of(rule):
    """For each change: its seconds, and whether it went to the background."""
    page = Page(Game(rule.system).panel(rule) if rule.nature is Nature.MOVE else rule.invite())
    random, timed = Random(1), []
    while len(timed) < CHANGES and sum(seconds for seconds, _ in timed) < ENOUGH_SECONDS:
        found = page.part().select(".panel :is(input, select)")
        addresses = ((c.get("data-do") or c.get("data-live") or "", c) for c in found)
        choices = [(a, vs) for a, c in addresses if '"change"' in a and (vs := other_values(c))]
        if not choices:
            break
        address, values = random.choice(choices)
        started, answers = process_time(), len(page.replies)
        page.send({"do": json.loads(address), "value": random.choice(values)})
        timed.append((process_time() - started, len(page.replies) > answers + 1))
    return timed


def time_rules(*ids):
    rules = {rule.id: rule for rule in find_system(ids[0].partition(".")[0]).rules.values()}
    return json.dumps({name: changes_of(rules[name]) for name in ids})


def open_long(title):
    assert Page(LONG[title]()).part(".headline")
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
