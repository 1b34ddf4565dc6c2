"""What each person brings to a roll. Every asset and every die of Aura is paid for here."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated

from rpgkit.rules import (
    GAME_MASTER,
    Among,
    Between,
    Bought,
    ChosenBy,
    Default,
    Guide,
    Helping,
    Label,
    Record,
    RpgkitError,
    Ruling,
    Unless,
    named,
    names,
    oneself,
    rule,
    translate,
)
from rpgkit.systems.fucube.character import Character, Descriptor
from rpgkit.systems.fucube.resolution import Dice, Scale, help_bonus
from rpgkit.systems.fucube.scene import Ready, Scene
from rpgkit.systems.fucube.spells import School

THE_GAME_MASTERS = ChosenBy(GAME_MASTER)


def helpful(who: Character) -> dict[str, str]:
    """The menu of what can help, by name."""
    return {
        **{name: name for name in names(who.assets)},
        **{n: translate("Magic: {school}", school=School(n).label) for n in names(who.schools)},
        **{n: translate("{name}, as a help", name=n) for n in names(who.weaknesses)},
    }


def hindering(who: Character) -> dict[str, str]:
    return {name: name for name in names((*who.conditions, *who.weaknesses, *who.assets))}


Assets = Annotated[tuple[str, ...], Among(helpful)]
AuraDice = Annotated[int, Between(0, 30, usual=(0, 3)), Label("Aura for dice"), Bought()]
Situation = Annotated[int, Between(-200, 200, usual=(-3, 3)), Label("Situation"), THE_GAME_MASTERS]
Actions = Annotated[int, Between(1, 10, usual=(1, 4))]
HelpedBy = Annotated[tuple[str, ...], Helping(), Unless(oneself)]
Helpers = Annotated[tuple[Dice, ...], Label("Each other helper's dice"), THE_GAME_MASTERS]
Hindrances = Annotated[
    tuple[str, ...], Among(hindering), Default(lambda who: names(who.conditions)), THE_GAME_MASTERS
]
# The same choice, as a field of a record.
Drawbacks = Annotated[tuple[str, ...], Guide(choices=hindering), THE_GAME_MASTERS]

NO_CREDIT = Ruling("Aura can be spent down to 0. Only a loss takes it below.")
HELP = Ruling(
    "A helper gives half of their concept and assets, less their conditions. "
    "Dice that they buy with Aura count in full."
)
ONE_NAME = Ruling("A condition that bears a weakness's name stands for both while it lasts.")


class Circumstances(Record):
    """What may change any roll, and seldom does."""

    unfamiliar: Annotated[bool, Label("Outside the concept"), THE_GAME_MASTERS] = False
    actions: Actions = 1
    helpers: Helpers = ()
    scale: Annotated[Scale, THE_GAME_MASTERS] = 0

    def dice(self, who: Character) -> int:
        """What they add to a total that counts the concept."""
        outside = who.concept_value + 1 if self.unfamiliar else 0
        return (help_bonus(self.helpers) if self.helpers else 0) - outside - (self.actions - 1)


def chosen_from(descriptors: Sequence[Descriptor], chosen: Iterable[str]) -> dict[str, int]:
    """The value of each descriptor that is chosen, counted once."""
    values = {descriptor.name: descriptor.value for descriptor in descriptors}
    found = (name if name in values else named(descriptors, name).name for name in chosen)
    return {name: values[name] for name in found}


def hindrance_from(who: Character, hindrances: Sequence[str]) -> int:
    return sum(chosen_from((*who.assets, *who.weaknesses, *who.conditions), hindrances).values())


def paying(who: Character, aura: int) -> Character:
    """The character once they have spent this much Aura."""
    if not aura:
        return who
    if aura > max(who.aura, 0):
        raise RpgkitError(
            "This costs {cost} Aura, and {name} has {aura}.",
            cost=aura,
            name=who.name,
            aura=who.aura,
        )
    return who.changed(aura=who.aura - aura)


class Efforts:
    """Gathers the efforts of all who take part in one roll. `scene` is the scene once they pay."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.spent = scene, 0

    def of(
        self, who: Character, assets: Sequence[str] = (), aura: int = 0, with_assets: bool = True
    ) -> tuple[int, int]:
        """The dice of someone's assets and those that they buy, with what they had made ready."""
        for ready in self.scene.ready:
            if ready.who == who.name:
                assets, aura = (*assets, *ready.assets), aura + ready.aura
                self.scene = ready.closed_in(self.scene)
        used = chosen_from(who.helps, assets) if assets and with_assets else {}
        if cost := aura + max(len(used) - 1, 0):
            self.scene = self.scene.having(paying(self.scene[who.name], cost))
            self.spent += cost
        return sum(used.values()), aura

    def help(
        self,
        helpers: Sequence[str],
        own_dice: Callable[[Character], int] = lambda who: who.concept_value - who.handicap,
        assets: Callable[[Character], Sequence[str]] = lambda who: (),
    ) -> int:
        """The dice that some characters add by helping."""
        dice = 0
        for helper in map(self.scene.__getitem__, sorted(set(helpers))):
            fitting, bought = self.of(helper, assets(helper))
            dice += help_bonus((max(own_dice(helper) + fitting, 0),)) + bought
        return dice


@rule(
    title="Get ready",
    account="{who} gets ready",
    rulings=[
        NO_CREDIT,
        Ruling(
            "What is made ready is paid for in the next roll that its owner has a part in. "
            "It lapses if they first do something else, or can no longer pay."
        ),
    ],
)
def get_ready(scene: Scene, who: Character, assets: Assets = (), aura: AuraDice = 0) -> Scene:
    """Choose the assets and the Aura to put into a roll that someone else will throw: as a helper,
    in a group fight, or against a spell."""
    ready = Ready(who=who.name, assets=tuple(dict.fromkeys(assets)), aura=aura)
    paying(who, ready.cost)
    return ready.opened_in(scene) if assets or aura else ready.closed_in(scene)
