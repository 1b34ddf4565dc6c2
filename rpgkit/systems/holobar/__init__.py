"""Holobar: the game system chapter of a BaSIC d100 game."""

from pathlib import Path

from rpgkit.rules import Chapter, Section, System
from rpgkit.systems.holobar import layout, offers
from rpgkit.systems.holobar.actions import (
    duel,
    oppose,
    overcome,
    retry,
    use_characteristic,
    use_skill,
)
from rpgkit.systems.holobar.character import Character
from rpgkit.systems.holobar.diseases import (
    contagion,
    illness,
    illness_interval,
    illness_roll,
    prognosis,
    spirit_virulence,
    treatment,
)
from rpgkit.systems.holobar.downtime import end_round, pass_time, rest
from rpgkit.systems.holobar.experience import (
    award_party,
    award_points,
    buy_magic_die,
    characteristic_price,
    erase_ticks,
    learn_spirit,
    raise_characteristic,
    raise_skill,
    skill_price,
    spirit_price,
    take_up_skill,
)
from rpgkit.systems.holobar.injuries import get_up, give_first_aid, heal, last_dream, wound
from rpgkit.systems.holobar.movement import daily_distance, journey, tactical_movement, weight
from rpgkit.systems.holobar.opponents import OPPONENTS
from rpgkit.systems.holobar.ready_made import READY_MADE
from rpgkit.systems.holobar.resolution import (
    characteristic_roll,
    circumstance_bonus,
    long_contest,
    percentile_roll,
    resistance,
    resistance_table,
    skill_contest,
    skill_roll,
    support_bonus,
    supported_roll,
)
from rpgkit.systems.holobar.retries import keep_trying, retry_advice, retry_price
from rpgkit.systems.holobar.scene import Scene, upgrade
from rpgkit.systems.holobar.screen import pick_difficulty, screen_parts
from rpgkit.systems.holobar.settings import ADJUSTABLE
from rpgkit.systems.holobar.sickness import drive_out, endure, expose, possess, treat
from rpgkit.systems.holobar.studies import (
    papyrus,
    read_papyrus,
    spend_week,
    study,
    study_papyrus,
    study_week,
)
from rpgkit.systems.holobar.wounds import (
    dream_roll,
    first_aid,
    health,
    major_wound,
    rescue,
    shock_roll,
    starting_hit_points,
)


def playtests() -> list[Scene]:
    """A party with points to spend and a papyrus to read."""
    nasira, temba, khepri = (who.changed(free_points=30) for who in READY_MADE)
    return [Scene(characters=(nasira, temba, khepri.changed(papyri=[("Red scroll", "Fire")])))]


