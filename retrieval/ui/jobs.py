"""Long work on a thread of its own, which no click interrupts."""

import logging
import threading
import time
from collections.abc import Callable, Hashable

from retrieval.errors import PlateSearchError
from retrieval.progress import Progress
from retrieval.ui.view import View

Work = Callable[[Progress], object]

ABANDONED_SECONDS = 180  # a browser still asks once a minute for a tab that is hidden


class _CancelledError(Exception):
    """Raised in the work, from its next report."""


class Job:
    """The work stores its own result. A job that its visitor's page no longer asks about cancels itself."""

    def __init__(self, title: str, work: Work, view: View, key: Hashable = None) -> None:
        """`view` shows the result, and `key` tells this job from others of its title."""
        self.title, self.view, self.key = title, view, key
        self.step, self.done, self.total = "Starting", 0, 1
        self.problem: str | None = None
        self.has_ended = False  # as the page's run found it, so that all parts of the page agree
        self.is_awaited = False  # whether this run has asked for its result
        self.was_reported = False  # whether a run that asked for it found that it had ended
        self._is_cancelled, self._asked_at = False, time.monotonic()
        self._thread = threading.Thread(target=self._run, args=(work,), name="job", daemon=True)
        self._thread.start()

    def begin_run(self) -> None:
        self.was_reported |= self.has_ended and self.is_awaited
        self.is_awaited = False
        self.wait(0)

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)
        self.has_ended = not self.poll()

    def poll(self) -> bool:
        """Whether it is still running."""
        self._asked_at = time.monotonic()
        return self._thread.is_alive()

    def cancel(self) -> None:
        self._is_cancelled = True

    def _report(self, step: str, done: int, total: int) -> None:
        if self._is_cancelled or time.monotonic() - self._asked_at > ABANDONED_SECONDS:
            raise _CancelledError
        self.step, self.done, self.total = step, done, total

    def _run(self, work: Work) -> None:
        try:
            work(self._report)
        except _CancelledError:
            cause = "" if self._is_cancelled else ", because this page lost its connection to the server"
            self.problem = f"{self.title} was cancelled{cause}."
        except PlateSearchError as error:
            self.problem = str(error)
        except Exception:
            logging.getLogger(__name__).exception("%s failed", self.title)
            self.problem = f"{self.title} failed. The server's log has the cause."
