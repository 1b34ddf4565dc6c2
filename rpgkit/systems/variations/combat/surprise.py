"""An attack that its target does not expect, and the gift that may warn them."""

from collections.abc import Iterator
from typing import Annotated

from rpgkit.chance import Roll
from rpgkit.rules import ChosenBy, Declining, Label, Reminder, Turn, Unless, event, rule, translate
from rpgkit.systems.variations.basics.resolution import MODIFIER, MastersModifier, Result, check
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import rolls
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.scene import Scene


def _ungifted(person: Character) -> str:
    if values(person).skill_levels("active_defence"):
        return ""
    return translate("{name} does not have the gift of active defence.", name=person.name)


@rule(title="Active defence", account="Danger creeps up behind {who}", actor="")
def sense_attack(
    scene: Scene,
    who: Annotated[Character, Unless(_ungifted)],
    modifier: MastersModifier = 0,
    forgoes: Annotated[
        bool,
        Label("Does not try"),
        ChosenBy("who"),
        Declining(
            "Something stirs behind {name}. Roll Inspiration, so as not to be surprised?",
            yes="I roll",
            no="I let it come",
        ),
    ] = False,
) -> Turn[Scene] | Scene:
    """Before an attack from behind, someone with this gift may roll Inspiration. On a success they
    are aware of the attack, and no ambush counts. It takes no action."""
    if forgoes:
        event("{name} is taken by surprise.", name=who.name)
        return scene

    def apply(roll: Roll[Result]) -> Scene:
        if roll.outcome.success:
            event("{name} senses the attack, and is not surprised.", name=who.name)
        else:
            event("{name} is taken by surprise.", name=who.name)
        return scene

    return Turn(check(rolls.needs(who, "inspiration", (MODIFIER, modifier))), apply)


def calls_for(victim: Character, unaware: bool, ambush: int = 0) -> Iterator[Reminder]:
    """What surprise leaves to the game master."""
    name = victim.name
    if ambush:
        text = translate("Taken by surprise, {name} barely dodges. Set a modifier.", name=name)
        yield Reminder(text)
    if (unaware or ambush) and not _ungifted(victim) and values(victim).standing:
        text = translate("An Inspiration roll warns {name} of an attack from behind.", name=name)
        yield Reminder(text, sense_attack.invite(who=name))
