"""What every call of the engine needs: its rows, and its resources."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse

from ._engine import Run

Floats = NDArray[np.floating[Any]]

# The engine checks for NaN itself, so that it can say where one is.
CHECKS = {"accept_sparse": "csr", "dtype": [np.float64, np.float32, np.uint8], "ensure_all_finite": False}


def float_type(X: Any) -> str:
    return "float32" if getattr(X, "dtype", None) == np.float32 else "float64"


def engine_rows(X: Any) -> Any:
    """A checked array or CSR matrix, in the form that the engine takes."""
    if issparse(X):
        values = np.ascontiguousarray(X.data, np.float64)
        return X.shape[1], X.indptr.astype(np.uintp), X.indices.astype(np.uintp), values
    return X


def engine_labels(y: Any, count: int) -> list[int | None]:
    """Classes numbered in their sorted order. −1, NaN and None mark an unlabelled sample."""
    cells = np.asarray(y, dtype=object).ravel().tolist()
    if len(cells) != count:
        raise ValueError(f"y has {len(cells)} labels for {count} samples; give one each, with -1 for none")
    known = [None if str(cell) in ("-1", "-1.0", "nan", "None", "<NA>") else cell for cell in cells]
    numbers = {cell: number for number, cell in enumerate(sorted(set(known) - {None}, key=str))}
    return [numbers.get(cell) for cell in known]


@contextmanager
def resources(
    n_jobs: int | None, memory_limit: float | str | None, verbose: int, scheduler: object = None
) -> Iterator[Run]:
    width = 0

    def show(line: str) -> None:
        nonlocal width
        width = max(width, len(line))
        print("\r" + line.ljust(width), end="", file=sys.stderr, flush=True)

    # joblib sets this in its workers, to their share of the cores.
    allowed = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    most = {"most": int(allowed)} if n_jobs is None and allowed.isdecimal() and int(allowed) else {}
    memory = memory_limit if isinstance(memory_limit, str | None) else str(int(min(memory_limit, 2**62)))
    try:
        yield Run(
            -1 if n_jobs is None else n_jobs,
            **most,
            memory=memory,
            show=show if verbose else None,
            scheduler=scheduler,
        )
    finally:
        if width:
            print("\r" + " " * width, end="\r", file=sys.stderr, flush=True)
