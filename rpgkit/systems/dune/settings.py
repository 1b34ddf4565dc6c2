"""What a table may change."""

from rpgkit.rules import Between, Setting

COMPLICATIONS_FROM = Setting(
    "complications_from",
    20,
    Between(16, 20),
    "The lowest face of a d20 that is a complication. Such a die may be a success as well.",
    title="Complications from",
)

SETTINGS = (COMPLICATIONS_FROM,)
