"""What each person brings to a roll. Every asset and every die of Aura is paid for here."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated

from rpgkit.rules import (
    GAME_MASTER,
    Addend,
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
    event,
    named,
    names,
    oneself,
    phrase,
    quietly,
    reason,
    rule,
    spend,
    translate,
)
from rpgkit.systems.fucube.character import Character, Descriptor
from rpgkit.systems.fucube.resolution import Dice, Scale, help_bonus
from rpgkit.systems.fucube.scene import Ready, Scene
from rpgkit.systems.fucube.spells import School

THE_GAME_MASTERS = ChosenBy(GAME_MASTER)
SITUATION, MORE_ACTIONS = phrase("situation"), phrase("{n} for doing more than one thing")
_CONCEPT, _MINION, _BOUGHT = (
    phrase("concept"),
    phrase("{n} as a minion"),
    phrase("{n} bought with Aura"),
)


def helpful(who: Character) -> dict[str, str]:
    """The menu of what can help, by name."""
    return {
        **{name: name for name in names(who.assets)},
        **{n: translate("Magic: {school}", school=School(n).label) for n in names(who.schools)},
        **{n: translate("{name}, as a help", name=n) for n in names(who.weaknesses)},
    }


def hindering(who: Character) -> dict[str, str]:
    troubles = names((*who.conditions, *who.weaknesses))
    assets = (name for name in names(who.assets) if name not in troubles)
    return {
        **{name: name for name in troubles},
        **{name: translate("{name}, as a hindrance", name=name) for name in assets},
    }


Assets = Annotated[tuple[str, ...], Among(helpful), Bought()]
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

    def terms(self, who: Character) -> list[Addend]:
        """What they add to a total that counts the concept."""
        terms: list[Addend] = [(MORE_ACTIONS, 1 - self.actions)]
        if self.unfamiliar:
            terms.append((phrase("{n} for acting outside the concept"), -who.concept_value - 1))
        if self.helpers:
            terms.append((phrase("{n} from other helpers"), help_bonus(self.helpers)))
        return terms


def concept_of(who: Character) -> Addend:
    return _MINION if who.minion else _CONCEPT, who.concept_value


def conditions_of(who: Character) -> list[Addend]:
    return [(condition.name, -condition.value) for condition in who.conditions]


def dice_of(who: Character, *terms: Addend) -> Addend:
    """Someone's own total, as a term of the modifier."""
    return who.name, reason("{name} has {total:die|dice}", *terms, name=who, of=who), who


def dice_against(who: Character, *terms: Addend) -> Addend:
    return who.name, -reason("{name} resists with {total:die|dice}", *terms, name=who, of=who), who


def modifier_of(roller: Character, *terms: Addend) -> int:
    return reason("The modifier is {total}", *terms, of=roller)


def chosen_from(descriptors: Sequence[Descriptor], chosen: Iterable[str]) -> dict[str, int]:
    """The value of each descriptor that is chosen, counted once."""
    values = {descriptor.name: descriptor.value for descriptor in descriptors}
    found = (name if name in values else named(descriptors, name).name for name in chosen)
    return {name: values[name] for name in found}


def hindrances_of(who: Character, hindrances: Sequence[str]) -> list[Addend]:
    chosen = chosen_from((*who.assets, *who.weaknesses, *who.conditions), hindrances)
    return [(name, -value) for name, value in chosen.items()]


def paying(who: Character, aura: int, acts: bool = True) -> Character:
    """The character once they have spent this much Aura, in their own move or in another's."""
    if not aura:
        return who
    if aura > max(who.aura, 0):
        raise RpgkitError(
            "This costs {cost} Aura, and {name} has {aura}.",
            cost=aura,
            name=who.name,
            aura=who.aura,
        )
    if acts:
        left = who.aura - spend(aura, "{n} Aura", of=who)
    else:
        left = who.aura - spend(aura, "{n} of {name}'s Aura", name=who, of=who)
    event("{name} spends {n} Aura, and has {left} left.", name=who, n=aura, left=left)
    return who.changed(aura=left)


class Efforts:
    """Gathers the efforts of all who take part in one roll. `scene` is the scene once they pay."""

    def __init__(self, scene: Scene, roller: Character) -> None:
        self.scene, self._roller = scene, roller.name

    def of(
        self, who: Character, assets: Sequence[str] = (), aura: int = 0, with_assets: bool = True
    ) -> list[Addend]:
        """The dice of someone's assets and, last, those they buy, with what they made ready."""
        for ready in self.scene.ready:
            if ready.who == who.name:
                assets, aura = (*assets, *ready.assets), aura + ready.aura
                self.scene = ready.closed_in(self.scene)
        used = chosen_from(who.helps, assets) if assets and with_assets else {}
        if len(used) > 1:
            reason("{name}'s first asset is free, and each other costs 1 Aura.", name=who, of=who)
        if cost := aura + max(len(used) - 1, 0):
            payer = paying(self.scene[who.name], cost, acts=who.name == self._roller)
            self.scene = self.scene.having(payer)
        return [*((_label(who, name), dice) for name, dice in used.items()), (_BOUGHT, aura)]

    def help(
        self,
        helpers: Sequence[str],
        own_dice: Callable[[Character], list[Addend]] = lambda who: [
            concept_of(who),
            *conditions_of(who),
        ],
        assets: Callable[[Character], Sequence[str]] = lambda who: (),
    ) -> list[Addend]:
        """The dice that some characters add by helping."""
        terms: list[Addend] = []
        for who in map(self.scene.__getitem__, sorted(set(helpers))):
            *fitting, bought = self.of(who, assets(who))
            own = *own_dice(who), *fitting
            dice = reason(
                "{name} helps with half of {total:die|dice}",
                *own,
                name=who,
                at_least=0,
                of=who,
                rests_on=HELP,
            )
            terms.append((phrase("{n} from {name}", name=who), help_bonus((dice,)), who))
            terms.append((phrase("{n} that {name} buys", name=who), bought[1], who))
        return terms


def _label(who: Character, asset: str) -> object:
    is_school = who.schools and asset in names(who.schools)
    return phrase("{n} for magic ({school})", school=School(asset)) if is_school else asset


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
    with quietly():
        paying(who, ready.cost)
    if ready.cost:
        reason("{name} will pay {n} Aura when the dice are thrown.", name=who, n=ready.cost, of=who)
    return ready.opened_in(scene) if assets or aura else ready.closed_in(scene)
