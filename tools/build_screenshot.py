"""Take the README's picture of the HTML report: `python tools/build_screenshot.py`."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import benchproof

PICTURE = Path(__file__).resolve().parent.parent / "docs/report.png"

with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    out, file = Path(scratch, "gp"), Path(scratch, "report.html")
    run = benchproof.run("whatworked", "control:gp-effect", options={"suite": "four"}, out=out)
    file.write_text(benchproof.render(run, "html"), encoding="utf-8")
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1280, "height": 1540})
    page.goto(file.as_uri())
    page.wait_for_selector(".js-plotly-plot")
    page.wait_for_timeout(3000)
    page.screenshot(path=PICTURE)
