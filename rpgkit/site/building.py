"""`rpgkit site`: the pages by Sphinx, and `live/` by JupyterLite."""

import json
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.language import LANGUAGES, speaking, translate
from rpgkit.play import files
from rpgkit.site.fetching import PINS, Fetched, run
from rpgkit.site.lite import write_lite
from rpgkit.site.runtime import write_runtime

_HERE = Path(__file__).parent
_WIDGETS = _HERE.parent / "widgets" / "static"
_MANIFEST = "live/rpgkit/site.json"


def build_site(
    sources: Mapping[str, Path],
    out: Path | None = None,
    packages: Sequence[str] = (),
    say: Callable[[str], None] = print,
) -> Path:
    """Build a site from a folder for each language, each with its `book/` and `notebooks/`.

    The first language is at the site's root, and each other one in a folder of its name.
    """
    for source in sources.values():
        if not any((source / "book" / f"index{kind}").is_file() for kind in (".ipynb", ".md")):
            raise RpgkitError("{folder} has no book/index.ipynb.", folder=source)
    sources = {language: source.resolve() for language, source in sources.items()}
    first, main = next(iter(sources.items()))
    build = main / "book" / "_build"
    out = (out or build / "html").resolve()
    if (out / "live").exists() and not (out / _MANIFEST).exists():
        raise RpgkitError("{folder} is not rpgkit's. Build elsewhere.", folder=out / "live")
    prefixes = {language: "" if language == first else f"{language}/" for language in sources}
    with files.about(out):
        say(translate("Building the live book…"))
        write_live(out, sources, prefixes, Fetched(build / "fetched"), packages)
        _remove_pages(out)
        for language, source in sources.items():
            say(translate("Building the pages ({language})…", language=language))
            _write_pages(source / "book", main / "book", out, prefixes[language], language)
    return out


def write_live(
    out: Path,
    sources: Mapping[str, Path],
    prefixes: Mapping[str, str],
    fetched: Fetched,
    packages: Sequence[str],
) -> None:
    with TemporaryDirectory() as temporary:
        work = Path(temporary)
        ours = shutil.copytree(_HERE / "static", work / "rpgkit")
        for name in ("view.js", "style.css"):
            shutil.copyfile(_WIDGETS / name, ours / name)
        manifest = write_runtime(ours, fetched, packages, work) | {
            "editions": prefixes,
            "lite": PINS["tools"][-1].partition("==")[2],
            "words": {language: _words(language) for language in LANGUAGES},
        }
        (ours / Path(_MANIFEST).name).write_text(json.dumps(manifest), encoding="utf-8")
        editions = {prefixes[language]: source for language, source in sources.items()}
        write_lite(work / "live", editions, fetched, work)
        shutil.move(ours, work / "live")
        shutil.rmtree(out / "live", ignore_errors=True)
        shutil.copytree(work / "live", out / "live")
    # GitHub Pages would otherwise drop _static.
    (out / ".nojekyll").touch()


def _remove_pages(out: Path) -> None:
    """Sphinx would leave the pages that have left the book. Only those with our buttons go."""
    for page in list(out.rglob("*.html")):
        if b'<div class="live-bar">' in page.read_bytes():
            page.unlink()


def _write_pages(book: Path, main: Path, out: Path, prefix: str, language: str) -> None:
    settings = next(folder for folder in (book, main, _HERE) if (folder / "conf.py").exists())
    options = ["-W", "--keep-going", "-q", "-c", settings, "-d", book / "_build" / "doctrees"]
    values = [f"-Dlanguage={language}", f"-Dlive_site={out / _MANIFEST}"]
    # -a writes every page again, since its buttons depend on the games and the languages.
    run("Sphinx", sys.executable, "-m", "sphinx", "-a", *options, *values, book, out / prefix)
    shutil.rmtree((out / prefix).parent / "jupyter_execute", ignore_errors=True)


def _words(language: str) -> dict[str, Any]:
    """What the pages say before Python is there to say it."""
    with speaking(language):
        return {
            "loading": translate("Loading: {done} of {total} MB"),
            "starting": translate("Starting…"),
            "running": translate("Running the page: {done} of {total}"),
            "failed": translate("This page could not start. Reload it to try again."),
            "refused": translate(
                "This browser refuses to store anything for this site. "
                "Download what you want to keep."
            ),
            "edited": translate("This is your edited copy of the page."),
            "restore": translate("Drop my edits"),
            "sure": translate("Drop your edits, and open the book's own page?"),
            "close": translate("Close"),
            "lab": translate("Dice lab"),
            "book": translate("Back to the book"),
        }
