"""What every registered rule and system must do. A new system inherits all of it."""

import json
import re
from collections import Counter
from fractions import Fraction
from functools import cache
from pathlib import Path
from random import Random

import pytest

from rpgkit import Chance, Game, RpgkitError, load, save
from rpgkit.chance.rolls import Thrower
from rpgkit.rules import Field, Report
from rpgkit.rules.definitions import Nature
from rpgkit.rules.kinds import Context, Flag, Many, Maybe, Text, WholeNumber
from rpgkit.rules.records import REQUIRED, Nested, fields_of
from rpgkit.views.odds import mean_steps
from rpgkit.widgets.panel import Panel
from rpgkit.widgets.table import Table
from tests.messages import SYSTEMS
from tests.showing import text, visible_text

BOOK = Path(__file__).parent.parent / "book"
RULES = [rule for system in SYSTEMS for rule in system.rules.values()]
CHECKS = [rule for rule in RULES if rule.nature is Nature.CHECK]
MOST_PATHS = 12_000
SAMPLES = 1_500

each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
each_check = pytest.mark.parametrize("rule", CHECKS, ids=lambda rule: rule.id)
each_system = pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)


def example(rule):
    return rule._starting(rule._context(None), {})


def exact(value):
    return Fraction(int(value.p), int(value.q))


class Scripted(Thrower):
    """Follows a list of faces, then shows the lowest face of every further die."""

    def __init__(self, script):
        super().__init__(0)
        self.script = script

    def _face(self, sides, low):
        position = len(self.trace)
        if position > 60:
            raise OverflowError
        return self.script[position] if position < len(self.script) else low


def enumerate_rolls(chance):
    """The odds found by throwing every sequence of faces, or None if there are too many."""
    found, script = Counter(), []
    for _ in range(MOST_PATHS):
        thrower = Scripted(script)
        try:
            outcome = chance._throw(thrower)
        except OverflowError:
            return None
        cases = 1
        for die in thrower.trace:
            cases *= die.sides
        if cases > MOST_PATHS**2:
            return None
        found[outcome] += Fraction(1, cases)
        dice = list(thrower.trace)
        while dice and dice[-1].face == dice[-1].low + dice[-1].sides - 1:
            dice.pop()
        if not dice:
            return found
        script = [die.face for die in dice]
        script[-1] += 1
    return None


@each_check
def test_its_rolls_give_its_odds(rule):
    chance = rule(**example(rule))
    odds = {outcome: exact(share) for outcome, share in chance.odds().items()}
    assert sum(odds.values()) == 1
    if (enumerated := enumerate_rolls(chance)) is not None:
        assert enumerated == odds
        return
    # Too many sequences to list: seeded rolls must lie within five standard deviations.
    rolled = Counter(chance.roll(seed=seed).outcome for seed in range(SAMPLES))
    assert rolled.keys() <= odds.keys()
    for outcome, share in odds.items():
        spread = float(SAMPLES * share * (1 - share)) ** 0.5
        assert abs(rolled[outcome] - SAMPLES * share) <= 5 * spread + 3, outcome


@each_check
def test_a_roll_replays_from_its_faces(rule):
    chance = rule(**example(rule))
    roll = chance.roll(seed=1)
    assert chance.roll(faces=roll.faces) == roll


@pytest.mark.parametrize("rule", [r for r in CHECKS if r.headline], ids=lambda rule: rule.id)
def test_its_formula_equals_its_odds_over_its_domain(rule):
    given, (field, value) = example(rule), rule.headline
    required = [
        name
        for name, parameter in rule.parameters.items()
        if parameter.default is REQUIRED and isinstance(parameter.kind, WholeNumber)
    ]
    left_open = rule.symbols or required
    try:
        formula = rule.formula(**{k: v for k, v in given.items() if k not in left_open})
    except RpgkitError:
        assert not rule.symbols, "the rule declares symbols, so it must derive a formula in them"
        formula = rule.formula(**given)
    assert formula.closed or mean_steps(rule(**given)) is not None or not formula.domain
    random = Random(rule.id)
    points = [{name: given[name] for name in formula.domain}]
    for _ in range(25 * bool(formula.domain)):
        spots = {
            name: [span[0], span[-1], random.choice(span), given[name] + random.randint(-9, 9)]
            for name, span in formula.domain.items()
        }
        points.append(
            {n: random.choice([x for x in spots[n] if x in formula.domain[n]]) for n in spots}
        )
    for point in points:
        assert formula.at(**point) == rule(**given | point).odds(field).of(value), point


