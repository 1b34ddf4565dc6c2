"""Best play beside Storm, in exact fractions, on a duel in which one fighter may strike wildly."""

from importlib.metadata import distributions

from tests.benchmarks.measuring import RIVALS_FOLDER, measure, milliseconds, print_table


def main():
    [storm] = distributions(name="stormpy", path=[str(RIVALS_FOLDER)])
    print(f"CPU milliseconds, against stormpy {storm.version}.\n")
    rows = []
    for points in (24, 40):
        ours, theirs = (measure(f"with_{who}", "wild_duel", points) for who in ("rpgkit", "storm"))
        if ours.answer != theirs.answer:
            raise SystemExit(f"The answers differ at {points} hit points")
        rows.append((points, ours.seconds, theirs.seconds))
    print_table(
        ["Hit points each", "rpgkit", "Storm", "Lead"],
        [
            (n, *map(milliseconds, (ours, theirs)), f"{theirs / ours:.1f} ×")
            for n, ours, theirs in rows
        ],
    )
    return any(ours >= theirs for _, ours, theirs in rows)
