"""What the game master may grant or impose on a roll: an evasion, and a wound's extra die."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

from rpgkit.chance import Chance, sure
from rpgkit.rules import Invitation, Label, Reminder, Rule, Ruling, Side, event, translate
from rpgkit.systems.galactique.character import Character, is_down
from rpgkit.systems.galactique.owners import GAME_MASTERS
from rpgkit.systems.galactique.resolution import Difficulty, Result, evasion_roll
from rpgkit.systems.galactique.thresholds import evasion_of
from rpgkit.systems.galactique.turns import shaken, unready

T = TypeVar("T")

Evasion = Annotated[bool, Label("A player's character may evade"), GAME_MASTERS]

EVADED = Ruling(
    "An evasion is rolled once the attack has landed, and cancels all that it would do. Whoever "
    "is stunned or held evades no blow, and whoever is shaken no words."
)
HAMPERED = Ruling(
    "A bad wound or a fever may make any test one step harder. Blows and arguments have no "
    "difficulty, and a die more would make them hit harder: give those a modifier instead."
)


def _again(
    label: str, move: Rule[..., Any], asked: Mapping[str, Any], **changes: Any
) -> Invitation:
    """The same move as was `asked`, but for these changes."""
    given = {
        name: value.name if isinstance(value, Character) else value
        for name, value in asked.items()
        if name in move.parameters and name != "scene"
    }
    return move.invite(label, **given | changes)


def hampered(who: Character, move: Rule[..., Any], asked: Mapping[str, Any]) -> list[Reminder]:
    """The offer to make a test one step harder for someone who is hurt or ill."""
    if not (who.disabled or who.fever) or asked["difficulty"] is Difficulty.HARD:
        return []
    text = translate("{name} has a bad wound or a fever, which may add a die.", name=who.name)
    harder = list(Difficulty)[asked["difficulty"].rank + 1]
    return [Reminder(text, _again(translate("Make it harder"), move, asked, difficulty=harder))]


def _may_evade(who: Character, mental: bool) -> bool:
    passive = is_down(who) or (shaken(who) if mental else unready(who))
    return who.allegiance is Side.PARTY and not passive


def mercy(
    move: Rule[..., Any], asked: Mapping[str, Any], *at_risk: Character, mental: bool = False
) -> list[Reminder]:
    """The offer of an evasion to a player's character."""
    if asked["evasion"]:
        return []
    if not (saved := [who.name for who in at_risk if _may_evade(who, mental)]):
        return []
    text = translate("You may grant {name} an evasion.", name=", ".join(saved))
    return [Reminder(text, _again(translate("Grant it"), move, asked, evasion=True))]


def evadable(
    attack: Chance[T], who: Character, spared: Callable[[T], T], mental: bool = False
) -> Chance[T]:
    """An attack, then an evasion if it has landed. `spared` takes its effect off an outcome."""
    if not _may_evade(who, mental):
        return attack
    escape = evasion_roll(evasion_of(who, mental=mental))

    def settled(got: T, tried: Result) -> T:
        if not tried.success:
            return got
        event("{name} evades it.", name=who)
        return spared(got)

    return attack.then(
        lambda got: sure(got) if spared(got) == got else escape.map(lambda e: settled(got, e))
    )
