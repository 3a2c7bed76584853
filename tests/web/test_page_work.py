"""The page keeps the writer's work. In headless Chromium, with rules in place of the rewriter."""

import re

import pytest

from tests.web.browsing import (
    choose,
    expect,
    output,
    press,
    review,
    settled,
    slider,
    type_at,
    visiting,
    write,
)

SCARED = "It scared him, but he can't go."
REWRITTEN = "It frightened him; but he cannot go."
PICKED = "It scared him; but he cannot go."
CHAPTER = "\n\n".join(f"Door {number} scared him. Wall {number} scared her." for number in range(20))


@pytest.fixture
def page(tab, stand_in):
    with visiting(tab, stand_in, parser=False, mode="rewrite", text=SCARED) as opened:
        yield opened


def asked_sentences(page):
    """A list that gains the raw paragraph and the number of each sentence whose rewrite is asked for."""
    asked = []

    def note(route):
        body = route.request.post_data_json
        if body.get("n_best", 1) == 1:
            asked.extend((each["context"]["raw"], at) for each in body["excerpts"] for at in each["numbers"])
        route.continue_()

    page.route("**/page/sentences", note)
    return asked


def test_styles_modes_limits_and_the_narrator(page):
    write(
        page, "I knocked on the very old door, and he opened it. It was opened by him. It scared seven men."
    )
    expect(page.get_by_role("radio", name="As written")).to_be_checked()
    choose(page, "Plain")
    expect(page.get_by_role("radio", name="Faithful")).to_be_disabled()
    assert output(page).endswith("old door, and he opened it. It was opened by him. It scared seven men.")
    stayed = page.locator("#output .stayed")
    expect(stayed).to_have_attribute(
        "title", "Left as you wrote it: the rewrite would have changed a number."
    )
    expect(page.locator("#warning")).to_contain_text("1 sentence stayed in your own words")

    page.get_by_role("spinbutton").fill("8")
    choose(page, "She")
    assert re.match(r"She knocked on the old door\. (And he|He) opened it\. ", output(page))
    choose(page, "None")
    page.get_by_role("checkbox", name="No passives").check()
    assert re.match(r"She knocked on the very old door\. (And he|He) opened it\. ", output(page))
    stayed.click()
    expect(page.locator("#equalizer .unmet")).to_contain_text("still has a passive")


def test_a_slider_gives_english_or_declines(page):
    choose(page, "None")
    write(page, "She waited, he left.")
    slider(page, "Conjunctions").fill("1")
    assert output(page) == "She waited, and he left."
    slider(page, "Conjunctions").fill("3")
    assert output(page) == "She waited, he left."
    expect(page.locator("#equalizer .unmet")).to_contain_text("so conjunctions stay at 0, not 3")


def test_back_and_another_tab_have_the_work_until_it_is_cleared(page, stand_in):
    review(page, "nr")
    press(page, "Lock conjunctions")
    page.get_by_role("checkbox", name="Pronouns").check()
    assert output(page) == PICKED

    other = page.context.new_page()
    other.route("**/api/parser", lambda route: route.fulfill(json={"available": False}))
    other.goto(stand_in)
    assert output(other) == PICKED
    expect(other.get_by_role("button", name="Lock conjunctions")).to_have_attribute("aria-pressed", "true")
    expect(other.get_by_role("checkbox", name="Pronouns")).to_be_checked()
    type_at(other, len(SCARED), " Go.")
    other.close()
    expect(page.locator("#output")).to_have_text(f"{PICKED} Go.")
    page.get_by_role("link", name="The JSON API").click()
    page.go_back()
    assert output(page) == f"{PICKED} Go."

    choose(page, "KJV")
    assert output(page) == f"{REWRITTEN} Go."
    choose(page, "Gothic")
    assert output(page) == f"{PICKED} Go."

    press(page, "Clear my work")
    expect(page.locator("#toast")).to_contain_text("Cleared")
    assert page.evaluate("localStorage.length") == 0
    assert "Go." not in page.locator("#source").input_value()


