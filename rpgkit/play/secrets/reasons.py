"""Which of a move's reasons and events the players are told."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from rpgkit.chance import Roll
from rpgkit.errors import RpgkitError
from rpgkit.play.history.backstage import Backstage
from rpgkit.play.moves.lines import MoveLine, Told
from rpgkit.play.moves.sayings import (
    Sentence,
    events_among,
    reasons_among,
    store_words,
    stored_sentence,
)
from rpgkit.play.moves.soundness import DAMAGE
from rpgkit.rules import GAME_MASTER, Character, Scene, Step, names, phrase
from rpgkit.rules.calling.owners import renamed_in, still_declining
from rpgkit.rules.values.kinds import name_of
from rpgkit.rules.values.records import as_given
from rpgkit.rules.values.telling import Phrase, Saying


class Knowledge(NamedTuple):
    """What the players know as a move is made. `scene` is None if it is the whole truth, and
    `strangers` are those whose sheets are not theirs. `with_the_hidden` gives the scene that they
    would know if nobody were hidden."""

    scene: Scene | None
    backstage: Backstage
    strangers: Collection[str]
    with_the_hidden: Callable[[], Scene]


def with_sayings(
    told: Told,
    line: MoveLine,
    made: tuple[Step, Roll[Any], Sequence[Saying]],
    named: Collection[str],
    known: Knowledge,
) -> Told:
    """The players' copy of a move, with what they may hear. `named` have a part in it."""
    (move, roll, heard), told = made, told.copy()
    closed = {*known.strangers, *known.backstage.hidden, GAME_MASTER}
    events = [
        saying._replace(words=_as_known(saying.words, known.backstage))
        for saying in events_among(heard)
        if closed.isdisjoint(_owners(saying.of, named))
        if not any(name in known.backstage.hidden for name in _texts(saying.words))
    ]
    events = _resting_on_no_secret(move, roll, events, known)
    reasons = []
    if not told.get("unseen"):
        named = list(map(known.backstage.known_as, named))
        reasons = [
            _less_strangers_terms(saying, closed)
            for saying in _as_they_would_reckon(move, roll, reasons_among(heard), known)
            if closed.isdisjoint(_owners(saying.of, named))
        ]
    if events:
        told["events"] = _stored(events, line.get("events", []), move)
    if reasons:
        told["reasons"] = _stored(reasons, line.get("reasons", []), move)
    return told


def whose_figures(heard: Sequence[Saying]) -> set[str]:
    """Those whose sheets a move's reasons draw on. It may not name them, as with a hold."""
    reasons = reasons_among(heard)
    owners = [*(s.of for s in reasons), *([*term, ()][2] for s in reasons for term in s.terms)]
    return {name for of in owners for name in _owners(of, ())}


def _as_they_would_reckon(
    move: Step, roll: Roll[Any], true: list[Saying], known: Knowledge
) -> list[Saying]:
    """The move is made again, with the same dice, on the scene that the players know. So its words
    can hold no secret. A reason whose numbers then differ would be false, and is left out."""
    if not true or (known.scene is None and not _private(move)):
        return true
    theirs = reasons_among(_made_again(move, roll, known.scene or move.scene, known.backstage))
    gists = list(map(_gist, true))
    return [saying for saying in theirs if _gist(saying) in gists]


def _resting_on_no_secret(
    move: Step, roll: Roll[Any], events: list[Saying], known: Knowledge
) -> list[Saying]:
    """An event that gives more than names is told only if it would read the same without what is
    withheld or private."""
    if not (events and (known.backstage.withheld or _private(move))):
        return events
    people = list(map(known.backstage.known_as, names(move.scene.characters)))
    bare = [all(value in people for value in e.words.values.values()) for e in events]
    if all(bare):
        return events
    again = events_among(_made_again(move, roll, known.with_the_hidden(), known.backstage))
    theirs = [store_words(saying.words) for saying in again]
    pairs = zip(events, bare, strict=True)
    return [saying for saying, is_bare in pairs if is_bare or store_words(saying.words) in theirs]


def _private(move: Step) -> list[str]:
    return [name for name, parameter in move.rule.parameters.items() if parameter.private]


def _made_again(move: Step, roll: Roll[Any], scene: Scene, backstage: Backstage) -> list[Saying]:
    """All that a move says on another scene, with the same dice and no private argument."""
    rule, private = move.rule, _private(move)
    given = {k: v for k, v in as_given(move.arguments).items() if k not in private}
    # A scene that mixes two moments may be one that no rule expects.
    with suppress(RpgkitError, *DAMAGE):
        given = still_declining(rule, renamed_in(rule, given, backstage.aliases), scene)
        return Step(scene, rule, given, listening=True).played(faces=roll.faces)[2]
    return []


def _gist(said: Any) -> Any:
    """What is said, but for the names in it."""
    if isinstance(said, Saying):
        return _gist(said.words), [_gist(term[:2]) for term in said.terms]
    if isinstance(said, Phrase):
        return said.template, _gist(tuple(said.values.values()))
    if type(said) in (tuple, list):
        return list(map(_gist, said))
    return None if isinstance(said, Character) or type(said) is str else said


def _less_strangers_terms(saying: Saying, closed: set[str]) -> Saying:
    theirs = [term for term in saying.terms if closed.isdisjoint(_owners([*term, ()][2], ()))]
    rest = sum(term[1] for term in saying.terms) - sum(term[1] for term in theirs)
    unknown = [(phrase("{n} that you cannot see"), rest)] if rest else []
    return saying._replace(terms=(*theirs, *unknown))


def _owners(of: Any, everyone: Collection[str]) -> Collection[str]:
    if of is None:
        return everyone
    return list(map(name_of, of)) if isinstance(of, tuple | list) else [name_of(of)]


def _texts(said: Any) -> Iterator[str]:
    """The values that may be someone's name."""
    if isinstance(said, Character) or type(said) is str:
        yield name_of(said)
    elif isinstance(said, tuple | list):
        for part in said.values.values() if isinstance(said, Phrase) else said:
            yield from _texts(part)


def _as_known(said: Any, backstage: Backstage) -> Any:
    if isinstance(said, Character) or type(said) is str:
        return backstage.known_as(name_of(said))
    if isinstance(said, Phrase):
        return Phrase(said.template, {k: _as_known(v, backstage) for k, v in said.values.items()})
    return [_as_known(part, backstage) for part in said] if type(said) in (tuple, list) else said


def _stored(sayings: list[Saying], own: list[Sentence], move: Step) -> list[Sentence | int]:
    sentences = (stored_sentence(saying, move.rule.name) for saying in sayings)
    return [own.index(sentence) if sentence in own else sentence for sentence in sentences]
