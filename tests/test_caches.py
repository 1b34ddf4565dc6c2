"""A cache changes no result: the same seeded plays, with the games' caches full and empty."""

import gc
from copy import deepcopy
from functools import cached_property, lru_cache
from random import Random

import pytest

from rpgkit import Game
from rpgkit.chance import remembered
from rpgkit.language import LANGUAGES, speaking, translate
from rpgkit.rules import Record
from rpgkit.rules.state.running import Running
from rpgkit.testing.playing import samples_of
from tests.messages import SYSTEMS
from tests.showing import text

Cache = type(lru_cache(abs))


def caches_of(package):
    """Those around the package's functions and classes, and all that `remembered` has made."""
    homes = package, remembered.__module__
    return [c for c in gc.get_objects() if type(c) is Cache and c.__module__.startswith(homes)]


def unlike_when_cold(cases, play, caches):
    """The cases whose result depends on what was played before, in either language."""
    cases = [(case, language) for case in cases for language in LANGUAGES]

    def result(case, language, cold):
        with speaking(language):
            return play(case, cold)

    warm = [result(*case, False) for case in cases]
    for case, expected in zip(cases, warm, strict=True):
        for cache in caches:
            cache.cache_clear()
        if (found := result(*case, True)) != expected:
            yield case[1], expected, found


def records_in(value):
    if isinstance(value, Record):
        yield value
        value = tuple(dict(value).values())
    for part in value if isinstance(value, tuple) else ():
        yield from records_in(part)


def without_cached_properties(scene):
    copy = deepcopy(scene)
    for record in records_in(copy):
        for name in cached_names(record):
            del vars(record)[name]
    return copy


def cached_names(record):
    return [n for n in vars(record) if isinstance(getattr(type(record), n, None), cached_property)]


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_moves_and_sheets_are_the_same_with_every_cache_emptied(system):
    def play(sample, cold):
        game = Game.at(system, without_cached_properties(sample.scene) if cold else sample.scene)
        entry = game.play(sample.rule, seed=sample.seed, **sample.given)
        scene = without_cached_properties(game.scene) if cold else game.scene
        with Running(scene, system.package):
            prompts = [offer.label for offer in system.prompts(scene)]
        sheets = [text(one) for one in scene.characters[:2]]
        return sample.rule.id, scene.model_dump_json(), text(entry), prompts, sheets

    samples = Random(1).sample(samples_of(system), len(samples_of(system)))
    one_of_each = list({sample.rule: sample for sample in samples}.values())
    caches = caches_of(system.package)
    assert one_of_each and caches
    assert list(unlike_when_cold(one_of_each, play, caches)) == []


def test_a_cache_that_ignores_the_language_is_caught():
    word = remembered(lambda case: translate(case))
    found = unlike_when_cold(["Cancel"], lambda case, _: word(case), caches_of(__name__))
    assert list(found) == [("fr", "Cancel", "Renoncer")]
