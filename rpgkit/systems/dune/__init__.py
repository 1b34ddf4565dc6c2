"""Dune: the French introductory rules of Modiphius's 2d20 game."""

from pathlib import Path

from rpgkit.rules import Chapter, Section, System
from rpgkit.systems.dune import layout
from rpgkit.systems.dune.actions import attempt, oppose, start_task, work_on_task
from rpgkit.systems.dune.advice import options
from rpgkit.systems.dune.aftermath import aid_ally, press, survive_defeat
from rpgkit.systems.dune.character import Character, focuses
from rpgkit.systems.dune.conflict import recover_asset, strike, target_asset
from rpgkit.systems.dune.defeat import defeat_requirement
from rpgkit.systems.dune.economy import (
    add_threat,
    ask,
    bank_momentum,
    buy_off,
    change_complication,
    change_trait,
    create_asset,
    end_scene,
    gain_determination,
    gain_momentum,
    keep_asset,
    keep_trait,
    spend_threat,
    start_session,
    suffer_complication,
)
from rpgkit.systems.dune.making import improvise
from rpgkit.systems.dune.opponents import OPPONENTS
from rpgkit.systems.dune.playtests import playtests
from rpgkit.systems.dune.ready_made import READY_MADE
from rpgkit.systems.dune.resolution import (
    contest,
    dice_price,
    extended_task,
    skill_test,
    task_points,
)
from rpgkit.systems.dune.scene import Scene, upgrade
from rpgkit.systems.dune.screen import pick_difficulty, screen_parts
from rpgkit.systems.dune.settings import SETTINGS
from rpgkit.systems.dune.tactics import COMBAT, duel
from rpgkit.systems.dune.turns import end_conflict, keep_initiative, pass_turn, start_conflict
from rpgkit.systems.dune.zones import (
    add_zone,
    move_asset,
    move_further,
    place,
    shift_asset,
)

SYSTEM = System(
    id="dune",
    title="Dune",
    credit="Dune: Adventures in the Imperium is by Modiphius. These are its introductory rules.",
    character=Character,
    scene=Scene,
    sheet=layout.SHEET,
    board=layout.BOARD,
    ready_made=READY_MADE,
    opening=attempt,
    prompts=layout.prompts,
    next_move=layout.next_move,
    screen_parts=screen_parts,
    locale=Path(__file__).parent,
    glance=layout.glance,
    actions=layout.sheet_actions,
    scene_actions=layout.scene_actions,
    moment=layout.moment,
    reminders=layout.reminders,
    combat=COMBAT,
    opponents=OPPONENTS,
    pieces=("zones", "traits", "tasks"),
    session=start_session,
    closing=end_scene,
    upgrade=upgrade,
    adjustable=SETTINGS,
    playtests=playtests,
    scripts=Path(__file__).parent / "rehearsals",
    drilled={
        attempt: ["skill", "drive", "difficulty", "focus", "helpers", "spending.determination"],
        oppose: ["effort.skill", "effort.drive", "defence.skill", "modifier"],
        strike: ["effort.drive", "effort.determination", "defence.parried_with", "helpers"],
    },
    chapters=[
        Chapter(
            "Tests",
            Section(
                "Dice, difficulties and procedure",
                attempt,
                skill_test,
                pick_difficulty,
                gm_call="Which traits apply. A test's panel lists them.",
            ),
            Section(
                "Skills and drives",
                note="On the sheet.",
                gm_call="Whether a drive suits, and whether always using one helps the enemy.",
            ),
            Section("Focuses", focuses),
            Section("Success at a cost", note="The source lacks these rules."),
            Section("Contests", oppose, contest),
            Section("Extended tasks", start_task, work_on_task, press, extended_task, task_points),
            Section("Gathering information", attempt, ask),
            Section("Improving your odds", options, dice_price, gain_determination),
        ),
        Chapter(
            "Conflict",
            Section("The nature and scale of conflict", note="Narrative only."),
            Section(
                "Order of action",
                start_conflict,
                pass_turn,
                keep_initiative,
                end_conflict,
                gm_call="When one side has clearly won. The table says when one has no one left.",
            ),
            Section("Attacks, defensive assets and helping", strike, defeat_requirement, duel),
            Section("Surviving defeat", survive_defeat),
            Section("Zones", add_zone, place),
            Section("Moving an asset", move_asset, move_further, shift_asset),
            Section("Using an asset", aid_ally, improvise),
            Section("Targeting assets", target_asset, recover_asset),
        ),
        Chapter(
            "Momentum and Threat",
            Section("Momentum", bank_momentum, gain_momentum, ask, end_scene),
            Section(
                "Creating traits and assets", change_trait, create_asset, keep_asset, keep_trait
            ),
            Section("Complications", suffer_complication, buy_off, change_complication),
            Section("Gaining Threat", start_session, add_threat),
            Section(
                "Spending Threat",
                spend_threat,
                gm_call="What the surroundings or a rival House do.",
            ),
        ),
    ],
)

__all__ = [
    "SYSTEM",
    "Character",
    "add_threat",
    "add_zone",
    "aid_ally",
    "ask",
    "attempt",
    "bank_momentum",
    "buy_off",
    "change_complication",
    "change_trait",
    "contest",
    "create_asset",
    "defeat_requirement",
    "dice_price",
    "duel",
    "end_conflict",
    "end_scene",
    "extended_task",
    "focuses",
    "gain_determination",
    "gain_momentum",
    "improvise",
    "keep_asset",
    "keep_initiative",
    "keep_trait",
    "move_asset",
    "move_further",
    "oppose",
    "options",
    "pass_turn",
    "pick_difficulty",
    "place",
    "press",
    "recover_asset",
    "shift_asset",
    "skill_test",
    "spend_threat",
    "start_conflict",
    "start_session",
    "start_task",
    "strike",
    "suffer_complication",
    "survive_defeat",
    "target_asset",
    "task_points",
    "work_on_task",
]
