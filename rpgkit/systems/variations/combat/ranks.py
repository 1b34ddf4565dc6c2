"""The ten action ranks. The game master can always edit them on the board."""

from collections.abc import Sequence
from functools import reduce
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, Roll, die, sure
from rpgkit.rules import (
    Between,
    Report,
    RpgkitError,
    Ruling,
    Turn,
    names,
    replacing,
    rule,
    translate,
)
from rpgkit.systems.variations.basics.abilities import (
    CELERITY_THREE,
    RECOVERY_BANDS,
    Wound,
    action_ranks,
    recovery_pace,
)
from rpgkit.systems.variations.basics.resolution import Result, check, damage
from rpgkit.systems.variations.basics.terms import Characteristic, Period
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.build import Stance
from rpgkit.systems.variations.creation.entries import Condition
from rpgkit.systems.variations.creation.prices import Bought
from rpgkit.systems.variations.creation.values import is_adjustment, values
from rpgkit.systems.variations.health import care
from rpgkit.systems.variations.scene import Combat, Pace, Scene

LAST_RANK = 10
TURNS_A_MINUTE = 6

ANY_ORDER = Ruling(
    "Anyone due on a rank may act before those ahead of them, who are taken to be waiting. An "
    "action that is neither used nor held is lost when the rank ends."
)


def require_combat(scene: Scene) -> Combat:
    if not scene.combat:
        raise RpgkitError("There is no combat. Start one first.")
    return scene.combat


def without(listed: Sequence[str], name: str) -> list[str]:
    return [other for other in listed if other != name]


def pace_of(who: Character) -> Period | None:
    now = values(who)
    if who.coma or now.wound.state is Wound.DEAD:
        return None
    return recovery_pace(min(max(now.consciousness, -100), 0))


def ranks_of(who: Character, combat: Combat) -> tuple[int, ...]:
    """The dazed keep their ranks, to recover on."""
    if pace_of(who) is not Period.ACTION:
        return ()
    chosen = [pace.celerity for pace in combat.slowed if pace.name == who.name]
    return action_ranks(min([values(who).celerity, *chosen]))


def _due(scene: Scene, combat: Combat) -> list[str]:
    due = [who for who in scene.characters if combat.rank in ranks_of(who, combat)]
    return names(sorted(due, key=lambda who: -values(who).initiative))


def require_turn(scene: Scene, who: Character) -> None:
    combat = scene.combat
    if combat and who.name not in (*combat.waiting, *combat.holding):
        raise RpgkitError(
            "{name} has no action left on rank {rank}.",
            name=who.name,
            rank=combat.rank,
        )


def _after_an_action(who: Character, used: Bought | None) -> Character:
    left = [
        c.changed(amount=c.amount - 1) if c.kind == "blindness" else c
        for c in who.conditions
        if c.kind != "blindness" or c.amount > 1
    ]
    return care.harmed(who.changed(conditions=left), values(who).upkeep(used))


def acted(
    scene: Scene,
    name: str,
    used: Bought | None = None,
    stance: Stance | None = None,
    moved: bool = True,
) -> Scene:
    """The scene once a character has spent an action, and paid for their powers."""
    who = _after_an_action(scene[name], used)
    combat = scene.combat
    if not combat:
        return scene.having(who)
    hurts = moved and values(who).wound.state is Wound.CRITICAL
    combat = combat.changed(
        waiting=without(combat.waiting, name),
        holding=without(combat.holding, name),
        strained=[*combat.strained, *[name] * hurts],
    )
    return scene.having(who.changed(stance=stance or Stance())).changed(combat=combat)


@rule(title="Start a combat", rulings=[CELERITY_THREE])
def start_combat(scene: Scene) -> Scene:
    """A combat starts on rank 10, where nearly everyone acts. The highest Celerity goes first."""
    return scene.changed(combat=Combat().changed(waiting=_due(scene, Combat())))


@rule(title="End the combat")
def end_combat(scene: Scene) -> Scene:
    """Stop counting ranks."""
    require_combat(scene)
    return scene.having(*(who.changed(stance=Stance()) for who in scene.characters)).changed(
        combat=None
    )


