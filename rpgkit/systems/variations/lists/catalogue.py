"""The long lists (powers, modifiers, skills and handicaps), read from their data files."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rpgkit.rules import Record, Term
from rpgkit.systems.variations.basics.terms import (
    Ability,
    Aim,
    Category,
    Characteristic,
    Duration,
    Family,
    Framing,
    Frequency,
    Need,
    Reach,
    Sense,
    Severity,
    Unit,
    WeaponGroup,
)

Rows = dict[str, dict[str, Any]]


class PowerSpec(Record):
    """`human` is the highest level within human reach, and `own` lists families of modifiers."""

    family: Family = Family.OTHER
    unit: Unit = Unit.NONE
    base: int = 0
    points: int = 1
    per: int = 1
    rounds_up: bool = False
    least: int = 1
    most: int | None = None
    human: int = 0
    concentration: bool = True
    duration: Duration = Duration.MAINTAINED
    aim: Aim = Aim.OWNER
    reach: Reach = Reach.NONE
    perceptible: bool = True
    frameworks: Framing = Framing.ANY
    aggravated: bool = False
    needs_permission: bool = False
    sense: Sense | None = None
    subjects: str = "none"
    own: tuple[str, ...] = ()


class ModifierSpec(Record):
    """`figure` is the number that its rule uses, and `least` the smallest power that it fits."""

    family: str
    price: int
    base: int = 0
    repeats: bool = False
    figure: int = 0
    least: int = 0
    needs: tuple[Need, ...] = ()
    requires: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    needs_permission: bool = False


class SkillSpec(Record):
    characteristic: Characteristic | None = None
    base: int = 0
    points: int = 1
    step: int = 2
    most: int | None = None
    specialised: bool = False
    by_weapon: bool = False


class HandicapSpec(Record):
    category: Category
    severity: Severity
    frequency: Frequency


def _read(name: str) -> Rows:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def _inheriting(table: Rows, key: str) -> dict[str, Any]:
    entry = dict(table[key])
    return _inheriting(table, entry.pop("like")) | entry if "like" in entry else entry


def _graded(table: Rows) -> Iterator[tuple[str, dict[str, Any]]]:
    for key, entry in table.items():
        entry.setdefault("family", key)
        if "grades" not in entry:
            yield key, entry
        for *words, price in entry.pop("grades", ()):
            names = [entry["names"][0].format(words[0]), entry["names"][1].format(words[-1])]
            figure = words[0] if len(words) == 1 else 0
            grade = {"names": names, "price": price, "figure": figure}
            yield re.sub(r"\W", "_", f"{key}_{words[0]}"), entry | grade


def _terms(name: str, names: Mapping[str, Any]) -> Any:
    members = {key.upper(): (key, french, english) for key, (english, french) in names.items()}
    make: Any = Term
    return make(name, members, module=__name__)


def _split(name: str, table: Rows) -> Any:
    """Take the names out of a table, and make a Term of them."""
    return _terms(name, {key: entry.pop("names") for key, entry in table.items()})


_raw_powers = _read("powers")
_powers = {key: _inheriting(_raw_powers, key) for key in _raw_powers}
_modifiers, _skills, _handicaps = (
    dict(_graded(_read("modifiers"))),
    _read("skills"),
    _read("handicaps"),
)

if TYPE_CHECKING:

    class PowerKind(Term): ...

    class ModifierKind(Term): ...

    class SkillKind(Term): ...

    class SampleHandicap(Term): ...

    class Does(Term): ...

    class Call(Term): ...

else:
    Does = _terms("Does", {key: entry.pop("does") for key, entry in _powers.items()})
    Call = _terms("Call", _read("calls"))
    PowerKind = _split("PowerKind", _powers)
    ModifierKind = _split("ModifierKind", _modifiers)
    SkillKind = _split("SkillKind", _skills)
    SampleHandicap = _split("SampleHandicap", _handicaps)

POWERS = {PowerKind(key): PowerSpec(**entry) for key, entry in _powers.items()}
MODIFIERS = {ModifierKind(key): ModifierSpec(**entry) for key, entry in _modifiers.items()}
SKILLS = {SkillKind(key): SkillSpec(**entry) for key, entry in _skills.items()}
HANDICAPS = {SampleHandicap(key): HandicapSpec(**entry) for key, entry in _handicaps.items()}

EFFECTS = _read("effects")
CALLS = {call.value: call for call in Call}

OWN_FAMILIES = {family for spec in POWERS.values() for family in spec.own}
ROLLED_SKILLS = [kind for kind, spec in SKILLS.items() if spec.characteristic]

_subjects: dict[str, list[Term]] = {
    "none": [],
    "characteristics": [*Characteristic],
    "skills": [*SkillKind],
    "senses": [*Sense],
    "weapons": [*WeaponGroup],
    "values": [*Characteristic, *Ability, *(k for k, s in POWERS.items() if s.unit != "none")],
}
_subjects["values"] += [kind for kind, spec in SKILLS.items() if spec.characteristic or spec.points]

if TYPE_CHECKING:

    class Subject(Term): ...

else:
    Subject = _terms(
        "Subject", {t.value: (t.english, t.french) for terms in _subjects.values() for t in terms}
    )

SUBJECTS = {name: [Subject(term.value) for term in terms] for name, terms in _subjects.items()}
