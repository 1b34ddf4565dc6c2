"""The one road of every test at the table: the turn, the payment and the roll."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rpgkit.chance import Chance, Roll, remembered
from rpgkit.rules import (
    Addend,
    Report,
    RpgkitError,
    Ruling,
    Turn,
    event,
    is_heard,
    phrase,
    reason,
    spend,
    translate,
    unexplained,
)
from rpgkit.systems.dune.advice import options, purchases
from rpgkit.systems.dune.character import Camp, Character, Drive, Skill
from rpgkit.systems.dune.circumstances import Circumstances, WayOfHelping
from rpgkit.systems.dune.efforts import Effort
from rpgkit.systems.dune.resolution import (
    BASE_DICE,
    DETERMINATION,
    HELPERS,
    TWENTIES,
    Assists,
    Helper,
    Tally,
    contest,
    dice_price,
    difficulty_set_by,
    helper_role,
    skill_test,
    throw,
)
from rpgkit.systems.dune.scene import LastTest, Scene
from rpgkit.systems.dune.settings import COMPLICATIONS_FROM, KEEP_PRICE
from rpgkit.systems.dune.turns import added_difficulty, taking_turn

THREAT_A_STEP = 2

BOTH_HELPED = Ruling(
    "In a contest, each helper helps their own side, and the active character if both are of it. "
    "In a conflict, helping a defender costs a turn too."
)


class Against(NamedTuple):
    """Whoever resists a test, and how."""

    who: Character
    effort: Effort
    ties_win: bool
    covers: Sequence[Addend] = ()
    risks: Report | None = None


class Pool(NamedTuple):
    """One side's dice, as `skill_test` takes them."""

    skill: int
    drive: int
    focus: bool
    extra_dice: int
    determination: bool
    assists: Assists


def rolling(
    scene: Scene,
    who: Character,
    effort: Effort,
    difficulty: int,
    circumstances: Circumstances,
    helpers: tuple[str, ...],
    follow: Callable[[Scene, Any], Scene] = lambda scene, outcome: scene,
    against: Against | None = None,
) -> Turn[Scene]:
    """Take the turn, pay, and roll. Against someone, the difficulty adds to their successes."""
    scene = scene.banked()
    crew: list[Character] = [scene[name] for name in dict.fromkeys(helpers)]
    ours = tuple(helper.name for helper in crew if helper.side is who.side)
    theirs = tuple(helper.name for helper in crew if helper.side is not who.side)
    throwers = {helper_role(number): name for number, name in enumerate(ours, 1)}
    mine = _pool(scene, who, effort, ours, circumstances)
    again = phrase("{n} for acting again"), added_difficulty(scene, who)
    steps: list[Addend] = [("", difficulty), *circumstances.steps(scene, who), again]
    if against:
        resisting = _pool(scene, against.who, against.effort, theirs, circumstances)
        added = _added(against, steps)
        throwers[translate("Opponent")] = against.who.name
        throwers |= {helper_role(n, resisting=True): name for n, name in enumerate(theirs, 1)}
    else:
        difficulty = reason("The difficulty is {total}", *steps, at_least=0, of=())

    scene = _raising(taking_turn(scene, who, crew), who, circumstances.raised)
    if against:
        # The opponent rolls first, so they cannot spend what the active side is about to pay.
        scene = _spending(scene, against.who, against.effort)
    scene = _spending(scene, who, effort)
    risky = COMPLICATIONS_FROM.value

    def apply(roll: Roll[Any]) -> Scene:
        outcome = roll.outcome
        if is_heard():
            _tell(who, mine, roll, risky)
        last = LastTest(
            who=who.name, keep_price=KEEP_PRICE.by_the_book if outcome.success else None
        )
        after = last.opened_in(scene.changed(fresh_momentum=outcome.momentum, fresh_side=who.side))
        if against:
            after = after.with_setbacks(against.who.name, outcome.opponent_complications, theirs)
        after = follow(after.with_setbacks(who.name, outcome.complications, ours), outcome)
        if outcome.momentum:
            event("{name} has {count} Momentum to spend.", name=who, count=outcome.momentum)
        return after

    def test(difficulty: int) -> Turn[Scene]:
        with unexplained():  # The check knows no names, and its terms are told already.
            dice = skill_test(difficulty=difficulty, **mine._asdict())
        return Turn(
            dice,
            apply,
            advice=lambda: options(
                mine.skill, mine.drive, difficulty, mine.focus, assists=mine.assists
            ),
            shows=against.risks if against else None,
            throwers=throwers,
        )

    if not against:
        return test(difficulty)

    def knowing(opposing: Tally) -> Turn[Scene]:
        """Once the opponent has rolled, what is left is an ordinary test."""
        return test(difficulty_set_by(opposing, *added))

    def advice() -> Report:
        def with_more(**bought: Any) -> Chance[Any]:
            plain = mine._replace(extra_dice=0, determination=False)
            return _contest(plain._replace(**bought), resisting, *added)[0]

        return purchases(with_more, mine.assists)

    whole, first = _contest(mine, resisting, *added)
    return Turn(
        whole,
        apply,
        advice=advice,
        shows=against.risks,
        throwers=throwers,
        theirs=first,
        knowing=knowing,
    )


