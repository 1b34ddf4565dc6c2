"""The moves of psi: using a power, and training."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, Roll, sure
from rpgkit.rules import (
    DAY,
    Among,
    Between,
    Default,
    EvenIfOut,
    Label,
    Record,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    names,
    oneself,
    rule,
    translate,
)
from rpgkit.systems.galactique.ageing import LEISURE, REST
from rpgkit.systems.galactique.character import Character, is_down, metres_between, obeying
from rpgkit.systems.galactique.combat.close import Winner
from rpgkit.systems.galactique.combat.order import FOCUS, taking_turn
from rpgkit.systems.galactique.owners import THEIRS, SetCharacteristic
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
from rpgkit.systems.galactique.scene import Retreat, Scene
from rpgkit.systems.galactique.terms import HIGHEST, Discipline, Guild
from rpgkit.systems.galactique.turns import Alert, dead, in_prison

OwnDiscipline = Annotated[str, Among(lambda who: [d for d in Discipline if who.level(d) > 0])]

PRIEST = {"who": "Sister Maelis"}


SCREEN, EMPATHY, CONTROL, ASSAULT = 1, 2, 5, 6
SCREENED_UP_TO = 4
YEAR = 365 * DAY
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


class Defence(Record):
    accepts: Annotated[bool, Label("They let it happen")] = False
    counters: Annotated[bool, Label("A telepath answers an assault in kind")] = True


USUAL_DEFENCE = Defence()


def _evident_mind(scene: Scene, who: Character, discipline: str, power: int) -> str | None:
    """The priest's standing opponent, or the only one."""
    if discipline != Discipline.TELEPATHY or power == SCREEN:
        return None
    foes, faced = names(scene.opponents_of(who)), scene.faced_by(who.name)
    return faced if faced in foes else foes[0] if len(foes) == 1 else None


def _against(
    who: Character,
    victim: Character,
    defence: Defence,
    attempt: tuple[str, int],
    score: int,
    level: int,
) -> Chance[Reached]:
    """The test, then the victim's answer: a screen, an evasion or an assault of their own."""
    role, their_level = translate("Opponent"), min(victim.level(Discipline.TELEPATHY), HIGHEST)
    discipline, power = attempt
    screened = discipline == Discipline.TELEPATHY and victim.screened and level <= SCREENED_UP_TO
    if screened and not defence.accepts:
        return psi_test(score, level, power).map(lambda got: Reached(False, got.success))
    if defence.accepts or is_down(victim):
        return psi_test(score, level, power).map(lambda got: Reached(got.success))
    escape = resist_psi(victim.mental_evasion, victim.score("will"), who.score("will"))
    answer = escape.thrown_by(role).map(lambda got: Reached(not got.success, got.success))
    if power == ASSAULT and their_level > 0 and defence.counters:
        return mental_assault(score, victim.score("will"), their_level).then(
            lambda got: (
                answer
                if got.winner is Winner.FIRST
                else sure(Reached(False, backfired=got.winner is Winner.SECOND))
            )
        )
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
        Ruling("A victim who is unconscious neither evades nor answers an assault."),
        FOCUS,
    ],
    upfront=["discipline", "power", "target"],
)
def use_psi(
    scene: Scene,
    who: Alert,
    discipline: OwnDiscipline,
    power: Power = 1,
    minutes: Annotated[int, Between(1, 100, usual=(1, 8))] = 1,
    characteristic: SetCharacteristic = Characteristic.WILL,
    target: Annotated[
        str | None, Unless(oneself), Unless(dead), EvenIfOut(), Default(_evident_mind)
    ] = None,
    defence: Annotated[Defence, Label("Their answer"), THEIRS] = USUAL_DEFENCE,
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
    foes = names(scene.opponents_of(who))
    if not target and discipline == Discipline.TELEPATHY and power > EMPATHY and foes:
        raise RpgkitError(
            "{label}: choose among {names}.", label=translate("Target"), names=", ".join(foes)
        )
    fighting = scene.sequence.began is not None
    scene = (taking_turn(scene, who.name) if fighting else scene).unfocused(who.name)
    who = scene[who.name]
    score = scene.score(who.changed(boosted=()), characteristic)
    test = psi_test(score, level, power)
    effects = psi_powers(Discipline(discipline), who.characteristics.strength, who.score("will"))
    note = effects.rows[power - 1][-1]
    shows = discipline != Discipline.TELEPATHY or power >= CONTROL  # Others see only what it does.

    def tired(worked: bool) -> Character:
        spent = minutes if worked else 1
        spending: Character = who.timed(rested=0).changed(will_spent=who.will_spent + spent)
        return spending if tiring else who

    def alone(roll: Roll[Result]) -> Scene:
        worked = roll.outcome.success
        return scene.having(_on_oneself(tired(True), discipline, power) if worked else tired(False))

    if not target:
        return Turn(test, alone, note, secret_if=lambda got: not (got.success and shows))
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
            return scene.having(obeying(priest, victim.name, minutes, by_psi=True))
        if roll.outcome.success and discipline == Discipline.TELEPATHY and power >= CONTROL:
            return scene.having(priest, obeying(victim, who.name, minutes, by_psi=True))
        return scene.having(priest)

    return Turn(
        _against(who, victim, defence, (discipline, power), score, level),
        apply,
        note,
        reminders=[_left_to_tell(victim, discipline, power)],
        throwers={translate("Opponent"): target},
        secret_if=lambda got: not ((got.success and shows) or got.backfired),
    )


def _best_mental(who: Character) -> Characteristic:
    mental = Characteristic.WILL, Characteristic.INTELLIGENCE, Characteristic.CHARM
    return max(mental, key=lambda name: getattr(who.characteristics, name))


@rule(
    title="Train in a monastery",
    account="{who} studies {discipline} in a monastery",
    headline="success",
    example=PRIEST,
    downtime=True,
    rulings=[
        Ruling("Training tests the best mental characteristic, unless another is chosen."),
        LEISURE,
    ],
)
def train_psi(
    scene: Scene,
    who: Annotated[Character, Unless(in_prison)],
    discipline: OwnDiscipline,
    characteristic: Annotated[SetCharacteristic, Default(_best_mental)] = Characteristic.WILL,
) -> Turn[Scene]:
    """A year's retreat. A success raises the discipline by a level."""
    level = who.level(discipline)
    if level >= HIGHEST:
        raise RpgkitError("{skill} stops at level 6.", skill=Discipline(discipline).label)
    skills = [s.changed(level=level + 1) if s.skill == discipline else s for s in who.skills]
    tried = next((retreat.tried for retreat in scene.retreats if retreat.who == who.name), ())
    if not tried or discipline in tried:
        scene, tried = scene.passing(YEAR, REST, only=[who.name]), ()
    scene = Retreat(who=who.name, tried=(*tried, str(discipline))).opened_in(scene)
    trained = scene.having(scene[who.name].changed(skills=skills))
    return Turn(
        psi_training(getattr(who.characteristics, characteristic), level),
        lambda roll: trained if roll.outcome.success else scene,
    )
