"""What a seat may work out: of anyone who is not of the party, it knows only the card."""

from contextlib import suppress
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.rules import Public, Side, System
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.records import REQUIRED, fields_of


def strangers_in(system: System, scene: Any) -> set[str]:
    return {who.name for who in scene.characters if system.side_of(who) is not Side.PARTY}


def by_their_cards(system: System, known: Any) -> Any:
    """The scene that the players know, with a blank sheet behind each stranger's card.

    Menus, defaults and refusals that are worked out on it tell nothing of those sheets.
    """
    strangers = strangers_in(system, known)
    with Running(known, system.package):
        cast = [_card(known, who) if who.name in strangers else who for who in known.characters]
    return known.unchecked({"characters": tuple(cast)}) if strangers else known


def in_other_shoes(system: System, known: Any) -> Any:
    """The same with a ready-made sheet behind each card. What comes out otherwise here rests on
    the strangers' sheets."""
    models, strangers = system.opponents or system.ready_made, strangers_in(system, known)
    if not (models and strangers):
        return known
    fields = fields_of(system.character).values()
    own = {f.name: getattr(models[-1], f.name) for f in fields if not f.hint(Public)}
    cast = (
        who.unchecked(own | {"name": who.name}) if who.name in strangers else who
        for who in known.characters
    )
    return known.unchecked({"characters": tuple(cast)})


def _card(known: Any, who: Any) -> Any:
    fields = [f for f in fields_of(who.__class__).values() if f.name != "name"]
    blank = {
        field.name: field.parse(field.start()) if field.default is REQUIRED else field.default
        for field in fields
    }
    own = {field.name: blank[field.name] for field in fields if not field.hint(Public)}
    counts = {name: value for name, value in blank.items() if type(value) is int}
    # Wounds that someone strong can bear must not fell their blank sheet.
    for card in (who.unchecked(own), who.unchecked(own | counts)):
        with suppress(RpgkitError):
            if bool(known.why_out(card)) == bool(known.why_out(who)):
                return card
    return who.unchecked(own)
