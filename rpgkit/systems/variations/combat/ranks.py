"""The ten action ranks. The game master can always edit them on the board."""

from collections.abc import Collection, Sequence
from typing import Annotated

from rpgkit.chance import sure
from rpgkit.rules import (
    GAME_MASTER,
    Between,
    Declining,
    EvenIfOut,
    Label,
    Reminder,
    Report,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    event,
    is_heard,
    names,
    reason,
    replacing,
    rule,
    spend,
    translate,
)
from rpgkit.systems.variations import care
from rpgkit.systems.variations.basics.abilities import (
    CELERITY_THREE,
    RECOVERY_BANDS,
    Wound,
)
from rpgkit.systems.variations.basics.terms import Period
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.build import AT_EASE, Stance
from rpgkit.systems.variations.creation.purchases import Bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import marks
from rpgkit.systems.variations.health.marks import pace_of
from rpgkit.systems.variations.scene import Combat, Instant, Pace, Scene
from rpgkit.systems.variations.timing.dues import Due
from rpgkit.systems.variations.timing.passing import Activity, after_an_action, ranks_for
from rpgkit.systems.variations.turns import (
    Attacker,
    Living,
    dead,
    in_the_combat,
    narrated,
    no_action,
    undiced,
)

LAST_RANK = 10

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


def ranks_of(who: Character, combat: Combat) -> tuple[int, ...]:
    """The dazed keep their ranks, to recover on."""
    now = values(who)
    if not (now.standing or pace_of(who) is Period.ACTION) or who.name in combat.outside:
        return ()
    celerity = now.celerity
    for pace in combat.slowed:
        if pace.name == who.name:
            celerity = min(celerity, pace.celerity)
    return ranks_for(celerity)


def _ranks_out_cold(who: Character, combat: Combat) -> tuple[int, ...]:
    """Whatever counts someone's actions goes on counting them while they are out cold."""
    now = values(who)
    if not (who.conditions or who.knocked_back or now.regenerates) or now.dead:
        return ()
    is_counted = who.name in combat.outside or pace_of(who) is Period.ACTION
    return () if is_counted else ranks_for(now.celerity)


def _order(who: Character) -> tuple[int, str]:
    return -values(who).initiative, who.name


def _due(scene: Scene, combat: Combat) -> list[str]:
    due = [who for who in scene.characters if combat.rank in ranks_of(who, combat)]
    return names(sorted(due, key=_order))


def _in_stance(who: Character, stance: Stance) -> Character:
    same = who.stance is stance or vars(who.stance) == vars(stance)
    return who if same else who.changed(stance=stance)


def name_the_price(who: Character, used: Bought | None = None) -> None:
    """What `acted` will take, for the button of a move that ends an action."""
    if is_heard():
        spend(values(who).upkeep(used), "{n} Conscience", of=who)


def ends_the_action(scene: Scene, name: str) -> bool:
    """Whether half an action is all that is left. Out of combat, no halves are counted."""
    return not scene.combat or name in scene.combat.half_spent or name in scene.combat.outside


def acted(
    scene: Scene,
    name: str,
    used: Bought | None = None,
    stance: Stance = AT_EASE,
    moved: bool = True,
) -> Scene:
    """The scene once a character has spent an action, and paid for their powers."""
    before, combat = scene[name], scene.combat
    who = after_an_action(before, used)
    if not combat or name in combat.outside:
        return scene.having(who).an_action_later(name)
    changes = {"waiting": without(combat.waiting, name)}
    if name in combat.begun or name in combat.half_spent:
        stance, changes["begun"] = before.stance.followed_by(stance), without(combat.begun, name)
    if name in combat.holding or name in combat.half_spent:
        changes["holding"] = without(combat.holding, name)
        changes["half_spent"] = without(combat.half_spent, name)
    if moved and name not in combat.half_spent and values(who).wound.state is Wound.CRITICAL:
        changes["strained"] = [*combat.strained, name]
    if (who := _in_stance(who, stance)) is not before:
        scene = scene.having(who) if values(who).standing else scene.having(who).tidied()
    return _moved_up(scene, combat.changed(**changes))


def _moved_up(scene: Scene, combat: Combat) -> Scene:
    """Those who tied act together once nobody is left ahead of them, if they still stand."""
    if combat.abreast:
        up = names(who for who in scene.characters if values(who).standing)
        able = [name for name in combat.waiting if name in up or name in combat.together]
        for tie in combat.abreast:
            if able and able[0] in tie.among:
                later = [other for other in combat.abreast if other != tie]
                together = [name for name in able if name in tie.among]
                instants = [Instant.of(scene[name]) for name in together]
                combat = combat.changed(together=together, instants=instants, abreast=later)
    return scene.changed(combat=combat)


