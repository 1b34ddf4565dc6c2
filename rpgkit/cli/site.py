"""`rpgkit site`."""

from importlib.util import find_spec
from pathlib import Path

from rpgkit.errors import RpgkitError, read_language, shown
from rpgkit.language import current_language, translate
from rpgkit.site.building import build_site
from rpgkit.views.drawing.text import harmless


def site(folder: Path, out: Path | None, packages: list[str], translations: list[str]) -> None:
    sources = {current_language(): folder.expanduser()}
    for translation in translations:
        code, _, source = translation.partition("=")
        if not source or read_language(code) in sources:
            raise RpgkitError(
                "{value} must name another language and its folder, as in fr=DIR.",
                value=shown(translation),
            )
        sources[read_language(code)] = Path(source).expanduser()
    if not all(map(find_spec, ("myst_nb", "sphinx_book_theme"))):
        raise RpgkitError("Building a site needs Sphinx. Install rpgkit with its extra, [book].")
    built = build_site(sources, out and out.expanduser(), packages)
    print(harmless(translate("The site is in {folder}.", folder=built)))
