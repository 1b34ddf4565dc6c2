"""How the sheet, which is also the builder, and the table are laid out."""

from collections.abc import Iterable, Iterator

from rpgkit.rules import (
    Brief,
    Derived,
    Field,
    Gauge,
    Glance,
    Group,
    Invitation,
    Side,
    Tag,
    signed,
    translate,
)
from rpgkit.systems.variations import care
from rpgkit.systems.variations.basics.abilities import (
    DAZED_DOWN_TO,
    FULL_TRACK,
    Wound,
    action_ranks,
    allowance,
    lifting,
)
from rpgkit.systems.variations.basics.terms import Characteristic, Hazard
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import actions, foci, ranks, rolls, weapons
from rpgkit.systems.variations.creation import faults, ledger, prices, purchases, senses
from rpgkit.systems.variations.creation.entries import Condition, Power, Skill
from rpgkit.systems.variations.creation.ledger import Line
from rpgkit.systems.variations.creation.purchases import Bought, bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.lists import measures
from rpgkit.systems.variations.powers import (
    afflictions,
    aiming,
    escapes,
    grants,
    movement,
    perception,
    switches,
    timers,
)
from rpgkit.systems.variations.scene import Scene


def _brief(line: Line, warnings: Iterable[str], *details: str) -> Brief:
    price = translate("Points: {working}", working=line.price.working)
    return Brief(line.text, " · ".join(filter(None, (price, *details))), list(warnings))


def _state_of(who: Character, item: Bought) -> Iterator[str]:
    yield item.power.framework
    if item in values(who).on:
        yield translate("on")
    if item.power.held_to is not None:
        yield translate("held to level {level}", level=item.power.held_to)
    if item.power.granted_by not in ("", who.name):
        yield translate("on loan")
    if item.power.jammed:
        yield translate("out of order")
    if item.power.focus_lost or item.power.lent:
        yield translate("not at hand")
    if (charges := purchases.charges_left(who, item)) is not None:
        yield translate("charges left: {count}", count=charges)
    yield from item.calls


def _powers(who: Character) -> list[Brief]:
    return [
        _brief(ledger.power_line(item), faults.power_faults(who, item), *_state_of(who, item))
        for item in bought(who).values()
    ]


def _frameworks(who: Character) -> list[Brief]:
    briefs = []
    for framework in who.frameworks:
        own = ledger.framework_line(who, framework)
        held = [ledger.power_line(item) for item in purchases.members(who, framework)]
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
    if item.key in foci.foci_of(who, lost=True):
        return foci.retrieve.invite(who=who, power=item.key)
    if item.effect("spread")["field"] and item.key in switches.switches_of(who):
        return switches.switch_power.invite(who=who, power=item.key)
    if item.key in grants.callers(who):
        return grants.summon.invite(who=who, power=item.key)
    if item.effect("travel")["elsewhere"]:
        return movement.travel.invite(who=who, way=power.kind.value)
    if weapons.deals_damage(item):
        return actions.strike.invite(who=who, weapon=item.key)
    if afflictions.afflicts(item):
        return aiming.use_power.invite(who=who, power=item.key)
    switch = switches.switch_power.invite(who=who, power=item.key)
    can_switch = item.key in switches.switches_of(who)
    if can_switch and (not item.runs_by_itself or power.stopped):
        return switch
    if item.key in senses.senses_of(who):
        return perception.perceive.invite(who=who, sense=item.key)
    if power.kind in movement.ways_of(who):
        return movement.travel.invite(who=who, way=power.kind.value)
    return switch if can_switch else None


def _shed(who: Character, condition: Condition) -> Invitation:
    return escapes.release.invite(who=who, effect=who.conditions.index(condition) + 1)


def _use_skill(who: Character, skill: Skill) -> Invitation | None:
    return rolls.attempt.invite(who=who, trait=skill.key) if skill.spec.characteristic else None


def state_of(who: Character) -> str:
    now = values(who)
    state, penalty = now.wound
    if state is Wound.DEAD:
        return state.label
    words = [f"{state.label} ({signed(penalty)})" if penalty else state.label] if now.boxes else []
    if who.coma or now.consciousness < DAZED_DOWN_TO:
        words.append(translate("in a coma") if who.coma else translate("out cold"))
    elif not now.standing:
        words.append(translate("down"))
    words += dict.fromkeys(condition.kind.label for condition in who.conditions)
    text = ", ".join(words) or state.label
    return text[:1].upper() + text[1:]


def _consciousness(who: Character) -> str:
    return f"{values(who).consciousness} / {values(who).full_consciousness}".replace("-", "−")


