"""Runs inside a notebook's kernel: the values of the expressions that its prose quotes."""

import json
import math
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from fractions import Fraction
from importlib import import_module
from io import StringIO
from numbers import Rational
from typing import Any


def evaluate(expressions: list[str]) -> str:
    """One answer for each expression, as JSON.

    A forked copy of the kernel does the work, so that an expression which plays a move or
    draws a card changes nothing for the cells below.
    """
    if not hasattr(os, "fork"):
        return _answers(expressions)
    # Nearly every figure needs sympy, which each copy would otherwise load again.
    import_module("sympy")
    reading, writing = os.pipe()
    if not (copy := os.fork()):
        try:
            with os.fdopen(writing, "w") as pipe:
                pipe.write(_answers(expressions))
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        answers = pipe.read()
    os.waitpid(copy, 0)
    return answers


def imported(paths: list[str]) -> int:
    """How many of these files the notebook has imported."""
    return sum(getattr(module, "__file__", "") in paths for module in list(sys.modules.values()))


def _answers(expressions: list[str]) -> str:
    names = import_module("IPython").get_ipython().user_ns
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        return json.dumps([_answer(expression, dict(names)) for expression in expressions])


def _answer(expression: str, names: dict[str, Any]) -> dict[str, Any]:
    try:
        value = eval(f"({expression}\n)", names)
    except (Exception, SystemExit) as error:
        return {"error": f"{type(error).__name__}: {error}"}
    number = _exact(value)
    if number is None:
        return {"instead": type(value).__name__}
    # Python refuses to write a very long integer in base 10.
    return {"ratio": [hex(part) for part in number.as_integer_ratio()]}


def _exact(value: Any) -> Fraction | None:
    if isinstance(value, bool | str | bytes):
        return None
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    try:
        number = float(value)
        simple = Fraction(number).limit_denominator(10**6)
    except (TypeError, ValueError, OverflowError):
        return None
    # The float 1 / 6 stands for a sixth.
    return simple if math.isclose(simple, number, rel_tol=1e-15) else Fraction(number)
