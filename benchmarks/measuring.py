"""Time and memory of a command with every process that it starts."""

import subprocess
import sys
import sysconfig
import threading
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import psutil

FUNCSEM = str(Path(sysconfig.get_path("scripts")) / "funcsem")
_SAMPLING_SECONDS = 0.05


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: int  # the peak of the processes' summed resident memory


class Watched:
    """A running command. `lap` gives its cost since the last lap."""

    def __init__(self, command, **options):
        self._started, self._spent, self._cpu, self._peak = perf_counter(), 0.0, 0.0, 0
        self.process = psutil.Popen([str(part) for part in command], text=True, **options)
        threading.Thread(target=self._watch, daemon=True).start()

    def _sample(self):
        # A process that ends during a sample spoils it, and the next one counts instead.
        with suppress(psutil.Error):
            tree = [self.process, *self.process.children(recursive=True)]
            self._peak = max(self._peak, sum(each.memory_info().rss for each in tree))
            self._cpu = max(self._cpu, sum(sum(each.cpu_times()[:4]) for each in tree))

    def _watch(self):
        while self.process.returncode is None:
            self._sample()
            threading.Event().wait(_SAMPLING_SECONDS)

    def lap(self):
        self._sample()
        now = perf_counter()
        cost = Cost(now - self._started, self._cpu - self._spent, self._peak // 10**6)
        self._started, self._spent, self._peak = now, self._cpu, 0
        return cost


def measure(command, **options):
    """The cost of a whole command, and its output. A failure ends the benchmark."""
    watched = Watched(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
    printed, complaints = watched.process.communicate()
    if watched.process.returncode:
        sys.exit(f"{command} failed:\n{complaints}")
    return watched.lap(), printed
