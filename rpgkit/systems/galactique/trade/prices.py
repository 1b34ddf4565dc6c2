"""Markets, prices, haggling, taxes and bribes."""

from fractions import Fraction
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance
from rpgkit.rules import (
    Among,
    Between,
    Label,
    Report,
    Ruling,
    phrase,
    reason,
    rule,
    translate,
)
from rpgkit.systems.galactique.gear import Quantity
from rpgkit.systems.galactique.house_tables import RESOURCES, ResourceRow, house_note
from rpgkit.systems.galactique.resolution import (
    AVERAGES,
    FOR_THE_GRADE,
    INEXPERIENCE,
    ON_THE_DIE,
    Characteristic,
    Count,
    Difficulty,
    Grade,
    Level,
    Precision,
    Score,
    TechLevel,
    average,
    skill_test,
    then_a_die,
    total_of,
)
from rpgkit.systems.galactique.settings import TAX_RATE
from rpgkit.systems.galactique.terms import Regime
from rpgkit.systems.galactique.world_building.civilisations import REGIMES
from rpgkit.systems.galactique.world_building.resources import Seed, goods_on_sale, supply_row

RETRIES = phrase("{n} for earlier tries")
DEMAND_MODIFIER = {1: 6, 2: 6, 3: 0, 4: 0, 5: -6, 6: -6}


Goods = Annotated[str, Among(goods_on_sale)]
Percentage = Annotated[int, Between(0, 100, usual=(0, 20))]
Valuation = Annotated[int | None, Between(0, 20), Label("Valuation level, if any")]
Days = Annotated[int, Between(1, 100_000)]


class Wares(NamedTuple):
    goods: str
    base_price: int | None
    house_table: bool = False


class Haggled(NamedTuple):
    success: bool
    per_cent: int


class Price(NamedTuple):
    credits: int
    house_table: bool = False


class Tax(NamedTuple):
    credits: Fraction
    house_table: bool = False


class Customs(NamedTuple):
    caught: bool
    credits: Fraction
    days_in_prison: int
    house_table: bool = False


class Bribed(NamedTuple):
    success: bool
    credits: int


def _wares(rows: Chance[int], wanted: bool) -> Chance[Wares]:
    table = RESOURCES.current()

    def read(total: int) -> Wares:
        reason(
            "The dice give row {row} for what is in demand."
            if wanted
            else "The dice give row {row} for what is on sale.",
            row=total,
            of=(),
        )
        if not 3 <= total <= 18:
            beyond = translate("Information") if total < 3 else translate("Gadgets")
            return Wares(beyond, None)
        row = table.read(total)
        return Wares(translate(row.goods), row.base_price)

    return rows.map(read)


def _row_of(goods: str) -> ResourceRow:
    rows = {row.goods: row for row in reversed(RESOURCES.current().rows)}
    return rows[goods]


def price_dice(quantity: int) -> int:
    return 1 if quantity >= 100 else 2 if quantity >= 10 else 3


