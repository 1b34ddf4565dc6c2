"""The moves of a fight: hand to hand, at a distance, and group against group."""

from typing import Annotated, Any

from rpgkit.chance import remembered
from rpgkit.rules import (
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
    named,
    names,
    oneself,
    replacing,
    rule,
    translate,
)
from rpgkit.systems.fucube.actions import throwing
from rpgkit.systems.fucube.character import Character
from rpgkit.systems.fucube.combat import Hindrance, weapon_bonus
from rpgkit.systems.fucube.effort import (
    HELP,
    THE_GAME_MASTERS,
    Actions,
    Assets,
    AuraDice,
    Circumstances,
    Drawbacks,
    Efforts,
    HelpedBy,
    Situation,
    chosen_from,
    helpful,
)
from rpgkit.systems.fucube.scene import LastRoll, Purpose, Scene

CONDITIONS = Ruling("Every condition hinders in a fight. Use the situation to set one aside.")
IN_HAND = Ruling(
    "An attack uses the best weapon in hand, unless it names one. "
    "Drawing that one is a second action, and it stays drawn whatever the answer."
)


_weapon_bonus = remembered(weapon_bonus)


def weapon_dice(who: Character, *, attacking: bool) -> int:
    """What the weapons in hand are worth. A minion's one number already holds its gear."""
    powers = tuple(weapon.power for weapon in who.weapons if weapon.drawn)
    if who.minion or not (powers or attacking):
        return 0
    return _weapon_bonus(powers, who.ambidexterity)


def fighting_dice(who: Character, *, attacking: bool = True) -> int:
    """Concept, weapon and armour, less conditions."""
    gear = weapon_dice(who, attacking=attacking) + (0 if who.minion else who.protection)
    return who.concept_value + gear - who.handicap


def _shooting_dice(who: Character) -> int:
    return who.concept_value + weapon_dice(who, attacking=True) - who.handicap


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
    int, Between(0, 30, usual=(0, 3)), Label("Aura that the target spends"), Bought()
]
OwnWeapon = Annotated[
    str | None, Guide(choices=lambda who: _or_none({name: name for name in names(who.weapons)}))
]


class Defence(Record):
    """The choices of whoever is struck at."""

    target_asset: TargetAsset = None
    second_asset: Annotated[TargetAsset, Label("Second asset, for 1 Aura"), Bought()] = None
    target_aura: TargetAura = 0
    target_actions: Annotated[Actions, Label("The target's actions")] = 1


class Exchange(Circumstances):
    hindrances: Drawbacks = ()
    weapon: OwnWeapon = None

    def dice(self, who: Character) -> int:
        return super().dice(who) + self._change_of_weapon(who) - self._drawbacks(who)

    def drawn_in(self, scene: Scene, who: Character) -> Scene:
        """The scene once the weapon that is named is in hand."""
        if not self.weapon:
            return scene
        drawn = named(who.weapons, self.weapon).changed(drawn=True)
        return scene.having(who.changed(weapons=replacing(who.weapons, drawn.name, drawn)))

    def _change_of_weapon(self, who: Character) -> int:
        if not self.weapon:
            return 0
        chosen = named(who.weapons, self.weapon)
        gained = 0 if who.minion else chosen.power - weapon_dice(who, attacking=True)
        return gained if chosen.drawn else gained - 1

    def _drawbacks(self, who: Character) -> int:
        """Conditions are counted in a fighter's dice already."""
        if not self.hindrances:
            return 0
        chosen = chosen_from((*who.assets, *who.weaknesses, *who.conditions), self.hindrances)
        return sum(value for name, value in chosen.items() if name not in names(who.conditions))


class Melee(Exchange):
    ambush: Annotated[bool, Label("Ambush: no need of armour"), THE_GAME_MASTERS] = False


class Shot(Exchange):
    distance: Annotated[Hindrance, THE_GAME_MASTERS] = 0
    speed: Annotated[Hindrance, THE_GAME_MASTERS] = 0
    cover: Annotated[Hindrance, THE_GAME_MASTERS] = 0


PLAIN_DEFENCE, PLAIN_EXCHANGE, PLAIN_MELEE, PLAIN_SHOT = Defence(), Exchange(), Melee(), Shot()


def _attack(who: Character, net: int, exchange: Exchange, **people: Any) -> LastRoll:
    modifier = net + exchange.dice(who)
    return LastRoll(
        who=who.name, purpose=Purpose.ATTACK, modifier=modifier, scale=exchange.scale, **people
    )


@rule(
    account="{who} strikes at {target}",
    rulings=[
        Ruling("Bare hands cost a die only in attack, as in the alley fight."),
        IN_HAND,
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
    efforts = Efforts(melee.drawn_in(scene, who))
    mine = fighting_dice(who) + sum(efforts.of(who, assets, aura)) + modifier
    mine += efforts.help(helped_by, fighting_dice)
    if melee.ambush and not who.minion:
        mine -= who.protection
    guards = [name for name in (defence.target_asset, defence.second_asset) if name]
    theirs = fighting_dice(foe, attacking=False) + sum(efforts.of(foe, guards, defence.target_aura))
    theirs -= defence.target_actions - 1
    return throwing(efforts, _attack(who, mine - theirs, melee, target=target, helpers=helped_by))


@rule(
    account="{who} shoots at {target}",
    rulings=[
        Ruling("Only the target's armour resists a shot, or a minion's whole number."),
        IN_HAND,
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
    """Shoot with the concept, an asset and the weapon in hand. Distance, speed, cover and the
    target's armour each take dice off."""
    foe: Character = scene[target]
    efforts = Efforts(shot.drawn_in(scene, who))
    mine = _shooting_dice(who) + sum(efforts.of(who, assets, aura)) + modifier
    mine += efforts.help(helped_by, _shooting_dice)
    theirs = shot.distance + shot.speed + shot.cover - foe.handicap
    theirs += foe.concept_value if foe.minion else foe.protection
    theirs += sum(efforts.of(foe, aura=target_aura, with_assets=False))
    return throwing(efforts, _attack(who, mine - theirs, shot, target=target, helpers=helped_by))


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
    efforts = Efforts(exchange.drawn_in(scene, who))

    def force(side: tuple[str, ...]) -> int:
        return sum(fighting_dice(scene[name]) + sum(efforts.of(scene[name])) for name in side)

    net = fighting_dice(who) + sum(efforts.of(who, assets, aura)) + modifier
    net += force(allies) - force(foes)
    call = translate(
        "For an asset or Aura, the others first get ready. Numbers go in the situation."
    )
    return throwing(
        efforts, _attack(who, net, exchange, allies=allies, foes=foes), [Reminder(call)]
    )
