"""What each side of a blow risks, for its panel."""

from rpgkit.rules import Percent, Report, average, quietly, translate
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import blows, choices, guards, weapons
from rpgkit.systems.variations.creation.purchases import bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import marks

# The odds of a longer burst would keep the move waiting.
_MOST_SHOTS = 5


def _risk(victim: Character, found: guards.Exchange) -> tuple[object, ...]:
    chance = blows.resolve(*found._replace(guard=found.guard._replace(owner=())))
    odds = chance.odds()
    hits = [blow for blow in odds if blow.hit]
    felling = (
        blow
        for blow in hits
        if not values(marks.harmed(victim, blow.consciousness_lost, blow.boxes)).standing
    )
    return (
        victim.name,
        Percent(sum(odds[blow] for blow in hits)),
        average(chance.map(lambda blow: blow.consciousness_lost)),
        Percent(sum(odds[blow] for blow in felling)),
    )


def of_a_blow(
    who: Character, victim: Character, found: guards.Exchange, distance: int
) -> Report | None:
    """`who` is in the stance that the blow leaves them in."""
    armed = (item for one in (who, victim) for item in bought(one).values())
    if any(weapons.shots_of(item) > _MOST_SHOTS for item in armed) or not values(victim).standing:
        return None
    with quietly():
        rows, note = [_risk(victim, found)], ""
        reply = choices.best_attack(victim, who, choices.Policy.OFFENSIVE, False, distance)
        if reply:
            back = guards.exchange(victim, who, reply.weapon, reply.manoeuvre, distance)
            rows.append(_risk(who, back))
            note = translate("The second line is for {name}'s best reply.", name=victim.name)
    columns = "", translate("Is hit"), translate("Conscience lost"), translate("Goes down")
    return Report(translate("What each side risks"), columns, rows, note)
