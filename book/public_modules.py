"""What the reference documents."""

MODULES = (
    "rpgkit",
    "rpgkit.chance",
    "rpgkit.rules",
    "rpgkit.play",
    "rpgkit.views",
    "rpgkit.testing",
)
# rpgkit makes these itself, so their constructors are not public.
HANDED_OUT = (
    "BestPlay",
    "Comparison",
    "Deck",
    "Entry",
    "Forecast",
    "Forecasts",
    "Moment",
    "Odds",
    "Pool",
    "Roll",
    "Step",
)
# rpgkit's packages call these on each other's objects. They are no promise to its users.
INTERNAL = {
    "Chance": ("as_process",),
    "Comparison": ("has_order", "outcomes", "table_rows"),
    "Rule": ("at_home", "current", "held_by", "in_place_of"),
    "System": ("read_settings"),
    "Entry": ("identity",),
    "Odds": ("moment", "table_rows"),
    "Pool": ("throw_with", "weigh_with"),
    "Step": ("made", "played", "throw_with", "weigh_with"),
}
