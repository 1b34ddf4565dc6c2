"""Rolls from a sheet, alone or opposed, and what the game master sets on a roll."""

from collections.abc import Sequence
from typing import Annotated, Any

from rpgkit.chance import Roll
from rpgkit.rules import (
    GAME_MASTER,
    Addend,
    Among,
    ChosenBy,
    Default,
    Label,
    Opposed,
    Record,
    Reminder,
    Ruling,
    Turn,
    Unless,
    event,
    oneself,
    phrase,
    reason,
    rule,
    translate,
)
from rpgkit.systems.variations.basics.abilities import Hinder
from rpgkit.systems.variations.basics.resolution import (
    MODIFIER,
    Adjustment,
    Circumstance,
    MastersModifier,
    check,
    circumstance_bonus,
    opposed,
)
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import guards, weapons
from rpgkit.systems.variations.creation import senses
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.settings import WOUNDS_HINDER

GENERAL_RANKS = Ruling(
    "General ranks count on every roll, and the wound penalty on all but damage."
)


def traits_of(who: Character) -> dict[str, str]:
    return {key: f"{label} ({value})" for key, (label, value) in values(who).rolls.items()}


def _ranks_of(who: Character) -> dict[str, tuple[str, int]]:
    """Each field of Ranks, whole by its name, or in part as "Cliffs +1"."""
    found = {}
    for skill in values(who).skills:
        if skill.kind == "ranks" and (field := skill.speciality):
            found[field] = field, skill.level
            found |= {f"{field} +{part}": (field, part) for part in range(1, skill.level)}
    return found


def from_ranks(who: Character, ranks: Sequence[str]) -> int:
    """A field counts once, however often it is named."""
    return sum(dict(sorted(_ranks_of(who)[name] for name in ranks)).values()) if ranks else 0


def sharing(ranks: Sequence[str]) -> list[Reminder]:
    if not ranks:
        return []
    return [Reminder(translate("Rolls that are made at the same time must share these Ranks."))]


def _terms(who: Character, trait: str) -> list[Addend]:
    return [*values(who).roll_terms[trait][1], *values(who).general_terms]


def roll_target(who: Character, trait: str, *more: Addend) -> int:
    """A roll of the sheet, for a check that has modifiers of its own to add."""
    terms = *_terms(who, trait), *more
    return reason("{name}'s roll stands at {total}", *terms, name=who.name, of=who)


def needs(who: Character, trait: str, *more: Addend) -> int:
    """What a roll of the sheet must come in under, with all that counts on it."""
    terms = *_terms(who, trait), *more
    return reason("{name} needs {total} or less", *terms, name=who.name, of=who)


def _helps(
    who: Character, modifier: int, ranks: Sequence[str], hinder: bool | None = None
) -> list[Addend]:
    change = guards.waived(who, WOUNDS_HINDER.value if hinder is None else hinder)
    return [
        (MODIFIER, modifier),
        (phrase("Ranks"), from_ranks(who, ranks)),
        (phrase("wounds waived") if change > 0 else phrase("wounds"), change),
    ]


Trait = Annotated[str, Among(lambda who: traits_of(who))]
Ranks = Annotated[tuple[str, ...], Among(lambda who: list(_ranks_of(who)))]


class Terms(Record):
    """What the game master sets on a roll to hit."""

    modifier: Adjustment = 0
    wounds_hinder: Annotated[bool, Label("Wounds hinder")] = True
    unaware: Annotated[bool, Label("The target is unaware of the attack")] = False

    def bonus(self, who: Character, ranks: Sequence[str]) -> int:
        if not ranks and not guards.waived(who, self.wounds_hinder):
            return self.modifier
        terms = _helps(who, self.modifier, ranks, self.wounds_hinder)
        return reason("The modifier is {total}", *terms, of=who)


