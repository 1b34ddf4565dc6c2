"""What a world has to sell."""

from typing import Annotated

from rpgkit.chance import Chance
from rpgkit.rules import Between, translate
from rpgkit.systems.galactique.house_tables import RESOURCES
from rpgkit.systems.galactique.resolution import total_of

Seed = Annotated[int, Between(0, 999_999_999)]


def goods_on_sale() -> dict[str, str]:
    return {row.goods: translate(row.goods) for row in RESOURCES.current().rows}


def supply_row(tech_level: int) -> Chance[int]:
    dice = (tech_level + 1) // 2
    return total_of(dice) + (3 - dice)
