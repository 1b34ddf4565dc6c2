"""What a critical wound asks of someone who is still awake."""

from rpgkit.chance import Roll
from rpgkit.rules import RpgkitError, Turn, rule
from rpgkit.systems.variations.basics.abilities import Wound
from rpgkit.systems.variations.basics.resolution import Result, check, damage
from rpgkit.systems.variations.basics.terms import Characteristic
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import care
from rpgkit.systems.variations.scene import Scene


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
def cling_on(scene: Scene, who: Character) -> Turn[Scene]:
    """In a critical state, roll Ego at −4 once a turn, or sink into a coma."""
    _require_critical(who)
    now = values(who)

    def apply(roll: Roll[Result]) -> Scene:
        after = care.harmed(who.changed(coma=not roll.outcome.success), 0)
        return _dropping(scene.having(after), "fading", who.name)

    return Turn(check(now.rolls[Characteristic.EGO][1] + now.general_modifier), apply)


@rule(title="Strain a critical wound", account="{who} strains a critical wound")
def strain(scene: Scene, who: Character) -> Turn[Scene]:
    """In a critical state, each action that is not spent lying still costs 1D2 Conscience."""
    _require_critical(who)
    done = _dropping(scene, "strained", who.name)
    return Turn(damage(2), lambda roll: done.having(care.harmed(who, roll.outcome)))
