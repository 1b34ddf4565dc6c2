"""How a fight goes, and which next point helps most."""

from collections.abc import Iterator
from typing import Any

from rpgkit.rules import Percent, Report, rule, translate
from rpgkit.systems.variations import tactics
from rpgkit.systems.variations.basics.terms import Characteristic, Family, WeaponGroup
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import weapons
from rpgkit.systems.variations.combat.choices import Policy
from rpgkit.systems.variations.creation import ledger, purchases
from rpgkit.systems.variations.creation.entries import Power, Skill
from rpgkit.systems.variations.creation.purchases import bought, with_power
from rpgkit.systems.variations.creation.values import ALTERATIONS
from rpgkit.systems.variations.tactics import Hinder, Turns, Winner, duel


@rule(
    title="How a fight goes",
    example={"first": "Cinder", "second": "Sister Maud"},
    rulings=[tactics.TACTICS, tactics.FRESH_WOUNDS],
    upfront=["policy", "second_policy"],
)
def duel_summary(
    first: Character,
    second: Character,
    policy: Policy = Policy.OFFENSIVE,
    second_policy: Policy = Policy.OFFENSIVE,
    turns: Turns = 12,
    wounds_hinder: Hinder = False,
) -> Report:
    """Who wins, with which attack, and after how many seconds on average."""
    odds = duel(first, second, policy, second_policy, turns, wounds_hinder).odds()
    _, ranked = tactics.line_up(first, second, (policy, second_policy))
    told = [
        (
            who.name,
            ", ".join(
                [weapons.weapons_of(who)[best.weapon], *(m.label for m in [best.manoeuvre] if m)]
            ),
        )
        for who, (best, *_) in zip((first, second), ranked, strict=True)
    ]
    rows, mean = [], 0
    for winner, names in zip(Winner, [*told, (Winner.NEITHER.label, "")], strict=True):
        ends = [(end.seconds, odds[end]) for end in odds if end.winner is winner]
        share, total = sum(p for _, p in ends), sum(seconds * p for seconds, p in ends)
        rows.append((*names, Percent(share), total / share if share else None))
        mean += total
    rows.append((translate("Any ending"), "", Percent(1), mean))
    columns = translate("Winner"), translate("Attack"), translate("Chance"), translate("Seconds")
    return Report("", columns, rows)


def _with_skill(who: Character, kind: str, group: str = "") -> tuple[str, Character]:
    old = next((s for s in who.skills if (s.kind, s.group) == (kind, group)), None)
    new = (
        old.changed(level=old.level + 1)
        if old
        else Skill.model_validate({"kind": kind, "group": group})
    )
    skills = [*(skill for skill in who.skills if skill is not old), new]
    return ledger.skill_line(who, new).text, who.changed(skills=skills)


def _with_more(who: Character, key: str, **changes: int) -> tuple[str, Character]:
    """A stated reserve grows if the power outgrows it."""
    more = with_power(who, key, **changes)
    frameworks = [
        f.changed(reserve=max(f.reserve, purchases.reserve_needed(f, purchases.members(more, f))))
        if f.reserve
        else f
        for f in more.frameworks
    ]
    return ledger.power_title(bought(more)[key].power), more.changed(frameworks=frameworks)


def _purchases(who: Character, foe: Character) -> Iterator[tuple[str, Character]]:
    for trait in list(Characteristic)[:6]:
        score = getattr(who.characteristics, trait) + 1
        raised = who.characteristics.changed(**{trait.value: score})
        yield f"{trait.label} {score}", who.changed(characteristics=raised)
    best = tactics.line_up(who, foe, [Policy.OFFENSIVE] * 2)[1][0][0]
    item = bought(who).get(best.weapon)
    unarmed = WeaponGroup.MARTIAL_ARTS if best.manoeuvre else WeaponGroup.UNARMED
    group = item.power.framework or item.key if item else unarmed.value
    yield _with_skill(who, "psychic_combat" if weapons.is_psychic(item) else "combat", group)
    yield _with_skill(who, "dodge")
    for key, item in bought(who).items():
        power = item.power
        shields = power.spec.family in (Family.PROTECTION, Family.SPECIAL_DEFENCE)
        if weapons.deals_damage(item) or shields or (power.active and power.kind in ALTERATIONS):
            yield _with_more(who, key, level=power.level + 1)
        if power.kind == "defence":
            yield _with_more(who, key, reinforced=power.reinforced + 1)
    new: list[dict[str, Any]] = [
        {"kind": "defence"},
        {"kind": "defence", "level": 0, "reinforced": 1},
    ]
    if any(map(weapons.is_psychic, bought(foe).values())):
        yield _with_skill(who, "mind_dodge")
        new.append({"kind": "psychic_defence", "level": 2})
    for power in map(Power.model_validate, new):
        if not any(owned.kind == power.kind for owned in who.powers):
            yield ledger.power_title(power), who.changed(powers=[*who.powers, power])


@rule(
    title="Which next point buys the most?",
    example={"who": "Sister Maud", "foe": "Cinder"},
    rulings=[tactics.TACTICS, tactics.FRESH_WOUNDS],
)
def next_point(who: Character, foe: Character, turns: Turns = 12) -> Report:
    """Each small purchase, with its price and what it adds to the chance of beating one foe. The
    best for its price comes first."""
    spent = ledger.balance(who).spent
    before = duel(who, foe, turns=turns).odds("winner").of(Winner.FIRST)
    rows = []
    for label, improved in _purchases(who, foe):
        price = ledger.balance(improved).spent - spent
        after = duel(improved, foe, turns=turns).odds("winner").of(Winner.FIRST)
        if after != before:
            gain = Percent((after - before) / max(price, 1), signed=True)
            rows.append((label, price, Percent(after), gain))
    rows.sort(key=lambda row: row[3].fraction, reverse=True)
    columns = (
        translate("Purchase"),
        translate("Points"),
        translate("Wins"),
        translate("Gain a point"),
    )
    now = (translate("As it stands"), 0, Percent(before), None)
    note = translate("Purchases that change nothing against this foe are left out.")
    return Report("", columns, [*rows, now], note, best=0 if rows else None)
