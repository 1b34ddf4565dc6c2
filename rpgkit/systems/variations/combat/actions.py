"""Attacks, and actions that are not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated

from rpgkit.rules import (
    GAME_MASTER,
    Among,
    ChosenBy,
    Default,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    event,
    is_heard,
    rule,
    translate,
)
from rpgkit.systems.variations import care
from rpgkit.systems.variations.basics.resolution import (
    Amount,
    last_rolled,
)
from rpgkit.systems.variations.basics.terms import Manoeuvre
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import (
    blows,
    calling,
    choices,
    foci,
    guards,
    knocks,
    risks,
    surprise,
    usage,
    weapons,
)
from rpgkit.systems.variations.combat.blows import Attack
from rpgkit.systems.variations.combat.pair_cache import cached_for_pair
from rpgkit.systems.variations.combat.ranks import (
    acted,
    name_the_price,
    require_a_whole_action,
    require_combat,
)
from rpgkit.systems.variations.combat.rolls import Ranks, Terms, attempt, sharing
from rpgkit.systems.variations.combat.weapons import Distance, Technique, ToDodge, Weapon
from rpgkit.systems.variations.creation import senses
from rpgkit.systems.variations.creation.build import Stance
from rpgkit.systems.variations.creation.purchases import (
    Bought,
    bought,
    switched_off,
    with_power,
)
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import marks
from rpgkit.systems.variations.scene import AT_ONCE, Scene
from rpgkit.systems.variations.settings import WOUNDS_HINDER
from rpgkit.systems.variations.turns import Attacker, Foe, Mover, narrated, refuse


def _worn(
    target: Character, item: Bought | None, aggravated: bool, blow: Attack, at_bonds: bool
) -> Character:
    """What a blow does to the protections and the bonds in its way."""
    fragile = blow.barrier_broken or values(target).has_on("ablative")
    for guard in guards.protections_against(target, item, aggravated) if fragile else ():
        barrier = guard.power.kind == "barrier"
        absent = blow.defence_failed and weapons.works_on(target, guard) is not None
        breached = blow.barrier_broken if barrier else blow.consciousness_lost and not absent
        if guard.find("ablative") and breached:
            target = with_power(target, guard.key, wear=guard.power.wear + 1)
    held = guards.bonds_on(target, item, at_bonds) if blow.damage_to_bonds else []
    left = blows.after_damage(guards.as_layers(held), blow.damage_to_bonds) if held else []
    for bonds, (_, boxes, _) in zip(held, left, strict=True):
        hurt = bonds.changed(amount=boxes) if boxes else None
        target = marks.replacing_condition(target, bonds, hurt)
    return target


def shattered(scene: Scene, target: Character, item: Bought | None, aggravated: bool) -> Scene:
    """A broken Barrier stops, for all whom it covered, and its linked powers with it."""
    for guard in guards.protections_against(target, item, aggravated):
        if guard.power.kind == "barrier":
            owner = guard.power.granted_by if guard.power.cover else target.name
            for wall in scene.behind(guard.power) if guard.power.cover else [guard]:
                scene = scene.having(switched_off(scene[owner], wall.key))
    return scene.having(*map(marks.settled, scene.characters)).tidied()


def _tell_blow(name: str, level: int, blow: Attack) -> None:
    if blow.barrier_broken:
        event("The Barrier around {name} breaks.", name=name)
    if blow.consciousness_lost or blow.boxes:
        return
    if level:
        event("{name}'s protection stops the blow.", name=name)
    else:
        event("The blow does {name} no harm.", name=name)


def landing(
    name: str, item: Bought | None, found: guards.Exchange, at_bonds: bool, sure_hit: bool = False
) -> usage.Landing:
    """A blow's dice, and what they do to its target."""

    def affect(scene: Scene, blow: Attack, faces: Sequence[int]) -> Scene:
        if not blow.hit:
            return scene
        if is_heard():
            _tell_blow(name, found.blow.level, blow)
        if blow.defence_failed:
            for guard in guards.protections_against(scene[name], item, found.blow.aggravated):
                if guard.rolls_against_blows and guard.find("unreliable"):
                    scene = scene.expecting(*usage.backlash(name, guard))
        worn = _worn(scene[name], item, found.blow.aggravated, blow, at_bonds)
        if blow.barrier_broken:
            scene = shattered(scene.having(worn), worn, item, found.blow.aggravated)
            worn = scene[name]
        scene = care.having_hurt(scene, worn, blow.consciousness_lost, blow.boxes)
        rolled = last_rolled(found.blow.level, faces) if faces else 0
        stopped = found.guard.barrier and not blow.barrier_broken
        return knocks.noted(scene, name, item, 0 if stopped else rolled, found.blow.level)

    to_hit = None if sure_hit else found.to_hit
    return usage.Landing(affect, blows.resolve(to_hit, found.blow, found.guard), Attack(False))


