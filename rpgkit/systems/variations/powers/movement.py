"""Getting about, and moving other things. There is no map, so distances are given."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, sure
from rpgkit.rules import (
    Among,
    Between,
    Default,
    EvenIfOut,
    Helping,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Term,
    Turn,
    Unless,
    event,
    oneself,
    phrase,
    quietly,
    reason,
    rule,
    translate,
)
from rpgkit.systems.variations.basics.abilities import lifting
from rpgkit.systems.variations.basics.resolution import (
    MODIFIER,
    Amount,
    Effect,
    MastersModifier,
    nearest,
    roll_under,
)
from rpgkit.systems.variations.basics.terms import Characteristic, Duration
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import (
    actions,
    blows,
    calling,
    foci,
    guards,
    ranks,
    rolls,
    usage,
    weapons,
)
from rpgkit.systems.variations.combat.usage import Aiming
from rpgkit.systems.variations.combat.weapons import Distance
from rpgkit.systems.variations.creation import senses
from rpgkit.systems.variations.creation.build import Stance
from rpgkit.systems.variations.creation.purchases import Bought, bought, titles_of
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.lists import measures
from rpgkit.systems.variations.lists.catalogue import EFFECTS, PowerKind
from rpgkit.systems.variations.lists.measures import Speed
from rpgkit.systems.variations.powers import effects, switches
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.timing.dues import Coming
from rpgkit.systems.variations.turns import Mover, narrated, out_of_the_combat, refuse, undiced


class Slope(Term):
    LEVEL = "level", "À plat"
    UP = "up", "Vers le haut"
    DOWN = "down", "Vers le bas"


def ways_of(who: Character) -> dict[str, str]:
    """Each way of moving that is open just now, by its kind of power."""
    items = (
        i for i in bought(who).values() if i in values(who).on or i.duration is Duration.INSTANT
    )
    kinds = [*map(PowerKind, ("running", "swimming", "leaping")), *(i.power.kind for i in items)]
    return {kind.value: kind.label for kind in kinds if kind in EFFECTS["travel"]}


def _speed(who: Character, way: str, how: Counter[str], slope: Slope, ground: int) -> Speed:
    now = values(who)
    metres, flat_out = now.speed("running" if how["climbs"] else way)
    if how["cruise"]:
        metres = flat_out = how["cruise"] * 2 ** max(now.levels(way) - 1, 0)
    if how["climbs"] and lifting(min(now.levels(way), 1000)) < now.mass:
        raise RpgkitError("This grip cannot bear {name}'s weight.", name=who.name)
    if how["digs"] and metres:
        digging = measures.tunnelling_speed(min(now.levels(way), 1000), ground)
        metres, flat_out = digging, digging * flat_out // metres
    if (how["slopes"] or how["lands"]) and slope is Slope.UP:
        return Speed(nearest(metres, 2), nearest(flat_out, 2))
    if how["slopes"] and slope is Slope.DOWN:
        return Speed(2 * metres, 2 * flat_out)
    return Speed(metres, flat_out)


def _half_a_move(who: Character, way: str) -> int:
    """As far as leaves time to act. Whatever has no speed of its own goes at a run."""
    metres = values(who).speed(way if way in measures.MOVEMENTS else "running").metres
    return min(metres // 2 or metres, 10**7)


def _disoriented(scene: Scene, name: str, metres: int) -> Stance:
    """What was bought against it goes to Combat first, then to the dodge."""
    who = scene[name].changed(stance=Stance()) if ranks.starts_afresh(scene, name) else scene[name]
    now, penalty = values(who), min(-measures.disorientation(metres), 1000)
    offset = 2 * now.skill_levels("flat_out_dodge")
    to_dodge = max(penalty - max(offset - penalty, 0), 0)
    with quietly():
        dodge = max(now.dodge(), 0)
    stance = Stance(combat=-max(penalty - offset, 0), dodge=-min(to_dodge, dodge))
    if penalty:
        reason(
            "The jump leaves {name} at {combat} in Combat and {dodge} in dodge.",
            name=who.name,
            combat=stance.combat,
            dodge=stance.dodge,
            of=who,
        )
    return stance


def _require_passage(
    item: Bought | None, how: Counter[str], into: Character | None, unseen: bool
) -> None:
    if unseen and not how["blind"]:
        raise RpgkitError("This teleportation needs to see where it goes.")
    dense = max((guard.times("dense") for guard in values(into).on), default=0) if into else 0
    if into and item and dense > item.times("piercing"):
        raise RpgkitError("{name}'s protection is too dense to teleport through.", name=into.name)


def _require_room(
    item: Bought | None, how: Counter[str], load: int, passengers: Sequence[Character]
) -> None:
    if how["jumps"] and not (item and item.find("area") and item.find("ranged")):
        raise RpgkitError("A teleportation needs an Area and Range to take passengers.")
    if not how["jumps"] and sum(values(one).mass for one in passengers) > load:
        raise RpgkitError("{load} kg can come along.", load=load)


def _note(how: Counter[str], metres: int) -> str:
    if not how["runs_up"]:
        return ""
    run_up = Fraction(metres, 5) / Fraction(2) ** how["quicker"]
    stop = run_up / 2 if how["brakes"] else run_up
    return translate(
        "This speed takes {start} m to reach, and {stop} m to stop.",
        start=ceil(run_up),
        stop=ceil(stop),
    )


def _conditions(way: str, metres: int, speed: Speed) -> Iterator[str]:
    """What a way of moving leaves to the game master, as there is no map."""
    if way == "gliding":
        yield translate("A glider sinks a metre on each action, and gains speed only by diving.")
    elif way == "swimming":
        yield translate("A liquid twice as dense as water halves this speed.")
    elif way == "swinging":
        yield translate("You say how much of this speed the surroundings allow.")
    elif way == "supersonic":
        yield translate("It takes two turns to reach this speed, and two to stop.")
    elif way == "faster_than_light":
        yield translate("It works only in the vacuum of space.")
    if metres <= speed.metres:
        return
    if way == "leaping":
        doublings = (ceil(Fraction(metres, speed.metres)) - 1).bit_length()
        yield translate("This leap lasts {count} actions.", count=1 + doublings)
    if bonus := metres // 40:
        yield translate(
            "As an option, this speed gives +{bonus} to dodge, and −{penalty} to other rolls.",
            bonus=bonus,
            penalty=2 * bonus,
        )


def _say_pace(who: Character, metres: int, speed: int, is_short: bool) -> None:
    if is_short:
        reason(
            "At a speed of {speed} m, {n} m takes half an action.", speed=speed, n=metres, of=who
        )
    elif metres <= speed:
        reason(
            "At a speed of {speed} m, {n} m takes the whole action.", speed=speed, n=metres, of=who
        )
    else:
        reason(
            "At a speed of {speed} m, {n} m is flat out: no Combat and no dodge.",
            speed=speed,
            n=metres,
            of=who,
        )


@rule(
    title="Move",
    account="{who} moves",
    upfront=["way", "metres"],
    rulings=[
        Ruling("Passengers are as disoriented by a teleportation as whoever takes them."),
        Ruling("Passengers need not touch whoever takes them."),
        Ruling(
            "What a teleportation or a bulky focus takes from Combat returns on the next action."
        ),
    ],
)
@narrated
def travel(
    scene: Scene,
    who: Mover,
    way: Annotated[str, Among(lambda who: ways_of(who))] = "running",
    metres: Annotated[int, Between(0, 10**7), Default(_half_a_move)] = 5,
    slope: Slope = Slope.LEVEL,
    ground: Annotated[Amount, Label("Defence of the ground dug")] = 0,
    into: Annotated[
        str | None, EvenIfOut(), Unless(oneself), Label("Teleport inside the protection of")
    ] = None,
    unseen: Annotated[bool, Label("To a place out of sight")] = False,
    passengers: Annotated[
        tuple[str, ...],
        Helping("Does {name} come along?", yes="I come along", no="I stay here"),
        Unless(oneself),
    ] = (),
) -> Turn[Scene] | Scene:
    """Up to half one's speed takes half an action, and more takes all of it. Beyond that speed
    one goes flat out, with no Combat and no dodge. A leap rolls to land, and a teleportation
    disorients. Only a teleportation or a journey through time or the dimensions takes willing
    passengers."""
    owned = (
        i for i in bought(who).values() if i.power.kind == way and i.duration is Duration.INSTANT
    )
    item = max(values(who).running(way), key=values(who).level, default=next(owned, None))
    how = item.effect("travel") if item else Counter[str](EFFECTS["travel"][way])
    reminders, load = usage.reminders_of(item), 50 * 2 ** how["loads"] if how["loads"] else 0
    if passengers:
        _require_room(item, how, load, [scene[name] for name in passengers])
        scene = scene.having(*(foci.on_the_move(scene[name])[0] for name in passengers))
    if item and how["elsewhere"]:
        note = translate("{load} kg can come along.", load=load)
        scene, aims = calling.called(scene, who, item), [Aiming(what=Coming.EFFECT)]
        scene = scene.having(foci.on_the_move(scene[who.name])[0]).tidied()
        return usage.using(scene, who.name, item, aims, usage.Landing(), note=note)
    if item and how["cruise"] and scene.combat:
        raise RpgkitError("{name} cannot be used in combat.", name=item.title)
    speed, (who, bulk) = _speed(who, way, how, slope, ground), foci.on_the_move(who)
    if metres > (most := speed.metres // 2 if bulk else speed.flat_out):
        raise RpgkitError("{name} can go {most} m at most this way.", name=who.name, most=most)
    laden = who.stance.combat == -bulk and not ranks.starts_afresh(scene, who.name)
    stance = Stance(flat_out=metres > speed.metres, combat=-bulk, dodge=0 if laden else -bulk)
    if how["jumps"]:
        unseen = unseen or not senses.sees(who)
        _require_passage(item, how, scene[into] if into else None, unseen)
        stance = stance if stance.flat_out or bulk else _disoriented(scene, who.name, metres)
        for name in passengers:
            scene = ranks.taking_stance(scene, name, _disoriented(scene, name, metres))
    reminders += map(Reminder, _conditions(way, metres, speed))
    if how["jumps"] and unseen:
        text = translate("With under five minutes to study the place, roll first.")
        with quietly():
            roll = effects.blind_teleport.invite(target=rolls.roll_target(who, "discernment"))
        reminders.append(Reminder(text, roll))
    is_short = 2 * metres <= speed.metres
    _say_pace(who, metres, speed.metres, is_short)
    if not is_short or ranks.ends_the_action(scene, who.name):
        ranks.name_the_price(who)
    if is_short:
        after = ranks.half_acted(scene.having(who), who.name, stance)
    else:
        ranks.require_a_whole_action(scene, who)
        after = ranks.acted(scene.having(who), who.name, stance=stance)
    after = after.tidied()
    if not how["lands"]:
        return undiced(after, _note(how, metres), reminders)
    terms = *values(who).combat_terms(), *values(who).general_terms
    aim = reason("{name} lands true on {total} or less", *terms, name=who.name, of=who)
    reason("Each point of failure is a metre off.", of=())
    landing = effects.leap_error(aim)
    return Turn(landing.map(Landed), lambda _: after, reminders=reminders)


class Landed(NamedTuple):
    metres_off: int


def _mass_of(scene: Scene, target: str | None = None) -> int:
    return min(ceil(values(scene[target]).mass), 10**9) if target else 100


def _seizing(
    who: Character, item: Bought, victim: Character, distance: int, modifier: int
) -> Chance[Effect]:
    """The roll to take hold of someone, who dodges as against a blow."""
    calling.require_free_to_aim(who, item, victim)
    if guards.out_of_touch(who, item, victim):
        raise RpgkitError("Intangibility keeps this power from its target.")
    if item.find("delayed") and not item.is_on:
        raise RpgkitError("{name} must be switched on first.", name=item.title)
    roll = weapons.to_hit(who, item, victim, distance=distance, modifier=modifier)
    return roll_under(roll).map(lambda result: Effect(result.success))


def _both(first: Chance[Effect], second: Chance[Effect]) -> Chance[Effect]:
    return first.then(lambda effect: second if effect.success else sure(effect))


def _holding_on(victim: Character, strength: int) -> Iterator[Reminder]:
    now, name = values(victim), victim.name
    if now.running("barrier"):
        yield Reminder(translate("You decide whether the Barrier stops this hold."))
    grip = max(now.score(Characteristic.STRENGTH), now.levels("clinging"), 1)
    contest = blows.strength_contest.invite(strength=strength, opponent=min(grip, 1000))
    text = translate("If {name} clings or struggles, a contest of Strength decides.", name=name)
    yield Reminder(text, contest)


@rule(
    title="Move something from afar",
    account="{who} moves something with {power}",
    upfront=["target", "kilograms", "distance"],
    rulings=[
        Ruling(
            "The rule for holds is missing too. Someone whom Telekinesis holds may still act, and "
            "the game master may allow a contest of Strength to get free."
        ),
        Ruling(
            "The rule for throwing is in the missing chapter. What Telekinesis throws at someone "
            "is an attack with that power."
        ),
    ],
)
@narrated
def move_mass(
    scene: Scene,
    who: Mover,
    power: Annotated[str, Among(lambda who: titles_of(who, "telekinesis"))],
    target: Annotated[str | None, EvenIfOut(), Unless(oneself), Label("Someone to lift")] = None,
    kilograms: Annotated[int, Between(1, 10**9), Default(_mass_of)] = 100,
    delicate: Annotated[bool, Label("Delicate work")] = False,
    distance: Distance = 0,
    modifier: MastersModifier = 0,
) -> Turn[Scene] | Scene:
    """Telekinesis moves a mass 5 m an action for each point of Strength to spare. A person must
    first be hit. Delicate work needs fine control, and a Discernment roll at −1 for each 20 m. The
    power then stays on, and holds the load, until it is switched off."""
    item = bought(who)[power]
    if values(who).intangible and "tangible" not in item.kinds:
        raise RpgkitError("Intangibility keeps this power from its target.")
    strength = min(values(who).level(item), 1000)
    needed = next(score for score in range(-4, 1000) if lifting(score) >= kilograms)
    if needed > strength or distance > weapons.reach_of(who, item):
        raise RpgkitError("That is too heavy or too far for {name}.", name=item.title)
    if delicate and not item.effect("travel")["delicate"]:
        raise RpgkitError("Delicate work needs fine control.")
    reason(
        "The load needs Strength {needed}, of {strength}, so it moves {metres} m an action.",
        needed=needed,
        strength=strength,
        metres=measures.telekinesis_speed(strength, needed),
        of=who,
    )
    work = None
    if delicate:
        far = phrase("range"), measures.range_penalty(distance)
        roll = rolls.needs(who, "discernment", far, (MODIFIER, modifier))
        work = roll_under(roll).map(lambda result: Effect(result.success))
    throw = Reminder(
        translate("To throw it at someone, attack with this power instead."),
        actions.strike.invite(who=who.name, weapon=power),
    )
    calls = [throw]
    if target:
        refuse(out_of_the_combat(scene, who))
        hit = _seizing(scene.as_they_act(who.name), item, scene[target], distance, modifier)
        work = hit if work is None else _both(hit, work)
        calls = list(_holding_on(scene[target], strength))
    is_on = item in values(who).on

    def affect(after: Scene, outcome: Effect, faces: Sequence[int]) -> Scene:
        if target and outcome.success:
            event("{name} is lifted off the ground.", name=target)
        return after if is_on else switches.starting(who.name, item).affect(after, outcome, faces)

    held = usage.Landing(affect, work)
    if is_on:
        ranks.name_the_price(who)
        return usage.played(held, scene, lambda s, _: ranks.acted(s, who.name), reminders=calls)
    scene, aims = calling.called(scene, who, item), [Aiming(what=Coming.START)]
    return usage.using(scene, who.name, item, aims, held, calls=calls)
