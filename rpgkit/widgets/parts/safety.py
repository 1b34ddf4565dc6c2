"""Whether the game is safe, said truly, with the one click that makes it so."""

from contextlib import suppress
from pathlib import Path

from markupsafe import Markup

from rpgkit import host
from rpgkit.language import translate
from rpgkit.play.keeping.saving import free_name
from rpgkit.play.storage import files
from rpgkit.widgets.live.commands import command
from rpgkit.widgets.live.markup import render
from rpgkit.widgets.live.surface import Part, Surface


class Safety(Part):
    """`may_be_erased` is whether the browser has declined to keep its storage for good."""

    def __init__(self, surface: Surface) -> None:
        super().__init__(surface, "safety")
        self.may_be_erased = self.put_off = False
        self._downloaded_at = 0

    @property
    def in_storage(self) -> bool:
        return bool(self.game.path and host.is_in_storage(self.game.path))

    @property
    def has_moves(self) -> bool:
        return bool(self.game.history.log)

    @property
    def wants_download(self) -> bool:
        return self.may_be_erased and self._downloaded_at != len(self.game.history.log)

    def status(self) -> str:
        """Where the game lives, in a word or two."""
        if not self.game.is_saved:
            return translate("Not saved")
        return translate("✓ Saved in this browser") if self.in_storage else translate("✓ Saved")

    def whereabouts(self) -> str:
        if not (self.game.path and self.game.is_saved):
            return translate("This game has no file. Download it to keep it.")
        if self.in_storage:
            return translate(
                "Every move is saved in this browser, as {name}. Clearing the browser's data "
                "erases it, so download a copy after each session.",
                name=self.game.path.name,
            )
        return translate("Every move is saved in {name}.", name=self.game.path.name)

    @command
    def on_save(self) -> None:
        game = self.game
        if game.path:
            game.save(game.path)
            return
        path = Path(f"{game.system.id}-game.jsonl").absolute()
        copy = path
        with files.about(path.name), suppress(host.StorageRefused):
            copy = host.working_copy(path)
        if host.IN_BROWSER and not host.is_in_storage(copy):  # It would last as long as the tab.
            self.on_download()
            return
        path = path.with_name(_free(copy).name)
        game.save(path)
        resume = f'Game.open("{path.name}")'
        game.notices = (
            translate(
                "Every move is now saved in {name}. Another day, resume it with {code}.",
                name=path.name,
                code=resume,
            ),
        )

    @command
    def on_download(self) -> None:
        game = self.game
        stem = game.path.stem if game.path else f"{game.system.id}-game"
        self.surface.download(stem, ".jsonl", game.to_bytes())
        self._downloaded_at = len(game.history.log)

    @command
    def on_version(self, other: bool) -> None:
        self.game.choose_version(other)

    @command
    def on_get_back(self, ended_by: int) -> None:
        runs = [aside.ended_by for aside in self.game.history.set_aside]
        if ended_by in runs:
            self.game.get_back(runs.index(ended_by))

    @command
    def on_durable(self, durable: bool) -> None:
        self.may_be_erased = not durable

    @command
    def on_later(self) -> None:
        self.put_off = True

    def html(self) -> Markup:
        journal = self.game.history
        just_ended = [run for run in journal.set_aside[-1:] if run.ended_by == len(journal.log) - 1]
        return render("safety", part=self, game=self.game, just_ended=just_ended)


def _free(path: Path) -> Path:
    return free_name(path) if path.exists() else path
