"""What the five games say of their moves, under random play."""

import re
from collections import defaultdict
from functools import cache

import pytest

from rpgkit import Game, RpgkitError
from rpgkit.context import putting
from rpgkit.play.moves.lines import line_of
from rpgkit.play.secrets.audience import is_listed
from rpgkit.play.secrets.players import players_journal
from rpgkit.rules import Step
from rpgkit.rules.values import telling
from rpgkit.testing.playing import samples_of
from rpgkit.views.story.journal import account_of, reasons_of
from tests import messages

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("system", messages.SYSTEMS, ids=repr)]
# A field's name, a Python value, or a place in a template that nothing filled.
RAW = re.compile(r"\b[a-z]+_[a-z_]+\b|\b(None|True|False)\b|[{}]|\w\(\w+=|\(\)|\['|\('")


@cache
def plays(system):
    """Each sample, with the game in which it was made."""
    made = []
    for sample in samples_of(system):
        game = Game.at(system, sample.scene)
        game.play(sample.rule, seed=sample.seed, **sample.given)
        made.append((sample, game))
    return made


def heard(sample):
    step = Step(sample.scene, sample.rule, sample.given, listening=True)
    return step, *step.played(seed=sample.seed)


def test_every_move_that_rolls_or_changes_a_number_says_why(system):
    silent = set()
    for sample, game in plays(system):
        entry = game.journal[-1]
        counts = any(
            type(made.get("was")) is type(made.get("now")) is int and is_listed(system, made["at"])
            for made in entry.changes
        )
        if (entry.dice or counts) and not entry.line.get("reasons"):
            silent.add(sample.rule.name)
    assert not silent


def test_the_terms_add_up_to_the_total(system):
    reasons = [
        said for _, game in plays(system) for said in game.journal[-1].line.get("reasons", ())
    ]
    sums = [said for said in reasons if "terms" in said]
    assert len(sums) > 20
    assert [s for s in sums if sum(n for _, n in s["terms"]) != s["values"]["total"]] == []


def test_each_total_is_the_number_that_its_rule_uses(system, monkeypatch):
    """Were a sum only written beside the rule's own arithmetic, tilting it would change nothing."""
    saying = defaultdict(list)
    for sample, _ in plays(system):
        for said in heard(sample)[-1]:
            if said.terms:
                saying[said.words.template].append(sample)

    def result(sample):
        try:
            step, roll, scene, _ = heard(sample)
        except RpgkitError as refusal:
            return str(refusal)
        return roll, scene, line_of(step, roll, []).get("odds")

    def matters(sentence, sample, tilt):
        usual, honest = result(sample), telling.total_of
        with monkeypatch.context() as patch:
            patch.setattr(telling, "total_of", lambda s, t: honest(s, t) + tilt * (s == sentence))
            # In another edition, `remembered` shares nothing. A scene would drop a mere setting.
            with putting(edition=(((sentence,), tilt),)):
                return result(sample) != usual

    unused = [
        sentence
        for sentence, samples in saying.items()
        if not any(matters(sentence, s, tilt) for s in samples[:12] for tilt in (1, -1, 7, -7, 40))
    ]
    assert not unused


def test_listening_changes_no_move_and_what_is_said_is_in_no_language(system):
    for sample, game in plays(system):
        assert sample.played()[1:] == heard(sample)[1:3], sample.rule.id
        again = Game.at(system, sample.scene)
        again.language = "fr"
        again.play(sample.rule, seed=sample.seed, **sample.given)
        for key in ("reasons", "events"):
            assert again.journal[-1].line.get(key) == game.journal[-1].line.get(key)


def test_no_journal_shows_a_fields_name_or_a_python_value(system):
    for sample, game in plays(system):
        for code in ("fr", "en"):
            game.language = code
            with game.speaking():
                for entry in (game.journal[-1], *players_journal(game.history)):
                    told = account_of(entry)
                    said = [told.title, told.verdict, *told.details, *told.events, *told.changes]
                    said += [line.text for line in reasons_of(entry)]
                    assert not list(filter(RAW.search, said)), sample.rule.id


def test_in_french_no_reason_or_event_is_left_in_english(system):
    french = messages.french(messages.catalog_of(system)) | messages.french(messages.KERNEL)

    def templates(data):
        if isinstance(data, dict):
            yield from [data["says"]] if "says" in data else ()
            yield from data["ruling"][1:] if "ruling" in data else ()
        for part in data.values() if isinstance(data, dict) else data:
            yield from templates(part) if isinstance(part, dict | list) else ()

    lines = [game.journal[-1].line for _, game in plays(system)]
    stored = [line.get(key, []) for line in lines for key in ("reasons", "events")]
    assert not set(templates(stored)) - french.keys()
