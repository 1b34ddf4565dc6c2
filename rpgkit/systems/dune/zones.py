"""The map of a conflict, and moving on it."""

from functools import partial
from itertools import count, product
from typing import Annotated, Any

from rpgkit.rules import (
    Among,
    Default,
    Diagram,
    EvenIfOut,
    Invitation,
    Label,
    Place,
    RpgkitError,
    Ruling,
    Term,
    Token,
    Turn,
    Unless,
    event,
    named,
    names,
    replacing,
    rule,
    translate,
)
from rpgkit.systems.dune.character import Asset, Character, Skill
from rpgkit.systems.dune.circumstances import (
    NO_CIRCUMSTANCES,
    AddedDifficulty,
    UsualCircumstances,
)
from rpgkit.systems.dune.conflict import OwnAsset
from rpgkit.systems.dune.efforts import (
    EVERYDAY,
    Effort,
    plain_effort,
)
from rpgkit.systems.dune.rolling import noting, rolling
from rpgkit.systems.dune.scene import Decider, LastTest, Scene, Zone, require_name, zone_of
from rpgkit.systems.dune.turns import Actor, Helpers

MOVE_DIFFICULTY = 2
FURTHER_PRICE = 2
_MAP_COLUMNS = 3

AnyZone = Annotated[str, Among(lambda scene: names(scene.zones))]
Piece = Annotated[OwnAsset, Label("Asset, or else the character")]
MOVING = Effort(skill=Skill.MOVE)

ON_FOOT = Ruling(
    "A character moves as an asset does, with the assets that have no zone of their own."
)


class Manner(Term):
    SUBTLE = "subtle", "Avec discrétion"
    BOLD = "bold", "Avec audace"


def are_adjacent(scene: Scene, first: str, second: str) -> bool:
    pairs = {(zone.name, other) for zone in scene.zones for other in zone.next_to}
    return (first, second) in pairs or (second, first) in pairs


def _one_step_from(scene: Scene, here: str, left: str = "") -> str | None:
    """A zone next to this one: the one that was just left only if there is no other."""
    near = [z.name for z in scene.zones if not here or are_adjacent(scene, here, z.name)]
    return min(near, key=lambda zone: zone == left, default=None)


def _next_zone(scene: Scene, who: Character, asset: str | None = None) -> str | None:
    return _one_step_from(scene, zone_of(who, _piece(who, asset)))


def _zone_beyond(scene: Scene, last: LastTest) -> str | None:
    """A zone next to whatever has just moved."""
    who: Character = scene[last.who]
    return _one_step_from(scene, zone_of(who, _piece(who, last.moved)), last.left)


def _piece(who: Character, asset: str | None) -> Asset | None:
    return next((piece for piece in who.assets if piece.name == asset), None)


def _placing(scene: Scene, name: str, asset: str | None, zone: str) -> Scene:
    who: Character = scene[name]
    if not asset:
        event("{name} is now in “{zone}”.", name=who, zone=zone)
        return scene.having(who.changed(zone=zone))
    event("{name}'s {asset} is now in “{zone}”.", name=who, asset=asset, zone=zone, of=who)
    moved = named(who.assets, asset).changed(zone=zone)
    return scene.having(who.changed(assets=replacing(who.assets, asset, moved)))


def _require_step(scene: Scene, who: Character, asset: str | None, zone: str) -> None:
    """Refuse a move of more than one zone, and one of a defence that is fixed."""
    piece = _piece(who, asset)
    here = zone_of(who, piece)
    if piece and piece.defensive and not piece.mobile and here:
        raise RpgkitError(
            "{name} is a defence that stays where it is. Mark it as mobile if it can move.",
            name=piece.name,
        )
    # What is off the map may enter it anywhere.
    if here in names(scene.zones) and not are_adjacent(scene, here, zone):
        raise RpgkitError("{there} is not next to {here}.", there=zone, here=here)


@rule(
    title="Add a zone",
    account="The map gains “{name}”",
    upfront=["name", "next_to"],
    example={"name": "Courtyard"},
)
def add_zone(
    scene: Scene,
    name: str,
    next_to: Annotated[tuple[str, ...], Among(lambda scene: names(scene.zones))] = (),
) -> Scene:
    """Draw one more zone on the map: a room, a district, a part of the body or of a plot."""
    taken = {(zone.column, zone.row) for zone in scene.zones}
    neighbours = [named(scene.zones, other) for other in next_to]
    rows = next(rows for rows in count(2) if rows * _MAP_COLUMNS > len(taken) + _MAP_COLUMNS)
    free = [(c, r) for r, c in product(range(rows), range(_MAP_COLUMNS)) if (c, r) not in taken]
    column, row = min(
        free, key=lambda at: sum((at[0] - z.column) ** 2 + (at[1] - z.row) ** 2 for z in neighbours)
    )
    zone = Zone(name=require_name(name), column=column, row=row, next_to=next_to)
    event("It now has {count:zone|zones}.", count=len(scene.zones) + 1)
    return scene.changed(zones=(*scene.zones, zone))


@rule(title="Place on the map", account="{who} takes up a position", actor="")
def place(
    scene: Scene, who: Annotated[Character, EvenIfOut()], zone: AnyZone, asset: Piece = None
) -> Scene:
    """The game master sets a character or an asset in a zone, with no test."""
    return _placing(scene, who.name, asset, zone)


