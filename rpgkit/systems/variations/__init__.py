"""Variations: Jérôme Chenu's point-buy game."""

from pathlib import Path

from rpgkit.rules import System
from rpgkit.systems.variations import layout, prompts
from rpgkit.systems.variations.advice import duel_summary, next_point
from rpgkit.systems.variations.basics.abilities import (
    action_ranks,
    allowance,
    characteristic_price,
    full_consciousness,
    healing_pace,
    lifting,
    natural_resistance,
    rank_table,
    recovery_pace,
    roll_value,
    wound_state,
)
from rpgkit.systems.variations.basics.resolution import (
    check,
    circumstance_bonus,
    damage,
    damage_table,
    opposed,
    rounded,
)
from rpgkit.systems.variations.care import healing_time, rest, wait, wound
from rpgkit.systems.variations.chapters import CHAPTERS
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat.actions import (
    strike,
    take_action,
)
from rpgkit.systems.variations.combat.blows import attack, knockback, strength_contest
from rpgkit.systems.variations.combat.critical import cling_on, strain
from rpgkit.systems.variations.combat.first_aid import give_first_aid, keep_alive
from rpgkit.systems.variations.combat.foci import lose_focus, retrieve, seize_focus
from rpgkit.systems.variations.combat.guards import attack_odds
from rpgkit.systems.variations.combat.knocks import knock_back
from rpgkit.systems.variations.combat.ranks import (
    end_combat,
    hold_action,
    join_combat,
    next_rank,
    recover,
    slow_down,
    start_combat,
)
from rpgkit.systems.variations.combat.rolls import attempt, oppose
from rpgkit.systems.variations.combat.surprise import sense_attack
from rpgkit.systems.variations.combat.ties import break_tie
from rpgkit.systems.variations.combat.weapons import manoeuvres
from rpgkit.systems.variations.creation.prices import (
    handicap_value,
    martial_art_price,
    potential_price,
    skill_price,
    usage_price,
)
from rpgkit.systems.variations.creation.purchases import power_price
from rpgkit.systems.variations.lists.measures import (
    ablative_roll,
    against_the_unseen,
    alteration,
    alteration_table,
    area_size,
    backlash_points,
    disorientation,
    explosion_level,
    fatigue,
    focus_toughness,
    inquisition_modifier,
    melee_level,
    overload,
    range_penalty,
    speed,
    telekinesis_speed,
    tunnelling_speed,
)
from rpgkit.systems.variations.opponents import OPPONENTS
from rpgkit.systems.variations.playtests import playtests
from rpgkit.systems.variations.powers import building
from rpgkit.systems.variations.powers.aiming import use_power
from rpgkit.systems.variations.powers.areas import strike_many
from rpgkit.systems.variations.powers.building import (
    accounts,
    add_framework,
    add_handicap,
    add_modifier,
    add_power,
    add_skill,
    balance,
    draw_on_potential,
    frame_power,
    list_handicaps,
    list_modifiers,
    list_powers,
    list_skills,
    potential_draw,
    reshape,
)
from rpgkit.systems.variations.powers.effects import (
    adjustment,
    blind_teleport,
    blindness,
    control_roll,
    escape,
    leap_error,
    mirage,
    paralysis,
    psychic_force,
    psychic_hold,
    shake_off,
    transformation,
)
from rpgkit.systems.variations.powers.escapes import (
    break_free,
    let_go,
    release,
    resist,
    stop_concentrating,
)
from rpgkit.systems.variations.powers.grants import lend, summon, take_back, take_shape
from rpgkit.systems.variations.powers.movement import move_mass, travel
from rpgkit.systems.variations.powers.perception import perceive, see_through
from rpgkit.systems.variations.powers.switches import limit_power, switch_power
from rpgkit.systems.variations.powers.timers import resolve_due, touch
from rpgkit.systems.variations.ready_made import READY_MADE
from rpgkit.systems.variations.scene import Scene, upgrade
from rpgkit.systems.variations.screen import pick_difficulty, screen_parts
from rpgkit.systems.variations.settings import SETTINGS
from rpgkit.systems.variations.tactics import COMBAT, duel

