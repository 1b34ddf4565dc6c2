"""`rpgkit site`: the pages by Sphinx, and `live/` by JupyterLite."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from rpgkit.errors import RpgkitError
from rpgkit.language import LANGUAGES, translate
from rpgkit.play.storage import files
from rpgkit.site.destination import MANIFEST, Destination
from rpgkit.site.fetching import PINS, Fetched, run
from rpgkit.site.guard import TAKEN
from rpgkit.site.lite import FOLDERS, live_files, write_lite
from rpgkit.site.own_games import OwnGames
from rpgkit.site.private import private_under, remove_private
from rpgkit.site.runtime import write_runtime
from rpgkit.site.words import words_in
from rpgkit.views.drawing.text import one_line

_HERE = Path(__file__).parent
_WIDGETS = _HERE.parent / "widgets" / "static"


def build_site(
    sources: Mapping[str, Path],
    out: Path | None = None,
    packages: Sequence[str] = (),
    own: OwnGames = OwnGames(),  # noqa: B008  (It is immutable.)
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
    with files.about(out):
        destination = Destination(out, sources.values())
    prefixes = {language: "" if language == first else f"{language}/" for language in sources}
    # Each build starts from nothing, so that no earlier one leaves anything in it.
    with files.about(out), TemporaryDirectory() as temporary:
        site = Path(temporary, "site")
        say(translate("Building the live book…"))
        write_live(site, sources, prefixes, Fetched(build / "fetched"), packages, own)
        taken = {path for source in sources.values() for path in live_files(source)}
        taken |= set(own.files)
        for language, source in sources.items():
            say(translate("Building the pages ({language})…", language=language))
            taken |= write_pages(source / "book", main / "book", site, prefixes[language], language)
        destination.receive(site)
        left_out = [
            path
            for source in sources.values()
            for name in FOLDERS
            for path in private_under(source / name)
        ]
    _list(translate("The site publishes these files:"), taken, say)
    _list(translate("It leaves out these saved games and side files:"), left_out, say)
    return out


def _list(title: str, paths: Iterable[Path], say: Callable[[str], None]) -> None:
    here = Path.cwd()
    if names := {path.relative_to(here) if path.is_relative_to(here) else path for path in paths}:
        say("\n  ".join([title, *(one_line(str(name)) for name in sorted(names))]))


def write_live(
    out: Path,
    sources: Mapping[str, Path],
    prefixes: Mapping[str, str],
    fetched: Fetched,
    packages: Sequence[str],
    own: OwnGames,
) -> None:
    with TemporaryDirectory() as temporary:
        work = Path(temporary)
        ours = shutil.copytree(_HERE / "static", work / "rpgkit")
        for name in ("view.js", "style.css"):
            shutil.copyfile(_WIDGETS / name, ours / name)
        manifest = write_runtime(ours, fetched, packages, own, work) | {
            "editions": prefixes,
            "lite": PINS["tools"][-1].partition("==")[2],
            "words": {language: words_in(language) for language in LANGUAGES},
        }
        manifest["lessons"] = _first_pages(next(iter(sources.values())) / "book", manifest["games"])
        (ours / Path(MANIFEST).name).write_text(json.dumps(manifest), encoding="utf-8")
        editions = {prefixes[language]: source for language, source in sources.items()}
        write_lite(work / "live", editions, fetched, work)
        shutil.move(ours, work / "live")
        shutil.copytree(work / "live", out / "live")
    # GitHub Pages would otherwise drop _static.
    (out / ".nojekyll").touch()


def _first_pages(book: Path, games: Iterable[str]) -> dict[str, str]:
    pages = {game: min((book / game).glob("[!.]*.ipynb"), default=None) for game in games}
    return {game: quote(f"{game}/{page.stem}.html") for game, page in pages.items() if page}


def write_pages(book: Path, main: Path, site: Path, prefix: str, language: str) -> set[Path]:
    """The result is the author's files that went into them."""
    settings = next(folder for folder in (book, main, _HERE) if (folder / "conf.py").exists())
    with TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        options = ["-W", "--keep-going", "-q", "-c", settings, "-d", work / "doctrees"]
        values = [f"-Dlanguage={language}", f"-Dlive_site={site / MANIFEST}"]
        run("Sphinx", sys.executable, "-m", "sphinx", *options, *values, book, work / "html")
        # html_static_path and html_extra_path copy whole folders.
        remove_private(work / "html")
        shutil.copytree(work / "html", site / prefix, dirs_exist_ok=True)
        names = json.loads((work / "doctrees" / TAKEN).read_bytes())
    taken = {Path(os.path.normpath(name)) for name in names}
    not_theirs = (work, _HERE, book / "_build" / "fetched")
    return {path for path in taken if not any(map(path.is_relative_to, not_theirs))}
