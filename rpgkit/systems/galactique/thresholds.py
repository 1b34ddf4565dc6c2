"""What a sheet must roll at or under. Every test from a sheet gets its threshold here."""

from typing import Any

from rpgkit.rules import Addend, Ruling, phrase, reason
from rpgkit.systems.galactique.character import Character
from rpgkit.systems.galactique.resolution import AVERAGES, INEXPERIENCE, Characteristic
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.settings import EVASION_DICE, MACHINE_AID
from rpgkit.systems.galactique.terms import Skill

GRAVITY = Ruling(
    "On a world, gravity divides Strength in every test, blows included, and leaves resistance "
    "and evasion alone."
)

MODIFIER = phrase("{n} for the circumstances")
_SPENT, _RAISED = phrase("{n} spent on psi"), phrase("{n} for psi or a prosthesis")
_WEIGHT = phrase("{n} for the gravity")
_SKILLS: dict[str, Skill] = {skill.value: skill for skill in Skill}
_CHARACTERISTICS: dict[str, Characteristic] = {name.value: name for name in Characteristic}


def threshold(who: Character, *terms: Addend, rests_on: Ruling | None = None) -> int:
    return reason("{name} needs {total} or less", *terms, name=who, of=who, rests_on=rests_on)


def characteristic_terms(scene: Scene, who: Character, characteristic: str) -> tuple[Addend, ...]:
    """A characteristic as it is written, then what changes it here and now."""
    written, own = getattr(who.characteristics, characteristic), who.score(characteristic)
    return (
        (_CHARACTERISTICS[characteristic], written),
        (_SPENT if own < written else _RAISED, own - written),
        (_WEIGHT, scene.score(who, characteristic) - own),
    )


def needs(scene: Scene, who: Character, characteristic: str, skill: str, *more: Addend) -> int:
    """A characteristic, plus a skill's level if the test has a skill, plus whatever else counts."""
    terms = characteristic_terms(scene, who, characteristic)
    ruling = GRAVITY if terms[-1][1] else None
    if skill and who.knows(skill):
        label: Any = _SKILLS.get(skill, skill)
        if skill[-1].isdigit():  # "Repair 4 3" would not read.
            label = phrase("{n} for {skill}", skill=label)
        terms += ((label, who.level(skill)),)
    elif skill:
        lacking = phrase("{n} for lacking {skill}", skill=_SKILLS.get(skill, skill))
        terms, ruling = (*terms, (lacking, who.level(skill))), INEXPERIENCE
    return threshold(who, *terms, *more, rests_on=ruling)


def rated(
    scene: Scene, who: Character, characteristic: str, skill: str, *more: Addend
) -> tuple[int, int]:
    """The same threshold, as the characteristic and the level that a check takes. The bounds of
    those lie past all that the dice can show."""
    total = needs(scene, who, characteristic, skill, *more)
    score = as_score(total - who.level(skill))
    return score, min(max(total - score, -10), 20)


def as_score(total: int) -> int:
    return min(max(total, 0), 60)


def logimec_help(level: int, logimec: bool) -> Addend:
    """A logimec's points, which also cover for lacking the skill."""
    return phrase("{n} for the logimec"), MACHINE_AID.value - min(level, 0) if logimec else 0


def evasion_of(who: Character, modifier: int = 0, mental: bool = False) -> int:
    reason(
        "An evasion takes {dice} dice, under the average of the three mental characteristics."
        if mental
        else "An evasion takes {dice} dice, under the average of the three physical "
        "characteristics.",
        dice=EVASION_DICE.value,
        of=(),
        rests_on=AVERAGES,
    )
    evasion = phrase("Evasion"), who.mental_evasion if mental else who.physical_evasion
    strangling = phrase("{n} for the strangling"), 0 if mental else -who.strangled_for
    return as_score(threshold(who, evasion, strangling, (MODIFIER, modifier)))
