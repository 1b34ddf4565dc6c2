"""The laws of the table. Each binds only a system that declares what it is about."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import product
from random import Random
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.play import Game
from rpgkit.play.moves.changes import changes_between
from rpgkit.play.moves.lines import line_of
from rpgkit.play.secrets.audience import people_of
from rpgkit.rules import DAY, HOUR, MINUTE, Scene, SceneWithClock, Step, System, TimeSpan, names
from rpgkit.rules.calling.sequels import first_outcome
from rpgkit.rules.state.follow_ups import follow_up_fields
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.kinds import Offered, core_of
from rpgkit.rules.values.records import REQUIRED, as_given, plain
from rpgkit.testing import secrets
from rpgkit.testing.playing import Sample, any_move, moves_of, samples_of
from rpgkit.widgets.panels.form import Form

_SPANS = (1, MINUTE - 1), (7, 50), (20 * MINUTE, 50 * MINUTE), (5 * HOUR, 20 * HOUR), (DAY, 9 * DAY)
_LONG_ENOUGH = 2_000 * DAY
_SCENES_TIMED = 40


def laws_binding(system: System) -> Iterator[Callable[[System], None]]:
    moves = moves_of(system)
    has_defaults = any(m.opposed or p.worked_out for m in moves for p in m.parameters.values())
    binds: dict[Callable[[System], None], object] = {
        every_move_can_be_made: system.knows_sides,
        one_door: has_defaults,
        no_favourite: has_defaults,
        bystanders: follow_up_fields(system.scene),
        time_adds_up: issubclass(system.scene, SceneWithClock),
        out_is_out: system.scene.why_out is not Scene.why_out,
        secrets.twins: system.knows_sides,
        secrets.the_view_is_true: system.knows_sides,
    }
    return (law for law, declared in binds.items() if declared)


def every_move_can_be_made(system: System) -> None:
    """The other laws are tried on these plays."""
    made = {sample.rule for sample in samples_of(system)}
    never = [move.name for move in moves_of(system) if move not in made]
    assert not never, f"random play never completes {never}. Give it a scene in `playtests`."


def one_door(system: System) -> None:
    """A call that gives only what it must, and the untouched panel, play the same move."""
    for sample in samples_of(system):
        rule, least = sample.rule, _least(sample)
        called = _arguments(sample.scene, sample, least)
        try:
            with Running(sample.scene, rule.__module__):
                filled = Form(rule, rule.context(sample.scene), least).arguments()
        except RpgkitError:
            pressed = None
        else:
            pressed = _arguments(sample.scene, sample, filled)
        assert called == pressed, f"{rule.id}: a call and a panel {_differ(called, pressed)}."


def no_favourite(system: System) -> None:
    """Shuffling the cast changes no default, no outcome and no fight."""
    random = Random(system.id)
    for sample in samples_of(system):
        rule, cast = sample.rule, sample.scene.characters
        for order in (cast[::-1], random.sample(cast, len(cast))):
            shuffled = sample.scene.changed(characters=order)
            least = _least(sample)
            usual, other = (_arguments(scene, sample, least) for scene in (sample.scene, shuffled))
            assert usual == other, f"{rule.id}: two orders of the cast {_differ(usual, other)}."
            (_, roll, after), (_, again, twin) = (
                sample._replace(scene=scene).played() for scene in (sample.scene, shuffled)
            )
            thrown, rethrown = ((made.faces, first_outcome(made.outcome)) for made in (roll, again))
            assert thrown == rethrown, (
                f"{rule.id}: {thrown} is {rethrown} in another order of the cast."
            )
            _require_alike(after, twin, f"{rule.id}, in two orders of the cast")
    cast = [
        *system.ready_made[:2],
        *(w.changed(name=f"Foe {w.name}") for w in system.opponents[:2]),
    ]
    if system.combat and cast[2:]:
        sides = names(cast[:2]), names(cast[2:])
        first, second = (
            Game(system, cast[::way]).forecast(sides[0][::way], sides[1][::way]).play(1).game.scene
            for way in (1, -1)
        )
        _require_alike(first, second, "one fight, in two orders of the cast")


def bystanders(system: System) -> None:
    """Nobody's move closes another's follow-up. The bench is out of every rule's sight already."""
    for sample in _while_follow_ups_are_open(system):
        step, roll, after = sample.played()
        involved = {step.actor, *_people(step, roll)}
        for kind in follow_up_fields(system.scene).values() if step.actor else ():
            was, now = ({item.who for item in kind.open_in(s)} for s in (step.scene, after))
            closed = (was - now - involved).intersection(names(after.characters))
            assert not closed or kind.ended_by_others, (
                f"{sample.rule.id}, by {step.actor}, ends the {kind.__name__} of {min(closed)}."
            )