NO_TERMS, _WAIVED = Terms(), Terms(wounds_hinder=False)
MastersTerms = Annotated[
    Terms,
    Label("Circumstances"),
    ChosenBy(GAME_MASTER),
    Default(lambda: NO_TERMS if WOUNDS_HINDER.value else _WAIVED),
]


@rule(
    title="Attempt something",
    account="{who} rolls {trait}",
    rulings=[GENERAL_RANKS, weapons.WOUNDS],
    upfront=["circumstance"],
)
def attempt(
    scene: Scene,
    who: Character,
    trait: Trait,
    circumstance: Annotated[Circumstance, ChosenBy(GAME_MASTER)] = Circumstance.NORMAL,
    modifier: MastersModifier = 0,
    ranks: Ranks = (),
    wounds_hinder: Annotated[Hinder, ChosenBy(GAME_MASTER)] = True,
) -> Turn[Scene]:
    """Roll a characteristic, Perception or a skill of the sheet. Without the right skill, roll a
    characteristic at −2 or worse."""
    setting = phrase("circumstances"), circumstance_bonus(circumstance)
    target = needs(who, trait, setting, *_helps(who, modifier, ranks, wounds_hinder))
    reminders = sharing(ranks)
    if trait.startswith(("lore", "technology")):
        reminders.append(Reminder(translate("A success may give a bonus to a related roll.")))
    return Turn(check(target), lambda _: scene, reminders=reminders)


def _answer(scene: Scene, trait: str, target: str) -> str:
    """Like meets like, and Perception meets what tries to go unnoticed."""
    furtive = trait in ("stealth", "pickpocket", "ambush")
    return trait if trait in values(scene[target]).rolls and not furtive else "perception"


@rule(
    title="Oppose someone",
    account="{who} sets {trait} against {target}'s {target_trait}",
    upfront=["modifier"],
    rulings=[
        Ruling(
            "An opposed Perception roll uses the keenest sense that can find the other from afar. "
            "If there is none, the game master sets a modifier."
        )
    ],
)
def oppose(
    scene: Scene,
    who: Character,
    trait: Trait,
    target: Annotated[str, Opposed(), Unless(oneself)],
    target_trait: Annotated[
        str,
        Among(lambda scene, target: traits_of(scene[target])),
        Default(_answer),
        Label("Target trait", own="Your trait"),
        ChosenBy("target"),
    ],
    modifier: MastersModifier = 0,
    target_modifier: Annotated[MastersModifier, Label("Opponent's modifier")] = 0,
    ranks: Ranks = (),
    target_ranks: Annotated[
        tuple[str, ...],
        Among(lambda scene, target: list(_ranks_of(scene[target]))),
        Label("Opponent's Ranks", own="Your Ranks"),
        ChosenBy("target"),
    ] = (),
) -> Turn[Scene]:
    """Set one character's roll against another's, such as Stealth against Perception. A giant is
    easier to perceive, and someone tiny is harder."""

    def against(one: Character, roll: str, other: Character, helps: list[Addend]) -> int:
        if roll != "perception":
            return needs(one, roll, *helps)
        far = (sense for sense in senses.senses_of(one).values() if sense.can["ranged"])
        keen = max((s.can["bonus"] for s in far if not senses.hides_from(other, s)), default=0)
        size = phrase("size"), values(other).altered("to_be_noticed"), other
        return needs(one, roll, (phrase("keen sense"), keen), size, *helps)

    rival = scene[target]
    chance = opposed(
        against(who, trait, rival, _helps(who, modifier, ranks)),
        against(rival, target_trait, who, _helps(rival, target_modifier, target_ranks)),
    )

    def apply(roll: Roll[Any]) -> Scene:
        if lead := roll.outcome.lead:
            event("{name} has the better of it.", name=who.name if lead > 0 else target)
        else:
            event("Neither has the better of it.")
        return scene

    return Turn(
        chance,
        apply,
        reminders=sharing([*ranks, *target_ranks]),
        throwers={translate("Opponent"): target},
    )
