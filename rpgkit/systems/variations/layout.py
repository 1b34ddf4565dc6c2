"""How the sheet, which is also the builder, and the table are laid out."""

from collections.abc import Iterable, Iterator

from rpgkit.rules import Brief, Derived, Field, Group, Invitation, Report, names, signed, translate
from rpgkit.systems.variations.basics.abilities import (
    DAZED_DOWN_TO,
    FULL_TRACK,
    Wound,
    action_ranks,
    allowance,
    lifting,
)
from rpgkit.systems.variations.basics.terms import Characteristic
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import actions, ranks, weapons
from rpgkit.systems.variations.creation import faults, ledger, prices
from rpgkit.systems.variations.creation.entries import Power, Skill
from rpgkit.systems.variations.creation.ledger import Line
from rpgkit.systems.variations.creation.prices import Bought, bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.lists import measures
from rpgkit.systems.variations.powers import afflictions
from rpgkit.systems.variations.scene import Combat, Scene


def _brief(line: Line, warnings: Iterable[str], *details: str) -> Brief:
    price = translate("Points: {working}", working=line.price.working)
    return Brief(line.text, " · ".join(filter(None, (price, *details))), list(warnings))


def _state_of(who: Character, item: Bought) -> Iterator[str]:
    yield item.power.framework
    if item in values(who).on:
        yield translate("on")
    if item.power.jammed:
        yield translate("out of order")
    if (charges := prices.charges_left(who, item)) is not None:
        yield translate("charges left: {count}", count=charges)


def _powers(who: Character) -> list[Brief]:
    return [
        _brief(ledger.power_line(item), faults.power_faults(who, item), *_state_of(who, item))
        for item in bought(who).values()
    ]


def _frameworks(who: Character) -> list[Brief]:
    briefs = []
    for framework in who.frameworks:
        own = ledger.framework_line(who, framework)
        held = [ledger.power_line(item) for item in prices.members(who, framework)]
        total = sum(line.price.points for line in (own, *held) if line.paid)
        together = translate("with its powers: {total}", total=total) if held else ""
        briefs.append(_brief(own, faults.framework_faults(who, framework), together))
    return briefs


def _skills(who: Character) -> list[Brief]:
    return [_brief(ledger.skill_line(who, s), faults.skill_faults(who, s)) for s in who.skills]


def _arts(who: Character) -> list[Brief]:
    pairs = zip(ledger.art_lines(who), who.martial_arts, strict=True)
    return [_brief(line, faults.art_faults(who, art)) for line, art in pairs]


def _handicaps(who: Character) -> list[Brief]:
    return [
        Brief(
            h.name,
            f"{h.category.label} · {h.severity.label} {h.severity.rank} + {h.frequency.label} "
            f"{h.frequency.rank} = {prices.handicap_value(h.severity, h.frequency)}",
        )
        for h in who.handicaps
    ]


def _conditions(who: Character) -> list[Brief]:
    return [
        Brief(
            " ".join(
                [
                    c.kind.label,
                    *(f"({s.label})" for s in [c.subject] if s),
                    "✓" if c.complete else str(c.amount),
                ]
            ),
            c.source,
        )
        for c in who.conditions
    ]


def _use_power(who: Character, power: Power) -> Invitation | None:
    item = next(item for item in bought(who).values() if item.power == power)
    if weapons.deals_damage(item):
        return actions.strike.invite(who=who, weapon=item.key)
    if afflictions.afflicts(item):
        return afflictions.use_power.invite(who=who, power=item.key)
    if item.key in actions.switches_of(who):
        return actions.switch_power.invite(who=who, power=item.key)
    return None


def _use_skill(who: Character, skill: Skill) -> Invitation | None:
    return actions.attempt.invite(who=who, trait=skill.key) if skill.spec.characteristic else None


def state_of(who: Character) -> str:
    now = values(who)
    state, penalty = now.wound
    if state is Wound.DEAD:
        return state.label
    words = [f"{state.label} ({signed(penalty)})" if penalty else state.label]
    if who.coma or now.consciousness < DAZED_DOWN_TO:
        words.append(translate("in a coma") if who.coma else translate("out cold"))
    elif not now.standing:
        words.append(translate("down"))
    return ", ".join([*words, *dict.fromkeys(condition.kind.label for condition in who.conditions)])


def _consciousness(who: Character) -> str:
    return f"{values(who).consciousness} / {values(who).full_consciousness}".replace("-", "−")


def _track(who: Character) -> str:
    now = values(who)
    extra = now.altered("extra_boxes")
    return f"{now.boxes + min(who.growth_boxes, extra)} / {FULL_TRACK + extra}"


def _concentration(who: Character) -> str:
    return f"{values(who).concentration()} / {values(who).score(Characteristic.DISCERNMENT)}"


def _changed_scores(who: Character) -> str | None:
    scores = ((trait, values(who).score(trait)) for trait in Characteristic)
    changed = [f"{t.label} {n}" for t, n in scores if n != getattr(who.characteristics, t)]
    return ", ".join(changed) or None


def _alterations(who: Character) -> str | None:
    now = values(who)
    told = [
        f"{label.lower()} {text if text[0] in '×−' else '+' + text}"
        for change in now.alterations.values()
        for label, text in measures.changes_of(change).items()
    ]
    return ", ".join([translate("intangible")] * now.intangible + told) or None


