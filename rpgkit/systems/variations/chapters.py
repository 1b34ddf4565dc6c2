"""The rulebook, section by section and power by power, with the rules that implement each."""

from rpgkit.rules import Chapter, Section
from rpgkit.systems.variations import screen
from rpgkit.systems.variations.basics import abilities, resolution
from rpgkit.systems.variations.combat import actions, advice, blows, ranks, tactics, weapons
from rpgkit.systems.variations.creation import prices
from rpgkit.systems.variations.health import care
from rpgkit.systems.variations.lists import measures
from rpgkit.systems.variations.powers import afflictions, building, effects

CHAPTERS = (
    Chapter(
        "Rolls",
        Section(
            "Standard rolls, margins and automatic results",
            actions.attempt,
            resolution.check,
            screen.pick_difficulty,
        ),
        Section("Opposed rolls", actions.oppose, resolution.opposed),
        Section("Skill modifiers", resolution.circumstance_bonus),
        Section("Rounding", resolution.rounded),
        Section("Damage levels", resolution.damage, resolution.damage_table),
    ),
    Chapter(
        "Building a character",
        Section(
            "Power levels and minimum cost",
            building.accounts,
            building.balance,
            abilities.allowance,
        ),
        Section("The eight characteristics", abilities.characteristic_price),
        Section(
            "Skills, languages, gifts and ranks",
            building.add_skill,
            prices.skill_price,
            building.list_skills,
            note="After a surprise attack, the game master adds the margin of an Ambush roll to "
            "the damage.",
        ),
        Section("Combat and dodge bonuses", prices.skill_price, weapons.attack_odds),
        Section("Martial arts", prices.martial_art_price, weapons.manoeuvres),
        Section("Usage", prices.usage_price),
        Section("Buying powers", building.add_power, prices.power_price, building.list_powers),
        Section("Handicaps", building.add_handicap, prices.handicap_value, building.list_handicaps),
    ),
    Chapter(
        "Frameworks and modifiers",
        Section(
            "Synergies and Alternatives",
            building.add_framework,
            building.frame_power,
            prices.power_price,
        ),
        Section(
            "Potentials",
            building.draw_on_potential,
            prices.potential_price,
            building.potential_draw,
        ),
        Section("Conceptions", building.reshape, effects.control_roll),
        Section(
            "Additives and restrictions",
            building.add_modifier,
            building.list_modifiers,
            note="All are priced and checked.",
        ),
        Section(
            "Piercing, resilient, relentless, autofire, psychic, out of phase", weapons.attack_odds
        ),
        Section(
            "Areas and explosions",
            measures.area_size,
            measures.explosion_level,
            note="Roll for each target.",
        ),
        Section("Knockback", blows.knockback),
        Section(
            "Unreliable powers, jams, charges, linked and exclusive powers",
            actions.switch_power,
            effects.control_roll,
        ),
        Section("Tiring powers", measures.fatigue),
        Section("Ablative defences", measures.ablative_roll),
        Section("Foci and backlashes", measures.focus_toughness, measures.backlash_points),
        Section(
            "Other modifiers",
            note="The game master plays out their effects, such as delays, lethal fields, "
            "contagion, lending, continuous attacks and linked attacks.",
        ),
    ),
    Chapter(
        "Derived abilities",
        Section("Characteristic rolls and Perception", abilities.roll_value),
        Section("Lifting", abilities.lifting),
        Section("Movement", measures.speed),
        Section("Action ranks", abilities.action_ranks, abilities.rank_table),
        Section("Natural resistance", abilities.natural_resistance),
        Section("Conscience", abilities.full_consciousness),
    ),
    Chapter(
        "Combat",
        Section(
            "Attacks",
            actions.strike,
            blows.attack,
            weapons.attack_odds,
            note="Rebuilt: the source lacks its combat chapter.",
        ),
        Section(
            "The ten ranks and held actions",
            ranks.start_combat,
            ranks.next_rank,
            ranks.hold_action,
            actions.take_action,
            ranks.break_tie,
            ranks.slow_down,
            ranks.end_combat,
        ),
        Section(
            "Other manoeuvres, surprise and hit locations", note="The source lacks these rules."
        ),
        Section("The odds of a fight", advice.duel_summary, tactics.duel, advice.next_point),
    ),
    Chapter(
        "Wounds and recovery",
        Section(
            "The wound track",
            care.wound,
            abilities.wound_state,
            note="The optional deadly wound is left to the game master.",
        ),
        Section("Coma and death", ranks.cling_on, ranks.strain, care.give_first_aid),
        Section("Recovering Conscience", ranks.recover, abilities.recovery_pace),
        Section("Healing wounds", care.rest, abilities.healing_pace, care.healing_time),
    ),
    Chapter(
        "Powers in play",
        Section("Concentration and duration", actions.switch_power, measures.overload),
        Section("Clinging", blows.strength_contest),
        Section("Adjustment", afflictions.use_power, effects.adjustment),
        Section("Density", measures.alteration, measures.alteration_table),
        Section("Growth", measures.alteration, care.wound),
        Section("Intangibility", measures.alteration, weapons.attack_odds),
        Section(
            "Invisibility",
            measures.alteration,
            measures.against_the_unseen,
            note="Give an attack the penalty as its modifier.",
        ),
        Section("Shrinking", measures.alteration, blows.knockback),
        Section("Shapeshifting", measures.alteration),
        Section("Regeneration", abilities.healing_pace, care.healing_time),
        Section("Adaptation", prices.power_price, note="It has no roll."),
        Section("Costume change", prices.power_price, note="It has no roll."),
        Section("Change of environment", prices.power_price, note="It has no roll."),
        Section("Summoning", prices.power_price, note="The creature has a sheet of its own."),
        Section("Attack", blows.attack, measures.melee_level, measures.range_penalty),
        Section("Barrier", blows.attack),
        Section("Characteristic", prices.power_price, actions.attempt),
        Section("Blindness", effects.blindness),
        Section("Skill", prices.power_price, actions.attempt),
        Section("Defence", blows.attack),
        Section(
            "Special defence",
            effects.adjustment,
            effects.blindness,
            effects.psychic_force,
            blows.knockback,
        ),
        Section("Stretching", weapons.attack_odds),
        Section(
            "Compulsion",
            effects.psychic_force,
            afflictions.resist,
            effects.shake_off,
            effects.psychic_hold,
        ),
        Section("Impulse", weapons.attack_odds),
        Section("Inquisition", effects.psychic_force, measures.inquisition_modifier),
        Section("Transmission", effects.psychic_force),
        Section("Telekinesis", weapons.attack_odds, measures.telekinesis_speed),
        Section("Mirage", effects.mirage),
        Section(
            "Running, swimming and flight",
            measures.speed,
            note="Acceleration and the optional dodge for speed are left to the game master.",
        ),
        Section("Tunnelling", measures.speed, measures.tunnelling_speed),
        Section("Teleportation", measures.speed, measures.disorientation, effects.blind_teleport),
        Section("Immediate movement", prices.power_price, note="It has no roll."),
        Section("Leaping, swinging and gliding", measures.speed, effects.leap_error),
        Section("Paralysis", effects.paralysis, afflictions.break_free, effects.escape),
        Section("Perception", prices.power_price, actions.attempt),
        Section("Transformation", effects.transformation),
    ),
    Chapter(
        "Missing chapters",
        Section(
            "Collections, Evolution and Annexes",
            note="The source lacks them. Experience is a number on the sheet.",
        ),
    ),
)
