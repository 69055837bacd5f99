"""The web app, in headless Chromium."""

import shutil
import statistics
import subprocess
from collections.abc import Callable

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
                print_row(
                    f"{job}, {rows:,} points",
                    duration(statistics.median(times) / 1000),
                    duration(max(times) / 1000),
                )
                page.close()
        finally:
            server.terminate()
