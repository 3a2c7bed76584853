"""The page takes a file. In headless Chromium, with rules in place of the rewriter."""

import io
import zipfile

import docx
import pytest
from lxml import etree

from tests.web.browsing import downloaded, expect, output, press, review, settled, slider, visiting


@pytest.fixture
def page(tab, stand_in):
    with visiting(tab, stand_in, parser=False, mode="rewrite", text="Go.") as opened:
        yield opened


def open_by_button(page, name, content):
    with page.expect_file_chooser() as chooser:
        press(page, "Open a file")
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def drop(page, name, content):
    make = """([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    }"""
    transfer = page.evaluate_handle(make, [name, list(content)])
    page.dispatch_event("#output", "drop", {"dataTransfer": transfer})


def word_file():
    document = docx.Document()
    document.add_heading("It scared him")
    paragraph = document.add_paragraph("The dog ")
    paragraph.add_run("scared").italic = True
    paragraph.add_run(" him, and he can'")
    paragraph.add_run("t go.")
    last = document.add_paragraph()
    last.add_run("It").font.name = "Courier New"
    last.add_run(" was very late.")
    document.save(content := io.BytesIO())
    return content.getvalue()


def test_a_word_file_is_reviewed_by_keyboard_and_comes_back_as_one(page):
    open_by_button(page, "story.docx", word_file())
    expect(page.locator("#output")).to_have_text("The dog frightened him, and he cannot go. It was late.")
    review(page, "nat<b>won't</b>\nr")
    reviewed = "The dog frightened him, and he <b>won't</b> go.\n\nIt was very late."
    assert output(page) == reviewed
    expect(page.locator("#review-note")).to_have_text("3 of 3, 3 reviewed")
    page.reload()
    assert output(page) == reviewed

    name, content = downloaded(page)
    body = etree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml"))
    removed, added = (["".join(each.itertext()) for each in body.iter(tag)] for tag in ("{*}del", "{*}ins"))
    assert name == "story-gothic.docx"
    assert ("".join(removed), "".join(added)) == ("scaredcan't", "frightened<b>won't</b>")

    page.get_by_role("checkbox", name="with tracked changes").uncheck()
    heading, *paragraphs = docx.Document(io.BytesIO(downloaded(page)[1])).paragraphs
    assert [heading.text, "\n\n".join(each.text for each in paragraphs)] == ["It scared him", reviewed]
    assert [run.text for run in paragraphs[0].runs if run.italic] == ["frightened"]

    press(page, "Close the file")
    assert output(page) == "Go."
    press(page, "Clear my work")
    expect(page.locator("#toast")).to_contain_text("Cleared")
    count = """() => new Promise((resolve) => (indexedDB.open("styleeq").onsuccess = ({ target }) =>
      (target.result.transaction("files").objectStore("files").count().onsuccess = (counted) =>
        resolve(counted.target.result))))"""
    assert page.evaluate(count) == 0


def test_a_dropped_file_keeps_its_encoding_and_its_markup(page):
    text = "# It scared him\r\n\r\nThe café *scared* him, but\r\nhe knew he left.\r\n\r\n    scared = 1\r\n"
    drop(page, "notes.md", text.encode("utf-16"))
    expect(page.locator("#source-note")).to_have_text("notes.md, 1 sentence")
    review(page, "nnt and so\ntwell\n")
    expected = text.replace("*scared* him,", "*frightened* him and so").replace("knew", "knew well")
    assert downloaded(page) == ("notes-gothic.md", expected.encode("utf-16"))
    page.keyboard.press("Shift+R")
    assert downloaded(page)[1] == text.encode("utf-16")

    for name, content, message in [
        ("cut.docx", word_file()[:500], "cut.docx is damaged"),
        ("page.html", b"<p>It scared him.</p>", "cannot open page.html"),
        ("empty.txt", b"", "no prose in empty.txt"),
    ]:
        drop(page, name, content)
        expect(page.get_by_role("alert")).to_contain_text(message)
    expect(page.locator("#source-note")).to_contain_text("notes.md")


def test_a_phone_reviews_and_moves_a_slider_by_touch(browser, stand_in):
    phone = browser.new_page(viewport={"width": 390, "height": 780}, has_touch=True, is_mobile=True)
    text = "It scared her, he can't go."
    with visiting(phone, stand_in, parser=False, mode="rewrite", text=text) as page:
        track = slider(page, "Conjunctions")
        box = track.bounding_box()
        track.tap(position={"x": box["width"] / 6, "y": box["height"] / 2})
        assert output(page) == "It frightened her, and he cannot go."
        for name in ("Next change", "Reject", "Accept", "Type over"):
            settled(page).get_by_role("button", name=name, exact=True).tap()
        page.get_by_role("textbox", name="Your wording").fill("will")
        page.get_by_role("button", name="Use it").tap()
        assert output(page) == "It scared her, and he will go."
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