def _added(against: Against, steps: Sequence[Addend]) -> tuple[int, int, bool]:
    """What sets a contest's difficulty besides the dice: defences, circumstances and ties."""
    defences = modifier = 0
    if covers := against.covers:
        defences = reason("{name}'s defences count for {total}", *covers, name=against.who, of=())
    if any(step[1] for step in steps):
        modifier = reason("The circumstances change the difficulty by {total}", *steps, of=())
    return defences, modifier, against.ties_win


def noting(scene: Scene, **changes: object) -> Scene:
    """The scene with more that its last test allows."""
    return scene.tests[-1].changed(**changes).opened_in(scene)


# A forecast asks for the same few contests thousands of times.
@remembered
def _contest(
    mine: Pool, theirs: Pool, defences: int, modifier: int, ties_win: bool
) -> tuple[Chance[Any], Chance[Tally]]:
    """The whole contest, and the opponent's dice, with which it begins."""
    opposing = {f"opponent_{name}": value for name, value in theirs._asdict().items()}
    added: dict[str, Any] = {"defensive_assets": defences, "modifier": modifier}
    with unexplained():
        whole = contest(**mine._asdict(), **opposing, **added, ties_win=ties_win)
        return whole, throw(*theirs, resisting=True).thrown_by(translate("Opponent"))


def _pool(
    scene: Scene,
    who: Character,
    effort: Effort,
    helpers: Sequence[str],
    circumstances: Circumstances,
) -> Pool:
    _require_focus(who, effort.focus)
    ways = {way.name: way for way in circumstances.ways_of_helping}

    def one_die(person: Character) -> Helper:
        way = ways.get(person.name) or WayOfHelping(name=person.name)
        _require_focus(person, way.focus)
        skill = way.skill or effort.skill
        target = _target(person, skill, way.drive or person.best_drive, way.focus)
        return Helper(target=target, focus_skill=person.rating(skill) if way.focus else 0)

    skill = who.rating(effort.skill)
    drive = _target(who, effort.skill, effort.drive, effort.focus) - skill
    assists = tuple(one_die(scene[name]) for name in helpers)
    return Pool(skill, drive, effort.focus, effort.extra_dice, effort.determination, assists)


def _target(who: Character, skill: Skill, drive: Drive, focus: bool) -> int:
    """The number that each of their dice must not pass."""
    terms = (skill, who.rating(skill)), (drive, who.rating(drive))
    target = reason("{name} needs {total} or less", *terms, name=who, of=who)
    if focus:
        most = who.rating(skill)
        reason("With a focus, {name} counts {most} or less twice.", name=who, most=most, of=who)
    return target


def _tell(who: Character, mine: Pool, roll: Roll[Any], risky: int) -> None:
    """What the dice came to. The active side's are thrown last, and its helpers' last of all."""
    outcome, end = roll.outcome, len(roll.kept) - len(mine.assists)
    thrown = BASE_DICE + mine.extra_dice - mine.determination
    own = (1,) * mine.determination + roll.kept[end - thrown : end]
    faces = _listed(own)
    if mine.assists:
        faces = phrase("{faces}, helped by {more},", faces=faces, more=_listed(roll.kept[end:]))
    if not outcome.success:
        verdict = phrase("not enough")
    elif outcome.momentum:
        verdict = phrase("a pass, with {count} Momentum", count=outcome.momentum)
    else:
        verdict = phrase("just enough")
    reason(
        "{name}'s {faces} give {count:success|successes}: {verdict}.",
        name=who,
        faces=faces,
        count=outcome.successes,
        verdict=verdict,
        of=(),
    )
    if mine.assists and not outcome.successes:
        reason("Help counts only if {name} has a success.", name=who, of=(), rests_on=HELPERS)
    if outcome.successes and 1 in own + roll.kept[end:]:
        reason("A 1 counts twice.", of=())
    if any(face >= risky for face in roll.kept):
        reason(
            "Each die that reaches {face} is a complication.", face=risky, of=(), rests_on=TWENTIES
        )


def _listed(faces: tuple[int, ...]) -> Any:
    return phrase("{some} and {last}", some=faces[:-1], last=faces[-1]) if faces[1:] else faces


def _require_focus(who: Character, wanted: bool) -> None:
    if wanted and not who.focuses:
        raise RpgkitError("{name} has no focus.", name=who.name)


def _raising(scene: Scene, who: Character, steps: int) -> Scene:
    """The game master pays for each step of difficulty that they add."""
    if steps and who.side is Camp.OPPOSITION:
        raise RpgkitError("Threat raises the difficulty of the players' tests only.")
    return scene.spending_threat(THREAT_A_STEP * steps) if steps else scene


def _spending(scene: Scene, who: Character, effort: Effort) -> Scene:
    """Pay for extra dice and for Determination."""
    if effort.determination and not who.determination:
        raise RpgkitError("{name} has no Determination left.", name=who.name)
    price = dice_price(effort.extra_dice) if effort.extra_dice else 0
    scene = scene.paying(who.side, price, effort.in_threat)
    if effort.determination:
        reason(
            "Determination makes one of {name}'s dice a 1.", name=who, of=(), rests_on=DETERMINATION
        )
        left = who.determination - spend(1, "{n} Determination")
        event("{name} spends Determination.", name=who)
        return scene.having(who.changed(determination=left))
    return scene
