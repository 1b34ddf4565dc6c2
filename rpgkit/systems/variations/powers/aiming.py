"""Aiming a power that leaves something on its target."""

from collections.abc import Iterator
from typing import Annotated

from rpgkit.rules import (
    Among,
    Between,
    Default,
    Guide,
    Label,
    Record,
    Reminder,
    RpgkitError,
    Turn,
    rule,
    translate,
)
from rpgkit.systems.variations.basics.resolution import Amount
from rpgkit.systems.variations.basics.terms import Family
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import actions, calling, surprise, usage, weapons
from rpgkit.systems.variations.combat.rolls import NO_TERMS, MastersTerms, Ranks, sharing
from rpgkit.systems.variations.combat.weapons import Distance, ToDodge
from rpgkit.systems.variations.creation.ledger import power_title
from rpgkit.systems.variations.creation.purchases import Bought, bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.lists import measures
from rpgkit.systems.variations.powers import afflictions, effects
from rpgkit.systems.variations.powers.afflictions import afflicts, earlier_effect
from rpgkit.systems.variations.powers.effects import Depth
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.timing.holds import HOLDS
from rpgkit.systems.variations.turns import (
    Attacker,
    RefusedBoost,
    Target,
    narrated,
    opponent_of,
    refuse,
)


def _takes_hold(who: Character, power: str) -> bool:
    item = bought(who).get(power)
    return bool(item and item.power.kind in HOLDS)


class Intent(Record):
    """What the user of a power settles before the roll."""

    depth: Annotated[Depth, Label("Depth, for a psychic force"), Guide(_takes_hold)] = Depth.SURFACE
    secrecy: Annotated[Amount, Label("Added for secrecy")] = 0
    keep_up: Annotated[bool, Label("Keep concentrating on the hold"), Guide(_takes_hold)] = False
    minds: Annotated[int, Between(1, 10**12), Label("Minds that an Inquisition searches")] = 1
    to_dodge: ToDodge = 0

    def aiming(self, item: Bought, target: str, distance: int, modifier: int) -> usage.Aiming:
        if item.power.kind == "inquisition":
            if self.depth is Depth.SUBCONSCIOUS:
                raise RpgkitError("Inquisition goes no deeper than Ego + 4.")
            modifier += measures.inquisition_modifier(self.minds)
        settled = self.depth.rank, self.secrecy, self.keep_up
        return usage.Aiming(target, distance, modifier, *settled, to_dodge=self.to_dodge)


PLAIN = Intent()


def _afflictions_of(who: Character) -> dict[str, str]:
    return {key: power_title(item.power) for key, item in bought(who).items() if afflicts(item)}


def _calls(who: Character, item: Bought, victim: Character) -> Iterator[Reminder]:
    if item.power.kind == "paralysis":
        if values(victim).running("barrier"):
            yield Reminder(translate("You decide whether the Barrier stops these bonds."))
        if values(victim).suffering("paralysis") and not earlier_effect(victim, who, item):
            yield Reminder(
                translate("These bonds stay apart from the others, unless they share a tag.")
            )
    if item.power.kind == "compulsion":
        yield Reminder(
            translate(
                "{name} obeys only an order that they can hear and understand.", name=victim.name
            )
        )
    if item.power.kind == "inquisition":
        yield Reminder(translate("Set a modifier from −3 to +3 for how well the target is known."))
        yield Reminder(translate("The first depth allows only talk, the second any psychic force."))
    if item.power.kind in HOLDS and item.effect("veil")["shows"] >= 0:
        yield Reminder(
            translate("If it fails, or once it ends, {name} knows who did it.", name=victim.name)
        )
    if item.power.spec.family is Family.TRANSFORMATION:
        yield Reminder(
            translate("If it works, edit the sheet, and say what would undo the change.")
        )


def _boosts_another(who: Character, power: str, target: str) -> bool:
    return target != who.name and bought(who)[power].power.kind.endswith("boost")


def _evident_target(scene: Scene, who: Character, power: str) -> str | None:
    item = bought(who)[power]
    if "self_only" in item.kinds:
        return who.name
    return None if item.power.kind.endswith("boost") else opponent_of(scene, who)


@rule(
    title="Use a power on someone",
    account="{who} uses {power} on {target}",
    rulings=[
        effects.WHOLE_STEPS,
        afflictions.ONE_VALUE,
        afflictions.TWO_WAY,
        afflictions.SAME_BONDS,
        afflictions.HEALING,
        afflictions.BURSTS,
        afflictions.NO_DAMAGE,
        weapons.PHASES,
        weapons.WOUNDS,
    ],
    upfront=["intent.depth", "intent.keep_up", "distance"],
)
@narrated
def use_power(
    scene: Scene,
    who: Attacker,
    power: Annotated[str, Among(lambda who: _afflictions_of(who))],
    target: Annotated[Target, Default(_evident_target)],
    intent: Intent = PLAIN,
    distance: Distance = 0,
    ranks: Ranks = (),
    unwilling: Annotated[RefusedBoost, Guide(_boosts_another)] = False,
    terms: MastersTerms = NO_TERMS,
) -> Turn[Scene] | Scene:
    """Aim an adjustment, a blindness, a psychic force, a paralysis or a transformation, and note
    what it leaves on the target's sheet."""
    item, kind = bought(who)[power], bought(who)[power].power.kind
    if who.name == target and kind != "boost":
        raise RpgkitError("This power cannot be used on oneself.")
    scene = calling.called(scene, who, item)
    who, victim = scene.as_they_act(who.name), scene[target]
    refuse(afflictions.futile(who, item, victim))
    how = intent.aiming(item, target, distance, terms.bonus(who, ranks))._replace(
        unwilling=unwilling, unaware=terms.unaware
    )
    calling.require_free_to_aim(who, item, victim, how.depth)
    helps = kind.endswith("boost")
    return usage.using(
        scene if helps else scene.confronting(who.name, target),
        who.name,
        item,
        [how],
        afflictions.landing(who, item, victim, how),
        weapons.stance_after(item, None, intent.to_dodge),
        calls=[
            *_calls(who, item, victim),
            *actions.calls_on(who, victim, item, None),
            *surprise.calls_for(victim, terms.unaware),
            *sharing(ranks),
        ],
    )
