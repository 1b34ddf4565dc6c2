"""Who is on whose side."""

from rpgkit.rules.values.terms import Term


class Unseen(Term):
    """What the players are told in place of a hidden character's name."""

    SOMEONE = "someone_unseen", "quelqu'un d'invisible", "someone unseen"


class Side(Term):
    """What `Character.allegiance` gives. Those of the party are the players' own.

    >>> Side.PARTY.opposes(Side.FOE), Side.PARTY.opposes(Side.NEITHER)
    (True, False)
    """

    PARTY = "party", "Groupe"
    FOE = "foe", "Adversaire"
    NEITHER = "neither", "Neutre"

    def opposes(self, other: "Side") -> bool:
        return self is not other and Side.NEITHER not in (self, other)
