"""One run of a notebook, in one kernel. It serves both to check the notebook and to refresh it."""

import os
from collections import Counter, defaultdict
from copy import deepcopy
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import Any

import pytest
from nbformat.v4 import new_code_cell
from nbval import plugin as nbval

from rpgkit.checking.copies import old_copies
from rpgkit.checking.figures import Figure, corrected, figures_in
from rpgkit.checking.kernel import SECONDS_A_CELL, Kernel
from rpgkit.checking.outputs import differences, seen, side, tidy
from rpgkit.checking.stored import Stored
from rpgkit.errors import RpgkitError
from rpgkit.language import translate


class Verdict(Enum):
    RIGHT = auto()
    STALE = auto()
    UNSTEADY = auto()
    BROKEN = auto()
    SKIPPED = auto()


@dataclass(frozen=True)
class Finding:
    """What became of one code cell, or of one figure in prose. `now` is what this run gave."""

    position: int
    in_prose: bool
    verdict: Verdict
    place: str
    lines: list[str]
    now: object = None


def nbval_session() -> pytest.Session:
    """What nbval needs of pytest, with none of the author's settings, which could loosen it."""
    sessions = []

    class NoTests:
        @pytest.hookimpl(tryfirst=True)
        def pytest_cmdline_main(self, config: pytest.Config) -> int:
            sessions.append(pytest.Session.from_config(config))
            return 0

    options = ["--nbval", f"--nbval-cell-timeout={SECONDS_A_CELL}", "--noconftest", "-s"]
    options += ["-c", os.devnull, "--assert=plain"]
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTEST_ADDOPTS", raising=False)
        patch.delenv("PYTEST_PLUGINS", raising=False)
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        pytest.main(options, plugins=[nbval, NoTests()])
    return sessions[0]


