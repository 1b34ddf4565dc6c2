"""No package of rpgkit uses the private names of another. Each game is a package of its own."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent / "rpgkit"
NAMED_TUPLES = {"_replace", "_fields", "_asdict", "_make", "_field_defaults"}
BY_NAME = {"getattr", "hasattr", "setattr", "delattr", "attrgetter", "methodcaller"}


def is_private(name):
    """The hooks of Python, Enum and IPython end as they begin, with an underscore."""
    return name.startswith("_") and not name.endswith("_") and name not in NAMED_TUPLES


def package_of(module):
    parts = module.split(".")
    return ".".join(parts[: 3 if parts[1:2] == ["systems"] else 2])


def is_own(node):
    return isinstance(node, ast.Name) and node.id in ("self", "cls")


def bound_in(body):
    """The names that the statements of a module or a class define."""
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in getattr(node, "targets", None) or [node.target]:
                yield from (n.id for n in ast.walk(target) if isinstance(n, ast.Name))


def members(kind):
    own = (n for n in ast.walk(kind) if isinstance(n, ast.Attribute) and is_own(n.value))
    return {*bound_in(kind.body), *(n.attr for n in own if isinstance(n.ctx, ast.Store))}


def named_in(tree):
    """Each attribute that is named, with what it is asked of."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            yield node.attr, node.value
        elif isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in BY_NAME:
            texts = [a.value for a in node.args[:2] if isinstance(a, ast.Constant)]
            yield from ((text, node.args[0]) for text in texts if isinstance(text, str))


class Sources:
    def __init__(self, sources):
        self.trees = {module: ast.parse(source) for module, source in sources.items()}
        self.imports, self.classes = defaultdict(dict), {}
        self.members, self.globals = defaultdict(set), defaultdict(set)
        for module, tree in self.trees.items():
            self.globals[package_of(module)].update(bound_in(tree.body))
            for node in ast.walk(tree):
                if isinstance(node, ast.ImportFrom):
                    for alias in node.names:
                        self.imports[module][alias.asname or alias.name] = node.module, alias.name
                elif isinstance(node, ast.ClassDef):
                    self.classes[module, node.name] = node
                    self.members[package_of(module)] |= members(node)

    def ancestors(self, module, kind):
        for base in kind.bases:
            *within, name = ast.unparse(base).split("[")[0].split(".")
            home = ".".join(self.imports[module].get(within[0], ())) if within else module
            while (home, name) not in self.classes and name in self.imports[home]:
                home, name = self.imports[home][name]
            if (found := self.classes.get((home, name))) and found is not kind:
                yield home, found
                yield from self.ancestors(home, found)

    def reaches_of(self, module):
        own, tree = package_of(module), self.trees[module]
        for home, name in self.imports[module].values():
            if home.startswith("rpgkit") and package_of(home) != own:
                yield from (name, *home.split("."))
        for kind in (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)):
            used = members(kind) | {name for name, of in named_in(kind) if is_own(of)}
            for home, ancestor in self.ancestors(module, kind):
                if package_of(home) != own:
                    yield from used & members(ancestor)
        # With no types at hand, a member is taken to be ours if one of our classes has it.
        defined = set().union(*self.members.values(), *self.globals.values())
        for name, of in named_in(tree):
            imported = ".".join(self.imports[module].get(getattr(of, "id", None), ()))
            if imported in self.trees:
                yield from [name] * (package_of(imported) != own)
            elif not is_own(of) and name in defined and name not in self.members[own]:
                yield name

    def reaches(self):
        found = {(module, name) for module in self.trees for name in self.reaches_of(module)}
        return sorted((module, name) for module, name in found if is_private(name))


def test_no_package_uses_the_private_names_of_another():
    sources = {
        ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        ): path.read_text(encoding="utf-8")
        for path in ROOT.rglob("*.py")
    }
    assert "rpgkit.chance" in sources
    assert Sources(sources).reaches() == []


BOXES = """
_SIZE = 3
class Box:
    def __init__(self):
        self._lid = None
    def _open(self): ...
"""
IMPORTS = "from rpgkit.systems.one import Box, boxes\n"


def reaches_from(module, source):
    return Sources(
        {
            "rpgkit.systems.one": "from rpgkit.systems.one.boxes import Box",
            "rpgkit.systems.one.boxes": BOXES,
            module: IMPORTS + source,
        }
    ).reaches()


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("Box()._lid", "_lid"),
        ("Box()._lid = 1", "_lid"),
        ("_lid = Box()._lid", "_lid"),
        ("boxes._SIZE", "_SIZE"),
        ("from rpgkit.systems.one.boxes import _SIZE as size", "_SIZE"),
        ("getattr(Box(), '_open', None)", "_open"),
        ("class Crate(Box):\n def _open(self): ...", "_open"),
        ("class Crate(boxes.Box):\n def lid(self): return self._lid", "_lid"),
        ("class Crate(Box): ...\nclass Chest(Crate):\n _lid = 1", "_lid"),
    ],
)
def test_each_way_to_reach_is_caught_from_outside_and_allowed_within(source, name):
    for outsider in ("rpgkit.systems.two", "rpgkit.play.table.game"):
        assert reaches_from(outsider, source) == [(outsider, name)]
    assert reaches_from("rpgkit.systems.one.crates", source) == []


def test_a_namesake_of_ones_own_is_no_reach():
    source = "class Jar:\n def _open(self, other): other._open()._replace()"
    assert reaches_from("rpgkit.play.table.game", source) == []
