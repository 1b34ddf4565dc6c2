"""The French copy of the book is made with no output. So each page is run as it is first opened."""

import asyncio
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from rpgkit.checking.stored import Stored
from rpgkit.cli.book_copy import unedited
from rpgkit.errors import RpgkitError


def is_blank(folder: Path, page: Path) -> bool:
    """Only the book's own code is ever run unasked."""
    with suppress(RpgkitError):
        code = [cell for cell in Stored(page).notebook.cells if cell.cell_type == "code"]
        return bool(code and not any(cell.outputs for cell in code) and unedited(folder, [page]))
    return False


class FillingPages(AsyncLargeFileManager):
    """Jupyter's files. A page that fails to run opens blank, and is not tried again."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._runs: dict[Path, asyncio.Task[Any]] = {}

    async def get(self, path: str, content: bool = True, *more: Any, **options: Any) -> Any:
        if content and path.endswith(".ipynb"):
            page = Path(self._get_os_path(path.strip("/")))  # type: ignore[no-untyped-call]
            if page not in self._runs and is_blank(Path(self.root_dir), page):
                command = [sys.executable, "-m", __name__, str(page)]
                run = asyncio.to_thread(subprocess.run, command, stdout=subprocess.DEVNULL)
                self._runs[page] = asyncio.create_task(run)
            if page in self._runs:
                await asyncio.shield(self._runs[page])
        return await super().get(path, content, *more, **options)  # type: ignore[no-untyped-call]


if __name__ == "__main__":
    from rpgkit.cli.notebooks import refresh

    try:
        refresh([Path(sys.argv[1])], figures=False)
    except RpgkitError as error:
        sys.exit(str(error))
