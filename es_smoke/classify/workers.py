"""Extraction on several cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial

import msgspec

from es_smoke.errors import EsSmokeError
from es_smoke.extract import Extractor, Mentioning
from es_smoke.extract.statement import Statement

MOST_WORKERS_BY_DEFAULT = 4  # one process reads and writes, and cannot keep more than this busy

Pending = Callable[[], list[list[Statement]]]

_decode = msgspec.msgpack.Decoder(list[list[Statement]]).decode  # several times faster than pickle
_extractor: Extractor


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_WORKERS_BY_DEFAULT)


@contextmanager
def extraction(extractor: Extractor, workers: int) -> Iterator[Callable[[list[Mentioning]], Pending]]:
    """A function that starts on a batch of notes, and returns one that waits for their statements."""
    if workers == 1:
        yield lambda notes: extractor.statements_in_each(notes).copy
        return
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(extractor,))
    try:
        yield lambda notes: partial(_collect, pool.submit(_extract, notes))
    except BrokenExecutor:
        raise EsSmokeError(
            "A worker process died, so the run is incomplete. Run it again, or with fewer workers."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(extractor: Extractor) -> None:
    global _extractor
    _extractor = extractor
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and ends the run
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _extract(notes: list[Mentioning]) -> bytes:
    return msgspec.msgpack.encode(_extractor.statements_in_each(notes))


def _collect(extracted: Future[bytes]) -> list[list[Statement]]:
    return _decode(extracted.result())
