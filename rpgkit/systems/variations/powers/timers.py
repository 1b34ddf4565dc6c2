"""What powers do later, again or by contact: each waits in the scene until it is rolled."""

from collections.abc import Sequence
from typing import Annotated, Any

from rpgkit.chance import sure
from rpgkit.rules import (
    Among,
    Default,
    EvenIfOut,
    Guide,
    Private,
    Ruling,
    Turn,
    Unless,
    names,
    oneself,
    reason,
    rule,
    translate,
)
from rpgkit.systems.variations import care
from rpgkit.systems.variations.basics.resolution import Effect, Result, check
from rpgkit.systems.variations.basics.terms import Aim
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import actions, blows, calling, guards, usage, weapons
from rpgkit.systems.variations.combat.blows import Attack, Blow
from rpgkit.systems.variations.combat.usage import Aiming
from rpgkit.systems.variations.creation.purchases import Bought, bought, switched_off
from rpgkit.systems.variations.health import marks
from rpgkit.systems.variations.lists.measures import explosion_level
from rpgkit.systems.variations.powers import afflictions, escapes, grants, switches
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.timing.dues import Coming, Due
from rpgkit.systems.variations.turns import Living, RefusedBoost, dead, narrated, paralysed

LATER = Ruling(
    "A delayed power is paid for at once, and rolls when its time comes. Each linked attack rolls "
    "to hit. A repeat of a continuous power takes no action and no charge."
)
BACKLASH = Ruling(
    "A backlash is a normal attack worth its points, which always hits. For any other effect, the "
    "game master edits the sheet and takes it off the list."
)


def title_of(scene: Scene, due: Due) -> str:
    item = bought(scene[due.who]).get(due.power) if due.who in names(scene.characters) else None
    text = f"{due.who} · {item.title if item else due.power} · {due.what.label}"
    text = f"{text} → {due.target}" if due.target not in ("", due.who) else text
    return f"{text} × {due.more + 1}" if due.more else text


def ready_now(scene: Scene) -> dict[int, str]:
    listed = enumerate(scene.due, 1)
    return {n: title_of(scene, due) for n, due in listed if due.ready and scene.holds_good(due)}


def backlash_on(who: Character, points: int) -> usage.Landing:
    reason(
        "The backlash is an attack of level {n}, which always hits.",
        n=points,
        of=who,
        rests_on=BACKLASH,
    )
    guard = guards.guard_against(who, None, aggravated=False)._replace(barrier=0, bonds=())

    def affect(scene: Scene, blow: Attack, faces: Sequence[int]) -> Scene:
        return care.having_hurt(scene, scene[who.name], blow.consciousness_lost, blow.boxes)

    return usage.Landing(affect, blows.resolve(None, Blow(min(points, 40_000)), guard))


def _lapse(who: Character, item: Bought) -> usage.Landing:
    def affect(scene: Scene, roll: Result, faces: Sequence[int]) -> Scene:
        return scene if roll.success else scene.having(marks.settled(switched_off(who, item.key)))

    lasts_on = item.effect("timer")["lasts_on"]
    reason("{power} goes on with a roll of {n} or less.", power=item.known_as, n=lasts_on, of=who)
    return usage.Landing(affect, check(lasts_on))


def _attack(who: Character, item: Bought, victim: Character, aim: Aiming) -> usage.Landing:
    sure_hit, spread = aim.what is Coming.SURE, item.effect("spread")
    if not sure_hit and calling.out_of_sight(who, item, victim, aim.depth):
        reason("The target is out of sight, so a psychic power fails.", of=who)
        return usage.Landing(chance=sure(Effect(False)))
    distance = 0 if sure_hit else aim.distance
    martial = aim.manoeuvre is not None
    to_dodge = min(aim.to_dodge, weapons.combat_bonus(who, item, martial, to_dodge=True))
    if not weapons.deals_damage(item):
        aim = aim._replace(distance=distance, to_dodge=to_dodge)
        return afflictions.landing(who, item, victim, aim)
    if sure_hit:
        reason("It needs no roll to hit.", of=())
        found = guards.Exchange(
            0, *guards.meeting(who, item.key, victim, aim.manoeuvre, aim.at_bonds), None
        )
    else:
        how = aim.manoeuvre, distance, to_dodge, aim.modifier, aim.unaware, aim.at_bonds
        found = guards.exchange(who, victim, item.key, *how)
    lost = aim.points if spread["falloff"] else 0
    level = max(found.blow.level, 0)
    blow = found.blow._replace(
        level=explosion_level(level, lost) if spread["falloff"] and level else level
    )
    if spread["bursts"] and aim.points and not lost:
        blow = blow._replace(shots=aim.points)
    if lost:
        reason("At {n} m from its centre, an explosion has lost as many levels.", n=lost, of=())
    weapons.say_dice(who, blow.level)
    found = found._replace(blow=blow).from_ambush(aim.ambush)
    return actions.landing(victim.name, item, found, aim.at_bonds, sure_hit)


