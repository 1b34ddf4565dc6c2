"""What a critical wound asks of someone who is still awake."""

from rpgkit.chance import Roll
from rpgkit.rules import RpgkitError, Turn, event, reason, rule
from rpgkit.systems.variations import care
from rpgkit.systems.variations.basics.abilities import Wound
from rpgkit.systems.variations.basics.resolution import Result, check, damage
from rpgkit.systems.variations.basics.terms import Characteristic
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import rolls
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import marks
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.turns import Living, narrated


def _dropping(scene: Scene, field: str, name: str) -> Scene:
    """One roll pays for one action or one turn, however many are owed."""
    if not scene.combat:
        return scene
    owing = list(getattr(scene.combat, field))
    if name in owing:
        owing.remove(name)
    return scene.changed(combat=scene.combat.changed(**{field: owing}))


def _require_critical(who: Character) -> None:
    if values(who).wound.state is not Wound.CRITICAL or who.coma:
        raise RpgkitError("{name} is not awake in a critical state.", name=who.name)


@rule(title="Fight off a coma", account="{who} fights off a coma")
@narrated
def cling_on(scene: Scene, who: Living) -> Turn[Scene]:
    """In a critical state, roll Ego at −4 once a turn, or sink into a coma."""
    _require_critical(who)

    def apply(roll: Roll[Result]) -> Scene:
        if roll.outcome.success:
            event("{name} stays awake.", name=who.name)
        after = marks.settled(who.changed(coma=not roll.outcome.success))
        return _dropping(scene.having(after).tidied(), "fading", who.name)

    return Turn(check(rolls.needs(who, Characteristic.EGO)), apply)


@rule(title="Strain a critical wound", account="{who} strains a critical wound")
@narrated
def strain(scene: Scene, who: Living) -> Turn[Scene]:
    """In a critical state, each action that is not spent lying still costs 1D2 Conscience."""
    _require_critical(who)
    reason("Acting with a critical wound costs 1D2 Conscience.", of=())
    done = _dropping(scene, "strained", who.name)
    return Turn(damage(2), lambda roll: care.having_hurt(done, who, roll.outcome, 0))
