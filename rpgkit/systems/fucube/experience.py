"""Experience, and what it buys."""

from collections.abc import Iterator
from typing import Annotated

from rpgkit.chance import sure
from rpgkit.rules import (
    Among,
    Between,
    Invitation,
    RpgkitError,
    Ruling,
    Side,
    Term,
    Turn,
    event,
    named,
    names,
    reason,
    replacing,
    rule,
    spend,
    translate,
)
from rpgkit.systems.fucube.aura import Amount, gaining_aura, require_unsealed, shifted
from rpgkit.systems.fucube.character import Asset, Character
from rpgkit.systems.fucube.scene import Scene
from rpgkit.systems.fucube.settings import PRICE_A_POINT, REFUND_A_POINT
from rpgkit.systems.fucube.spells import School


class Purchase(Term):
    RAISE = "raise", "Améliorer un Atout ou l'Aura", "Raise an asset or Aura"
    SPELL_DIE = "spell_die", "Dé de bonus d'un sort", "A spell's bonus die"
    EASE_WEAKNESS = "ease_weakness", "Baisser une Faiblesse", "Ease a weakness"
    NEW_WEAKNESS = "new_weakness", "Ajouter une Faiblesse", "A new weakness"


@rule
def experience_price(
    purchase: Purchase = Purchase.RAISE, value: Annotated[int, Between(0, 999, usual=(0, 5))] = 1
) -> int:
    """Raising something costs {price_a_point} times its next value, and easing a weakness
    {price_a_point} times its present one. A spell's die costs {price_a_point}. A new weakness pays
    {refund_a_point} a point."""
    if purchase is Purchase.NEW_WEAKNESS:
        return -REFUND_A_POINT.value * value
    points = {Purchase.RAISE: value + 1, Purchase.SPELL_DIE: 1, Purchase.EASE_WEAKNESS: value}
    return PRICE_A_POINT.value * points[purchase]


def _tell_price(who: Character, purchase: Purchase, value: int) -> None:
    if purchase is Purchase.RAISE:
        reason(
            "A rise from {value} costs {rate} times the next value.",
            value=value,
            rate=PRICE_A_POINT.value,
            of=who,
        )
    elif purchase is Purchase.SPELL_DIE:
        reason("Each die for a written spell has the same price.", of=who)
    elif purchase is Purchase.EASE_WEAKNESS:
        reason(
            "Easing a weakness costs {rate} times its value, which was {value}.",
            value=value,
            rate=PRICE_A_POINT.value,
            of=who,
        )
    else:
        reason(
            "A weakness earns {rate} a point, for the {value:point|points} taken.",
            value=value,
            rate=REFUND_A_POINT.value,
            of=who,
        )


def _buying(who: Character, purchase: Purchase, value: int, **changes: object) -> Character:
    price = experience_price(purchase, value)
    if price > who.experience:
        raise RpgkitError(
            "This costs {price} experience, and {name} has {held}.",
            price=price,
            name=who.name,
            held=who.experience,
        )
    _tell_price(who, purchase, value)
    if price < 0:
        return _earning(who, -price).changed(veteran=True, **changes)
    left = who.experience - spend(price, "{n} experience", of=who)
    event(
        "{name} spends {n} experience, and has {left} left.", name=who, n=price, left=left, of=who
    )
    return who.changed(experience=left, veteran=True, **changes)


def _confirmed(scene: Scene, buyer: Character) -> Turn[Scene]:
    """Experience takes sessions to earn, so a slip of the finger must not spend it."""
    price = scene[buyer.name].experience - buyer.experience
    question = translate("Spend {price} of {name}'s experience?", price=price, name=buyer.name)
    after = scene.having(buyer)
    return Turn(sure(None), lambda _: after, confirm=question)


def _earning(who: Character, points: int) -> Character:
    terms = ("", who.experience), ("", points)
    held = reason("{name}'s experience comes to {total}", *terms, name=who, of=who)
    event("{name} earns {n} experience, and has {held}.", name=who, n=points, held=held, of=who)
    return who.changed(experience=held)


def _raising(who: Character, value: int, **changes: object) -> Character:
    return _buying(who, Purchase.RAISE, value, aura_not_bought=who.aura_not_bought + 1, **changes)


AURA_IS_BOUGHT = Ruling(
    "A higher asset raises the ceiling on Aura. The point must still be bought."
)


@rule(account="Experience is awarded")
def award_experience(
    scene: Scene, points: Annotated[int, Between(1, 3, usual=(1, 3))] = 2
) -> Scene:
    """At the end of a session, each character of the party earns from one to three points."""
    heroes = (who for who in scene.characters if who.allegiance is Side.PARTY and not who.minion)
    return scene.having(*(_earning(who, points) for who in heroes))


@rule(title="Note a new asset", account="{who} notes a new asset")
def note_asset(scene: Scene, who: Character, asset: str = "") -> Scene:
    """A habit that shows in play goes on the sheet at 0, ready for experience to raise it."""
    if not asset:
        raise RpgkitError("Give it a name, such as “Limping”.")
    event("{name} now has “{what}”, at {value}.", name=who, what=asset, value=0, of=who)
    return scene.having(who.changed(assets=(*who.assets, Asset(name=asset, value=0))))


@rule(
    title="Raise an asset",
    account="{who} raises {asset}",
    rulings=[
        AURA_IS_BOUGHT,
        Ruling(
            "The game master says who is no ordinary human, and may go past 3. The sheet warns."
        ),
    ],
)
def raise_asset(
    scene: Scene, who: Character, asset: Annotated[str, Among(lambda who: names(who.assets))]
) -> Turn[Scene]:
    """Raise an asset that is on the sheet, for {price_a_point} times its next value."""
    old = named(who.assets, asset)
    return _confirmed(scene, _raising(who, old.value, assets=shifted(who, "assets", asset, 1)))


