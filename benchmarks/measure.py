"""The time and memory of one whole command, start-up included."""

import os
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import median

import psutil

SAMPLE_SECONDS = 0.25


@dataclass
class Case:
    name: str
    command: str  # for the shell; only one that starts with `exec` has its serial share measured
    items: int
    prepare: Callable[[], object] = lambda: None  # before each run, and not timed
    seconds: list[float] = field(default_factory=list)
    cpu_seconds: list[float] = field(default_factory=list)
    serial_shares: list[float] = field(default_factory=list)  # of CPU time, spent in the first process
    peak_bytes: int = 0

    @property
    def median_seconds(self) -> float:
        return median(self.seconds)

    @property
    def rate(self) -> float:
        return self.items / self.median_seconds

    def run(self) -> None:
        self.prepare()
        started = time.perf_counter()
        process = psutil.Popen(self.command, shell=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        finished = threading.Event()
        threading.Thread(target=self._watch_memory, args=(process, finished), daemon=True).start()
        messages = process.stderr.read()
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)  # until it is reaped, Linux keeps its times
        self.seconds.append(time.perf_counter() - started)
        finished.set()
        user, system, *children = process.cpu_times()[:4]
        self.cpu_seconds.append(user + system + sum(children))
        if self.command.startswith("exec "):
            self.serial_shares.append((user + system) / self.cpu_seconds[-1])
        process.communicate()
        if process.returncode:
            raise SystemExit(f"{self.name} failed:\n{messages}")

    def _watch_memory(self, root: psutil.Process, finished: threading.Event) -> None:
        """Adds up every process's memory. Where the system gives PSS, pages that workers share count once."""
        while not finished.wait(SAMPLE_SECONDS):
            with suppress(psutil.Error):
                uses = [process.memory_full_info() for process in (root, *root.children(recursive=True))]
                self.peak_bytes = max(self.peak_bytes, sum(getattr(use, "pss", use.rss) for use in uses))
