"""Wall time, CPU time and peak memory of a whole command."""

import os
import resource
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_gb: float

    def __str__(self):
        return f"{self.seconds:7.2f} s  {self.cpu_seconds:7.2f} s CPU  {self.peak_gb:5.2f} GB"


def environment(home):
    """Ours, but with that data home and its own Dagster instance."""
    kept = {name: value for name, value in os.environ.items() if name != "DAGSTER_HOME"}
    return kept | {"LEAD_ASSETS_HOME": str(home)}


def measure(*command, home=None):
    """Memory is the highest sum over the command's processes, sampled twenty times a second."""
    cpu_before, start, peak = _children_cpu(), time.perf_counter(), 0
    env = environment(home) if home else None
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(list(map(str, command)), env=env, stdout=log, stderr=log)
        while True:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=0.05)
                break
        seconds = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            raise SystemExit(f"{log.read()[-3000:]}\n{command} exited {process.returncode}")
    return Cost(seconds, _children_cpu() - cpu_before, peak / 1e9)


def _children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
