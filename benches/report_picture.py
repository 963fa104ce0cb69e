"""Makes docs/report.png, the top of the benchmark's page for the bots.

python benches/report_picture.py
"""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

PICTURE = Path(__file__).parents[1] / "docs" / "report.png"
WIDTH = 1040


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "report.html")
        command = [sys.executable, "-m", "showdown", "benchmark", "--out", scratch, "--html", file]
        subprocess.run(command, check=True, capture_output=True)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(
                viewport={"width": WIDTH, "height": 800}, device_scale_factor=1.5
            )
            page.goto(file.as_uri())
            bottom = page.locator(".panel").first.evaluate("e => e.getBoundingClientRect().bottom")
            clip = {"x": 0, "y": 0, "width": WIDTH, "height": bottom + 12}
            shot = page.screenshot(clip=clip, full_page=True)
    picture = Image.open(io.BytesIO(shot)).convert("RGB")
    picture.quantize(128, Image.Quantize.MAXCOVERAGE).save(PICTURE, optimize=True)
    print(f"{PICTURE.name}: {PICTURE.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
