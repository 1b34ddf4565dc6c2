"""What a power that does no damage is likely to leave on its target, and for how long."""

from functools import lru_cache
from typing import NamedTuple

from rpgkit.systems.variations.basics.terms import Family
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import calling, choices, usage, weapons
from rpgkit.systems.variations.creation.purchases import bought
from rpgkit.systems.variations.fighting.forms import Fighter, Form, Way, fighter_of, shares
from rpgkit.systems.variations.powers import afflictions, escapes
from rpgkit.systems.variations.powers.effects import Effort
from rpgkit.systems.variations.scene import Scene

_HOPELESS = 0.01


class Likely(NamedTuple):
    """Its chance to work, the form that a middling effect leaves, and what that adds."""

    chance: float
    turns: float
    form: Form
    consciousness: int
    boxes: int

    def on(self, who: Fighter) -> Fighter:
        left = who.consciousness + self.consciousness, who.boxes + self.boxes
        return Fighter(self.form, who.penalty, *left)


def helps(way: Way) -> bool:
    return bool(way.item and way.item.power.kind == "boost")


@lru_cache(maxsize=1024)
def powers_of(form: Form) -> list[Way]:
    """Orders and transformations are left out: what comes of them is the game master's call."""
    who = form.sheet
    return [
        form.way(key)
        for key, item in bought(who).items()
        if item.power.spec.family in (Family.AFFLICTION, Family.ADJUSTMENT)
        and item.power.kind != "two_way_boost"
        and form.can_call(item)
        and (choices.usable(who, item) or (item.power.kind == "boost" and item.find("self_only")))
    ]


def actions_to_escape(who: Character) -> float:
    """About how many actions their oldest bonds cost a prisoner."""
    item = bought(who).get(escapes.strongest(Scene.here(), who))
    landing = escapes.landing(who, item)
    if landing.chance is None:
        return 0
    boxes, struggles = max(landing.miss.boxes_left, 1), shares(landing.chance)
    headway = sum(share * (1 - got.boxes_left / boxes) for got, share in struggles)
    quick = (Effort.NO_TIME, Effort.HALF_ACTION)
    return 1 / max(headway, _HOPELESS) - sum(p for got, p in struggles if got.effort in quick)


@lru_cache(maxsize=4096)
def likely(
    form: Form, penalty: int, way: Way, target: Form, lost: int, boxes: int
) -> Likely | None:
    """For a target who has `lost` so much Conscience, and filled so many `boxes`."""
    who, item = form.sheet, way.item
    victim = target.sheet.changed(name="×", consciousness_lost=lost, boxes=boxes)
    if not item or afflictions.futile(who, item, victim) or calling.out_of_sight(who, item, victim):
        return None
    aim = usage.Aiming(victim.name, modifier=penalty)
    landing = afflictions.landing(who, item, victim, aim)
    tested = usage.tested(who, item, landing).chance
    effects = sorted((got.amount, p, got) for got, p in shares(tested) if got.amount)
    if not effects:
        return None
    chance = sum(p for _, p, _ in effects)
    mean = sum(amount * p for amount, p, _ in effects) / chance
    amount, _, effect = min(effects, key=lambda found: abs(found[0] - mean))
    scene = Scene.here(characters=(who, victim))
    sheet = landing.affect(scene, effect, ())[victim.name]
    before, after = fighter_of(victim), fighter_of(sheet)
    if item.power.kind == "blindness" and not any(
        weapons.is_psychic(w.item) for w in target.attacks
    ):
        return None  # What else it does is the game master's call.
    if item.power.spec.family is Family.ADJUSTMENT:
        turns = amount / 2  # It fades as it lasts.
    else:
        actions = actions_to_escape(sheet) if after.form.is_bound else amount
        turns = actions / max(target.pace, 1)
    more = after.consciousness - before.consciousness, after.boxes - before.boxes
    return Likely(chance, turns, after.form, *more)
