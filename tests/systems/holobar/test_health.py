"""Diseases and wounds, against the rulebook and an independent model."""

from collections import Counter, defaultdict
from fractions import Fraction as F

import pytest

from rpgkit import RpgkitError
from rpgkit.rules import Erratum
from rpgkit.systems import holobar
from tests.systems.holobar.tables import table
from tests.systems.holobar.twins import degrees, passes


def course(constitution, fatal, wastes_constitution, healer=None, malus=None, multiplier=5):
    """Survival, mean intervals and mean days, by pushing probability along until none is left."""
    live, cured, intervals, days = {(5, 0): 1.0}, 0.0, 0.0, 0.0
    while sum(live.values()) > 1e-13:
        following = defaultdict(float)
        for (virulence, lost), mass in live.items():
            intervals += mass
            days += mass * {5: 7, 10: 1, 15: 1 / 24}.get(virulence, 1 / 1440)
            now = constitution - lost * wastes_constitution
            faces = Counter(
                (5, 1) if face > 95 else (-5, 0) if face <= now else (0, face > now * multiplier)
                for face in range(1, 101)
            )
            for (shift, loss), ways in faces.items():
                v, gone, share = virulence + shift, lost + loss, mass * ways / 100
                if gone == fatal:
                    continue
                if healer is None or not v:
                    following[v, gone] += share
                    continue
                after = {"critical": 0, "success": v - 5, "failure": v, "fumble": v + 5 * (v < 40)}
                for degree, chance in degrees(healer - (malus(v, gone) if malus else 0)).items():
                    following[after[degree], gone] += share * chance
        cured += sum(mass for (v, _), mass in following.items() if not v)
        live = {state: mass for state, mass in following.items() if state[0]}
    return cured, intervals, days


def test_a_known_pneumonia():
    illness = holobar.illness("pneumonia", 6)
    assert illness.odds("cured")[True] == F(
        131503613724793857447129098939, 621788431080690405923371352064
    )
    assert illness.mean_steps() == F(
        2605329003420276619682824956575, 421927863947611346876573417472
    )


MALUS = {
    "none": None,
    "by_loss": lambda virulence, lost: 5 * lost,
    "by_virulence": lambda virulence, lost: {5: 0, 10: 10, 15: 25}.get(virulence, 50),
}


@pytest.mark.parametrize(
    ("disease", "other", "fatal", "wastes", "penalty", "multiplier"),
    [
        ("pneumonia", None, 8, True, "none", 5),
        ("plague", 5, 5, True, "by_loss", 5),
        ("cholera", 12, 8, True, "by_virulence", 3),
        ("rabies", 4, 4, False, "by_virulence", 5),
    ],
)
def test_a_prognosis_with_and_without_a_healer(disease, other, fatal, wastes, penalty, multiplier):
    settings = {"multiplier": multiplier, "characteristic": other, "penalty": penalty}
    report = holobar.prognosis(disease, 8, healer=45, **settings)
    for healer, (_, survives, days, _) in zip((None, 45), report.rows, strict=True):
        intervals = holobar.illness(disease, 8, healer=healer, **settings).mean_steps()
        expected = course(8, fatal, wastes, healer, MALUS[penalty], multiplier)
        assert (float(survives.value), float(intervals), float(days)) == pytest.approx(
            expected, rel=1e-9
        )


@pytest.mark.parametrize(
    ("disease", "percent", "wasted"),
    [
        ("cholera", 45, {"strength", "constitution"}),
        ("yellow_fever", 70, {"strength", "constitution"}),
        ("leprosy", 15, {"appearance"}),
        ("plague", 75, {"strength", "constitution"}),
        ("pneumonia", 35, {"constitution"}),
        ("rabies", 60, {"intelligence"}),
        ("tetanus", 45, {"dexterity"}),
    ],
)
def test_the_seven_diseases(disease, percent, wasted):
    game = table()
    game.play(holobar.expose, who="Ana", disease=disease, faces=[percent + 1])
    assert game["Ana"].illnesses == ()
    game.play(holobar.expose, who="Ana", disease=disease, faces=[percent])
    game.play(holobar.endure, who="Ana", disease=disease, faces=[51])
    assert {
        name: score for name, score in game["Ana"].characteristics if score != 10
    } == dict.fromkeys(wasted, 9)


def test_virulence_and_spirits():
    paces = [holobar.illness_interval(virulence) for virulence in range(0, 30, 5)]
    assert paces == ["none", "week", "day", "hour", "minute", "minute"]
    levels = [holobar.spirit_virulence(power, 12) for power in (5, 6, 11, 12, 23, 24)]
    assert levels == [5, 10, 10, 15, 15, 20]
    with pytest.raises(RpgkitError, match="nothing against a spirit"):
        holobar.illness("plague", 10, healer=50, spirit=True)


def test_the_states_of_health_and_the_erratum():
    states = {
        12: "unhurt",
        2: "wounded",
        1: "unconscious",
        0: "unconscious",
        -1: "coma",
        -9: "coma",
        -10: "dead",
    }
    assert {points: holobar.health(points, 12) for points in states} == states
    assert [holobar.health(hp, 12, -1) for hp in (0, -1)] == ["unconscious", "dead"]
    assert holobar.health(12, 12, lowest_characteristic=0) == "dead"
    [erratum] = (ruling for ruling in holobar.health.rulings if isinstance(ruling, Erratum))
    assert (erratum.printed, erratum.exact) == ("−11", "−10")


def test_wounds():
    assert [holobar.major_wound(*pair) for pair in [(5, 12), (6, 12), (6, 13), (7, 13)]] == [
        False,
        True,
        False,
        True,
    ]
    assert (holobar.starting_hit_points(13, 12), holobar.starting_hit_points(12, 12)) == (13, 12)
    assert holobar.shock_roll(6).odds("success")[True] == F(30, 100)
    assert holobar.first_aid(50, 4).odds("success")[True] == F(50, 100)


def test_a_rescue_has_a_try_for_each_point_left():
    lost = 1
    for points in range(3, 10):
        lost *= 1 - passes(55 - 5 * points)
    assert holobar.rescue(55, -3).odds("saved")[False] == lost
    with pytest.raises(RpgkitError, match="coma starts below 0"):
        holobar.rescue(55, 0)
