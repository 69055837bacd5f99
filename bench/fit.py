"""A fit with 2 components, beside scikit-learn and Tapkee."""

import subprocess
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np

from . import inputs
from .harness import COMMAND, Run, alone, best_of, disagreement, duration, print_header, print_row
from .inputs import Array

# Beyond this the peers' three n × n matrices do not fit a usual machine.
MOST_FOR_PEERS = 20_000

CASES: dict[str, tuple[Callable[[], Array], int]] = {
    "Swiss roll, 500": (lambda: inputs.roll(500), 10),
    "Swiss roll, 2,000": (lambda: inputs.roll(2000), 10),
    "digits, 1,797 × 64": (inputs.digits, 10),
    "Swiss roll, 10,000": (lambda: inputs.roll(10_000), 10),
    "mammoth, 10,000, k = 12": (lambda: inputs.public("mammoth_10k.npy"), 12),
    "6-D cube, 10,000": (lambda: inputs.cube(10_000, 6), 10),
    "Fashion-MNIST, 10,000 × 784": (inputs.fashion, 10),
    "Swiss roll, 100,000": (lambda: inputs.roll(100_000), 10),
}


def geodesica(rows: Array, k: int) -> Run:
    from geodesica import Isomap

    warnings.simplefilter("ignore")
    return best_of(lambda: Isomap(n_neighbors=k).fit_transform(rows))


def scikit_learn(rows: Array, k: int) -> Run:
    from sklearn.manifold import Isomap

    warnings.simplefilter("ignore")
    return best_of(lambda: Isomap(n_neighbors=k, n_jobs=-1).fit_transform(rows))


def tapkee(rows: Array, k: int) -> Run | None:
    from tapkee import embed

    # Its dense solver takes minutes at 10,000 rows; this is its fastest setting.
    options = {"num_neighbors": k, "target_dimension": 2, "eigen_method": "randomized"}
    # Otherwise it doubles k until every row can reach every other along one-way links.
    options["check_connectivity"] = False
    try:
        return best_of(lambda: embed(np.asfortranarray(rows.T), method="isomap", **options))
    except RuntimeError:
        return None


def command(rows: Array, options: str, budget: float = 3.0) -> Run:
    """All of `geodesica embed`."""
    call = [str(COMMAND), *f"embed in.npy {options} --disconnected bridge --quiet -o out.npy".split()]
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "in.npy"), rows)
        return best_of(lambda: subprocess.run(call, cwd=folder, check=True, capture_output=True), budget)


def run(wanted: Callable[[str], bool]) -> None:
    print_header("Input", "Fit", "Memory", "Command", "scikit-learn", "Ratios", "Difference", "Tapkee")
    for name, (make, k) in CASES.items():
        if not wanted(name):
            continue
        try:
            rows = make()
        except FileNotFoundError as missing:
            print_row(name, f"skipped: no {missing.filename}")
            continue
        ours, whole = alone(geodesica, rows, k), command(rows, f"-k {k}")
        cells = [name, duration(ours.seconds), f"{ours.megabytes:.0f} MB", duration(whole.seconds)]
        if len(rows) > MOST_FOR_PEERS:
            print_row(*cells, "", "", "", "")
            continue
        theirs, other = alone(scikit_learn, rows, k), alone(tapkee, rows, k)
        difference = disagreement(ours.result, theirs.result)
        print_row(
            *cells,
            f"{duration(theirs.seconds)}, {theirs.megabytes:.0f} MB",
            f"{theirs.seconds / ours.seconds:.0f}×, {theirs.seconds / whole.seconds:.0f}×",
            f"{difference:.0e}",
            f"{duration(other.seconds)}, {other.seconds / ours.seconds:.0f}×" if other else "failed",
        )
        if not difference < 1e-6:
            raise SystemExit(f"{name}: the answers disagree")
