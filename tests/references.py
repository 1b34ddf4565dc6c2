"""Which rules some tests run, found by following their imports to the rules themselves."""

import ast
from collections import defaultdict

from rpgkit.rules import Rule


def rules_run_by(sources):
    """Those that a test, or anything that it names, calls, hands to a call or loops over."""
    definitions, waiting = defaultdict(list), []
    for tree in map(ast.parse, sources):
        imported = imports_of(tree)
        for node in tree.body:
            for name in names_defined(node):
                definitions[name].append((node, imported))
                waiting += [name] * name.startswith("test_")
    found = set()
    while waiting:
        for definition, imported in definitions.pop(waiting.pop(), ()):
            for node in ast.walk(definition):
                # An argument may name a fixture.
                waiting += filter(None, (getattr(node, field, "") for field in ("id", "arg")))
                if isinstance(node, ast.Call):
                    used = node.func, getattr(node.func, "value", None), *node.args
                    found.update(rules_among(used, imported))
                elif isinstance(node, ast.For):
                    found.update(rules_among([node.iter], imported))
    return found


def imports_of(tree):
    return {
        alias.asname or alias.name: (node.module, alias.name)
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("rpgkit.systems")
        for alias in node.names
    }


def names_defined(node):
    if isinstance(node, ast.Assign):
        return [n.id for target in node.targets for n in ast.walk(target) if type(n) is ast.Name]
    return [node.name] if isinstance(node, ast.FunctionDef | ast.ClassDef) else []


def rules_among(nodes, imported):
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        waiting += getattr(node, "elts", ())  # The rows of a parametrised test.
        if isinstance(value := value_of(node, imported), Rule):
            yield value


def value_of(node, imported):
    if isinstance(node, ast.Attribute):
        return getattr(value_of(node.value, imported), node.attr, None)
    if isinstance(node, ast.Name) and node.id in imported:
        module, name = imported[node.id]
        return getattr(__import__(module, fromlist=[name]), name)
    return None
