"""Runs that are killed, starved of disk or memory, or crowded."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import geodesica

linux = pytest.mark.skipif(sys.platform != "linux", reason="sets limits")


def limited(folder, limit, arguments):
    command = ["bash", "-c", f"ulimit {limit}; exec geodesica {arguments}"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize(
    ("arguments", "begun"),
    [
        ("embed --rows 12000 -o kept.csv --save-geodesics all.npy", ".geodesica-*"),
        ("report -o out", ".geodesica-*/**/*.*"),
    ],
)
def test_a_killed_run_damages_nothing(tmp_path, arguments, begun):
    (tmp_path / "kept.csv").write_text("as it was")
    with subprocess.Popen(["geodesica", *arguments.split(), "--sample", "s-curve"], cwd=tmp_path) as child:
        while not any(path.stat().st_size for path in tmp_path.glob(begun)):
            assert child.poll() is None
            time.sleep(0.001)
        child.kill()
    assert [name for name in names(tmp_path) if not name.startswith(".geodesica-")] == ["kept.csv"]
    assert (tmp_path / "kept.csv").read_text() == "as it was"


@linux
@pytest.mark.parametrize(
    "arguments",
    [
        *(f"embed -o out.{ending}" for ending in ("csv", "npy", "xlsx", "parquet")),
        "embed --rows 100 -o kept.csv --save-model model",
        "embed --rows 100 -o kept.csv --save-geodesics all.npy",
        "report -o out",
        "sweep -k 8 -o out",
    ],
)
def test_a_full_disk_is_named_and_leaves_nothing(tmp_path, arguments):
    (tmp_path / "kept.csv").write_text("as it was")
    run = limited(tmp_path, "-f 8", f"{arguments} --sample s-curve --quiet")
    assert run.returncode == 1
    assert "cannot be written" in run.stderr
    assert "File too large" in run.stderr
    assert "panicked" not in run.stderr
    assert names(tmp_path) == ["kept.csv"]
    assert (tmp_path / "kept.csv").read_text() == "as it was"


@linux
def test_capped_memory_gives_a_slower_route_or_a_refusal(tmp_path):
    rows = np.random.default_rng(0).random((15_000, 8)) * np.arange(4, 12)
    np.save(tmp_path / "in.npy", rows)
    # The triangle alone would take 900 MB.
    run = limited(tmp_path, "-v 700000", "embed in.npy -k 5 --threads 2 -o out.npy")
    assert run.returncode == 0, run.stderr
    assert_allclose(np.load(tmp_path / "out.npy"), geodesica.Isomap().fit_transform(rows), atol=1e-4)
    run = limited(tmp_path, "-v 700000", "embed in.npy -k 5000 --threads 2 -o other.npy")
    assert run.returncode == 1
    assert "memory" in run.stderr
    assert names(tmp_path) == ["in.npy", "out.npy"]


def test_many_threads_fit_and_share_a_model():
    rolls = [geodesica.sample("swiss-roll", 1500 + 100 * seed, seed)[0] for seed in range(16)]
    shared = geodesica.Isomap(n_neighbors=10, repair=True).fit(rolls[0])

    def work(rows):
        own = geodesica.Isomap(n_neighbors=10).fit_transform(rows)
        return np.r_[own.ravel(), shared.transform(rows).ravel(), shared.intrinsic_dimension_]

    with ThreadPoolExecutor(16) as pool:
        together = list(pool.map(work, rolls * 3))
    for found, rows in zip(together, rolls * 3, strict=True):
        assert_array_equal(found, work(rows))
