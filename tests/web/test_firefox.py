"""A writer's work in headless Firefox, with rules in place of the rewriter.

Playwright drives only its own build of Firefox, so these tests use Mozilla's Marionette.
"""

import shutil

import pytest

marionette = pytest.importorskip("marionette_driver.marionette")
keys = pytest.importorskip("marionette_driver.keys").Keys
Wait = pytest.importorskip("marionette_driver").Wait

SCARED = "It scared him, but he can't go."
PICKED = "It scared him; but he cannot go."


class Page:
    def __init__(self, browser, downloads):
        self.browser, self.downloads = browser, downloads

    def find(self, selector):
        self.until(lambda: self.browser.find_elements("css selector", f"[data-settled=true] {selector}"))
        return self.browser.find_element("css selector", selector)

    def until(self, condition):
        Wait(self.browser, timeout=60).until(lambda _: condition())

    def shows(self, text):
        self.until(lambda: self.find("#output").get_property("textContent") == text)

    def write(self, text):
        self.find("#source").clear()
        self.find("#source").send_keys(text)

    def review(self, presses):
        self.find("#output [aria-current]").send_keys(presses)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox on the path, as from `apt-get install firefox-esr`")
    downloads = tmp_path_factory.mktemp("downloads")
    prefs = {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    log = tmp_path_factory.mktemp("firefox") / "log"
    browser = marionette.Marionette(bin=path, port=0, headless=True, prefs=prefs, gecko_log=str(log))
    try:
        browser.start_session({"strictFileInteractability": False})
        browser.set_window_rect(width=1360, height=1100)
        yield Page(browser, downloads)
    finally:
        browser.cleanup()


@pytest.fixture
def page(firefox, stand_in):
    firefox.browser.navigate(stand_in)
    firefox.find("#clear").click()
    return firefox


def test_a_review_outlasts_a_reload_and_back(page, stand_in):
    page.write(SCARED)
    page.shows("It frightened him; but he cannot go.")
    page.review("nr")
    page.shows(PICKED)
    page.browser.refresh()
    page.shows(PICKED)
    page.browser.navigate(f"{stand_in}static/icon.svg")
    page.browser.go_back()
    page.shows(PICKED)


def test_a_slider_gives_english_or_declines(page):
    page.write("She waited, he left.")
    page.shows("She waited, he left.")
    slider = page.find("#equalizer [data-control=conjunction] input[type=range]")
    slider.send_keys(keys.ARROW_UP)
    page.shows("She waited, and he left.")
    slider.send_keys(keys.ARROW_UP * 2)
    page.until(lambda: "stay at 0, not 3" in page.find("#equalizer .unmet").text)
    page.shows("She waited, he left.")


def test_a_file_is_reviewed_and_comes_back_in_its_encoding(page, tmp_path):
    text = "# It scared him\r\n\r\nThe café *scared* him, but\r\nhe left.\r\n"
    (tmp_path / "notes.md").write_bytes(text.encode("utf-16"))
    page.find("#chooser").send_keys(str(tmp_path / "notes.md"))
    page.until(lambda: "notes.md" in page.find("#source-note").text)
    page.review("nnr")
    page.find("#download").click()
    saved = page.downloads / "notes-gothic.md"
    page.until(lambda: saved.exists() and saved.stat().st_size)
    assert saved.read_bytes() == text.replace("*scared*", "*frightened*").encode("utf-16")
