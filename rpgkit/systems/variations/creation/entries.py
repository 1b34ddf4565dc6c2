"""The lines of a sheet: what was bought, and what has befallen the character."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from rpgkit.rules import (
    Between,
    Guide,
    Label,
    Record,
    Refers,
    Suggest,
    Term,
    Unlisted,
    signed,
    translate,
)
from rpgkit.systems.variations.basics.terms import (
    Category,
    Duration,
    FrameworkKind,
    Frequency,
    Manoeuvre,
    Sense,
    Severity,
    Unit,
    WeaponGroup,
)
from rpgkit.systems.variations.lists import fitting
from rpgkit.systems.variations.lists.catalogue import (
    EFFECTS,
    HANDICAPS,
    MODIFIERS,
    POWERS,
    SKILLS,
    SUBJECTS,
    ModifierKind,
    ModifierSpec,
    PowerKind,
    PowerSpec,
    SampleHandicap,
    SkillKind,
    SkillSpec,
    Subject,
)

Count = Annotated[int, Between(0, 1000)]
Permission = Annotated[bool, Label("The game master allows it")]


def by_label(terms: Iterable[Term]) -> dict[Any, str]:
    return {term: term.label for term in sorted(terms, key=lambda t: t.label.replace("É", "E"))}


def priced(kinds: Iterable[ModifierKind]) -> dict[Any, str]:
    """A menu of modifiers, each with its price."""
    return {
        kind: kind.label
        if kind == "custom"
        else f"{kind.label} ({signed(Modifier(kind=kind).points)})"
        for kind in kinds
    }


def _modifier_menu(
    modifier: "Modifier | None" = None,
    power: "Power | None" = None,
    framework: "Framework | None" = None,
    who: Any = None,
) -> dict[Any, str]:
    owner = power or framework
    others = [m.kind for m in owner.modifiers if m != modifier] if owner else []
    if power:
        return priced(fitting.offered(power.kind, others))
    if not framework:
        return priced(ModifierKind)
    members = [p.kind for p in getattr(who, "powers", ()) if p.framework == framework.name]
    return priced(fitting.offered_to_framework(framework.kind, members, others))


def _modifier_subjects(modifier: "Modifier") -> dict[Any, str]:
    """The sense that a modifier veils, or the defence that meets an attack out of phase."""
    if modifier.spec.family != "out_of_phase":
        return {None: "–"} | {sense: sense.label for sense in SUBJECTS["senses"]}
    guards = [kind for kind, spec in POWERS.items() if spec.family == "special_defence"]
    return {None: "–"} | {Subject(kind.value): kind.label for kind in guards}


def _has_a_subject(modifier: "Modifier") -> bool:
    veil = EFFECTS["veil"].get(modifier.kind, {})
    return modifier.spec.family == "out_of_phase" or "senses" in veil or "groups" in veil


class Modifier(Record):
    """An additive or a restriction. `price` replaces the list's, and `note` says what it means."""

    kind: Annotated[ModifierKind, Guide(choices=_modifier_menu)] = ModifierKind("custom")
    times: Annotated[int, Between(1, 100), Guide(lambda modifier: modifier.spec.repeats)] = 1
    price: Annotated[int | None, Between(-1000, 1000), Label("Own price")] = None
    note: str = ""
    subject: Annotated[Subject | None, Guide(_has_a_subject, _modifier_subjects)] = None

    @property
    def spec(self) -> ModifierSpec:
        return MODIFIERS[self.kind]

    @property
    def count(self) -> int:
        return self.times if self.spec.repeats else 1

    @property
    def points(self) -> int:
        return self.spec.base + self.spec.price * self.count if self.price is None else self.price

    @property
    def text(self) -> str:
        words = [self.note] if self.kind == "custom" and self.note else [self.kind.label, self.note]
        words.append(f"({self.subject.label})" if self.subject else "")
        words.append(f"× {self.count}" if self.count > 1 else "")
        return " ".join(filter(None, words))


def _subject_menu(power: "Power") -> dict[Any, str]:
    """With no subject of its own, a power is about the first on its list."""
    subjects = SUBJECTS[power.spec.subjects]
    unset = subjects[0] if subjects and power.subject is None else None
    return {None if s is unset else s: s.label for s in subjects}


def _subject_label(power: "Power") -> str | bool:
    if power.spec.subjects == "weapons":
        return translate("Weapon group")
    return power.spec.subjects != "none"


