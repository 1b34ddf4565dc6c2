"""Timing one call in a fresh process, after its imports and with every cache cold."""

import gc
import hashlib
import json
import math
import multiprocessing
import resource
import signal
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from time import process_time, thread_time
from typing import NamedTuple

RUNS = 5
ENOUGH_SECONDS = 3
_LONGEST_WAIT = 120
# d20 needs an old lark, which would break Jupyter's, so `make bench` installs it apart.
RIVALS_FOLDER = Path(sys.prefix) / "rivals"
_MAXRSS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


class Measure(NamedTuple):
    """`answer` is a digest of the exact odds, or any text that the call returned."""

    seconds: float
    megabytes: float
    answer: str


class TooSlow(Exception):
    pass


def measure(module, function, *arguments, cap=0, runs=RUNS):
    """The best of a few runs. A call that takes seconds is not run as often."""
    made = []
    while len(made) < runs and sum(run.seconds for run in made) < ENOUGH_SECONDS:
        request = json.dumps([module, function, arguments, math.ceil(cap)])
        done = subprocess.run([sys.executable, "-m", __name__, request], stdout=subprocess.PIPE)
        if done.returncode == -signal.SIGPROF:
            raise TooSlow(f"over {math.ceil(cap)} s")
        done.check_returncode()
        made.append(Measure(*json.loads(done.stdout.splitlines()[-1])))
    return min(made)


def measure_forked(call, *arguments):
    """One run in a copy of this process, for a call whose imports take far longer than it does."""
    with multiprocessing.get_context("fork").Pool(1) as copy:
        return copy.apply_async(_time, (call, arguments, 0)).get(_LONGEST_WAIT)


def print_table(columns, rows):
    for row in columns, ["---"] * len(columns):
        print("| " + " | ".join(row) + " |")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


def milliseconds(seconds):
    return f"{1000 * seconds:,.{1 if seconds < 0.1 else 0}f}"


def _digest(answer):
    if isinstance(answer, str):
        return answer
    digest = hashlib.sha256()
    for outcome, share in sorted(answer.items(), key=lambda item: item[0]):
        if share:
            digest.update(f"{outcome} {int(share.numerator):x}/{int(share.denominator):x}".encode())
    return digest.hexdigest()


def _run(module, function, arguments, cap):
    if module in ("with_d20", "with_dyce", "with_storm"):
        sys.path.insert(0, str(RIVALS_FOLDER))
    call = getattr(import_module(f"{__package__}.{module}"), function)
    print(json.dumps(_time(call, arguments, cap)))


def _time(call, arguments, cap):
    gc.collect()
    # Only when asked: while this timer runs, the process's clock moves in coarse ticks.
    signal.setitimer(signal.ITIMER_PROF, cap)
    clock = thread_time if cap else process_time
    started = clock()
    answer = call(*arguments)
    seconds = clock() - started
    signal.setitimer(signal.ITIMER_PROF, 0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _MAXRSS_PER_MEGABYTE
    return Measure(seconds, peak, _digest(answer))


if __name__ == "__main__":
    _run(*json.loads(sys.argv[1]))
