"""Work that usually takes an instant, and goes on behind the page when it does not."""

from collections.abc import Callable, Iterable
from contextvars import copy_context
from threading import Thread
from time import monotonic
from typing import Any

from rpgkit import host, pace
from rpgkit.chance.budget import watching

PATIENCE = 0.045
_GROWTH = 3


class _GiveUp(BaseException):
    """Not an Exception, so that no rule can catch it by mistake."""


class Job:
    """Calls `work` for its `result`. If that is slow, it goes on in a thread.

    With no threads, each `advance` tries again for longer. Work that is `sliced` returns True
    while there is more to do, and each call is then a slice. The time for which the jobs
    `before` it held up the page counts against its patience.
    """

    def __init__(
        self, work: Callable[[], Any], sliced: bool = False, before: Iterable["Job"] = ()
    ) -> None:
        self._work, self._sliced, self._context = work, sliced, copy_context()
        self._patience, self._started = PATIENCE, monotonic()
        self.result: Any = None
        self.error: Exception | None = None
        self.running, self.stopped, self._is_dropped = True, False, False
        if not sliced:
            self._try(PATIENCE - sum(job._held_up for job in before))
        self._held_up: float = self.seconds
        self._thread = (
            Thread(target=self._finish, daemon=True) if host.HAS_THREADS and self.running else None
        )
        if self._thread:
            self._thread.start()

    @property
    def seconds(self) -> float:
        return monotonic() - self._started

    def advance(self) -> None:
        if self.running and not self._thread:
            self._patience *= _GROWTH
            self._try(None if self._sliced else self._patience)

    def stop(self) -> None:
        self.stopped, self.running = self.stopped or self.running, False

    def drop(self) -> None:
        """Stop, without finishing the slice: nobody will go on with this work."""
        self._is_dropped = True
        self.stop()

    def wait(self) -> None:
        while self.running:
            self._thread.join() if self._thread else self.advance()

    def _finish(self) -> None:
        pace.run_behind(self._give_up_if_dropped)
        while self.running:
            self._try(None)

    def _give_up_if_dropped(self) -> None:
        if self._is_dropped:
            raise _GiveUp

    def _try(self, seconds: float | None) -> None:
        deadline = None if seconds is None else monotonic() + seconds

        def watch(_: int) -> None:
            pace.give_way()
            if self.stopped or (deadline is not None and monotonic() > deadline):
                raise _GiveUp

        def watched() -> Any:
            with watching(watch):
                return self._work()

        try:
            self.result = self._context.run(watched)
        except _GiveUp:
            return
        except Exception as error:
            self.error = error
        self.running = self.running and self._sliced and bool(self.result) and not self.error
