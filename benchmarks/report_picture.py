"""Take the README's picture of a report, with the Chromium that is on PATH.

python benchmarks/report_picture.py RUN/report.html docs/report.png [--height 1000]
"""

import argparse
import io
import os
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

WIDTH, SCALE = 1240, 1.5
COLOURS = 128  # a palette makes the file a third of the size


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("report", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--height", type=int, default=1000, help="how much of the page, in pixels")
    given = parser.parse_args()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        )
        size = {"width": WIDTH, "height": given.height}
        page = browser.new_page(viewport=size, device_scale_factor=SCALE, offline=True)
        page.goto(given.report.absolute().as_uri())
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(COLOURS, Image.Quantize.MAXCOVERAGE).save(given.picture, optimize=True)
    print(f"{given.picture}: {given.picture.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
