"""The moves of leaving a world: the export tax, smuggling and travel."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from rpgkit.chance import Roll, sure
from rpgkit.rules import (
    DAY,
    Between,
    Declining,
    EvenIfOut,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Side,
    TimeSpan,
    Turn,
    Unless,
    event,
    names,
    phrase,
    reason,
    rule,
    told_of,
    translate,
)
from rpgkit.systems.galactique.ageing import APART, LEISURE, duration, worst_damage
from rpgkit.systems.galactique.character import Character, paying
from rpgkit.systems.galactique.combat.healing import all_resting, risk_infection
from rpgkit.systems.galactique.exploring import Destination
from rpgkit.systems.galactique.gear import Duty, Lot
from rpgkit.systems.galactique.house_tables import ATMOSPHERE, RESOURCES
from rpgkit.systems.galactique.owners import GAME_MASTERS, SetCharacteristic, SetDifficulty
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Characteristic, Difficulty, Precision
from rpgkit.systems.galactique.scene import Scene, Visit
from rpgkit.systems.galactique.talents import study_language
from rpgkit.systems.galactique.terms import Skill
from rpgkit.systems.galactique.thresholds import (
    rated,
)
from rpgkit.systems.galactique.trade.dealing import MERCHANT, OwnLot, require_listed
from rpgkit.systems.galactique.trade.prices import Customs, export_tax, smuggle
from rpgkit.systems.galactique.turns import Anyone, Trader, at_large, dead
from rpgkit.systems.galactique.world_building.civilisations import (
    Port,
    armament,
    local_law,
    port,
)
from rpgkit.systems.galactique.world_building.planets import air
from rpgkit.systems.galactique.world_building.resources import goods_on_sale
from rpgkit.systems.galactique.world_building.worlds import World

WEAPONS_FOR_SALE = "Weapons"

TAXED_ONCE = Ruling(
    "A lot is taxed once, when it first leaves a world, and the tax rounds down. A smuggler who "
    "cannot pay the doubled tax owes the rest. A disguise serves for one departure."
)
LEFT_BEHIND = Ruling(
    "Whoever stays behind lives through the days of the voyage, and then waits on the bench. A "
    "doctor tends only those who are with them."
)


class Voyage(NamedTuple):
    tax: int
    house_table: bool = False


def _tax_on(lot: Lot) -> int:
    """Goods that the table does not list have no base price to tax."""
    taxed = lot.duty is Duty.OWED and lot.goods in goods_on_sale()
    return int(export_tax(lot.goods, lot.quantity).credits) if taxed else 0


def _travellers(scene: Scene) -> list[Character]:
    party = (who for who in scene.characters if who.allegiance is Side.PARTY and not dead(who))
    return sorted(party, key=lambda who: who.name)


def _cannot_stay(scene: Scene, person: Character) -> str:
    if not scene.world:
        return translate("The party is on no world yet, so nobody can stay behind.")
    if person.allegiance is not Side.PARTY:
        return translate("{name} is not of the party.", name=person.name)
    return dead(person)


Staying = Annotated[
    tuple[str, ...],
    Declining("Does {name} come along?", yes="I come", no="I stay"),
    Unless(_cannot_stay),
    EvenIfOut(),
    Label("Staying behind"),
]


def _unmovable(who: Character) -> bool:
    worst = worst_damage(who)
    healed = worst - who.damage
    return 3 * worst >= 2 * who.resistance and healed < min(who.characteristics.endurance, worst)


def _cleared(who: Character, bound_for: World) -> Character:
    """A traveller once their cargo is through customs. They are native no longer."""
    for lot in who.cargo:
        declared_arms = lot.goods == WEAPONS_FOR_SALE and lot.duty is not Duty.HIDDEN
        if declared_arms and 0 < bound_for.civilised < lot.tech_level:
            raise RpgkitError(
                "Weapons may not go to a world of a lower tech level. {name} must hide or sell "
                "them.",
                name=who.name,
            )
    cargo = [
        lot.changed(duty=Duty.OWED if lot.duty is Duty.HIDDEN else Duty.PAID) for lot in who.cargo
    ]
    with told_of(who):
        tax = sum(map(_tax_on, who.cargo))
    if tax:
        event("{name} pays {count:credit|credits} of export tax.", name=who, count=tax, of=who)
    return paying(who, tax).changed(cargo=cargo, native=False)


def _formalities(scene: Scene, world: World, party: list[Character]) -> Iterator[Reminder]:
    """What the game master may want to raise on arrival."""
    if scene.world and scene.sector:
        ends = [{one.name, other.name} for one, other in scene.sector.routes]
        if {scene.world.name, world.name} not in ends:
            yield Reminder(translate("No direct route links these two worlds."))
        for who in filter(_unmovable, party):
            text = translate("{name} has lesions, and should not be moved yet.", name=who.name)
            yield Reminder(text, risk_infection.invite(who=who.name))
    found = air(world.planet.atmosphere)
    yield Reminder(
        translate("Air: {air}. {precaution}.", air=found.air.lower(), precaution=found.precaution)
    )
    if not world.civilised:
        return
    if world.has_aliens:
        text = translate("To trade or argue here, learn the language or bring an interpreter.")
        linguist = max(party, key=lambda c: c.level(Skill.LANGUAGES), default=None)
        lessons = linguist and study_language.invite(who=linguist.name, regime=world.regime)
        yield Reminder(text, lessons or None)
    if port(world.tech_level) is Port.BY_PERMIT:
        yield Reminder(translate("Landing here takes a permit."))
    legal = armament(world.tech_level, world.attitude).civilians
    if armed := [c.name for c in party if c.weapon.tech_level > legal]:
        yield Reminder(
            translate(
                "Local law forbids the weapons of {names}. The penalty: {penalty}.",
                names=", ".join(armed),
                penalty=local_law(world.attitude).label.lower(),
            )
        )


@rule(
    account="The party travels to {world}",
    rulings=[RESOURCES.stand_in, ATMOSPHERE.stand_in, TAXED_ONCE, LEISURE, APART, LEFT_BEHIND],
)
def travel(
    scene: Scene,
    world: Destination,
    days: Annotated[int, Between(0, 10_000, usual=(0, 14)), TimeSpan(), GAME_MASTERS] = 0,
    staying: Staying = (),
) -> Turn[Scene]:
    """Take the party to a world of the sector. Each pays the export tax on their cargo as they
    leave, and the new world's gravity and market apply. Whoever stays behind goes to the bench."""
    if not scene.sector or (scene.world and scene.world.name == world):
        raise RpgkitError("The party is already on {world}.", world=world)
    bound_for = scene.sector[world]
    party = [who for who in _travellers(scene) if who.name not in staying]
    left = [scene[name] for name in dict.fromkeys(staying)]
    if left and not party:
        raise RpgkitError(
            "Nobody is left to go to {world}. Someone must go, or the game master must call the "
            "voyage off.",
            world=world,
        )
    leaving = party if scene.world else []
    for who in leaving:
        if who.days_in_prison:
            raise RpgkitError(
                "{name} is in prison. Free them first, or name them under “Staying behind”.",
                name=who.name,
            )
    after = scene.having(*(_cleared(who, bound_for) for who in leaving))
    tax = sum(who.credits - after[who.name].credits for who in leaving)
    if days:
        reason(
            "The voyage counts as {time} of rest.",
            time=duration(days * DAY),
            of=(),
            rests_on=LEISURE,
        )
    after = all_resting(after.calmed() if scene.world else after, days * DAY, apart=staying)
    after = after.changed(visit=Visit(world=world), deals=(), quotes=())
    gravity = bound_for.planet.gravity
    reason(
        "A world of size {size} pulls at {gravity} g, which divides a visitor's Strength.",
        size=bound_for.size,
        gravity=gravity,
        of=(),
    )
    if days:
        event("They land on {world} after {time}.", world=world, time=duration(days * DAY))
    else:
        event("They land on {world}.", world=world)
    reminders = [*_formalities(scene, bound_for, party)]
    if left and scene.world:
        for who in left:
            event("{name} stays on {world}.", name=who, world=scene.world.name)
        text = translate(
            "Time stands still on the bench. Bring {names} back when the party meets them again.",
            names=", ".join(names(left)),
        )
        reminders.append(Reminder(text))
    return Turn(
        sure(Voyage(tax, RESOURCES.current().house) if tax else None),
        lambda _: after,
        reminders=reminders,
        benched=[after[who.name] for who in left],
    )


