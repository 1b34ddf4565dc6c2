import gc
import tracemalloc
from fractions import Fraction
from itertools import count, pairwise
from pathlib import Path

import pytest

from rpgkit import RpgkitError, deck, dice, die, limits, pool, repeat, sure, together
from rpgkit.chance.budget import Limits, watching
from rpgkit.cli import dice as command


def countdown(start):
    return repeat(start, lambda n: die(2).map(lambda face: n - face), until=lambda n: n <= 0)


SMALL_LIMITS = {
    "dice": (5, lambda: dice("3d6+3d6")),
    "sides": (5, lambda: die(6)),
    "outcomes": (50, lambda: together(die(9), die(9)).odds()),
    "states": (20, lambda: countdown(30).odds()),
    "depth": (20, lambda: countdown(30).odds()),
    "throws": (5, lambda: dice("6d6").roll()),
    "nesting": (2, lambda: dice("(((1)))")),
    "text": (4, lambda: dice("1d6+1")),
    "work": (100, lambda: countdown(30).odds()),
    "megabytes": (1, lambda: dice("1500d6").odds()),
}


@pytest.mark.parametrize("name", Limits._fields)
def test_each_limit_refuses_by_name_and_can_be_raised(name):
    limit, ask = SMALL_LIMITS[name]
    with limits(**{name: limit}):
        with pytest.raises(RpgkitError, match=f"'{name}', and the limit is {limit}"):
            ask()
        with limits(**{name: limit * 1000}):
            ask()


def test_the_book_states_each_default():
    page = Path(__file__).parents[2] / "book" / "reference" / "speed.md"
    for name, default in Limits()._asdict().items():
        assert f"| `{name}` | {default:,} |" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize("changes", [{"dise": 5}, {"dice": 0}, {"dice": "many"}])
def test_a_bad_limit_is_refused(changes):
    with pytest.raises(RpgkitError, match="dice"), limits(**changes):
        pass


@pytest.mark.parametrize(
    "text",
    [
        "999999999d6",
        "1d999999999999",
        "100000d100kh50000",
        "10000d100kh5000",
        "*".join(["d100"] * 12),
        "(" * 5000 + "1" + ")" * 5000,
        "(" * 400 + "1" + ")" * 400,
        "1d6!lim999999",
        f"d100000*{2**61 - 1}",
        "d1000000*" + "9" * 900,
    ],
    ids=lambda text: text[:24],
)
def test_notation_that_is_too_large_is_refused(text):
    with pytest.raises(RpgkitError, match="too large"):
        dice(text).odds()


@pytest.mark.parametrize(
    ("start", "grow"),
    [
        (0, lambda n, face: n + face),
        (2, lambda n, face: n * n + face),
        ((), lambda seen, face: (*seen, face)),
        ((), lambda seen, face: (seen, face)),
        ((), lambda seen, face: (seen, seen)),
        (("a",), lambda held, face: (held[0] * 2,)),
    ],
)
def test_a_process_with_no_bound_is_refused(start, grow):
    endless = repeat(start, lambda s: die(2).map(lambda face: grow(s, face)), until=lambda _: False)
    for ask in endless.odds, endless.roll, lambda: endless.ended_by(10**9):
        with limits(work=500_000, throws=20_000), pytest.raises(RpgkitError, match="too large"):
            ask()


def test_a_finite_process_earns_work_but_those_in_its_steps_do_not():
    spent = []
    with watching(spent.append):
        expected = countdown(3000).odds()
    with limits(work=max(spent) * 9 // 10):
        assert countdown(3000).odds() == expected
        nested = repeat(0, lambda n: countdown(30).map(lambda _: n + 1), until=lambda _: False)
        with pytest.raises(RpgkitError, match="'work'"):
            nested.odds()


def test_a_listing_too_long_to_print_is_refused(capsys):
    with pytest.raises(RpgkitError, match="too large"):
        command.odds(["5000d6"], own=None, as_json=True)
    assert not capsys.readouterr().out


def test_nesting_past_pythons_stack_is_a_refusal():
    def again(_):
        return sure(0).then(again)

    looping = repeat(0, again, until=bool)
    with limits(text=20_000, nesting=10_000):
        for ask in looping.odds, looping.roll, looping.mean_steps, lambda: dice("(" * 9000):
            with pytest.raises(RpgkitError, match="nested too deeply"):
                ask()


@pytest.mark.parametrize(
    "chance",
    [
        dice("3000d6"),
        dice("200d20kh100"),
        dice("12d6!lim3kh6"),
        dice("60d6+60d8"),
        dice("d300*d300"),
        pool(5, 16),
        together(die(300), die(300)),
        die(50_000).map(abs),
        countdown(1000),
    ],
    ids=repr,
)
def test_long_work_reports_often_and_can_be_interrupted(chance):
    reports = []

    def stop_at_the_fourth(spent):
        reports.append(spent)
        if len(reports) == 4:
            raise KeyboardInterrupt

    with watching(stop_at_the_fourth), pytest.raises(KeyboardInterrupt):
        chance.odds()
    assert all(before <= after for before, after in pairwise(reports))
    assert chance.odds().of(lambda _: True) == 1


def test_caches_keep_neither_many_results_nor_large_ones():
    def held_after(texts):
        for text in texts:
            dice(text).odds()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        full = held_after(f"2d20+{n}" for n in range(300))
        assert held_after(f"2d20+{n}" for n in range(300, 900)) < full + 100_000
        assert held_after(["2000d6", "d100000"]) < full + 100_000
    finally:
        tracemalloc.stop()


TOO_LARGE = {
    "fractions": lambda: pool(2000, die(6).map(lambda face: Fraction(1, face))).sum().odds(),
    "no dice": lambda: pool(10_000, pool(10_000, sure(1)).sum()).sum().roll(),
    "faces": lambda: die(count()),
    "faces to reroll": lambda: die(6).reroll(count()),
    "rerolls": lambda: die(6).reroll({1}, times=10**9),
    "a rare condition": lambda: dice("100d6").given(lambda total: total == 600).roll(seed=1),
    "explosions": lambda: dice("100d100e>1").odds(),
    "explosions of explosions": lambda: dice("d2" + "e>0" * 200).odds(),
    "sets": lambda: pool(10_000, 100).largest_set().odds(),
    "runs": lambda: pool(10_000, 1000).longest_run().odds(),
    "both ends": lambda: dice("500d20dh100dl100").odds(),
    "unlike dice": lambda: (pool(5000, 6) | pool(5000, 8)).highest(5000).sum().odds(),
    "kept successes": lambda: dice("5000d10kh2500cs>=8f1").odds(),
    "cards": lambda: deck(range(10_000)).deal(5000).sum().odds(),
    "a rolled count": lambda: dice("(d6*10000)d6").roll(faces=[2]),
    "exact division": lambda: dice("ceil(d1000/d1000)").odds(),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_an_oversized_mechanic_is_refused(name):
    with pytest.raises(RpgkitError, match="too large"):
        TOO_LARGE[name]()


def test_a_large_result_is_worked_out_once_for_a_whole_view():
    asked = []
    chance = die(20_000).map(lambda face: asked.append(face) or face)
    assert chance.odds().mean() == chance.odds().mean() == Fraction(20_001, 2)
    assert len(asked) == 20_000
