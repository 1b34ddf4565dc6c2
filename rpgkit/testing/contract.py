"""The whole contract, and its clauses about a system's description."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rpgkit.play import Game, load, save
from rpgkit.rules import Field, Rule, System, step
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.values.kinds import core_of
from rpgkit.rules.values.records import Nested, fields_of
from rpgkit.testing import dice, games, rehearsals, secrets
from rpgkit.testing.laws import laws_binding
from rpgkit.views.describe import describe
from rpgkit.views.drawing.html import to_html

_MOST_UNFOLDED = 8


def check_system(system: System) -> None:
    """Run the contract that rpgkit's own games pass. An AssertionError lists every breach.

    Each check's rolls, odds and formula must agree, and each rule must show. Under random play, a
    game must undo, reopen, keep its secrets, and leave no name dangling. The laws of the table bind
    a system that declares sides, defaults, follow-ups, a clock, or who is out of the action.

    >>> from rpgkit import Chance, die, rule
    >>> from rpgkit.rules import Chapter, Section
    >>> @rule
    ... def toss() -> Chance[bool]:
    ...     "Heads wins."
    ...     return die(2).map(lambda face: face == 1)
    >>> check_system(System(id="coin", title="Coin", chapters=[Chapter("All", Section("", toss))]))
    """
    breaches = []
    for name, clause in clauses(getattr(system, "SYSTEM", system)):
        try:
            clause()
        except Exception as error:  # A system's own code may fail in any way.
            kind = "" if isinstance(error, AssertionError) else f"{type(error).__name__}: "
            breaches.append(f"{name}: {kind}{error}")
    if breaches:
        raise AssertionError("\n".join(breaches))


def clauses(system: System) -> Iterator[tuple[str, Callable[[], object]]]:
    for rule in system.rules.values():
        of_checks = (dice.rolls_give_its_odds, dice.formula_gives_its_odds)
        for of_rule in (it_shows, *(of_checks if rule.nature is Nature.CHECK else ())):
            yield f"{rule.id}, {of_rule.__name__}", partial(of_rule, rule)
    for of_system in (
        it_is_described_whole,
        its_characters_are_legal_and_save,
        games.random_play_undoes_and_reopens,
        games.renaming_and_removing_leave_nothing_dangling,
        secrets.secrets_stay_out_of_the_players_copies,
        games.every_tactic_can_fight,
        rehearsals.its_rehearsals_reach_their_end,
        *laws_binding(system),
    ):
        yield f"{system.id}, {of_system.__name__}", partial(of_system, system)


def it_shows(rule: Rule[..., Any]) -> None:
    assert rule.summary, "it has no docstring to say the rule in a few words."
    if rule.nature is Nature.MOVE:
        assert rule.upfront is not None or len(rule.parameters) <= _MOST_UNFOLDED, (
            "it has many parameters. Name in `upfront` those that are not rare."
        )
        to_html(describe(Game(rule.system).panel(rule)))
    else:
        # This raises if the rule refuses the arguments that its panel starts from.
        step(None, rule, **rule.starting(None, {}))
        to_html(describe(rule))
    for name, _, field in (path.partition(".") for path in rule.upfront or ()):
        kind = core_of(rule.parameters[name].kind)
        assert not field or (isinstance(kind, Nested) and field in fields_of(kind.record)), (
            f"upfront names {name}.{field}, which does not exist."
        )


def it_is_described_whole(system: System) -> None:
    sections = [section for chapter in system.chapters for section in chapter.sections]
    gaps = [s.title for s in sections if not (s.rules or s.note or s.gm_call)]
    assert not gaps, f"these sections have no rule and no note: {gaps}."
    for ruling, rules in system.rules_by_ruling().items():
        has_switch = not ruling.switch or any(ruling.switch in rule.parameters for rule in rules)
        assert has_switch, f"no rule has the switch {ruling.switch}."
    shown = {item.name for group in system.sheet for item in group.items if isinstance(item, Field)}
    listed = {name for name, field in fields_of(system.character).items() if not field.unlisted}
    assert listed <= shown, f"the sheet does not show {sorted(listed - shown)}."


def its_characters_are_legal_and_save(system: System) -> None:
    with TemporaryDirectory() as folder:
        for number, who in enumerate(
            [*system.ready_made, *system.opponents, system.new_character("Nobody")]
        ):
            save(who, Path(folder, f"{number}.toml"))
            assert load(Path(folder, f"{number}.toml")) == who, f"{who.name} is not saved whole."
    for who in system.ready_made:
        assert not who.advice(), f"{who.name} breaks a rule of creation: {who.advice()[0]}"