@each_rule
def test_its_panel_builds(rule):
    game = Game(rule.system) if rule.nature is Nature.MOVE else None
    panel = Panel(rule, game)
    panel.wait()
    shown = visible_text(panel)
    panel.close()
    assert rule.summary and rule.title in shown
    assert not re.search(r"\w+Error:", shown)
    if not game:
        # A calculation or a check starts from arguments that it accepts.
        assert "211,154,28" not in panel.odds.widget.value, shown
        assert not isinstance(rule(**example(rule)), Chance) or "%" in shown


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
    package = __import__(system._package, fromlist=["SYSTEM"])
    assert set(system.rules) <= set(package.__all__)
    assert all(getattr(package, name) is rule for name, rule in system.rules.items())


@each_system
def test_no_section_is_an_unexplained_gap(system):
    sections = [section for chapter in system.chapters for section in chapter.sections]
    assert [s.title for s in sections if not s.rules and not s.note] == []


@each_system
def test_a_switch_names_a_parameter(system):
    for ruling, rules in system._rulings().items():
        assert not ruling.switch or any(ruling.switch in rule.parameters for rule in rules)


@each_system
def test_the_sheet_shows_every_field(system):
    shown = {item.name for group in system.sheet for item in group.items if isinstance(item, Field)}
    assert {n for n, field in fields_of(system.character).items() if not field.unlisted} <= shown


@each_system
def test_ready_made_characters_are_legal_and_save(system, tmp_path):
    assert len(system.ready_made) >= 3
    for number, character in enumerate([*system.ready_made, system.new_character("Nobody")]):
        save(character, tmp_path / f"{number}.toml")
        assert load(tmp_path / f"{number}.toml") == character
    assert [advice for who in system.ready_made for advice in who.advice()] == []


@each_system
def test_it_has_a_screen_and_a_difficulty_picker(system):
    assert any(isinstance(part, Report) for part in system.screen().parts)
    picker = system.rules["pick_difficulty"]
    chances = [
        (report := picker(**example(picker) | {"wanted": wanted})).column(1)[report.best]
        for wanted in ("1 in 10", "9 in 10")
    ]
    assert chances[0] < chances[1]


def any_value(kind, context, random, default=REQUIRED):
    if options := kind.options(context):
        return random.choice(list(options))
    if default is not REQUIRED and random.random() < 0.6 and default != "":
        return default
    if isinstance(kind, WholeNumber):
        low, high = kind.span.usual or (max(kind.span.low, 0), min(kind.span.high, 3))
        return random.randint(low, max(low, high))
    if isinstance(kind, Flag):
        return random.random() < 0.5
    if isinstance(kind, Text):
        return random.choice(["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"])
    if isinstance(kind, Maybe):
        return any_value(kind.kind, context, random)
    if isinstance(kind, Many):
        return [any_value(kind.kind, context, random) for _ in range(random.randint(0, 2))]
    if isinstance(kind, Nested):
        fields = fields_of(kind.record).values()
        return {f.name: any_value(f.kind, context, random, f.default) for f in fields}
    return None


def any_arguments(rule, scene, random):
    parsed = {}
    context = Context(scene, scene.characters, parsed)
    for name, parameter in rule.parameters.items():
        parsed[name] = parameter.parse(
            any_value(parameter.kind, context, random, parameter.default), context
        )
    return parsed


@each_system
def test_random_play_refuses_cleanly_undoes_and_reopens(system, tmp_path):
    game, random = Game(system), Random(system.id)
    table, start = Table(game), game.scene
    moves = [rule for rule in system.rules.values() if rule.nature is Nature.MOVE]
    table.close()
    for turn in range(600):
        before, length = game.scene, len(game.journal)
        move = random.choice([*moves, *(offer.rule for offer in system.prompts(before))])
        try:
            if turn % 97 == 96:
                game.edit(random.choice(before.characters), "name", f"Renamed {turn}")
            else:
                assert move.title in text(
                    game.play(move, seed=turn, **any_arguments(move, before, random))
                )
        except RpgkitError:
            assert (game.scene, len(game.journal)) == (before, length)
    assert len(game.journal) > 60
    assert system.title in text(game)
    Table(game).close()
    game.save(tmp_path / "game.jsonl")
    reopened = Game.open(tmp_path / "game.jsonl")
    assert reopened.scene == game.scene
    assert [text(entry) for entry in reopened.journal] == [text(entry) for entry in game.journal]
    reopened._file = None
    while reopened.can_undo:
        reopened.undo()
    assert reopened.scene == start


def test_no_module_outside_systems_names_one():
    package = BOOK.parent / "rpgkit"
    names = re.compile("|".join(rf"\b{system.id}\b" for system in SYSTEMS), re.IGNORECASE)
    outside = [path for path in package.rglob("*.py") if "systems" not in path.parts]
    assert [path.name for path in outside if names.search(path.read_text(encoding="utf-8"))] == []
