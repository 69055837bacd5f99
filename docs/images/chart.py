"""Draws the benchmarks page's first table as speed.png. Needs matplotlib."""

import re
from pathlib import Path

from matplotlib import pyplot

HERE = Path(__file__).parent
COLUMNS = {
    "geodesica": (1, "#0072b2", "o"),
    "scikit-learn": (4, "#e69f00", "s"),
    "Tapkee": (6, "#555555", "x"),
}


def seconds(cell: str) -> float:
    found = re.match(r"([\d.]+) (m?)s", cell)
    return float(found[1]) / (1000 if found[2] else 1) if found else float("nan")


section = (HERE.parent / "benchmarks.md").read_text("utf-8").split("## Fitting")[1].split("\n##")[0]
rows = [[cell.strip() for cell in line.split("|")[1:]] for line in section.splitlines() if line[:1] == "|"][
    2:
]
figure, axes = pyplot.subplots(figsize=(7, 3.2), layout="constrained")
for name, (column, color, marker) in COLUMNS.items():
    axes.plot(
        [seconds(row[column]) for row in rows], [row[0] for row in rows], marker, color=color, label=name
    )
axes.set(xscale="log", xlabel="Seconds for a fit, on two cores", xlim=(1e-3, 100))
axes.xaxis.set_major_formatter("{x:g}")
axes.invert_yaxis()
axes.grid(color="#e5e5e5")
axes.legend(loc="upper right")
figure.savefig(HERE / "speed.png", dpi=110)
