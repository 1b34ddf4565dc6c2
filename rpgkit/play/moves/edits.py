"""The moves that every game has: edits and overrides, which can be undone like any other."""

from functools import partial
from itertools import islice
from typing import Annotated, Any

from rpgkit.errors import RpgkitError, shown
from rpgkit.language import numbered
from rpgkit.rules import (
    Between,
    Character,
    EvenIfOut,
    Prose,
    Scene,
    event,
    names,
    phrase,
    rule,
    step,
)
from rpgkit.rules.results.turns import NO_DICE, Turn
from rpgkit.rules.state.settings import SceneWithSettings, house_rules
from rpgkit.rules.values.kinds import core_of
from rpgkit.rules.values.records import fields_of, parse_fields
from rpgkit.rules.values.references import dangling, mended, without_strays

MOST_COPIES = 50

Anyone = Annotated[Character, EvenIfOut()]
# An edit is nobody's move, and takes nobody's time.
_edit = partial(rule, actor="", downtime=True)


def _settled(before: Scene, after: Scene) -> Scene:
    """The scene after an edit. It is checked only once its references have followed any
    renaming."""
    after = mended(before, after, renaming=True)
    for who in after.characters:
        if not any(who is unchanged for unchanged in before.characters):
            who.check()
    return after.changed(characters=after.characters)


def _joined_by(scene: Scene, newcomers: list[Any]) -> Scene:
    return without_strays(scene, scene.changed(characters=[*scene.characters, *newcomers]))


@_edit(title="Edit the sheet")
def edit(scene: Scene, who: Anyone, field: str, value: Any) -> Scene:
    """Change one field of a character's sheet."""
    edited = who.unchecked(parse_fields(type(who), {field: value})).edited(who)
    cast = tuple(edited if other.name == who.name else other for other in scene.characters)
    return _settled(scene, scene.unchecked({"characters": cast})).edited(who, edited)


@_edit(title="Edit the scene")
def override(scene: Scene, field: str, value: Any) -> Scene:
    """Change one thing on the table, whatever the rules say."""
    values = parse_fields(type(scene), {field: value})
    if "house_rules" in values and isinstance(scene, SceneWithSettings):
        raise RpgkitError("Use game.house_rule(name, value) to change a setting.")
    return _settled(scene, scene.unchecked(values))


@_edit()
def add_character(scene: Scene, character: Any) -> Scene:
    """Bring a character into the game."""
    return _joined_by(scene, [character])


@_edit(title="Add numbered copies")
def add_copies(
    scene: Scene, character: Any, count: Annotated[int, Between(1, MOST_COPIES)]
) -> Scene:
    """Bring in several of one character, each with a number."""
    return _joined_by(scene, copies(character, count, scene))


@_edit(title="Replace a character")
def replace_character(scene: Scene, who: Anyone, character: Any) -> Scene:
    """Put another sheet in the place of a character's."""
    cast = [character if other is who else other for other in scene.characters]
    return without_strays(scene, _settled(scene, scene.changed(characters=cast)))


@_edit()
def remove_character(scene: Scene, who: Anyone) -> Scene:
    """Take a character out of the game."""
    return scene.changed(characters=[c for c in scene.characters if c is not who])


@_edit(title="Leave the fight", account="{who} flees or yields")
def leave_the_fight(scene: Scene, who: Anyone) -> Scene:
    """Take a character out of a forecast's fight, which they have had enough of."""
    return scene.changed(characters=[c for c in scene.characters if c is not who])


@_edit()
def note(scene: Scene, text: Annotated[str, Prose()]) -> Scene:
    """Write a few words in the journal."""
    return scene


@_edit(account="{who} appears")
def reveal(scene: Scene, who: Anyone | None = None, part: Any = ()) -> Scene:
    """Show the players a character, or else what secret moves have changed."""
    return scene


@_edit()
def hide(scene: Scene, who: Anyone) -> Scene:
    """Take a character off the players' screen."""
    return scene


@_edit(title="Send to the bench", account="{who} sits this one out")
def bench(scene: Scene, who: Anyone) -> Turn[Scene]:
    """Keep a character with the game, where no rule counts them."""
    return Turn(NO_DICE, lambda _: scene, benched=[who])


