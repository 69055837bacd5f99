"""Inputs and settings far from the headline ones, through Python and the command, beside the peers."""

import subprocess
import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn import manifold

import geodesica

from . import inputs
from .fit import MOST_FOR_PEERS, command, tapkee
from .harness import COMMAND, Run, alone, best_of, duration, print_header, print_row, ratio

RANDOM = partial(np.random.default_rng, 1)


def gaussian(rows: int, columns: int) -> Any:
    return RANDOM().standard_normal((rows, columns))


def clusters() -> Any:
    tight = gaussian(4980, 10) * 1e-3 + RANDOM().random((10, 10)).repeat(498, axis=0)
    return np.vstack([tight, gaussian(20, 10) * 1e3])


CASES: dict[str, tuple[Callable[[], Any], dict[str, Any]]] = {
    "pendigits, 10,992 × 16": (partial(inputs.stored, "pendigits.npy"), {}),
    "letter, 20,000 × 16": (partial(inputs.stored, "letter.npy"), {}),
    "COIL-20, 1,440 × 1,024": (partial(inputs.stored, "coil20.npy"), {}),
    "mammoth, 50,000": (partial(inputs.stored, "mammoth_50k.npy"), {}),
    "500 × 1 strip, 5,000": (lambda: RANDOM().random((5000, 2)) * [500, 1], {}),
    "tight clusters and far outliers, 5,000 × 10": (clusters, {}),
    "Gaussian, 2,000 × 20": (partial(gaussian, 2000, 20), {}),
    "Gaussian, 2,000 × 1,000": (partial(gaussian, 2000, 1000), {}),
    "Gaussian, 200 × 20,000": (partial(gaussian, 200, 20_000), {}),
    "Gaussian, 2,000 × 20, 50 components": (partial(gaussian, 2000, 20), {"n_components": 50}),
    "roll of 2,000, 50 components": (partial(inputs.roll, 2000), {"n_components": 50}),
    "roll of 2,000, k = 100": (partial(inputs.roll, 2000), {"n_neighbors": 100}),
    "roll of 2,000, radius 10": (partial(inputs.roll, 2000), {"n_neighbors": None, "radius": 10.0}),
    "roll of 5,000, float32": (lambda: inputs.roll(5000).astype(np.float32), {}),
    "roll of 5,000, one thread": (partial(inputs.roll, 5000), {"n_jobs": 1}),
    **{
        f"Gaussian, 2,000 × 1,000, {metric}": (partial(gaussian, 2000, 1000), {"metric": metric})
        for metric in ("cosine", "manhattan", "chebyshev", "canberra", "braycurtis")
    },
    "Gaussian, 2,000 × 100, minkowski 1.5": (partial(gaussian, 2000, 100), {"p": 1.5}),
}

FLAGS = {"n_neighbors": "-k", "n_components": "-d", "n_jobs": "--threads", "p": "--metric minkowski -p"}


def fit(ours: bool, rows: Any, params: dict[str, Any]) -> Run:
    warnings.simplefilter("ignore")
    isomap = geodesica.Isomap if ours else partial(manifold.Isomap, n_jobs=-1)
    return best_of(lambda: isomap(**params).fit_transform(rows), budget=1.5)


def flags(params: dict[str, Any]) -> str:
    return " ".join(f"{FLAGS.get(key, '--' + key)} {value}" for key, value in params.items() if value)


def start_up() -> None:
    print_header("Start-up", "Time")
    for name, arguments in {
        "`geodesica --version`": [str(COMMAND), "--version"],
        **{
            f"`{code}`": [sys.executable, "-c", code]
            for code in (
                "import geodesica",
                "from geodesica import Isomap",
                "from sklearn.manifold import Isomap",
            )
        },
    }.items():
        print_row(name, duration(best_of(partial(subprocess.run, arguments, capture_output=True)).seconds))


def run(wanted: Callable[[str], bool]) -> None:
    print_header("Input", "Fit", "Command", "scikit-learn", "Ratio", "Tapkee")
    for case in filter(wanted, CASES):
        make, given = CASES[case]
        try:
            rows, params = make(), {"n_neighbors": 10} | given
        except FileNotFoundError as missing:
            print_row(case, f"skipped: no {missing.filename}")
            continue
        ours = alone(fit, True, rows, params).seconds
        cells = [case, duration(ours), duration(command(rows, flags(params), 1.0).seconds), "", "", ""]
        if len(rows) <= MOST_FOR_PEERS:
            theirs = alone(fit, False, rows, params).seconds
            cells[3:5] = duration(theirs), ratio(theirs, ours)
        if len(rows) <= MOST_FOR_PEERS and set(given) <= {"n_neighbors"}:
            other = alone(tapkee, rows.astype(np.float64), params["n_neighbors"])
            cells[5] = ratio(other.seconds, ours) if other else "failed"
        print_row(*cells)
    if wanted("start-up"):
        start_up()
