"""Disguise, command, languages, hypnotism, administration and loyalty."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, Roll
from rpgkit.rules import (
    DAY,
    Default,
    RpgkitError,
    Ruling,
    Side,
    Term,
    Turn,
    Unless,
    event,
    reason,
    rule,
)
from rpgkit.systems.galactique.ageing import WORK, duration
from rpgkit.systems.galactique.calls import EVADED, Evasion, evadable, hampered, mercy
from rpgkit.systems.galactique.character import Character, obeying
from rpgkit.systems.galactique.equipment.machines import Logimec
from rpgkit.systems.galactique.owners import GAME_MASTERS, SetCharacteristic, SetDifficulty
from rpgkit.systems.galactique.resolution import (
    FOR_THE_GRADE,
    INEXPERIENCE,
    ON_THE_DIE,
    Characteristic,
    Difficulty,
    Grade,
    Level,
    Loyalty,
    Modifier,
    Precision,
    Score,
    loyalty,
    skill_test,
    then_a_die,
)
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Guild, Regime, Skill
from rpgkit.systems.galactique.thresholds import (
    as_score,
    characteristic_terms,
    logimec_help,
    rated,
    threshold,
)
from rpgkit.systems.galactique.turns import Listener, Speaker, speechless, won_over
from rpgkit.systems.galactique.verbal.arguing import swayed
from rpgkit.systems.galactique.world_building.civilisations import REGIMES

TOTALITARIAN = 8


class Fools(Term):
    NOBODY = "nobody", "Personne"
    A_GLANCE = "a_glance", "Un regard distrait"
    STRANGERS = "strangers", "Tous sauf les intimes", "All but intimates"
    EVERYONE = "everyone", "Tout le monde"


class Disguised(NamedTuple):
    fools: Fools
    success: bool


class Obeyed(NamedTuple):
    success: bool
    minutes: int


class Learned(NamedTuple):
    success: bool
    days: int


class Petition(NamedTuple):
    success: bool
    influence: int


@rule(headline="success", chart="fools", secret=True)
def disguise(
    characteristic: Score,
    level: Level,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
    modifier: Modifier = 0,
) -> Chance[Disguised]:
    """A secret test, at −1 or −2 for poor materials. A vague disguise passes a glance, a normal
    one all but intimates and searches, and a precise one everything."""
    good, bad = Disguised(list(Fools)[1 + precision.rank], True), Disguised(Fools.NOBODY, False)
    test = skill_test(characteristic, level, difficulty, precision, modifier)
    return test.map(lambda result: good if result.success else bad)


@rule(title="Who takes orders?", rulings=[REGIMES])
def takes_orders(regime: Regime = Regime.DICTATORSHIP, soldier: bool = False) -> bool:
    """Command works on soldiers, and on the citizens of a regime of level 8 or more."""
    return soldier or regime.level >= TOTALITARIAN


@rule(headline="success", chart="minutes")
def command(
    characteristic: Score,
    level: Level,
    grade: Grade = 0,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Obeyed]:
    """On a success, the order is obeyed for a die of minutes, plus the soldier's grade."""
    test = skill_test(characteristic, level, difficulty, precision)

    def obeyed(face: int) -> Obeyed:
        terms = (ON_THE_DIE, face), (FOR_THE_GRADE, grade)
        return Obeyed(True, reason("It holds for {total:minute|minutes}", *terms, of=()))

    return then_a_die(test, obeyed, Obeyed(False, 0))


@rule(
    title="Learn a language",
    headline="success",
    chart="days",
    rulings=[
        Ruling("The level of civilisation is the regime's, and learning takes a day at least.")
    ],
    upfront=["regime", "grade"],
)
def learn_language(
    characteristic: Score,
    level: Level,
    grade: Grade = 0,
    regime: Regime = Regime.MONARCHY,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Learned]:
    """On a success, the local language takes a die of days, plus the level of the civilisation,
    less the merchant's grade."""
    test = skill_test(characteristic, level, difficulty, precision)

    def learned(face: int) -> Learned:
        terms = (ON_THE_DIE, face), (regime, regime.level), (FOR_THE_GRADE, -grade)
        return Learned(True, reason("Learning takes {total:day|days}", *terms, at_least=1, of=()))

    return then_a_die(test, learned, Learned(False, 0))


@rule(headline="success", chart="minutes")
def hypnotism(
    characteristic: Score,
    level: Level,
    grade: Grade = 0,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Obeyed]:
    """On a success, a suggestion holds for a die of minutes, plus the merchant's grade. A failure
    makes an enemy."""
    return command(characteristic, level, grade, difficulty, precision)


@rule(headline="success", chart="influence")
def administration(
    characteristic: Score,
    level: Level,
    grade: Grade = 0,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Petition]:
    """On a success, an official loses a die of influence points, plus the merchant's grade. It
    may take several visits."""
    test = skill_test(characteristic, level, difficulty, precision)

    def heard(face: int) -> Petition:
        terms = (ON_THE_DIE, face), (FOR_THE_GRADE, grade)
        return Petition(True, reason("The official loses {total} influence", *terms, of=()))

    return then_a_die(test, heard, Petition(False, 0))


def _resisted(test: Chance[Obeyed], subject: Character, evasion: bool) -> Chance[Obeyed]:
    return evadable(test, subject, lambda _: Obeyed(False, 0), mental=True) if evasion else test


def _obeyed(scene: Scene, who: Character, target: str, got: Obeyed) -> Scene:
    if got.success:
        return scene.having(obeying(scene[target], who.name, got.minutes))
    event("{name} does not obey.", name=target)
    return scene


