"""Take the README's picture of the page from a running `styleeq serve`, with the `chromium` on the path."""

import argparse
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from fairseq_styleeq.engines.request import MODES

PICTURE = Path(__file__).parent.parent / "docs/images/equalizer.png"
WIDTH = 1360


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8765, help="the server's (default: %(default)s)")
    parser.add_argument("--mode", choices=MODES, default="faithful", help="default: %(default)s")
    args = parser.parse_args()
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(
            viewport={"width": WIDTH, "height": 1000}, device_scale_factor=1.5, reduced_motion="reduce"
        )
        page.set_default_timeout(300_000)
        page.goto(f"http://127.0.0.1:{args.port}/")
        page.wait_for_selector("body[data-settled=true]")
        page.get_by_role("radio", name=args.mode.capitalize(), exact=True).check()
        page.wait_for_selector("body[data-settled=true]")
        page.get_by_role("button", name="Lock conjunctions").click()
        page.wait_for_selector("body[data-settled=true]")
        page.get_by_role("button", name="Next change").click()
        page.get_by_role("slider", name="Conjunctions").focus()
        height = page.evaluate("document.getElementById('equalizer').getBoundingClientRect().bottom + 15")
        page.screenshot(path=PICTURE, full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": height})


if __name__ == "__main__":
    main()
