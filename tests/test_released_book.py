"""A program that follows a released book keeps running, on the same dice.

`fixtures/book-RELEASE*.json` list each page's steps. Never edit them. A step is one of:

- `source`: code, with the `faces` that it threw, what it `shows`, or the error that it `raises`;
- `figure`: an expression that the prose quotes. A corrected rule may change its value;
- `command`: a command line, with what it `shows`;
- `file`: an example of a file, and what it `holds`.

Where a page only gives a form, such as `game.copy(name)`, steps were added to fill it in.
"""

import ast
import io
import json
import shlex
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest

from rpgkit import set_language, use_table
from rpgkit.cli import main
from rpgkit.rules.rulebook import system as registry
from tests.messages import SYSTEMS


class Break(NamedTuple):
    """`old` text of a released page must now be written `new`, as the changelog's `words` say."""

    old: str
    new: str
    words: str


BREAKS: list[Break] = [
    Break(
        "rat, watchman, gunner, lamplighter, dredger, admiral = variations.SYSTEM.opponents",
        "known = {who.name: who for who in variations.SYSTEM.opponents}\n"
        'gunner, dredger = known["Salvage gunner"], known["Dredger"]',
        "Unpack Variations' `SYSTEM.opponents` into six names",
    ),
    Break(
        'foes=["Captain Orsk"]).exact',
        'foes=["Captain Orsk"], tactic="stubborn", foes_tactic="stubborn").exact',
        'give `tactic="stubborn", foes_tactic="stubborn"`',
    ),
]

TESTS = Path(__file__).parent
PAGES = {
    f"{path.stem.split('-')[1]}/{page}": steps
    for path in sorted(TESTS.glob("fixtures/book-*.json"))
    for page, steps in json.loads(path.read_text(encoding="utf-8")).items()
}


def value_of(source, names):
    """The value of a cell's last line, as a notebook would show it."""
    cell = ast.parse(source)
    last = cell.body.pop() if isinstance(cell.body[-1], ast.Expr) else None
    exec(compile(cell, "<cell>", "exec"), names)
    return last and eval(compile(ast.Expression(last.value), "<cell>", "eval"), names)


def output_of(command):
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()) as printed:
        patch.setattr(sys, "argv", shlex.split(command))
        with pytest.raises(SystemExit) as stopped:
            main()
    set_language("en")
    assert stopped.value.code == 0
    return printed.getvalue().strip()


def take(step, names):
    if "file" in step:
        Path(step["file"]).write_text(step["holds"], encoding="utf-8")
    elif "command" in step:
        printed = output_of(step["command"])
        assert printed == step.get("shows", printed)
    elif "figure" in step:
        float(eval(f"({step['figure']}\n)", dict(names)))
    elif "raises" in step:
        raised = []
        try:
            value_of(step["source"], names)
        except Exception as error:
            raised = [kind.__name__ for kind in type(error).__mro__]
        assert step["raises"] in raised
    else:
        value = value_of(step["source"], names)
        assert "faces" not in step or list(value.faces) == step["faces"]
        assert "shows" not in step or repr(value) == step["shows"]


def run(steps, folder):
    """Take a page's steps in a new folder, and leave nothing of them in this process."""
    names = {"__name__": "__main__", "display": lambda *shown: None}
    with pytest.MonkeyPatch.context() as patch:
        own = tempfile.mkdtemp(dir=folder)
        patch.chdir(own)
        patch.setattr(tempfile, "tempdir", own)
        patch.setattr(registry, "_defined", dict(registry._defined))
        try:
            for step in steps:
                take(step, names)
        except Exception as error:
            error.add_note("\n".join(["The released step:", *map(str, step.values())]))
            raise
        finally:
            set_language("en")
            for table in (table for system in SYSTEMS for table in system.tables):
                use_table(table, None)


def upgraded(steps, breaks):
    for old, new, _ in breaks:
        steps = [
            {key: v.replace(old, new) if isinstance(v, str) else v for key, v in step.items()}
            for step in steps
        ]
    return steps


def is_needed(declared, breaks, pages, folder):
    """Whether some page fails once every break but this one is upgraded."""
    others = [other for other in breaks if other != declared]
    for steps in pages:
        if upgraded(steps, others) != upgraded(steps, breaks):
            try:
                run(upgraded(steps, others), folder)
            except Exception:
                return True
    return False


@pytest.mark.parametrize("page", PAGES)
def test_a_released_page_still_runs_and_throws_the_same_dice(page, tmp_path):
    run(upgraded(PAGES[page], BREAKS), tmp_path)


def test_each_declared_break_is_needed_and_has_its_step_in_the_changelog(tmp_path):
    for declared in BREAKS:
        changelog = " ".join((TESTS.parent / "CHANGELOG.md").read_text(encoding="utf-8").split())
        assert declared.words and declared.words in changelog, declared
        assert is_needed(declared, BREAKS, PAGES.values(), tmp_path), declared


def test_a_break_is_needed_only_if_a_page_fails_without_it(tmp_path):
    page = [{"source": "from rpgkit import dice\ndice('2d6').throw(faces=[1, 2])", "faces": [1, 2]}]
    breaks = [Break(".throw(", ".roll(", ""), Break("2d6", "2D6", ""), Break("absent", "", "")]
    run(upgraded(page, breaks), tmp_path)
    assert [is_needed(one, breaks, [page], tmp_path) for one in breaks] == [True, False, False]


@pytest.mark.parametrize(
    "step",
    [
        {"source": "import rpgkit\nrpgkit.die(6).roll(faces=[1])", "faces": [2]},
        {"source": "1 + 1", "shows": "3"},
        {"source": "1 + 1", "raises": "RpgkitError"},
        {"source": "gone", "raises": "RpgkitError"},
        {"figure": "'no number'"},
        {"command": "rpgkit roll 1d6 --gone"},
        {"command": "rpgkit roll 1d6 --faces 1", "shows": "2"},
    ],
    ids=lambda step: " ".join(map(str, step.values())),
)
def test_a_step_that_no_longer_does_what_it_did_fails(step, tmp_path):
    with pytest.raises((AssertionError, ValueError)):
        run([step], tmp_path)
