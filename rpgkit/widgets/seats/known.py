"""All that a seat's page is drawn from. The seats share it, and it holds no secret."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property, partial
from itertools import chain
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from rpgkit.language import current_language
from rpgkit.play import Entry, Game
from rpgkit.play.history.backstage import Backstage
from rpgkit.play.history.evenings import handout_on_show, scene_in_play
from rpgkit.play.history.journal import Journal
from rpgkit.play.moves import edits
from rpgkit.play.secrets.cards import by_their_cards, in_other_shoes, strangers_in
from rpgkit.play.secrets.players import players_journal, players_scene
from rpgkit.rules import Character, Glance, Invitation
from rpgkit.widgets.parts.accounts import Account, Teller, threads
from rpgkit.widgets.parts.players import players_cards

T = TypeVar("T")
_MOST_HANDOUTS = 12


class Known:
    """What the players know after one move. `cards` is `scene`, less the strangers' sheets."""

    def __init__(self, journal: Journal, earlier: "Known | None") -> None:
        self._journal, self._moves = journal, len(journal.done)
        self._last = journal.done[-1] if journal.done else None
        self.scene: Any = players_scene(journal)
        self.tell: Teller = earlier.tell if earlier else Teller()
        self.cards: Any
        # After a secret move all stays as it was, so no page is seen to work anything out again.
        if earlier and earlier.scene == self.scene:
            self.scene, self.cards = earlier.scene, earlier.cards
        else:
            self.cards = by_their_cards(journal.system, self.scene)
        self.strangers = strangers_in(journal.system, self.scene)
        self.known_as = journal.backstage.known_as
        self.hidden = journal.backstage.hidden
        self._drawn: dict[object, Any] = {}

    def is_of(self, journal: Journal) -> bool:
        last = journal.done[-1] if journal.done else None
        return journal is self._journal and last is self._last and len(journal.done) == self._moves

    def drawn(self, what: object, draw: Callable[[], T]) -> T:
        """A part that every seat shows alike is drawn once."""
        if (key := (what, current_language())) not in self._drawn:
            self._drawn[key] = draw()
        return cast("T", self._drawn[key])

    @cached_property
    def guesses(self) -> list[Any]:
        """Scenes that a player could not tell from `scene`."""
        system = self._journal.system
        return [self.cards, in_other_shoes(system, self.scene)] if self.strangers else []

    @property
    def glances(self) -> dict[str, Glance]:
        sides = partial(players_cards, self._journal.system, self.scene)
        return self.drawn("glances", lambda: dict(chain.from_iterable(sides().values())))

    @property
    def follow_ups(self) -> list[Invitation]:
        def offers() -> list[Invitation]:
            system = self._journal.system
            reminders = system.reminders(self.cards) if system.reminders else ()
            following = (r.offer for r in reminders if r.offer and r.offer.rule.follows_on)
            return [offer for offer in (*system.prompts(self.cards), *following) if offer.arguments]

        return self.drawn("follow-ups", offers)

    def on_the_bench(self, name: str) -> Character | None:
        """One of the party, as the players knew them when they were sent there."""

        def last_seen() -> Character | None:
            journal = self._journal
            for place in reversed(range(self._moves) if name in journal.backstage.benched else ()):
                earlier = journal.done[place - 1].backstage if place else Backstage()
                if name not in earlier.benched:
                    scene = journal.projector.scene(journal.done[place].before, earlier)
                    strangers = strangers_in(journal.system, scene)
                    party = {who.name: who for who in scene.characters if who.name not in strangers}
                    return party.get(name)
            return None

        return self.drawn(("bench", name), last_seen)

    def has_more(self, moves: int) -> bool:
        return self.drawn(
            ("more", moves), lambda: len(players_journal(self._journal, moves + 1)) > moves
        )

    def story(self, moves: int) -> list[list[Account]]:
        return threads(list(map(self.tell, players_journal(self._journal, moves))))

    def story_mark(self, name: str) -> int:
        """How many times the players have seen someone act."""
        return self._journal.total(Counter, _count_seen)[name]

    @property
    def moves_by(self) -> Counter[str]:
        """How many moves each has made from their seat."""
        return self._journal.total(Counter, _count_from_a_seat)

    @cached_property
    def opening(self) -> dict[str, str]:
        entry = scene_in_play(self._journal, secrets=False)
        return (
            {key: entry.line["arguments"][key] for key in ("title", "read_aloud")} if entry else {}
        )

    @cached_property
    def handouts(self) -> list[dict[str, Any]]:
        """The latest first."""
        places = reversed(self._journal.places_of(edits.hand_out.id))
        shown = (self._journal.done[place] for place in places)
        given = (entry.line["arguments"] for entry in shown if not entry.secret)
        return list({(g["title"], g["text"]): g for g in given}.values())[:_MOST_HANDOUTS]

    @cached_property
    def shows_a_handout(self) -> bool:
        return handout_on_show(self._journal) is not None


def _count_seen(moves: Counter[str], _: int, entry: Entry) -> None:
    line = entry.line
    moves[line.get("actor", "")] += "players" in line and "unseen" not in line["players"]


def _count_from_a_seat(moves: Counter[str], _: int, entry: Entry) -> None:
    moves[entry.seat] += 1


_latest: WeakKeyDictionary[Game, Known] = WeakKeyDictionary()


def known_of(game: Game) -> Known:
    known = _latest.get(game)
    if known is None or not known.is_of(game.history):
        known = _latest[game] = Known(game.history, known)
    return known