def _movement(who: Character) -> str:
    speeds = ((kind, values(who).speed(kind).metres) for kind in measures.MOVEMENTS)
    return ", ".join(f"{kind.label} {metres} m" for kind, metres in speeds if metres)


def _handicap_total(who: Character) -> str:
    return f"{ledger.handicap_points(who)} / {allowance(who.power_level).handicaps}"


def _characteristic_prices(who: Character) -> str | None:
    return (
        " · ".join(
            f"{n.text} ({n.price.working})".replace(" ", "\u00a0")
            for n in ledger.characteristic_lines(who)
        )
        or None
    )


_POINTS_LEFT = Derived("Points left", lambda who: ledger.balance(who).points_left)

SHEET = (
    Group(
        "Character",
        Field("name"),
        Field("power_level"),
        Field("experience"),
        Field("human_maximum"),
        Field("base_five"),
        Derived("Budget", ledger.budget_text),
        Derived("Characteristics", _characteristic_prices),
    ),
    Group(
        "Characteristics",
        Field(
            "characteristics", opens=lambda who, name: actions.attempt.invite(who=who, trait=name)
        ),
    ),
    Group(
        "Abilities",
        Derived("Changed just now", _changed_scores),
        Derived("Combat", lambda who: values(who).combat()),
        Derived("Dodge", lambda who: values(who).dodge()),
        Derived("Psychic combat", lambda who: values(who).combat(psychic=True)),
        Derived("Mind dodge", lambda who: values(who).dodge(psychic=True)),
        Derived("Perception", lambda who: values(who).rolls["perception"][1]),
        Derived("Action ranks", lambda who: action_ranks(values(who).celerity)),
        Derived("Natural resistance", lambda who: values(who).resistance),
        Derived("Defence", lambda who: f"DF{values(who).defence()}/DR{values(who).defence(True)}"),
        Derived("Recovery", lambda who: values(who).vitality),
        Derived("Lifts (kg)", lambda who: lifting(values(who).score(Characteristic.STRENGTH))),
        Derived("Concentration", _concentration),
        Derived("Movement", _movement),
        Derived("Altered", _alterations),
    ),
    Group(
        "Powers and frameworks",
        Field("frameworks", briefs=_frameworks),
        Field("powers", opens=_use_power, briefs=_powers),
        _POINTS_LEFT,
    ),
    Group(
        "Skills",
        Field("skills", opens=_use_skill, briefs=_skills),
        Field("martial_arts", briefs=_arts),
        Field("usages"),
    ),
    Group(
        "Handicaps",
        Field("handicaps", briefs=_handicaps),
        Derived("Points earned", _handicap_total),
    ),
    Group(
        "Health",
        Derived("Conscience", _consciousness),
        Derived("Wound track", _track),
        Derived("State", state_of),
        Field("conditions", briefs=_conditions),
        Field("consciousness_lost"),
        Field("boxes"),
        Field("growth_boxes"),
        Field("vitality_lost"),
        Field("coma"),
        Field("stabilised"),
        Field("treated"),
    ),
    Group("Notes", Field("notes")),
)


def _party(scene: Scene) -> Report:
    rows = [
        (who.name, _consciousness(who), _track(who), state_of(who), _concentration(who))
        for who in scene.characters
    ]
    columns = (
        translate("Name"),
        translate("Conscience"),
        translate("Wound boxes"),
        translate("State"),
        translate("Concentration"),
    )
    return Report("", columns, rows)


BOARD = (
    Group("At a glance", Derived("Characters", _party), Derived("Action ranks", ranks.tracker)),
    Group("Combat", Field("combat")),
)


def _offers_to(who: Character) -> Iterator[Invitation]:
    name, now = who.name, values(who)
    if now.standing and now.suffering("paralysis"):
        yield afflictions.break_free.invite(translate("{name} breaks free", name=name), who=who)
    elif now.standing:
        yield actions.strike.invite(translate("{name} attacks", name=name), who=who)
        yield ranks.hold_action.invite(translate("{name} holds", name=name), who=who)
    if who.consciousness_lost and ranks.ranks_of(who, Combat()):
        yield ranks.recover.invite(translate("{name} recovers", name=name), who=who)


def prompts(scene: Scene) -> list[Invitation]:
    offers = [
        afflictions.resist.invite(translate("{name} resists", name=who.name), who=who)
        for who in scene.characters
        if afflictions.holds_on(who)
    ]
    combat = scene.combat
    if not combat:
        return [*offers, ranks.start_combat.invite()]
    for who in scene.characters:
        if values(who).wound.state is Wound.CRITICAL and not who.coma:
            if who.name in combat.fading:
                offers.append(
                    ranks.cling_on.invite(
                        translate("{name} fights off a coma", name=who.name), who=who
                    )
                )
            if who.name in combat.strained:
                offers.append(
                    ranks.strain.invite(translate("{name} strains a wound", name=who.name), who=who)
                )
    offers += [ranks.break_tie.invite()] * bool(ranks.tied(scene))
    present = names(scene.characters)
    for name in (name for name in combat.waiting if name in present):
        offers += _offers_to(scene[name])
        if values(scene[name]).standing:
            break
    for name in (name for name in combat.holding if name in present):
        offers.append(actions.strike.invite(translate("{name} acts now", name=name), who=name))
    return [*offers, ranks.next_rank.invite()]
