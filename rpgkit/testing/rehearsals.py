"""A rehearsal can be run to its end, and praises no wrong ruling."""

from collections.abc import Callable, Iterator
from random import Random

from rpgkit.learning import Rehearsal, Run
from rpgkit.learning.judging import ANY, accepted_by
from rpgkit.learning.runs import Beat
from rpgkit.learning.telling import lesson_title
from rpgkit.rules import GAME_MASTER, Invitation, System
from rpgkit.rules.fighting import legal
from rpgkit.rules.state.running import Running

_SEEDS = 3


def its_rehearsals_reach_their_end(system: System) -> None:
    for rehearsal in system.rehearsals:
        for seed in range(_SEEDS):
            run_by_the_model(rehearsal, seed)
            run_at_random(rehearsal, seed)


def run_by_the_model(rehearsal: Rehearsal, seed: int) -> Run:
    run = rehearsal.start(seed)
    while not run.done:
        beat, where = run.beat, f"{rehearsal.path.name}, {run.beat.script.id}"
        verdict = run.rule(beat.model)
        assert verdict.good, f"{where}: its own model is not good. {verdict.why}"
        is_cited = not beat.script.lesson or lesson_title(rehearsal.system, beat.lesson)
        assert is_cited, f"{where}: no rule or topic is named {beat.lesson}."
    return run


def run_at_random(rehearsal: Rehearsal, seed: int) -> Run:
    """Each ruling is one that is listed, or a good one with other terms or another call."""
    run, random = rehearsal.start(seed), Random(seed)
    while not run.done:
        beat = run.beat
        kinds: list[Callable[[], list[tuple[Invitation | str, bool]]]] = [
            lambda: [(offer.given, offer.ruling.good) for offer in run.beat.offers],
            lambda: list(_unlisted(run, run.beat)),
        ]
        ruling, is_good = random.choice(random.choice(kinds)() or kinds[0]())
        verdict = run.rule(ruling)
        assert verdict.why and verdict.good == is_good, (
            f"{rehearsal.path.name}, {beat.script.id}: {ruling} is taken for "
            f"{'good' if verdict.good else 'poor'}. {verdict.why}"
        )
    return run


def _unlisted(run: Run, beat: Beat) -> Iterator[tuple[Invitation | str, bool]]:
    listed = [offer.given for offer in beat.offers]
    yield from ((call, False) for call in beat.calls if call not in listed)
    model = beat.best.move
    alike = [
        offer for offer in beat.offers if offer.move and model and offer.move.rule == model.rule
    ]
    if not model or any(offer.ruling.good for offer in alike if offer is not beat.best):
        return
    accepted = accepted_by(model, beat.best.ruling.accepts)
    field = legal.Field(run.game.scene, {model.rule: None}, ())
    with Running(run.game.scene):
        for path, value, other in legal.varied(field, model, GAME_MASTER):
            is_fair = accepted.get(path) == ANY or value in accepted.get(path, ())
            if type(value) is int and legal.is_allowed(run.game.scene, other):
                yield other, is_fair