def _while_follow_ups_are_open(system: System) -> Iterator[Sample]:
    """Each play, and each move tried again just after a few that left something to follow up."""
    samples, random = samples_of(system), Random(system.id)
    yield from samples
    for kind in follow_up_fields(system.scene).values():
        scenes = [after for sample in samples if kind.open_in(after := sample.played()[2])]
        for move, scene in product(moves_of(system), scenes[:: len(scenes) // 6 + 1]):
            try:
                (sample := any_move(system, scene, random, move)).played()
            except RpgkitError:
                continue
            yield sample


def time_adds_up(system: System) -> None:
    """Passing a and then b is passing a + b. After long enough, nothing temporary is left."""
    samples = samples_of(system)
    scenes = [sample.played()[2] for sample in samples]
    # Those in which most is going on come first.
    scenes.sort(key=lambda scene: -len(set(scene.temporary())))
    for number, scene in enumerate(scenes[: _SCENES_TIMED // 2] + scenes[:: len(scenes) // 20 + 1]):
        with Running(scene, system.package):
            for activity in scene.activities:
                only = None if number % 2 else names(scene.characters[:1])
                for a, b in _SPANS:
                    parts = scene.passing(a, activity, only).passing(b, activity, only)
                    whole = scene.passing(a + b, activity, only)
                    _require_alike(
                        parts, whole, f"{a} s and {b} s of {activity}, against {a + b} s"
                    )
                left = scene.passing(_LONG_ENOUGH, activity).temporary()
                assert not left, f"after years of {activity}, this is still to end: {left}."
    for sample in samples:
        for name in (p.name for p in sample.rule.parameters.values() if p.hint(TimeSpan)):
            _require_spans_to_add(sample, name)


def _require_spans_to_add(sample: Sample, name: str) -> None:
    given = as_given(sample.step().arguments)

    def lasting(span: int) -> Callable[[Any], Step]:
        return lambda scene: Step(scene, sample.rule, given | {name: span})

    # A move may refuse a span, or to be made twice.
    with suppress(RpgkitError), Running(sample.scene, sample.rule.__module__):
        parts, whole = (
            chance.map(lambda scene: scene.model_dump_json()).odds()
            for chance in (lasting(1)(sample.scene).then(lasting(2)), lasting(3)(sample.scene))
        )
        assert parts == whole, f"{sample.rule.id}: {name} of 1 and then 2 is not {name} of 3."


def out_is_out(system: System) -> None:
    """Whoever is out of the action has no part in a move, unless it says `EvenIfOut`."""
    for sample in samples_of(system):
        step, roll, _ = sample.played()
        scene, line = step.scene, line_of(step, roll, [])
        allowed = {
            name
            for parameter, people in people_of(step.rule, line["arguments"]).items()
            if getattr(core_of(step.rule.parameters[parameter].kind), "even_if_out", False)
            for name in people
        }
        for name in sorted(_people(step, roll).intersection(names(scene.characters)) - allowed):
            reason = scene.why_out(scene[name])
            assert not reason, f"{name} has a part in {step.rule.id}, and yet: {reason}"


def _people(step: Step, roll: Any) -> set[str]:
    line = line_of(step, roll, [])
    named = people_of(step.rule, line["arguments"]).values()
    return {*line.get("throwers", ()), *(name for people in named for name in people)}


def _least(sample: Sample) -> dict[str, Any]:
    """The arguments that the move cannot do without. What is picked from someone needs them."""
    rule, bound = sample.rule, as_given(sample.step().arguments)
    least = {
        name: bound[name]
        for name, parameter in rule.parameters.items()
        if parameter.default is REQUIRED
        if name == rule.subject or not (parameter.worked_out or name == rule.opposed)
    }
    menus = (rule.parameters[name].kind for name in least)
    if any(isinstance(menu, Offered) and rule.opposed in menu.among.needs for menu in menus):
        least[rule.opposed] = bound[rule.opposed]
    return least


def _arguments(scene: Any, sample: Sample, given: Mapping[str, Any]) -> dict[str, Any] | None:
    try:
        return dict(as_given(Step(scene, sample.rule, given).arguments))
    except RpgkitError:
        return None


def _differ(one: dict[str, Any] | None, other: dict[str, Any] | None) -> str:
    if one is None or other is None:
        return f"differ: one is refused, and the other takes {one or other}"
    return f"differ on { ({k: (one[k], other[k]) for k in one if one[k] != other[k]}) }"


def _require_alike(one: Scene, other: Scene, what: str) -> None:
    differences = [] if one == other else changes_between(plain(one), plain(other))
    assert not differences, f"{what}: {differences[0]}."
