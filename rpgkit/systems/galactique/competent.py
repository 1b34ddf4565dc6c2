"""How players who know the game fight. Each choice is the one that leaves the best prospects."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from math import inf
from typing import Any

from rpgkit.rules import Habit, Invitation, Situation, Tactic, step
from rpgkit.systems.galactique.character import (
    ARMS_LENGTH,
    BARE,
    CLOSE_METRES,
    LONG,
    Character,
    in_hand,
    is_jammed,
    metres_between,
)
from rpgkit.systems.galactique.combat.blows import Answer, Manner, can_answer, fight
from rpgkit.systems.galactique.combat.bouts import Policy
from rpgkit.systems.galactique.combat.close import hold
from rpgkit.systems.galactique.combat.firing import exchange_fire, shoot
from rpgkit.systems.galactique.combat.holds import grab, strangle, struggle
from rpgkit.systems.galactique.combat.manoeuvres import (
    back_off,
    close_in,
    draw_weapon,
    give_up,
    pace_of,
    pass_turn,
)
from rpgkit.systems.galactique.combat.order import foe_has_just_fallen
from rpgkit.systems.galactique.combat.stances import Effort, Stance
from rpgkit.systems.galactique.house_tables import TOTALS
from rpgkit.systems.galactique.outlook import Habits, Outlook, edge, most_harm
from rpgkit.systems.galactique.prospects import (
    Arms,
    Plan,
    best_shot,
    free_blow,
    mean,
    spread_of,
    unopposed,
)
from rpgkit.systems.galactique.psi.powers import psi_test, telepathy_metres
from rpgkit.systems.galactique.psi.priests import BOOSTS, CONTROL, use_psi
from rpgkit.systems.galactique.resolution import Precision, dice_for
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.settings import STANDOFF
from rpgkit.systems.galactique.terms import (
    HIGHEST,
    Discipline,
    Guild,
    Height,
    Skill,
    Weapon,
    WeaponClass,
)
from rpgkit.systems.galactique.turns import lame, one_armed, stunned, surrounded, unready
from rpgkit.systems.galactique.wounds import harm_of

# How many sequences a weapon or a power is expected to serve.
_HORIZON = 5
# A fight is lost if it would take this many sequences, and this many times what the foe needs.
_LONG, _HOPELESS = 15, 6
_LEAST_CHANCE = 0.08


def compelled(scene: Scene, who: Character) -> Invitation | None:
    """The move of someone who is held, or under another's will."""
    if who.held_by and not stunned(who):
        return struggle.invite(who=who.name)
    return pass_turn.invite(who=who.name) if who.held_by or who.obeys else None


def _spare_weapons(who: Character) -> Iterator[Weapon]:
    """Those that the sheet lists, and a kick."""
    carried = {item.weapon for item in who.items if item.weapon and not is_jammed(who, item.weapon)}
    if carried and not (who.guild is Guild.PRIEST or one_armed(who)):
        yield from sorted(carried - {who.weapon})
    if in_hand(who) is Weapon.FISTS and not (who.animal or lame(who)):
        yield Weapon.FEET


