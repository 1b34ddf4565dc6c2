"""What a forecast is asked: who fights whom, and how."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from rpgkit.chance.results.rolls import Seed
from rpgkit.errors import RpgkitError
from rpgkit.language import Owned, fold, label_of, translate, unnumbered
from rpgkit.play.forecasting.orders import Nerve, each_their_own, yielding
from rpgkit.rules import Character, Combat, Fight, System, Tactic
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.fighting.idle import without_idle
from rpgkit.rules.fighting.moments import FOES, PARTY
from rpgkit.rules.fighting.tactics import ONE_MOVE_AHEAD
from rpgkit.rules.rulebook.system import systems_with
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.kinds import Choice, Context, Many, Person, pick

T = TypeVar("T")
AnyTactic = Tactic | str | None
MOST_FIGHTERS = 24


class Question(NamedTuple):
    system: System
    scene: Any
    party: tuple[str, ...]
    foes: tuple[str, ...]
    tactics: tuple[Tactic, Tactic]
    # The foes who have a tactic of their own, and those who will not fight to the end.
    own_tactics: Mapping[str, Tactic] = {}
    nerves: Mapping[str, Nerve] = {}
    seed: Seed = 1
    foes_first: bool = False
    exact: bool | None = None
    # It is one of several, so an estimate may be rough.
    quick: bool = False
    # A question much like it was too large for exact odds.
    surely_large: bool = False

    @classmethod
    def read(
        cls,
        system: System,
        scene: Any,
        party: Any,
        foes: Any,
        tactic: AnyTactic = None,
        foes_tactic: AnyTactic | Mapping[str, AnyTactic] = None,
        yields: str | Mapping[str, str] = Nerve.NEVER,
    ) -> Question:
        if system.combat is None:
            raise RpgkitError(
                "{game} has no rules for fights, so there is nothing to forecast.",
                game=system.title,
            )
        side, context = Many(Person(Character, as_name=True)), Context(scene, scene.characters)
        party, foes = (tuple(dict.fromkeys(side.parse(given, context))) for given in (party, foes))
        if not party or not foes:
            raise RpgkitError("A fight needs someone on each side.")
        if both := [name for name in party if name in foes]:
            raise RpgkitError("{name} cannot be on both sides.", name=both[0])
        if len(party + foes) > MOST_FIGHTERS:
            raise RpgkitError("A forecast takes {most} fighters at most.", most=MOST_FIGHTERS)
        own = _by_foe(foes_tactic, foes, lambda given: read_tactic(given, system))
        usual = read_tactic(None, system) if len(set(own.values())) > 1 else own[foes[0]]
        nerves = _by_foe(yields, foes, lambda given: Choice(Nerve).parse(given or Nerve.NEVER))
        return cls(
            system,
            scene,
            party,
            foes,
            (read_tactic(tactic, system), usual),
            {name: given for name, given in own.items() if given is not usual},
            {name: nerve for name, nerve in nerves.items() if nerve is not Nerve.NEVER},
        )

    @property
    def combat(self) -> Combat:
        assert self.system.combat
        return self.system.combat

    def fight(self) -> Fight:
        combat = self.combat
        if not combat.moves:
            moves = (r for r in self.system.rules.values() if r.nature is Nature.MOVE)
            combat = replace(combat, moves={r: None for r in moves if r.actor and not r.downtime})
            if ONE_MOVE_AHEAD in (*self.tactics, *self.own_tactics.values()):
                combat = replace(
                    combat, moves=without_idle(combat, self.scene, self.party, self.foes)
                )
        theirs = each_their_own(self.tactics[1], self.own_tactics)
        if self.nerves:
            with Running(self.scene):
                theirs = yielding(theirs, self.nerves, combat, [self.scene[n] for n in self.foes])
        first = FOES if self.foes_first else PARTY
        return Fight(combat, self.scene, self.party, self.foes, (self.tactics[0], theirs), first)


def _by_foe(given: Any, foes: Sequence[str], read: Callable[[Any], T]) -> dict[str, T]:
    """One order for all, or one for each name. A name with no number stands for all its copies."""
    if not isinstance(given, Mapping):
        return dict.fromkeys(foes, read(given))
    known = {name: name for name in (*foes, *map(unnumbered, foes))}
    told = {pick(name, known): order for name, order in given.items()}
    return {name: read(told.get(name, told.get(unnumbered(name)))) for name in foes}


def tactic_title(tactic: Tactic, system: System) -> str:
    return translate(Owned(tactic.title or label_of(tactic.name), system.package))


def read_tactic(given: AnyTactic, system: System) -> Tactic:
    """A tactic, or the name or title of one of the system's. The first is the usual one."""
    known = {tactic.name: tactic for tactic in system.combat.tactics} if system.combat else {}
    if isinstance(given, Tactic):
        homes = [] if given in known.values() else systems_with(given)
        if homes and not any(issubclass(system.character, home.character) for home in homes):
            raise RpgkitError(
                "The tactic {name} belongs to {game}.", name=given.name, game=homes[0].title
            )
        return given
    by_title = {fold(tactic_title(tactic, system)): tactic for tactic in known.values()}
    wanted = given or next(iter(known), "")
    titled = None if wanted in known else by_title.get(fold(str(wanted)))
    return titled or known[pick(wanted, {name: name for name in known})]