def test_a_pick_stays_with_its_own_twin_and_follows_its_markup(page):
    write(page, f"{SCARED} {SCARED}")
    press(page, "Next sentence")
    review(page, "nr")
    assert output(page) == f"{REWRITTEN} {PICKED}"
    type_at(page, len("It"), " so")
    first = REWRITTEN.replace("It", "It so")
    assert output(page) == f"{first} {PICKED}"

    second = len(SCARED) + len(" so ")
    type_at(page, second + SCARED.index(" go"), "*")
    type_at(page, second + SCARED.index("can't"), "*")
    type_at(page, second + SCARED.index(" him"), "_")
    type_at(page, second, "_")
    assert output(page) == f"{first} _It scared_ him; but he *cannot* go."


def test_a_sentence_is_rewritten_in_its_paragraph(page):
    write(page, "> She waited for a while, he\n> left, and it was very late.")
    slider(page, "Conjunctions").fill("2")
    assert output(page) == "> She waited for a while, and he\n> left, and it was late."

    write(page, "“Go. She waited, he was very late. Go,” he said.")
    page.get_by_role("checkbox", name="Dialogue").check()
    page.locator("#output .sentence").nth(1).click()
    slider(page, "Conjunctions").fill("1")
    assert "She waited, he was very late." in output(page)


def test_typing_rewrites_only_the_sentence_that_changed(page):
    write(page, CHAPTER)
    asked = asked_sentences(page)
    type_at(page, CHAPTER.index(" 7 scared her"), "s")
    assert output(page) == CHAPTER.replace("Wall 7", "Walls 7").replace("scared", "frightened")
    assert asked == [("Door 7 scared him. Walls 7 scared her.", 1)]

    def is_mirrored():
        return page.evaluate("mirror.textContent === `${source.value}\\n` && mirror.offsetHeight") == (
            page.evaluate("source.scrollHeight")
        )

    page.keyboard.type(".\n\n")
    assert is_mirrored()
    settled(page)
    assert is_mirrored()


def test_a_chapter_fills_from_the_top_and_can_be_stopped(page):
    held = []

    def hold_later_batches(route):
        excerpts = route.request.post_data_json["excerpts"]
        is_held = len(excerpts) > 1 and not excerpts[0]["context"]["raw"].startswith("Door 0")
        held.append(route) if is_held else route.continue_()

    page.route("**/page/sentences", hold_later_batches)
    page.evaluate("text => navigator.clipboard.writeText(text)", CHAPTER)
    page.locator("#source").select_text()
    page.keyboard.press("Control+v")
    expect(page.locator("#filling-note")).to_have_text("Rewriting… 7 of 40 sentences")
    sentences = page.locator("#output .sentence")
    assert ["frightened" in text for text in sentences.all_text_contents()] == [True] * 7 + [False] * 33
    sentences.nth(10).click()
    expect(sentences.nth(10)).to_have_text("Door 5 frightened him.")
    assert len(held) == 1

    press(page, "Stop")
    expect(settled(page).locator("#filling-note")).to_have_text("Stopped after 8 of 40 sentences")
    page.unroute("**/page/sentences")
    press(page, "Go on")
    assert output(page) == CHAPTER.replace("scared", "frightened")


def test_after_a_failure_nothing_is_said_to_be_under_way(page):
    page.route("**/page/sentences", lambda route: route.abort())
    choose(page, "Philosophy")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    assert output(page) == SCARED
    assert page.locator("[aria-busy=true]").count() == page.get_by_text("Rewriting…").count() == 0
    expect(page.locator("#copy")).to_be_disabled()
    page.unroute("**/page/sentences")
    press(page, "Try again")
    assert output(page) == REWRITTEN
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(page.locator("#equalizer .parser-help")).to_contain_text("scripts/setup parse")
    expect(slider(page, "Dependent clauses")).to_be_disabled()

    write(page, f"\0{SCARED}")
    assert output(page) == REWRITTEN
    write(page, "")
    assert output(page) == ""
    expect(slider(page, "Conjunctions")).to_be_disabled()
