"""Inputs on which other implementations go wrong."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import identity
from scipy.spatial.distance import cdist
from sklearn.neighbors import kneighbors_graph

from geodesica import Isomap

SPAN = 4.487496


def on_circle(angles):
    return np.c_[np.cos(angles), np.sin(angles)]


ARC = on_circle(4.5 * (np.arange(40) / 39) ** 1.2)
STEPS, ONES = np.arange(10), np.ones(10)
THREE_RUNS = np.r_[np.c_[0 * ONES, STEPS], np.c_[STEPS, 12 * ONES], np.c_[12 * ONES, 12 - STEPS]]


def span(rows, n_neighbors=3, **params):
    return (
        Isomap(n_neighbors=n_neighbors, n_components=1, **params).fit(rows).geodesic_distances(0, -1).item()
    )


@pytest.mark.parametrize(
    ("rows", "params", "expected"),
    [
        (np.repeat(ARC, 8, axis=0), {"n_neighbors": 6}, SPAN),
        (cdist(*[np.repeat(ARC, 8, axis=0)] * 2), {"n_neighbors": 6, "metric": "precomputed"}, SPAN),
        (np.c_[ARC, np.zeros((40, 18))] + 1e8, {}, SPAN),
        (ARC * 1e200, {}, SPAN * 1e200),
        (ARC * 1e-200, {}, SPAN * 1e-200),
        (np.c_[ARC, np.full(40, 0.1)], {"standardize": True}, 6.759129),
        (kneighbors_graph(ARC, 2, mode="distance"), {"n_neighbors": 2, "metric": "precomputed"}, 4.496589),
        (
            kneighbors_graph(ARC, 3, mode="distance", include_self=True),
            {"n_neighbors": 2, "metric": "precomputed"},
            4.496589,
        ),
        (kneighbors_graph(ARC, 3, mode="distance"), {"n_neighbors": 2, "metric": "precomputed"}, 4.496589),
        (kneighbors_graph(ARC, 2, mode="distance"), {"n_neighbors": 9, "metric": "precomputed"}, 4.496589),
    ],
)
def test_the_span_of_an_arc(rows, params, expected):
    assert_allclose(span(rows, **params), expected, rtol=2e-7)


@pytest.mark.parametrize("metric", ["euclidean", "nan_euclidean"])
def test_pieces_are_bridged_by_a_spanning_tree(metric):
    with pytest.warns(UserWarning, match="components of the neighbors graph is 3 > 1"):
        assert_allclose(span(THREE_RUNS, 2, metric=metric), 33)


def test_pieces_can_be_left_out_or_refused():
    with pytest.warns(UserWarning, match="19 samples outside the largest"):
        isomap = Isomap(n_neighbors=2, n_components=1, disconnected="largest").fit(THREE_RUNS[1:])
    assert_array_equal(np.flatnonzero(np.isfinite(isomap.embedding_[:, 0])), STEPS + 9)
    assert np.isnan(isomap.dist_matrix_[0, 10])
    with pytest.raises(ValueError, match="different components"):
        isomap.geodesic_path(0, 10)
    with pytest.raises(ValueError, match="Use n_neighbors=3 "):
        Isomap(n_neighbors=2, disconnected="error").fit(THREE_RUNS)


def test_ties_do_not_depend_on_the_order_of_rows():
    grid = np.random.default_rng(0).permutation(np.mgrid[:12, :7].reshape(2, -1).T)
    assert_allclose(Isomap().fit(grid).eigenvalues_, [1117.780183, 391.988756])


def test_only_positive_eigenvalues_give_axes():
    def circle(count, components):
        return Isomap(n_neighbors=2, n_components=components).fit(
            on_circle(np.arange(count) * 2 * np.pi / count)
        )

    assert_allclose(circle(300, 4).eigenvalues_, [300, 300, 33.343083, 33.343083])
    with pytest.warns(UserWarning, match="only 10 of 15 axes"):
        assert_array_equal(circle(20, 15).embedding_.any(axis=0), np.arange(15) < 10)


def test_a_line_is_kept_perfectly():
    with pytest.warns(UserWarning, match="only 1 of 3 axes"):
        isomap = Isomap(n_components=3).fit(np.arange(300)[:, None] ** 1.1 * [1, 2, 3])
    assert (isomap.residual_variance_, isomap.stress_, isomap.reconstruction_error()) == (0, 0, 0)


def test_few_rows_and_few_distinct_rows():
    with pytest.warns(UserWarning, match="4 neighbours were used"):
        Isomap(n_neighbors=12).fit(ARC[::8])
    with pytest.warns(UserWarning, match="all the same"):
        assert_array_equal(Isomap(n_neighbors=2).fit_transform(np.ones((5, 3))), np.zeros((5, 2)))
    embedding = Isomap().fit_transform(np.tile(ARC[::2], (5000, 1)))
    assert len(np.unique(embedding, axis=0)) == 20


def test_rows_that_are_all_equally_far_apart_are_refused():
    with pytest.raises(ValueError, match="tied"):
        Isomap().fit(identity(50_000, format="csr"))


@pytest.mark.parametrize(
    ("rows", "cell", "value", "metric", "message"),
    [
        (ARC, (7, 1), np.nan, "l2", "Input X contains NaN. At row 7, column 1"),
        (ARC, (7, 1), np.inf, "l2", "Input X contains infinity .* row 7, column 1"),
        (ARC, 7, 0, "cosine", "row 7 is all zeros"),
        (cdist(ARC, ARC), (7, 1), 2, "precomputed", r"not symmetric.*\(7, 1\) is 2"),
        (cdist(ARC, ARC), (7, 1), -2, "precomputed", "Negative values .* row 7, column 1"),
    ],
)
def test_a_bad_value_is_located(rows, cell, value, metric, message):
    rows = rows.copy()
    rows[cell] = value
    with pytest.raises(ValueError, match=message):
        Isomap(metric=metric).fit(rows)


@pytest.mark.parametrize("metric", ["euclidean", "nan_euclidean"])
def test_one_far_row_does_not_fail_the_batch(metric):
    new = np.r_[ARC[:3], [[5, 5]]]
    isomap = Isomap(n_neighbors=None, radius=0.3, n_components=1, metric=metric).fit(ARC)
    with pytest.warns(UserWarning, match="row 3.* linked to the nearest"):
        placed = isomap.transform(new)
    assert_allclose(placed[:3], isomap.embedding_[:3])
    assert np.isfinite(placed).all()
    with pytest.warns(UserWarning, match="row 3.* NaN"):
        placed = isomap.set_params(disconnected="largest").fit(ARC).transform(new)
    assert_array_equal(np.isnan(placed).ravel(), [False, False, False, True])


@pytest.mark.parametrize("metric", ["euclidean", "nan_euclidean"])
def test_changing_the_training_array_changes_nothing(metric):
    rows = ARC.copy()
    isomap = Isomap(metric=metric).fit(rows)
    before = isomap.transform(ARC)
    rows[:] = rows[::-1].copy()
    assert_array_equal(isomap.transform(ARC), before)


def test_a_pickle_is_small_even_after_the_matrix_was_read():
    isomap = Isomap().fit(np.random.default_rng(0).random((1500, 3)))
    assert isomap.dist_matrix_.shape == (1500, 1500)
    assert len(pickle.dumps(isomap)) < 250_000


def test_arrays_may_start_at_any_byte():
    def shifted(array):
        found = np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)
        assert not found.flags.aligned
        return found

    rows = np.random.default_rng(0).random((200, 3))
    isomap = Isomap(n_neighbors=10).fit(rows)
    flat = isomap.embedding_
    assert np.array_equal(Isomap(n_neighbors=10).fit_transform(shifted(rows)), flat)
    assert np.array_equal(isomap.transform(shifted(rows)), isomap.transform(rows))
    assert np.array_equal(isomap.inverse_transform(shifted(flat)), isomap.inverse_transform(flat))
    assert np.array_equal(
        isomap.geodesic_distances(shifted(np.arange(5))), isomap.geodesic_distances(np.arange(5))
    )
