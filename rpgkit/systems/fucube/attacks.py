"""The moves of a fight: hand to hand, at a distance, and group against group."""

from typing import Annotated, Any

from rpgkit.chance import remembered
from rpgkit.rules import (
    Addend,
    Between,
    Bought,
    ChosenBy,
    Default,
    Guide,
    Helping,
    Label,
    Opposed,
    Record,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    event,
    named,
    names,
    oneself,
    phrase,
    replacing,
    rule,
    translate,
)
from rpgkit.systems.fucube.actions import dice_by, throwing
from rpgkit.systems.fucube.character import Character, Weapon
from rpgkit.systems.fucube.combat import Hindrance, attack, group_fight, ranged_attack, weapon_bonus
from rpgkit.systems.fucube.effort import (
    HELP,
    MORE_ACTIONS,
    SITUATION,
    THE_GAME_MASTERS,
    Actions,
    Assets,
    AuraDice,
    Circumstances,
    Drawbacks,
    Efforts,
    HelpedBy,
    Situation,
    concept_of,
    conditions_of,
    dice_against,
    dice_of,
    helpful,
    hindrances_of,
    modifier_of,
)
from rpgkit.systems.fucube.scene import LastRoll, Purpose, Scene

CONDITIONS = Ruling("Every condition hinders in a fight. Use the situation to set one aside.")
IN_HAND = Ruling(
    "An attack uses the best weapon in hand, unless it names one. "
    "Drawing that one is a second action, and it stays drawn whatever the answer."
)
RANGED = Ruling(
    "Unless it is named, a ranged weapon counts only in a shot or a group fight, and no other "
    "counts in a shot. A shooter with none in hand draws one, or else throws a stone at −1."
)


_weapon_bonus = remembered(weapon_bonus)
_WEAPON, _NO_WEAPON = phrase("weapon"), phrase("{n} for want of a weapon")
_ARMOUR, _NO_ARMOUR = phrase("armour"), phrase("{n} for want of armour")


def _in_hand(who: Character, ranged: bool) -> tuple[int, ...]:
    return tuple(held.power for held in who.weapons if held.drawn and held.ranged == ranged)


def _armed(who: Character, weapon: Weapon) -> int:
    """A weapon, with another of its kind if the fighter is ambidextrous enough for both."""
    others = (w for w in who.weapons if w.drawn and w.ranged == weapon.ranged and w is not weapon)
    skill, own = who.ambidexterity, weapon.power
    best = _weapon_bonus((own,), skill)
    for other in (w.power for w in others if skill):
        if (both := _weapon_bonus((own, other), skill)) > _weapon_bonus((other,), skill):
            best = max(best, both)
        elif own <= 0 and own + other <= skill:  # The rule would leave so poor a weapon out.
            best = max(best, own + other)
    return best


def _dice(who: Character, weapon: int, armour: int = 0) -> list[Addend]:
    """A minion's one number already holds its gear."""
    if who.minion:
        return [concept_of(who), *conditions_of(who)]
    return [
        concept_of(who),
        (_NO_WEAPON if weapon < 0 else _WEAPON, weapon),
        _armour(armour),
        *conditions_of(who),
    ]


def _armour(dice: int) -> Addend:
    return _NO_ARMOUR if dice < 0 else _ARMOUR, dice


def _close_weapon(who: Character) -> int:
    return _weapon_bonus(_in_hand(who, ranged=False), who.ambidexterity)


def _ranged_weapon(who: Character) -> int:
    return _weapon_bonus(_in_hand(who, ranged=True), who.ambidexterity)


def _any_weapon(who: Character) -> int:
    return max(_close_weapon(who), _ranged_weapon(who))


def fighting_dice(who: Character, *, attacking: bool = True) -> int:
    """Concept, weapon and armour, less conditions."""
    return sum(term[1] for term in _melee_dice(who, attacking))


def edge_of_numbers(ours: int, theirs: int) -> int:
    """The situation, by how many stand on each side. Two to one is taken as a notable edge."""
    return (ours >= 2 * theirs) - (theirs >= 2 * ours)


def _melee_dice(who: Character, attacking: bool = True) -> list[Addend]:
    counts = attacking or _in_hand(who, ranged=False)
    return _dice(who, _close_weapon(who) if counts else 0, who.protection)


def _shooting_dice(who: Character) -> list[Addend]:
    return _dice(who, _ranged_weapon(who))


def _group_dice(who: Character) -> list[Addend]:
    return _dice(who, _any_weapon(who), who.protection)


def _on_both_sides(person: Character, side: tuple[str, ...]) -> str:
    if person.name in side:
        return translate("{name} cannot fight on both sides.", name=person.name)
    return ""


def _only_opponent(scene: Scene, who: Character) -> list[str]:
    opponents = names(scene.opponents_of(who))
    return [] if opponents[1:] else opponents


