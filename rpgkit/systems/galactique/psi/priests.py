"""The moves of psi: using a power, and training."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, Roll, sure
from rpgkit.rules import (
    DAY,
    MINUTE,
    Among,
    Between,
    Bought,
    Default,
    EvenIfOut,
    Guide,
    Label,
    Record,
    Reminder,
    RpgkitError,
    Ruling,
    Side,
    Turn,
    Unless,
    event,
    names,
    oneself,
    reason,
    rule,
    spend,
    translate,
)
from rpgkit.systems.galactique.ageing import LEISURE, REST, duration
from rpgkit.systems.galactique.character import (
    Character,
    entranced,
    is_down,
    metres_between,
    obeying,
)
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
from rpgkit.systems.galactique.settings import RETREAT_DAYS
from rpgkit.systems.galactique.terms import HIGHEST, Discipline, Guild, Trance
from rpgkit.systems.galactique.thresholds import (
    as_score,
    characteristic_terms,
    evasion_of,
    threshold,
)
from rpgkit.systems.galactique.turns import Alert, dead, in_prison

OwnDiscipline = Annotated[str, Among(lambda who: [d for d in Discipline if who.learned(d)])]

PRIEST = {"who": "Sister Maelis"}


SCREEN, EMPATHY, CONTROL, ASSAULT = 1, 2, 5, 6
SCREENED_UP_TO = 4
LIFTS_A_PERSON = 5
TRANCES = {1: Trance.THERMAL, 3: Trance.SUSPENDED}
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


def _is_screened(victim: Character, discipline: str, level: int) -> bool:
    return discipline == Discipline.TELEPATHY and victim.screened and level <= SCREENED_UP_TO


def _may_counter(scene: Scene, target: str | None, power: int, discipline: str = "") -> bool:
    """A seat is not told a stranger's discipline, and then it may be an assault."""
    if not target or (discipline and (discipline, power) != (Discipline.TELEPATHY, ASSAULT)):
        return False
    return scene[target].learned(Discipline.TELEPATHY) > 0 and not is_down(scene[target])


def _may_resist(
    scene: Scene, target: str | None, discipline: str, power: int, who: Character | None = None
) -> bool:
    """Whether consent could matter. The players know no stranger's Will, and are not to know when
    a foe, or someone unseen, reads their mind."""
    if not target:
        return False
    victim: Character = scene[target]
    if victim.allegiance is Side.PARTY and not (who and who.allegiance is Side.PARTY):
        is_secret = discipline == Discipline.TELEPATHY and power < CONTROL
        is_open = who is not None and who.allegiance is Side.NEITHER
        return not is_down(victim) and (is_open or not is_secret)
    return who is None or (
        _is_screened(victim, discipline, who.level(discipline))
        or _may_counter(scene, target, power, discipline)
        or (not is_down(victim) and victim.score("will") > who.score("will"))
    )


def _own_powers(who: Character, discipline: str) -> dict[int, str]:
    return {power: str(power) for power in range(1, min(who.learned(discipline), HIGHEST) + 1)}


class Defence(Record):
    accepts: Annotated[
        bool, Label("They let it happen", own="You let it happen"), Guide(label=_may_resist)
    ] = False
    counters: Annotated[
        bool,
        Label(
            "A telepath answers an assault in kind", own="If it is an assault, you answer in kind"
        ),
        Guide(label=_may_counter),
    ] = True


USUAL_DEFENCE = Defence()


def _evident_mind(scene: Scene, who: Character, discipline: str, power: int) -> str | None:
    """The priest's standing opponent, or the only one."""
    if discipline != Discipline.TELEPATHY or power == SCREEN:
        return None
    foes, faced = names(scene.opponents_of(who)), scene.faced_by(who.name)
    return faced if faced in foes else foes[0] if len(foes) == 1 else None


def _escape(victim: Character, priest: Character) -> Chance[Result]:
    wills, evasion = (victim.score("will"), priest.score("will")), victim.mental_evasion
    if wills[0] > wills[1]:
        reason("{name} has the greater Will, and may evade.", name=victim, of=(victim, priest))
        evasion = evasion_of(victim, mental=True)
    return resist_psi(evasion, *wills)


def _tired(who: Character, minutes: int) -> Character:
    reason("Each minute costs a point of Will, and a failure takes one minute.", of=())
    spent = who.will_spent + minutes
    event("{name} is down {count} Will until a night's sleep.", name=who, count=spent, of=who)
    return who.timed(rested=0).changed(will_spent=spent)


def _longest(who: Character, discipline: str) -> int:
    level = min(who.level(discipline), HIGHEST)
    return min(concentration(who.grade_as(Guild.PRIEST), level), who.score("will"))


def _against(
    who: Character,
    victim: Character,
    defence: Defence,
    attempt: tuple[str, int],
    score: int,
    level: int,
) -> Chance[Reached]:
    """The test, then the victim's answer: a screen, an evasion or an assault of their own."""
    role, their_level = translate("Opponent"), min(victim.learned(Discipline.TELEPATHY), HIGHEST)
    discipline, power = attempt
    if _is_screened(victim, discipline, level) and not defence.accepts:
        reason("{name}'s mind screen stops a telepath of level 4 or less.", name=victim, of=victim)
        return psi_test(score, level, power).map(lambda got: Reached(False, got.success))
    if defence.accepts or is_down(victim):
        return psi_test(score, level, power).map(lambda got: Reached(got.success))
    answer = (
        _escape(victim, who).thrown_by(role).map(lambda got: Reached(not got.success, got.success))
    )
    if power == ASSAULT and their_level > 0 and defence.counters:
        backfire = _escape(who, victim).map(lambda got: Reached(False, backfired=not got.success))
        ends = {Winner.FIRST: answer, Winner.SECOND: backfire, Winner.NEITHER: sure(Reached(False))}
        assault = mental_assault(score, victim.score("will"), their_level)
        return assault.then(lambda got: ends[got.winner])
    return psi_test(score, level, power).then(
        lambda got: answer if got.success else sure(Reached(False))
    )


