"""How Dune's sheet and table are laid out, and what each click opens."""

from collections.abc import Iterator
from typing import Any

from rpgkit.rules import (
    Brief,
    Derived,
    Field,
    Gauge,
    Glance,
    Group,
    Invitation,
    Reminder,
    Rule,
    Tag,
    translate,
)
from rpgkit.systems.dune import actions, aftermath, conflict, economy, making, turns, zones
from rpgkit.systems.dune.character import (
    Asset,
    Camp,
    Character,
    Skill,
    Stature,
    listed_under,
)
from rpgkit.systems.dune.defeat import harm_limit
from rpgkit.systems.dune.scene import LastTest, Scene
from rpgkit.systems.dune.settings import (
    BUY_OFF_PRICE,
    MOST_DETERMINATION,
    MOST_MOMENTUM,
)


def _attempt(who: Character, **arguments: object) -> Invitation:
    return actions.attempt.invite(who=who, **arguments)


def _with_focus(who: Character, focus: str) -> Invitation:
    return _attempt(who, skill=listed_under(focus) or who.best_skill, focus=True)


def _use(who: Character, asset: Asset) -> Invitation:
    """What a tap on an asset opens."""
    if asset.set_aside:
        return conflict.recover_asset.invite(who=who, asset=asset.name)
    if asset.defensive or not asset.tangible:
        return _attempt(who, helped_by=[asset.name])
    return conflict.strike.invite(who=who, asset=asset.name)


SHEET = (
    Group("Skills", Field("skills", opens=lambda who, skill: _attempt(who, skill=skill))),
    Group("Drives", Field("drives", opens=lambda who, drive: _attempt(who, drive=drive))),
    Group("Statements", Field("statements", opens=lambda who, s: _attempt(who, drive=s.drive))),
    Group(
        "Focuses and traits",
        Field("focuses", opens=_with_focus),
        Field("traits", opens=lambda who, trait: _attempt(who, helped_by=[trait])),
    ),
    Group("Assets", Field("assets", opens=_use)),
    Group(
        "In this scene",
        Field("determination", maximum=lambda who: MOST_DETERMINATION.value),
        Field("harm"),
        Field("defends_with", edit_only=True),
        Field("zone"),
        Field("defeated"),
        Field("survived"),
        Field(
            "complications",
            tone="bad",
            opens=lambda who, old: economy.change_complication.invite(who=who, old=old),
        ),
    ),
    Group("Character", Field("name"), Field("side"), Field("stature")),
    Group("Notes", Field("notes")),
)


def _owed(scene: Scene) -> list[Brief]:
    briefs = []
    for owed in scene.setbacks:
        text = translate(
            "1 complication to settle" if owed.count == 1 else "{count} complications to settle",
            count=owed.count,
        )
        if sharers := ", ".join(dict.fromkeys(name for some in owed.sharers for name in some)):
            text += " · " + translate("helped by {names}", names=sharers)
        briefs.append(Brief(owed.who, text))
    return briefs


BOARD = (
    Group(
        "Momentum and Threat",
        Field("momentum", maximum=lambda scene: MOST_MOMENTUM.value),
        Field("fresh_momentum", tokens=True, tone="good"),
        Field("threat", tokens=True),
    ),
    Group("Map", Derived("Zones", zones.zone_map)),
    Group(
        "Scene",
        Field("traits"),
        Field("tasks", opens=lambda _, task: actions.work_on_task.invite(task=task.name)),
        Field("setbacks", briefs=_owed),
    ),
    Group("Conflict", Field("conflict", edit_only=True), Field("zones", edit_only=True)),
)


def moment(scene: Scene) -> str:
    now = turns.next_to_act(scene)
    return translate("Round {round}", round=now[0].round) if now else ""


def scene_actions(scene: Scene) -> list[Invitation]:
    moves: list[Rule[..., Any]] = [
        turns.end_conflict if scene.conflict else turns.start_conflict,
        *(economy.add_threat, economy.spend_threat, economy.change_complication),
        *(actions.start_task, economy.change_trait, zones.add_zone, economy.end_scene),
    ]
    if not scene.conflict:
        moves.append(economy.start_session)
    return [move.invite() for move in moves]


def glance(scene: Scene, who: Character) -> Glance:
    now = turns.next_to_act(scene)
    tags = [Tag(complication, "bad") for complication in who.complications]
    if who.defeated:
        tags = [Tag(translate("Defeated"))]
    elif now and who.name in now[0].acted and who.name not in now[1]:
        tags.append(Tag(translate("Has acted")))
    gauges = []
    if who.stature is not Stature.MINOR:
        gauges.append(Gauge("harm", who.harm, harm_limit(who)))
        if who.defends_with is not Skill.BATTLE and not who.defeated:
            tags.append(Tag(translate("Resists with {skill}", skill=who.defends_with.label)))
    if who.side is Camp.PLAYERS or who.determination:
        gauges.append(Gauge("determination", who.determination, MOST_DETERMINATION.value, "good"))
    return Glance(
        side=who.side.label,
        line=", ".join(who.traits),
        tags=tags,
        gauges=gauges,
        down=who.defeated,
        next=now is not None and who.name in now[1],
    )


