"""Time a sector and some duels: `python -m tests.benchmarks galactique`.

A sector should take under 1 s, and a duel between ordinary characters under 2 s and 300 MB.
"""

import resource
import sys
from itertools import permutations
from time import process_time

from rpgkit.chance.budget import watching
from rpgkit.systems import galactique

SKILLS = [(skill, 1) for skill in ("unarmed_combat", "seduction", "faith", "logic")]


def timed(work):
    """CPU seconds, and how often progress was reported."""
    reports = []
    start = process_time()
    with watching(reports.append):
        work()
    return process_time() - start, len(reports)


def slowest(label, jobs, mark):
    """Print one row, and say whether it keeps to its mark."""
    seconds, reports = max(map(timed, jobs))
    print(f"| {label}, slowest of {len(jobs)} | {seconds:.2f} s | {mark} s | {reports} |")
    return seconds < mark


def brawler(*scores):
    """Bare hands make the longest fights, since each blow does so little."""
    return galactique.Character(name="Brawler", characteristics=scores * 2, skills=SKILLS)


def main():
    galactique.planet().odds("size").mean()  # Loads sympy, which a session does once.
    print("| Work | CPU time | Mark | Progress reports |\n|---|---|---|---|")
    sectors = [lambda seed=seed: galactique.sector(seed, "core") for seed in range(20)]
    kept = [slowest("Sector", sectors, 1)]
    ready = list(permutations(galactique.SYSTEM.ready_made, 2))
    long = [(brawler(9, 10, 8), brawler(8, 9, 10)), (brawler(10, 10, 10), brawler(10, 10, 10))]
    for rule in (galactique.duel, galactique.verbal_duel):
        for kind, pairs in (("ready-made", ready), ("brawlers", long)):
            jobs = [
                lambda rule=rule, pair=pair, plan=plan: rule(*pair, plan, plan).odds("winner")
                for pair in pairs
                for plan in ("equilibrium", "strongest", "aggressive", "random")
            ]
            kept.append(slowest(f"{rule.title}, {kind}", jobs, 2))
    usage = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak = usage // (2**20 if sys.platform == "darwin" else 2**10)
    print(f"\nPeak memory: {peak} MB, against a mark of 300 MB.")
    return int(not all(kept) or peak >= 300)
