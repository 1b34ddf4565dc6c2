import pytest

import rpgkit
from rpgkit.systems import galactique


@pytest.fixture(autouse=True)
def house_tables_again():
    yield
    for table in galactique.SYSTEM.tables:
        rpgkit.use_table(table, None)


@pytest.fixture
def plain_damage(tmp_path):
    """A damage table to reckon with by hand: class A does half the total, and each class 1 more."""
    lines = ["dice,from,to,A,B,C,D,E,F,G,H"]
    for dice in range(1, 6):
        for total in range(dice, 6 * dice + 1):
            lines.append(
                ",".join(map(str, [dice, total, total, *range(total // 2, total // 2 + 8)]))
            )
    path = tmp_path / "plain.csv"
    path.write_text("\n".join(lines))
    return path
