"""The moves of a market: finding goods, naming a price, haggling, bribing and paying."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, NamedTuple

from rpgkit.chance import Chance, Roll, sure, together
from rpgkit.rules import (
    Among,
    Between,
    Default,
    EvenIfOut,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    event,
    phrase,
    reason,
    rule,
    translate,
)
from rpgkit.systems.galactique.character import Character, paying
from rpgkit.systems.galactique.equipment.repairs import repair_level, require_new_item
from rpgkit.systems.galactique.gear import Credits, Item, Lot, Quantity
from rpgkit.systems.galactique.house_tables import RESOURCES
from rpgkit.systems.galactique.owners import GAME_MASTERS, SetDifficulty
from rpgkit.systems.galactique.resolution import (
    AVERAGES,
    INEXPERIENCE,
    Difficulty,
    Grade,
    Precision,
    TechLevel,
)
from rpgkit.systems.galactique.scene import Deal, Scene, Visit
from rpgkit.systems.galactique.terms import Guild, Skill
from rpgkit.systems.galactique.thresholds import (
    needs,
    rated,
)
from rpgkit.systems.galactique.trade.prices import (
    RETRIES,
    Bribed,
    Days,
    Haggled,
    Price,
    bribe,
    demand,
    haggle,
    market_rolls,
    mechanical_quality,
    purchase,
    sale,
    supply,
)
from rpgkit.systems.galactique.trade.quotes import SAME_PRICE, as_quoted, forgetting, quoting
from rpgkit.systems.galactique.turns import Alert, Trader, in_prison
from rpgkit.systems.galactique.world_building.civilisations import REGIMES
from rpgkit.systems.galactique.world_building.resources import goods_on_sale
from rpgkit.systems.galactique.world_building.worlds import World

MERCHANT = {"who": "Oriane Velt"}
PRICE_RULINGS = [
    RESOURCES.stand_in,
    Ruling("What a world sells is of its own tech level. A price rounds down to a whole credit."),
]


class Survey(NamedTuple):
    on_sale: str
    in_demand: str
    house_table: bool = False


def in_port(scene: Scene) -> tuple[World, Visit]:
    """The world that the party is on, if there is anyone on it to deal with."""
    if not (scene.world and scene.visit):
        raise RpgkitError("The party is on no world. Chart a sector, then travel to one.")
    if not scene.world.civilised:
        raise RpgkitError("There is nobody to deal with on {world}.", world=scene.world.name)
    return scene.world, scene.visit


def lot_label(lot: Lot) -> str:
    return translate(
        "{quantity} × {goods}, tech level {level}",
        quantity=lot.quantity,
        goods=translate(lot.goods),
        level=lot.tech_level,
    )


def lot_words(lot: Lot) -> Any:
    return phrase("{quantity} × {goods}", quantity=lot.quantity, goods=phrase(lot.goods))


def _named(scene: Scene, deal: Deal) -> Scene:
    """The scene once a price is named, or has moved."""
    if not deal.lot:
        event("The price is {count:credit|credits}.", count=deal.credits)
    else:
        event(
            "The buyer offers {count:credit|credits} for {lot}."
            if deal.selling
            else "The seller asks {count:credit|credits} for {lot}.",
            count=deal.credits,
            lot=lot_words(deal.lot),
        )
    return quoting(scene, deal)


def _on_sale(scene: Scene) -> dict[str, str]:
    priced = goods_on_sale()
    found = scene.visit.on_sale if scene.visit else ()
    return {goods: priced[goods] for goods in found if goods in priced}


OpenDeal = Annotated[Deal, Label("Who")]
OwnLot = Annotated[
    int, Among(lambda who: {number: lot_label(lot) for number, lot in enumerate(who.cargo, 1)})
]


def surveys_left(scene: Scene, who: Character) -> int:
    """How many more rolls this merchant has on the market of the party's world."""
    if not (scene.world and scene.visit and scene.world.civilised):
        return 0
    level = who.levels.get(Skill.VALUATION, -1)
    rolls = market_rolls(scene.world.tech_level, level if level >= 0 else None)
    return max(rolls - len(scene.visit.in_demand), 0)


@rule(
    title="Look round the market",
    account="{who} looks round the market",
    example=MERCHANT,
    rulings=[
        RESOURCES.stand_in,
        Ruling(
            "The first goods found are those of the world's card, and later ones are rolled. The "
            "party shares its rolls for one visit."
        ),
    ],
)
def survey_market(scene: Scene, who: Trader) -> Turn[Scene]:
    """Find one thing on sale and one in demand. A merchant has a roll for each tech level, more
    with Valuation, and two fewer without."""
    scene = scene.unfocused(who.name)
    world, visit = in_port(scene)
    if not (left := surveys_left(scene, who)):
        raise RpgkitError("{name} finds nothing more on this market.", name=who.name)
    unseen = world.resources[len(visit.on_sale) : world.tech_level]
    level = world.tech_level
    sold = sure(translate(unseen[0])) if unseen else supply(level).map(lambda found: found.goods)
    both = together(sold, demand(level).map(lambda found: found.goods))
    # The scene keeps the table's own words, so that a game reads in either language.
    words = {label: goods for goods, label in goods_on_sale().items()}
    words |= {translate("Information"): "Information", translate("Gadgets"): "Gadgets"}

    def apply(roll: Roll[Survey]) -> Scene:
        sale, wanted = (words.get(said, said) for said in roll.outcome[:2])
        found = visit.changed(on_sale=(*visit.on_sale, sale), in_demand=(*visit.in_demand, wanted))
        event(
            "{name} finds {sold} on sale, and a demand for {wanted}.",
            name=who,
            sold=phrase(sale),
            wanted=phrase(wanted),
        )
        return scene.changed(visit=found)

    reason("{name} has {count:roll|rolls} left on this market.", name=who, count=left, of=who)
    if unseen:
        reason("What is on sale comes from the world's card.", of=())
    return Turn(both.map(lambda got: Survey(got[0], got[1])), apply)


