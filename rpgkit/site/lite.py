"""JupyterLite, with the book's notebooks in it and our own Pyodide under it."""

import json
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path

from rpgkit.site.fetching import Fetched, run
from rpgkit.site.private import private_in

_APPS = ("notebooks", "tree", "edit")
FOLDERS = ("book", "notebooks")
_BUILDS_THE_BOOK = ("conf.py", "_templates", "_build", "__pycache__", "generated", "locale")
_KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel"
_CONFIG = {
    "appUrl": "./tree",
    "faviconUrl": "./tree/favicon.ico",
    "exposeAppInBrowser": True,
    "litePluginSettings": {
        _KERNEL: {
            "pyodideUrl": "./rpgkit/boot.js",
            "disablePyPIFallback": True,
            # What is named here, JupyterLite does not install. The packs hold it.
            "loadPyodideOptions": {
                "packages": "micropip piplite ipykernel comm pyodide-kernel jedi ipython".split()  # noqa: SIM905
            },
        }
    },
    "settingsOverrides": {
        "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 10},
        # A panel that scrolls out of sight must stay as it is.
        "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
    },
}
_LOADS_THE_APP = "await import("
# When a cell fails, JupyterLite drops all that waits for the kernel, and a panel whose message is
# dropped never answers again. Here, in the pinned version's own short names, those wait once more.
_DROPS_MESSAGES = b'n.message.includes("request for lock canceled")){'
_KEEPS_PANELS = b'if(s.header.msg_type.startsWith("comm_"))return a(s);'


def write_lite(live: Path, editions: Mapping[str, Path], fetched: Fetched, work: Path) -> None:
    """`editions` gives the folder that each prefix, such as "" or "fr/", takes its pages from."""
    lite = work / "lite"
    for prefix, source in editions.items():
        _copy_pages(source, lite / "files", prefix)
    extensions = [
        str(manifest.parent)
        for root in (fetched.for_building("kernel_extension"), fetched.for_browsers("kernel"))
        for pattern in ("*/package.json", "@*/*/package.json")
        for manifest in (root / "share/jupyter/labextensions").glob(pattern)
    ]
    options = {
        "apps": _APPS,
        "federated_extensions": extensions,
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "output_dir": str(live),
    }
    _write(lite / "jupyter_lite_config.json", {"LiteBuildConfig": options})
    config = {"jupyter-lite-schema-version": 0, "jupyter-config-data": _CONFIG}
    _write(lite / "jupyter-lite.json", config)
    environment = os.environ | {"PYTHONPATH": str(fetched.for_building("tools"))}
    run("JupyterLite", sys.executable, "-m", "jupyterlite_core", "build", cwd=lite, env=environment)

    start = 'await (await import("../rpgkit/notebook.js")).prepare();\n'
    for app in _APPS:
        page = live / app / "index.html"
        before, after = page.read_text(encoding="utf-8").split(_LOADS_THE_APP)
        page.write_text(before + start + _LOADS_THE_APP + after, encoding="utf-8")
    [script] = (path for path in live.glob("build/*.js") if _DROPS_MESSAGES in path.read_bytes())
    patched = script.read_bytes().replace(_DROPS_MESSAGES, _DROPS_MESSAGES + _KEEPS_PANELS)
    script.write_bytes(patched)
    worker = live / "service-worker.js"
    store = Path(__file__).with_name("store.js").read_bytes()
    worker.write_bytes(b"(() => {\n" + store + b"})();\n" + worker.read_bytes())


def live_files(source: Path) -> Iterator[Path]:
    """What the reader's browser gets of an author's folder."""
    for top in FOLDERS:
        for folder, inside, names in os.walk(source / top, followlinks=True):
            inside[:] = filter(_is_for_readers, inside)
            public = set(filter(_is_for_readers, names)) - private_in(Path(folder))
            yield from (Path(folder, name) for name in sorted(public))


def _is_for_readers(name: str) -> bool:
    return not name.startswith(".") and name not in _BUILDS_THE_BOOK


def _copy_pages(source: Path, drive: Path, prefix: str) -> None:
    for path in live_files(source):
        copy = drive / prefix / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, copy)
        if copy.suffix == ".ipynb":
            _mark_as_shipped(copy, copy.relative_to(drive).as_posix())


def _mark_as_shipped(path: Path, name: str) -> None:
    """Note what the author wrote, so that `store.js` can tell whether a reader has changed it."""
    notebook = json.loads(path.read_bytes())
    texts = ("".join(cell["source"]) for cell in notebook["cells"])
    written = "\0".join([name, *filter(None, texts)])
    notebook["metadata"]["rpgkit_shipped"] = sha256(written.encode()).hexdigest()
    kernel = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
    notebook["metadata"]["kernelspec"] = kernel
    _write(path, notebook)


def _write(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
