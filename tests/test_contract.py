"""The shipped contract on our five games, and what more we ask of them."""

import json
import re
from functools import cache
from pathlib import Path

import pytest

from rpgkit.rules import Report
from rpgkit.systems import dune
from rpgkit.testing.contract import clauses
from tests.messages import SYSTEMS
from tests.references import rules_run_by

BOOK = Path(__file__).parent.parent / "book"
CLAUSES = dict(clause for system in SYSTEMS for clause in clauses(system))

each_system = pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)


def example(rule):
    return rule.starting(None, {})


@pytest.mark.slow
@pytest.mark.parametrize("name", CLAUSES)
def test_the_shipped_contract_holds(name):
    CLAUSES[name]()


@each_system
def test_every_rule_is_run_by_a_test_of_its_own_game(system):
    files = (Path(__file__).parent / "systems" / system.id).rglob("*.py")
    run = rules_run_by(path.read_text(encoding="utf-8") for path in files)
    assert [name for name, rule in system.rules.items() if rule not in run] == []


@pytest.mark.parametrize(
    ("body", "counts"),
    [
        ("dune.strike(who)", True),
        ("game.play(blow, seed=1)", True),
        ("blow.formula()", True),
        ("helper()", True),
        ("pass  # dune.strike(who)", False),
        ("print('strike', 'dune.strike')", False),
        ("strike = other.strike(); strike()", False),
        ("assert dune.strike.title", False),
    ],
)
def test_a_rule_counts_as_run_only_if_a_test_calls_it_or_hands_it_to_a_call(body, counts):
    source = (
        "from rpgkit.systems import dune\n"
        "from rpgkit.systems.dune import strike as blow\n"
        "def helper(): blow()\n"
        f"def test_it(): {body}"
    )
    assert rules_run_by([source]) == ({dune.strike} if counts else set())


@each_system
def test_a_rule_of_many_parameters_says_which_are_rare(system):
    unfolded = [
        r.name for r in system.rules.values() if r.upfront is None and len(r.parameters) > 5
    ]
    assert unfolded == []


@cache
def code_of_the_book():
    notebooks = [path for path in BOOK.rglob("*.ipynb") if "_build" not in path.parts]
    cells = (c for path in notebooks for c in json.loads(path.read_text(encoding="utf-8"))["cells"])
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")


@each_system
def test_the_book_runs_every_rule(system):
    used = set(re.findall(rf"\b{system.id}\.(\w+)", code_of_the_book()))
    assert [name for name in system.rules if name not in used] == []
    assert f"{system.id}.SYSTEM.coverage()" in code_of_the_book()


@each_system
def test_its_package_exports_its_rules(system):
    package = __import__(system.package, fromlist=["SYSTEM"])
    assert set(system.rules) <= set(package.__all__)
    assert all(getattr(package, name) is rule for name, rule in system.rules.items())


@each_system
def test_it_has_a_screen_and_a_difficulty_picker(system):
    assert any(isinstance(part, Report) for part in system.screen().parts)
    picker = system.rules["pick_difficulty"]
    chances = [
        (report := picker(**example(picker) | {"wanted": wanted})).column(1)[report.best]
        for wanted in ("1 in 10", "9 in 10")
    ]
    assert chances[0] < chances[1]


def test_no_module_outside_systems_names_one():
    package = BOOK.parent / "rpgkit"
    names = re.compile("|".join(rf"\b{system.id}\b" for system in SYSTEMS), re.IGNORECASE)
    outside = [path for path in package.rglob("*.py") if "systems" not in path.parts]
    assert [path.name for path in outside if names.search(path.read_text(encoding="utf-8"))] == []
