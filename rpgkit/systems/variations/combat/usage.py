"""The one road of every use of a power: its delay, its roll to work, its effect, its linked powers,
what it leaves to come, and all that it costs. A move says only what is its own, as a `Landing`."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from rpgkit.chance import Chance, Roll, remembered, sure
from rpgkit.rules import Reminder, Ruling, Turn, is_heard, names, reason, thrown
from rpgkit.systems.variations.basics.resolution import Effect, Result, roll_under
from rpgkit.systems.variations.basics.terms import Aim, Duration, Manoeuvre, Reach
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import calling, guards, ranks, weapons
from rpgkit.systems.variations.combat.blows import Attack
from rpgkit.systems.variations.creation.build import AT_EASE, Stance
from rpgkit.systems.variations.creation.purchases import Bought, bought, with_power
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import marks
from rpgkit.systems.variations.lists import measures
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.timing import dues
from rpgkit.systems.variations.timing.dues import Coming, Due
from rpgkit.systems.variations.turns import undiced

UNRELIABLE_DEFENCE = Ruling(
    "An unreliable defence rolls against each blow. Any other power rolls once, when it is used or "
    "switched on, however many it reaches and however late."
)
LINKED = Ruling(
    "Linked powers start together or not at all. Each spends its own charge, tires, and makes its "
    "own roll to work."
)
# How much of an action a use takes, in halves.
NO_TIME, HALF_ACTION, WHOLE_ACTION = range(3)
_DONE = Effect(True)
_NO_DICE = sure(_DONE)


class Landing(NamedTuple):
    """A power's dice, if it has any, and what their outcome and their faces do to the scene.
    `miss` is the outcome when the power does not work."""

    affect: Callable[[Scene, Any, Sequence[int]], Scene] = lambda scene, outcome, faces: scene
    chance: Chance[Any] | None = None
    miss: Any = Effect(False)


class Aiming(NamedTuple):
    """What a use is to do, as a `Due` would hold it if it had to wait."""

    target: str = ""
    distance: int = 0
    modifier: int = 0
    depth: int = 0
    secrecy: int = 0
    keep_up: bool = False
    unwilling: bool = False
    points: int = 0
    what: Coming = Coming.AIMED
    manoeuvre: Manoeuvre | None = None
    ambush: int = 0
    to_dodge: int = 0
    unaware: bool = False
    at_bonds: bool = False


def _due(name: str, item: Bought, aim: Aiming, tested: bool) -> Due:
    return dues.delayed(item, Due(who=name, power=item.key, tested=tested, **aim._asdict()))


def _later(scene: Scene, name: str, item: Bought, aim: Aiming, tested: bool) -> Due:
    """A roll of this same action keeps what a half move has just taken from Combat."""
    if aim.what is Coming.AIMED and not (item.is_psychic or item.find("delayed")):
        aim = aim._replace(modifier=max(aim.modifier + scene[name].stance.combat, -1000))
    if aim.what is Coming.AIMED and "self_only" in item.kinds:
        aim = aim._replace(target=name, distance=0, unwilling=False)
    return _due(name, item, aim, tested)


def postponed(name: str, item: Bought, aims: Sequence[Aiming]) -> Landing:
    """The rolls are left for `resolve_due`, once any delay has passed."""
    return Landing(
        lambda scene, *_: scene.expecting(*(_later(scene, name, item, a, True) for a in aims))
    )


def backlash(name: str, item: Bought) -> list[Due]:
    size, unreliable = item.effect("cost")["backlash"], bool(item.find("unreliable"))
    if not size:
        return []
    points = measures.backlash_points(min(item.active_points, 10_000), size // 4, unreliable)
    return [Due(who=name, power=item.key, what=Coming.BACKLASH, target=name, points=points)]


def _roll_to_work(who: Character, item: Bought) -> int | None:
    return None if item.rolls_against_blows else weapons.works_on(who, item)


@remembered
def _unreliably(works_on: int, chance: Chance[Any], miss: Any) -> Chance[Any]:
    """With no `miss`, it burns out: it works one last time."""
    failed = (chance if miss is None else sure(miss)).map(lambda o: o._replace(misfired=True))

    def tried(roll: Result) -> Chance[Any]:
        if roll.success:
            reason("The power works.", of=())
        elif miss is None:
            reason("The power works one last time.", of=())
        else:
            reason("The power fails to work.", of=())
        return chance if roll.success else failed

    return roll_under(works_on).then(tried)


def tested(who: Character, item: Bought | None, landing: Landing) -> Landing:
    """An unreliable power rolls first. A failure may jam it, and brings its backlash."""
    if not item or (works_on := _roll_to_work(who, item)) is None:
        return landing
    burns_out = "burns_out" in item.kinds
    reason(
        "{power} is unreliable, and first needs {roll} or less.",
        power=item.known_as,
        roll=works_on,
        of=who,
        rests_on=UNRELIABLE_DEFENCE,
    )

    def affect(scene: Scene, outcome: Any, faces: Sequence[int]) -> Scene:
        if burns_out or not outcome.misfired:
            scene = landing.affect(scene, outcome, faces[2:])
        if not outcome.misfired:
            return scene
        if item.find("jams"):
            scene = scene.having(with_power(scene[who.name], item.key, jammed=True))
        return scene.expecting(*backlash(who.name, item)) if item.find("unreliable") else scene

    chance = _NO_DICE if landing.chance is None else landing.chance
    return Landing(affect, _unreliably(works_on, chance, None if burns_out else landing.miss))


def came_on(scene: Scene, name: str, item: Bought) -> Scene:
    """The scene with a power on, and the clock running on it. The intangible leave their bonds."""
    who = with_power(scene[name], item.key, active=not item.runs_by_itself, stopped=False)
    return scene.having(guards.slipping_bonds(who)).expecting(*dues.running_out(name, item))


def on_contact(scene: Scene, owner: Character, toucher: str) -> list[Due]:
    """What touching someone brings: their lethal fields, and any contagious effect on them."""
    sources = [(owner, item) for item in values(owner).on if item.effect("spread")["field"]]
    for condition in owner.conditions:
        if "contagious" in condition.modifiers and condition.source in names(scene.characters):
            source = scene[condition.source]
            sources += [
                (source, i)
                for i in bought(source).values()
                if i.power.kind == condition.kind and i.effect("spread")["contagious"]
            ]
    return [
        Due(who=source.name, power=item.key, what=Coming.SURE, target=toucher)
        for source, item in sources
        if not (source.name == toucher and item.effect("spread")["spares_owner"])
    ]


def touching(scene: Scene, one: str, other: str) -> list[Due]:
    return [*on_contact(scene, scene[other], one), *on_contact(scene, scene[one], other)]


def landed(outcome: Any) -> bool:
    if isinstance(outcome, Attack):
        return outcome.hit
    return bool(outcome.success or outcome.amount) if isinstance(outcome, Effect) else True


def _by_touch(item: Bought | None, distance: int) -> bool:
    """An arm touches, however far it is stretched."""
    if not item:
        return True
    thrown_far = distance and "ranged" in item.kinds
    return item.power.spec.reach is Reach.NONE and not item.is_psychic and not thrown_far


def followed(name: str, item: Bought | None, aim: Aiming, landing: Landing) -> Landing:
    """A shot loses track of someone invisible. After a hit, a touch passes fields and contagion,
    and a continuous power stays on."""
    aimed = aim.what is Coming.AIMED
    touches = aimed and aim.target != name and _by_touch(item, aim.distance)
    repeats = item and item.effect("timer")["repeats"] and (aim.target or aim.what is Coming.ESCAPE)
    shot = aimed and aim.distance
    if not (touches or repeats or shot):
        return landing

    def affect(scene: Scene, outcome: Any, faces: Sequence[int]) -> Scene:
        after = landing.affect(scene, outcome, faces)
        if shot and aim.target in (who := after[name]).located:
            after = after.having(who.changed(located=ranks.without(who.located, aim.target)))
        if not landed(outcome):
            return after
        if item and repeats:
            plain = aim._replace(what=Coming.SURE, manoeuvre=None, ambush=0)
            again = _due(name, item, plain if aimed else aim, True)
            same = name, item.key, aim.target, True
            others = [d for d in after.due if (d.who, d.power, d.target, d.repeats) != same]
            after = after.changed(due=[*others, again.changed(seconds=0, actions=1, repeats=True)])
            after = after if bought(after[name])[item.key].is_on else came_on(after, name, item)
        return after.expecting(*touching(scene, name, aim.target)) if touches else after

    return landing._replace(affect=affect)


def _linked(scene: Scene, name: str, other: Bought, aims: Sequence[Aiming]) -> Scene:
    """A linked attack goes at the same targets, and a lasting power comes on."""
    if other.power.spec.aim is Aim.TARGET and not other.effect("spread")["field"]:
        escapes = other.deals_damage
        shared = [
            a for a in aims if a.what is Coming.AIMED or (a.what is Coming.ESCAPE and escapes)
        ]
        falls = other.effect("spread")["falloff"]
        coming = (
            a._replace(points=a.points if falls else 0, manoeuvre=None, ambush=0) for a in shared
        )
        return scene.expecting(*dict.fromkeys(_later(scene, name, other, a, False) for a in coming))
    if other.duration is Duration.INSTANT:
        return scene
    if other.find("delayed") or _roll_to_work(scene[name], other) is not None:
        return scene.expecting(_due(name, other, Aiming(what=Coming.START), False))
    return came_on(scene, name, other)


def _paid(scene: Scene, name: str, item: Bought | None, stance: Stance, halves: int) -> Scene:
    """A power that leaves the action unfinished still tires its user."""
    if halves == WHOLE_ACTION:
        return ranks.acted(scene, name, item, stance)
    now = values(scene[name])
    scene = scene.having(marks.harmed(scene[name], max(now.upkeep(item) - now.upkeep(), 0)))
    if halves and scene.combat:
        return ranks.half_acted(scene, name, stance)
    return scene if stance == AT_EASE else ranks.taking_stance(scene, name, stance)


def reminders_of(item: Bought | None) -> list[Reminder]:
    return [Reminder(text) for text in item.calls] if item else []


def played(
    landing: Landing,
    scene: Scene,
    then: Callable[[Scene, Any], Scene],
    note: str = "",
    reminders: Sequence[Reminder] = (),
) -> Turn[Scene] | Scene:
    """The move that throws a landing's dice, if it has any, applies it, and `then` finishes."""
    if landing.chance is None:
        return undiced(then(landing.affect(scene, _DONE, ()), _DONE), note, reminders)

    def apply(roll: Roll[Any]) -> Scene:
        faces = roll.faces if thrown(roll) else ()
        return then(landing.affect(scene, roll.outcome, faces), roll.outcome)

    return Turn(landing.chance, apply, note, reminders=reminders)


