"""What each way of improving a test buys."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from rpgkit.chance import Chance
from rpgkit.rules import Between, Label, Percent, Report, rule, translate
from rpgkit.systems.dune.resolution import (
    MOST_BOUGHT_DICE,
    Assists,
    Difficulty,
    Helper,
    Rating,
    dice_price,
    skill_test,
)


@rule(
    title="What does it buy?",
    example={"difficulty": 2},
    upfront=["skill", "drive", "difficulty", "focus", "helper"],
)
def options(
    skill: Rating,
    drive: Rating,
    difficulty: Difficulty = 1,
    focus: bool = False,
    helper: Annotated[int, Between(1, 19, usual=(8, 16)), Label("Helper's target")] = 12,
    assists: Assists = (),
) -> Report:
    """Each extra die, Determination and a helper, side by side. Net Momentum is what the test
    makes on average, less what its dice cost."""
    test = partial(skill_test, skill, drive, difficulty, focus, assists=assists)
    return purchases(test, assists, helper)


def purchases(test_with: Callable[..., Chance[Any]], assists: Assists, helper: int = 12) -> Report:
    """The table of `options`, for any test or contest that has these helpers already."""
    choices: list[tuple[str, dict[str, Any]]] = [
        (translate("As it stands"), {}),
        *(
            (translate("Extra dice: {count}", count=count), {"extra_dice": count})
            for count in range(1, MOST_BOUGHT_DICE + 1)
        ),
        (translate("Determination"), {"determination": True}),
        (translate("A helper"), {"assists": (*assists, Helper(target=helper))}),
    ]
    base = test_with().odds("success").of(True)
    rows = []
    for name, change in choices:
        test = test_with(**change)
        success, price = test.odds("success").of(True), dice_price(change.get("extra_dice", 0))
        trouble = Percent(test.odds("complications").at_least(1))
        gain = Percent(success - base, signed=True)
        rows.append((name, Percent(success), gain, trouble, test.odds("momentum").mean() - price))
    columns = (
        "",
        translate("Success"),
        translate("Gain"),
        translate("Complication"),
        translate("Net Momentum"),
    )
    return Report("", columns, rows)