def _framework_menu(who: Any) -> dict[str, str]:
    holders = (f.name for f in who.frameworks if f.kind is not FrameworkKind.POTENTIAL)
    return {"": "–", **{name: name for name in holders}}


def _needs_permission(power: "Power") -> bool:
    asking = [power.spec.needs_permission, *(m.spec.needs_permission for m in power.modifiers)]
    return any(
        [*asking, power.allowed, power.framework, *(m.kind == "always_on" for m in power.modifiers)]
    )


def _lets_through(power: "Power") -> bool:
    return power.kind in ("intangibility", "barrier", "paralysis")


class Power(Record):
    """`subject` is the characteristic, skill, sense or weapon group that the power is about.

    `tags` say what it is made of, such as fire. `open_to` are the tags that get through it: the
    weaknesses of an Intangibility, or what a permeable Barrier or paralysis lets pass. One that
    runs by itself is on unless it is `stopped`, and any other only while it is `active`.
    """

    kind: Annotated[PowerKind, Label("Power"), Guide(choices=lambda: by_label(PowerKind))] = (
        PowerKind("ranged_attack")
    )
    level: Annotated[
        Count, Guide(lambda power: power.spec.unit is not Unit.NONE and power.spec.unit.label)
    ] = 1
    reinforced: Annotated[
        Count, Label("Reinforced (DR)"), Guide(lambda power: power.kind == "defence")
    ] = 0
    subject: Annotated[Subject | None, Guide(_subject_label, _subject_menu)] = None
    framework: Annotated[
        str,
        Refers("frameworks"),
        Guide(lambda who, power: bool(who.frameworks or power.framework), _framework_menu),
    ] = ""
    name: Annotated[str, Label("What it is")] = ""
    modifiers: tuple[Modifier, ...] = ()
    allowed: Annotated[Permission, Guide(_needs_permission)] = False
    active: Annotated[
        bool, Label("Switched on"), Guide(lambda power: power.spec.duration is not Duration.INSTANT)
    ] = False
    used: Annotated[Count, Label("Charges used"), Guide(lambda power: power.used > 0)] = 0
    wear: Annotated[Count, Guide(lambda power: power.wear > 0)] = 0
    jammed: Annotated[bool, Guide(lambda power: power.jammed)] = False
    tags: Annotated[tuple[str, ...], Label("Tags, such as fire")] = ()
    open_to: Annotated[tuple[str, ...], Label("Tags that get through"), Guide(_lets_through)] = ()
    focus_lost: Annotated[bool, Guide(lambda power: power.focus_lost)] = False
    lent: Annotated[bool, Guide(lambda power: power.lent)] = False
    granted_by: Annotated[
        str, Refers("characters", essential=True), Guide(lambda power: bool(power.granted_by))
    ] = ""
    own_subject: Annotated[
        Subject | None,
        Label("The user's own value"),
        Guide(
            lambda power: power.kind in ("two_way_boost", "two_way_drain"),
            lambda: {None: "–"} | {s: s.label for s in SUBJECTS["values"]},
        ),
    ] = None
    focus_boxes: Annotated[
        Count, Label("Damage to its focus"), Guide(lambda power: power.focus_boxes > 0)
    ] = 0
    stopped: Annotated[bool, Label("Switched off"), Guide(lambda power: power.stopped)] = False
    held_to: Annotated[
        int | None,
        Between(0, 1000),
        Label("Held to level"),
        Guide(lambda power: power.held_to is not None),
    ] = None
    cover: Annotated[bool, Label("Kept up by its owner"), Guide(lambda power: power.cover)] = False
    taken_by: Annotated[
        str,
        Refers("characters"),
        Label("Focus taken by"),
        Guide(lambda power: bool(power.taken_by)),
    ] = ""

    @property
    def key(self) -> str:
        return self.name or self.kind.value

    @property
    def spec(self) -> PowerSpec:
        return POWERS[self.kind]

    @property
    def about(self) -> Subject | None:
        subjects = SUBJECTS[self.spec.subjects]
        return self.subject if self.subject in subjects else next(iter(subjects), None)


def _reserve_label(framework: "Framework") -> str | bool:
    return framework.kind is FrameworkKind.POTENTIAL or translate("Reserve (0: just enough)")


