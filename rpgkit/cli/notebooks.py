"""`rpgkit check`: strict nbval over notebooks, with failures that an author can read."""

import os
from collections.abc import Iterable
from contextlib import redirect_stdout
from difflib import unified_diff
from io import StringIO
from pathlib import Path
from typing import Any

import nbformat
import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbval.kernel import CURRENT_ENV_KERNEL_NAME, NbvalKernelspecManager
from nbval.plugin import coalesce_streams

from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play import files
from rpgkit.views.text import harmless

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_SKIPPED_FOLDERS = {"_build", "node_modules", "site-packages"}
_MOST_LINES = 12
_SECONDS_A_CELL = 600


def find(paths: Iterable[Path]) -> list[Path]:
    found: list[Path] = []
    for path in paths:
        if not path.exists():
            raise RpgkitError("{name} does not exist.", name=path)
        inside = sorted(path.rglob("*.ipynb")) if path.is_dir() else []
        found += [file for file in inside if not _is_hidden(file.relative_to(path))]
        found += [path] * path.is_file()
    if not found:
        raise RpgkitError("There is no notebook here to check.")
    for path in found:
        _read(path)
    return list(dict.fromkeys(found))


def check(paths: list[Path]) -> bool:
    findings = _Findings()
    # The author's own pytest settings are about their tests, and could loosen this check.
    options = ["--nbval", "--nbval-current-env", "--noconftest", "-p", "no:cacheprovider"]
    options += ["-c", os.devnull, "--rootdir", str(Path.cwd()), "--assert=plain"]
    with redirect_stdout(StringIO()) as log:
        status = pytest.main([*options, *map(str, paths)], plugins=[findings])
    for failure in findings.failures:
        print(harmless(failure), end="\n\n")
    broken = status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
    if broken and not findings.failures:
        print(harmless(log.getvalue()))
    counts = {"passed": findings.passed, "failed": len(findings.failures)}
    print(translate("Cells: {passed} passed, {failed} failed", **counts))
    if findings.failures:
        print(translate("If the new figures are right, run rpgkit check --refresh."))
    return not broken and not findings.failures


def refresh(paths: list[Path]) -> None:
    for path in paths:
        notebook = _read(path)
        client = NotebookClient(
            notebook,
            timeout=_SECONDS_A_CELL,
            kernel_name=CURRENT_ENV_KERNEL_NAME,
            resources={"metadata": {"path": str(path.parent)}},
            record_timing=False,
            store_widget_state=False,
            extra_arguments=["--log-level=ERROR"],
        )
        client.km = client.create_kernel_manager()
        client.km.kernel_spec_manager = NbvalKernelspecManager()
        metadata = {key: value for key, value in notebook.metadata.items() if key != "widgets"}
        with files.about(path):
            try:
                client.execute()
            except CellExecutionError as error:
                raise RpgkitError(
                    "a cell failed, so nothing was stored. {problem}",
                    problem=f"{error.ename}: {error.evalue}",
                ) from None
            notebook.metadata = nbformat.from_dict(metadata)
            for cell in notebook.cells:
                if cell.cell_type == "code":
                    cell.outputs = coalesce_streams(cell.outputs)
                    # With no kernel, a stored widget would show as "model not found".
                    for output in cell.outputs:
                        output.get("data", {}).pop(_WIDGET_VIEW, None)
            files.write_whole(path, (nbformat.writes(notebook) + "\n").encode())
        print(harmless(translate("Wrote {name}.", name=path)))


class _Findings:
    """A pytest plugin that says, for each failed cell, which lines of its output changed."""

    def __init__(self) -> None:
        self.passed = 0
        self.failures: list[str] = []
        self._stopped: set[Path] = set()

    def pytest_runtest_makereport(self, item: Any, call: pytest.CallInfo[None]) -> None:
        if call.when != "call" or item.path in self._stopped:
            return
        if call.excinfo and call.excinfo.errisinstance(pytest.skip.Exception):
            return
        # nbval passes a cell that was never run, though nothing stored vouches for it.
        unrun = item.cell.execution_count is None and item.test_outputs
        if not call.excinfo and not unrun:
            self.passed += 1
            return
        outputs = item.test_outputs or []
        errors = [f"{o.ename}: {o.evalue}" for o in outputs if o.output_type == "error"]
        if errors:
            # The cells below would only fail for want of this one.
            self._stopped.add(item.path)
        place = translate(
            "{name}, code cell {number}: {code}",
            name=os.path.relpath(item.path),
            number=item.cell_num + 1,
            code=item.cell.source.strip().split("\n")[-1][:80],
        )
        lines = errors or _differences(item.cell.outputs, outputs) or [str(call.excinfo)[:200]]
        self.failures.append("\n  ".join([place, *lines[:_MOST_LINES]]))


def _differences(stored: list[Any], fresh: list[Any]) -> list[str]:
    """The changed lines of the plain text or, if that is the same, of the other formats."""
    signs = {"-": translate("stored"), "+": translate("now")}
    width = max(map(len, signs.values()))
    for plain_only in (True, False):
        lines = unified_diff(_lines(stored, plain_only), _lines(fresh, plain_only), n=0)
        changed = [line for line in list(lines)[2:] if line[0] in signs]
        if changed:
            return [f"{signs[line[0]]:{width}} | {line[1:160]}" for line in changed]
    return []


def _lines(outputs: list[Any], plain_only: bool) -> list[str]:
    texts = []
    for output in coalesce_streams(outputs):
        data = output.get("data", {"text/plain": output.get("text", output.get("evalue", ""))})
        kinds = [k for k in sorted(data) if k != _WIDGET_VIEW and (k == "text/plain") == plain_only]
        texts += [str(data[kind]) for kind in kinds]
    text = "\n".join(texts)
    return (text if plain_only else text.replace(">", ">\n").replace("<", "\n<")).splitlines()


def _read(path: Path) -> Any:
    with files.about(path):
        try:
            return nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)
        except (ValueError, AttributeError, nbformat.ValidationError):
            raise RpgkitError("this is not a notebook.") from None


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part in _SKIPPED_FOLDERS for part in path.parts)
