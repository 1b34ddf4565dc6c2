"""`rpgkit site`."""

from importlib.util import find_spec
from pathlib import Path

from rpgkit.cli.own_files import is_file, load_system, module_at, own_modules
from rpgkit.disk import located
from rpgkit.errors import RpgkitError, read_language, shown
from rpgkit.language import current_language, translate
from rpgkit.site.building import build_site
from rpgkit.site.own_games import OwnGames
from rpgkit.views.drawing.text import harmless


def site(
    folder: Path, out: Path | None, packages: list[str], translations: list[str], own: list[Path]
) -> None:
    if is_file(folder) and not folder.is_dir():
        folder, own = Path(), [*own, folder]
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
    built = build_site(sources, out and out.expanduser(), packages, gathered(own))
    print(harmless(translate("The site is in {folder}.", folder=built)))


def gathered(own: list[Path]) -> OwnGames:
    """The named files, the modules that they import from beside them, and their French."""
    files, games, locales = {}, {}, []
    for path in own:
        system = load_system(path)
        if system.id in games:
            raise RpgkitError("Two of these games have the id {name}. Change one.", name=system.id)
        if path.suffix.lower() == ".toml":
            games[system.id] = f"{system.id}.toml"
            files[located(path).resolve()] = Path(games[system.id])
            continue
        module = module_at(path)
        name = next(name for name, value in vars(module).items() if value is system)
        games[system.id] = f"{module.__name__}:{name}"
        locales += [Path(base.locale).resolve() for base in system.lineage if base.locale]
    for file, place in own_modules():
        files[file] = place
        catalogs = (po for folder in locales for po in folder.glob("*.po"))
        for po in (po for po in catalogs if po.is_relative_to(file.parent)):
            files[po] = place.parent / po.relative_to(file.parent)
    return OwnGames(files, games)
