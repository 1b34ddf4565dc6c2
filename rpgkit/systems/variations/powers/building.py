"""Building a character by moves, and the lists to choose from. The sheet offers the same."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Roll
from rpgkit.rules import (
    Among,
    Between,
    Label,
    Listed,
    Reminder,
    Report,
    RpgkitError,
    Ruling,
    Turn,
    event,
    is_heard,
    named,
    names,
    reason,
    replacing,
    rule,
    spend,
    told_of,
    translate,
)
from rpgkit.systems.variations.basics.resolution import Amount, Result
from rpgkit.systems.variations.basics.terms import Family, FrameworkKind, Framing, Unit
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import ranks, rolls
from rpgkit.systems.variations.creation import ledger, prices, purchases
from rpgkit.systems.variations.creation.entries import (
    Framework,
    Handicap,
    Modifier,
    Power,
    Skill,
    priced,
)
from rpgkit.systems.variations.creation.purchases import bought, members, with_power
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import marks
from rpgkit.systems.variations.lists import fitting
from rpgkit.systems.variations.lists.catalogue import (
    CALLS,
    HANDICAPS,
    MODIFIERS,
    OWN_FAMILIES,
    POWERS,
    SKILLS,
    Does,
    ModifierKind,
    PowerKind,
    SampleHandicap,
)
from rpgkit.systems.variations.powers import effects
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.settings import CONCEPTIONS
from rpgkit.systems.variations.turns import Anyone, narrated, no_action, refuse, undiced


def _rebuilt(scene: Scene, who: Character) -> Scene:
    """Every purchase comes through here, so that its button names its price."""
    if is_heard():
        before, left = (ledger.balance(one).points_left for one in (scene[who.name], who))
        spend(max(before - left, 0), "{n:creation point|creation points}", of=who)
        reason(
            "{name}'s points left go from {before} to {left}.",
            name=who.name,
            before=before,
            left=left,
            of=who,
        )
        event("{name} has {n:point|points} left to spend.", name=who.name, n=left, of=who)
    return scene.having(who)


@rule(title="Add a skill", account="{who} learns something new")
@narrated
def add_skill(scene: Scene, who: Anyone, skill: Skill) -> Scene:
    """Buy a skill, a language, a gift, ranks or a combat bonus."""
    return _rebuilt(scene, who.changed(skills=[*who.skills, skill]))


@rule(title="Add a power", account="{who} buys a power")
@narrated
def add_power(scene: Scene, who: Anyone, power: Power) -> Scene:
    """Buy a power. One that breaks a rule or the budget is kept, and flagged on the sheet."""
    frameworks = who.frameworks
    if power.framework and power.framework not in names(frameworks):
        # It stands as a Synergy until a framework of that name is added.
        frameworks += (Framework(name=power.framework),)
    powers = [*who.powers, power.changed(granted_by="", taken_by="")]
    return _rebuilt(scene, who.changed(powers=powers, frameworks=frameworks))


@rule(
    title="Add a framework",
    account="{who} buys a framework",
    example={"framework": {"name": "Fire"}},
)
@narrated
def add_framework(scene: Scene, who: Anyone, framework: Framework) -> Scene:
    """A reserve pays for the dearest power. Each power then costs a third in a Synergy, or a tenth
    in an Alternative, where only one works at a time. A Conception costs twice its reserve."""
    others = [other for other in who.frameworks if other != Framework(name=framework.name)]
    return _rebuilt(scene, who.changed(frameworks=[*others, framework]))


def _powers_of(who: Character) -> dict[str, str]:
    return {key: ledger.power_title(item.power) for key, item in bought(who).items()}


def _fitting(who: Character, power: str) -> dict[ModifierKind, str]:
    item = bought(who)[power]
    return priced(k for k in fitting.offered(item.power.kind, item.kinds) if k != "custom")


OwnPower = Annotated[str, Among(lambda who: _powers_of(who))]


@rule(
    title="Add a modifier",
    account="{who} modifies {power}",
    rulings=[prices.IMPERCEPTIBLE, prices.LINKED],
)
@narrated
def add_modifier(
    scene: Scene,
    who: Anyone,
    power: OwnPower,
    modifier: Annotated[ModifierKind, Among(_fitting)],
    times: Annotated[int, Between(1, 100)] = 1,
) -> Scene:
    """Give a power one of the additives or restrictions that fit it."""
    modifiers = [*bought(who)[power].power.modifiers, Modifier(kind=modifier, times=times)]
    return _rebuilt(scene, with_power(who, power, modifiers=modifiers))


def _holders(who: Character, power: str) -> list[str]:
    barred = bought(who)[power].power.spec.frameworks in (Framing.NONE, Framing.POTENTIAL_ONLY)
    kinds = [FrameworkKind.CONCEPTION, *(() if barred else prices.DIVISORS)]
    return [framework.name for framework in who.frameworks if framework.kind in kinds]


@rule(title="Put a power in a framework", account="{who} moves {power} between frameworks")
@narrated
def frame_power(
    scene: Scene, who: Anyone, power: OwnPower, framework: Annotated[str | None, Among(_holders)]
) -> Scene:
    """Move a power into a framework that can hold it, or out of any."""
    return _rebuilt(scene, with_power(who, power, framework=framework or ""))


@rule(title="Add a sample handicap", account="{who} takes on a handicap")
@narrated
def add_handicap(scene: Scene, who: Anyone, handicap: SampleHandicap) -> Scene:
    """Take one of the rulebook's handicaps. Beyond the cap of the power level, it earns nothing."""
    taken = Handicap(name=handicap.label, **dict(HANDICAPS[handicap]))
    return _rebuilt(scene, who.changed(handicaps=[*who.handicaps, taken]))