class Framework(Record):
    """`reserve` is counted before the framework's own modifiers. 0 means just enough."""

    name: Annotated[str, Label("Framework name")]
    kind: FrameworkKind = FrameworkKind.SYNERGY
    reserve: Annotated[Count, Guide(_reserve_label)] = 0
    modifiers: tuple[Modifier, ...] = ()


def _group_menu(who: Any) -> dict[str, str]:
    groups = {group.value: group.label for group in WeaponGroup if group.rank}
    named = [entry.name for entry in (*who.frameworks, *who.powers) if entry.name]
    return {"": "–", **groups, **{name: name for name in named}}


class Skill(Record):
    """`group` is the weapon group, the framework or the named power of a combat bonus."""

    kind: Annotated[SkillKind, Label("Skill"), Guide(choices=lambda: by_label(SkillKind))] = (
        SkillKind("acrobatics")
    )
    level: Annotated[int, Between(1, 100), Guide(lambda skill: skill.spec.points > 0)] = 1
    speciality: Annotated[
        str, Guide(lambda skill: skill.spec.specialised or bool(skill.speciality))
    ] = ""
    group: Annotated[
        str, Label("Weapon group"), Guide(lambda skill: skill.spec.by_weapon, _group_menu)
    ] = ""

    @property
    def spec(self) -> SkillSpec:
        return SKILLS[self.kind]

    @property
    def key(self) -> str:
        return f"{self.kind}: {self.speciality}" if self.speciality else self.kind.value


def _weapon_menu(who: Any) -> dict[str, str]:
    melee = [p.name for p in who.powers if p.name and p.kind.endswith("melee_attack")]
    return {"": translate("Bare hands"), **{name: name for name in melee}}


class MartialArt(Record):
    """`weapon` is the name of a melee attack on the sheet. Without one, it is fought unarmed."""

    name: Annotated[str, Label("Martial art")]
    manoeuvres: tuple[Manoeuvre, ...] = ()
    weapon: Annotated[str, Refers("powers", key="key"), Guide(choices=_weapon_menu)] = ""
    extra_levels: Annotated[Count, Label("Extra damage levels")] = 0


class Handicap(Record):
    name: Annotated[
        str, Label("Handicap"), Suggest(lambda: list(by_label(SampleHandicap).values()))
    ]
    severity: Severity = Severity.STRONG
    frequency: Frequency = Frequency.FREQUENT
    category: Category = Category.BEHAVIOUR

    def sampled(self) -> Mapping[str, Any]:
        """The values of the rulebook's handicap of this name, in either language."""
        for sample, spec in HANDICAPS.items():
            if self.name.casefold() in (sample.english.casefold(), sample.french.casefold()):
                return dict(spec)
        return {}

    def starting_values(self) -> Mapping[str, Any]:
        return self.sampled() if self.model_fields_set == {"name"} else {}


class Condition(Record):
    """What a power left on its victim.

    `amount` is the points adjusted, the actions of blindness, the boxes of a paralysis, the
    excess of a psychic force, or the points of a transformation that is under way. `nature` is
    what bonds are made of. `seconds` and `actions` are the age of a psychic hold, and `depth` how
    far it reaches.
    """

    kind: Annotated[PowerKind, Label("Power"), Guide(choices=lambda: by_label(PowerKind))] = (
        PowerKind("blindness")
    )
    amount: Annotated[int, Between(-100_000, 100_000)] = 1
    subject: Annotated[Subject | None, Guide(lambda condition: bool(condition.subject))] = None
    defence: Annotated[Count, Guide(lambda condition: condition.kind == "paralysis")] = 0
    source: Annotated[str, Refers("characters"), Label("Caused by")] = ""
    complete: Annotated[bool, Guide(lambda condition: "transformation" in condition.kind)] = False
    tries: Annotated[Count, Unlisted()] = 0
    at_first: Annotated[int, Between(0, 100_000), Unlisted()] = 0
    modifiers: Annotated[tuple[ModifierKind, ...], Unlisted()] = ()
    open_to: Annotated[tuple[str, ...], Unlisted()] = ()
    senses: Annotated[tuple[Sense, ...], Unlisted()] = ()
    groups: Annotated[tuple[Sense, ...], Unlisted()] = ()
    nature: Annotated[tuple[str, ...], Unlisted()] = ()
    seconds: Annotated[int, Between(0, 10**10), Unlisted()] = 0
    actions: Annotated[int, Between(0, 1), Unlisted()] = 0
    depth: Annotated[int, Between(0, 3), Unlisted()] = 0
