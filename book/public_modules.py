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
