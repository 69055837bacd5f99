"""An exact fit of 100,000 points on Dask workers of one thread each, beside local threads."""

import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import geodesica

from .harness import best_of, duration, print_header, print_row

RUNS = 5


def transferred(dask_worker: Any) -> int:
    return int(dask_worker.transfer_outgoing_bytes_total)


def run(wanted: Callable[[str], bool]) -> None:
    from distributed import Client

    from geodesica.dask import Isomap, Scheduler

    warnings.simplefilter("ignore")
    rows = geodesica.sample("swiss-roll", 100_000)[0]
    jobs: list[tuple[str, float, int]] = []
    gather_all, load = Scheduler.result, Scheduler.load
    sizes: list[int] = []

    def timed(scheduler: Scheduler, futures: list[Any]) -> Any:
        began = time.perf_counter()
        found = gather_all(scheduler, futures)
        jobs.append((str(futures[0].key), time.perf_counter() - began, found.nbytes))
        return found

    def measured(scheduler: Scheduler, packed: bytes, seconds: float) -> None:
        sizes.append(len(packed))
        load(scheduler, packed, seconds)

    Scheduler.result, Scheduler.load = timed, measured  # type: ignore[method-assign, assignment]
    print_header("Setting", "Time", "On the client", "Passes", "Factor", "Sent by workers in a pass")
    local = best_of(partial(geodesica.Isomap(n_neighbors=10, n_jobs=2).fit, rows), budget=60, most=RUNS)
    print_row("2 local threads", duration(local.seconds), "", "", "", "")

    def fit(client: Client, workers: int) -> tuple[float, list[object]]:
        jobs.clear()
        before = sum(client.run(transferred).values())
        seconds = best_of(partial(Isomap(client=client, n_neighbors=10).fit, rows), most=1).seconds
        # Less the neighbours, and the points and the factor that one worker passes to the other.
        sent = sum(client.run(transferred).values()) - before - jobs[0][2] - (workers - 1) * sum(sizes[-2:])
        serial, passes = seconds - sum(job[1] for job in jobs), len(jobs) - 1
        share = f"{duration(serial)} ({serial / seconds:.0%})"
        return seconds, [share, passes, f"{sizes[-1] / 1e6:.0f} MB", f"{sent / passes / 1e6:.0f} MB"]

    for workers in (1, 2):
        if wanted(name := f"{workers} worker{'s' * (workers - 1)}"):
            with Client(
                n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
            ) as client:
                seconds, cells = min((fit(client, workers) for _ in range(RUNS)), key=lambda run: run[0])
            print_row(name, duration(seconds), *cells)
