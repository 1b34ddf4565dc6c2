"""Who may act and on whom, and whose turn it is. The game master can always edit it."""

from collections.abc import Sequence
from typing import Annotated

from rpgkit.rules import (
    EvenIfOut,
    Helping,
    Label,
    Opposed,
    RpgkitError,
    Ruling,
    Unless,
    event,
    oneself,
    reason,
    rule,
    translate,
)
from rpgkit.systems.dune.character import Asset, Camp, Character
from rpgkit.systems.dune.scene import Conflict, InThreat, LastTest, Scene, zone_of

REACH = Ruling(
    "On a map, a test that aids or equips an ally must reach their zone, as an attack must. "
    "Whether a helper or a contest reaches is the game master's call."
)


def not_their_turn(scene: Scene, person: Character) -> str:
    now = next_to_act(scene)
    return _out_of_turn(person, now[1]) if now and person.name not in now[1] else ""


def cannot_help(scene: Scene, who: Character, person: Character) -> str:
    """A helper is an ally who can act and, in a conflict, has a turn to give up."""
    return no_ally(who, person) or _has_acted(scene, person)


def cannot_take_sides(scene: Scene, who: Character, target: str, person: Character) -> str:
    """In a contest, the target's allies may help too."""
    if person.name == target:
        return translate("{name} is the target, and cannot also help.", name=target)
    return cannot_help(scene, who if person.side is who.side else scene[target], person)


def _has_acted(scene: Scene, person: Character) -> str:
    now = next_to_act(scene)
    return _out_of_turn(person, now[1]) if now and person.name in now[0].acted else ""


def no_ally(who: Character, person: Character) -> str:
    if person.side is not who.side:
        return translate("{name} is on the other side.", name=person.name)
    return oneself(who, person)


def out_of_reach(who: Character, person: Character) -> str:
    """A target is within reach if the attacker, or any of their assets, is in the same zone."""
    reasons = [too_far(who, asset, person.zone) for asset in (None, *who.usable_assets)]
    return reasons[0] if all(reasons) else ""


def beyond_aid(who: Character, person: Character) -> str:
    """On the map, aid reaches as far as an attack. From off the map, it reaches anywhere."""
    return out_of_reach(who, person) if who.zone else ""


def too_far(who: Character, asset: Asset | None, zone: str) -> str:
    """Why an asset, or with None its owner, cannot act on a zone."""
    here, name = zone_of(who, asset), asset.name if asset else who.name
    if not zone or here == zone:
        return ""
    if not here:
        return translate(
            "{name} is off the map, and the target is in {there}. Move first.",
            name=name,
            there=zone,
        )
    return translate(
        "{name} is in {here}, and the target is in {there}. Move first.",
        name=name,
        here=here,
        there=zone,
    )


def _out_of_turn(person: Character, ready: Sequence[str]) -> str:
    return translate(
        "It is not {name}'s turn. Next to act: {ready}.", name=person.name, ready=", ".join(ready)
    )


Actor = Annotated[Character, Unless(not_their_turn)]
Opponent = Annotated[str, Opposed(), Unless(oneself)]
Ally = Annotated[str, Unless(no_ally), Unless(beyond_aid)]
Helpers = Annotated[tuple[str, ...], Helping(), Unless(cannot_help)]
HelpersOfBoth = Annotated[
    tuple[str, ...], Helping(), Unless(cannot_take_sides), Label("Helpers, on either side")
]


def waiting(scene: Scene, side: Camp, acted: Sequence[str]) -> list[str]:
    """Those of a side who have yet to act."""
    standing = (who for who in scene.characters if who.side is side and not who.defeated)
    return sorted(who.name for who in standing if who.name not in acted)


def next_to_act(scene: Scene) -> tuple[Conflict, list[str]] | None:
    """The conflict once sides with no one left are passed over, and those who may act in it."""
    fight = scene.conflict
    if not fight:
        return None
    if any(who.name == fight.again and not who.defeated for who in scene.characters):
        return fight, [fight.again]
    for acted, number in ((fight.acted, fight.round), ((), fight.round + 1)):
        for side in (fight.turn, fight.turn.other):
            if ready := waiting(scene, side, acted):
                as_it_is = (side, number, "") == (fight.turn, fight.round, fight.again)
                return fight if as_it_is else fight.changed(
                    turn=side, acted=acted, round=number, again=""
                ), ready
    return fight, []


