"""Empire Galactique's close fights, and best play in a duel, from the rulebook alone [800-964].

Best play takes any stance, height and precision in each sequence, and knows how its foe fights: by
the tactic "wary". The damage and the armour are those of the house tables.
"""

from collections import Counter
from functools import cache
from itertools import product
from math import ceil

from rpgkit.play.forecasting.questions import read_tactic
from rpgkit.rules import Situation, named, names
from rpgkit.systems import galactique
from rpgkit.systems.galactique.combat.efforts import balance, best_fighting
from rpgkit.systems.galactique.resolution import Precision
from rpgkit.systems.galactique.terms import Height
from tests.benchmarks.audit import question

KNOWN = [*galactique.SYSTEM.ready_made, *galactique.SYSTEM.opponents]
BRANN, ORIANE, MAELIS, PIM = names(KNOWN[:4])
SIDES = [
    ([BRANN, MAELIS], ["Customs officer"]),
    ([ORIANE, PIM, MAELIS], ["Dock bruiser"]),
    ([BRANN, PIM, MAELIS], ["Bounty hunter"]),
    ([BRANN], ["Dock bruiser", "Pirate raider"]),
    ([BRANN, PIM], ["Bounty hunter"]),
    ([BRANN, ORIANE], ["Pirate raider", "Starport pickpocket"]),
    ([BRANN, MAELIS], ["Karia guard", "Karia guard"]),
    ([BRANN, MAELIS], ["Karia guard", "Tribal hunter"]),
    ([BRANN, ORIANE, PIM], ["Bounty hunter", "Starport pickpocket"]),
    ([BRANN, ORIANE, PIM], ["Bounty hunter"]),
    ([BRANN, PIM], ["Bounty hunter", "Starport pickpocket"]),
    ([BRANN], ["Hired blade"]),
    ([BRANN, PIM], ["Pirate raider", "Starport pickpocket"]),
    ([BRANN, ORIANE, MAELIS], ["Customs officer", "Starport pickpocket"]),
    ([BRANN], ["Customs officer", "Starport pickpocket"]),
    ([ORIANE, PIM, MAELIS], ["Dock bruiser", "Starport pickpocket"]),
    ([BRANN, ORIANE, PIM], ["Dock bruiser", "Karia guard"]),
    ([BRANN, ORIANE, MAELIS], ["Customs officer"]),
    ([BRANN, MAELIS], ["Pirate raider", "Starport pickpocket"]),
    ([BRANN, MAELIS], ["Customs officer", "Dock bruiser"]),
]


