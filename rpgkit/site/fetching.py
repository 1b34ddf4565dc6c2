"""The pinned packages that a site is made of, fetched once through pip and npm."""

import shutil
import subprocess
import sys
import tarfile
import tomllib
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rpgkit.errors import RpgkitError

PINS = tomllib.loads(Path(__file__).with_name("pins.toml").read_text(encoding="utf-8"))
# MarkupSafe has no wheel for browsers, and works without the compiled part of this platform's.
_FOR_BROWSERS = [
    "--only-binary=:all:",
    "--ignore-requires-python",  # pip would judge by the Python that it runs on.
    f"--python-version={PINS['python']}",
    f"--platform={PINS['platform']}",
]
_NATIVE = "--platform=manylinux2014_x86_64"
_LINES_OF_LOG = 30


def run(step: str, *command: object, **options: Any) -> str:
    """Run a tool, and give what it printed. If it fails, the end of its log says why."""
    words = list(map(str, command))
    if not (program := shutil.which(words[0])):
        raise RpgkitError("Building a site needs {program}. Install it.", program=words[0])
    done = subprocess.run(
        [program, *words[1:]], capture_output=True, encoding="utf-8", errors="replace", **options
    )
    if done.returncode:
        log = (done.stderr.strip() or done.stdout).splitlines()[-_LINES_OF_LOG:]
        raise RpgkitError("{step} failed:\n{log}", step=step, log="\n".join(log))
    return str(done.stdout)


def install(requirements: Sequence[object], folder: Path, *options: str) -> None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    run("pip", *pip, "--target", folder, *options, *requirements)


def install_for_browsers(requirements: Sequence[object], folder: Path) -> None:
    """Install projects or packages of an author's, which must be pure Python or built for wasm."""
    install(requirements, folder, *_FOR_BROWSERS)


class Fetched:
    """A folder that keeps what was fetched, under names that change with the pins."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def for_browsers(self, group: str) -> Path:
        return self._once(group, lambda into: install(PINS[group], into, *_FOR_BROWSERS, _NATIVE))

    def for_building(self, group: str) -> Path:
        return self._once(group, lambda into: install(PINS[group], into))

    def from_npm(self, name: str, only: str = "") -> Path:
        """A package's files, or the folder that holds `only` one of them."""

        def fetch(into: Path) -> None:
            run("npm", "npm", "pack", "--loglevel=error", PINS[name], cwd=into)
            [packed] = into.glob("*.tgz")
            with tarfile.open(packed) as archive:
                for member in archive:
                    if member.name.endswith(only) and (file := archive.extractfile(member)):
                        (into / Path(member.name).name).write_bytes(file.read())
            packed.unlink()

        return self._once(name, fetch)

    def _once(self, name: str, fetch: Callable[[Path], None]) -> Path:
        pins = repr([PINS[name], PINS["pyodide"]])
        kept = self.folder / f"{name}-{sha256(pins.encode()).hexdigest()[:8]}"
        if not kept.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            # A fetch that is cut short must not pass for a whole one next time.
            with TemporaryDirectory(dir=self.folder) as temporary:
                draft = Path(temporary, name)
                draft.mkdir()
                fetch(draft)
                draft.rename(kept)
        return kept
