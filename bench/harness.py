"""Timing, peak memory and agreement."""

import multiprocessing
import re
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .inputs import Array

T = TypeVar("T")

COMMAND = Path("target/release/geodesica").resolve()


@dataclass
class Run:
    seconds: float
    megabytes: float
    result: Any


def megabytes(field: str) -> float:
    found = re.findall(rf"{field}:\s*(\d+) kB", Path("/proc/self/status").read_text())
    return int(found[0]) * 1024 / 1e6


def best_of(work: Callable[[], Any], budget: float = 3.0, most: int = 30) -> Run:
    """The fastest of as many runs as start within `budget` seconds, and what the first added to memory."""
    Path("/proc/self/clear_refs").write_text("5")
    before, began = megabytes("VmRSS"), time.perf_counter()
    result = work()
    run = Run(time.perf_counter() - began, megabytes("VmHWM") - before, result)
    for _ in range(most - 1):
        start = time.perf_counter()
        if start - began > budget:
            break
        work()
        run.seconds = min(run.seconds, time.perf_counter() - start)
    return run


def command_peak(arguments: list[str], folder: Path) -> Run:
    """One run of the command, with its peak memory by GNU time."""
    began = time.perf_counter()
    done = subprocess.run(
        ["/usr/bin/time", "--format=%M", COMMAND, *arguments], cwd=folder, check=True, capture_output=True
    )
    return Run(time.perf_counter() - began, int(done.stderr.split()[-1]) * 1024 / 1e6, None)


def alone(measure: Callable[..., T], *arguments: Any) -> T:
    """Measures in a fresh process, so that no contender inherits another's threads or memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, *arguments).result()


def disagreement(ours: Array, theirs: Array) -> float:
    """The largest difference in a coordinate, relative to its axis's root mean square. Signs are free."""
    signs = np.sign((ours * theirs).sum(axis=0))
    return float(np.abs((ours * signs - theirs) / theirs.std(axis=0)).max())


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def ratio(theirs: float, ours: float) -> str:
    return f"{theirs / ours:.{1 if theirs < 10 * ours else 0}f}×"


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
