"""Who goes first, between two of the same Celerity."""

from functools import reduce
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, Roll, die, sure
from rpgkit.rules import Refers, RpgkitError, Turn, event, names, reason, rule, thrown, translate
from rpgkit.systems.variations.combat.ranks import require_combat
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.scene import Instant, Scene, Tie


def tied(scene: Scene) -> list[str]:
    """Those at the head of the rank who have the same Celerity, and have not yet rolled off."""
    if not scene.combat:
        return []
    here = [name for name in scene.combat.waiting if name in names(scene.characters)]
    here = [name for name in here if values(scene[name]).standing]
    level = [n for n in here if values(scene[n]).initiative == values(scene[here[0]]).initiative]
    return level if level[1:] and level[0] not in scene.combat.settled else []


class Order(NamedTuple):
    """It names all who rolled, so that the roll is secret if one of them is hidden."""

    first: Annotated[str, Refers("characters")]
    among: Annotated[tuple[str, ...], Refers("characters")] = ()


@rule(title="Roll off a tie", account="Those of equal Celerity roll off")
def break_tie(scene: Scene) -> Turn[Scene]:
    """Characters of equal Celerity each roll a die, and the highest acts first. On equal dice they
    act together."""
    combat, rivals = require_combat(scene), tied(scene)
    if not rivals:
        raise RpgkitError("There is no tie to break.")

    def with_one_more(lead: Chance[tuple[int, str]], name: str) -> Chance[tuple[int, str]]:
        together = translate("Together")
        return lead.then(
            lambda best: (
                die(6)
                .thrown_by(name)
                .map(
                    lambda face: (
                        best if face < best[0] else (face, name if face > best[0] else together)
                    )
                )
            )
        )

    def apply(roll: Roll[Order]) -> Scene:
        if thrown(roll):
            faces = dict(zip(rivals, roll.faces, strict=True))
        else:
            faces = {name: int(name == roll.outcome.first) for name in rivals}
        first, *later = (
            tuple(name for name in rivals if faces[name] == face)
            for face in sorted(set(faces.values()), reverse=True)
        )
        for name, face in faces.items():
            reason("{name} rolls {face}.", name=name, face=face, of=())
        if first[1:]:
            event("These act at the same instant: {names}.", names=first)
        order = [
            *sorted(rivals, key=lambda name: -faces[name]),
            *(n for n in combat.waiting if n not in faces),
        ]
        return scene.changed(
            combat=combat.changed(
                waiting=order,
                settled=[*combat.settled, *rivals],
                together=first if first[1:] else (),
                instants=[Instant.of(scene[name]) for name in first if first[1:]],
                abreast=[Tie(among=group) for group in later if group[1:] and thrown(roll)],
            )
        )

    reason("The highest die acts first, and equal dice act together.", of=())
    lead = reduce(with_one_more, rivals, sure((0, "")))
    return Turn(lead.map(lambda best: Order(best[1], tuple(rivals))), apply)
