"""The moves of psi: using a power, training, and sleeping it off."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, Roll, sure
from rpgkit.rules import (
    Among,
    Between,
    Default,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    oneself,
    rule,
    translate,
)
from rpgkit.systems.galactique.character import Character, metres_between
from rpgkit.systems.galactique.combat.close import Side
from rpgkit.systems.galactique.psi.powers import (
    Power,
    concentration,
    mental_assault,
    psi_powers,
    psi_test,
    psi_training,
    resist_psi,
    telepathy_metres,
)
from rpgkit.systems.galactique.resolution import Characteristic, Result
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import HIGHEST, Discipline, Guild
from rpgkit.systems.galactique.turns import Awake, dead, first_enemy

OwnDiscipline = Annotated[str, Among(lambda who: [d for d in Discipline if who.level(d) > 0])]

PRIEST = {"who": "Sister Maelis"}


SCREEN, EMPATHY, CONTROL, ASSAULT = 1, 2, 5, 6
SCREENED_UP_TO = 4
LIFTS_A_PERSON = 5
BOOSTS = {5: Characteristic.ENDURANCE, 6: Characteristic.STRENGTH}


class Reached(NamedTuple):
    """A power aimed at someone. It `backfired` if they won the mental assault."""

    success: bool
    resisted: bool = False
    backfired: bool = False


def _acts_on_others(discipline: str, power: int) -> bool:
    if discipline == Discipline.TELEPATHY:
        return power > SCREEN
    return discipline == Discipline.TELEKINESIS and power == LIFTS_A_PERSON


def _first_mind(scene: Scene, who: Character, discipline: str, power: int) -> str | None:
    return first_enemy(scene, who) if _acts_on_others(discipline, power) else None


def _against(
    who: Character, victim: Character, discipline: str, power: int, score: int, level: int
) -> Chance[Reached]:
    """The test, then the victim's answer: a screen, an evasion or an assault of their own."""
    role, their_level = translate("Opponent"), min(victim.level(Discipline.TELEPATHY), HIGHEST)
    if discipline == Discipline.TELEPATHY and victim.screened and level <= SCREENED_UP_TO:
        return psi_test(score, level, power).map(lambda got: Reached(False, got.success))
    if power == ASSAULT and their_level > 0:
        return mental_assault(score, victim.score("will"), their_level).map(
            lambda got: Reached(got.winner is Side.FIRST, backfired=got.winner is Side.SECOND)
        )
    escape = resist_psi(victim.mental_evasion, victim.score("will"), who.score("will"))
    answer = escape.thrown_by(role).map(lambda got: Reached(not got.success, got.success))
    return psi_test(score, level, power).then(
        lambda got: answer if got.success else sure(Reached(False))
    )


def _on_oneself(who: Character, discipline: str, power: int) -> Character:
    """The priest once a power has worked."""
    if discipline == Discipline.TELEPATHY and power == SCREEN:
        return who.changed(screened=True)
    if discipline == Discipline.AWARENESS and power in BOOSTS and BOOSTS[power] not in who.boosted:
        return who.changed(boosted=(*who.boosted, BOOSTS[power]))
    return who


def _left_to_tell(victim: Character, discipline: str, power: int) -> Reminder:
    if discipline == Discipline.TELEKINESIS:
        return Reminder(
            translate("On a success, move {name} as the priest wishes.", name=victim.name)
        )
    if power == EMPATHY:
        scores = ", ".join(f"{name.label} {victim.score(name)}" for name in Characteristic)
        return Reminder(
            translate("On a success, tell the priest in secret: {scores}.", scores=scores)
        )
    if power < CONTROL:
        return Reminder(translate("On a success, {name} answers truthfully.", name=victim.name))
    return Reminder(translate("Only a mental assault makes anyone risk their life."))


