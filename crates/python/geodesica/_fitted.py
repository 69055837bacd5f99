"""What a fitted Isomap can tell, each part computed when it is asked for."""

from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix
from sklearn.decomposition import KernelPCA
from sklearn.neighbors import NearestNeighbors, sort_graph_by_row_values
from sklearn.utils.validation import check_array, check_is_fitted

from ._calling import Floats, resources
from ._engine import Model, Run
from ._foreign import ForeignSearch
from ._params import from_engine


class Fitted:
    _model: Model
    _foreign: ForeignSearch | None
    embedding_: Floats
    n_jobs: int | None
    memory_limit: float | str | None
    verbose: int
    neighbors_algorithm: str

    def _resources(self) -> AbstractContextManager[Run]:
        return resources(self.n_jobs, self.memory_limit, self.verbose)

    def _fit_resources(self) -> AbstractContextManager[Run]:
        return self._resources()

    def _algorithm(self) -> str:
        return self.neighbors_algorithm.replace("approximate", "auto")

    def _fitted(self) -> Model:
        check_is_fitted(self, "embedding_")
        return self._model

    def geodesic_distances(
        self, rows: ArrayLike | slice | None = None, columns: ArrayLike | slice | None = None
    ) -> Floats:
        """Compute a block of the matrix of geodesic distances between the training samples.

        Parameters
        ----------
        rows, columns : int, slice, array of indices or boolean mask, default=None
            The samples, counted as NumPy counts them. None means all.

        Returns
        -------
        distances : ndarray of shape (n_rows, n_columns)
            NaN for a sample that was left out.
        """
        samples = np.arange(self._fitted().shape[0], dtype=np.uintp)
        chosen: list[Any] = [list(at) if isinstance(at, tuple) else at for at in (rows, columns)]
        down, across = (samples[at].flatten() for at in chosen)
        with self._resources() as run:
            if (needed := len(down) * len(across) * self.embedding_.itemsize) > run.budget:
                raise MemoryError(
                    f"{len(down)} × {len(across)} geodesic distances take {needed / 1e6:,.0f} MB, and "
                    f"memory_limit allows {run.budget / 1e6:,.0f} MB. Call geodesic_distances(rows, columns) "
                    "for a block at a time; eigenvalues_ and reconstruction_error() need no matrix."
                )
            block = np.empty((len(down), len(across)), self.embedding_.dtype)
            self._model.write_geodesics(down, across, block, run)
        return block

    def geodesic_path(self, i: int, j: int) -> NDArray[np.intp]:
        """Find a shortest path between two training samples.

        Parameters
        ----------
        i, j : int
            The samples at its ends.

        Returns
        -------
        path : ndarray of shape (n_steps + 1,)
            The samples along it, from `i` to `j`.
        """
        samples = self._fitted().shape[0]
        path = self._model.path(*(at + samples if -samples <= at < 0 else abs(at) for at in (i, j)))
        if path is None:
            raise ValueError(
                f"Samples {i} and {j} are in different components; fit with disconnected='bridge'"
            )
        return np.array([sample for sample, _ in path], np.intp)

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """Estimate the features at points of the embedding, by a linear fit to the samples near each.

        Parameters
        ----------
        X : array-like of shape (n_queries, n_components)
            The coordinates.

        Returns
        -------
        X_original : ndarray of shape (n_queries, n_features)
            The features, in their original units.
        """
        model = self._fitted()
        coordinates = check_array(X, dtype=[np.float64, np.float32], ensure_all_finite="allow-nan")
        with self._resources() as run:
            return model.inverse_transform(coordinates.astype(np.float64), run).astype(coordinates.dtype)

    def reconstruction_error(self) -> float:
        """Compute how much of the geodesic distances the embedding fails to keep.

        Returns
        -------
        reconstruction_error : float
            ``‖K(D) − K(E)‖ / n_samples`` in the Frobenius norm, where D holds the geodesic and E the embedded
            distances, and K squares and double-centres them and multiplies by −½. It is that of
            the embedding before any refining.
        """
        with self._resources() as run:
            return self._fitted().reconstruction_error(run)

    @cached_property
    def _quality(self) -> tuple[float, float]:
        with self._resources() as run:
            return self._fitted().quality(run)

    @property
    def residual_variance_(self) -> float:
        return self._quality[0]

    @property
    def stress_(self) -> float:
        return self._quality[1]

    @property
    def n_neighbors_(self) -> int | None:
        model = self._fitted()
        return self._foreign.nbrs.n_neighbors if self._foreign else model.neighbors

    @property
    def approximations_(self) -> dict[str, float]:
        return {name: value for way in self._fitted().approximations() for name, value in way.items()}

    @property
    def n_components_(self) -> int:
        self._fitted()
        return int(self.embedding_.shape[1])

    @cached_property
    def intrinsic_dimension_(self) -> int:
        with self._resources() as run:
            return self._fitted().intrinsic_dimension(run)

    @cached_property
    def _short_circuits(self) -> tuple[list[list[int]], list[int]]:
        with self._resources() as run:
            return self._fitted().short_circuits(run)

    @property
    def short_circuits_(self) -> NDArray[np.intp]:
        return np.array(self._short_circuits[0], np.intp).reshape(-1, 2)

    @property
    def stray_points_(self) -> NDArray[np.intp]:
        return np.array(self._short_circuits[1], np.intp)

    @cached_property
    def graph_(self) -> csr_matrix:
        return csr_matrix(self._fitted().links(), (self._model.shape[0],) * 2)

    @cached_property
    def dist_matrix_(self) -> Floats:
        return self.geodesic_distances()

    @cached_property
    def kernel_pca_(self) -> KernelPCA:
        embedded = self._fitted().coordinates()[:, 0]
        kernel = self.geodesic_distances(*[~np.isnan(embedded)] * 2)
        kernel **= 2
        kernel *= -0.5
        pca = KernelPCA(self.embedding_.shape[1], kernel="precomputed", random_state=0, n_jobs=self.n_jobs)
        return pca.set_output(transform="default").fit(kernel)

    @cached_property
    def nbrs_(self) -> NearestNeighbors:
        model = self._fitted()
        if self._foreign:
            return self._foreign.nbrs
        params = from_engine(model.params()) | {"n_neighbors": model.neighbors}
        sparse = model.sparse_rows()
        rows: Any = model.dense_rows() if sparse is None else csr_matrix(sparse, model.shape)
        if params["metric"] == "precomputed":
            rows = sort_graph_by_row_values(self.graph_, copy=True, warn_when_not_sorted=False)
        elif params["metric"] == "angular":
            params["metric"] = "cosine"
        elif params["metric"] == "seuclidean" and not params["metric_params"]:
            params["metric_params"] = {"V": np.var(rows, axis=0, ddof=1)}
        elif params["metric"] == "mahalanobis" and not params["metric_params"]:
            params["metric_params"] = {"VI": np.linalg.pinv(np.atleast_2d(np.cov(rows, rowvar=False)))}
        shared = {key: params[key] for key in ("n_neighbors", "radius", "metric", "p", "metric_params")}
        nbrs = NearestNeighbors(**shared, algorithm=self._algorithm(), n_jobs=self.n_jobs).fit(rows)
        if model.column_names:
            nbrs.feature_names_in_ = np.array(model.column_names, object)
        return nbrs


LAZY = [name for name, value in vars(Fitted).items() if isinstance(value, cached_property)]
