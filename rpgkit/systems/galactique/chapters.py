"""Each section of the rulebook, with the rules that implement it."""

from rpgkit.rules import Chapter, Section
from rpgkit.systems.galactique import (
    actions,
    advice,
    exploring,
    gear,
    resolution,
    running,
    screen,
    tactics,
    talents,
)
from rpgkit.systems.galactique.combat import blows, close, healing, shooting, wounds
from rpgkit.systems.galactique.equipment import machines, repairs
from rpgkit.systems.galactique.psi import powers, priests
from rpgkit.systems.galactique.trade import prices
from rpgkit.systems.galactique.verbal import arguing, arguments
from rpgkit.systems.galactique.world_building import (
    civilisations,
    creatures,
    planets,
    sectors,
    worlds,
)

CHAPTERS = [
    Chapter(
        "Tests",
        Section(
            "The quick rule",
            resolution.quick_test,
            resolution.quick_qualities,
            resolution.quick_difficulty,
            resolution.mixed_quality,
        ),
        Section("Automatic actions", note="No dice are rolled."),
        Section("Characteristic rolls", actions.use_characteristic, resolution.characteristic_roll),
        Section("Skill tests", actions.use_skill, resolution.skill_test, screen.pick_difficulty),
        Section("Evasion", actions.evade, resolution.evasion_roll, resolution.evasion_score),
    ),
    Chapter(
        "Running the game",
        Section("The game master's role, powers and advice", note="Narrative only."),
        Section("Time and space", running.story_minutes, running.map_scale),
        Section("Meetings", running.meeting),
        Section("Allies and informers", resolution.loyalty),
        Section("Enemies and obstacles", note="Narrative only."),
    ),
    Chapter(
        "World building",
        Section(
            "Sectors, maps and routes",
            exploring.chart_sector,
            exploring.change_world,
            exploring.describe_world,
            sectors.sector,
            worlds.rarity,
        ),
        Section("Stars and planetary systems", planets.star),
        Section(
            "Size, gravity, oceans and atmosphere",
            planets.planet,
            planets.air,
            planets.strength_under_gravity,
        ),
        Section("Life and intelligence", planets.life),
        Section("Animals", creatures.animal, creatures.physique, creatures.creature_endurance),
        Section(
            "Animal encounters and behaviour",
            creatures.encounter_count,
            creatures.encounter,
            creatures.territory,
        ),
        Section("Tech level", civilisations.technology),
        Section("Alien species", creatures.species, creatures.alien_characteristics),
        Section("Population", civilisations.population),
        Section(
            "Culture, attitude and regime",
            civilisations.civilisation,
            civilisations.favoured_characteristic,
        ),
        Section("Resources", prices.supply),
        Section("Armament", civilisations.armament),
        Section("Ports", civilisations.port),
        Section("Local law", civilisations.local_law),
    ),
    Chapter(
        "Combat",
        Section(
            "Stances, height and precision",
            blows.fight,
            blows.strike,
            close.exchange,
            close.blow,
        ),
        Section(
            "Position and sequences",
            blows.pass_sequences,
            close.engagement,
            note="The game master places the figures.",
        ),
        Section("Initiative and ambush", close.initiative, close.ambush),
        Section("Location", wounds.location),
        Section("Consequences and armour", blows.wound, wounds.wound_effect, wounds.protection),
        Section(
            "Healing and infection", healing.convalesce, wounds.convalescence, wounds.infection
        ),
        Section(
            "Several foes and melees",
            close.most_attackers,
            close.outnumbered,
            note="A melee is split into duels.",
        ),
        Section("Holds and strangling", close.hold, close.break_free, close.strangling),
        Section("Falls", close.fall),
        Section("Ranged fire", blows.shoot, shooting.shot, shooting.reach),
        Section("Sabotage", shooting.sabotage, shooting.breach, shooting.material_resistance),
        Section("Explosives", shooting.grenade, shooting.blast, shooting.blast_radius),
        Section("Robot combat", shooting.cyborg_shot, shooting.formec_damage),
        Section("Weapon prostheses", gear.prosthesis),
    ),
    Chapter(
        "Verbal duels",
        Section("Approaches and arguments", arguing.argue, arguments.argument),
        Section("Influence", arguments.influence),
        Section("Emancipation", arguing.reflect, arguments.emancipation),
        Section("Crowds", arguments.crowd),
    ),
    Chapter(
        "Talents",
        Section("Disguise", talents.disguise),
        Section("Command", talents.command, talents.takes_orders),
        Section("Alien languages", talents.learn_language),
        Section("Hypnotism", talents.hypnotism),
        Section("Administration", talents.administration),
    ),
    Chapter(
        "Psi",
        Section(
            "Telekinesis, telepathy and awareness",
            priests.use_psi,
            powers.psi_test,
            powers.psi_powers,
            powers.mental_assault,
        ),
        Section("Concentration", powers.concentration, priests.sleep),
        Section("Training", priests.train_psi, powers.psi_training),
        Section("Victims of psi", powers.resist_psi),
    ),
    Chapter(
        "Trade",
        Section(
            "Supply and demand", prices.market, prices.market_rolls, prices.supply, prices.demand
        ),
        Section("Mechanical quality", prices.mechanical_quality),
        Section("Haggling", prices.haggle),
        Section("Buying and selling", prices.purchase, prices.sale),
        Section("Taxes", prices.export_tax, prices.smuggle),
        Section("Bribes", prices.bribe),
    ),
    Chapter(
        "Equipment",
        Section("Vehicles", machines.drive),
        Section("Wearing armour", gear.armour_modifier),
        Section("Computers", machines.ask_computer),
        Section("Logimecs and formecs", machines.logimec_test, machines.formec_test),
        Section("Navymecs and the laws of robotics", note="Narrative only."),
        Section("Wear and breakdowns", repairs.check_up, machines.wear, gear.breakdown),
        Section(
            "Repairs",
            repairs.mend,
            machines.repair,
            machines.spare_parts,
            machines.workshop_price,
        ),
        Section("Conversion", machines.conversion),
    ),
    Chapter(
        "Advice",
        Section(
            "Duels",
            tactics.duel,
            tactics.verbal_duel,
            note="Worked out from the rules; not in the rulebook.",
        ),
        Section(
            "Dice and stances",
            advice.best_dice,
            advice.stance_mix,
            advice.approach_mix,
            note="Worked out from the rules; not in the rulebook.",
        ),
    ),
    Chapter(
        "Not in the source",
        Section(
            "The tables of pages 51 and 74",
            note="House tables stand in for them, and you can load the real ones.",
        ),
        Section(
            "Creation, the full skill list, prices and ageing",
            note="These are in the players' book.",
        ),
        Section("The tale that runs between the chapters", note="Narrative only."),
    ),
]