@rule(
    title="Smuggle a lot",
    account="{who} risks being caught smuggling {lot}",
    headline="caught",
    mishap=True,
    example=MERCHANT,
    rulings=[RESOURCES.stand_in, TAXED_ONCE, INEXPERIENCE],
    upfront=["difficulty", "materials"],
)
def hide_lot(
    scene: Scene,
    who: Trader,
    lot: OwnLot,
    characteristic: SetCharacteristic = Characteristic.INTELLIGENCE,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
    materials: Annotated[
        int, Between(-2, 0, usual=(-2, 0)), Label("Poor materials"), GAME_MASTERS
    ] = 0,
) -> Turn[Scene]:
    """Test Disguise before leaving. A hidden lot pays no tax. One that is found pays double, and
    weapons are seized, at a day in prison each."""
    scene = scene.unfocused(who.name)
    carried = who.cargo[lot - 1]
    require_listed(carried)
    arms = carried.quantity if carried.goods == WEAPONS_FOR_SALE else 0
    if carried.duty is Duty.HIDDEN or (carried.duty is Duty.PAID and not arms):
        raise RpgkitError("This lot is already through customs.")
    skill = rated(
        scene, who, characteristic, Skill.DISGUISE, (phrase("{n} for poor materials"), materials)
    )
    test = smuggle(*skill, carried.goods, carried.quantity, arms, difficulty, precision)
    reason("If it is found, that tax is doubled and taken at once.", of=(), rests_on=TAXED_ONCE)
    if arms:
        reason("Weapons are also seized, at a day in prison each.", of=())

    def apply(roll: Roll[Customs]) -> Scene:
        caught, fine = roll.outcome.caught, int(roll.outcome.credits)
        kept = (
            [] if caught and arms else [carried.changed(duty=Duty.PAID if caught else Duty.HIDDEN)]
        )
        paid = min(fine, who.credits)
        if caught:
            event(
                "Customs find it, and fine {name} {count:credit|credits}.",
                name=who,
                count=fine,
                of=who,
            )
        else:
            event("The lot slips past customs.", of=who)
        if fine > paid:
            event("{name} still owes {count:credit|credits}.", name=who, count=fine - paid, of=who)
        if days := roll.outcome.days_in_prison:
            event(
                "The weapons are seized, and {name} gets {count:day|days} in prison.",
                name=who,
                count=days,
            )
        smuggler = who.changed(
            credits=who.credits - paid,
            cargo=[*who.cargo[: lot - 1], *kept, *who.cargo[lot:]],
            debt=who.debt + fine - paid,
            days_in_prison=days,
        )
        return scene.having(smuggler)

    return Turn(test, apply)


@rule(title="Leave prison", account="{who} leaves prison", actor="")
def leave_prison(scene: Scene, who: Annotated[Anyone, Unless(at_large)]) -> Scene:
    """An official has been paid to forget the days that are left, or the prisoner escapes."""
    reason("That saves {count:day|days} of prison.", count=who.days_in_prison, of=())
    event("{name} is free.", name=who)
    return scene.having(who.timed(served=0).changed(days_in_prison=0))
