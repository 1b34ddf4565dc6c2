"""The strings of a code cell, so that the cell itself stands once for every language."""

import ast
import json
import re
import textwrap
from collections.abc import Callable, Iterator

# Takes a string, and whether it reads as words. Gives the string that should stand in its place.
Reword = Callable[[str, bool], str]
_WORD = re.compile(r"(?<!\w)[^\W\d_]{2,}(?!\w)")
_LONGEST = 76


def reworded(code: str, reword: Reword, *, wrap: bool = True) -> str:
    """The code with other strings. An f-string is given whole, with its quotes.

    >>> reworded("Zone('Gate', side='north')", lambda text, words: "Porte" if words else text)
    'Zone("Porte", side=\\'north\\')'
    """
    try:
        tree = ast.parse(code)
    except SyntaxError:
        # IPython's own commands are not Python.
        return code
    # The parser counts columns in bytes.
    data = code.encode()
    lines = data.splitlines(keepends=True)
    pieces, done = [], 0
    for node in sorted(_strings(tree), key=lambda node: (node.lineno, node.col_offset)):
        start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
        end = sum(map(len, lines[: (node.end_lineno or 1) - 1])) + (node.end_col_offset or 0)
        if isinstance(node, ast.Constant):
            old = str(node.value)
            new = reword(old, _reads_as_words(old))
            literal = _literal(new, lines[node.lineno - 1].decode(), wrap)
        else:
            old = ast.unparse(node)
            fixed = [str(part.value) for part in node.values if isinstance(part, ast.Constant)]
            literal = new = reword(old, any(map(_reads_as_words, fixed)))
        if new != old:
            pieces += [data[done:start], literal.encode()]
            done = end
    return b"".join([*pieces, data[done:]]).decode()


def _strings(node: ast.AST) -> Iterator[ast.Constant | ast.JoinedStr]:
    if isinstance(node, ast.JoinedStr) or (
        isinstance(node, ast.Constant) and isinstance(node.value, str)
    ):
        yield node
    else:
        for child in ast.iter_child_nodes(node):
            yield from _strings(child)


def _reads_as_words(text: str) -> bool:
    """Unlike an id, a file's name or dice notation."""
    return bool(_WORD.search(text)) and (" " in text or text != text.lower())


def _literal(text: str, line: str, wrap: bool) -> str:
    if not wrap or len(text) <= _LONGEST:
        return json.dumps(text, ensure_ascii=False)
    parts = textwrap.wrap(
        text, _LONGEST, expand_tabs=False, replace_whitespace=False, drop_whitespace=False
    )
    indent = "\n" + " " * (len(line) - len(line.lstrip()))
    quoted = (f"{indent}    {json.dumps(part, ensure_ascii=False)}" for part in parts)
    return f"({''.join(quoted)}{indent})"
