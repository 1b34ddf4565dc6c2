"""The game master's view of the seats: their links, who is there, and what needs no approval."""

from functools import lru_cache

from markupsafe import Markup

from rpgkit import host
from rpgkit.language import translate
from rpgkit.play.table.seating import Chair
from rpgkit.rules.calling.signatures import Nature
from rpgkit.widgets.live.commands import command, stale, the_one
from rpgkit.widgets.live.markup import render
from rpgkit.widgets.live.surface import Part, Surface


class Seats(Part):
    """`may_open` is for a notebook. `rpgkit play` is told on its command line."""

    def __init__(self, surface: Surface, may_open: bool) -> None:
        super().__init__(surface, "seats")
        self.may_open, self.address = may_open, ""

    def title(self) -> str:
        return translate("Seats")

    def _chairs(self) -> list[Chair]:
        """A link goes on working when its character leaves the scene, so it stays on the list."""
        seating, benched = self.game.seating, set(self.game.history.backstage.benched)
        party = seating.party_chairs()
        others = (c for c in seating.plan.chairs if seating.is_taken(c) or benched & {*c.names})
        return list(dict.fromkeys([*party, *others]))

    def _chair(self, wanted: str) -> Chair:
        return the_one(wanted, self._chairs(), lambda chair: chair.id)

    @command
    def on_open(self) -> None:
        if not self.may_open or self.game.seating.addresses:
            raise stale()
        from rpgkit.widgets.seats.server import open_seats  # It loads tornado.

        open_seats(self.game, lan=True)

    @command
    def on_address(self, address: str) -> None:
        self.address = address

    @command
    def on_take_back(self, chair: str) -> None:
        self.game.seating.take_back(self._chair(chair))

    @command
    def on_give(self, chair: str, name: str) -> None:
        if not any(name in other.names for other in self._chairs()):
            raise stale()
        self.game.seating.give(name, self._chair(chair) if chair else None)

    @command
    def on_routine(self, rule: str, is_routine: bool) -> None:
        plan = self.game.seating.plan
        plan.routine = [*(name for name in plan.routine if name != rule), *[rule] * is_routine]
        self.game.seating.changed()

    def html(self) -> Markup:
        seating, rules = self.game.seating, self.game.system.rules.values()
        if not seating.addresses:
            return render("seats", part=self, seating=seating, in_browser=host.IN_BROWSER)
        address = self.address if self.address in seating.addresses else seating.addresses[0]
        return render(
            "seats",
            part=self,
            seating=seating,
            address=address,
            chairs=self._chairs(),
            qr_code=_qr_code,
            moves=[rule for rule in rules if rule.nature is Nature.MOVE and rule.actor],
        )


@lru_cache(maxsize=64)
def _qr_code(link: str) -> str:
    import segno  # A browser's Python serves no seats, and so does not have it.

    return str(segno.make_qr(link).png_data_uri(scale=4, border=3))
