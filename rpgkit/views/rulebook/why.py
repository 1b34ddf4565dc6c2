"""A move's reasons and events, in the reader's language."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from rpgkit.language import current_language, elided, translate
from rpgkit.play.moves.sayings import (
    SAYS,
    VALUES,
    Sentence,
    reasons_among,
    store_words,
    stored_sentence,
)
from rpgkit.play.moves.stored import restore
from rpgkit.rules import Rule, System
from rpgkit.rules.values.rulings import Source
from rpgkit.rules.values.telling import Saying
from rpgkit.views.drawing.blocks import Because
from rpgkit.views.drawing.formats import labelled, text_of

# A template may come from a file, so it is only text: `format` would read attributes.
_PLACE = re.compile(r"\{(\w+)(?::([^{}|]*)\|([^{}|]*))?\}")


def read_words(stored: Any, package: str, **more: Any) -> str:
    if isinstance(stored, list):
        return ", ".join(read_words(part, package) for part in stored) or "–"
    if not (isinstance(stored, Mapping) and SAYS in stored):
        return text_of(restore(stored, package))
    values = more | stored.get(VALUES, {})

    def filled(place: re.Match[str]) -> str:
        name, one, several = place.groups()
        text = read_words(values[name], package) if name in values else place[0]
        if one is None:
            return text
        singular = ("1", "−1", "0") if current_language() == "fr" else ("1", "−1")
        return f"{text} {one if text in singular else several}"

    template: str = translate(stored[SAYS])
    if current_language() == "fr":
        template = elided(template, lambda name: read_words(values.get(name, ""), package))
    return _PLACE.sub(filled, template)


def without_places(template: str) -> str:
    return _PLACE.sub(lambda place: place[3] or "", template)


def read_sentence(sentence: Sentence, package: str) -> str:
    """Such as "Idris needs 16 or less: Battle 8 + Duty 8."."""
    text, terms = read_words(sentence, package), sentence.get("terms", [])
    # One term with no label would only say the total again.
    if terms[1:] or (terms and terms[0][0]):
        signed = " ".join(_term(label, restore(n, package), package) for label, n in terms)
        text = labelled(text.removesuffix("."), signed.removeprefix("+ "))
    text = text[:1].upper() + text[1:] if sentence["says"][:1] != "{" else text
    return text if text.endswith((".", "!", "?", "…")) else f"{text}."


def _term(label: Any, number: Any, package: str) -> str:
    size = abs(number)
    text = read_words(label, package, n=size) if label else ""
    if not (isinstance(label, Mapping) and re.search(r"\{n[}:]", label.get(SAYS, ""))):
        text = f"{text} {text_of(size)}".strip()
    return f"{'−' if number < 0 else '+'} {text}"


def because(sentences: Iterable[Sentence], system: System, move: str) -> list[Because]:
    """Each reason, with the rule that gave it, which is the one named `move` unless it says."""
    lines = []
    for sentence in sentences:
        rule = system.rules.get(sentence.get("rule", move)) or system.rules.get(move)
        ruling = ""
        if "ruling" in sentence:
            source, text = sentence["ruling"]
            ruling = labelled(Source(source).label, translate(text))
        named = (rule.name, rule.title) if rule else ("", "")
        lines.append(Because(read_sentence(sentence, system.package), *named, ruling))
    return lines


def before_the_roll(heard: Iterable[Saying], rule: Rule[..., Any]) -> list[Because]:
    """The same terms, for a panel. Its button names the costs."""
    reasons = (saying for saying in reasons_among(heard) if saying.kind == "reason")
    sentences = [stored_sentence(saying, rule.name) for saying in reasons]
    return because(sentences, rule.system, rule.name) if rule.system else []


def price_of(heard: Iterable[Saying], rule: Rule[..., Any]) -> str:
    """What a move will spend, or "" if nothing. Costs of one kind are added up."""
    totals: dict[str, Any] = {}
    for words in (store_words(saying.words) for saying in heard if saying.kind == "cost"):
        kind = repr([words[SAYS], words[VALUES] | {"n": 0}])
        if kind in totals:
            words[VALUES]["n"] += totals[kind][VALUES]["n"]
        totals[kind] = words
    package = rule.system.package if rule.system else ""
    return ", ".join(read_words(words, package) for words in totals.values())