def _faded(condition: Condition) -> Condition | None:
    if not is_adjustment(condition):
        return condition
    amount = condition.amount - (1 if condition.amount > 0 else -1)
    return condition.changed(amount=amount) if abs(condition.amount) > 1 else None


def _between_turns(who: Character, turn: int) -> Character:
    now, pace = values(who), pace_of(who)
    if now.wound.state is Wound.DEAD:
        return who
    regeneration = now.levels("regeneration")
    recovers = pace and (pace is not Period.MINUTE or turn % TURNS_A_MINUTE == 0)
    boxes = care.regenerated(now.boxes, now.vitality, now.celerity, regeneration)
    who = care.mended(who, max(now.vitality, 0) if recovers else 0, boxes)
    sinking = who.coma and not who.stabilised and not regeneration
    return who.changed(
        vitality_lost=who.vitality_lost + sinking,
        conditions=list(filter(None, map(_faded, who.conditions))),
    )


def _close_rank(scene: Scene) -> Scene:
    for name in set(require_combat(scene).waiting) & set(names(scene.characters)):
        scene = acted(scene, name, moved=False)
    combat = require_combat(scene)
    rested = [
        care.mended(w, max(values(w).vitality, 0))
        for w in scene.characters
        if w.name in combat.resting and w.name not in combat.hurt
    ]
    scene = scene.having(*rested)
    combat = combat.changed(rank=combat.rank % LAST_RANK + 1, resting=(), hurt=(), settled=())
    if combat.rank == 1:
        scene = scene.having(*(_between_turns(who, combat.turn + 1) for who in scene.characters))
        fading = [
            w for w in scene.characters if values(w).wound.state is Wound.CRITICAL and not w.coma
        ]
        combat = combat.changed(turn=combat.turn + 1, fading=names(fading))
    due = _due(scene, combat)
    scene = scene.changed(combat=combat)
    for name in (name for name in combat.holding if name in due):
        scene = acted(scene, name, moved=False)
    return scene.changed(combat=require_combat(scene).changed(waiting=due))


@rule(title="Next rank", rulings=[ANY_ORDER, RECOVERY_BANDS, care.CURRENT_VITALITY])
def next_rank(scene: Scene) -> Scene:
    """Go on to the next rank on which someone acts. After rank 10, everyone recovers for free,
    adjustments fade by a point, and a coma takes a point of Vitality."""
    for _ in range(LAST_RANK):
        scene = _close_rank(scene)
        if require_combat(scene).waiting:
            break
    return scene


@rule(title="Hold an action")
def hold_action(scene: Scene, who: Character) -> Scene:
    """Keep this action for a later rank. It is lost when the character's next rank comes."""
    combat = require_combat(scene)
    care.require_standing(who)
    require_turn(scene, who)
    holding = [*without(combat.holding, who.name), who.name]
    return scene.changed(
        combat=combat.changed(waiting=without(combat.waiting, who.name), holding=holding)
    )


@rule(
    title="Slow down", rulings=[Ruling("The slower pace lasts until it is changed on a rank 10.")]
)
def slow_down(
    scene: Scene, who: Character, celerity: Annotated[int, Between(1, 10, usual=(1, 10))] = 1
) -> Scene:
    """On rank 10, a character may choose to act on the ranks of a lower Celerity. They keep their
    place in the order."""
    combat = require_combat(scene)
    if combat.rank != LAST_RANK:
        raise RpgkitError("The pace can change only on rank 10.")
    pace = Pace(name=who.name, celerity=celerity) if celerity < values(who).celerity else None
    return scene.changed(combat=combat.changed(slowed=replacing(combat.slowed, who.name, pace)))


@rule(title="Catch one's breath")
def recover(scene: Scene, who: Character) -> Scene:
    """Spend an action to regain as much Conscience as Vitality, with both dodges at 0. It comes at
    the end of the rank, and only to someone who took no damage on it."""
    require_turn(scene, who)
    if pace_of(who) is not Period.ACTION:
        raise RpgkitError("{name} is too far gone to recover on an action.", name=who.name)
    if any(item.find("tiring") for item in values(who).on):
        raise RpgkitError("No one recovers while a tiring power is on.")
    scene = acted(scene, who.name, stance=Stance(recovering=True), moved=False)
    if not scene.combat:
        return scene.having(care.mended(scene[who.name], max(values(who).vitality, 0)))
    return scene.changed(combat=scene.combat.changed(resting=[*scene.combat.resting, who.name]))


