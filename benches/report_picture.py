"""Makes docs/report.png, the top of a bot's report.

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

import showdown

PICTURE = Path(__file__).parents[1] / "docs" / "report.png"
WIDTH = 1040


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, file = Path(scratch, "run"), Path(scratch, "report.html")
        showdown.run("holdem", "bot:random", episodes=20, seed=1, out=folder)
        command = [sys.executable, "-m", "showdown", "report", folder, "--html", file]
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
