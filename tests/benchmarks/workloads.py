"""The rules of the workloads, as plain functions that every library is given."""

DUNE_TESTS = [
    (count, target, critical)
    for count in range(2, 6)
    for target in range(8, 17)
    for critical in (1, 4, 5, 6, 7, 8)
]
DEADLY_VIRULENCE = 4
MIXED_SIDES = 4, 6, 8, 10, 12
CARDS = dict.fromkeys(range(1, 14), 4)
# Each function of book/recipes.ipynb, with its title and the arguments that it is timed on.
RECIPES = {
    "cortex": ("Cortex, d6 d8 d8 d10 d12", (6, 8, 8, 10, 12)),
    "one_roll": ("One Roll Engine, 10d10", (10,)),
    "savage": ("Savage Worlds, d8", (8,)),
    "blades": ("Blades in the Dark, 4d6", (4,)),
    "year_zero": ("Year Zero, 5 + 3 + 2 dice, pushed", (5, 3, 2)),
    "roll_and_keep": ("roll and keep, 7k4", (7, 4)),
    "symbols": ("symbol dice, 4 against 3", (4, 3)),
    "ironsworn": ("Ironsworn, +2", (2,)),
    "of_a_kind": ("the most cards alike in a poker hand", (5,)),
    "poker": ("naming every poker hand, two pairs and full house too", ()),
}


def is_over(hit_points):
    return 0 in hit_points


def wounded(hit_points, first_deals, second_deals):
    return max(hit_points[0] - second_deals, 0), max(hit_points[1] - first_deals, 0)


def rallied(hit_points, first_deals, second_deals, most):
    """A fighter who is not hit gets a point back, so every state leads to every other."""
    first, second = wounded(hit_points, first_deals or -1, second_deals or -1)
    return min(first, most), min(second, most + 1)


def is_settled(case):
    return 0 in case


def sickened(case, face):
    """A d20 against an illness, whose virulence goes up and down while health only falls."""
    virulence, health = case
    if face <= min(2 + health // 3, 8):
        return virulence - 1, health
    if face <= 12:
        return min(virulence + face % 2, DEADLY_VIRULENCE), health
    return virulence, max(health - 1 - (face == 20), 0)


def dune_score(face, target, critical):
    """Successes and complications."""
    return (face <= target) + (face <= critical), int(face == 20)


def best_of_set_or_straight(state, face, count):
    """The best total so far, and the length of the straight that reaches down to this face."""
    best, run = state
    run = run + 1 if count else 0
    straight = sum(range(face, face + run)) if run >= 3 else 0
    return max(best, face * count, straight), run


def span_of(state, face, count):
    """The highest die, and how far below it the last one lies."""
    highest, _ = state
    return (highest or face, (highest or face) - face) if count else state


def flush_or_three(state, card, count):
    """The one suit so far, the last rank and its cards, or True once three are alike."""
    if state is True or not count:
        return state
    suit, rank, alike = state
    alike = alike + 1 if rank == card[0] else 1
    return alike == 3 or (card[1] if suit in (None, card[1]) else "mixed", card[0], alike)


def is_flush_or_three(state):
    return state is True or state[0] != "mixed"
