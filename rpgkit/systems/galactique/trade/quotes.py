"""A market remembers what it has said, until the deal is closed or the party leaves."""

from rpgkit.rules import Ruling
from rpgkit.systems.galactique.scene import Deal, Quote, Scene
from rpgkit.systems.galactique.trade.prices import price_dice

SAME_PRICE = Ruling(
    "Asking again for the same goods, in a quantity that takes the same dice, gives the same "
    "price each. The haggling stands too, until the deal is closed or the party leaves."
)


def _quote(deal: Deal) -> Quote | None:
    haggling = {"per_cent": deal.per_cent, "retries": deal.retries, "firm": deal.firm}
    if lot := deal.lot:
        goods = Quote(goods=lot.goods, tech_level=lot.tech_level, selling=deal.selling)
        each = deal.price // lot.quantity
        return goods.changed(dice=price_dice(lot.quantity), each=each, **haggling)
    if item := deal.item:
        return Quote(goods=item.name, tech_level=item.tech_level).changed(**haggling)
    return None


def _is_about(quote: Quote, deal: Deal) -> bool:
    asked, fields = _quote(deal), ("goods", "tech_level", "selling", "dice")
    return asked is not None and all(getattr(quote, f) == getattr(asked, f) for f in fields)


def as_quoted(scene: Scene, deal: Deal) -> Deal | None:
    """The deal on the terms that were already given for such goods, if any were."""
    said = next((quote for quote in scene.quotes if _is_about(quote, deal)), None)
    if not said:
        return None
    price = said.each * deal.lot.quantity if deal.lot else deal.price
    return deal.changed(price=price, per_cent=said.per_cent, retries=said.retries, firm=said.firm)


def forgetting(scene: Scene, deal: Deal) -> Scene:
    return scene.changed(quotes=[quote for quote in scene.quotes if not _is_about(quote, deal)])


def quoting(scene: Scene, deal: Deal) -> Scene:
    """The scene with this deal open, and its terms remembered."""
    scene, quote = forgetting(deal.opened_in(scene), deal), _quote(deal)
    if not quote:
        return scene
    scene = scene.changed(quotes=(*scene.quotes, quote))
    # A companion's deal for the same goods is with the same trader.
    haggling = {"per_cent": deal.per_cent, "retries": deal.retries, "firm": deal.firm}
    deals = [d.changed(**haggling) if _is_about(quote, d) else d for d in scene.deals]
    return scene.changed(deals=deals)
