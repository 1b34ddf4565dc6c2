"""What secret moves have changed, for the game master to reveal part by part."""

from markupsafe import Markup

from rpgkit.language import translate
from rpgkit.views.story.changes import change_text
from rpgkit.widgets.live.commands import command, digest, the_one
from rpgkit.widgets.live.markup import render
from rpgkit.widgets.live.surface import Part, Surface


class Withheld(Part):
    def __init__(self, surface: Surface) -> None:
        super().__init__(surface, "withheld")

    def title(self) -> str:
        return translate("Withheld from the players")

    @command
    def on_reveal(self, wanted: str) -> None:
        self.game.reveal(part=the_one(wanted, self.game.withheld, digest))

    @command
    def on_reveal_all(self) -> None:
        self.require_seen(digest(self.game.withheld))
        self.game.reveal()

    def html(self) -> Markup:
        changes = self.game.withheld
        listed = {digest(made): change_text(self.game.system, made) for made in changes}
        return render("withheld", listed=listed, revision=digest(changes))