def _track(who: Character) -> str:
    return f"{care.boxes_filled(who)} / {FULL_TRACK + values(who).altered('extra_boxes')}"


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
    return ", ".join([translate("intangible"), *told] if now.intangible else told) or None


def _borne(who: Character) -> str | None:
    grades = ((hazard, values(who).bears(hazard)) for hazard in Hazard)
    return ", ".join(f"{hazard.label} {grade}" for hazard, grade in grades if grade) or None


def _movement(who: Character) -> str:
    speeds = ((kind, values(who).speed(kind)) for kind in measures.MOVEMENTS)
    return ", ".join(f"{kind.label} {usual} / {most} m" for kind, (usual, most) in speeds if usual)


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


def _points_left(who: Character) -> int | Tag:
    left = ledger.balance(who).points_left
    return Tag(signed(left), "bad") if left < 0 else left


SHEET = (
    Group(
        "Characteristics",
        Field("characteristics", opens=lambda who, name: rolls.attempt.invite(who=who, trait=name)),
    ),
    Group(
        "Powers in play",
        Field("powers", opens=_use_power, briefs=_powers),
    ),
    Group(
        "Skills",
        Field("skills", opens=_use_skill, briefs=_skills),
        Field("martial_arts", briefs=_arts),
    ),
    Group(
        "Health",
        Derived("Conscience", _consciousness),
        Derived("Wound track", _track),
        Derived("State", state_of),
        Field("conditions", opens=_shed, briefs=_conditions),
        Field("consciousness_lost"),
        Field("boxes"),
        Field("growth_boxes"),
        Field("vitality_lost"),
        Field("coma"),
        Field("stabilised"),
        Field("treated"),
        Field("care_rolls"),
        Field("knocked_back"),
        Field("located"),
        Field("gagged"),
        Field("hands_busy"),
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
        Derived("Kinetic defence", lambda who: values(who).kinetic_defence or None),
        Derived("Unharmed by", _borne),
        Derived("Altered", _alterations),
    ),
    Group("Frameworks", Field("frameworks", briefs=_frameworks)),
    Group(
        "Handicaps",
        Field("handicaps", briefs=_handicaps),
        Derived("Points earned", _handicap_total),
    ),
    Group(
        "Character",
        Field("name"),
        Field("hostile"),
        Field("power_level"),
        Field("experience"),
        Field("human_maximum"),
        Field("base_five"),
        Derived("Points left", _points_left, pinned=True),
        Derived("Budget", ledger.budget_text),
        Derived("Characteristics", _characteristic_prices),
    ),
    Group("Notes", Field("notes")),
    Group("Skills barely known", Field("usages")),
)


def _coming(scene: Scene) -> list[Brief]:
    return [
        Brief(
            timers.title_of(scene, due),
            translate(
                "seconds: {seconds}, actions: {actions}", seconds=due.seconds, actions=due.actions
            ),
        )
        for due in scene.due
    ]


BOARD = (
    Group("At a glance"),
    Group(
        "Combat",
        Derived("Action ranks", ranks.tracker, folds=False),
        Field("combat"),
        Field("due", briefs=_coming),
    ),
)


def moment(scene: Scene) -> str:
    combat = scene.combat
    return (
        translate("Turn {turn}, rank {rank}", turn=combat.turn, rank=combat.rank) if combat else ""
    )


def glance(scene: Scene, who: Character) -> Glance:
    now, combat = values(who), scene.combat
    tags = [Tag(state_of(who), "bad")] if now.boxes or who.conditions or not now.standing else []
    if who.knocked_back:
        tags.append(Tag(translate("Knocked back {metres} m", metres=who.knocked_back), "bad"))
    if combat and who.name in combat.holding and now.standing:
        tags.append(Tag(translate("Holding an action")))
    if not who.hostile and (minds := escapes.minds_held(scene, who)):
        tags += [Tag(translate("Holds the mind of {name}", name=name)) for name in minds]
        tags += [Tag(translate("Concentrating"))] if escapes.concentrating_on(who) else []
    return Glance(
        side=translate("Opposition") if who.allegiance is Side.FOE else translate("Party"),
        line=translate("Combat {combat}, dodge {dodge}", combat=now.combat(), dodge=now.dodge()),
        tells_scores=True,
        tags=tags,
        gauges=[
            Gauge("consciousness_lost", who.consciousness_lost, max(now.full_consciousness, 1)),
            Gauge("boxes", who.boxes, FULL_TRACK),
        ],
        down=not now.standing,
        next=bool(combat and who.name in combat.waiting and not scene.why_out(who)),
    )
