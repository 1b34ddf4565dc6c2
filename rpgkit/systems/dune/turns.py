"""Whose turn it is in a conflict. The game master can always edit it on the board."""

from collections.abc import Sequence
from typing import Annotated

from rpgkit.rules import Label, RpgkitError, Ruling, rule
from rpgkit.systems.dune.character import Character, Side
from rpgkit.systems.dune.scene import Conflict, InThreat, Scene

KEEP_PRICE = 2


def waiting(scene: Scene, side: Side, acted: Sequence[str]) -> list[str]:
    standing = (who for who in scene.characters if who.side is side and not who.defeated)
    return [who.name for who in standing if who.name not in acted]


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
                return fight.changed(turn=side, acted=acted, round=number, again=""), ready
    return fight, []


def added_difficulty(scene: Scene, who: Character) -> int:
    return int(scene.conflict is not None and scene.conflict.again == who.name)


def taking_turn(scene: Scene, who: Character, helpers: Sequence[Character] = ()) -> Scene:
    """The scene once these characters have used their turn."""
    for person in (who, *helpers):
        if person.defeated:
            raise RpgkitError("{name} is defeated, and cannot act.", name=person.name)
    now = next_to_act(scene)
    if not now:
        return scene
    fight, ready = now
    late = [helper for helper in helpers if helper.name in fight.acted]
    if who.name not in ready or late:
        raise RpgkitError(
            "It is not {name}'s turn. Next to act: {ready}.",
            name=late[0].name if who.name in ready else who.name,
            ready=", ".join(ready),
        )
    acted = dict.fromkeys([*fight.acted, who.name, *(helper.name for helper in helpers)])
    kept_by = fight.kept_by if fight.kept_by is who.side else None
    passed = fight.changed(acted=list(acted), turn=who.side.other, kept_by=kept_by, again="")
    return scene.changed(conflict=passed)


@rule(title="Start a conflict")
def start_conflict(
    scene: Scene, first: Annotated[Side, Label("First to act")] = Side.PLAYERS
) -> Scene:
    """From now on the two sides alternate, and each character acts once a round."""
    return scene.changed(conflict=Conflict(turn=first), last_test=None)


@rule(title="End the conflict")
def end_conflict(scene: Scene) -> Scene:
    """The game master may end a conflict as soon as one side clearly dominates."""
    if not scene.conflict:
        raise RpgkitError("There is no conflict. Start one first.")
    return scene.changed(conflict=None)


@rule(title="Pass a turn")
def pass_turn(scene: Scene, who: Character) -> Scene:
    """A character lets their turn go by."""
    return taking_turn(scene, who).changed(last_test=None)


@rule(
    title="Keep the initiative",
    rulings=[Ruling("Any passed test of a turn allows it, not only an attack.")],
)
def keep_initiative(
    scene: Scene,
    again: Annotated[bool, Label("The same character acts again")] = True,
    in_threat: InThreat = 0,
) -> Scene:
    """After a success, pay 2 to act again at +1 difficulty, or to let an ally act next. It is free
    after a subtle move. A side cannot do it twice before an enemy has acted."""
    last, fight = scene.require_last_test(), scene.conflict
    side: Side = scene[last.who].side
    if not fight:
        raise RpgkitError("There is no conflict. Start one first.")
    if last.keep_price is None:
        raise RpgkitError("Only a success can keep the initiative.")
    if fight.kept_by is side:
        raise RpgkitError("This side has just kept the initiative. An enemy must act first.")
    if not again and not waiting(scene, side, fight.acted):
        raise RpgkitError("Every ally has already acted this round.")
    kept = fight.changed(turn=side, kept_by=side, again=last.who if again else "")
    return scene.paying(side, last.keep_price, in_threat).changed(conflict=kept)