def _or_none(choices: dict[str, str]) -> dict[str | None, str]:
    return {None: "–", **choices}  # type: ignore[dict-item]


Target = Annotated[str, Opposed(), Unless(oneself)]
Backers = Annotated[HelpedBy, Unless(lambda person, target: _on_both_sides(person, (target,)))]
Allies = Annotated[tuple[str, ...], Helping(), Unless(oneself)]
Foes = Annotated[
    tuple[str, ...],
    Unless(oneself),
    Unless(lambda person, allies: _on_both_sides(person, allies)),
    Default(_only_opponent),
]
TargetAsset = Annotated[
    str | None, Guide(choices=lambda scene, target: _or_none(helpful(scene[target])))
]
TargetAura = Annotated[
    int,
    Between(0, 30, usual=(0, 3)),
    Label("Aura that the target spends", own="Aura that you spend"),
    Bought(),
]
OwnWeapon = Annotated[
    str | None, Guide(choices=lambda who: _or_none({name: name for name in names(who.weapons)}))
]


class Defence(Record):
    """The choices of whoever is struck at."""

    target_asset: Annotated[TargetAsset, Label("Target asset", own="Your asset")] = None
    second_asset: Annotated[TargetAsset, Label("Second asset, for 1 Aura"), Bought()] = None
    target_aura: TargetAura = 0
    target_actions: Annotated[Actions, Label("The target's actions", own="Your actions")] = 1


class Exchange(Circumstances):
    hindrances: Drawbacks = ()
    weapon: OwnWeapon = None

    def terms(self, who: Character) -> list[Addend]:
        terms = super().terms(who)
        if self.weapon and not named(who.weapons, self.weapon).drawn:
            terms.append((phrase("{n} for drawing a weapon"), -1))
        if self.hindrances:
            # Conditions are counted in a fighter's dice already.
            counted = names(who.conditions)
            terms += (t for t in hindrances_of(who, self.hindrances) if t[0] not in counted)
        return terms

    def power(self, who: Character, usual: int) -> int:
        """What the weapon that is named is worth, or else the usual one."""
        return _armed(who, named(who.weapons, self.weapon)) if self.weapon else usual

    def drawn_in(self, scene: Scene, who: Character) -> Scene:
        """The scene once the weapon that is named is in hand."""
        if not self.weapon:
            return scene
        weapon = named(who.weapons, self.weapon)
        if not weapon.drawn:
            event("{name} draws a weapon: {weapon}.", name=who, weapon=weapon.name)
        drawn = weapon.changed(drawn=True)
        return scene.having(who.changed(weapons=replacing(who.weapons, drawn.name, drawn)))


class Melee(Exchange):
    ambush: Annotated[bool, Label("Ambush: no need of armour"), THE_GAME_MASTERS] = False


class Shot(Exchange):
    distance: Annotated[Hindrance, THE_GAME_MASTERS] = 0
    speed: Annotated[Hindrance, THE_GAME_MASTERS] = 0
    cover: Annotated[Hindrance, THE_GAME_MASTERS] = 0

    def taken_by(self, who: Character) -> "Shot":
        """A shooter with nothing to shoot in hand draws their best ranged weapon."""
        ranged = [weapon for weapon in who.weapons if weapon.ranged]
        if self.weapon or not ranged or _in_hand(who, ranged=True):
            return self
        return self.changed(weapon=max(ranged, key=lambda weapon: weapon.power).name)


PLAIN_DEFENCE, PLAIN_EXCHANGE, PLAIN_MELEE, PLAIN_SHOT = Defence(), Exchange(), Melee(), Shot()


def _attack(who: Character, net: int, exchange: Exchange, **people: Any) -> LastRoll:
    return LastRoll(
        who=who.name, purpose=Purpose.ATTACK, modifier=net, scale=exchange.scale, **people
    )


@rule(
    account="{who} strikes at {target}",
    rulings=[
        Ruling("Bare hands cost a die only in attack, as in the alley fight."),
        IN_HAND,
        RANGED,
        CONDITIONS,
        HELP,
    ],
    upfront=["target", "assets", "modifier"],
)
def strike(
    scene: Scene,
    who: Character,
    target: Target,
    assets: Assets = (),
    modifier: Situation = 0,
    aura: AuraDice = 0,
    helped_by: Backers = (),
    defence: Annotated[Defence, ChosenBy("target")] = PLAIN_DEFENCE,
    melee: Annotated[Melee, Label("Circumstances")] = PLAIN_MELEE,
) -> Turn[Scene]:
    """Attack another character. Both sheets give their concept, weapons, armour and conditions.
    Put surprise, numbers and position in the situation."""
    foe: Character = scene[target]
    efforts = Efforts(melee.drawn_in(scene, who), who)
    own = _dice(who, melee.power(who, _close_weapon(who)), 0 if melee.ambush else who.protection)
    mine = dice_of(who, *own, *efforts.of(who, assets, aura), *melee.terms(who))
    helping = efforts.help(helped_by, _melee_dice)
    guards = [name for name in (defence.target_asset, defence.second_asset) if name]
    theirs = dice_against(
        foe,
        *_melee_dice(foe, attacking=False),
        *efforts.of(foe, guards, defence.target_aura),
        (MORE_ACTIONS, 1 - defence.target_actions),
    )
    net = modifier_of(who, mine, *helping, theirs, (SITUATION, modifier))
    dice = dice_by(attack, net - theirs[1], -theirs[1], melee.scale)
    return throwing(efforts, _attack(who, net, melee, target=target, helpers=helped_by), dice=dice)


