"""The data that is timed. A little jitter removes ties, which peers break by row order."""

import gzip
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_digits, make_swiss_roll

Array = NDArray[np.floating[Any]]

FASHION = Path("/usr/share/datasets/fashion-mnist")


def jittered(rows: Array) -> Array:
    noise = np.random.default_rng(0).random(rows.shape)
    return np.asarray(rows + noise * 1e-6 * float(rows.std()), dtype=np.float64)


def roll(rows: int, seed: int = 0) -> Array:
    return np.ascontiguousarray(make_swiss_roll(rows, noise=0.05, random_state=seed)[0])


def cube(rows: int, columns: int) -> Array:
    return np.random.default_rng(0).random((rows, columns))


def digits() -> Array:
    return jittered(load_digits().data)


def fashion_bytes(part: str) -> NDArray[np.uint8]:
    """Fashion-MNIST (Xiao, Rasul and Vollgraf 2017), from Debian's dataset-fashion-mnist."""
    pixels = gzip.decompress((FASHION / f"{part}-images-idx3-ubyte.gz").read_bytes())
    return np.frombuffer(pixels, np.uint8, offset=16).reshape(-1, 784)


def fashion() -> Array:
    return jittered(fashion_bytes("t10k").astype(np.float64))


def fashion_labels() -> NDArray[np.uint8]:
    return np.frombuffer(
        gzip.decompress((FASHION / "t10k-labels-idx1-ubyte.gz").read_bytes()), np.uint8, offset=8
    )


def stored(name: str) -> Array:
    folder = os.environ.get("GEODESICA_TEST_DATA", "GEODESICA_TEST_DATA")
    return np.asarray(np.load(Path(folder, "sets", name)), np.float64)


def public(name: str) -> Array:
    return jittered(stored(name))
