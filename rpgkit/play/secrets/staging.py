"""What a move does backstage: who it hides, what it withholds, and what it brings to light."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any

from rpgkit.chance import Roll
from rpgkit.errors import RpgkitError
from rpgkit.play.history.backstage import Backstage
from rpgkit.play.history.journal import Journal
from rpgkit.play.history.projection import Projector, veiled
from rpgkit.play.moves import edits
from rpgkit.play.moves.changes import Change, State, changes_between, new_names, overlap
from rpgkit.play.moves.lines import MoveLine, Told, outcome_told
from rpgkit.play.moves.patches import patched
from rpgkit.play.moves.victory import victory
from rpgkit.play.secrets.audience import named_in, people_of, players_copy, seen_changes
from rpgkit.play.secrets.cards import strangers_in
from rpgkit.play.secrets.reasons import Knowledge, whose_figures, with_sayings
from rpgkit.rules import FollowUp, Scene, Step, System, names
from rpgkit.rules.calling.owners import declining_parameters
from rpgkit.rules.state.follow_ups import follow_up_fields
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.records import plain
from rpgkit.rules.values.telling import Saying


def is_secret(move: Step, backstage: Backstage) -> bool:
    """Whether a move is secret, unless one says otherwise: by its rule, or by what it follows."""
    rule = move.rule
    followed = [[field] for field in rule.follows]
    if rule.follow_up:
        follow_up = move.arguments[rule.follow_up]
        who = backstage.known_as(follow_up.who)
        lists = follow_up_fields(move.scene.__class__).items()
        followed += [[field, who] for field, kind in lists if kind is type(follow_up)]
    return rule.secret or any(map(backstage.withholds, followed))


def with_its_audience(
    journal: Journal,
    line: MoveLine,
    made: tuple[Step, Roll[Any], Scene, Sequence[Saying]],
    secret: bool,
    strangers_come_hidden: bool,
    before: State,
) -> MoveLine:
    """A move's line, with what it does backstage and what the players are told of it.

    `before` is the scene as it is stored today. An older save gains its new fields with its next
    move, and those are no secret.
    """
    (move, roll, scene, heard), system, projector = made, journal.system, journal.projector
    before = journal.state if before == journal.state else before  # That shares parts with `after`.
    after, earlier = patched(journal.state, line["changes"]), journal.backstage
    renaming = move.rule.id in edits.RENAMING or move.rule is edits.reveal
    changes = changes_between(before, after, renaming=renaming, whole=followed_fields(system))
    strangers = strangers_in(system, scene)
    unannounced = secret or move.rule is edits.start_scene
    old_names = {*names(move.scene.characters), *new_names(changes).values()}
    newcomers = [
        name
        for name in names(scene.characters)
        if name not in old_names and (unannounced or (strangers_come_hidden and name in strangers))
    ]
    backstage = earlier.following(changes)
    backstage = backstage._replace(hidden=[*backstage.hidden, *newcomers])
    shown_before, shown_after = before, after
    if secret or earlier.withheld:
        renamed = [made for made in changes if new_names([made])] if secret else []
        shown_before = veiled(system, before, earlier)
        shown_after = veiled(system, after, backstage.withholding(renamed, before))
        changes = changes_between(
            shown_before, shown_after, renaming=renaming, whole=followed_fields(system)
        )
    backstage = _directed(move, _rested(system, move, backstage))
    told: Told | None = None
    if secret:
        backstage = backstage.withholding(changes, shown_before)
    else:
        if move.turn.benched or move.rule is edits.unbench:
            # What is withheld of their sheet goes to the bench with them, and comes back.
            whole = [kept for kept in backstage.withheld if kept["at"][:-1] == ["characters"]]
            changes = [
                made
                for made in changes
                if made["at"][:-1] != ["characters"] or any(overlap(made, k) for k in whole)
            ]
        changes += _lapsed_for_them(move, scene, backstage)
        released, moot = backstage.touched_by(changes, shown_after)
        # The line comes after what it releases, so it starts from there.
        known = earlier.releasing(earlier.touched_by(changes, shown_after)[0])
        backstage = backstage.releasing(released + moot)
        if backstage.withheld:  # A traitor is still of the party, for all that they know.
            strangers = strangers_in(system, projector.scene(after, backstage))
        # In a game that knows no sides, every sheet is the players' own.
        strangers = strangers if system.knows_sides else set()
        start = projector.state(before, known)
        seen = seen_changes(system, start, projector.state(after, backstage), strangers, renaming)
        people = people_of(move.rule, line["arguments"])
        for part in people.keys() & declining_parameters(move.rule):
            # Someone hidden who keeps out of a move does not hide it.
            people[part] = [name for name in people[part] if name not in known.hidden]
        with Running(move.scene, move.rule.__module__):
            named = {
                *named_in(outcome_told(move, roll)),
                *(() if move.rule.id in edits.EDITS else newcomers),
                *line.get("throwers", ()),
                *chain(*people.values()),
            }
            # Whoever is revealed is no longer unseen, and a newcomer was never seen.
            hidden = newcomers + ([] if move.rule is edits.reveal else list(known.hidden))
            during = known._replace(hidden=hidden)
            told = players_copy(move, line, named, seen, (projector, before, during))
        closed = {*strangers, *_strangers_who_left(system, move.scene, scene, known)}
        closed |= {name for name, alias in known.aliases.items() if alias in closed}
        if told is not None and "odds" in line and closed & (named | whose_figures(heard)):
            told["blind"] = True
        if told is not None and heard:
            theirs = None if start == before else projector.scene(before, known)
            withholding = Backstage(withheld=known.withheld)
            knowledge = Knowledge(
                theirs, during, closed, lambda: Projector(system).scene(before, withholding)
            )
            told = with_sayings(told, line, (move, roll, heard), named, knowledge)
        if told is not None:
            sights = move.scene, scene
            if earlier.withheld:  # Someone may be down, or on another side, in secret.
                sights = projector.scene(before, earlier), projector.scene(after, backstage)
            if won := victory(system, *sights, backstage.hidden):
                told["events"] = [*told.get("events", ()), *won]
        if released:
            lit = seen_changes(system, projector.state(before, earlier), start, strangers)
            told = {**(told or Told(changes=[], move="")), "released": lit} if lit else told
    present = {*names(scene.characters), *backstage.benched}
    if taken := backstage.names_in_use().intersection(names(scene.characters)):
        raise RpgkitError(
            "The players still know someone else as {name}. Reveal that change first, or choose "
            "another name.",
            name=min(taken),
        )
    hidden = [name for name in dict.fromkeys(backstage.hidden) if name in present]
    line = line.copy()
    if won := victory(system, move.scene, scene):
        line["events"] = [*line.get("events", ()), *won]
    if differs := backstage._replace(hidden=hidden).since(earlier):
        line["backstage"] = differs
    if told is not None:
        line["players"] = told
    return line


def _lapsed_for_them(move: Step, after: Scene, backstage: Backstage) -> list[Change]:
    """The follow-ups that ended in secret, and that this move would have ended anyway."""
    kinds = follow_up_fields(type(after))
    made = move.made(after)._replace(actor=backstage.known_as(move.actor))
    present = set(map(backstage.known_as, names(after.characters)))

    def ends(held: FollowUp) -> bool:
        if held.who not in present:
            return True
        with Running(after, move.rule.__module__):
            return move.rule.id not in edits.EDITS and held.lapses(made, after)

    return [
        kept
        for kept in backstage.withheld
        if kept["at"][0] in kinds and len(kept["at"]) == 2 and "was" in kept
        if ends(kinds[kept["at"][0]].as_stored(kept["was"]))
    ]


def _strangers_who_left(system: System, before: Scene, after: Scene, known: Backstage) -> set[str]:
    left = {*names(before.characters)} - {*names(after.characters)}
    if not (left and system.knows_sides):
        return set()
    return set(map(known.known_as, left & strangers_in(system, before)))


def _rested(system: System, move: Step, backstage: Backstage) -> Backstage:
    """A scene ends for those on the bench too."""
    closes = move.rule is edits.start_scene and move.arguments.get("closing")
    if not closes and not (system.closing and move.rule.id == system.closing.id):
        return backstage
    sheets = map(system.character.model_validate, backstage.bench)
    return backstage._replace(bench=[plain(who.after_scene()) for who in sheets])


def _directed(move: Step, backstage: Backstage) -> Backstage:
    """What a move does to the hidden, the bench and the withheld, which the scene does not hold."""
    rule, who = move.rule, move.arguments.get("who")
    if rule is edits.hide:
        return backstage._replace(hidden=[*backstage.hidden, move.arguments["who"].name])
    if move.turn.benched:
        return backstage._replace(bench=[*backstage.bench, *map(plain, move.turn.benched)])
    if rule is edits.unbench:
        name = move.arguments["character"].name
        return backstage._replace(bench=[s for s in backstage.bench if s["name"] != name])
    if rule is not edits.reveal:
        return backstage
    part = Change(at=["characters", who.name] if who else list(move.arguments["part"]))
    backstage = backstage.releasing([kept for kept in backstage.withheld if overlap(kept, part)])
    return backstage._replace(hidden=[n for n in backstage.hidden if not (who and n == who.name)])


@cache
def followed_fields(system: System) -> set[str]:
    """A roll is withheld whole, or what follows from the next would stay secret with it."""
    followed = {name for rule in system.rules.values() for name in rule.follows}
    return followed | follow_up_fields(system.scene).keys()


def withheld_changes(journal: Journal) -> list[Change]:
    """What the players would see change, if all that is withheld were revealed."""
    backstage, project = journal.backstage, journal.projector.state
    if not backstage.withheld:
        return []
    known = project(journal.state, backstage)
    true = project(veiled(journal.system, journal.state, backstage), Backstage())
    renaming = any(kept["at"][-1] == "name" for kept in backstage.withheld)
    return seen_changes(journal.system, known, true, (), renaming)


def at_risk(journal: Journal, afters: Sequence[State]) -> list[Change]:
    """The withheld changes that a public move brings to light, if it leads to any of these."""
    backstage, whole = journal.backstage, followed_fields(journal.system)
    before, *afters = (veiled(journal.system, s, backstage) for s in (journal.state, *afters))
    touched = [
        kept
        for after in afters
        for kept in backstage.touched_by(changes_between(before, after, whole=whole), after)[0]
    ]
    at = Backstage(withheld=touched)
    return [made for made in withheld_changes(journal) if at.withholds(made["at"])]
