"""Threads, signals, forks and start-up."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading

import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import make_swiss_roll

from geodesica import Isomap

ROLL = make_swiss_roll(3000, random_state=0)[0]

# Long enough that it can end only by being stopped.
ENDLESS = """
import sys, geodesica
from sklearn.datasets import make_swiss_roll
try:
    geodesica.Isomap(n_neighbors=10, verbose=True).fit(make_swiss_roll(600_000)[0])
except KeyboardInterrupt:
    sys.exit(7)
"""


def embed():
    return Isomap(n_neighbors=10).fit_transform(ROLL)


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_a_long_fit_shows_progress_and_stops_on_ctrl_c():
    with subprocess.Popen([sys.executable, "-c", ENDLESS], stderr=subprocess.PIPE) as child:
        assert b"landmarks=" in child.stderr.readline()
        assert b"Finding" in child.stderr.read(30)
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == 7


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_forked_child_can_fit():
    expected = embed()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(embed).get(60), expected)


@pytest.mark.skipif(sys.platform != "linux", reason="lists threads")
@pytest.mark.parametrize(("n_jobs", "allowed", "helpers"), [(None, "1", 0), (3, "1", 2)])
def test_other_threads_run_and_see_as_many_helpers_as_allowed(monkeypatch, n_jobs, allowed, helpers):
    monkeypatch.setenv("OMP_NUM_THREADS", allowed)
    rows = make_swiss_roll(20_000, random_state=0)[0]
    before, seen = set(os.listdir("/proc/self/task")), set()
    fit = threading.Thread(target=Isomap(n_neighbors=10, n_jobs=n_jobs).fit, args=[rows])
    fit.start()
    while fit.is_alive():
        seen |= set(os.listdir("/proc/self/task"))
    assert len(seen - before) == 1 + helpers


def test_the_command_imports_no_library():
    command = [sys.executable, "-X", "importtime", "-m", "geodesica", "embed", "--sample", "s-curve"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert run.stdout.startswith("Dim1,Dim2")
    assert "sklearn" not in run.stderr
    assert "numpy" not in run.stderr
