"""Reading a table, and a whole report, beside pandas, SciPy and matplotlib."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from . import inputs
from .harness import COMMAND, Run, alone, best_of, command_peak, duration, print_header, print_row


def with_pandas(path: Path) -> Run:
    return best_of(lambda: len(pd.read_csv(path, index_col=0)))


def reading(folder: Path) -> None:
    rows = inputs.cube(530_000, 20) * 1000
    pd.DataFrame(rows, columns=[f"x{j}" for j in range(20)]).round(5).to_csv(path := folder / "large.csv")
    ours = best_of(
        lambda: subprocess.run([COMMAND, "inspect", path], check=True, capture_output=True)
    ).seconds
    theirs = alone(with_pandas, path).seconds
    print_row(
        f"read a {path.stat().st_size / 1e6:.0f} MB CSV",
        duration(ours),
        duration(theirs),
        f"{theirs / ours:.1f}×",
    )


def by_hand(folder: Path) -> None:
    """The report's sheets and figures, as an analyst would script them."""
    import matplotlib
    from scipy.sparse.csgraph import shortest_path
    from scipy.spatial.distance import pdist, squareform
    from sklearn.decomposition import PCA
    from sklearn.manifold import trustworthiness
    from sklearn.neighbors import kneighbors_graph

    matplotlib.use("agg")
    from matplotlib import pyplot
    from matplotlib.collections import LineCollection

    raw = pd.read_csv(folder / "in.csv", index_col=0)
    scaled = (raw - raw.mean()) / raw.std(ddof=0)
    links = kneighbors_graph(scaled, 12, mode="distance")
    links = links.maximum(links.T)
    geodesics = shortest_path(links)
    squares = geodesics**2
    values, vectors = np.linalg.eigh(
        -0.5 * (squares - squares.mean(0) - squares.mean(1)[:, None] + squares.mean())
    )
    axes, along = vectors[:, :-11:-1] * np.sqrt(values[:-11:-1]), squareform(geodesics, checks=False)
    flat, components = axes[:, :2], PCA().fit_transform(scaled)
    x, y = flat.T
    residuals = [1 - np.corrcoef(along, pdist(axes[:, :d]))[0, 1] ** 2 for d in range(1, 11)]
    measures = [residuals[1], trustworthiness(scaled, flat), trustworthiness(flat, scaled)]

    figures = [pyplot.subplots(figsize=(5, 4)) for _ in range(5)]
    figures[0][1].scatter(x, y, s=8)
    figures[1][1].add_collection(LineCollection(list(flat[np.transpose(links.nonzero())]), linewidths=0.2))
    figures[1][1].scatter(x, y, s=4)
    figures[2][1].bar(range(10), values[:-11:-1])
    figures[3][1].plot(residuals)
    figures[4][1].scatter(along[::100], pdist(flat)[::100], s=2)
    comparison = pyplot.figure(figsize=(8, 2.5))
    comparison.add_subplot(131, projection="3d").scatter(*raw.to_numpy().T, c=x)
    comparison.add_subplot(132).scatter(components[:, 0], components[:, 1], c=x)
    comparison.add_subplot(133).scatter(x, y, c=x)
    with pd.ExcelWriter(folder / "out.xlsx", engine="xlsxwriter") as book:
        neighbors = np.where(links.toarray() > 0, links.toarray(), np.nan)
        for number, sheet in enumerate([raw, scaled, flat, values, measures, neighbors, geodesics]):
            pd.DataFrame(sheet).to_excel(book, sheet_name=f"sheet {number}")
        charts = book.book.add_worksheet()
        for number, figure in enumerate([*(pair[0] for pair in figures), comparison]):
            figure.savefig(folder / f"{number}.svg")
            figure.savefig(folder / f"{number}.png", dpi=300)
            charts.insert_image(30 * number, 0, folder / f"{number}.png")


def scripted(folder: Path) -> Run:
    return best_of(lambda: by_hand(folder))


def reported(folder: Path, name: str) -> float:
    def once() -> None:
        subprocess.run(
            [COMMAND, "report", name, "-q", "-o", "out"], cwd=folder, check=True, capture_output=True
        )
        shutil.rmtree(folder / "out")

    return best_of(once).seconds


def small(folder: Path) -> None:
    pd.DataFrame(inputs.roll(1000), columns=["x", "y", "z"]).to_csv(folder / "in.csv")
    ours, theirs = reported(folder, "in.csv"), alone(scripted, folder).seconds
    print_row("report, 1,000 samples", duration(ours), duration(theirs), f"{theirs / ours:.0f}×")


def large(folder: Path) -> None:
    np.save(folder / "in.npy", inputs.public("mammoth_50k.npy"))
    run = command_peak(["report", "in.npy", "-q", "-o", "large"], folder)
    print_row("report, mammoth of 50,000", f"{duration(run.seconds)}, {run.megabytes:.0f} MB", "", "")


def run(wanted: Callable[[str], bool]) -> None:
    print_header("Job", "geodesica", "pandas, SciPy and matplotlib", "Ratio")
    for job in (reading, small, large):
        if wanted(job.__name__):
            with tempfile.TemporaryDirectory() as folder:
                try:
                    job(Path(folder))
                except FileNotFoundError as missing:
                    print_row(job.__name__, f"skipped: no {missing.filename}")