def _is_cut_off(who: Character, item: Bought, due: Due) -> bool:
    """A linked, delayed or continuous power keeps its own limits. A touch has none."""
    if due.target == who.name or (due.what is Coming.SURE and not due.repeats):
        return False
    is_linked = not due.tested and not item.find("delayed")
    if is_linked and not item.is_psychic and paralysed(who):
        return True
    too_far = due.what is Coming.AIMED and not weapons.reaches(who, item, due.distance)
    return too_far or guards.behind_own_barrier(who, item)


def _landing(scene: Scene, due: Due) -> usage.Landing:
    """The dice of a power that is already paid for, from the sheets as they stand now."""
    who = scene[due.who]
    item, aim = bought(who)[due.power], Aiming(*(getattr(due, name) for name in Aiming._fields))
    if due.what is Coming.BACKLASH:
        return backlash_on(who, due.points)
    if due.what is Coming.LAPSE:
        return _lapse(who, item)
    landing = usage.Landing()
    if due.what is Coming.START:
        landing = switches.starting(who.name, item)
    elif due.what is Coming.ESCAPE:
        landing = escapes.landing(who, item)
    elif due.target and item.power.kind == "summoning":
        landing = grants.arrival(scene[due.target], min(max(due.points, 1), 64))
    elif due.target and item.power.spec.aim is Aim.TARGET:
        if _is_cut_off(scene.as_they_act(who.name), item, due):
            reason("This power cannot reach its target.", of=())
            landing = usage.Landing(chance=sure(Effect(False)))
        else:
            landing = _attack(scene.as_they_act(who.name), item, scene[due.target], aim)
    if due.what is Coming.SURE or due.repeats:
        return landing
    landing = usage.followed(who.name, item, aim, landing)
    return landing if due.tested else usage.tested(who, item, landing)


def _goes_on(scene: Scene, due: Due) -> bool:
    if due.what is Coming.ESCAPE:
        return bool(paralysed(scene[due.who]))
    return due.what is not Coming.SURE or not dead(scene[due.target])


def _first_ready(scene: Scene) -> int | None:
    return next(iter(ready_now(scene)), None)


def _refused_already(scene: Scene, which: int) -> bool:
    return scene.due[which - 1].unwilling


def _may_be_refused(scene: Scene, which: int) -> bool:
    """Only a boost, and only where a refusal would call for a roll to hit."""
    due = scene.due[which - 1]
    is_a_boost = bought(scene[due.who])[due.power].power.kind.endswith("boost")
    return is_a_boost and due.what is Coming.AIMED and due.target != due.who


def _party_to(field: str) -> tuple[Unless, Default]:
    """The move names those whom a due concerns, so that the players are not told of the hidden."""

    def name(scene: Scene, which: int) -> str:
        due = scene.due[which - 1]
        return str(getattr(due, field) or due.who)

    def someone_else(scene: Scene, which: int, person: Character) -> str:
        if person.name == name(scene, which):
            return ""
        return translate("This roll concerns {name}.", name=name(scene, which))

    return Unless(someone_else), Default(name)


_OWNER, _TARGET = _party_to("who"), _party_to("target")


@rule(
    title="Roll what is due",
    account="A power of {who} takes effect on {target}",
    follows=["due"],
    rulings=[LATER, BACKLASH, afflictions.CONTAGION],
    upfront=["which"],
)
@narrated
def resolve_due(
    scene: Scene,
    which: Annotated[int, Among(ready_now), Default(_first_ready), Private()],
    who: Annotated[str, EvenIfOut(), _OWNER[0], _OWNER[1]],
    target: Annotated[str, EvenIfOut(), _TARGET[0], _TARGET[1]],
    unwilling: Annotated[RefusedBoost, Default(_refused_already), Guide(_may_be_refused)] = False,
) -> Turn[Scene] | Scene:
    """Roll a delayed, linked or continuous power, one target of an area, a backlash, or whether a
    power of random duration goes on. It takes no action."""
    due = scene.due[which - 1].changed(unwilling=unwilling)
    rest = scene.changed(due=scene.due[: which - 1] + scene.due[which:])

    def finish(after: Scene, outcome: Any) -> Scene:
        if (due.more or due.recurs) and _goes_on(after, due):
            again = due.changed(more=due.more - 1) if due.more else due.changed(actions=1)
            after = after.expecting(again)
        return after.tidied()

    return usage.played(_landing(scene, due), rest, finish, title_of(scene, due))


@rule(title="Touch someone", account="{who} touches {target}")
@narrated
def touch(scene: Scene, who: Living, target: Annotated[str, EvenIfOut(), Unless(oneself)]) -> Scene:
    """A lethal field or a contagious effect passes at a touch, either way, with no roll to hit.
    Do it again on each action of a field's owner while the contact lasts."""
    return scene.expecting(*usage.touching(scene, who.name, target))