def _lot(goods: str, tech_level: int, gap: int, quantity: int, per_cent: int) -> Chance[Price]:
    base, dice = _row_of(goods).base_price, price_dice(quantity)
    reason(
        "A quantity of {quantity} is priced on {dice:die|dice}.",
        quantity=quantity,
        dice=dice,
        of=(),
    )
    reason(
        "The base price is {base}, and the goods are of tech level {level}.",
        base=base,
        level=tech_level,
        of=(),
    )
    if gap > 1:
        reason("This world is {gap} tech levels away, which multiplies the price.", gap=gap, of=())

    def priced(total: int) -> Price:
        each = base * tech_level * gap * total
        reason(
            "The roll is {total}, so each is worth {base} × {level} × {gap} × {total} = {each}."
            if gap > 1
            else "The roll is {total}, so each is worth {base} × {level} × {total} = {each}.",
            total=total,
            base=base,
            level=tech_level,
            gap=gap,
            each=each,
            of=(),
        )
        return Price(each * quantity * (100 + per_cent) // 100)

    return total_of(dice).map(priced)


@rule(chart="goods", rulings=[RESOURCES.stand_in])
def supply(tech_level: TechLevel = 4) -> Chance[Wares]:
    """What a world has to sell: a die plus 2 at tech levels 1 and 2, two dice plus 1 at 3 and 4,
    and three dice at 5 and 6."""
    return _wares(supply_row(tech_level), wanted=False)


@rule(chart="goods", rulings=[RESOURCES.stand_in])
def demand(tech_level: TechLevel = 4) -> Chance[Wares]:
    """What a world wants: three dice, plus 6 at tech levels 1 and 2, and less 6 at 5 and 6. Under
    3 it wants information, and over 18 gadgets."""
    return _wares(total_of(3) + DEMAND_MODIFIER[tech_level], wanted=True)


@rule(rulings=[Ruling("Each level of Valuation gives one more roll.")])
def market_rolls(tech_level: TechLevel, valuation: Valuation = None) -> int:
    """A merchant rolls once a tech level, more with Valuation, and two times fewer without it."""
    return max(tech_level + (-2 if valuation is None else valuation), 0)


@rule(
    rulings=[RESOURCES.stand_in],
    example={"tech_level": 4, "valuation": 1},
    summary_of=["survey_market", "ask_price"],
)
def market(tech_level: TechLevel, valuation: Valuation = None, seed: Seed = 1) -> Report:
    """All that a merchant finds on sale and in demand. The same seed gives the same market."""
    rows = []
    for number in range(market_rolls(tech_level, valuation)):
        sold = supply(tech_level).roll(seed=f"{seed}/supply/{number}").outcome
        wanted = demand(tech_level).roll(seed=f"{seed}/demand/{number}").outcome
        rows.append((sold.goods, sold.base_price, wanted.goods, wanted.base_price))
    price = translate("Base price")
    columns = translate("On sale"), price, translate("In demand"), price
    return Report("", columns, rows, house_note(RESOURCES))


@rule(rulings=[AVERAGES, INEXPERIENCE])
def mechanical_quality(
    charm: Score,
    will: Score,
    valuation: Annotated[Level, Label("Valuation level")] = 0,
    repair: Annotated[Level, Label("Repair level")] = 0,
) -> int:
    """A buyer's Charm plus Valuation, averaged with their Will plus the fitting repair skill, is
    the quality of what they buy."""
    return max(average(charm + valuation, will + repair), 0)


@rule(
    headline="success",
    chart="per_cent",
    rulings=[Ruling("The test uses Charm, and a success never makes the price worse.")],
    upfront=["grade", "against"],
)
def haggle(
    charm: Score,
    level: Level,
    grade: Grade = 0,
    against: Annotated[Score, Label("The lot's tech level, or the item's quality")] = 4,
    retries: Annotated[int, Between(0, 20, usual=(0, 3))] = 0,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Haggled]:
    """A success moves the price by a die, plus the merchant's grade and Charm, less the lot's tech
    level or the item's quality, in per cent. Each new try costs a point of Charm."""
    test = skill_test(charm, level, difficulty, precision, -retries)

    def haggled(face: int) -> Haggled:
        per_cent = reason(
            "The price moves by {total} %",
            (ON_THE_DIE, face),
            (FOR_THE_GRADE, grade),
            (Characteristic.CHARM, charm),
            (RETRIES, -retries),
            (phrase("{n} for the tech level or the quality"), -against),
            at_least=0,
        )
        return Haggled(True, per_cent)

    return then_a_die(test, haggled, Haggled(False, 0))


@rule(rulings=[RESOURCES.stand_in, Ruling("A price rounds down to a whole credit.")])
def purchase(
    goods: Goods, tech_level: TechLevel = 3, quantity: Quantity = 10, discount: Percentage = 0
) -> Chance[Price]:
    """Each item costs its base price, times its tech level, times three dice: or two dice from 10
    items, and one from 100."""
    return _lot(goods, tech_level, 1, quantity, -discount)


@rule(
    rulings=[
        RESOURCES.stand_in,
        Ruling("The gap between tech levels counts either way, and as 1 when there is none."),
    ]
)
def sale(
    goods: Goods,
    tech_level: TechLevel = 3,
    world_tech_level: TechLevel = 5,
    quantity: Quantity = 10,
    profit: Percentage = 0,
) -> Chance[Price]:
    """Work out the price as for a purchase, then multiply it by the gap between the tech levels
    of the goods and of the world."""
    return _lot(goods, tech_level, max(abs(tech_level - world_tech_level), 1), quantity, profit)


@rule(rulings=[RESOURCES.stand_in])
def export_tax(goods: Goods, quantity: Quantity = 10) -> Tax:
    """The Empire takes {tax_rate} % of the base price of all exports but food."""
    row = _row_of(goods)
    if not row.taxed:
        reason("There is no export tax on these goods: {goods}.", goods=phrase(goods))
        return Tax(Fraction(0))
    rate = TAX_RATE.value
    tax = Fraction(rate, 100) * row.base_price * quantity
    reason(
        "The export tax is {rate} % of {quantity} × {base}, which is {tax}.",
        rate=rate,
        quantity=quantity,
        base=row.base_price,
        tax=tax,
    )
    return Tax(tax)


@rule(headline="caught", mishap=True, rulings=[RESOURCES.stand_in], upfront=["quantity", "weapons"])
def smuggle(
    characteristic: Score,
    level: Level,
    goods: Goods,
    quantity: Quantity = 10,
    weapons: Annotated[Count, Label("Hidden weapons")] = 0,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Customs]:
    """A test of Disguise slips a cargo past the tax. A failure doubles the tax, and each weapon
    found is seized and costs a day in prison."""
    tax = export_tax(goods, quantity).credits
    through, caught = Customs(False, Fraction(0), 0), Customs(True, 2 * tax, weapons)
    test = skill_test(characteristic, level, difficulty, precision)
    return test.map(lambda result: through if result.success else caught)


@rule(
    chart="credits", headline="success", rulings=[REGIMES], upfront=["tech_level", "regime", "days"]
)
def bribe(
    characteristic: Score,
    level: Level,
    grade: Grade = 0,
    their_grade: Grade = 0,
    tech_level: TechLevel = 4,
    regime: Regime = Regime.BUREAUCRACY,
    days: Annotated[Days, Label("Days saved")] = 1,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Bribed]:
    """After a success, the price is a die, less the merchant's grade, plus the official's (1 at
    least), times the tech level, the regime's level and the days saved."""
    test = skill_test(characteristic, level, difficulty, precision)

    def asked(face: int) -> Bribed:
        terms = (
            (ON_THE_DIE, face),
            (FOR_THE_GRADE, -grade),
            (phrase("{n} for the official's grade"), their_grade),
        )
        greed = reason("The official's greed is {total}", *terms, at_least=1, of=())
        credits = greed * tech_level * regime.level * days
        reason(
            "Times tech level {level}, regime {regime} and {days:day|days}, that is "
            "{credits:credit|credits}.",
            level=tech_level,
            regime=regime.level,
            days=days,
            credits=credits,
            of=(),
            rests_on=REGIMES,
        )
        return Bribed(True, credits)

    return then_a_die(test, asked, Bribed(False, 0))
