"""Real servers on the shipped bundles, and a headless Chromium, for the tests of the page."""

import shutil

import httpx2
import pytest

from tests.web.serving import serving


@pytest.fixture(scope="package")
def address():
    with serving() as url:
        yield url


@pytest.fixture(scope="package")
def stand_in():
    """The address of a server whose rewriter is a few rules."""
    with serving(module="tests.web.stand_in") as url:
        yield url


@pytest.fixture(scope="package")
def client(address):
    with httpx2.Client(base_url=address, timeout=120, trust_env=False) as session:
        yield session


@pytest.fixture(scope="package")
def post(client):
    """Ask a route, and get its answer, which must not be a refusal."""

    def ask(route, **body):
        response = client.post(f"api/{route}", json=body)
        assert response.status_code == 200, response.text
        return response.json()

    return ask


@pytest.fixture(scope="package")
def parser(client):
    if not client.get("api/parser").json()["available"]:
        pytest.skip("needs spaCy and en_core_web_sm")


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("needs Chromium on the path, as from `apt-get install chromium`")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def tab(browser):
    context = browser.new_context(
        viewport={"width": 1360, "height": 900},
        permissions=["clipboard-read", "clipboard-write"],
        reduced_motion="reduce",
    )
    return context.new_page()