@rule(
    title="Give an order",
    account="{who} gives {target} an order",
    headline="success",
    rulings=[REGIMES, INEXPERIENCE, EVADED],
    upfront=["characteristic", "difficulty", "precision"],
)
def give_order(
    scene: Scene,
    who: Speaker,
    target: Listener,
    characteristic: SetCharacteristic = Characteristic.STRENGTH,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
    evasion: Evasion = False,
) -> Turn[Scene]:
    """Test the sheet's Command on a soldier, or on a citizen of a totalitarian world."""
    asked = dict(locals())
    scene = scene.unfocused(who.name)
    world, subject = scene.world, scene[target]
    is_citizen = subject.native or subject.allegiance is not Side.PARTY
    regime = world.regime if world and world.civilised and is_citizen else Regime.ANARCHY
    if not takes_orders(regime, subject.guild is Guild.SOLDIER):
        raise RpgkitError("{name} is no soldier, and lives under no iron rule.", name=target)
    skill = *rated(scene, who, characteristic, Skill.COMMAND), who.grade_as(Guild.SOLDIER)
    return Turn(
        _resisted(command(*skill, difficulty, precision), subject, evasion),
        lambda roll: _obeyed(scene, who, target, roll.outcome),
        reminders=hampered(who, give_order, asked) + mercy(give_order, asked, subject, mental=True),
    )


@rule(
    account="{who} tries to hypnotise {target}",
    headline="success",
    rulings=[INEXPERIENCE, EVADED],
    upfront=["difficulty", "precision"],
)
def hypnotise(
    scene: Scene,
    who: Speaker,
    target: Listener,
    characteristic: SetCharacteristic = Characteristic.WILL,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
    logimec: Logimec = False,
    evasion: Evasion = False,
) -> Turn[Scene]:
    """Test the sheet's Hypnotism. The target obeys a suggestion, or else turns hostile."""
    asked = dict(locals())
    scene = scene.unfocused(who.name)
    grade, subject = who.grade_as(Guild.MERCHANT), scene[target]
    aid = logimec_help(who.level(Skill.HYPNOTISM), logimec)
    skill = *rated(scene, who, characteristic, Skill.HYPNOTISM, aid), grade
    # A player's character chooses their own side, and so does anyone whom a foe annoys.
    turns = who.allegiance is Side.PARTY and subject.allegiance is not Side.PARTY

    def apply(roll: Roll[Obeyed]) -> Scene:
        if roll.outcome.success or not turns:
            return _obeyed(scene, who, target, roll.outcome)
        event("{name} sees through it, and is hostile.", name=target)
        return scene.having(subject.changed(hostile=True, grudge=True))

    reminders = hampered(who, hypnotise, asked) + mercy(hypnotise, asked, subject, mental=True)
    test = _resisted(hypnotism(*skill, difficulty, precision), subject, evasion)
    return Turn(test, apply, reminders=reminders)


@rule(
    title="Petition an official",
    account="{who} petitions {target}",
    headline="success",
    rulings=[INEXPERIENCE],
)
def petition(
    scene: Scene,
    who: Speaker,
    target: Annotated[Listener, Unless(won_over)],
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Turn[Scene]:
    """Test the sheet's Administration on Charm, and take the influence off the official."""
    reminders = hampered(who, petition, locals())
    scene = scene.unfocused(who.name)
    skill = *rated(scene, who, "charm", Skill.ADMINISTRATION), who.grade_as(Guild.MERCHANT)
    return Turn(
        administration(*skill, difficulty, precision),
        lambda roll: scene.having(swayed(scene[target], roll.outcome.influence)),
        reminders=reminders,
    )


def _local_regime(scene: Scene) -> Regime:
    return scene.world.regime if scene.world and scene.world.civilised else Regime.MONARCHY


@rule(
    title="Study the local language",
    account="{who} studies the local language",
    headline="success",
    downtime=True,
    rulings=[*learn_language.rulings, INEXPERIENCE, Ruling("A failure to learn takes no time.")],
    upfront=["regime", "difficulty", "precision"],
)
def study_language(
    scene: Scene,
    who: Annotated[Character, Unless(speechless)],
    regime: Annotated[Regime, Default(_local_regime), GAME_MASTERS] = Regime.MONARCHY,
    characteristic: SetCharacteristic = Characteristic.INTELLIGENCE,
    difficulty: SetDifficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Turn[Scene]:
    """Test the sheet's Languages. On a success, the days of study go by."""
    scene = scene.unfocused(who.name)
    skill = *rated(scene, who, characteristic, Skill.LANGUAGES), who.grade_as(Guild.MERCHANT)

    def apply(roll: Roll[Learned]) -> Scene:
        if not roll.outcome.success:
            event("{name} will need an interpreter.", name=who)
            return scene
        seconds = roll.outcome.days * DAY
        event("{name} speaks it after {time}.", name=who, time=duration(seconds))
        return scene.passing(seconds, WORK, only=[who.name])

    return Turn(learn_language(*skill, regime, difficulty, precision), apply)


@rule(
    title="Test an ally's loyalty",
    account="{who} relies on an ally or an informer",
    headline="loyal",
    secret=True,
    actor="",
)
def try_loyalty(scene: Scene, who: Character) -> Turn[Scene]:
    """Roll under the best mental characteristic of whoever deals with an ally or an informer."""
    mind = Characteristic.INTELLIGENCE, Characteristic.CHARM, Characteristic.WILL
    best = characteristic_terms(scene, who, max(mind, key=who.score))

    def apply(roll: Roll[Loyalty]) -> Scene:
        event("They stay true." if roll.outcome.loyal else "They desert, or they lie.")
        return scene

    return Turn(loyalty(as_score(threshold(who, *best))), apply)
