"""`rpgkit lab`. It listens on loopback only, and needs a token."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from rpgkit.cli.book_copy import copy_book
from rpgkit.cli.translation import copy_in_french
from rpgkit.language import current_language
from rpgkit.views.drawing.text import harmless

LOOPBACK = "127.0.0.1"
START_PAGE = "book/index.ipynb"
# It switches JupyterLab's news off, and saved_notebooks on, however rpgkit was installed.
_SETTINGS = Path(__file__).with_name("jupyter")


def lab(folder: Path, port: int | None, browser: bool) -> None:
    folder = folder.expanduser()
    if current_language() == "fr":
        # Beside the English copy, so that neither replaces the other.
        folder /= "fr"
        news = copy_in_french(folder)
    else:
        news = copy_book(folder)
    for line in news:
        print(harmless(line), flush=True)
    options = [
        f"--ServerApp.ip={LOOPBACK}",
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{START_PAGE}",
    ]
    if current_language() == "fr":
        options.append("--ServerApp.contents_manager_class=rpgkit.cli.first_outputs.FillingPages")
    if port is not None:
        options.append(f"--port={port}")
    # Jupyter's log would bury what was just said. With no browser, it gives the address to open.
    options.append("--ServerApp.log_level=WARN" if browser else "--no-browser")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--allow-root")
    environment = os.environ | {
        "PATH": _first_in("PATH", Path(sys.executable).parent),
        "JUPYTER_CONFIG_PATH": _first_in("JUPYTER_CONFIG_PATH", _SETTINGS),
    }
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, env=environment) as server:
        # The terminal sends Ctrl-C to the server too, which decides whether to stop.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
    sys.exit(server.returncode)


def _first_in(variable: str, folder: Path) -> str:
    return os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))