def _pricing(scene: Scene, deal: Deal, price: Callable[[], Chance[Price]]) -> Turn[Scene]:
    if said := as_quoted(scene, deal):
        reason("This price was named already, and it stands.", of=(), rests_on=SAME_PRICE)
        return Turn(
            sure(Price(said.price, RESOURCES.current().house)), lambda _: _named(scene, said)
        )
    return Turn(price(), lambda roll: _named(scene, deal.changed(price=roll.outcome.credits)))


def _dealer(scene: Scene, deal: Deal) -> Character:
    """Whose deal it is. From prison, one can only pay a bribe."""
    who: Character = scene[deal.who]
    if (deal.lot or deal.item) and (refusal := in_prison(who)):
        raise RpgkitError("{reason}", reason=refusal)
    return who


def _nothing_found(scene: Scene) -> str:
    if _on_sale(scene):
        return ""
    return translate("No goods have been found yet. Land on a world, and look round its market.")


def require_listed(lot: Lot) -> None:
    if lot.goods not in goods_on_sale():
        raise RpgkitError(
            "{goods} is not on the table of resources, so it has no price.", goods=lot.goods
        )


@rule(
    title="Ask a price",
    account="{who} asks the price of {goods}",
    example=MERCHANT,
    rulings=[*PRICE_RULINGS, SAME_PRICE],
)
def ask_price(
    scene: Scene,
    who: Annotated[Trader, Unless(_nothing_found)],
    goods: Annotated[str, Among(_on_sale)],
    quantity: Quantity = 10,
) -> Turn[Scene]:
    """Roll the price of a lot that is on sale here. Then haggle, or close the deal."""
    level = in_port(scene)[0].tech_level
    lot = Lot(goods=goods, tech_level=level, quantity=quantity)
    return _pricing(scene, Deal(who=who.name, lot=lot), partial(purchase, goods, level, quantity))


@rule(
    title="Offer a lot",
    account="{who} offers {lot} for sale",
    example=MERCHANT,
    rulings=[*sale.rulings, SAME_PRICE],
)
def offer_lot(
    scene: Scene,
    who: Trader,
    lot: OwnLot,
    quantity: Annotated[int | None, Between(1, 1_000_000), Label("Quantity, if not all")] = None,
) -> Turn[Scene]:
    """Roll what this world gives for some of the cargo. Then haggle, or close the deal."""
    (world, visit), carried = in_port(scene), who.cargo[lot - 1]
    offered = carried.changed(quantity=quantity or carried.quantity)
    require_listed(offered)
    _unloaded(who, offered)
    price = partial(sale, offered.goods, offered.tech_level, world.tech_level, offered.quantity)
    if offered.goods in visit.in_demand:
        text = translate("Goods in demand bear a local tax, at a rate that you set.")
    else:
        text = translate("These goods are not known to be in demand here. Is there a buyer?")
    deal = Deal(who=who.name, lot=offered, selling=True)
    return replace(_pricing(scene, deal, price), reminders=[Reminder(text)])


@rule(
    title="Shop for an item",
    account="{who} picks out {name}",
    example=MERCHANT | {"name": "Radio", "price": 200},
    rulings=[
        AVERAGES,
        INEXPERIENCE,
        Ruling("The game master says what is to be had, even above the world's tech level."),
    ],
)
def shop(
    scene: Scene,
    who: Trader,
    name: str,
    price: Annotated[Credits, GAME_MASTERS],
    tech_level: TechLevel = 4,
) -> Scene:
    """Pick out an item for personal use, at its listed price. The buyer's sheet sets its
    mechanical quality. Then haggle, or close the deal."""
    require_new_item(who, name)
    skills = who.level(Skill.VALUATION), repair_level(who, tech_level)
    quality = min(mechanical_quality(who.score("charm"), who.score("will"), *skills), 60)
    item = Item(name=name, tech_level=tech_level, quality=quality, price=price)
    deal = Deal(who=who.name, price=price, item=item)
    reason(
        "Its quality is {quality}: the average of Charm plus Valuation, and of Will plus the "
        "repair skill.",
        quality=quality,
        of=who,
        rests_on=AVERAGES,
    )
    return _named(scene, as_quoted(scene, deal) or deal)


