import re
from string import Formatter

import pytest

import rpgkit
from rpgkit import RpgkitError, dice
from rpgkit.rules import Term
from rpgkit.systems import dune, fucube, holobar, variations
from tests import messages
from tests.showing import text

CATALOGS = [messages.KERNEL, *map(messages.catalog_of, messages.SYSTEMS)]


def placeholders(message):
    """A noun in the singular and the plural, as in {n:die|dice}, is translated too."""
    places = Formatter().parse(message)
    return sorted((name, "" if "|" in spec else spec) for _, name, spec, _ in places if name)


def test_every_message_has_its_french():
    missing = {str(path): texts for path, texts in messages.untranslated().items() if texts}
    assert not missing, "python -m tests.messages prints these ready to paste"


def test_a_missing_translation_is_noticed(monkeypatch):
    monkeypatch.setattr(fucube.action, "summary", "Words that no catalog holds.")
    assert (
        "Words that no catalog holds."
        in messages.untranslated()[messages.catalog_of(fucube.SYSTEM)]
    )


@pytest.mark.parametrize("path", CATALOGS, ids=lambda path: path.parent.name)
def test_translations_keep_their_placeholders(path):
    for english, french in messages.french(path).items():
        assert placeholders(english) == placeholders(french), english


@pytest.mark.parametrize("system", messages.SYSTEMS, ids=repr)
def test_titles_that_know_no_game_read_the_same_in_all(system):
    own = messages.french(messages.catalog_of(system))
    rpgkit.set_language("fr")
    for message in filter(own.__contains__, messages.unowned_messages(system)):
        assert rpgkit.rules.translate(message) == own[message], f"reword {message!r} in English"


def test_every_term_has_its_french():
    ours = [enum for enum in Term.__subclasses__() if enum.__module__.startswith("rpgkit.")]
    assert len(ours) > 30
    assert [term for enum in ours for term in enum if not term.french] == []


@pytest.mark.parametrize("system", messages.SYSTEMS, ids=repr)
def test_no_decimal_point_shows_in_french(system):
    rpgkit.set_language("fr")
    for rule in system.rules.values():
        assert not re.search(r"\d\.\d+ ?%", text(rule)), rule.id


def test_a_panel_in_french():
    rpgkit.set_language("Français")
    shown = text(fucube.action(modifier=2))
    assert "Oui : 77,3 %, environ 3 sur 4" in shown
    assert "Non, mais…" in shown


def test_each_game_keeps_its_own_word():
    rpgkit.set_language("fr")
    assert "Domination : 5" in text(dune.SYSTEM.ready_made[0])
    assert "Mobilité : 6" in text(dune.SYSTEM.ready_made[0])
    assert "POU : 9" in text(holobar.SYSTEM.ready_made[0])
    assert "Puissance" in text(fucube.SYSTEM.ready_made[0])


def test_errors_in_french():
    rpgkit.set_language("fr")
    with pytest.raises(RpgkitError, match="illisibles au caractère 5"):
        dice("2d6+")
    with pytest.raises(RpgkitError, match="il faut un entier de 1 à 9"):
        dune.skill_test(skill=40, drive=6)


def test_the_language_is_never_the_machines(monkeypatch):
    monkeypatch.setenv("LANG", "fr_FR.UTF-8")
    assert "77.3 %" in text(fucube.action(modifier=2))
    with pytest.raises(RpgkitError, match="en, fr"):
        rpgkit.set_language("de")


def test_an_english_catalog_rewords_a_released_field():
    blow = variations.SYSTEM.rules["attack"]
    shown = text(blow) + text(variations.SYSTEM.ready_made[0])
    assert "Conscience lost" in shown and "Consciousness" not in shown
