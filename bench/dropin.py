"""The rest of the estimator, and settings far from the usual, beside scikit-learn."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import manifold
from sklearn.neighbors import kneighbors_graph

import geodesica

from . import inputs
from .harness import Run, alone, best_of, duration, print_header, print_row, ratio

Work = Callable[[], Any]


def fitting(isomap: Any, rows: Any, **params: Any) -> Work:
    return lambda: isomap(**{"n_neighbors": 10} | params).fit_transform(rows)


def placing(isomap: Any, rows: Any, count: int) -> Work:
    fitted = isomap(n_neighbors=10).fit(rows[:-count])
    return lambda: fitted.transform(rows[-count:])


def with_matrix(isomap: Any) -> Work:
    rows = inputs.roll(10_000)
    return lambda: isomap(n_neighbors=10).fit(rows).dist_matrix_[-1].copy()


def by_metric(isomap: Any, metric: str, **params: Any) -> Work:
    rows: Any = inputs.digits()
    if metric in ("hamming", "jaccard"):
        rows = rows > 7
    elif metric == "haversine":
        rows = inputs.cube(len(rows), 2)
    elif metric == "seuclidean":
        params["metric_params"] = {"V": rows.var(axis=0) + 1}
    elif metric == "mahalanobis":
        params["metric_params"] = {"VI": np.linalg.inv(np.cov(rows.T) + np.eye(64))}
    elif metric == "precomputed":
        rows = cdist(rows, rows)
    return fitting(isomap, rows, metric=metric, **params)


def by_size(isomap: Any, rows: int, **params: Any) -> Work:
    return fitting(isomap, inputs.roll(rows), **params)


def words(isomap: Any) -> Work:
    return fitting(isomap, sparse.random(3000, 20_000, 0.005, "csr", random_state=0), metric="cosine")


def given_graph(isomap: Any) -> Work:
    graph = kneighbors_graph(inputs.roll(3000), 11, mode="distance", include_self=True)
    return fitting(isomap, graph, metric="precomputed")


METRICS = "sqeuclidean manhattan chebyshev cosine correlation hamming jaccard braycurtis canberra haversine"

CASES: dict[str, Callable[[Any], Work]] = {
    "transform 10,000 on a roll of 10,000": lambda isomap: placing(isomap, inputs.roll(20_000), 10_000),
    "transform 1 on a roll of 10,000": lambda isomap: placing(isomap, inputs.roll(10_001), 1),
    "transform 1 on a 6-D cube of 10,000": lambda isomap: placing(isomap, inputs.cube(10_001, 6), 1),
    "fit and `dist_matrix_`, roll of 10,000": with_matrix,
    **{f"roll of {rows}, k = 5": partial(by_size, rows=rows, n_neighbors=5) for rows in (10, 30, 80, 200)},
    **{f"roll of {rows:,}, k = 200": partial(by_size, rows=rows, n_neighbors=200) for rows in (250, 3000)},
    **{
        f"roll of {rows:,}, {d} components": partial(by_size, rows=rows, n_components=d)
        for rows, d in [(700, 50), (3000, 10), (3000, 50)]
    },
    **{f"roll of 2,000, `{name}`": partial(by_size, rows=2000, path_method=name) for name in ("D", "FW")},
    **{f"metric {name}": partial(by_metric, metric=name) for name in METRICS.split()},
    **{
        f"metric {name}": partial(by_metric, metric=name)
        for name in ("mahalanobis", "seuclidean", "precomputed")
    },
    **{f"metric minkowski, p = {p}": partial(by_metric, metric="minkowski", p=p) for p in (1.5, 3)},
    "sparse 3,000 × 20,000, cosine": words,
    "sparse graph of 3,000": given_graph,
}


def measure(case: str, ours: bool) -> Run:
    warnings.simplefilter("ignore")
    return best_of(CASES[case](geodesica.Isomap if ours else partial(manifold.Isomap, n_jobs=-1)), budget=1.5)


def run(wanted: Callable[[str], bool]) -> None:
    print_header("Job", "geodesica", "scikit-learn", "Ratio")
    for case in filter(wanted, CASES):
        ours, theirs = alone(measure, case, True).seconds, alone(measure, case, False).seconds
        print_row(case, duration(ours), duration(theirs), ratio(theirs, ours))