@rule(
    account="{who} shoots at {target}",
    rulings=[
        Ruling("Only the target's armour resists a shot, or a minion's whole number."),
        IN_HAND,
        RANGED,
        CONDITIONS,
        HELP,
    ],
    upfront=["target", "shot.weapon", "shot.distance"],
)
def shoot(
    scene: Scene,
    who: Character,
    target: Target,
    shot: Annotated[Shot, Label("Circumstances")] = PLAIN_SHOT,
    assets: Assets = (),
    modifier: Situation = 0,
    aura: AuraDice = 0,
    helped_by: Backers = (),
    target_aura: Annotated[TargetAura, ChosenBy("target")] = 0,
) -> Turn[Scene]:
    """Shoot with the concept, an asset and a ranged weapon. Distance, speed, cover and the
    target's armour each take dice off."""
    foe: Character = scene[target]
    shot = shot.taken_by(who)
    efforts = Efforts(shot.drawn_in(scene, who), who)
    own = _dice(who, shot.power(who, _ranged_weapon(who)))
    mine = dice_of(who, *own, *efforts.of(who, assets, aura), *shot.terms(who))
    helping = efforts.help(helped_by, _shooting_dice)
    theirs = dice_against(
        foe,
        concept_of(foe) if foe.minion else _armour(foe.protection),
        *conditions_of(foe),
        *efforts.of(foe, aura=target_aura, with_assets=False),
    )
    net = modifier_of(
        who,
        mine,
        *helping,
        theirs,
        (phrase("distance"), -shot.distance),
        (phrase("speed"), -shot.speed),
        (phrase("cover"), -shot.cover),
        (SITUATION, modifier),
    )
    pending = _attack(who, net, shot, target=target, helpers=helped_by)
    against = shot.distance, shot.speed, shot.cover, -theirs[1]
    dice = dice_by(ranged_attack, net + sum(against), *against, shot.scale)
    if who.minion or shot.weapon or _in_hand(who, ranged=True):
        return throwing(efforts, pending, dice=dice)
    call = translate("With no ranged weapon, this is a stone at −1. To throw a weapon, choose it.")
    return throwing(efforts, pending, [Reminder(call)], dice)


@rule(
    title="Fight as a group",
    account="{who} leads a group fight",
    rulings=[
        IN_HAND,
        CONDITIONS,
        Ruling("In a group, each fighter has one free asset, and may buy more or dice as usual."),
    ],
    upfront=["allies", "foes", "assets", "modifier"],
)
def brawl(
    scene: Scene,
    who: Character,
    allies: Allies = (),
    foes: Foes = (),
    assets: Assets = (),
    modifier: Situation = 0,
    aura: AuraDice = 0,
    exchange: Annotated[Exchange, Label("Circumstances")] = PLAIN_EXCHANGE,
) -> Turn[Scene]:
    """Add up each side's concepts, weapons and armour, and settle the fight with one roll. The
    others add the assets and the Aura that they have made ready."""
    if not foes:
        raise RpgkitError("Choose at least one foe.")
    allies, foes = tuple(dict.fromkeys(allies)), tuple(dict.fromkeys(foes))
    efforts = Efforts(exchange.drawn_in(scene, who), who)
    own = _dice(who, exchange.power(who, _any_weapon(who)), who.protection)
    totals = [dice_of(who, *own, *efforts.of(who, assets, aura), *exchange.terms(who))]
    for side, total in (allies, dice_of), (foes, dice_against):
        for fighter in map(scene.__getitem__, side):
            totals.append(total(fighter, *_group_dice(fighter), *efforts.of(fighter)))
    net = modifier_of(who, *totals, (SITUATION, modifier))
    ours = tuple(total[1] for total in totals[: -len(foes)])
    theirs = tuple(-total[1] for total in totals[-len(foes) :])
    dice = dice_by(group_fight, ours, theirs, net - sum(ours) + sum(theirs), exchange.scale)
    call = translate(
        "For an asset or Aura, the others first get ready. Numbers go in the situation."
    )
    return throwing(
        efforts, _attack(who, net, exchange, allies=allies, foes=foes), [Reminder(call)], dice
    )
