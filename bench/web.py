"""The web app, in headless Chromium."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from typing import Any

from .harness import COMMAND, duration, print_header, print_row

# From moving the slider until the frame after the new picture, in milliseconds.
SLIDE = """k => new Promise(done => {
  const [slider, plot] = [document.getElementById("slider"), document.getElementById("plot")];
  const start = performance.now();
  const later = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  new MutationObserver(later).observe(plot, { attributeFilter: ["data-k"] });
  slider.value = k;
  slider.dispatchEvent(new Event("input"));
})"""

# The time between frames while each frame pans.
PAN = """async () => {
  const [plot, times] = [document.getElementById("plot"), []];
  for (let frame = 0; frame < 120; frame++) {
    plot.dispatchEvent(new KeyboardEvent("keydown", { key: frame % 2 ? "ArrowLeft" : "ArrowRight" }));
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, at) => time - times[at]);
}"""


def print_times(job: str, seconds: list[float]) -> None:
    print_row(job, duration(statistics.median(seconds)), duration(max(seconds)))


def download(page: Any) -> float:
    start = time.perf_counter()
    with page.expect_download():
        page.click("[data-file=report]")
    return time.perf_counter() - start


def run(wanted: Callable[[str], bool]) -> None:
    from playwright.sync_api import sync_playwright

    print_header("Job", "Median", "Slowest")
    serve = subprocess.Popen([COMMAND, "serve", "--no-open", "-q"], stdout=subprocess.PIPE, text=True)
    with serve as server, sync_playwright() as playwright:
        try:
            assert server.stdout
            address, browser = (
                server.stdout.readline(),
                playwright.chromium.launch(executable_path=shutil.which("chromium")),
            )
            for job, rows in [("slider to new picture", 5000), ("frame while panning", 100_000)]:
                if not wanted(job):
                    continue
                page = browser.new_page(locale="en", viewport={"width": 1440, "height": 900})
                page.goto(address)
                page.fill("#rows", str(rows))
                for target in ["text=Swiss roll", "nav [data-step=method]", "#run"]:
                    page.click(target)
                page.wait_for_selector("#plot[data-k]", timeout=120_000)
                times = (
                    [page.evaluate(SLIDE, k) for k in range(8, 31)] if rows == 5000 else page.evaluate(PAN)
                )
                print_times(f"{job}, {rows:,} points", [taken / 1000 for taken in times])
                if rows == 5000:
                    print_times("download the report, 5,000 points", [download(page) for _ in range(3)])
                page.close()
        finally:
            server.terminate()
