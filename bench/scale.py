"""Large inputs, exact and quick. All of it takes half an hour, so it runs only when it is named."""

import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import procrustes
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA

import geodesica
from geodesica import Isomap

from . import inputs
from .harness import Run, alone, best_of, command_peak, disagreement, duration, print_header, print_row

# Exact results that later cases are compared with, also in a later run.
KEPT = Path("target/bench")


def fitted(rows: Any, **params: Any) -> Run:
    warnings.simplefilter("ignore")
    run = best_of(partial(Isomap(n_neighbors=10).set_params(**params).fit, rows), most=1)
    return Run(run.seconds, run.megabytes + rows.nbytes / 1e6, run.result)


def against_dijkstra(isomap: Isomap) -> str:
    rows = np.random.default_rng(0).choice(len(isomap.embedding_), 100, replace=False)
    expected = dijkstra(isomap.graph_, indices=rows)
    found = isomap.set_params(memory_limit=None).geodesic_distances(rows)
    return f"100 rows within {np.abs(found - expected).max() / expected.max():.0e} of Dijkstra's"


def exact(make: Callable[[], Any], **params: Any) -> Run:
    run = fitted(make(), **params)
    return Run(run.seconds, run.megabytes, against_dijkstra(run.result))


def roll(rows: int) -> Any:
    return geodesica.sample("swiss-roll", rows)[0]


def cells() -> Any:
    return PCA(50, random_state=0).fit_transform(inputs.fashion_bytes("train")[:50_000].astype(np.float64))


def quick_roll(rows: int, **params: Any) -> Run:
    points, truth = geodesica.sample("swiss-roll", rows)
    run = fitted(points, **params)
    return Run(
        run.seconds,
        run.megabytes,
        f"disparity from the truth {procrustes(truth, run.result.embedding_)[2]:.0e}",
    )


def fashion(memory: str) -> Run:
    with tempfile.TemporaryDirectory() as name:
        np.save((folder := Path(name)) / "in.npy", inputs.fashion_bytes("train"))
        run = command_peak(
            f"embed in.npy -k 10 --memory {memory} -q -o out.npy --save-model model".split(), folder
        )
        run.result, found = against_dijkstra(Isomap.load(folder / "model")), np.load(folder / "out.npy")
    if memory == "2.5GB":
        KEPT.mkdir(exist_ok=True)
        np.save(KEPT / "fashion.npy", found)
    else:
        run.result += f"; within {disagreement(found, np.load(KEPT / 'fashion.npy')):.0e} of the above"
    return run


def quick_fashion(**params: Any) -> Run:
    run = fitted(inputs.fashion_bytes("train"), **params)
    found = f"disparity from exact {procrustes(np.load(KEPT / 'fashion.npy'), run.result.embedding_)[2]:.2g}"
    recall = run.result.approximations_.get("recall")
    return Run(run.seconds, run.megabytes, found + (f"; recall {recall:.3f}" if recall else ""))


def quick_digits(method: str) -> Run:
    expected, runs = fitted(rows := load_digits().data).result.embedding_, []
    for seed in range(9):
        runs.append(fitted(rows, landmarks=200, landmark_method=method, random_state=seed))
    median = np.median([procrustes(expected, run.result.embedding_)[2] for run in runs])
    return Run(runs[0].seconds, runs[0].megabytes, f"median disparity from exact {median:.1g}")


CASES: dict[str, Callable[[], Run]] = {
    **{
        f"exact: roll of {rows:,}": partial(exact, partial(roll, rows))
        for rows in (10_000, 100_000, 1_000_000)
    },
    **{
        f"exact: Fashion-MNIST 60,000, `--memory {size}`": partial(fashion, size) for size in ("2.5GB", "1GB")
    },
    "exact: 50,000 of them on 50 axes, k = 15, 2 GB": partial(
        exact, cells, n_neighbors=15, memory_limit="2GB"
    ),
    **{
        f"quick: roll of {rows:,}; 200 landmarks": partial(quick_roll, rows, landmarks=200)
        for rows in (10**5, 10**6, 10**7)
    },
    "quick: roll of 1,000,000; 2,000 centres": partial(quick_roll, 10**6, centers=2000),
    "quick: Fashion-MNIST 60,000; 500 landmarks, approximate neighbours": partial(
        quick_fashion, landmarks=500, neighbors_algorithm="approximate"
    ),
    "quick: Fashion-MNIST 60,000; 1,000 centres": partial(quick_fashion, centers=1000),
    **{
        f"quick: digits; 200 landmarks, {how}": partial(quick_digits, how)
        for how in ("random", "maxmin", "kmeans")
    },
}


def run(wanted: Callable[[str], bool]) -> None:
    print_header("Fit", "Time", "Peak memory", "Accuracy")
    for case in filter(wanted, CASES):
        found = alone(CASES[case])
        print_row(case, duration(found.seconds), f"{found.megabytes:.0f} MB", found.result)