class Run:
    """After `execute`, `findings` says what differs, and `fresh` is the notebook put right."""

    def __init__(self, stored: Stored, session: pytest.Session, prelude: str = "") -> None:
        self.stored, self.session, self.path = stored, session, stored.path
        self._prelude = prelude
        self.findings: list[Finding] = []
        self._file = nbval.IPyNbFile.from_parent(session, path=self.path.absolute())
        self._stored = stored.notebook.cells
        self.fresh = deepcopy(stored.notebook)
        self.fresh.metadata.pop("widgets", None)
        self._ran: list[tuple[int, Any, str]] = []

    def execute(self) -> None:
        if not any(c.cell_type == "code" or list(figures_in(c.source)) for c in self._stored):
            return
        kernel = self._file.kernel = Kernel(self.path.parent)
        try:
            if self._prelude:
                kernel.prepare(self._prelude)
            for position, cell in enumerate(self._stored):
                try:
                    if cell.cell_type == "code":
                        self._run_cell(position, self._item(position), kernel)
                    else:
                        self._read_prose(position, kernel)
                except RpgkitError as error:
                    # The cells below would only fail for want of this one.
                    self._note(position, Verdict.BROKEN, [str(error)])
                    break
            else:
                self._refuse_old_copies(kernel)
        finally:
            kernel.stop()
        # Only now, since a cell may update what an earlier one displayed.
        for count, (position, item, request) in enumerate(self._ran, 1):
            self._compare(position, item, kernel.page.outputs(request), count)
        self.findings.sort(key=lambda finding: finding.position)

    def _item(self, position: int) -> Any:
        """nbval's test of a cell. It would read the file again itself, and less kindly."""
        cell = self._stored[position]
        tags = cell.metadata.get("tags")
        tags = [str(tag) for tag in tags] if isinstance(tags, list) else []
        options = defaultdict(bool, check=True, skip="skip-execution" in tags)
        options.update(nbval.find_metadata_tags({"tags": tags}))
        options.update(nbval.find_comment_markers(cell.source))
        # With no stored output, nbval runs the cell without comparing anything.
        unrun = new_code_cell(cell.source)
        return nbval.IPyNbCell.from_parent(
            self._file, name=str(position), cell_num=position, cell=unrun, options=options
        )

    def _refuse_old_copies(self, kernel: Kernel) -> None:
        for copy in old_copies():
            if kernel.has_imported(copy.modules):
                why = translate(
                    "This ran an installed copy of {name}, which was edited since. "
                    "Run pip install -e {folder}",
                    name=copy.edited,
                    folder=copy.project,
                )
                place = os.path.relpath(self.path)
                self.findings.append(Finding(-1, False, Verdict.BROKEN, place, [why]))

    def _run_cell(self, position: int, item: Any, kernel: Kernel) -> None:
        if item.options["skip"]:
            self._note(
                position, Verdict.SKIPPED, [translate("This cell is skipped: it is not run.")]
            )
            cell = self.fresh.cells[position]
            cell.outputs = tidy(cell.outputs)
            return
        item.output_timeout = SECONDS_A_CELL
        try:
            item.runtest()
        except (nbval.NbCellError, RuntimeError) as error:
            raised = [o for o in item.test_outputs or [] if o.output_type == "error"]
            problem = f"{raised[0].ename}: {raised[0].evalue}" if raised else error
            raise RpgkitError("The cell failed. {problem}", problem=problem) from None
        self._ran.append((position, item, kernel.request))

    def _compare(self, position: int, item: Any, fresh: list[Any], count: int) -> None:
        self.fresh.cells[position].update(outputs=fresh, execution_count=count)
        for output in fresh:
            if output.output_type == "execute_result":
                output.execution_count = count
        stored = tidy(self._stored[position].outputs)
        if not item.options["check"]:
            ignored = translate("This cell is skipped: it is run, but its output is ignored.")
            self._note(position, Verdict.SKIPPED, [ignored])
        elif seen(stored) == seen(fresh):
            self._note(position, Verdict.RIGHT, [], now=seen(fresh))
        else:
            self._note(position, Verdict.STALE, differences(stored, fresh), now=seen(fresh))

    def _read_prose(self, position: int, kernel: Kernel) -> None:
        cell = self.fresh.cells[position]
        figures = list(figures_in(cell.source))
        if not figures:
            return
        values = kernel.evaluate([figure.expression or "" for figure in figures])
        texts = [self._judge(position, *pair) for pair in zip(figures, values, strict=True)]
        for figure, text in reversed(list(zip(figures, texts, strict=True))):
            cell.source = cell.source[: figure.start] + text + cell.source[figure.end :]

    def _judge(self, position: int, figure: Figure, value: Fraction | RpgkitError) -> str:
        """Note whether a figure is right, and give the text that should stand in its place."""
        text = figure.text
        try:
            if not figure.expression:
                raise RpgkitError('Write a figure as <span data-check="expression">12 %</span>.')
            if isinstance(value, RpgkitError):
                raise value
            right = corrected(text, value)
        except RpgkitError as error:
            self._note(position, Verdict.BROKEN, [str(error)], figure.expression or text)
            return text
        verdict = Verdict.RIGHT if right == text else Verdict.STALE
        lines = [side(True, text), side(False, right)]
        self._note(position, verdict, lines, figure.expression, now=right)
        return right

    def _note(
        self, position: int, verdict: Verdict, lines: list[str], code: str = "", now: object = None
    ) -> None:
        cell = self._stored[position]
        in_prose = cell.cell_type != "code"
        kinds = Counter(above.cell_type != "code" for above in self._stored[: position + 1])
        where = {
            "name": os.path.relpath(self.path),
            "number": kinds[in_prose],
            "code": " ".join(code.split())[:160] or cell.source.strip().split("\n")[-1][:80],
        }
        if in_prose:
            place = translate("{name}, text cell {number}: {code}", **where)
        else:
            place = translate("{name}, code cell {number}: {code}", **where)
        self.findings.append(Finding(position, in_prose, verdict, place, lines, now))