@rule(
    title="Offer a bribe",
    account="{who} offers a bribe",
    headline="success",
    example=MERCHANT,
    rulings=[
        REGIMES,
        INEXPERIENCE,
        Ruling(
            "Each offer is made to another official, if the game master allows one. One who has "
            "refused, or named a price, does not change their mind."
        ),
    ],
)
def offer_bribe(
    scene: Scene,
    who: Alert,
    their_grade: Annotated[Grade, GAME_MASTERS] = 0,
    days: Annotated[
        Days, Label("Days saved"), Default(lambda who: who.days_in_prison or 1), GAME_MASTERS
    ] = 1,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Turn[Scene]:
    """Test Bribery on Charm. On a success the official names a price, which closing the deal
    pays."""
    scene = scene.unfocused(who.name)
    world = in_port(scene)[0]
    skill = *rated(scene, who, "charm", Skill.BRIBERY), who.grade_as(Guild.MERCHANT)
    test = bribe(*skill, their_grade, world.tech_level, world.regime, days, difficulty, precision)

    def apply(roll: Roll[Bribed]) -> Scene:
        deal = Deal(who=who.name, price=roll.outcome.credits, firm=True)
        if roll.outcome.success:
            return _named(scene, deal)
        event("The official will not be bought.")
        return scene

    risk = Reminder(translate("An official who refuses a bribe may bring charges."))
    return Turn(test, apply, reminders=[risk])


@rule(
    title="Haggle over the price",
    headline="success",
    account="{deal} haggles",
    rulings=[
        *haggle.rulings,
        Ruling("A new try replaces the last. A failure goes back to the first price, for good."),
    ],
)
def bargain(
    scene: Scene,
    deal: OpenDeal,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Turn[Scene]:
    """Test the sheet's Haggling on the price that was just named."""
    scene = scene.unfocused(deal.who)
    who = _dealer(scene, deal)
    if deal.firm:
        raise RpgkitError("The price is firm.")
    against = deal.lot.tech_level if deal.lot else deal.item.quality if deal.item else 0
    charm, total = (
        who.score("charm"),
        needs(scene, who, "charm", Skill.HAGGLING, (RETRIES, -deal.retries)),
    )
    # The check takes the tries off Charm itself, since they lessen the discount too.
    skill = charm, total - charm + deal.retries, who.grade_as(Guild.MERCHANT)

    def apply(roll: Roll[Haggled]) -> Scene:
        success, per_cent = roll.outcome
        tried = deal.changed(per_cent=per_cent, retries=deal.retries + 1, firm=not success)
        if not success:
            event("The first price stands, and is now firm.")
        return _named(scene, tried)

    test = haggle(*skill, against, deal.retries, difficulty, precision)
    return Turn(test, apply)


def _unloaded(who: Character, sold: Lot) -> list[Lot]:
    """Their cargo, less these goods."""
    for number, lot in enumerate(who.cargo):
        if lot.changed(quantity=sold.quantity) == sold and lot.quantity >= sold.quantity:
            left = lot.quantity - sold.quantity
            rest = [lot.changed(quantity=left)] if left else []
            return [*who.cargo[:number], *rest, *who.cargo[number + 1 :]]
    raise RpgkitError("{name} does not carry {lot}.", name=who.name, lot=lot_label(sold))


def _tell_purchase(who: Character, what: Any, deal: Deal) -> None:
    event("{name} buys {what} for {count:credit|credits}.", name=who, what=what, count=deal.credits)


@rule(title="Close the deal", account="{deal} closes the deal")
def close_deal(scene: Scene, deal: OpenDeal) -> Scene:
    """The credits and the goods change hands. What a sale brings pays off any debt first."""
    who = _dealer(scene, deal)
    if deal.lot and deal.selling:
        repaid = min(who.debt, deal.credits)
        terms = ("", who.credits), ("", deal.credits), (phrase("{n} of debt"), -repaid)
        credits = reason("{name} now has {total:credit|credits}", *terms, name=who, of=who)
        event(
            "{name} sells {what} for {count:credit|credits}.",
            name=who,
            what=lot_words(deal.lot),
            count=deal.credits,
        )
        if repaid:
            event("{name} pays off {count:credit|credits} of debt.", name=who, count=repaid, of=who)
        who = who.changed(cargo=_unloaded(who, deal.lot), credits=credits, debt=who.debt - repaid)
    elif deal.lot:
        _tell_purchase(who, lot_words(deal.lot), deal)
        who = paying(who, deal.credits).changed(cargo=(*who.cargo, deal.lot))
    elif deal.item:
        _tell_purchase(who, deal.item.name, deal)
        who = paying(who, deal.credits).changed(items=(*who.items, deal.item))
    else:
        event("{name} pays {count:credit|credits}.", name=who, count=deal.credits)
        who = paying(who, deal.credits)
    return forgetting(deal.closed_in(scene.having(who)), deal)


@rule(title="Walk away", account="{deal} walks away")
def walk_away(scene: Scene, deal: Annotated[OpenDeal, EvenIfOut()]) -> Scene:
    """Leave the price that was named."""
    return deal.closed_in(scene)