@cached_for_pair
def _blow(
    who: Character,
    victim: Character,
    weapon: str,
    manoeuvre: Manoeuvre | None,
    distance: int,
    to_dodge: int,
    modifier: int,
    ambush: int,
    unaware: bool,
    at_bonds: bool,
) -> tuple[guards.Exchange, usage.Landing, Stance]:
    """An attack's figures, its dice, and the stance in which it leaves the attacker."""
    item = bought(who).get(weapon)
    how = manoeuvre, distance, to_dodge, modifier, unaware, at_bonds
    found = guards.exchange(who, victim, weapon, *how).from_ambush(ambush)
    weapons.say_dice(who, found.blow.level)
    stance = weapons.stance_after(item, manoeuvre, to_dodge)
    return found, landing(victim.name, item, found, at_bonds), stance


def calls_on(
    who: Character,
    victim: Character,
    item: Bought | None,
    manoeuvre: Manoeuvre | None,
    at_bonds: bool = False,
) -> Iterator[Reminder]:
    """What an attack leaves to the game master."""
    tagged = item and item.power.tags and victim.handicaps
    plain = not (manoeuvre or who.conditions or victim.conditions or tagged)
    if plain and not (values(who).walled or values(victim).walled):
        return
    if manoeuvre in (Manoeuvre.DISARM, Manoeuvre.THROW, Manoeuvre.GRAB):
        text = translate("On a hit, you decide how the disarm, the fall or the hold plays out.")
        held = foci.foci_of(victim) and manoeuvre is not Manoeuvre.THROW
        yield Reminder(
            text,
            foci.lose_focus.invite(who=victim.name, power=next(iter(foci.foci_of(victim))))
            if held
            else None,
        )
    if senses.fights_blind(who):
        yield Reminder(translate("{name} is fighting blind. Set a modifier.", name=who.name))
        if values(who).skill_levels("combat_sense"):
            text = translate("An Inspiration roll lets {name} strike back blind.", name=who.name)
            yield Reminder(text, attempt.invite(who=who.name, trait="inspiration"))
    if senses.fights_blind(victim):
        yield Reminder(translate("{name} is fighting blind. Set a modifier.", name=victim.name))
    bound = values(victim).suffering("paralysis") and not weapons.is_psychic(item)
    if bound and (not item or item.deals_damage) and not guards.bonds_on(victim, item, at_bonds):
        text = translate("This passes through the bonds. Aimed at them, it could break them.")
        weapon, label = item.key if item else weapons.BARE_HANDS, translate("Aim at the bonds")
        aimed = strike.invite(label, who=who.name, target=victim.name, weapon=weapon, at_bonds=True)
        yield Reminder(text, aimed)
    for weak in victim.handicaps if item and item.power.tags else ():
        if item and weak.category == "vulnerability" and weak.name.casefold() in item.tags:
            text = translate("{name} is vulnerable to this. You may add harm.", name=victim.name)
            yield Reminder(text, care.wound.invite(who=victim.name, lost=weak.severity.rank))


class AttackTerms(Terms):
    ambush: Annotated[Amount, Label("Margin of an Ambush roll")] = 0

    @property
    def unexpected(self) -> bool:
        return self.unaware or self.ambush > 0


USUAL, _WAIVED = AttackTerms(), AttackTerms(wounds_hinder=False)
MastersAttackTerms = Annotated[
    AttackTerms,
    Label("Circumstances"),
    ChosenBy(GAME_MASTER),
    Default(lambda: USUAL if WOUNDS_HINDER.value else _WAIVED),
]
_ORDINARY = Character(name="–")


def _best_weapon(scene: Scene, who: Character, distance: int, target: str | None = None) -> str:
    """Until a target is chosen, the best against someone ordinary."""
    foe = scene[target] if target else _ORDINARY
    best = choices.best_attack(
        scene.as_they_act(who.name), foe, choices.Policy.OFFENSIVE, False, distance
    )
    return best.weapon if best else weapons.BARE_HANDS


