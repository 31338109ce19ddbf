"""Carrying the progress of workers to the bar, through a file with one count for each block."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import numpy as np

from lectures_lib.simulation.progress import Advance, unwatched

_INTERVAL = 0.1  # seconds between two readings


class Relay:
    """What a worker needs to report its steps. With no file, reports go nowhere."""

    def __init__(self, path: str | None) -> None:
        self._path = path

    def reporter(self, block: int) -> Advance:
        """The `advance` of one block. A worker on another machine cannot reach the file."""
        if self._path is None or not os.access(self._path, os.W_OK):
            return unwatched
        counts = np.asarray(np.memmap(self._path, np.int64, "r+"))

        def advance(steps: int) -> None:
            counts[block] += steps

        return advance

    def finish(self, block: int, steps: int) -> None:
        """Count all the steps of a block that has ended, whatever its worker has reported."""
        if self._path is not None:
            np.memmap(self._path, np.int64, "r+")[block] = steps


@contextmanager
def relay_to(advance: Advance, blocks: int) -> Iterator[Relay]:
    """Pass what is reported on to `advance`, from a thread, while the caller waits for workers."""
    if advance is unwatched:
        yield Relay(None)
        return
    ended = threading.Event()

    def watch() -> None:
        passed = 0
        while not ended.wait(_INTERVAL):
            new = max(int(np.fromfile(path, np.int64).sum()) - passed, 0)
            advance(new)  # even if 0: the bar may be due
            passed += new

    # Windows refuses to delete a file that an interrupted worker still has open.
    with TemporaryDirectory(prefix="lectures-", ignore_cleanup_errors=True) as folder:
        path = os.path.join(folder, "steps")
        np.zeros(blocks, np.int64).tofile(path)
        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield Relay(path)
        finally:
            ended.set()
            watcher.join()
