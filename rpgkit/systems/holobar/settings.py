"""What a table may change, with the rulebook's values."""

from rpgkit.rules import Between, Setting

LATEST_DEATH = 30

CRITICAL_SHARE = Setting(
    "critical_share",
    20,
    Between(2, 50),
    "Divide a roll's target by this to get its critical range.",
    "Divisor for criticals",
)
CRITICAL_ON_01 = Setting(
    "critical_on_01",
    True,
    None,
    "01 is a critical even when the target is too low to have a critical range.",
    "01 is always critical",
)
FUMBLES_FROM = Setting(
    "fumbles_from",
    96,
    Between(81, 100),
    "The lowest roll that is a fumble, or that makes a disease worse.",
    "Lowest fumble",
)
EXPERT_FROM = Setting(
    "expert_from",
    75,
    Between(30, 150),
    "From this skill, only a critical earns a tick or a gain from study.",
    "Skill of an expert",
)
TIED_SHARE = Setting(
    "tied_share",
    50,
    Between(0, 100),
    "The percentage of each award that can go only to ticked skills.",
    "Share for ticked skills",
)
SKILL_COST = Setting(
    "skill_cost",
    1,
    Between(1, 4),
    "The adventure points that +5 costs in a ticked skill, which the larger gains follow.",
    "Price of +5 in a skill",
)
UNTICKED_COST = Setting(
    "unticked_cost",
    2,
    Between(1, 5),
    "The price of a gain is multiplied by this when the skill has no tick.",
    "Multiplier with no tick",
)
CHARACTERISTIC_LIMIT = Setting(
    "characteristic_limit",
    15,
    Between(10, 25),
    "Adventure points raise no characteristic past this, except a shaman's power.",
    "Highest characteristic to buy",
)
MAGIC_DIE_COST = Setting(
    "magic_die_cost",
    12,
    Between(2, 30),
    "The adventure points that one more magic die costs.",
    "Price of a magic die",
)
STUDY_GAIN = Setting(
    "study_gain",
    5,
    Between(1, 20),
    "What a magical skill gains from a good week of study, or from a papyrus.",
    "Gain from study",
)
FORCED_MARCH = Setting(
    "forced_march",
    30,
    Between(20, 100),
    "The kilometres that a forced march covers in a day.",
    "Speed of a forced march",
)
HEALERS_PENALTY = Setting(
    "healers_penalty",
    0,
    Between(0, 2),
    "The optional penalty on herbs: 0 for none, 1 by points lost, 2 by virulence.",
    "Healer's penalty",
)
DAILY_HEALING = Setting(
    "daily_healing",
    1,
    Between(1, 10),
    "The hit points that a full day of rest gives back, on which the source is silent.",
    "Healing in a day",
)
DEATH_BELOW = Setting(
    "death_below",
    10,
    Between(2, LATEST_DEATH),
    "A character dies once their hit points fall this far below 0.",
    "Depth of a fatal coma",
)

ADJUSTABLE = (
    CRITICAL_SHARE,
    CRITICAL_ON_01,
    FUMBLES_FROM,
    EXPERT_FROM,
    TIED_SHARE,
    SKILL_COST,
    UNTICKED_COST,
    CHARACTERISTIC_LIMIT,
    MAGIC_DIE_COST,
    STUDY_GAIN,
    FORCED_MARCH,
    HEALERS_PENALTY,
    DAILY_HEALING,
    DEATH_BELOW,
)
