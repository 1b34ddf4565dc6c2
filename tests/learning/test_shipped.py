"""Each game's rehearsals and drills."""

from functools import cache

import pytest

import rpgkit
from rpgkit.learning.scripts import Words
from rpgkit.rules import find_system
from rpgkit.testing.rehearsals import run_at_random, run_by_the_model
from tests.seats.phones import GAMES
from tests.showing import Page, text

SEEDS = 8
SHIPPED = [(game, place) for game in GAMES for place in range(len(find_system(game).rehearsals))]


@cache
def runs_of(game, place):
    rehearsal = find_system(game).rehearsals[place]
    by_the_model = [run_by_the_model(rehearsal, seed) for seed in range(SEEDS)]
    return rehearsal, by_the_model, [run_at_random(rehearsal, seed) for seed in range(SEEDS)]


def words_in(data):
    if isinstance(data, Words):
        yield from [data] if data and data.en not in ("yes", "no") else []
    elif isinstance(data, list | dict) or hasattr(data, "model_fields_set"):
        parts = data if isinstance(data, list) else dict(data).values()
        yield from (words for part in parts for words in words_in(part))


@pytest.mark.parametrize(("game", "place"), SHIPPED)
def test_a_rehearsal_ends_under_any_rulings_branches_and_meets_each_beat(game, place):
    rehearsal, by_the_model, at_random = runs_of(game, place)
    courses = [tuple(beat.script.id for beat in run.played) for run in by_the_model]
    assert all(12 <= len(course) <= 25 for course in courses) and len(set(courses)) > 1
    met = {beat.script.id for run in by_the_model + at_random for beat in run.played}
    unmet = {beat.id for beat in rehearsal.script.beats} - met
    for seed in range(SEEDS, 10 * SEEDS):
        if not unmet:
            break
        unmet -= {beat.script.id for beat in run_by_the_model(rehearsal, seed).played}
    assert not unmet
    helps = [beat.help for beat in by_the_model[0].played]
    assert (helps[0], helps[-1]) == ("shown", "alone") and "hinted" in helps
    assert all(beat.lesson for run in by_the_model for beat in run.played)
    assert any(beat.write for beat in rehearsal.script.beats)
    assert [words.en for words in words_in(rehearsal.script) if not (words.en and words.fr)] == []


@pytest.mark.parametrize(("game", "place"), SHIPPED)
def test_it_can_be_run_by_the_tables_own_buttons_in_french(game, place):
    rpgkit.set_language("fr")
    run = find_system(game).rehearsals[place].start(1)
    page = Page(run)
    page.press("Commencer")
    while not run.done:
        beat = run.beat
        if beat.best.move:
            page.send({"do": ["coach", "set_up"]})
            for _ in range(3):  # The other side may throw first, and the move may ask to be sure.
                if not beat.verdict:
                    page._act(page.part(".question .primary") or page.part(".panel .roll"))
        else:
            page.send({"do": ["coach", "call", beat.calls.index(beat.model)]})
        assert beat.verdict and beat.verdict.good, (beat.script.id, page.text(".panel"))
        page.send({"do": ["coach", "next"]})
    assert f"{len(run.played)} / {len(run.played)}" in page.text(".coach")


@pytest.mark.parametrize("game", GAMES)
def test_drills_are_mixed_follow_their_seed_and_are_marked_by_the_rules(game):
    system = find_system(game)
    drills = [system.drill(seed) for seed in range(24)]
    assert len({drill.question for drill in drills}) > 20
    assert {drill.topic.partition("/")[2] for drill in drills} == {"sum", "verdict", "odds"}
    assert len({drill.topic.partition("/")[0] for drill in drills}) >= 3
    assert system.drill(3).question == drills[3].question
    for drill in drills:
        assert drill.is_right(drill.answer) and drill.why and "Show the answer" in text(drill)
        if type(drill.answer) is int:
            assert not drill.is_right(drill.answer + 1)


def test_a_drill_on_the_odds_of_a_d100_does_not_state_them():
    drills = [find_system("holobar").drill(seed) for seed in range(24)]
    on_odds = [drill for drill in drills if drill.topic.endswith("/odds")]
    assert on_odds
    assert not any(f"needs {100 * drill.answer} or less" in drill.question for drill in on_odds)
