import textwrap
from pathlib import Path

import pytest

from fairseq_styleeq.text.books import files_in, read_paragraphs

CASES = Path(__file__).parents[1] / "cases"
ORDINARY = [
    "We left at nine.",
    "Thanks, Bob.",
    "The map is at https://example.org/a_b_c",
    "It rained all day 🙂",
    "I proofread the e-book for Project Gutenberg.",
    "Prepared by noon, the soup was cold.",
    "Part 2 of the plan failed.",
    "My score was 12",
    "[Note that the door was shut.]",
    "Use a | between the names.",
    "see you at the station",
]


def paragraphs(tmp_path, text, name="a.txt"):
    (tmp_path / name).write_text(text, "utf-8")
    return list(read_paragraphs(tmp_path / name))


@pytest.mark.parametrize("between", ["\n", "\r\n", "\n\n", "\n- "])
def test_ordinary_text_is_kept_however_it_is_laid_out(tmp_path, between):
    assert paragraphs(tmp_path, between.join(ORDINARY)) == ORDINARY


def test_markdown_keeps_it_too(tmp_path):
    assert paragraphs(tmp_path, "\n\n".join(ORDINARY), "a.md") == ORDINARY


def test_lines_of_one_length_without_stops_are_not_taken_for_wrapping(tmp_path):
    lines = [f"we walked to the shop on day {day} and it was shut" for day in range(10, 40)]
    assert paragraphs(tmp_path, "\n".join(lines)) == lines


def test_wrapped_paragraphs_are_joined_and_headings_and_tables_left_out(tmp_path):
    prose = ["I told Mr. Holt and Mrs. Lane that I would be in London by Monday. " * 4 + "So I was."] * 2
    wrapped = "\n".join(textwrap.fill(text, 60) for text in prose)
    layout = "Chapter 1. The door\n\nThe House on the Hill\n\n| a cell. | and one more. |\n\n* * *\n\n"
    assert paragraphs(tmp_path, layout + wrapped) == prose


@pytest.mark.parametrize("suffix", [".txt", ".md"])
@pytest.mark.parametrize("name", ["gutenberg-html-note.txt", "gutenberg-licence-mid-text.txt"])
def test_a_gutenberg_file_gives_its_books_and_nothing_else(tmp_path, name, suffix):
    found = paragraphs(tmp_path, (CASES / name).read_text("utf-8"), f"a{suffix}")
    assert [text.split()[0] for text in found] == ["FIRST", "LAST"]


def test_text_around_a_gutenberg_file_is_kept(tmp_path):
    book = (CASES / "gutenberg-html-note.txt").read_text("utf-8")
    licence = "Write to hear about new eBooks.\n\nOthers are listed in GUTINDEX.ALL"
    found = paragraphs(tmp_path, f"Mine is first.\n\n{book}{licence}\n\nOurs is last.")
    assert [text.split()[0] for text in found] == ["Mine", "FIRST", "LAST", "Ours"]


def test_hidden_files_and_links_that_lead_back_are_passed_over(tmp_path):
    for name in ("a/one.txt", "a/~$one.docx", ".trash/old.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a/up").symlink_to(tmp_path)
    assert files_in(tmp_path) == [tmp_path / "a/one.txt"]
