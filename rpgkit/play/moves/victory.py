"""Who has won: the one event that the kernel can tell in any game."""

from collections.abc import Collection

from rpgkit.play.moves.sayings import Sentence, store_words
from rpgkit.rules import Scene, Side, System, phrase

_WINS = {
    Side.FOE: phrase("The party wins: no foe in sight is left standing."),
    Side.PARTY: phrase("The foes win: none of the party is left standing."),
}


def victory(
    system: System, before: Scene, after: Scene, unseen: Collection[str] = ()
) -> list[Sentence]:
    """The event, if the last of one side has just gone down. The `unseen` do not count."""
    if not system.combat or before.characters is after.characters:
        return []
    is_down, earlier = system.combat.is_down, {who.name: who for who in before.characters}
    cast = [who for who in after.characters if who.name not in unseen]
    changed = (who for who in cast if earlier.get(who.name, who) is not who)
    losing = {system.side_of(w) for w in changed if is_down(w) and not is_down(earlier[w.name])}
    standing = {system.side_of(who) for who in cast if losing and not is_down(who)}
    return [
        store_words(_WINS[side]) for side in losing - standing if any(map(side.opposes, standing))
    ]
