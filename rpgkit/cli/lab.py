"""`rpgkit lab`. It listens on loopback only, and needs a token."""

import os
import secrets
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import rpgkit
from rpgkit.play import files

LOOPBACK = "127.0.0.1"
START_PAGE = "book/index.ipynb"
_COPIED = ("book", "notebooks")
_NOT_COPIED = {"_build", ".ipynb_checkpoints", "__pycache__"}


def copy_book(folder: Path) -> None:
    """Copy what is missing. A file that is already there may hold the reader's edits."""
    package = Path(rpgkit.__file__).parent
    # A wheel holds the book inside the package; a checkout, beside it.
    root = package if (package / "book").is_dir() else package.parent
    with files.about(folder):
        for source in (path for name in _COPIED for path in (root / name).rglob("*")):
            relative = source.relative_to(root)
            target = folder / relative
            if source.is_file() and not _NOT_COPIED & set(relative.parts) and not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)


def lab(folder: Path, port: int | None, browser: bool) -> None:
    copy_book(folder)
    options = [
        f"--ServerApp.ip={LOOPBACK}",
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{START_PAGE}",
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--allow-root")
    _serve("jupyterlab", options, port, browser)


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