def _better_weapon(view: Outlook, foe: Character) -> Invitation | None:
    """Drawing takes the turn, but still lets them answer a foe who has yet to strike."""
    who, them, metres = view.who, view.of[foe.name], metres_between(view.who, foe)
    is_free = metres <= CLOSE_METRES and not view.has_acted(foe)

    def worth(arms: Arms) -> float:
        if guard := arms.guard(metres):
            return free_blow(guard, them.body).worth
        shot = best_shot(arms, metres, them.body, True).worth
        # With nothing that carries so far, sequences are lost in running.
        return max(shot, free_blow(arms.near, them.body).worth / (1 + metres // pace_of(who) / 4))

    spare = {w: worth(view.profiles.arms(view.scene, who, w)) for w in _spare_weapons(who)}
    best = max(spare, key=spare.__getitem__, default=None)
    if best and spare[best] * (_HORIZON - (not is_free)) > worth(view.me.arms) * _HORIZON:
        return draw_weapon.invite(who=who.name, weapon=best)
    return None


def _power(view: Outlook) -> Invitation | None:
    """A priest takes over the worst foe for friends to strike, or else raises their own body."""
    who, will = view.who, view.who.score("will")
    level = min(who.learned(Discipline.TELEPATHY), HIGHEST)
    if level >= CONTROL and will and view.friends[1:]:
        free = (w for w in view.enemies if not w.obeys)
        near = [w for w in free if metres_between(who, w) <= telepathy_metres(level)]
        if foe := max(near, key=lambda w: (view.weight[w.name], view.rank(w)), default=None):
            move = use_psi.invite(
                who=who.name, discipline="telepathy", power=level, target=foe.name
            )
            tried = spread_of(step(view.scene, use_psi, **move.arguments).turn.chance)
            if sum(p * (got.success - got.backfired) for got, p in tried) > _LEAST_CHANCE:
                return move
    level = min(who.learned(Discipline.AWARENESS), HIGHEST)
    if level in BOOSTS and not who.boosted and _chance(psi_test(will, level, level)) > 1 / _HORIZON:
        return use_psi.invite(who=who.name, discipline="awareness", power=level)
    return None


def _chance(test: Any) -> float:
    return sum(p for got, p in spread_of(test) if got.success)


def _wrestling(scene: Scene, who: Character) -> tuple[int, int]:
    return scene.score(who, "strength"), who.level(Skill.UNARMED_COMBAT)


def _can_wrestle(scene: Scene, who: Character, foe: Character) -> bool:
    """A stranglehold goes round any armour but a hide."""
    if one_armed(who) or foe.natural_armour:
        return False
    return _chance(hold(*_wrestling(scene, who), Height.LOW)) > _LEAST_CHANCE


def _squeeze(scene: Scene, who: Character, foe: Character) -> Invitation:
    """A miss would end the hold, so they take the most dice that seldom miss."""
    grip = Effort(Stance.ATTACK, 1, sum(_wrestling(scene, who)), harm_of(WeaponClass.A))
    left = foe.resistance - foe.damage - foe.choked

    def lasts(dice: int) -> float:
        points = unopposed(grip._replace(dice=dice))
        hit = sum(p for dealt, p in points if dealt)
        sequences = left * hit / mean(points) if hit else inf
        return float((0.9 * hit) ** sequences)

    return strangle.invite(who=who.name, target=foe.name, dice=max(TOTALS, key=lasts))


@lru_cache(maxsize=2)
def _mixing(standoff: bool) -> Manner:
    return Manner(policy=Policy.EQUILIBRIUM, standoff=standoff)


def _exchange(who: Character, foe: Character, plan: Plan) -> Invitation:
    how: dict[str, Any] = {"height": plan.aim[0], "precision": plan.aim[1]}
    if plan.mixes:
        how["manner"] = _mixing(STANDOFF.value)
    else:
        how["stance"] = plan.stance
    return Invitation(fight, {"who": who.name, "target": foe.name, **how}, "")


def _firing(view: Outlook, foe: Character) -> Invitation:
    """A lone shot may go round armour, but not ahead of a shooter who is as quick."""
    who, metres = view.who, metres_between(view.who, foe)
    pair, gaps = (
        {"who": who.name, "target": foe.name},
        {metres_between(who, w) for w in view.enemies},
    )
    height, precision = view.shot(foe, anywhere=True).aim
    waits = not view.has_acted(foe) and metres <= view.of[foe.name].arms.reach
    is_as_quick = waits and foe.level(Skill.RANGED_COMBAT) >= who.level(Skill.RANGED_COMBAT)
    if height is Height.MIDDLE or is_as_quick or min(gaps) <= CLOSE_METRES:
        return Invitation(exchange_fire, {**pair, "precision": view.shot(foe).aim[1]}, "")
    # The table may have placed nobody yet.
    distance = {} if view.scene.placed or len(gaps) > 1 else {"metres": metres}
    return shoot.invite(**pair, **distance, height=height, precision=precision)


def _attacks(view: Outlook, foes: Sequence[Character]) -> Iterator[tuple[float, Character, Plan]]:
    """Each foe whom they can attack from where they stand, with what the side gains by it."""
    scene, who = view.scene, view.who
    for foe in foes:
        if metres_between(who, foe) > CLOSE_METRES:
            if (shot := view.shot(foe, anywhere=True)).worth:
                yield shot.worth * view.weight[foe.name] * view.urgency(foe), foe, shot
        elif not surrounded(scene, who, foe):
            is_answered = can_answer(scene, foe, who)
            if plan := view.blow(foe, is_answered=is_answered):
                yield plan.worth * view.weight[foe.name] + view.menace(foe), foe, plan


def _step(view: Outlook, foe: Character) -> Invitation | None:
    """A better distance from this foe: room for a long gun, or a rush at one."""
    who, me, them = view.who, view.me, view.of[foe.name]
    metres, pace = metres_between(who, foe), pace_of(who)
    if lame(who) or not view.habits.manoeuvres:
        return None
    if metres <= CLOSE_METRES and not (me.arms.weapon in LONG or them.arms.weapon in LONG):
        return None
    now = edge(me, them, metres)
    if metres > CLOSE_METRES:
        # They are shot at all the way, and do not shoot back.
        left = 1 - view.fire(foe, who) * -(-(metres - CLOSE_METRES) // pace)
        gain = max(edge(me, them, 0), edge(me, them, CLOSE_METRES))
        pays = (
            gain > 0
            and left > 0
            and (left * gain > 2 * view.fire(who, foe) or (now < 0 and left > 0.6))
        )
        return close_in.invite(who=who.name, target=foe.name) if pays else None
    if view.has_acted(foe) or unready(foe):
        return None
    if metres >= ARMS_LENGTH and edge(me, them, max(metres - pace, 0)) > now + 0.02:
        return close_in.invite(who=who.name, target=foe.name)
    room = metres + pace
    if them.arms.guard(room) and edge(me, them, room) > now + 0.02:
        return back_off.invite(who=who.name, target=foe.name)
    return None


def _approach(view: Outlook, foes: Sequence[Character]) -> Invitation:
    """With nobody in reach, they run at a foe, unless waiting serves their side better."""
    who, wait = view.who, pass_turn.invite(who=view.who.name)
    away = [foe for foe in foes if metres_between(who, foe) >= ARMS_LENGTH]
    away = [foe for foe in away if not view.me.arms.guard(metres_between(who, foe))]
    if lame(who) or not away:
        return wait

    def draw(foe: Character) -> tuple[object, ...]:
        runs = -(-metres_between(who, foe) // pace_of(who))
        return round(
            view.weight[foe.name] * most_harm(view.me.arms, view.of[foe.name]) / runs, 9
        ), view.rank(foe)

    foe = max(away, key=draw)
    gaps = (metres_between(friend, other) for friend in view.friends for other in view.enemies)
    if view.habits.manoeuvres and min(gaps) > CLOSE_METRES:
        covered = any(view.fire(friend, foe) for friend in view.friends if not friend.obeys)
        if covered and not any(view.fire(other, who) for other in view.enemies):
            return wait
    is_helpless = view.is_minor and in_hand(who) in BARE and not who.knows(Skill.UNARMED_COMBAT)
    is_engaged = any(metres_between(friend, foe) <= CLOSE_METRES for friend in view.friends)
    if is_helpless and view.fire(foe, who) and not is_engaged:
        return wait
    return close_in.invite(who=who.name, target=foe.name)


def _in_vain(view: Outlook) -> Invitation:
    """No blow of theirs can hurt anyone. They try a hold, keep a foe busy, or ask for mercy."""
    scene, who = view.scene, view.who
    foes = [foe for foe in view.enemies if not foe.held_by and _can_wrestle(scene, who, foe)]
    foe = max(foes, key=view.rank, default=None)
    if foe and metres_between(who, foe) < ARMS_LENGTH and not surrounded(scene, who, foe):
        return grab.invite(who=who.name, target=foe.name, height=Height.LOW)
    if foe and metres_between(who, foe) >= ARMS_LENGTH and not lame(who):
        return close_in.invite(who=who.name, target=foe.name)
    others = (view.of[friend.name].arms for friend in view.friends)
    can_win = foe or any(most_harm(arms, view.of[w.name]) for arms in others for w in view.enemies)
    return (pass_turn if can_win else give_up).invite(who=who.name)


def _choice(view: Outlook) -> Invitation:
    scene, who, habits = view.scene, view.who, view.habits
    if move := compelled(scene, who):
        return move
    keeps_control = view.friends[1:] and scene.is_concentrating(who.name)
    if unready(who) or keeps_control or foe_has_just_fallen(scene, who):
        return pass_turn.invite(who=who.name)
    captive = next((foe for foe in view.enemies if foe.held_by == who.name), None)
    if captive and not one_armed(who):
        return _squeeze(scene, who, captive)
    if move := _power(view):
        return move
    faced = [foe for foe in view.enemies if foe.name == scene.faced_by(who.name)]
    foes = view.enemies if habits.targets else faced or view.enemies
    attacks = list(_attacks(view, foes))
    most = max((way[0] for way in attacks), default=0) - 1e-9
    best = max(
        (way for way in attacks if way[0] > most), key=lambda way: view.rank(way[1]), default=None
    )
    foe = best[1] if best else max(foes, key=lambda w: (-metres_between(who, w), view.rank(w)))
    if habits.draws and (move := _better_weapon(view, foe)):
        return move
    if not any(most_harm(view.me.arms, view.of[other.name]) for other in view.enemies):
        return _in_vain(view)
    if not best:
        return _approach(view, foes)
    if move := _step(view, foe):
        return move
    if metres_between(who, foe) > CLOSE_METRES:
        return _firing(view, foe)
    if best[0] < 0 and view.is_minor:  # The foe would only get one more blow.
        return pass_turn.invite(who=who.name)
    return _exchange(who, foe, best[2])


def _act(seen: Situation, who: Character, habits: Habits) -> Invitation:
    return _choice(Outlook(seen, who, habits))


@lru_cache(maxsize=16)
def _reply(height: Height, precision: Precision) -> Answer:
    return Answer(their_height=height, their_precision=precision)


def _defend(seen: Situation, attack: Invitation, habits: Habits) -> dict[str, Any]:
    """They hear where the foe aims, and never learn the stance."""
    if attack.rule not in (fight, exchange_fire, grab):
        return {}
    scene, given = seen.scene, attack.arguments
    who, foe = scene[given["target"]], scene[given["who"]]
    if unready(who) or who.obeys or (scene.is_concentrating(who.name) and seen.friends[1:]):
        return {}
    if attack.rule is exchange_fire and who.name in scene.sequence.acted:
        return {}
    view = Outlook(seen, who, habits)
    if attack.rule is exchange_fire:
        return _under_fire(view, foe)
    usual = Precision.PRECISE if attack.rule is grab else Precision.VAGUE
    aim = Height(given.get("height", Height.MIDDLE)), Precision(given.get("precision", usual))
    plan = view.blow(foe, dice_for(*aim), is_answered=not unready(foe)) or Plan(0)
    mixes = plan.mixes and attack.rule is fight
    return {"answer": _reply(*plan.aim), **({} if mixes else {"their_stance": plan.stance})}


def _under_fire(view: Outlook, foe: Character) -> dict[str, Any]:
    """They keep their turn for something better, unless that would cost them the first shot."""
    who, shot, own = view.who, view.shot(foe), _choice(view)
    is_as_quick = who.level(Skill.RANGED_COMBAT) >= foe.level(Skill.RANGED_COMBAT)
    fires = (
        shot.worth and is_as_quick and view.fire(foe, who) and own.rule in (exchange_fire, shoot)
    )
    same = own.rule is exchange_fire and own.arguments["target"] == foe.name
    return {"their_precision": shot.aim[1]} if fires or same else {"answers": False}


def _is_lost(view: Outlook) -> bool:
    def sequences(side: Sequence[Character], against: Sequence[Character]) -> float:
        arms = [view.of[who.name].arms for who in side]
        rates = [sum(sorted(most_harm(one, view.of[foe.name]) for one in arms)) for foe in against]
        return sum(sorted(1 / rate if rate else inf for rate in rates))

    ours = sequences(view.friends, view.enemies)
    return ours > _LONG and ours > _HOPELESS * sequences(view.enemies, view.friends)


def _react(seen: Situation, habits: Habits) -> Invitation | None:
    """Between two sequences, the badly hurt yield if staying can change little."""
    if seen.scene.sequence.acted or not seen.enemies:
        return None
    hurt = [who for who in seen.friends if 3 * who.damage >= 2 * who.resistance]
    for who in sorted(hurt, key=lambda who: (who.prowess, who.damage, who.name)):
        view = Outlook(seen, who, habits)
        is_busy = seen.scene.is_concentrating(who.name) or any(w.held_by for w in seen.enemies)
        if not is_busy and (view.is_minor or _is_lost(view)):
            return give_up.invite(who=who.name)
    return None


def _with(habits: Habits) -> Tactic:
    return Tactic(
        "competent",
        "Each draws their best weapon, turns on the foe who is most worth it, and takes the stance "
        "and the aim that do most against that armour. The helpless keep back, and the badly hurt "
        "yield when staying would change little.",
        partial(_act, habits=habits),
        "It leaves out grenades, cover, telekinesis and the first blow of an ambush. If nobody has "
        "been placed or come to blows, and someone can shoot, the sides start 20 metres apart, or "
        "at the weapon's reach.",
        react=partial(_react, habits=habits),
        defend=partial(_defend, habits=habits),
        solvable=False,
    )


COMPETENT = replace(
    _with(Habits()),
    habits=(
        Habit("Drawing the best weapon", _with(Habits(draws=False))),
        Habit("Choosing where to aim", _with(Habits(aims=False))),
        Habit("Choosing the stance", _with(Habits(stances=False))),
        Habit("Picking the right foe", _with(Habits(targets=False))),
        Habit("Minding the distance", _with(Habits(manoeuvres=False))),
    ),
)