def _on_oneself(who: Character, discipline: str, power: int) -> Character:
    """The priest once a power has worked."""
    if discipline == Discipline.TELEPATHY and power == SCREEN:
        event("{name} raises a mind screen.", name=who, of=who)
        return who.changed(screened=True)
    if discipline == Discipline.AWARENESS and power in TRANCES:
        who = entranced(who, TRANCES[power])
        event("{name} goes into a trance for {time}.", name=who, time=duration(who.timers.trance))
    if discipline == Discipline.AWARENESS and power in BOOSTS and BOOSTS[power] not in who.boosted:
        event("{name} adds their Will to {characteristic}.", name=who, characteristic=BOOSTS[power])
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
        Ruling(
            "Whoever wins an assault back holds the attacker for the minutes that were meant, if "
            "they can, and pays for them in Will."
        ),
        Ruling(
            "A power that is kept up past a minute takes all its minutes at once, unless it "
            "controls a mind. A screen must be raised once, and then stays up."
        ),
        Ruling(
            "A trance lasts by the Strength on the sheet. The one against heat and cold also ends "
            "with the scene. Suspended animation runs its days, and the priest cannot act."
        ),
        FOCUS,
    ],
    upfront=["discipline", "power", "target"],
)
def use_psi(
    scene: Scene,
    who: Alert,
    discipline: OwnDiscipline,
    power: Annotated[Power, Guide(choices=_own_powers)] = 1,
    minutes: Annotated[int, Between(1, 100, usual=(1, 8)), Bought()] = 1,
    characteristic: SetCharacteristic = Characteristic.WILL,
    target: Annotated[
        str | None, Unless(oneself), Unless(dead), EvenIfOut(), Default(_evident_mind)
    ] = None,
    defence: Annotated[Defence, Label("Their answer"), THEIRS] = USUAL_DEFENCE,
) -> Turn[Scene]:
    """Use a power of the sheet. Telekinesis and telepathy cost a point of Will a minute."""
    level, tiring = min(who.level(discipline), HIGHEST), discipline != Discipline.AWARENESS
    longest = _longest(who, discipline)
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
    terms = characteristic_terms(scene, who.changed(boosted=()), characteristic)
    score = as_score(threshold(who, *terms, (Discipline(discipline), level)) - level)
    test = psi_test(score, level, power)
    if tiring:
        spend(minutes, "{n} Will" if minutes == 1 else "up to {n} Will", of=who)
    effects = psi_powers(Discipline(discipline), who.characteristics.strength, who.score("will"))
    note = effects.rows[power - 1][-1]
    shows = discipline != Discipline.TELEPATHY or power >= CONTROL  # Others see only what it does.

    controls = bool(target) and discipline == Discipline.TELEPATHY and power >= CONTROL

    def tried(worked: bool) -> Scene:
        event("The power works." if worked else "The power fails.")
        after = scene
        if worked and tiring and minutes > 1 and not controls:
            after = scene.passing(minutes * MINUTE)
        priest = _tired(after[who.name], minutes if worked else 1) if tiring else who
        priest = _on_oneself(priest, discipline, power) if worked else priest
        after = after.having(priest)
        return after.without_holds_of(who.name) if is_down(priest) else after

    def alone(roll: Roll[Result]) -> Scene:
        return tried(roll.outcome.success)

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
        if roll.outcome.resisted:
            event("{name} resists.", name=victim)
        after = tried(roll.outcome.success)
        if roll.outcome.backfired and (held := min(minutes, _longest(victim, discipline))):
            after = after.unfocused(victim.name)
            loser = obeying(after[who.name], victim.name, held, by_psi=True)
            return after.having(loser, _tired(after[victim.name], held))
        if roll.outcome.success and controls:
            return after.having(obeying(victim, who.name, minutes, by_psi=True))
        return after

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
    """A retreat of {retreat_days} days. A success raises the discipline by a level."""
    level = who.level(discipline)
    if level >= HIGHEST:
        raise RpgkitError("{skill} stops at level 6.", skill=Discipline(discipline).label)
    skills = [s.changed(level=level + 1) if s.skill == discipline else s for s in who.skills]
    tried = next((retreat.tried for retreat in scene.retreats if retreat.who == who.name), ())
    if not tried or discipline in tried:
        days = RETREAT_DAYS.value
        event("{count} days go by.", count=days)
        scene, tried = scene.passing(days * DAY, REST, only=[who.name]), ()
    scene = Retreat(who=who.name, tried=(*tried, str(discipline))).opened_in(scene)
    studied = Discipline(discipline)
    terms = (characteristic, getattr(who.characteristics, characteristic)), (studied, level)

    def apply(roll: Roll[Result]) -> Scene:
        if not roll.outcome.success:
            event("{name} makes no progress.", name=who, of=who)
            return scene
        event(
            "{name} reaches level {level} in {skill}.",
            name=who,
            level=level + 1,
            skill=studied,
            of=who,
        )
        return scene.having(scene[who.name].changed(skills=skills))

    return Turn(psi_training(as_score(threshold(who, *terms) - level), level), apply)
