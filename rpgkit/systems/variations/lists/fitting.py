"""Which modifiers fit which powers. Menus and the list of broken rules both ask here."""

from collections.abc import Iterable, Iterator, Sequence

from rpgkit.rules import translate
from rpgkit.systems.variations.basics.terms import Aim, Duration, Family, FrameworkKind, Need, Reach
from rpgkit.systems.variations.lists.catalogue import (
    MODIFIERS,
    OWN_FAMILIES,
    POWERS,
    ModifierKind,
    PowerKind,
)

Kinds = Sequence[ModifierKind]


def _families(kinds: Iterable[ModifierKind]) -> set[str]:
    return {MODIFIERS[kind].family for kind in kinds}


def duration_of(power: PowerKind, modifiers: Kinds) -> Duration:
    duration = POWERS[power].duration
    if "permanent" in modifiers and "switched" not in modifiers:
        return Duration.PERMANENT
    if (
        "switched" in modifiers
        or "lethal_field" in modifiers
        or "continuous" in _families(modifiers)
    ):
        return Duration.MAINTAINED
    return duration


def _traits(power: PowerKind, others: Kinds) -> dict[Need, bool]:
    spec, duration = POWERS[power], duration_of(power, others)
    aimed, psychic = spec.aim is Aim.TARGET, spec.family is Family.PSYCHIC_FORCE
    attack = spec.family is Family.ATTACK
    return {
        Need.AIMED: aimed,
        Need.PHYSICAL_ATTACK: attack,
        Need.PENETRATING: aimed or power == "teleportation",
        Need.PROTECTIVE: spec.family in (Family.PROTECTION, Family.SPECIAL_DEFENCE),
        Need.INSTANT: spec.duration is Duration.INSTANT,
        Need.MAINTAINED: spec.duration is Duration.MAINTAINED or "continuous" in _families(others),
        Need.PERMANENT: spec.duration is Duration.PERMANENT or "permanent" in others,
        Need.LASTING: duration is not Duration.INSTANT,
        Need.PERSONAL: spec.aim is Aim.OWNER,
        Need.ON_OTHERS: spec.aim is not Aim.OWNER,
        Need.NO_RANGE: spec.reach is Reach.NONE,
        Need.RANGED: spec.reach is Reach.LIMITED or "ranged" in others,
        Need.TRACEABLE: spec.perceptible or psychic,
        Need.IMPERCEPTIBLE: not spec.perceptible,
        Need.EFFORTLESS: not spec.concentration or "permanent" in others,
        Need.KNOCKS_BACK: (attack and "stun_only" not in others) or "knockback" in others,
        Need.NO_KNOCKBACK: not attack or "stun_only" in others,
        Need.PSYCHIC_FORCE: psychic,
        Need.NOT_PSYCHIC: not psychic,
        Need.NOT_DEFENCE: power != "defence",
        Need.CONCEPTION: False,
    }


def misfits(kind: ModifierKind, power: PowerKind, others: Kinds) -> Iterator[str]:
    """Why a modifier cannot go on a power that has these others."""
    spec, traits = MODIFIERS[kind], _traits(power, others)
    if spec.family in OWN_FAMILIES and spec.family not in POWERS[power].own:
        yield translate("{modifier} belongs to other powers.", modifier=kind.label)
    for need in spec.needs:
        if not traits[need]:
            yield translate("{modifier} needs {need}.", modifier=kind.label, need=need.label)
    for family in set(spec.requires) - _families(others):
        first = next(other for other in MODIFIERS if MODIFIERS[other].family == family)
        yield translate(
            "{modifier} needs a modifier such as {other}.", modifier=kind.label, other=first.label
        )


def clash(first: ModifierKind, second: ModifierKind) -> bool:
    one, other = MODIFIERS[first], MODIFIERS[second]
    alike = one.family == other.family and first != "custom"
    return alike or one.family in other.excludes or other.family in one.excludes


def shapes_a_conception(kind: ModifierKind) -> bool:
    return Need.CONCEPTION in MODIFIERS[kind].needs


def _in_order(kinds: Iterable[ModifierKind]) -> list[ModifierKind]:
    """One's own, then those of this power, then additives, then restrictions."""
    return sorted(kinds, key=lambda k: (k != "custom", MODIFIERS[k].family not in OWN_FAMILIES))


def _compatible(others: Kinds) -> Iterator[ModifierKind]:
    return (kind for kind in MODIFIERS if not any(clash(kind, other) for other in others))


def offered(power: PowerKind, others: Kinds) -> list[ModifierKind]:
    return _in_order(k for k in _compatible(others) if not any(misfits(k, power, others)))


def offered_to_framework(
    framework: FrameworkKind, members: Sequence[PowerKind], others: Kinds
) -> list[ModifierKind]:
    def fits(kind: ModifierKind) -> bool:
        if shapes_a_conception(kind):
            return framework is FrameworkKind.CONCEPTION
        general = MODIFIERS[kind].family not in OWN_FAMILIES
        return general and not any(any(misfits(kind, power, others)) for power in members)

    return [] if framework is FrameworkKind.POTENTIAL else list(filter(fits, _compatible(others)))