def _of_kind(who: Character, kind: FrameworkKind) -> list[str]:
    return [framework.name for framework in who.frameworks if framework.kind is kind]


class Drawn(NamedTuple):
    price: int
    to_spend_now: int
    to_experience: int


@rule(title="What a Potential gives back", example={"reserve": 10, "points": 3})
def potential_draw(reserve: Amount, points: Amount) -> Drawn:
    """Points drawn from a Potential may be spent at once, on anything. Any part of its surcharge
    that is no longer needed becomes experience, which takes time to use."""
    if points > reserve:
        raise RpgkitError("The Potential holds only {reserve} points.", reserve=reserve)
    price = prices.potential_price(reserve - points)
    return Drawn(price, points, prices.potential_price(reserve) - price - points)


@rule(title="Draw on a Potential", account="{who} draws on {framework}")
@narrated
def draw_on_potential(
    scene: Scene,
    who: Anyone,
    framework: Annotated[str, Among(lambda who: _of_kind(who, FrameworkKind.POTENTIAL))],
    points: Amount = 1,
) -> Scene:
    """Take points out of a Potential for good. They show as points left, ready to be spent."""
    old = named(who.frameworks, framework)
    potential_draw(old.reserve, points)
    new = old.changed(reserve=old.reserve - points) if points < old.reserve else None
    return _rebuilt(scene, who.changed(frameworks=replacing(who.frameworks, framework, new)))


def _reshaped(scene: Scene, who: Character) -> Scene:
    return scene.having(marks.settled(who)).tidied()


@rule(
    title="Reshape a Conception",
    account="{who} reshapes {framework}",
    rulings=[
        prices.CONCEPTION_MODIFIERS,
        Ruling("Powers beyond the reserve are flagged on the sheet, as in any build."),
    ],
)
@narrated
def reshape(
    scene: Scene,
    who: Character,
    framework: Annotated[str, Among(lambda who: _of_kind(who, FrameworkKind.CONCEPTION))],
    powers: Annotated[tuple[Power, ...], Label("Its new powers")] = (),
) -> Turn[Scene] | Scene:
    """Replace the powers of a Conception. It takes minutes, or in combat an action and a Control
    roll. A mastered one needs no roll, and a free one no action."""
    if not CONCEPTIONS.value:
        raise RpgkitError("This table does not allow Conceptions.")
    conception = named(who.frameworks, framework)
    kinds, old = [m.kind for m in conception.modifiers], [i.power for i in members(who, conception)]
    new = [power.changed(framework=framework, granted_by="", taken_by="") for power in powers]
    # A reserve of "just enough" is settled now, or the new powers would change its price.
    conception = conception.changed(
        reserve=purchases.reserve_of(conception, members(who, conception))
    )
    shaped = who.changed(
        powers=[*(p for p in who.powers if p not in old), *new],
        frameworks=replacing(who.frameworks, framework, conception),
    )
    reason(
        "The new powers cost {points}, of a reserve of {reserve}.",
        points=sum(item.price.points for item in members(shaped, conception)),
        reserve=conception.reserve,
        of=who,
    )
    reminders = [Reminder(CALLS[kind].label) for kind in kinds if kind in CALLS]
    if not scene.combat:
        slow = translate("It takes days, not minutes.") if "slow_to_reshape" in kinds else ""
        return undiced(_reshaped(scene, shaped), slow, reminders)
    refuse(no_action(scene, who))
    if "free" not in kinds:
        ranks.require_a_whole_action(scene, who)
    if "slow_to_reshape" in kinds or not ("mastered" in kinds or "control" in values(who).rolls):
        raise RpgkitError("This Conception cannot be reshaped in combat.")

    if "free" not in kinds:
        ranks.name_the_price(who)

    def done(success: bool) -> Scene:
        after = _reshaped(scene, shaped) if success else scene
        return after if "free" in kinds else ranks.acted(after, who.name)

    def apply(roll: Roll[Result]) -> Scene:
        return done(roll.outcome.success)

    if "mastered" in kinds:
        return undiced(done(True), reminders=reminders)
    moved = sum(i.price.points for i in members(shaped, conception) if i.power not in old)
    with told_of(who):
        chance = effects.control_roll(rolls.roll_target(who, "control"), moved, True)
    return Turn(chance, apply, reminders=reminders)