def tied(scene: Scene) -> list[str]:
    """Those at the head of the rank who have the same Celerity, and have not yet rolled off."""
    if not scene.combat:
        return []
    here = [name for name in scene.combat.waiting if name in names(scene.characters)]
    level = [n for n in here if values(scene[n]).initiative == values(scene[here[0]]).initiative]
    return level if level[1:] and level[0] not in scene.combat.settled else []


class Order(NamedTuple):
    first: str


@rule(title="Roll off a tie")
def break_tie(scene: Scene) -> Turn[Scene]:
    """Characters of equal Celerity each roll a die, and the highest acts first. On equal dice they
    act together."""
    combat, rivals = require_combat(scene), tied(scene)
    if not rivals:
        raise RpgkitError("There is no tie to break.")

    def with_one_more(lead: Chance[tuple[int, str]], name: str) -> Chance[tuple[int, str]]:
        together = translate("Together")
        return lead.then(
            lambda best: die(6).map(
                lambda face: (
                    best if face < best[0] else (face, name if face > best[0] else together)
                )
            )
        )

    def apply(roll: Roll[Order]) -> Scene:
        faces = dict(zip(rivals, roll.faces, strict=True))
        order = [
            *sorted(rivals, key=lambda name: -faces[name]),
            *(n for n in combat.waiting if n not in faces),
        ]
        return scene.changed(
            combat=combat.changed(waiting=order, settled=[*combat.settled, *rivals])
        )

    return Turn(
        reduce(with_one_more, rivals, sure((0, ""))).map(lambda best: Order(best[1])), apply
    )


def _dropping(scene: Scene, field: str, name: str) -> Scene:
    if not scene.combat:
        return scene
    return scene.changed(
        combat=scene.combat.changed(**{field: without(getattr(scene.combat, field), name)})
    )


def _require_critical(who: Character) -> None:
    if values(who).wound.state is not Wound.CRITICAL or who.coma:
        raise RpgkitError("{name} is not awake in a critical state.", name=who.name)


@rule(title="Fight off a coma")
def cling_on(scene: Scene, who: Character) -> Turn[Scene]:
    """In a critical state, roll Ego at −4 once a turn, or sink into a coma."""
    _require_critical(who)
    now = values(who)

    def apply(roll: Roll[Result]) -> Scene:
        after = care.harmed(who.changed(coma=not roll.outcome.success), 0)
        return _dropping(scene.having(after), "fading", who.name)

    return Turn(check(now.rolls[Characteristic.EGO][1] + now.general_modifier), apply)


@rule(title="Strain a critical wound")
def strain(scene: Scene, who: Character) -> Turn[Scene]:
    """In a critical state, each action that is not spent lying still costs 1D2 Conscience."""
    _require_critical(who)
    done = _dropping(scene, "strained", who.name)
    return Turn(damage(2), lambda roll: done.having(care.harmed(who, roll.outcome)))


def tracker(scene: Scene) -> Report | None:
    combat = scene.combat
    if not combat:
        return None

    def mark(who: Character, rank: int) -> str:
        if rank == combat.rank and who.name in combat.waiting:
            return "▶"
        if rank == combat.rank and who.name in combat.holding:
            return "◆"
        return "●" if rank in ranks_of(who, combat) else ""

    ranks = range(1, LAST_RANK + 1)
    people = sorted(scene.characters, key=lambda who: -values(who).initiative)
    return Report(
        translate("Turn {turn}, rank {rank}", turn=combat.turn, rank=combat.rank),
        ("", *(f"[{rank}]" if rank == combat.rank else str(rank) for rank in ranks)),
        [(who.name, *(mark(who, rank) for rank in ranks)) for who in people],
        translate("▶ may act now. ◆ holds an action."),
        next((row for row, who in enumerate(people) if (who.name,) == combat.waiting[:1]), None),
    )
