"""Between scikit-learn's parameters and the engine's."""

from typing import Any

import numpy as np

from ._engine import METRICS

ALIASES = {"l2": "euclidean", "l1": "manhattan", "cityblock": "manhattan"}
PATHS = {"auto": "auto", "D": "dijkstra", "FW": "floyd-warshall"}

# The parameters that have the same name on both sides.
ALIKE: dict[str, type] = {
    "standardize": bool,
    "disconnected": str,
    "pca": int,
    "repair": bool,
    "edge_kernel": float,
    "density": float,
    "supervised": bool,
    "refine": bool,
    "landmarks": int,
    "landmark_method": str,
    "centers": int,
}

# For each metric with parameters, the keys of `metric_params` that the engine understands.
METRIC_PARAMS = {"minkowski": {"p", "w"}, "seuclidean": {"V"}, "mahalanobis": {"V", "VI"}}

# Rounding alone moves coordinates by about this much.
LEAST_TOLERANCE = 1e-10


def engine_metric(metric: Any, p: float, metric_params: dict[str, Any] | None) -> Any:
    """The metric as the engine names it, or None if only scikit-learn knows it."""
    name = ALIASES.get(metric, metric) if isinstance(metric, str) else None
    given = {key: value for key, value in (metric_params or {}).items() if value is not None}
    if name not in METRICS or not given.keys() <= METRIC_PARAMS.get(name, set()):
        return None

    def numbers(key: str) -> list[float] | None:
        return np.asarray(given[key], np.float64).ravel().tolist() if key in given else None

    if name == "minkowski":
        return {name: {"p": float(given.get("p", p)), "weights": numbers("w")}}
    if name == "seuclidean":
        return {name: {"variances": numbers("V")}}
    if name == "mahalanobis":
        if "V" in given:
            given.setdefault("VI", np.linalg.inv(given["V"]))
        matrix = {"v": 1, "dim": np.atleast_2d(given["VI"]).shape, "data": numbers("VI")} if given else None
        return {name: {"inverse_covariance": matrix}}
    return name


def seed(random_state: Any) -> int:
    is_stream = isinstance(random_state, np.random.RandomState)
    return int(random_state.randint(2**31 - 1) if is_stream else random_state or 0)


def to_engine(isomap: Any, metric: Any) -> dict[str, Any]:
    if isomap.n_neighbors is not None and isomap.radius is not None:
        raise ValueError(
            f"Both n_neighbors and radius are provided. Use Isomap(radius={isomap.radius}, n_neighbors=None) "
            "if intended to use radius-based neighbors"
        )
    if isomap.n_neighbors is None and isomap.radius is None:
        raise ValueError("Neither n_neighbors nor radius is provided. Set one of them")
    if isomap.radius is not None:
        neighborhood: Any = {"within": float(isomap.radius)}
    else:
        neighborhood = "auto" if isomap.n_neighbors == "auto" else {"nearest": int(isomap.n_neighbors)}
    return {
        "neighborhood": neighborhood,
        "components": "auto" if isomap.n_components == "auto" else int(isomap.n_components),
        **{
            name: None if (value := getattr(isomap, name)) is None else kind(value)
            for name, kind in ALIKE.items()
        },
        "metric": metric,
        "approximate_neighbors": isomap.neighbors_algorithm == "approximate",
        "seed": seed(isomap.random_state),
        "paths": PATHS[isomap.path_method],
        "convergence": {
            **({"tolerance": max(float(isomap.tol), LEAST_TOLERANCE)} if isomap.tol else {}),
            **({"max_passes": int(isomap.max_iter)} if isomap.max_iter else {}),
        },
    }


def from_engine(params: dict[str, Any]) -> dict[str, Any]:
    metric = params["metric"]
    ((name, fields),) = (metric if isinstance(metric, dict) else {metric: {}}).items()
    links = {"nearest": "auto"} if params["neighborhood"] == "auto" else params["neighborhood"]
    arrays = {"w": fields.get("weights"), "V": fields.get("variances")}
    if matrix := fields.get("inverse_covariance"):
        arrays["VI"] = np.reshape(matrix["data"], matrix["dim"])
    return {
        "n_neighbors": links.get("nearest"),
        "radius": links.get("within"),
        "n_components": params["components"],
        "metric": name,
        "p": fields.get("p", 2),
        "metric_params": {key: np.array(value) for key, value in arrays.items() if value is not None} or None,
        **{name: params[name] for name in ALIKE},
        "neighbors_algorithm": "approximate" if params["approximate_neighbors"] else "auto",
        "random_state": params["seed"] or None,
        "path_method": {ours: theirs for theirs, ours in PATHS.items()}.get(params["paths"], "auto"),
    }
