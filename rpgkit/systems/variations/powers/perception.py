"""Noticing someone, and seeing through a mirage."""

from typing import Annotated

from rpgkit.chance import Roll
from rpgkit.rules import (
    GAME_MASTER,
    Among,
    ChosenBy,
    Default,
    Label,
    Record,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    phrase,
    rule,
    told_of,
    translate,
)
from rpgkit.systems.variations.basics.resolution import MODIFIER, Adjustment, Result, roll_under
from rpgkit.systems.variations.basics.terms import Light, Sense
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import rolls, usage, weapons
from rpgkit.systems.variations.combat.ranks import without
from rpgkit.systems.variations.combat.weapons import Distance
from rpgkit.systems.variations.creation import senses
from rpgkit.systems.variations.creation.purchases import bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.powers import effects
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.turns import Other


def senses_menu(who: Character) -> dict[str, str]:
    return {
        key: s.item.title if s.item else s.group.label for key, s in senses.senses_of(who).items()
    }


class View(Record):
    light: Light = Light.DAYLIGHT
    behind: bool = False
    through_a_wall: bool = False
    modifier: Adjustment = 0
    passive: Annotated[bool, Label("Not looking for it (a secret roll)")] = False


_PLAIN_VIEW = View()


def _likeliest_sense(scene: Scene, who: Character, target: str) -> str | None:
    """The first that the target is not hidden from."""
    known = senses.senses_of(who)
    finding = (key for key, sense in known.items() if not senses.hides_from(scene[target], sense))
    return next(finding, next(iter(known), None))


def _failing(sense: senses.Sensed, light: Light, needs: dict[str, bool]) -> bool:
    """Whether a sense lacks something that the situation calls for."""
    if sense.group is Sense.SIGHT:
        dazzled = light is Light.DAYLIGHT and sense.can["dazzled"]
        if dazzled or (light is not Light.DAYLIGHT and not sense.can[light.value]):
            return True
    return any(needed and not sense.can[name] for name, needed in needs.items())


@rule(
    title="Notice someone",
    account="{who} tries to notice {target}",
    upfront=["sense", "distance"],
    rulings=[
        weapons.UNSEEN,
        Ruling("A visible power gives its invisible user away while it is on, and not afterwards."),
        Ruling(
            "Any Perception roll takes −1 for each 10 m. A microscopic sense cancels 3 points of "
            "the penalty for Shrinking for each tenfold."
        ),
    ],
)
def perceive(
    scene: Scene,
    who: Character,
    target: Other,
    sense: Annotated[str, Among(lambda who: senses_menu(who)), Default(_likeliest_sense)],
    distance: Distance = 0,
    in_detail: bool = False,
    view: Annotated[View, Label("Circumstances"), ChosenBy(GAME_MASTER)] = _PLAIN_VIEW,
) -> Turn[Scene]:
    """Roll Perception with one sense, if it can do what is asked of it. Size and distance count.
    A success locates someone invisible, which makes them easier to fight."""
    using, other = senses.senses_of(who)[sense], scene[target]
    needs = {
        "ranged": distance > 0,
        "all_round": view.behind,
        "through": view.through_a_wall,
        "analyses": in_detail,
    }
    if _failing(using, view.light, needs):
        raise RpgkitError("This sense cannot do that.")
    if senses.hides_from(other, using):
        raise RpgkitError("{name} is hidden from this sense.", name=target)
    size = values(other).altered("to_be_noticed")
    if size < 0:
        size = min(size + 3 * using.can["tenfolds"], 0)
    far = distance // 2 ** using.can["halvings"] // 10
    roll = rolls.needs(
        who,
        "perception",
        (phrase("keen sense"), using.can["bonus"]),
        (phrase("size"), size, other),
        (phrase("range"), -far),
        (MODIFIER, view.modifier),
    )

    def apply(result: Roll[Result]) -> Scene:
        located = without(who.located, target)
        if result.outcome.success and values(other).running("invisibility"):
            located.append(target)
        return scene.having(who.changed(located=located))

    reminders = []
    if any(s.can["emits"] and s.group is using.group for s in senses.senses_of(other).values()):
        reminders.append(
            Reminder(
                translate("{name} gives off a signal that this sense may pick up.", name=target)
            )
        )
    reminders = [*usage.reminders_of(using.item), *reminders]
    return Turn(roll_under(roll), apply, reminders=reminders, secret_if=lambda _: view.passive)


def _mirages(scene: Scene, target: str) -> dict[str, str]:
    return {
        item.key: item.title for item in values(scene[target]).on if item.power.kind == "mirage"
    }


@rule(title="Doubt a mirage", account="{who} doubts {target}'s {power}")
def see_through(
    scene: Scene,
    who: Character,
    target: Annotated[Other, Label("Its maker")],
    power: Annotated[str, Among(_mirages)],
    complexity: Annotated[effects.Complexity, ChosenBy(GAME_MASTER)] = effects.Complexity.STILL,
) -> Turn[Scene]:
    """An onlooker rolls Perception against a mirage that is on. A success tells them that
    something is wrong, and the mirage stays. The players are not told of a failure."""
    item = bought(scene[target])[power]
    fooled = dict.fromkeys(sense.label for part in senses.veiled(item) for sense in part)
    aware = [sense for sense in senses.senses_of(who).values() if senses.reaches(item, sense)]
    if not aware:
        raise RpgkitError("{name} has no sense that this mirage reaches.", name=who.name)
    keen = phrase("keen sense"), max(sense.can["bonus"] for sense in aware)
    roll = rolls.roll_target(who, "perception", keen)
    with told_of(who):
        chance = effects.mirage(roll, complexity, item.effect("veil")["convincing"])
    note = translate("It fools: {senses}.", senses=", ".join(fooled))
    return Turn(chance, lambda _: scene, note, secret_if=lambda roll: not roll.success)