def sheet_actions(scene: Scene, who: Character) -> list[Invitation]:
    """The table leaves out those that the character may not make just now."""
    moves: list[Rule[..., Any]] = [
        *(actions.attempt, conflict.strike, actions.oppose, actions.work_on_task),
        *(zones.move_asset, conflict.target_asset, making.improvise, conflict.recover_asset),
    ]
    if any(
        c.side is who.side and c is not who and (c.defeated or c.complications)
        for c in scene.characters
    ):
        moves.append(aftermath.aid_ally)
    if scene.conflict:
        moves.append(turns.pass_turn)
    owes = any(owed.who == who.name for owed in scene.setbacks)
    return [
        *(move.invite(who=who) for move in moves),
        *_survival(scene, who),
        *(move.invite(who=who.name) for move in _settlements(scene, who) if owes),
    ]


def _priced(scene: Scene, side: Camp, price: int, offer: Invitation) -> Iterator[Invitation]:
    """An offer that players may pay for in Threat, if they must. Enemies need the price in hand."""
    lacking = scene.shortfall(side, price)
    if not lacking:
        yield offer
    elif side is Camp.PLAYERS:
        yield offer.rule.invite(**offer.arguments, in_threat=lacking)


def _survival(scene: Scene, who: Character) -> Iterator[Invitation]:
    if not aftermath.cannot_survive(scene, who):
        offer = aftermath.survive_defeat.invite(who=who)
        yield from _priced(scene, who.side, aftermath.SURVIVAL_PRICE, offer)


def _follow_ups(scene: Scene, last: LastTest) -> Iterator[Invitation]:
    side, fight = scene[last.who].side, scene.conflict
    if aftermath.can_press(scene, last) and not scene.shortfall(side, 1):
        yield aftermath.press.invite()
    if fight and last.keep_price is not None and fight.kept_by is not side:
        yield from _priced(scene, side, last.price_to_keep, turns.keep_initiative.invite())
    if zones.can_go_further(scene, last) and not scene.shortfall(side, zones.FURTHER_PRICE):
        yield zones.move_further.invite()
    if any(not zones.cannot_be_shifted(scene, last, who) for who in scene.characters):
        yield zones.shift_asset.invite()


def _settlements(scene: Scene, who: Character) -> list[Rule[..., Any]]:
    can_pay = who.side is Camp.PLAYERS or not scene.shortfall(who.side, BUY_OFF_PRICE.value)
    return [economy.suffer_complication, *([economy.buy_off] if can_pay else [])]


def _debts(scene: Scene) -> Iterator[Invitation]:
    """Complications outlast their roll, so each offer says whose it is. The latest person has
    both ways to settle, and the others one: their sheets have both."""
    for age, owed in enumerate(reversed(scene.setbacks)):
        for move in _settlements(scene, scene[owed.who])[: 1 if age else 2]:
            yield move.invite(f"{move.title} · {owed.who}", who=owed.who)


def prompts(scene: Scene) -> list[Invitation]:
    offers = [economy.bank_momentum.invite()] if scene.fresh_momentum else []
    offers += _debts(scene)
    if scene.last_test:
        offers += _follow_ups(scene, scene.last_test)
    for who in scene.characters:
        offers += _survival(scene, who)
    return offers


def next_move(scene: Scene, made: Rule[..., Any]) -> Invitation | None:
    """A defeat is settled first, since it lapses once anyone acts. No purchase stays open."""
    if made in (zones.add_zone, zones.place):
        return None
    for who in scene.characters:
        for offer in _survival(scene, who):
            return offer
    if made is actions.start_task:
        return actions.work_on_task.invite(task=scene.tasks[-1].name)
    if _is_decided(scene):
        return turns.end_conflict.invite()
    if now := turns.next_to_act(scene):
        return _usual_action(scene, scene[now[1][0]])
    stays = made in (actions.attempt, actions.oppose, conflict.strike, actions.work_on_task)
    return None if stays else actions.attempt.invite()


def _usual_action(scene: Scene, who: Character) -> Invitation:
    if all(turns.out_of_reach(who, foe) for foe in scene.opponents_of(who)):
        return zones.move_asset.invite(who=who)
    return conflict.strike.invite(who=who)


def _is_decided(scene: Scene) -> bool:
    standing = {who.side for who in scene.characters if not who.defeated}
    return bool(scene.conflict) and len(standing) < len(Camp)


def reminders(scene: Scene) -> list[Reminder]:
    if _is_decided(scene):
        return [
            Reminder(translate("One side has no one left standing."), turns.end_conflict.invite())
        ]
    return []
