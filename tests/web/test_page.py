"""The page in headless Chromium, against the real server and the shipped bundles."""

import re
from functools import cache

import pytest

from fairseq_styleeq import Rewriter
from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.text.tokens import words
from tests.web.browsing import (
    choose,
    clipboard,
    command,
    downloaded,
    expect,
    output,
    press,
    settled,
    slider,
    visiting,
    write,
)
from tests.web.serving import printed_by

FIRST = "I didn't know why he had come, but his face scared me, so I tried to leave the room."
SECOND = "Maybe the house was empty."
PASSAGE = f"{FIRST} {SECOND}"


shipped = cache(Rewriter)


@pytest.fixture
def page(tab, address):
    with visiting(tab, address, mode="faithful") as opened:
        yield opened


def rewritten(text, **options):
    return shipped().transfer(text, warn=False, **{"to": "gothic", "mode": "faithful", **options}).text


def test_it_opens_with_an_example_and_follows_the_settings(page):
    example = page.locator("#source").input_value()
    assert output(page) == rewritten(example) != example
    assert page.locator("#output .change").count() >= 3

    write(page, PASSAGE)
    page.get_by_role("radio", name="Philosophy").check()
    page.get_by_role("radio", name="Free").check()
    page.get_by_role("checkbox", name="Pronouns").check()
    assert output(page) == rewritten(PASSAGE, to="philosophy", mode="free", keep="pronouns")

    choose(page, "ASV")
    assert output(page) == rewritten(PASSAGE, to="asv", mode="free", keep="pronouns")
    expect(page.get_by_role("radio", name="Rewrite")).to_be_disabled()
    slider(page, "Strength").fill("0")
    assert output(page) == PASSAGE


def test_the_sliders_stand_at_the_counts_of_the_clicked_sentence(page, post, parser):
    write(page, PASSAGE)
    sentence = page.locator("#output .sentence").nth(1)
    sentence.dispatch_event("click")
    faders = settled(page).locator("#equalizer .fader")
    shown = faders.evaluate_all(
        "all => all.map(f => [f.dataset.control, f.querySelector('input').valueAsNumber])"
    )
    assert len(shown) == 17
    (counted,) = post("controls", text=sentence.text_content(), parse=True)["sentences"]
    assert dict(shown).items() <= counted["counts"].items()
    expect(slider(page, "Determiners")).to_have_attribute("max", "6")
    expect(slider(page, "Determiners")).to_have_attribute(
        "aria-valuetext", re.compile(r"on auto, usually \d")
    )


def test_a_slider_moves_one_sentence_and_lights_its_words(page):
    write(page, PASSAGE)
    choose(page, "Free")
    before = output(page)
    slider(page, "Conjunctions").fill("3")
    first = rewritten(FIRST, mode="free", counts={"conjunction": 3})
    assert output(page) == f"{first} {rewritten(SECOND, mode='free')}"
    lit = page.locator("#output .lit").all_text_contents()
    assert len(lit) == count_words(words(" ".join(lit)))["conjunction"] == 3

    expect(page.get_by_role("button", name="Lock conjunctions")).to_have_attribute("aria-pressed", "true")
    write(page, f"{SECOND} {FIRST}")
    assert output(page).endswith(first)
    press(page, "Undo")
    press(page, "Lock conjunctions")
    assert output(page) == before


def test_a_fader_follows_the_mouse_and_one_undo_takes_the_drag_back(page):
    choose(page, "Free")
    before = output(page)
    box = slider(page, "Punctuation marks inside the sentence").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] - 5)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"], steps=4)
    assert output(page) != before
    assert slider(page, "Punctuation marks inside the sentence").bounding_box() == box
    page.mouse.up()
    page.keyboard.press("Control+z")
    assert output(page) == before


def test_a_request_that_cannot_be_met_says_so(page):
    choose(page, "Free")
    write(page, SECOND)
    slider(page, "Female pronouns").fill("3")
    slider(page, "All third-person pronouns").fill("1")
    expect(settled(page).locator("#equalizer .unmet")).to_contain_text("No good way was found")
    press(page, "All on auto")
    expect(page.locator("#equalizer .unmet")).to_be_empty()


def test_a_changed_word_can_be_chosen_or_kept_by_keyboard(page):
    write(page, FIRST)
    before = output(page)
    page.locator("#output .sentence").focus()
    page.keyboard.press("Tab")
    word = page.locator("#output .change").first
    expect(word).to_be_focused()
    suggested = word.text_content()
    page.keyboard.press("Enter")
    original = page.get_by_role("menuitemradio", name="keep the original").get_attribute("value").strip()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    assert output(page) == before.replace(suggested, original, 1) != before
    expect(word).to_be_focused()

    word.click()
    page.get_by_role("menuitemradio").first.click()
    assert output(page) == before


