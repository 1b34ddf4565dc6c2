"""Run each benchmark, or those that are named, and print its tables in Markdown."""

import platform
import re
import subprocess
import sys
from pathlib import Path

FIRST = ["rivals", "best_play", "growth", "panels", "refusals"]
# These are timed on the clock, in a browser.
LAST = ["clicks", "seats", "site"]


def benchmarks():
    """Every module here that has a main()."""
    found = [
        path.stem
        for path in sorted(Path(__file__).parent.glob("[!_]*.py"))
        if re.search(r"^def main\(", path.read_text(encoding="utf-8"), re.MULTILINE)
    ]
    return sorted(found, key=[*FIRST, *(name for name in found if name not in LAST), *LAST].index)


def processor():
    listing = Path("/proc/cpuinfo")
    named = listing.exists() and re.search(r"model name\s*: (.*)", listing.read_text())
    return named[1] if named else platform.machine()


def run(names):
    if unknown := set(names) - set(benchmarks()):
        return f"No benchmark is named {min(unknown)}. Choose from: {', '.join(benchmarks())}."
    print(f"{processor()}, {platform.system()}, Python {platform.python_version()}")
    failed = []
    for name in names or benchmarks():
        print(f"\n## {name}\n", flush=True)
        call = f"from {__package__}.{name} import main; raise SystemExit(main())"
        if subprocess.run([sys.executable, "-c", call], check=False).returncode:
            failed.append(name)
    return f"Failed or missed a mark: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(run(sys.argv[1:]))