def _rate(kind: PowerKind) -> str:
    spec = POWERS[kind]
    if kind in ("characteristic", "skill"):
        return translate("its usual price")
    each = translate("{points} for {levels}", points=spec.points, levels=spec.per)
    if spec.unit is Unit.NONE:
        return str(spec.base)
    return f"{spec.base} + {each}" if spec.base else each


@rule(title="List of powers")
def list_powers(family: Family | None = Family.ATTACK) -> Report:
    """Each power's price in points for levels, and how it behaves."""
    rows = [
        (
            kind,
            _rate(kind),
            s.concentration,
            s.duration,
            s.aim,
            s.reach,
            s.perceptible,
            s.frameworks,
        )
        for kind, s in POWERS.items()
        if family in (None, s.family)
    ]
    columns = (
        translate("Power"),
        translate("Price"),
        translate("Concentration"),
        translate("Duration"),
        translate("Acts on"),
        translate("Range"),
        translate("Perceptible"),
        translate("Frameworks"),
    )
    return Report("", columns, rows)


@rule(title="List of modifiers", rulings=[prices.IMPERCEPTIBLE])
def list_modifiers(power: PowerKind | None = None) -> Report:
    """The general additives and restrictions, or all those that fit one power."""
    general = [kind for kind, spec in MODIFIERS.items() if spec.family not in OWN_FAMILIES]
    kinds = fitting.offered(power, []) if power else general
    rows = [
        (kind, Modifier(kind=kind).points, spec.price if spec.repeats else "", spec.needs)
        for kind in kinds[1:]
        if (spec := MODIFIERS[kind])
    ]
    columns = (
        translate("Additive or restriction"),
        translate("Price"),
        translate("Each time more"),
        translate("Needs"),
    )
    return Report("", columns, rows)


@rule(title="List of skills", rulings=[prices.COMBAT_BONUS])
def list_skills() -> Report:
    """Each skill, language and gift, with its characteristic and the price of its first level."""
    rows = [(kind, spec.characteristic, prices.skill_price(kind)) for kind, spec in SKILLS.items()]
    return Report("", (translate("Skill"), translate("Characteristic"), translate("Price")), rows)


@rule(title="List of sample handicaps")
def list_handicaps() -> Report:
    """The rulebook's examples. Any other is valued in the same way."""
    rows = [
        (kind, s.category, s.severity, s.frequency, prices.handicap_value(s.severity, s.frequency))
        for kind, s in HANDICAPS.items()
    ]
    columns = (
        translate("Handicap"),
        translate("Category"),
        translate("Severity"),
        translate("Frequency"),
        translate("Points"),
    )
    return Report("", columns, rows)


@rule(
    title="Points left",
    summary_of=[
        "allowance",
        "handicap_value",
        "characteristic_price",
        "skill_price",
        "power_price",
    ],
)
def balance(who: Character) -> ledger.Balance:
    """A build may spend the base of its power level, its handicaps up to the cap, and its
    experience."""
    return ledger.balance(who)


@rule(
    title="The accounts",
    rulings=[prices.IMPERCEPTIBLE, prices.COMBAT_BONUS, prices.LINKED, prices.CONCEPTION_MODIFIERS],
)
def accounts(who: Character) -> Report:
    """Every line of a build, with its price and its arithmetic."""
    rows = [(n.price.points if n.paid else "", n.text, n.price.working) for n in ledger.lines(who)]
    columns = translate("Points"), translate("Line"), translate("Arithmetic")
    return Report("", columns, rows, ledger.budget_text(who))


def catalogue() -> list[Listed]:
    """Every power, skill and kind of framework, ready to add to a sheet."""
    powers = [
        Listed(
            kind.label, Does(kind.value).label, "powers", Power(kind=kind, level=max(spec.least, 1))
        )
        for kind, spec in POWERS.items()
    ]
    skills = [Listed(kind.label, translate("Skill"), "skills", Skill(kind=kind)) for kind in SKILLS]
    frameworks = [
        Listed(
            kind.label, translate("Framework"), "frameworks", Framework(name=kind.label, kind=kind)
        )
        for kind in FrameworkKind
    ]
    return [*powers, *skills, *frameworks]
