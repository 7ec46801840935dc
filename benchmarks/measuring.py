"""Running a whole process and taking its measure."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from lexdb.memory import release_memory

LEXDB = Path(sys.executable).with_name("lexdb")


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float  # peak resident memory


def measure(*command: object) -> Cost:
    """A child's peak memory is never reported below its parent's, so the caller should hold little."""
    release_memory()
    Path("/proc/self/clear_refs").write_text("5")  # forget this process's own peak
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    assert process.stderr
    said = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed: {said}")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def report(measure: str, figure: float, least: float | None = None, most: float | None = None) -> None:
    """Print a figure, beside its target if it has one."""
    target = f"at least {least:g}" if least is not None else f"at most {most:g}" if most is not None else ""
    missed = (least is not None and figure < least) or (most is not None and figure > most)
    print(f"{measure:64} {figure:12,.2f}  {target}{'  MISSED' * missed}", flush=True)