def starts_afresh(scene: Scene, name: str) -> bool:
    """Whether a stance taken now replaces that of the last action, and does not add to it."""
    combat = scene.combat
    if not combat or name in combat.outside:
        return True
    return name not in combat.begun and (name in combat.waiting or name in combat.holding)


def taking_stance(scene: Scene, name: str, stance: Stance) -> Scene:
    """A stance that is taken before the action ends, or between two, lasts until the next."""
    combat, who = scene.combat, scene[name]
    if not combat or name in combat.outside:
        return scene
    if starts_afresh(scene, name):
        scene = scene.changed(combat=combat.changed(begun=[*combat.begun, name]))
        return scene.having(who.changed(stance=stance))
    kept = who.stance.followed_by(stance).changed(
        mind_dodge=who.stance.mind_dodge,
        recovering=who.stance.recovering,
        flat_out=who.stance.flat_out,
        combat=min(who.stance.combat, stance.combat),
    )
    return scene.having(who.changed(stance=kept))


def half_acted(scene: Scene, name: str, stance: Stance = AT_EASE) -> Scene:
    """The scene once half an action is spent. The second half ends the action."""
    if ends_the_action(scene, name):
        return acted(scene, name, stance=stance)
    scene = taking_stance(scene, name, stance)
    combat = require_combat(scene)
    if values(scene[name]).wound.state is Wound.CRITICAL:
        combat = combat.changed(strained=[*combat.strained, name])
    return scene.changed(combat=combat.changed(half_spent=[*combat.half_spent, name]))


def require_a_whole_action(scene: Scene, who: Character) -> None:
    if scene.combat and who.name in scene.combat.half_spent:
        raise RpgkitError("{name} has only half an action left.", name=who.name)


def _opening(scene: Scene, combat: Combat) -> Scene:
    """The scene as a rank begins, with an action for each of those who are due."""
    due = _due(scene, combat)
    if due:
        # Someone just summoned loses their first action.
        combat = combat.changed(waiting=[name for name in due if name not in combat.dazed])
        if combat.phased:
            combat = combat.changed(phased=[name for name in combat.phased if name not in due])
        if combat.dazed:
            combat = combat.changed(dazed=[name for name in combat.dazed if name not in due])
    scene = scene.changed(combat=combat)
    for who in scene.characters:
        # Going flat out, a teleportation or a load costs Combat only until the next action comes.
        if (who.stance.flat_out or who.stance.combat) and who.name in due:
            stance = AT_EASE if who.stance.flat_out else who.stance.changed(combat=0)
            scene = scene.having(who.changed(stance=stance))
        may_count = who.conditions or who.knocked_back or who.boxes
        if may_count and combat.rank in _ranks_out_cold(who, combat):
            scene = scene.having(after_an_action(scene[who.name]))
        if scene.due or who.conditions:
            # A perpetual power keeps its owner's ranks even when they have fallen.
            now = values(who)
            if who.name in due or (not now.standing and combat.rank in ranks_for(now.celerity)):
                scene = scene.an_action_later(who.name)
    return scene


@rule(title="Start a combat", account="A combat begins", rulings=[CELERITY_THREE])
@narrated
def start_combat(
    scene: Scene,
    cast: Annotated[tuple[str, ...], EvenIfOut(), Unless(dead), Label("Only these")] = (),
) -> Scene:
    """A combat starts on rank 10, where nearly everyone acts. The highest Celerity goes first. If
    nobody is named, everyone takes part."""
    if scene.combat:
        raise RpgkitError("End the combat first.")
    outside = [name for name in names(scene.characters) if cast and name not in cast]
    reason("A combat starts on rank 10, and the highest Celerity acts first.", of=())
    return _opening(scene, Combat(outside=tuple(sorted(outside))))


@rule(
    title="Join the combat",
    account="{who} joins the combat",
    rulings=[Ruling("A latecomer acts from their next rank.")],
)
def join_combat(scene: Scene, who: Annotated[Living, Unless(in_the_combat)]) -> Scene:
    """Bring in someone who was left out of the combat."""
    combat = require_combat(scene)
    return scene.changed(combat=combat.changed(outside=without(combat.outside, who.name)))


