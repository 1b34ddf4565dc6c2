"""What each way of improving a test buys."""

from typing import Annotated, Any

from rpgkit.rules import Between, Label, Percent, Report, rule, translate
from rpgkit.systems.dune.resolution import (
    MOST_BOUGHT_DICE,
    Difficulty,
    Rating,
    dice_price,
    skill_test,
)


@rule(title="What does it buy?", example={"difficulty": 2})
def options(
    skill: Rating,
    drive: Rating,
    difficulty: Difficulty = 1,
    focus: bool = False,
    helper: Annotated[int, Between(1, 19, usual=(8, 16)), Label("Helper's target")] = 12,
) -> Report:
    """Each extra die, Determination and a helper, side by side. Net Momentum is what the test
    makes on average, less what its dice cost."""
    choices: list[tuple[str, dict[str, Any]]] = [
        (translate("As it stands"), {}),
        *(
            (translate("Extra dice: {count}", count=count), {"extra_dice": count})
            for count in range(1, MOST_BOUGHT_DICE + 1)
        ),
        (translate("Determination"), {"determination": True}),
        (translate("A helper"), {"assists": [helper]}),
    ]
    base = skill_test(skill, drive, difficulty, focus).odds("success").of(True)
    rows = []
    for name, change in choices:
        test = skill_test(skill, drive, difficulty, focus, **change)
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
