"""nbval's kernel, made to follow the page, to notice its own death and to evaluate figures."""

import json
import os
import subprocess
from ast import literal_eval
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from queue import Empty
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

from nbval.kernel import CURRENT_ENV_KERNEL_NAME, RunningKernel, start_new_kernel

from rpgkit.checking import values
from rpgkit.checking.outputs import Page
from rpgkit.errors import RpgkitError

SECONDS_A_CELL = 600
_OPTIONS = [
    "--HistoryManager.hist_file=:memory:",
    # What other programs write arrives in no fixed order. Plain nbval leaves it out too.
    "--IPKernelApp.capture_fd_output=False",
]
_ENVIRONMENT = {
    # A check then plays in no reader's file.
    "RPGKIT_CHECKING": "1",
    # A set then prints in the same order on every run.
    "PYTHONHASHSEED": "0",
}
_UNKNOWN_TO_NBVAL = ("clear_output", "update_display_data")


class Kernel(RunningKernel):  # type: ignore[misc]
    def __init__(self, folder: Path) -> None:
        self.page = Page()
        self.request = ""
        # The kernel is killed, so it cannot clear away its copies of the reader's games.
        self._scratch = TemporaryDirectory(prefix="rpgkit-", ignore_cleanup_errors=True)
        try:
            self.km, self.kc = start_new_kernel(
                startup_timeout=SECONDS_A_CELL,
                kernel_name=CURRENT_ENV_KERNEL_NAME,
                extra_arguments=_OPTIONS,
                cwd=str(folder),
                env=os.environ | _ENVIRONMENT | {"TMPDIR": self._scratch.name},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        except RuntimeError as error:
            raise RpgkitError("The kernel did not start: {problem}", problem=error) from None

    def stop(self) -> None:
        with self._scratch:
            super().stop()

    def execute_cell_input(self, cell_input: str, allow_stdin: bool = False) -> str:
        # nbval keeps no history, without which IPython ignores a final semicolon.
        self.request = self.kc.execute(cell_input, allow_stdin=allow_stdin, stop_on_error=False)
        return self.request

    def get_message(self, stream: str, timeout: float = SECONDS_A_CELL) -> Any:
        channel = self.kc.iopub_channel if stream == "iopub" else self.kc.shell_channel
        deadline = monotonic() + timeout
        while monotonic() < deadline:
            with suppress(Empty):
                message = channel.get_msg(timeout=0.5)
                self.page.follow(message)
                if message["msg_type"] not in _UNKNOWN_TO_NBVAL:
                    return message
            if not self.is_alive():
                raise RpgkitError("The kernel died here.")
        raise RpgkitError("This took more than {seconds} seconds.", seconds=round(timeout))

    def prepare(self, code: str) -> None:
        """Run some code before the page, which sees none of its names."""
        reply = self._reply(self.kc.execute(f"exec({code!r}, {{}})", silent=True))
        if reply["status"] != "ok":
            problem = f"{reply.get('ename')}: {reply.get('evalue')}"
            raise RpgkitError("The kernel did not start: {problem}", problem=problem)

    def _reply(self, request: str) -> Any:
        while (reply := self.get_message("shell"))["parent_header"].get("msg_id") != request:
            pass
        return reply["content"]

    def evaluate(self, expressions: list[str]) -> list[Fraction | RpgkitError]:
        """The value of each expression at this point of the notebook, or why it has none."""
        call = f"__import__('importlib').import_module({values.__name__!r}).evaluate({expressions})"
        request = self.kc.execute("", silent=True, user_expressions={"answers": call})
        result = self._reply(request)["user_expressions"]["answers"]
        if result["status"] != "ok":
            return [_value({"error": f"{result['ename']}: {result['evalue']}"})] * len(expressions)
        if not (answers := literal_eval(result["data"]["text/plain"])):
            raise RpgkitError("The kernel died here.")
        return [_value(answer) for answer in json.loads(answers)]

    def has_imported(self, paths: list[str]) -> bool:
        call = f"__import__('importlib').import_module({values.__name__!r}).imported({paths})"
        [count] = self.evaluate([call])
        return count != 0


def _value(answer: dict[str, Any]) -> Fraction | RpgkitError:
    if "ratio" in answer:
        above, below = answer["ratio"]
        return Fraction(int(above, 16), int(below, 16))
    if "instead" in answer:
        return RpgkitError("This gives a {kind}, and a number is needed.", kind=answer["instead"])
    return RpgkitError("The expression failed. {problem}", problem=answer["error"])
