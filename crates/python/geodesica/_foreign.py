"""Neighbours from scikit-learn, for callables and metrics that the engine lacks."""

import warnings
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, issparse
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import pairwise_distances_argmin_min
from sklearn.neighbors import BallTree, KDTree, NearestNeighbors
from sklearn.preprocessing import StandardScaler

INDEXES = (BallTree, KDTree, NearestNeighbors)


class ForeignSearch:
    """Makes sparse graphs, all of whose entries are links."""

    def __init__(self, nbrs: NearestNeighbors, X: Any, standardize: bool) -> None:
        if standardize and isinstance(X, INDEXES):
            raise ValueError("The rows in a tree cannot be standardized; pass the rows themselves")
        self.scaler = (
            StandardScaler(with_mean=not issparse(X)).set_output(transform="default") if standardize else None
        )
        rows = X if isinstance(X, INDEXES) else X.astype(np.result_type(X.dtype, np.float32))
        self.nbrs = nbrs.fit(self.scaler.fit_transform(rows) if self.scaler else rows)

    def links(self, X: Any) -> csr_matrix:
        """From each row of X, or else from each training row."""
        if self.nbrs.radius is not None:
            return self.nbrs.radius_neighbors_graph(X, mode="distance")
        return self.nbrs.kneighbors_graph(
            X, min(self.nbrs.n_neighbors, self.nbrs.n_samples_fit_ - 1), "distance"
        )

    def training_graph(self, bridge: bool) -> csr_matrix:
        graph = self.links(None)
        pieces, piece_of = connected_components(graph, directed=False) if bridge else (1, np.empty(0))
        if pieces == 1:
            return graph
        warnings.warn(
            f"The number of connected components of the neighbors graph is {pieces} > 1. "
            "Completing the graph by joining them at their closest pairs. "
            "Increase the number of neighbors to avoid this issue.",
            stacklevel=3,
        )
        return with_links(graph, *self.bridges(piece_of))

    def bridges(self, piece_of: Any) -> tuple[Any, Any, Any]:
        """A minimum spanning tree of the pieces' closest pairs, by Prim's method."""
        rows = self.nbrs._fit_X if issparse(self.nbrs._fit_X) else np.asarray(self.nbrs._fit_X)
        metric = {"metric": self.nbrs.effective_metric_, "metric_kwargs": self.nbrs.effective_metric_params_}
        length, partner = np.full(len(piece_of), np.inf), np.zeros(len(piece_of), np.intp)
        outside, ends = np.arange(len(piece_of)), [0]
        while True:
            joins = piece_of[outside] == piece_of[ends[-1]]
            joined, outside = outside[joins], outside[~joins]
            if not outside.size:
                return ends[1:], partner[ends[1:]], length[ends[1:]]
            nearest, distance = pairwise_distances_argmin_min(rows[outside], rows[joined], **metric)
            nearer = distance < length[outside]
            length[outside[nearer]], partner[outside[nearer]] = distance[nearer], joined[nearest[nearer]]
            ends.append(int(outside[length[outside].argmin()]))

    def new_graph(self, X: Any, link_far: bool) -> tuple[csr_matrix, list[int]]:
        """The new rows' links, and which of those rows had none within the radius and were given one."""
        X = self.scaler.transform(X) if self.scaler else X
        graph = self.links(X)
        far = np.flatnonzero(np.diff(graph.indptr) == 0)
        if not (link_far and far.size):
            return graph, []
        length, nearest = self.nbrs.kneighbors(X[far], 1)
        return with_links(graph, far, nearest.ravel(), length.ravel()), far.tolist()


def with_links(graph: csr_matrix, rows: Any, columns: Any, lengths: Any) -> csr_matrix:
    # Adding two matrices would drop the links of length 0.
    old = graph.tocoo()
    return csr_matrix(
        (np.r_[old.data, lengths], (np.r_[old.row, rows], np.r_[old.col, columns])), graph.shape
    )