SYSTEM = System(
    id="variations",
    title="Variations",
    credit="Variations, Système de Jeu Essentiel is by Jérôme Chenu, of Concept Système.",
    character=Character,
    scene=Scene,
    sheet=layout.SHEET,
    board=layout.BOARD,
    ready_made=READY_MADE,
    opening=attempt,
    prompts=prompts.prompts,
    next_move=prompts.next_move,
    glance=layout.glance,
    actions=prompts.sheet_actions,
    scene_actions=prompts.scene_actions,
    moment=layout.moment,
    reminders=prompts.reminders,
    catalogue=building.catalogue,
    combat=COMBAT,
    opponents=OPPONENTS,
    screen_parts=screen_parts,
    locale=Path(__file__).parent,
    chapters=CHAPTERS,
    playtests=playtests,
    scripts=Path(__file__).parent / "rehearsals",
    drilled={
        attempt: ["trait", "circumstance"],
        oppose: ["trait", "modifier"],
        strike: ["weapon", "manoeuvre", "to_dodge"],
        perceive: ["distance"],
    },
    upgrade=upgrade,
    adjustable=SETTINGS,
)

__all__ = [
    "SYSTEM",
    "Character",
    "ablative_roll",
    "accounts",
    "action_ranks",
    "add_framework",
    "add_handicap",
    "add_modifier",
    "add_power",
    "add_skill",
    "adjustment",
    "against_the_unseen",
    "allowance",
    "alteration",
    "alteration_table",
    "area_size",
    "attack",
    "attack_odds",
    "attempt",
    "backlash_points",
    "balance",
    "blind_teleport",
    "blindness",
    "break_free",
    "break_tie",
    "characteristic_price",
    "check",
    "circumstance_bonus",
    "cling_on",
    "control_roll",
    "damage",
    "damage_table",
    "disorientation",
    "draw_on_potential",
    "duel",
    "duel_summary",
    "end_combat",
    "escape",
    "explosion_level",
    "fatigue",
    "focus_toughness",
    "frame_power",
    "full_consciousness",
    "give_first_aid",
    "handicap_value",
    "healing_pace",
    "healing_time",
    "hold_action",
    "inquisition_modifier",
    "join_combat",
    "keep_alive",
    "knock_back",
    "knockback",
    "leap_error",
    "lend",
    "let_go",
    "lifting",
    "limit_power",
    "list_handicaps",
    "list_modifiers",
    "list_powers",
    "list_skills",
    "lose_focus",
    "manoeuvres",
    "martial_art_price",
    "melee_level",
    "mirage",
    "move_mass",
    "natural_resistance",
    "next_point",
    "next_rank",
    "oppose",
    "opposed",
    "overload",
    "paralysis",
    "perceive",
    "pick_difficulty",
    "potential_draw",
    "potential_price",
    "power_price",
    "psychic_force",
    "psychic_hold",
    "range_penalty",
    "rank_table",
    "recover",
    "recovery_pace",
    "release",
    "reshape",
    "resist",
    "resolve_due",
    "rest",
    "retrieve",
    "roll_value",
    "rounded",
    "see_through",
    "seize_focus",
    "sense_attack",
    "shake_off",
    "skill_price",
    "slow_down",
    "speed",
    "start_combat",
    "stop_concentrating",
    "strain",
    "strength_contest",
    "strike",
    "strike_many",
    "summon",
    "switch_power",
    "take_action",
    "take_back",
    "take_shape",
    "telekinesis_speed",
    "touch",
    "transformation",
    "travel",
    "tunnelling_speed",
    "usage_price",
    "use_power",
    "wait",
    "wound",
    "wound_state",
]