@rule(
    title="Move an asset",
    account="{who} makes a move towards {zone}",
    rulings=[ON_FOOT],
    upfront=["zone", "asset", "manner", *EVERYDAY],
)
def move_asset(
    scene: Scene,
    who: Actor,
    asset: Piece = None,
    *,
    zone: Annotated[AnyZone, Default(_next_zone)],
    manner: Manner = Manner.SUBTLE,
    effort: Annotated[Effort, Default(lambda who: plain_effort(who, Skill.MOVE))] = MOVING,
    modifier: AddedDifficulty = 0,
    helpers: Helpers = (),
    circumstances: UsualCircumstances = NO_CIRCUMSTANCES,
) -> Turn[Scene]:
    """A test of difficulty 2 moves an asset to the next zone. A subtle move then keeps the
    initiative for free, and a bold one also moves an enemy's asset. On a failure, an enemy may
    move one of theirs."""
    _require_step(scene, who, asset, zone)

    def arrive(scene: Scene, outcome: Any) -> Scene:
        if not outcome.success:
            event("The move fails, and an enemy may make one.")
            return noting(scene, shift_side=who.side.other)
        reward = {"keep_price": 0} if manner is Manner.SUBTLE else {"shift_side": who.side.other}
        arrived, left = _placing(scene, who.name, asset, zone), zone_of(who, _piece(who, asset))
        return noting(arrived, moved=asset, walked=not asset, left=left, **reward)

    return rolling(scene, who, effort, MOVE_DIFFICULTY + modifier, circumstances, helpers, arrive)


def can_go_further(scene: Scene, last: LastTest) -> bool:
    """Whether the last test moved someone, or an asset that they have not lost since."""
    return last.walked or last.moved in names(scene[last.who].usable_assets)


@rule(title="Move one zone further", account="{last} pushes on")
def move_further(
    scene: Scene, last: LastTest, zone: Annotated[AnyZone, Default(_zone_beyond)]
) -> Scene:
    """After a successful move, 2 Momentum carry the same asset one zone further."""
    if not can_go_further(scene, last):
        raise RpgkitError("This follows a successful move.")
    who: Character = scene[last.who]
    _require_step(scene, who, last.moved, zone)
    paid = scene.paying(who.side, FURTHER_PRICE)
    return noting(_placing(paid, who.name, last.moved, zone), moved=None, walked=False)


def cannot_be_shifted(scene: Scene, last: LastTest, person: Character) -> str:
    if last.shift_side is person.side:
        return scene.why_out(person)
    return translate("The last test does not let {name} be moved.", name=person.name)


def _cannot_decide(last: LastTest, person: Character) -> str:
    """After a bold move the mover chooses what moves, and after a failed one an enemy does."""
    if person.name == last.who if last.passed else person.side is last.shift_side:
        return ""
    return translate("It is not for {name} to choose what moves.", name=person.name)


def _not_their_own(last: LastTest, by: Character | None, person: Character) -> str:
    if last.passed or not by or by.name == person.name:
        return ""
    return translate("{name} can move only what is their own.", name=by.name)


@rule(
    title="Move the other side's asset",
    account="{who} reacts to the move",
    actor="by",
    upfront=["who", "zone", "asset"],
)
def shift_asset(
    scene: Scene,
    last: Annotated[LastTest, EvenIfOut()],
    by: Annotated[Decider, Unless(_cannot_decide)] = None,
    *,
    who: Annotated[Character, Unless(cannot_be_shifted), Unless(_not_their_own)],
    asset: Piece = None,
    zone: Annotated[AnyZone, Default(_next_zone)],
) -> Scene:
    """After a bold move, the mover takes one asset of the other side one zone. After a failed
    move, an enemy may do so with one of their own."""
    _require_step(scene, who, asset, zone)
    return noting(_placing(scene, who.name, asset, zone), shift_side=None)


def _dropping(scene: Scene, who: Character, asset: str | None, zone: str) -> Invitation:
    """Moving a token takes a test in a conflict, once it is on the map. Otherwise it is free."""
    tested = scene.conflict and zone_of(who, _piece(who, asset)) and not who.defeated
    return (move_asset if tested else place).invite(who=who.name, asset=asset, zone=zone)


def zone_map(scene: Scene) -> Diagram | None:
    order = names(scene.zones)
    tokens: dict[str, list[Token]] = {name: [] for name in order}
    outside: list[Token] = []
    for who in scene.characters:
        label = f"✕ {who.name}" if who.defeated else who.name
        tokens.get(who.zone, outside).append(
            Token(label, who.side.rank, partial(_dropping, scene, who, None))
        )
        for asset in (asset for asset in who.usable_assets if asset.zone in tokens):
            label = f"◈ {asset.name}" if asset.defensive else f"◆ {asset.name}"
            tokens[asset.zone].append(
                Token(label, who.side.rank, partial(_dropping, scene, who, asset.name))
            )
    places = [
        Place(z.name, z.column, z.row, tokens[z.name], opens=move_asset.invite(zone=z.name))
        for z in scene.zones
    ]
    links = [
        (index, order.index(other))
        for index, zone in enumerate(scene.zones)
        for other in zone.next_to
        if other in order
    ]
    note = translate("Players in blue, enemies in red. ◆ is an asset, and ◈ a defensive one.")
    return Diagram(translate("Zones"), places, links, note, outside=outside) if places else None