def added_difficulty(scene: Scene, who: Character) -> int:
    """Acting twice in a row is harder by one."""
    return 1 if scene.conflict and scene.conflict.again == who.name else 0


def taking_turn(scene: Scene, who: Character, helpers: Sequence[Character] = ()) -> Scene:
    """The scene once these characters have used their turn. It is too late for fresh Momentum."""
    scene = scene.banked()
    now = next_to_act(scene)
    if not now:
        return scene
    fight = now[0]
    if scene.conflict and fight.round > scene.conflict.round:
        reason("Everyone has acted, so this turn opens round {round}.", round=fight.round, of=())
        event("Round {round} begins.", round=fight.round)
    acted = dict.fromkeys([*fight.acted, who.name, *(helper.name for helper in helpers)])
    kept_by = fight.kept_by if fight.kept_by is who.side else None
    passed = fight.changed(acted=list(acted), turn=who.side.other, kept_by=kept_by, again="")
    return scene.changed(conflict=passed)


@rule(title="Start a conflict", account="A conflict begins")
def start_conflict(
    scene: Scene, first: Annotated[Camp, Label("First to act")] = Camp.PLAYERS
) -> Scene:
    """From now on the two sides alternate, and each character acts once a round."""
    if scene.conflict:
        raise RpgkitError("A conflict is under way. End it first.")
    if first is Camp.PLAYERS:
        event("The players act first.")
    else:
        event("The opposition acts first.")
    return scene.changed(conflict=Conflict(turn=first), tests=())


@rule(title="End the conflict", account="The conflict ends")
def end_conflict(scene: Scene) -> Scene:
    """The game master may end a conflict as soon as one side clearly dominates."""
    if not scene.conflict:
        raise RpgkitError("There is no conflict. Start one first.")
    event("It has lasted {count:round|rounds}.", count=scene.conflict.round)
    return scene.changed(conflict=None)


@rule(title="Pass a turn", account="{who} passes")
def pass_turn(scene: Scene, who: Actor) -> Scene:
    """A character lets their turn go by."""
    return taking_turn(scene, who)


@rule(
    title="Keep the initiative",
    account="{last} keeps the initiative",
    rulings=[
        Ruling("Any passed test of a turn allows it, not only an attack."),
        Ruling("It passes only to an ally who has yet to act in this round."),
    ],
    upfront=["again", "in_threat"],
)
def keep_initiative(
    scene: Scene,
    last: Annotated[LastTest, EvenIfOut()],
    again: Annotated[bool, Label("The same character acts again")] = True,
    in_threat: InThreat = 0,
) -> Scene:
    """After a success, pay {keep_price} to act again at +1 difficulty, or to let an ally act next.
    It is free after a subtle move. A side cannot do it twice before an enemy has acted."""
    fight = scene.conflict
    side: Camp = scene[last.who].side
    if not fight:
        raise RpgkitError("There is no conflict. Start one first.")
    if last.keep_price is None:
        raise RpgkitError("Only a success can keep the initiative.")
    if fight.kept_by is side:
        raise RpgkitError("This side has just kept the initiative. An enemy must act first.")
    if again and (why := scene.why_out(scene[last.who])):
        raise RpgkitError("{reason}", reason=why)
    if not again and not waiting(scene, side, fight.acted):
        raise RpgkitError("Every ally has already acted this round.")
    kept = fight.changed(turn=side, kept_by=side, again=last.who if again else "")
    price = last.price_to_keep
    if not price:
        reason("After a subtle move, it is free.", of=())
    paid = scene.paying(side, price, in_threat)
    if again:
        event("{name} acts again, at +1 difficulty.", name=last.who)
    else:
        event("An ally of {name} acts next.", name=last.who)
    return paid.changed(conflict=kept)
