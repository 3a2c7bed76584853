"""What the tests do on the page."""

import json
from contextlib import contextmanager

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


@contextmanager
def visiting(tab, address, *, parser=True, **state):
    """The page, in a browser that has kept `state`. It must raise no error, and ask nothing of elsewhere."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "request": lambda request: address in request.url or faults.append(request.url),
    }
    tab.goto(f"{address}static/icon.svg")
    tab.evaluate(
        "stored => { localStorage.clear(); localStorage.setItem('styleeq-work-rewrite', stored); }",
        json.dumps({"version": 1, "state": state}),
    )
    for event, listener in listeners.items():
        tab.on(event, listener)
    if not parser:
        tab.route("**/api/parser", lambda route: route.fulfill(json={"available": False}))
    tab.goto(address)
    yield settled(tab)
    tab.unroute_all(behavior="ignoreErrors")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


def settled(page):
    page.wait_for_selector("body[data-settled=true]", timeout=120_000)
    return page


def write(page, text):
    page.get_by_role("textbox", name="Source").fill(text)
    settled(page)


def type_at(page, offset, text):
    page.locator("#source").evaluate(
        "(area, at) => { area.focus(); area.setSelectionRange(at, at); }", offset
    )
    page.keyboard.type(text)


def output(page):
    return settled(page).locator("#output").text_content()


def slider(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, name):
    page.get_by_role("radio", name=name, exact=True).check()


def review(page, keys):
    """Press each of `keys` in the rewrite."""
    settled(page).locator("#output [aria-current]").focus()
    page.keyboard.type(keys)


def clipboard(page):
    expect(page.locator("#toast")).to_contain_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def command(page):
    press(page, "Command line")
    page.locator("#copy-command").click()
    expect(page.locator("#toast")).to_contain_text("command line")
    return clipboard(page)


def downloaded(page):
    """The name and the content of what Download gives."""
    with settled(page).expect_download() as download:
        press(page, "Download")
    return download.value.suggested_filename, download.value.path().read_bytes()