@rule(
    title="Attack someone",
    account="{who} attacks {target}",
    headline="hit",
    chart="consciousness_lost",
    upfront=["distance", "weapon", "manoeuvre"],
    rulings=[
        blows.REBUILT,
        weapons.FISTS,
        weapons.MISSING_MANOEUVRES,
        weapons.OWN_BARRIER,
        weapons.PHASES,
        weapons.GUN_BONUS,
        weapons.UNSEEN,
        weapons.WOUNDS,
        usage.UNRELIABLE_DEFENCE,
        usage.LINKED,
        Ruling(
            "A blow meets each set of bonds in turn, the oldest first and the ductile ones last. "
            "It hurts the next only with what is left once it has broken the one before."
        ),
        Ruling(
            "A defence that rolls against each blow never jams by itself. The game master marks it "
            "on the sheet."
        ),
        Ruling(
            "An ablative defence wears when a blow costs its owner Conscience. If several defences "
            "roll, one failure spares them all from wear."
        ),
        AT_ONCE,
        Ruling(
            "Of a Defence and a Barrier in one Synergy, the one with more points stands, even if "
            "it is unreliable. A burst brings one backlash, if the defence fails every shot."
        ),
        Ruling("A combat bonus bought as a power serves its framework, or else bare hands."),
    ],
)
@narrated
def strike(
    scene: Scene,
    who: Attacker,
    target: Foe,
    distance: Distance = 0,
    weapon: Annotated[Weapon, Default(_best_weapon)] = weapons.BARE_HANDS,
    manoeuvre: Technique = None,
    to_dodge: ToDodge = 0,
    ranks: Ranks = (),
    terms: MastersAttackTerms = USUAL,
    at_bonds: Annotated[bool, Label("Aim at the bonds")] = False,
) -> Turn[Scene] | Scene:
    """Attack with a power or bare hands, and mark Conscience and wounds on the target's sheet.
    Against someone who expects nothing, the margin of an Ambush roll adds to the damage. Bonds
    that are permeable meet only a blow that is aimed at them."""
    item, victim, ambush = bought(who).get(weapon), scene[target], terms.ambush
    scene = calling.called(scene, who, item)
    who = scene.as_they_act(who.name)
    calling.require_free_to_aim(who, item, victim)
    modifier = terms.bonus(who, ranks)
    found, lands, stance = _blow(
        who,
        victim,
        weapon,
        manoeuvre,
        distance,
        to_dodge,
        modifier,
        ambush,
        terms.unexpected,
        at_bonds,
    )
    calls = [*calls_on(who, victim, item, manoeuvre, at_bonds), *sharing(ranks)]
    if terms.unexpected:
        calls += surprise.calls_for(victim, terms.unaware, ambush)
    aim = usage.Aiming(
        target,
        distance,
        modifier,
        manoeuvre=manoeuvre,
        ambush=ambush,
        to_dodge=to_dodge,
        unaware=terms.unexpected,
        at_bonds=at_bonds,
    )
    turn = usage.using(scene, who.name, item, [aim], lands, stance, calls=calls)
    if is_heard() and isinstance(turn, Turn) and not (item and item.find("delayed")):
        return replace(
            turn, shows=risks.of_a_blow(who.changed(stance=stance), victim, found, distance)
        )
    return turn


def guards_of(who: Character) -> list[Manoeuvre]:
    arts = [art for art in who.martial_arts if _at_hand(who, art.weapon)]
    return [m for m in weapons.GUARDS if any(m in art.manoeuvres for art in arts)]


def _at_hand(who: Character, weapon: str) -> bool:
    item = bought(who).get(weapon)
    return not (item and calling.barred(Scene.here(), who, item))


def best_guard(who: Character) -> str:
    """The weapon whose bonus helps the dodge most."""
    keys = [weapons.BARE_HANDS, *(key for key, item in bought(who).items() if item.deals_damage)]
    keys = [key for key in keys if _at_hand(who, key)]
    return max(keys, key=lambda key: weapons.combat_bonus(who, bought(who).get(key), to_dodge=True))


@rule(
    title="Act without attacking",
    account="{who} acts without attacking",
    rulings=[weapons.MISSING_MANOEUVRES],
    upfront=["manoeuvre", "to_dodge"],
)
@narrated
def take_action(
    scene: Scene,
    who: Mover,
    manoeuvre: Annotated[Manoeuvre | None, Among(lambda who: guards_of(who))] = None,
    flat_out: Annotated[bool, Label("Moving flat out")] = False,
    weapon: Annotated[Weapon, Label("Weapon in hand"), Default(best_guard)] = weapons.BARE_HANDS,
    to_dodge: ToDodge = 0,
) -> Scene:
    """Spend the action on anything else: moving, a skill, or a martial evasion or parry. The
    combat bonus of the weapon in hand may go to the dodge. Moving flat out leaves only the dodge
    that was bought for it."""
    require_combat(scene)
    if flat_out:
        require_a_whole_action(scene, who)
        who, bulk = foci.on_the_move(who)
        if bulk:
            raise RpgkitError("Nobody goes flat out with a bulky focus.")
        scene = scene.having(who).tidied()
    item = bought(who).get(weapon)
    if item and to_dodge:
        refuse(calling.barred(scene, who, item))
    weapons.bonus_left(who, item, manoeuvre is not None, to_dodge)
    guarded = weapons.stance_after(item, manoeuvre, to_dodge).changed(halved=False, still=False)
    stance = Stance(flat_out=True) if flat_out else guarded
    name_the_price(who)
    after = acted(scene, who.name, stance=stance)
    if is_heard():
        values(after[who.name]).dodge()  # It says how this leaves the dodge.
    return after