def _say_price(scene: Scene, who: Character, item: Bought | None, halves: int) -> None:
    if halves == WHOLE_ACTION or (halves and ranks.ends_the_action(scene, who.name)):
        ranks.name_the_price(who, item)
    elif cost := values(who).upkeep(item):
        reason(
            "With it on, each action costs {name} {n} Conscience.", name=who.name, n=cost, of=who
        )


def using(
    scene: Scene,
    name: str,
    item: Bought | None,
    aims: Sequence[Aiming],
    landing: Landing | None,
    stance: Stance | None = None,
    note: str = "",
    calls: Iterable[Reminder] = (),
    takes: Callable[[Any], int] = lambda outcome: WHOLE_ACTION,
) -> Turn[Scene] | Scene:
    """Use a power that is already `called`, or bare hands. With no `landing`, each of its aims
    waits for a roll of its own. `takes(outcome)` is how much of the action goes."""
    who = scene[name]
    links = calling.starting_with(who, item) if item else []
    stance = stance or weapons.stance_after(item)
    if aims and aims[0].distance and weapons.overstretched(who, item, aims[0].distance):
        stance = stance.changed(still=True)
    for other in links:
        stance = weapons.stance_after(other).followed_by(stance)
    if item and (landing is None or item.find("delayed")):
        landing = postponed(name, item, aims)
    else:
        landing = followed(name, item, aims[0], landing or Landing())

    def finish(after: Scene, outcome: Any) -> Scene:
        for other in links:
            after = _linked(after, name, other, aims)
        for one in (item, *links) if item and item.modifiers else ():
            after = after if one.find("unreliable") else after.expecting(*backlash(name, one))
        if not after.due:
            return _paid(after, name, item, stance, takes(outcome))
        # What this action leaves to come does not count it.
        old = [due for due in after.due if any(due is known for known in scene.due)]
        new = [due for due in after.due if all(due is not known for known in old)]
        after = _paid(after.changed(due=old), name, item, stance, takes(outcome))
        return after.expecting(*new).tidied()

    if is_heard():
        _say_price(scene, who, item, takes(_DONE))
    return played(tested(who, item, landing), scene, finish, note, [*reminders_of(item), *calls])