@rule(
    title="Raise a school of magic",
    account="{who} raises a school of magic",
    rulings=[
        AURA_IS_BOUGHT,
        Ruling("Every school counts as noted at 0. The game master says who may learn one."),
    ],
)
def raise_school(scene: Scene, who: Character, school: School = School.NEUTRAL) -> Turn[Scene]:
    """A school of magic is an asset, and is raised at the same price."""
    level = getattr(who.magic, school)
    event("{name}'s magic ({school}) rises to {n}.", name=who, school=school, n=level + 1, of=who)
    return _confirmed(
        scene, _raising(who, level, magic=who.magic.changed(**{school.value: level + 1}))
    )


@rule(
    title="Raise the concept",
    account="{who} raises their concept",
    rulings=[
        Ruling("The rulebook lets a concept rise and gives no price. It costs as an asset does.")
    ],
)
def raise_concept(scene: Scene, who: Character) -> Turn[Scene]:
    """Raise the concept, for {price_a_point} times its next value."""
    value = who.concept_value + 1
    event("{name}'s concept rises to {n}.", name=who, n=value, of=who)
    return _confirmed(scene, _raising(who, who.concept_value, concept_value=value))


@rule(title="Raise Aura", account="{who} raises their Aura", rulings=[AURA_IS_BOUGHT])
def raise_aura(scene: Scene, who: Character) -> Turn[Scene]:
    """Raise full Aura, for {price_a_point} times its next value, up to the total of concept and
    assets."""
    require_unsealed(who)
    if who.aura_not_bought <= 0:
        raise RpgkitError(
            "Aura cannot pass concept plus assets, which is {most}.", most=who.essence
        )
    changes = {"aura_not_bought": who.aura_not_bought - 1, "aura": gaining_aura(who).aura}
    return _confirmed(scene, _buying(who, Purchase.RAISE, who.full_aura, **changes))


@rule(title="Improve a spell", account="{who} improves {spell}")
def improve_spell(
    scene: Scene, who: Character, spell: Annotated[str, Among(lambda who: names(who.grimoire))]
) -> Turn[Scene]:
    """{price_a_point} points give a written spell one more bonus die."""
    old = named(who.grimoire, spell)
    new = old.changed(bonus=old.bonus + 1)
    event("The spell is now worth {n:die|dice}.", n=new.bonus, of=who)
    grimoire = replacing(who.grimoire, spell, new)
    return _confirmed(scene, _buying(who, Purchase.SPELL_DIE, old.bonus, grimoire=grimoire))


@rule(title="Ease a weakness", account="{who} eases {weakness}")
def ease_weakness(
    scene: Scene, who: Character, weakness: Annotated[str, Among(lambda who: names(who.weaknesses))]
) -> Turn[Scene]:
    """Lower a weakness by one, for {price_a_point} times its present value."""
    value, eased = named(who.weaknesses, weakness).value, shifted(who, "weaknesses", weakness, -1)
    return _confirmed(scene, _buying(who, Purchase.EASE_WEAKNESS, value, weaknesses=eased))


@rule(
    title="Take a weakness",
    account="{who} takes a weakness",
    rulings=[Ruling("Deepening a weakness earns only for the points that are added.")],
)
def take_weakness(scene: Scene, who: Character, weakness: str = "", value: Amount = 1) -> Scene:
    """A new weakness earns {refund_a_point} experience for each of its points."""
    weaknesses = shifted(who, "weaknesses", weakness, value)
    return scene.having(_buying(who, Purchase.NEW_WEAKNESS, value, weaknesses=weaknesses))


def asset_prices(who: Character) -> str | None:
    """What someone who has experience is saving it for."""
    if not (who.experience > 0 and who.assets):
        return None
    prices = sorted({experience_price(Purchase.RAISE, asset.value) for asset in who.assets})
    if prices[1:]:
        return translate("{least} to {most} experience", least=prices[0], most=prices[-1])
    return translate("{n} experience", n=prices[0])


def advances(who: Character) -> Iterator[Invitation]:
    """Each thing that a character has the experience to buy."""

    def affords(purchase: Purchase, value: int) -> bool:
        return who.experience > 0 and experience_price(purchase, value) <= who.experience

    for asset in who.assets:
        if affords(Purchase.RAISE, asset.value):
            label = translate("Raise “{name}”", name=asset.name)
            yield raise_asset.invite(label, who=who, asset=asset.name)
    for school in who.schools:
        if affords(Purchase.RAISE, school.value):
            label = translate("Raise magic ({school})", school=School(school.name).label)
            yield raise_school.invite(label, who=who, school=school.name)
    if affords(Purchase.RAISE, who.concept_value):
        yield raise_concept.invite(who=who)
    if who.aura >= 0 and who.aura_not_bought > 0 and affords(Purchase.RAISE, who.full_aura):
        yield raise_aura.invite(who=who)
    for spell in who.grimoire:
        if affords(Purchase.SPELL_DIE, spell.bonus):
            label = translate("Improve “{name}”", name=spell.name)
            yield improve_spell.invite(label, who=who, spell=spell.name)
    for weakness in who.weaknesses:
        if affords(Purchase.EASE_WEAKNESS, weakness.value):
            label = translate("Ease “{name}”", name=weakness.name)
            yield ease_weakness.invite(label, who=who, weakness=weakness.name)
