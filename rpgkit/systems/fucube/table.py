"""How FuCube's sheet and table are laid out, and what each click opens."""

from typing import Any

from rpgkit.rules import Derived, Field, Group, Invitation, names, translate
from rpgkit.systems.fucube import actions, aura, magic
from rpgkit.systems.fucube.advice import best_reroll, standing
from rpgkit.systems.fucube.character import Character, Descriptor
from rpgkit.systems.fucube.combat import Side, movement
from rpgkit.systems.fucube.resolution import Answer
from rpgkit.systems.fucube.scene import LastRoll, Scene


def _act(who: Character, assets: list[str], hindrances: list[str]) -> Invitation:
    return actions.attempt.invite(
        who=who, assets=assets, hindrances=names(who.conditions) + hindrances
    )


def _with_asset(who: Character, asset: Descriptor) -> Invitation:
    return _act(who, [asset.name], [])


def _cast(who: Character, spell: Any) -> Invitation:
    design = {"school": spell} if isinstance(spell, str) else magic.design_of(spell)
    return magic.cast_spell.invite(who=who, spell=design)


SHEET = (
    Group(
        "Character",
        Field("name"),
        Field("concept"),
        Field("concept_value", opens=lambda who, _: _act(who, [], [])),
        Field("aura", maximum=lambda who: who.full_aura),
    ),
    Group(
        "Descriptors",
        Field("assets", opens=_with_asset),
        Field("weaknesses", opens=lambda who, weakness: _act(who, [], [weakness.name])),
        Field("conditions", opens=lambda who, c: aura.recover.invite(who=who, condition=c.name)),
    ),
    Group(
        "Gear",
        Field("weapons", opens=lambda who, _: actions.strike.invite(who=who)),
        Field("armour"),
        Derived("Squares a round", lambda who: movement(0, sum(a.burden for a in who.armour))),
    ),
    Group(
        "Magic",
        Field("magic", opens=_cast),
        Field("grimoire", opens=_cast),
        Field(
            "prepared_spells", opens=lambda w, s: magic.release_spell.invite(who=w, spell=s.name)
        ),
        Field("components"),
    ),
    Group(
        "Progress",
        Field("experience"),
        Field("aura_not_bought"),
        Field("veteran"),
        Field("minion"),
        Field("notes"),
    ),
)


def _race_winner(scene: Scene) -> Side | None:
    return scene.race.score.winner(scene.race.goal) if scene.race else None


BOARD = (
    Group("At a glance", Derived("Fighters", actions.fighters)),
    Group("Race to a goal", Field("race"), Derived("Winner", _race_winner)),
)


def _best_places(last: LastRoll) -> list[int]:
    """The dice to reroll for a yes or, given one, for the next better answer."""
    goal = max(standing(last.result) + 1, Answer.YES_BUT.rank)
    again = list(best_reroll(last.thrown, last.modifier, last.scale, goal)[2])
    places = []
    for place, face in enumerate(last.thrown, 1):
        if face in again:
            again.remove(face)
            places.append(place)
    return places


def _loser(scene: Scene, last: LastRoll) -> str:
    """A spell names no target, so its likeliest victim is a minion, or else anyone else."""
    others = [who for who in scene.characters if who.name != last.who]
    if not last.result.yes or not others:
        return last.who
    return max(others, key=lambda who: (who.name == last.target, who.minion)).name


def prompts(scene: Scene) -> list[Invitation]:
    offers = [
        aura.cheat_fate.invite(translate("Save {name}", name=who.name), who=who)
        for who in scene.characters
        if who.aura < 0 and not who.minion
    ]
    last, present = scene.last_roll, names(scene.characters)
    if not last or last.who not in present:
        return offers
    used = last.points_spent or last.written
    if scene[last.who].aura > 0 and not used and (places := _best_places(last)):
        offers.append(actions.pay_reroll.invite(dice=places))
    if last.points_left > 0:
        offers.append(aura.spend_combat_point.invite(who=_loser(scene, last)))
    if magic.can_write(scene):
        offers.append(magic.write_spell.invite())
    return offers