def test_other_wordings_and_whole_alternatives_can_be_chosen_and_undone(page, post):
    write(page, FIRST)
    before = output(page)
    spans = post("transfer", text=FIRST, to="gothic", mode="faithful", choices=True)["sentences"][0]["spans"]
    place = next(place for place, span in enumerate(spans) if span["wordings"])
    page.locator(f"#output [data-place='{place}']").click()
    page.get_by_role("menuitemradio").nth(1).click()
    spans[place]["output"] = spans[place]["wordings"][0]
    reworded = "".join(span["output"] for span in spans)
    assert output(page) == reworded

    other = page.locator("#alternatives button[aria-pressed=false]").nth(1)
    text = other.get_attribute("value")
    other.click()
    assert output(page) == text not in (before, reworded)
    for button, expected in (("Undo", reworded), ("Undo", before), ("Redo", reworded)):
        press(page, button)
        assert output(page) == expected


def test_copy_download_and_the_command_line_give_the_text_shown(page, tmp_path):
    choose(page, "Free")
    write(page, f"😀 {FIRST}\n\nIt *didn't* cost $5, and\nhe didn't care. {SECOND}")
    page.locator("#output .sentence").first.dispatch_event("click")
    slider(settled(page), "Conjunctions").fill("1")
    press(page, "Next sentence")
    page.locator("#alternatives button", has_text="the original").click()
    shown = output(page)
    assert "\n\nIt *didn't* cost $5, and\nhe didn't care. " in shown

    press(page, "Copy")
    assert clipboard(page) == shown
    assert downloaded(page) == ("gothic.txt", shown.encode())
    assert printed_by(command(page), tmp_path) == shown


def test_the_chart_has_the_rates_before_and_after(page):
    choose(page, "Free")
    write(page, FIRST)
    slider(page, "Conjunctions").fill("4")
    rates = [
        100 * count_words(norms)["conjunction"] / len(norms) for norms in map(words, (FIRST, output(page)))
    ]
    rates.append(shipped().styles["gothic"].rates["conjunction"])
    cells = page.locator("#profile [data-control=conjunction] td:not(.plot-cell)").all_text_contents()
    assert list(map(float, cells)) == pytest.approx(rates, abs=0.06)


def test_compose(page):
    page.get_by_role("link", name="Compose").click()
    page.get_by_role("textbox", name="Content words").fill("captain, watched stars")
    slider(page, "Determiners").fill("2")
    slider(page, "Negations").fill("1")
    sentence = settled(page).locator("#composed").text_content()
    assert re.search(r"captain.* watched.* stars.*\.$", sentence, re.IGNORECASE)
    assert count_words(words(sentence)).items() >= {"determiner": 2, "negation": 1}.items()
    page.reload()
    expect(page.locator("#composed")).to_have_text(sentence)


def test_a_slow_answer_never_overwrites_a_newer_one(page):
    # The first answer is held back, and deaf to being cancelled, until the second is on the page.
    page.evaluate(
        """() => {
          const real = fetch;
          window.fetch = async (url, options) => {
            window.fetch = real;
            const answer = await (await real(url, { ...options, signal: null })).json();
            await new Promise((resolve) => (window.release = resolve));
            return { ok: true, json: async () => answer };
          };
        }"""
    )
    page.locator("#source").fill(FIRST)
    page.wait_for_function("() => 'release' in window")
    write(page, SECOND)
    page.evaluate("async () => { release(); await new Promise(requestAnimationFrame); }")
    assert output(page) == rewritten(SECOND)


def test_markup_is_shown_and_not_run(page):
    text = "He didn't see <script>window.ran = 1</script> or <img src=x onerror='window.ran = 1'> there."
    write(page, text)
    assert output(page) == rewritten(text)
    assert "<script>window.ran = 1</script>" in page.locator("#equalizer .line").text_content()
    assert page.locator("main script, main img").count() == 0
    assert page.evaluate("window.ran") is None


def test_every_control_has_a_name_for_a_screen_reader(page):
    tree = page.locator("body").aria_snapshot()
    assert len(re.findall(r'- slider "', tree)) == 18
    assert not re.findall(r'- (?:button|slider|radio|checkbox|textbox|spinbutton|link)(?! ")\b', tree)


def test_it_fits_every_width_and_has_a_dark_theme(page):
    write(page, f"{FIRST} {'x' * 200}")
    for width in (320, 390, 768, 1024, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    def red():
        return int(re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])

    assert red() > 200
    page.emulate_media(color_scheme="dark")
    assert red() < 50
    press(page, "Dark colours")
    page.reload()
    expect(page.locator("#theme")).to_have_attribute("aria-pressed", "false")
    assert red() > 200
