"""What a table may change, with the rulebook's values."""

from rpgkit.rules import Between, Setting

CRITICAL_SHARE = Setting(
    "critical_share",
    20,
    Between(2, 50),
    "Divide a roll's target by this to get its critical range.",
    "Divisor for criticals",
)

ADJUSTABLE = (CRITICAL_SHARE,)
