"""Python and its packages, made small to send and quick to start.

The build starts rpgkit once in Pyodide, under Node. What that imports is sent compiled, and the
rest as source. Each folder travels as one compressed pack, so the host need compress nothing.
"""

import gzip
import json
import re
import shutil
import zipfile
from collections.abc import Sequence
from hashlib import sha256
from importlib.metadata import Distribution, distribution
from io import BytesIO
from pathlib import Path
from typing import Any

import rpgkit
from rpgkit.errors import RpgkitError
from rpgkit.language import LANGUAGES
from rpgkit.rules.rulebook.system import ENTRY_POINT, find_system
from rpgkit.site.fetching import PINS, Fetched, install_for_browsers, run
from rpgkit.site.own_games import OwnGames
from rpgkit.site.private import remove_private
from rpgkit.views.rulebook.lessons import pack_lessons

_COMPILED = f".cpython-{PINS['python'].replace('.', '')}.pyc"
_LEFT_OUT = re.compile(
    r"(^|/)(__pycache__|tests|benchmarks)/|^(bin|share|etc)/|/(nb|lab)extension/"
    r"|-linux-gnu\.so$|\.(pyi|c|map)$|\.dist-info/(RECORD|direct_url\.json|sboms/.*)$"
    r"|^sympy/(parsing/(autolev|latex|c|fortran)|physics/(?!units)\w+)/"
    r"|^pygments/lexers/_\w+_builtins\.py$"
    rf"|^babel/locale-data/(?!LICENSE|(root|en_US|en_US_POSIX|fr_FR|{'|'.join(LANGUAGES)})\.dat)"
)


def write_runtime(
    folder: Path, fetched: Fetched, packages: Sequence[str], given: OwnGames, work: Path
) -> dict[str, Any]:
    """Write what `boot.js` loads. The result lists those files, and the games that they hold."""
    pyodide, own = fetched.from_npm("pyodide"), work / "own"
    theirs = [*_install_own(own, packages), *given.games]
    given.copy_to(own)
    roots = {
        "libraries": fetched.for_browsers("libraries"),
        "kernel": fetched.for_browsers("kernel"),
        "lite": _lite_kernel(fetched, work / "lite-kernel"),
        "own": own,
    }
    report = work / "report"
    report.mkdir()
    mounts = json.dumps({name: str(path) for name, path in {**roots, "report": report}.items()})
    run("Pyodide", "node", Path(__file__).with_name("warm_up.mjs"), pyodide, mounts)
    games = json.loads((report / "games.json").read_bytes())

    for name in ("pyodide.mjs", "pyodide.asm.mjs"):
        shutil.copyfile(pyodide / name, folder / name)
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    (folder / "pyodide-lock.json").write_text(json.dumps(lock), encoding="utf-8")
    parts = {
        "pyodide.asm.wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        "python_stdlib.zip": _standard_library(pyodide / "python_stdlib.zip", report / "stdlib"),
        **{name: _pack(root, with_source=name == "own") for name, root in roots.items()},
    }
    return {
        "parts": {name: _compress(folder, name, data) for name, data in parts.items()},
        "games": {id: titles for id, titles in games.items() if id in (theirs or games)},
    }


def _install_own(folder: Path, packages: Sequence[str]) -> list[str]:
    """This very rpgkit, and the author's packages. The result is the ids of their systems."""
    if packages:
        install_for_browsers(packages, folder)
        # A wheel takes whatever lies in its package's folder.
        remove_private(folder)
    if (folder / "rpgkit").exists():
        raise RpgkitError("A site has rpgkit already. Give --package your own packages only.")
    found = map(Distribution.at, folder.glob("*.dist-info"))
    theirs = [point.name for one in found for point in one.entry_points.select(group=ENTRY_POINT)]
    commands = "cli", "checking", "translating"
    unwanted = shutil.ignore_patterns("__pycache__", "book", "notebooks", *commands)
    shutil.copytree(Path(rpgkit.__file__).parent, folder / "rpgkit", ignore=unwanted)
    installed = distribution("rpgkit")
    for point in installed.entry_points.select(group=ENTRY_POINT):
        pack_lessons(find_system(point.name), folder / "rpgkit")
    about = folder / f"rpgkit-{installed.version}.dist-info"
    about.mkdir()
    metadata = f"Metadata-Version: 2.1\nName: rpgkit\nVersion: {installed.version}\n"
    (about / "METADATA").write_text(metadata, encoding="utf-8")
    points = installed.read_text("entry_points.txt") or ""
    (about / "entry_points.txt").write_text(points, encoding="utf-8")
    return theirs


def _lite_kernel(fetched: Fetched, folder: Path) -> Path:
    """JupyterLite's own Python side, which it would otherwise install at each start."""
    for wheel in fetched.for_building("kernel_extension").glob("share/**/pypi/*.whl"):
        if not wheel.name.startswith("widgetsnbextension"):
            shutil.unpack_archive(wheel, folder, "zip")
    return folder


def _pack(root: Path, with_source: bool) -> bytes:
    """One line of JSON with each file's name and size, then the files end to end."""
    files = {}
    for path in sorted(root.rglob("*")):
        name = path.relative_to(root).as_posix()
        if not path.is_file() or (_LEFT_OUT.search(name) and not with_source):
            continue
        compiled = path.parent / "__pycache__" / f"{path.stem}{_COMPILED}"
        if path.suffix == ".py" and compiled.exists() and not with_source:
            files[f"{name}c"] = compiled.read_bytes()
        elif path.name != "direct_url.json":  # It holds a path of the builder's machine.
            files[name] = path.read_bytes()
    index = json.dumps([[name, len(data)] for name, data in files.items()])
    return b"".join([index.encode(), b"\n", *files.values()])


def _standard_library(original: Path, compiled: Path) -> bytes:
    out = BytesIO()
    with zipfile.ZipFile(original) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            if (ready := compiled / f"{name}c").exists():
                new.writestr(zipfile.ZipInfo(f"{name}c"), ready.read_bytes())
            else:
                new.writestr(zipfile.ZipInfo(name), old.read(name))
    return out.getvalue()


def _compress(folder: Path, name: str, data: bytes) -> dict[str, Any]:
    # Not .gz, which some hosts would undo on the way. The digest keeps caches from mixing builds.
    file = folder / f"{name}-{sha256(data).hexdigest()[:10]}.bin"
    return {"file": file.name, "size": file.write_bytes(gzip.compress(data, 6, mtime=0))}
