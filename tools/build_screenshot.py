"""Take the README's picture of the HTML report: `python tools/build_screenshot.py`."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import benchproof

PICTURE = Path(__file__).resolve().parent.parent / "docs/images/report.png"
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]

with tempfile.TemporaryDirectory() as scratch:
    out, file = Path(scratch, "gp"), Path(scratch, "report.html")
    run = benchproof.run("whatworked", "control:gp-effect", options={"suite": "four"}, out=out)
    file.write_text(benchproof.render(run, "html"), encoding="utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1280, "height": 1580})
        page.goto(file.as_uri())
        page.wait_for_selector(".plot:not([data-drawn])", state="detached", timeout=120_000)
        page.wait_for_timeout(3000)
        picture = Image.open(io.BytesIO(page.screenshot()))
    # With a palette it takes a third of the bytes, and looks the same.
    picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(PICTURE, optimize=True)
