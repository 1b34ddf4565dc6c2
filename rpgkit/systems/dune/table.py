"""How Dune's sheet and table are laid out, and what each click opens."""

from collections.abc import Iterator

from rpgkit.rules import Derived, Field, Group, Invitation, names, translate
from rpgkit.systems.dune import actions, conflict, economy, turns, zones
from rpgkit.systems.dune.character import MOST_DETERMINATION, Asset, Character, Skill
from rpgkit.systems.dune.scene import MOST_MOMENTUM, LastTest, Scene


def _attempt(who: Character, **arguments: object) -> Invitation:
    usual = {"skill": max(Skill, key=who.rating), "drive": who.best_drive}
    return actions.attempt.invite(who=who, hindered_by=who.complications, **usual | arguments)


def _use(who: Character, asset: Asset) -> Invitation:
    if asset.set_aside:
        return conflict.recover_asset.invite(who=who, asset=asset.name)
    if asset.defensive or not asset.tangible:
        return _attempt(who, helped_by=[asset.name])
    effort = {"drive": who.best_drive, "focus": who.has_focus_in(Skill.BATTLE)}
    return conflict.strike.invite(who=who, asset=asset.name, effort=effort)


SHEET = (
    Group(
        "Character",
        Field("name"),
        Field("side"),
        Field("stature"),
        Field("determination", maximum=lambda who: MOST_DETERMINATION),
    ),
    Group("Skills", Field("skills", opens=lambda who, skill: _attempt(who, skill=skill))),
    Group("Drives", Field("drives", opens=lambda who, drive: _attempt(who, drive=drive))),
    Group("Statements", Field("statements", opens=lambda who, s: _attempt(who, drive=s.drive))),
    Group(
        "Focuses and traits",
        Field("focuses", opens=lambda who, _: _attempt(who, focus=True)),
        Field("traits", opens=lambda who, trait: _attempt(who, helped_by=[trait])),
    ),
    Group("Assets", Field("assets", opens=_use)),
    Group(
        "In this scene",
        Field("harm"),
        Field("zone"),
        Field("defeated"),
        Field("survived"),
        Field("complications"),
    ),
    Group("Notes", Field("notes")),
)


def _next_to_act(scene: Scene) -> str | None:
    now = turns.next_to_act(scene)
    if not now:
        return None
    return translate("{names} (round {round})", names=", ".join(now[1]), round=now[0].round)


BOARD = (
    Group(
        "Momentum and Threat",
        Field("momentum", maximum=lambda scene: MOST_MOMENTUM),
        Field("fresh_momentum"),
        Field("threat"),
        Derived("Next to act", _next_to_act),
    ),
    Group("Map", Derived("Zones", zones.zone_map)),
    Group(
        "Scene",
        Field("traits"),
        Field("tasks", opens=lambda _, task: actions.work_on_task.invite(task=task.name)),
        Field("setbacks"),
    ),
    Group("Conflict", Field("conflict"), Field("zones")),
)


def _follow_ups(scene: Scene, last: LastTest) -> Iterator[Invitation]:
    if conflict.can_press(scene, last):
        yield conflict.press.invite()
    fight = scene.conflict
    if fight and last.keep_price is not None and fight.kept_by is not scene[last.who].side:
        yield turns.keep_initiative.invite()
    if last.moved:
        yield zones.move_further.invite()
    if movers := [who for who in scene.characters if who.side is last.shift_side]:
        yield zones.shift_asset.invite(who=movers[0])


def prompts(scene: Scene) -> list[Invitation]:
    offers = [economy.bank_momentum.invite()] * bool(scene.fresh_momentum)
    if scene.setbacks:
        offers += [economy.suffer_complication.invite(), economy.buy_off.invite()]
    if scene.last_test and scene.last_test.who in names(scene.characters):
        offers += _follow_ups(scene, scene.last_test)
    fallen = (who for who in scene.characters if conflict.can_survive(scene, who))
    return offers + [conflict.survive_defeat.invite(who=who) for who in fallen]