def worn(name):
    """With half their resistance gone, a fight is short enough to search."""
    who = named(KNOWN, name)
    return who.changed(damage=who.resistance // 2)


CLOSE_FIGHTS = [([*map(worn, party)], [*map(worn, foes)]) for party, foes in SIDES]
# Each duellist, with the points that they have left.
DUELS = [
    (("Brann Kessad", 8), ("Karia guard", 12)),
    (("Pim Dorrance", 12), ("Dock bruiser", 8)),
    (("Karia guard", 12), ("Customs officer", 8)),
    (("Pim Dorrance", 14), ("Karia guard", 5)),
    (("Dock bruiser", 12), ("Brann Kessad", 5)),
]
ATTACK, FEINT, PARRY = range(3)
EIGHTHS = {"staff": 4, "sword": 5, "pistol": 6}
# From the legs up.
ABSORBS = {"clothes": (0, 0, 0), "leather": (2, 2, 0), "vest": (0, 6, 0)}
AIMS = [(height, 1 + height + precision) for height in range(3) for precision in range(3)]


@cache
def totals(dice, threshold):
    """A failure counts as 0."""
    found = Counter(sum(faces) for faces in product(range(1, 7), repeat=dice))
    hits = [(total, count / 6**dice) for total, count in found.items() if total <= threshold]
    return [*hits, (0, 1 - sum(p for _, p in hits))]


def points(eighths, dice, total, other, stances):
    if other and set(stances) != {ATTACK}:
        if ATTACK not in stances or total <= other:
            return 0
        if PARRY in stances:
            dice, total = min(dice, total - other), total - other
    return ceil((total + dice) * eighths / 8) if total else 0


def habits_of(asked):
    """How the foe meets each aim, as their tactic says: a mix of stances, a height and dice."""
    fight, tactic = asked.fight(), asked.tactics[1]
    hero, foe = (fight.scene[name] for name in asked.party + asked.foes)
    leads = fight.settled().actor == foe.name

    @cache
    def sheet(name, body):
        who = fight.scene[name]
        pierced = [h for h in Height if ABSORBS[who.armour][h.rank] > body[1][h.rank]]
        condition = "stunned" if body[2] else "fit"
        return who.changed(damage=who.resistance - body[0], pierced=pierced, condition=condition)

    @cache
    def chosen(us, them, aim):
        one, other = sheet(hero.name, us), sheet(foe.name, them)
        seen = Situation(fight.scene.having(one, other), [other], [one], [], (), asked.combat)
        if aim is None:
            given = tactic.act(seen, other).arguments
            return given.get("stance"), given["height"], given["precision"]
        given = tactic.defend(
            seen, galactique.fight.invite(who=one.name, target=other.name, **dict(aim))
        )
        return (
            given.get("their_stance"),
            given["answer"].their_height,
            given["answer"].their_precision,
        )

    @cache
    def mix(dice, their_dice):
        efforts = (
            best_fighting(fight.scene, hero, dice),
            best_fighting(fight.scene, foe, their_dice),
        )
        return tuple(enumerate(map(float, balance(*efforts, False).second)))

    def habit(us, them, height, dice):
        if them[2]:
            return ((ATTACK, 1),), 0, 1
        aim = ("height", list(Height)[height]), ("precision", list(Precision)[dice - 1 - height])
        stance, height, precision = chosen(us, them, None if leads else aim)
        their_dice = 1 + height.rank + precision.rank
        if not stance and us[2]:
            return ((foe.body.index(max(foe.body)), 1),), height.rank, their_dice
        return ((stance.rank, 1),) if stance else mix(dice, their_dice), height.rank, their_dice

    return habit


def best_chance(asked):
    """A body is its points left, its armour and whether it is stunned, or None once it is down."""
    hero, foe = (asked.scene[name] for name in asked.party + asked.foes)
    thresholds = [[n + who.level("close_combat") for n in who.body] for who in (hero, foe)]
    ours, theirs, habit = EIGHTHS[hero.weapon], EIGHTHS[foe.weapon], habits_of(asked)

    @cache
    def exchange(stance, dice, mix, their_dice, we_can, they_can):
        found = Counter()
        for answer, share in mix:
            mine = totals(dice, thresholds[0][stance] * we_can)
            for (a, p), (b, q) in product(
                mine, totals(their_dice, thresholds[1][answer] * they_can)
            ):
                dealt = points(ours, dice, a, b, (stance, answer))
                found[dealt, points(theirs, their_dice, b, a, (stance, answer))] += share * p * q
        return [pair for pair in found.items() if pair[1] > 1e-12]

    @cache
    def hurt(body, resistance, blow, height):
        left, armour, _ = body
        if blow > armour[height]:
            left, armour = (
                left - blow + armour[height],
                (*armour[:height], 0, *armour[height + 1 :]),
            )
        return (
            None if left <= 0 or 2 * blow >= resistance else (left, armour, 3 * blow >= resistance)
        )

    @cache
    def worth(us, them):
        if not (us and them):
            return float(bool(us))
        best = 0
        for stance, (height, dice) in product(range(3), AIMS):
            won = stays = 0
            mix, their_height, their_dice = habit(us, them, height, dice)
            for (dealt, taken), p in exchange(
                stance, dice, mix, their_dice, not us[2], not them[2]
            ):
                after = (
                    hurt(us, hero.resistance, taken, their_height),
                    hurt(them, foe.resistance, dealt, height),
                )
                if after == (us, them):
                    stays += p
                else:
                    won += p * worth(*after)
            best = max(best, won / (1 - stays) if stays < 1 - 1e-9 else 0)
        return best

    return worth(*((w.resistance - w.damage, ABSORBS[w.armour], False) for w in (hero, foe)))


def duellist(name, left):
    """They have only the weapon in their hand, and start at close quarters."""
    who = named(KNOWN, name)
    skills = [line for line in who.skills if line.skill == "close_combat"]
    return who.changed(damage=who.resistance - left, items=(), skills=skills)


def duels(foes_tactic="wary"):
    for sides in DUELS:
        hero, foe = (duellist(*side) for side in sides)
        asked = question(galactique.SYSTEM, [hero], [foe])
        asked = asked._replace(tactics=(read_tactic(foes_tactic, asked.system),) * 2)
        yield asked, best_chance(asked)