@rule(
    title="Use psi",
    account="{who} uses {discipline}",
    headline="success",
    example=PRIEST,
    rulings=[
        Ruling("A failed attempt costs one minute's Will."),
        Ruling(
            "Nobody spends more Will than they have left. Spent Will also lowers mental "
            "resistance and evasion."
        ),
        Ruling(
            "Superendurance and Superstrength last until the scene ends, and leave resistance "
            "and evasion alone. A screen stops any telepath of level 4 or less."
        ),
    ],
    upfront=["discipline", "power", "target"],
)
def use_psi(
    scene: Scene,
    who: Awake,
    discipline: OwnDiscipline,
    power: Power = 1,
    minutes: Annotated[int, Between(1, 100, usual=(1, 8))] = 1,
    characteristic: Characteristic = Characteristic.WILL,
    target: Annotated[str | None, Unless(oneself), Unless(dead), Default(_first_mind)] = None,
) -> Turn[Scene]:
    """Use a power of the sheet. Telekinesis and telepathy cost a point of Will a minute."""
    level, tiring = min(who.level(discipline), HIGHEST), discipline != Discipline.AWARENESS
    longest = min(concentration(who.grade_as(Guild.PRIEST), level), who.score("will"))
    if discipline == Discipline.TELEKINESIS:
        longest = min(longest, power)
    if tiring and minutes > longest:
        raise RpgkitError("{name} can keep this up for {most} min.", name=who.name, most=longest)
    if target and not _acts_on_others(discipline, power):
        raise RpgkitError("This power does not act on another person.")
    score = who.changed(boosted=()).score(characteristic)
    test = psi_test(score, level, power)
    effects = psi_powers(Discipline(discipline), who.characteristics.strength, who.score("will"))
    note = effects.rows[power - 1][-1]

    def tired(worked: bool) -> Character:
        spent = minutes if worked else 1
        return who.changed(will_spent=who.will_spent + spent) if tiring else who

    def alone(roll: Roll[Result]) -> Scene:
        worked = roll.outcome.success
        return scene.having(_on_oneself(tired(True), discipline, power) if worked else tired(False))

    if not target:
        return Turn(test, alone, note)
    victim: Character = scene[target]
    metres, limit = metres_between(who, victim), telepathy_metres(power)
    if discipline == Discipline.TELEPATHY and metres > limit:
        raise RpgkitError(
            "{name} is {metres} m away, and this power carries {limit} m.",
            name=target,
            metres=metres,
            limit=limit,
        )

    def apply(roll: Roll[Reached]) -> Scene:
        priest = tired(roll.outcome.success)
        if roll.outcome.backfired:
            return scene.having(priest.changed(obeys=victim.name))
        if roll.outcome.success and discipline == Discipline.TELEPATHY and power >= CONTROL:
            return scene.having(priest, victim.changed(obeys=who.name))
        return scene.having(priest)

    return Turn(
        _against(who, victim, discipline, power, score, level),
        apply,
        note,
        reminders=[_left_to_tell(victim, discipline, power)],
        throwers={translate("Opponent"): target},
    )


@rule(
    title="Train in a monastery",
    account="{who} studies {discipline} in a monastery",
    headline="success",
    example=PRIEST,
)
def train_psi(
    scene: Scene,
    who: Awake,
    discipline: OwnDiscipline,
    characteristic: Characteristic = Characteristic.WILL,
) -> Turn[Scene]:
    """A year's retreat. A success raises the discipline by a level."""
    level = who.level(discipline)
    if level >= HIGHEST:
        raise RpgkitError("{skill} stops at level 6.", skill=Discipline(discipline).label)
    skills = [s.changed(level=level + 1) if s.skill == discipline else s for s in who.skills]
    return Turn(
        psi_training(getattr(who.characteristics, characteristic), level),
        lambda roll: scene.having(who.changed(skills=skills)) if roll.outcome.success else scene,
    )


@rule(title="A night's sleep", account="A night passes")
def sleep(scene: Scene) -> Scene:
    """Everyone gets back the Will that psi cost them."""
    return scene.having(*(who.changed(will_spent=0, boosted=()) for who in scene.characters))
