"""What tuning and each variant gain: medians over seeds, and times beside a plain fit."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial import procrustes
from sklearn import manifold
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

import geodesica
from geodesica import Isomap

from . import inputs
from .harness import best_of, duration, print_header, print_row
from .inputs import Array

# None of these was used in choosing a constant.
SEEDS = range(1000, 1010)

Rows = Iterator[tuple[str, str, str]]


def drawn(
    name: str, seed: int, rows: int = 2000, noise: float = 0.05, strays: int = 0
) -> tuple[Array, Array]:
    random = np.random.default_rng(seed)
    points, truth = geodesica.sample(name, rows, seed)
    points = points + noise * random.standard_normal(points.shape)
    return np.r_[points, random.uniform(points.min(0), points.max(0), (strays, points.shape[1]))], truth


def cut(shape: str, seed: int) -> tuple[Array, Array]:
    """An L or a U, cut from a square and bent into half a tube."""
    flat = np.random.default_rng(seed).random((4000, 2))
    x, y = flat.T
    flat = flat[~((y > 0.35) & (x > 0.35 if shape == "L" else abs(x - 0.5) < 0.2))][:2000] * np.pi
    return np.c_[np.cos(flat[:, 0]), np.sin(flat[:, 0]), flat[:, 1]], flat


def disparity(points: Array, truth: Array, **params: Any) -> float:
    found = Isomap(**{"n_neighbors": 10, "n_components": truth.shape[1]} | params).fit_transform(points)
    return float(procrustes(truth, found[: len(truth)])[2])


def gain(
    name: str, make: Callable[[int], tuple[Array, Array]], change: dict[str, Any], **params: Any
) -> tuple[str, str, str]:
    before, after = (
        np.median([disparity(*make(seed), **params | extra) for seed in SEEDS]) for extra in ({}, change)
    )
    return f"{name}, disparity", f"{before:.2g}", f"{after:.2g}"


def timed(name: str, points: Array, **change: Any) -> tuple[str, str, str]:
    before, after = (
        best_of(partial(Isomap(n_neighbors=10).set_params(**extra).fit, points), 1.0)
        for extra in ({}, change)
    )
    return f"{name}, time", duration(before.seconds), duration(after.seconds)


def auto() -> Rows:
    for name, rows, noise in [
        ("swiss-roll", 2000, 0.05),
        ("swiss-roll", 1000, 0.5),
        ("s-curve", 1000, 0.1),
        ("spiral", 1000, 0.5),
    ]:
        found = np.array(
            [
                [disparity(*drawn(name, seed, rows, noise), n_neighbors=k) for k in ["auto", *range(3, 51)]]
                for seed in SEEDS
            ]
        )
        ratio = np.median(found[:, 0] / found[:, 1:].min(axis=1))
        yield (
            f"`auto` k, {name} of {rows}, noise {noise}, disparity",
            f"{np.median(found[:, 8]):.2g}",
            f"{np.median(found[:, 0]):.2g} ({ratio:.2f}× the best k's)",
        )
    yield timed("`auto` k, roll of 10,000", inputs.roll(10_000), n_neighbors="auto")
    yield timed("`auto` k, Fashion-MNIST", inputs.fashion(), n_neighbors="auto")


def repair() -> Rows:
    roll, change = partial(drawn, "swiss-roll"), {"repair": True}
    yield gain("`repair`, clean roll", roll, change)
    yield gain("`repair`, k = 50", roll, change, n_neighbors=50)
    yield gain("`repair`, 40 strays", partial(roll, strays=40), change)
    yield gain("`repair`, noise 0.8", partial(roll, noise=0.8), change)
    angles = (np.random.default_rng(seed).random(500) * 2 * np.pi for seed in range(1000, 2000))
    cuts = [
        len(Isomap(n_neighbors=15, repair=True).fit(np.c_[np.cos(at), np.sin(at)]).short_circuits_) > 0
        for at in angles
    ]
    yield "`repair`, circles of 500 that lose a link, of 1,000", "", str(sum(cuts))
    for rows in (10_000, 100_000):
        isomap = Isomap(n_neighbors=10).fit(drawn("swiss-roll", 0, rows, strays=rows // 50)[0])
        look = best_of(partial(getattr, isomap, "short_circuits_"), most=1)
        yield f"finding short circuits, roll of {rows:,} with strays, time", "", duration(look.seconds)


def shapes() -> Rows:
    yield gain("`refine`, hole", partial(drawn, "swiss-hole"), {"refine": True})
    for shape in "LU":
        yield gain(f"`refine`, {shape}", partial(cut, shape), {"refine": True})
    yield gain("`density=1`, fishbowl", partial(drawn, "fishbowl", noise=0), {"density": 1})
    yield gain("`density=1`, roll", partial(drawn, "swiss-roll"), {"density": 1})
    for width in (1, 3):
        yield gain(f"`edge_kernel={width}`, roll", partial(drawn, "swiss-roll"), {"edge_kernel": width})
    yield gain(
        "`edge_kernel=3`, roll, noise 0.8", partial(drawn, "swiss-roll", noise=0.8), {"edge_kernel": 3}
    )


def held_out(points: Array, classes: Any, **params: Any) -> str:
    scores = []
    for seed in SEEDS[:3]:
        known, new, y, expected = train_test_split(points, classes, random_state=seed)
        isomap = Isomap(n_neighbors=10, **params).fit(known, y)
        scores.append(KNeighborsClassifier().fit(isomap.embedding_, y).score(isomap.transform(new), expected))
    return f"{np.median(scores):.3f}"


def classes() -> Rows:
    digits, fashion = load_digits(return_X_y=True), (inputs.fashion(), inputs.fashion_labels())
    for name, (points, y), width in [("digits", digits, 10), ("Fashion-MNIST", fashion, 500)]:
        plain = held_out(points, y)
        yield f"`supervised`, {name}, held-out accuracy", plain, held_out(points, y, supervised=True)
        yield (
            f"`edge_kernel={width}`, {name}, held-out accuracy",
            plain,
            held_out(points, y, edge_kernel=width),
        )


def inverse() -> Rows:
    for name, points in [("roll", drawn("swiss-roll", SEEDS[0], 2500)[0]), ("digits", load_digits().data)]:
        known, new = train_test_split(points, test_size=0.2, random_state=SEEDS[0])
        models = PCA(2).fit(known), Isomap(n_neighbors=10).fit(known)
        spread = np.linalg.norm(new - known.mean(axis=0))
        linear, ours = (
            np.linalg.norm(model.inverse_transform(model.transform(new)) - new) / spread for model in models
        )
        yield f"`inverse_transform`, held-out {name}, relative error", f"{linear:.2g} (PCA)", f"{ours:.2g}"


def peers() -> Rows:
    for name, points in [("roll", inputs.roll(10_000)), ("Fashion-MNIST", inputs.fashion())]:
        flat = Isomap(n_neighbors=10).fit_transform(points)
        theirs, ours = (
            best_of(partial(manifold.trustworthiness, points, flat)),
            best_of(partial(geodesica.quality, points, flat)),
        )
        assert abs(theirs.result - ours.result.trustworthiness) < 1e-9
        yield (
            f"`quality` (all four), {name}, time",
            f"{duration(theirs.seconds)} (scikit-learn's trustworthiness)",
            duration(ours.seconds),
        )
    points = points[:3000]
    theirs = best_of(
        lambda: manifold.Isomap(n_neighbors=10, n_jobs=-1).fit(
            PCA(50, svd_solver="covariance_eigh").fit_transform(points)
        )
    )
    ours = best_of(lambda: Isomap(n_neighbors=10, pca=50).fit(points))
    yield (
        "`pca=50`, Fashion-MNIST of 3,000, time",
        f"{duration(theirs.seconds)} (scikit-learn)",
        duration(ours.seconds),
    )


def run(wanted: Callable[[str], bool]) -> None:
    warnings.simplefilter("ignore")
    print_header("Case", "Without", "With")
    for group in (auto, repair, shapes, classes, inverse, peers):
        for row in group() if wanted(group.__name__) else ():
            print_row(*row)
