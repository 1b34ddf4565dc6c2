"""What gear does to a sheet: the weight of armour, an artificial arm, a machine's state."""

from typing import Annotated, NamedTuple

from rpgkit.rules import Between, Label, Record, Ruling, Term, rule
from rpgkit.systems.galactique.resolution import Count, Level, Score, TechLevel
from rpgkit.systems.galactique.terms import Armour, Weapon

Points = Annotated[int, Between(0, 10_000, usual=(0, 30))]


Quality = Annotated[int, Between(0, 60, usual=(2, 14)), Label("Mechanical quality")]


Credits = Annotated[int, Between(0, 1_000_000_000)]

BREAKDOWN = Ruling(
    "A machine breaks down when its damage passes its tech level. One passage has it break down "
    "on reaching it, and three others do not."
)
JAMMED = Ruling(
    "A weapon or armour is out of order when the sheet lists items of that kind and none works. "
    "A jammed weapon leaves the fists."
)
FORMEC = Ruling(
    "A formec is worn only with Robot combat. It takes all that armour would count against, and "
    "none of the blow that stops it reaches the wearer."
)


class State(Term):
    WORKING = "working", "En marche"
    BROKEN = "broken", "En panne", "Broken down"
    SCRAP = "scrap", "Au rebut"


class Machine(NamedTuple):
    state: State
    spare_parts: int


ARMOUR_MODIFIERS = {
    Armour.PLATE: -3,
    Armour.ARMOURED_SUIT: -2,
    Armour.ANTILASER_SUIT: -1,
    Armour.ANTIGRAV_SUIT: 1,
}


@rule
def armour_modifier(armour: Armour = Armour.PLATE) -> int:
    """Movement and load are at −3 in plate, −2 in an armoured suit, −1 in an antilaser suit and
    +1 in an antigrav one. These all need the Suit skill."""
    return ARMOUR_MODIFIERS.get(armour, 0)


@rule(rulings=[BREAKDOWN], example={"damage": 5, "tech_level": 4})
def breakdown(tech_level: TechLevel, quality: Quality, damage: Points = 0) -> Machine:
    """With more damage than its tech level a machine stops, and with more than its quality it is
    scrap. What is left of its quality can be taken as spare parts."""
    stopped = State.BROKEN if damage > tech_level else State.WORKING
    state = State.SCRAP if damage > quality else stopped
    return Machine(state, max(quality - damage, 0))


@rule(title="Weapon prosthesis", example={"level": 2})
def prosthesis(original: Annotated[Score, Label("Original characteristic")], level: Level) -> int:
    """An artificial arm adds its level to Strength and Dexterity as they were before age or
    fatigue, and ignores range."""
    return original + max(level, 0)


Quantity = Annotated[int, Between(1, 1_000_000)]


class Item(Record):
    name: str
    tech_level: TechLevel = 3
    quality: Quality = 8
    damage: Count = 0
    price: Credits = 0
    spares: Annotated[Count, Label("Spare parts")] = 0
    weapon: Annotated[Weapon | None, Label("Weapon, if it is one")] = None
    stripped: Annotated[bool, Label("Stripped of parts")] = False
    armour: Annotated[Armour | None, Label("Armour, if it is one")] = None
    formec: Annotated[bool, Label("A formec that is worn")] = False

    @property
    def state(self) -> State:
        state = breakdown(self.tech_level, self.quality, self.damage).state
        return State.BROKEN if state is State.WORKING and self.stripped and self.damage else state


class Duty(Term):
    OWED = "owed", "Taxe due", "Tax owed"
    PAID = "paid", "Taxe payée", "Tax paid"
    HIDDEN = "hidden", "Dissimulé"


class Lot(Record):
    """Goods of one kind, carried to be sold."""

    goods: str
    tech_level: TechLevel = 3
    quantity: Quantity = 10
    duty: Duty = Duty.OWED