@_edit(title="Back from the bench")
def unbench(scene: Scene, character: Any) -> Scene:
    """Bring a character back from the bench."""
    return _joined_by(scene, [character])


@_edit(title="House rule")
def house_rule(scene: Scene, setting: Any, value: Any) -> Scene:
    """Change one of the game's settings."""
    ours = {rule.name: rule.value for rule in getattr(scene, "house_rules", ())}
    ours.pop(setting.name, None)
    title = phrase(setting.english)
    if value == setting.by_the_book:
        event("“{title}” is {value} again, as in the rulebook.", title=title, value=value)
    else:
        ours[setting.name] = value
        event("“{title}” is now {value}.", title=title, value=value)
    return scene.changed(house_rules=house_rules(ours.items()))


@_edit(title="Bring the sheets up to date")
def follow_older(scene: Scene) -> Scene:
    """Store the sheets as the game's rules now have them."""
    return scene


@_edit(title="Prepare a scene")
def prepare_scene(scene: Scene, title: str, prepared: Any) -> Scene:
    """Keep a prepared scene with the game, or with None put it away."""
    return scene


@rule(title="Start a scene", actor="", account="A scene begins: {title}")
def start_scene(
    scene: Scene,
    title: str,
    read_aloud: Annotated[str, Prose()],
    prepared: Any,
    closing: Any = None,
) -> Scene:
    """Close the scene in play, and put a prepared one's cast and pieces on the table."""
    scene = _after(scene, closing)
    pieces = {
        field: _joined(getattr(scene, field), piece) if isinstance(piece, tuple) else piece
        for field, piece in prepared.pieces.items()
    }
    newcomers = [who for who in prepared.cast if who.name not in names(scene.characters)]
    after = scene.changed(characters=[*scene.characters, *newcomers], **pieces)
    if unknown := [name for name in dangling(after) if name not in dangling(scene)]:
        raise RpgkitError(
            "This scene names {name}, which is neither in it nor on the table.",
            name=shown(unknown[0]),
        )
    return after


@rule(title="Start an evening", actor="")
def start_evening(scene: Scene, title: str, date: str, opening: Any = None) -> Scene:
    """Begin an evening of the campaign, with the game's own start of session if it has one."""
    return _after(scene, opening)


@_edit(title="Handout")
def hand_out(scene: Scene, title: str, text: Annotated[str, Prose()], picture: Any) -> Scene:
    """Show the players a text or a picture, which their recap keeps."""
    return scene


@_edit(title="Put the handout away")
def put_away(scene: Scene) -> Scene:
    """Take the handout off the players' screen."""
    return scene


@_edit(title="End the scene", account="The scene ends")
def close_scene(scene: Scene) -> Scene:
    """End the scene in play, in a game whose rules have no move for that."""
    return scene


def _after(scene: Scene, move: Any) -> Scene:
    if not move:
        return scene
    made = step(scene, move)
    after: Scene = made.after(made.turn.chance.roll())
    return after


def _joined(present: tuple[Any, ...], brought: tuple[Any, ...]) -> list[Any]:
    """Both lists, where a new entry takes the place of an old one of the same name."""
    return list(
        {getattr(entry, "name", None) or entry: entry for entry in present + brought}.values()
    )


def copies(character: Any, count: int, scene: Scene) -> list[Character]:
    """Copies under the first numbers that are free: "Guard 1", "Guard 2"."""
    model = core_of(fields_of(type(scene))["characters"].kind).parse(character)
    return [
        model.changed(name=name)
        for name in islice(numbered(model.name, names(scene.characters)), count)
    ]


_MOVES = (
    *(edit, override, add_character, add_copies, replace_character, remove_character),
    *(note, reveal, hide, prepare_scene, start_scene, bench, unbench, house_rule),
    *(start_evening, hand_out, put_away, close_scene, follow_older, leave_the_fight),
)
EDITS = {move.id: move for move in _MOVES}
# Only in these can an entry that stands in another's place be the same one, under a new name.
RENAMING = {move.id for move in (edit, override, replace_character)}