SYSTEM = System(
    id="holobar",
    title="Holobar",
    credit="Holobar is a BaSIC d100 game. The chapter that we have does not name its authors.",
    character=Character,
    scene=Scene,
    sheet=layout.SHEET,
    board=layout.BOARD,
    ready_made=READY_MADE,
    opening=use_skill,
    prompts=offers.prompts,
    next_move=offers.next_move,
    screen_parts=screen_parts,
    locale=Path(__file__).parent,
    glance=layout.glance,
    actions=offers.sheet_actions,
    scene_actions=offers.scene_actions,
    moment=layout.moment,
    reminders=offers.reminders,
    catalogue=layout.catalogue,
    opponents=OPPONENTS,
    adjustable=ADJUSTABLE,
    upgrade=upgrade,
    playtests=playtests,
    scripts=Path(__file__).parent / "rehearsals",
    drilled={
        use_skill: ["skill", "circumstance", "failures"],
        use_characteristic: ["characteristic", "multiplier"],
        overcome: ["characteristic", "passive", "circumstance"],
        duel: ["characteristic", "circumstance"],
        oppose: ["skill", "circumstance"],
    },
    chapters=[
        Chapter(
            "Rolls",
            Section(
                "2.1 Skill rolls",
                use_skill,
                skill_roll,
                gm_call="What a fumble or a critical brings about.",
            ),
            Section(
                "1.1 Characteristic rolls", use_characteristic, characteristic_roll, percentile_roll
            ),
            Section("1.2 The resistance table", overcome, duel, resistance, resistance_table),
            Section(
                "2.2 Skill against skill",
                oppose,
                skill_contest,
                long_contest,
                gm_call="An edge in a long contest. Give it as a circumstance.",
            ),
            Section("2.3 Supporting skills", supported_roll, support_bonus),
            Section("2.4 Circumstances", circumstance_bonus, pick_difficulty),
            Section("2.5 Retries", retry, retry_price, keep_trying, retry_advice),
        ),
        Chapter(
            "Experience and study",
            Section("3 Ticks", use_skill, erase_ticks),
            Section("3.1 Adventure points", award_party, award_points),
            Section(
                "3.2 Spending points",
                raise_skill,
                take_up_skill,
                raise_characteristic,
                learn_spirit,
                buy_magic_die,
                skill_price,
                characteristic_price,
                spirit_price,
            ),
            Section("4.1 A master or a laboratory", spend_week, study_week, study),
            Section("4.2 A papyrus", study_papyrus, read_papyrus, papyrus),
        ),
        Chapter(
            "Movement",
            Section(
                "5.1 Tactical movement and load",
                tactical_movement,
                weight,
                gm_call="How much too heavy a load hinders. The panel of a skill offers −10 %.",
            ),
            Section("5.2 Journeys", journey, daily_distance, pass_time),
        ),
        Chapter(
            "Diseases",
            Section("6.1 Natural diseases", expose, contagion),
            Section(
                "6 The course of a disease",
                endure,
                illness_interval,
                illness_roll,
                illness,
                gm_call="Whether rest and hygiene are poor.",
            ),
            Section(
                "6 Spirits of disease",
                possess,
                drive_out,
                spirit_virulence,
                note="The source lacks the spirit combat that drives one out.",
                gm_call="Whether the spirit is beaten.",
            ),
            Section("6.2 Potions and herbs", treat, treatment, prognosis),
        ),
        Chapter(
            "Wounds",
            Section("7.1 Major wounds", wound, get_up, major_wound, shock_roll),
            Section(
                "7.2 Unconsciousness",
                heal,
                rest,
                health,
                gm_call="How many hit points care gives back.",
            ),
            Section("7.3 Coma", end_round, give_first_aid, first_aid, rescue),
            Section("7.4 Death", last_dream, dream_roll),
            Section("7.4 Body, soul, spirit, aura and name", note="Narrative only."),
        ),
        Chapter(
            "Other chapters",
            Section(
                "Character creation", starting_hit_points, note="The source lacks these rules."
            ),
            Section(
                "The skill list and magic",
                note="The source lacks these rules. The ready-made skills are stand-ins.",
            ),
            Section(
                "Combat",
                note="The source has none, so there is no forecast: opponents are for contests.",
            ),
        ),
    ],
)

__all__ = [
    "SYSTEM",
    "Character",
    "award_party",
    "award_points",
    "buy_magic_die",
    "characteristic_price",
    "characteristic_roll",
    "circumstance_bonus",
    "contagion",
    "daily_distance",
    "dream_roll",
    "drive_out",
    "duel",
    "end_round",
    "endure",
    "erase_ticks",
    "expose",
    "first_aid",
    "get_up",
    "give_first_aid",
    "heal",
    "health",
    "illness",
    "illness_interval",
    "illness_roll",
    "journey",
    "keep_trying",
    "last_dream",
    "learn_spirit",
    "long_contest",
    "major_wound",
    "oppose",
    "overcome",
    "papyrus",
    "pass_time",
    "percentile_roll",
    "pick_difficulty",
    "possess",
    "prognosis",
    "raise_characteristic",
    "raise_skill",
    "read_papyrus",
    "rescue",
    "resistance",
    "resistance_table",
    "rest",
    "retry",
    "retry_advice",
    "retry_price",
    "shock_roll",
    "skill_contest",
    "skill_price",
    "skill_roll",
    "spend_week",
    "spirit_price",
    "spirit_virulence",
    "starting_hit_points",
    "study",
    "study_papyrus",
    "study_week",
    "support_bonus",
    "supported_roll",
    "tactical_movement",
    "take_up_skill",
    "treat",
    "treatment",
    "use_characteristic",
    "use_skill",
    "weight",
    "wound",
]