@rule(title="End the combat", account="The combat ends")
@narrated
def end_combat(scene: Scene) -> Scene:
    """Stop counting ranks."""
    combat = require_combat(scene)
    at_ease = (_rested(who, combat).changed(stance=AT_EASE) for who in scene.characters)
    return scene.having(*at_ease).changed(combat=None, knocks=())


def _rested(who: Character, combat: Combat) -> Character:
    """The recovery on which an action was spent, unless a blow has spoilt it."""
    earned = who.name in combat.resting and who.name not in combat.hurt
    if who.name in combat.resting and not earned:
        event("A blow has spoilt {name}'s recovery.", name=who.name)
    return marks.recovered(who) if earned else who


def _seconds_to_go(scene: Scene, combat: Combat, stops: Collection[int]) -> int:
    """Unless a power counts the seconds, the ranks on which no one acts pass all at once."""
    if scene.due or combat.rank == LAST_RANK:
        return 1
    busy = {
        rank
        for who in scene.characters
        for rank in ranks_of(who, combat) or _ranks_out_cold(who, combat)
    }
    return min((rank - combat.rank for rank in (*busy, *stops) if rank > combat.rank), default=1)


def _last_chances(scene: Scene, combat: Combat) -> set[int]:
    """For each action that was held on this rank, the last rank on which it can be used."""
    theirs = (ranks_of(scene[name], combat) for name in combat.holding)
    again = (
        min((rank for rank in ranks if rank > combat.rank), default=min(ranks))
        for ranks in theirs
        if combat.rank in ranks
    )
    return {rank - 1 or LAST_RANK for rank in again} - {combat.rank}


def _close_rank(scene: Scene, stops: Collection[int]) -> Scene:
    """Unused actions are lost, those who rested recover, and the next rank opens."""
    combat = require_combat(scene)
    for who in scene.characters if combat.waiting or combat.resting else ():
        after = who
        if who.name in combat.waiting:
            after = after_an_action(who)
            begun = who.name in combat.begun or who.name in combat.half_spent
            after = _in_stance(after, who.stance.followed_by(AT_EASE) if begun else AT_EASE)
        after = _rested(after, combat)
        if after is not who:
            scene = scene.having(after) if values(after).standing else scene.having(after).tidied()
    passing = ("waiting", "resting", "hurt", "settled", "together", "instants", "abreast")
    left: dict[str, Sequence[str]] = {field: () for field in passing if getattr(combat, field)}
    if combat.holding or combat.half_spent or combat.begun:
        for field in ("holding", "half_spent", "begun"):
            left[field] = [name for name in getattr(combat, field) if name not in combat.waiting]
    seconds = _seconds_to_go(scene, combat, stops)
    scene = scene.passing(seconds, Activity(combat_time=combat.seconds))
    combat = combat.changed(rank=combat.rank % LAST_RANK + seconds, **left)
    if combat.rank == 1:
        fading = [
            w for w in scene.characters if values(w).wound.state is Wound.CRITICAL and not w.coma
        ]
        combat = combat.changed(turn=combat.turn + 1, fading=sorted(names(fading)))
    for name in combat.holding:
        if name in _due(scene, combat) or not ranks_of(scene[name], combat):
            scene = acted(scene.changed(combat=combat), name, moved=False)
            combat = require_combat(scene)
    return _opening(scene.tidied() if scene.due else scene, combat)


def _ready(scene: Scene) -> list[Due]:
    return [due for due in scene.due if due.ready]


def _held(scene: Scene, name: str) -> Scene:
    combat = require_combat(scene)
    holding = [*without(combat.holding, name), name]
    return _moved_up(scene, combat.changed(waiting=without(combat.waiting, name), holding=holding))


def _hold_it(name: str) -> Reminder:
    text = translate("{name} has not acted, and loses the action unless they hold it.", name=name)
    return Reminder(text, hold_action.invite(translate("{name} holds", name=name), who=name))


def _nothing_to_hold(scene: Scene, person: Character) -> str:
    """It reads their own ranks alone, since a foe whom they cannot see may act on any other."""
    combat, name = scene.combat, person.name
    if person.hostile:
        return translate("{name} is a foe. Use Hold an action.", name=name)
    if not (combat and name in combat.waiting and values(person).standing):
        return translate("{name} has no action to hold.", name=name)
    if combat.rank % LAST_RANK + 1 in ranks_of(person, combat):
        return translate("{name} acts again on the very next rank.", name=name)
    return ""


