"""The manual's examples run, and its links lead somewhere. Those in Rust are the engine's doctests."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import geodesica

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
ROLL = geodesica.sample("swiss-roll", 500)[0]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [line for line in lines if line.startswith("geodesica") and line != "geodesica serve"]


@pytest.mark.parametrize("page", ["python.md", "tutorial.md"])
def test_the_python_pages_have_code(page):
    assert blocks(ROOT / "docs" / page, "python")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_a_pages_code_runs_and_its_assertions_hold(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "\n".join(blocks(page, "python"))
    if "SCHEDULER" not in code:
        exec(code, {"X": ROLL})
        return
    cluster = pytest.importorskip("distributed").LocalCluster
    with cluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as local:
        exec(code.replace("tcp://SCHEDULER:8786", local.scheduler_address), names := {"X": ROLL})
        names["isomap"].client.close()
    assert names["isomap"].embedding_.shape == (500, 2)


@pytest.mark.skipif(sys.platform == "win32", reason="runs bash")
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_a_pages_commands_run(page, tmp_path):
    table = pd.DataFrame(ROLL, ["Oslo", "Rome", *(f"town {row}" for row in range(498))], ["x", "y", "z"])
    table["region"] = np.where(table.y > 10, "north", "south")
    table.to_excel(tmp_path / "survey.xlsx")
    table.to_csv(tmp_path / "survey.csv")
    table[:20].to_csv(tmp_path / "later.csv")
    np.save(tmp_path / "images.npy", ROLL)
    subprocess.run(["bash", "-ec", "\n".join(commands(page))], cwd=tmp_path, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
