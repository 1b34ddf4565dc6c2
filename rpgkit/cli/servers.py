"""`rpgkit play`. It listens on loopback only, and needs a token."""

import os
import secrets
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from rpgkit.language import current_language
from rpgkit.play import Game
from rpgkit.rules import find_system

LOOPBACK = "127.0.0.1"


def play(system_id: str, game_file: Path | None, port: int | None, browser: bool) -> None:
    system = find_system(system_id)
    # Opened here first, so that a bad file is refused in the terminal and not in a blank page.
    game = Game.open(game_file or Path(f"{system.id}-game.jsonl"), system)
    source = (
        f"import rpgkit\nrpgkit.set_language({current_language()!r})\n"
        f"rpgkit.Game.open({str(game.path)!r})"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    notebook.metadata.title = system.title
    notebook.metadata.kernelspec = {
        "name": "python3",
        "display_name": "Python 3",
        "language": "python",
    }
    with TemporaryDirectory() as folder:
        page = Path(folder, f"{system.id}.ipynb")
        nbformat.write(notebook, page)
        _serve(
            "voila", [str(page), f"--Voila.ip={LOOPBACK}", "--Voila.auto_token=True"], port, browser
        )


def _serve(module: str, options: list[str], port: int | None, browser: bool) -> None:
    options += [f"--port={port}"] * (port is not None) + ["--no-browser"] * (not browser)
    # A token in the environment stays out of the list of processes.
    token = os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    environment = os.environ | {"JUPYTER_TOKEN": token, "PATH": path}
    with subprocess.Popen([sys.executable, "-m", module, *options], env=environment) as server:
        # The terminal sends Ctrl-C to the server too, which decides whether to stop.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
    sys.exit(server.returncode)