Holding = Annotated[
    tuple[str, ...],
    Label("Holding an action"),
    Unless(_nothing_to_hold),
    Declining(
        "{name} has not acted, and the rank is ending. Hold the action for later, or let it go?",
        yes="Let it go",
        no="Hold it",
    ),
]


@rule(
    title="Next rank",
    upfront=[],
    rulings=[ANY_ORDER, RECOVERY_BANDS, care.CURRENT_VITALITY],
)
@narrated
def next_rank(scene: Scene, holding: Holding = ()) -> Turn[Scene] | Scene:
    """Go on to the next rank on which someone acts. After rank 10, everyone recovers for free,
    adjustments fade by a point, and a coma takes a point of Vitality. Those of the party who
    have not acted may hold their action."""
    for name in dict.fromkeys(holding):
        scene = _held(scene, name)
        event("{name} holds an action.", name=name)
    ready, before = len(_ready(scene)), require_combat(scene)
    idle = (who for who in scene.characters if who.name in before.waiting)
    unspent = tuple(sorted(who.name for who in idle if values(who).standing))
    unused = [_hold_it(name) for name in unspent]
    if unspent:
        event("Actions left unused: {names}.", names=unspent, of=GAME_MASTER)
    stops = _last_chances(scene, before)
    for _ in range(LAST_RANK):
        scene = _close_rank(scene, stops)
        now = require_combat(scene)
        if now.waiting or now.rank in stops or len(_ready(scene)) > ready:
            break
    after = require_combat(scene)
    for name in (name for name in before.holding if name not in after.holding):
        event("The action that {name} held is lost.", name=name)
    if after.turn > before.turn:
        event("Turn {turn} begins.", turn=after.turn)
    reason("It is rank {rank}.", rank=after.rank, of=())
    owing = [name for name in before.fading if name in after.fading]
    if owing and after.turn > before.turn:
        question = translate(
            "{name} has not rolled against a coma this turn. Waive the roll?", name=owing[0]
        )
        return Turn(sure(None), lambda _: scene, reminders=unused, confirm=question)
    return undiced(scene, reminders=unused)


@rule(title="Hold an action", account="{who} holds an action")
def hold_action(scene: Scene, who: Attacker) -> Scene:
    """Keep this action for a later rank. It is lost when the character's next rank comes."""
    return _held(scene, who.name)


@rule(
    title="Slow down",
    account="{who} changes pace",
    rulings=[Ruling("The slower pace lasts until it is changed on a rank 10.")],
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
    acts_on = ranks_for(min(celerity, values(who).celerity))
    event("{name} now acts on these ranks: {ranks}.", name=who.name, ranks=acts_on, of=who)
    return scene.changed(combat=combat.changed(slowed=replacing(combat.slowed, who.name, pace)))


@rule(title="Catch one's breath", account="{who} catches their breath")
@narrated
def recover(scene: Scene, who: Annotated[Living, Unless(no_action)]) -> Scene:
    """Spend an action to regain as much Conscience as Vitality, with both dodges at 0. It comes at
    the end of the rank, and only to someone who took no damage on it."""
    require_a_whole_action(scene, who)
    if pace_of(who) is not Period.ACTION:
        raise RpgkitError("{name} is too far gone to recover on an action.", name=who.name)
    if values(who).has_on("tiring"):
        raise RpgkitError("No one recovers while a tiring power is on.")
    if values(who).upkeep():
        raise RpgkitError("No one recovers while concentrating on too many powers.")
    name_the_price(who)
    scene = acted(scene, who.name, stance=Stance(recovering=True), moved=False)
    if not scene.combat or who.name in scene.combat.outside:
        return scene.having(marks.recovered(scene[who.name]))
    reason(
        "It comes at the end of the rank, unless a blow hurts first. Both dodges are at 0.", of=()
    )
    return scene.changed(combat=scene.combat.changed(resting=[*scene.combat.resting, who.name]))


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
    people = sorted(
        (who for who in scene.characters if who.name not in combat.outside),
        key=_order,
    )
    return Report(
        translate("Turn {turn}, rank {rank}", turn=combat.turn, rank=combat.rank),
        ("", *(f"[{rank}]" if rank == combat.rank else str(rank) for rank in ranks)),
        [(who.name, *(mark(who, rank) for rank in ranks)) for who in people],
        translate("▶ may act now. ◆ holds an action."),
        next((row for row, who in enumerate(people) if (who.name,) == combat.waiting[:1]), None),
    )
