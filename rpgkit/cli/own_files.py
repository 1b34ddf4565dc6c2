"""A variant or a new game, given as a file. Only a file that the command line names is ever run."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from traceback import walk_tb
from types import ModuleType
from typing import Any

from rpgkit.disk import AnyPath, about, located
from rpgkit.errors import RpgkitError, shown, within
from rpgkit.language import translate
from rpgkit.rules import System

# Those of the Python files that were run. What is imported from them is the user's own.
_folders: list[Path] = []


def is_file(word: AnyPath) -> bool:
    return Path(word).suffix.lower() in (".py", ".toml")


def load_system(path: AnyPath) -> System:
    """The house rules of a TOML file, or the System of a Python file."""
    if Path(path).suffix.lower() == ".py":
        module = module_at(path)
        with about(path):
            return _system_in(module)
    if not is_file(path):
        raise RpgkitError("{name} is neither house rules (.toml) nor a game (.py).", name=path)
    from rpgkit.play.storage import files, house_rules, toml_text

    # As `load` does, except that a file with no header is not taken for a character's.
    with about(path):
        return house_rules.read_house_rules(files.read_bytes(path, toml_text.LARGEST_FILE))


def module_at(path: AnyPath) -> ModuleType:
    """Run a file once, as the module of its name, with its folder importable."""
    file = located(path).resolve()
    home = file.parent if file.stem == "__init__" else file
    name = home.stem.replace(".", "_")
    known = sys.modules.get(name)
    if known and Path(getattr(known, "__file__", None) or "").resolve() == file:
        return known
    with about(path):
        source = file.read_bytes()
        if known or name in sys.stdlib_module_names:
            raise RpgkitError("Python has a module named {name} already. Rename yours.", name=name)
    if home.parent not in _folders:
        _folders.append(home.parent)
        # Last, so that a stray random.py beside it is never run in place of Python's.
        sys.path.append(str(home.parent))
    spec = spec_from_file_location(name, file.with_suffix(".py"))
    assert spec
    module = sys.modules[name] = module_from_spec(spec)
    module.__file__ = str(file)
    wrote_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with redirect_stdout(sys.stderr):  # What it prints must not spoil JSON.
            exec(compile(source, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        raise at_its_line(error) or within(path, _problem(error)) from None
    finally:
        sys.dont_write_bytecode = wrote_none
    return module


def _system_in(module: ModuleType) -> System:
    held = _systems(module)
    others = (m for m in list(sys.modules.values()) if m is not module)
    imported = {system for other in others for system in _systems(other).values()}
    own = {system: name for name, system in held.items() if system not in imported}
    named = vars(module).get("SYSTEM")
    if named is not None and not isinstance(named, System):
        raise RpgkitError("SYSTEM must be a System, not {value}.", value=shown(named))
    # After `from … import SYSTEM`, that name is only the game that the file starts from.
    if named and (named in own or (not own and (named.edition or _is_own_game(named)))):
        return named
    if len(own) > 1:
        raise RpgkitError(
            "this file defines several games: {names}. Name the one to play SYSTEM.",
            names=", ".join(own.values()),
        )
    if not own:
        raise RpgkitError(
            "this file defines no game. "
            "End it with SYSTEM = System(…), or with SYSTEM = a game's SYSTEM.variant(…)."
        )
    return next(iter(own))


def _systems(module: object) -> dict[str, System]:
    names = getattr(module, "__dict__", {})
    return {name: value for name, value in names.items() if issubclass(type(value), System)}


def _is_own_game(system: System) -> bool:
    holders = (m for m in list(sys.modules.values()) if system in _systems(m).values())
    return all(_own_file(vars(module)) for module in holders)


def _own_file(names: Mapping[str, Any]) -> Path | None:
    """The file of the module with these globals, if it came from one of the user's folders.

    A virtual environment may lie in such a folder, so the module's name must fit its place.
    """
    file, top = Path(names.get("__file__") or ""), str(names.get("__name__")).partition(".")[0]
    starts = (file.relative_to(f).parts[0] for f in _folders if file.is_relative_to(f))
    is_own = top != "rpgkit" and any(Path(s).stem.replace(".", "_") == top for s in starts)
    return file if is_own else None


def own_modules() -> Iterator[tuple[Path, Path]]:
    """Each file of the user's that was imported, and the path by which Python finds it."""
    for name, module in list(sys.modules.items()):
        if file := _own_file(getattr(module, "__dict__", {})):
            is_package = file.stem == "__init__"
            yield file, Path(*name.split("."), *["__init__"] * is_package).with_suffix(".py")


def at_its_line(error: BaseException) -> RpgkitError | None:
    """An error at the last line of the user's code that it went through, if there is one."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places = [(Path(error.filename), error.lineno)] if _folders else []
    else:
        places = list(_places(error))
    if not places or not places[-1][0].is_file():
        return None
    (file, number), here = places[-1], Path.cwd()
    code = b"".join(file.read_bytes().splitlines()[number - 1 : number]).decode(errors="replace")
    name = file.relative_to(here) if file.is_relative_to(here) else file
    place = f"{name}, {translate('line {number}', number=number)}"
    return within(place, Exception(f"{_problem(error)}\n    {code.strip()}"))


def _places(error: BaseException) -> Iterator[tuple[Path, int]]:
    for frame, number in walk_tb(error.__traceback__):
        if file := _own_file(frame.f_globals):
            yield file, number


def _problem(error: BaseException) -> Exception:
    if isinstance(error, RpgkitError):
        return error
    said = error.msg if isinstance(error, SyntaxError) else str(error)
    return Exception(": ".join(filter(None, [type(error).__name__, said])))
