import pytest

from fairseq_styleeq.text.gutenberg import book_paragraphs, plain_typography

BOOK = """\
This eBook is for the use of anyone anywhere.

***START OF THE PROJECT GUTENBERG EBOOK THE LONG
NIGHT***

Produced by an anonymous volunteer.

CONTENTS

I. The door opens . . . . . . 1
II. It shuts again . . . . . . 9

CHAPTER I. In which a door opens.

[Illustration: The door [shut].]

The door was _very_ old,[1] and its well-
worn latch----a =heavy= one--would not lift.[Footnote 1: Of oak [so
they say].

And of iron.]

    The night is long,
    The wind is cold,
    And I am old.

       *       *       *       *       *

+--------------+
| a box, too.  |
+--------------+

“It’s shut — quite shut . . .”

[1] A note on the door.

End of Project Gutenberg's The Long Night

It is a licence that follows.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_the_prose_is_left(line_end):
    assert list(book_paragraphs(BOOK.replace("\n", line_end))) == [
        "The door was very old, and its well-worn latch--a heavy one--would not lift.",
        '"It\'s shut--quite shut..."',
    ]


def test_an_index_ends_a_book_but_not_from_its_contents():
    body = "It was a long and quiet night in the house.\n\n" * 1000
    assert len(list(book_paragraphs(f"INDEX\n\n{body}INDEX\n\nNight, its length in the house."))) == 1000


def test_a_paragraph_a_line():
    line = "It was a long and quiet night in the house. " * 6
    assert list(book_paragraphs(f"{line}\n" * 4)) == [line.strip()] * 4


def test_typography_keeps_ranges_and_broken_names():
    assert plain_typography("Mr. B— said 1–2…") == "Mr. B-- said 1-2..."


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Mr. B---- said so.", "Mr. B-- said so."),
        ("Mr. B—— and Dr. F--- met.", "Mr. B-- and Dr. F-- met."),
        ("He is a d---- fool, by G----d.", "He is a d-- fool, by G--d."),
        ("It was I -- and plan B ---- no less.", "It was I--and plan B--no less."),
        ("It isn't---- well, a-- a lie.", "It isn't--well, a--a lie."),
    ],
)
def test_only_a_blanked_word_keeps_the_space_after_its_dash(text, plain):
    assert plain_typography(text) == plain


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ('"I wonder if . . . "', '"I wonder if..."'),
        ("“I wonder _if… _”", '"I wonder if..."'),
        ('"I wonder if -- "', '"I wonder if--"'),
        ("“He said, ‘Go.’ ”", "\"He said, 'Go.'\""),
    ],
)
def test_a_space_before_the_last_quotation_mark_loses_no_paragraph(text, plain):
    assert list(book_paragraphs(text)) == [plain]


def test_sentences_of_names_are_prose_and_titles_are_not():
    prose = ["Lady Knollys smiled.", "It was Sir Francis Varney.", 'Trigger nodded. "Fine."']
    others = [
        "Relation between Grammar and Logic.",
        "The Same Subject continued.",
        "Honoré de Balzac.",
        "May 12, 1794.",
        "THE ELEMENTS OF POLITICS. 8vo. 14s. net.",
    ]
    assert list(book_paragraphs("\n\n".join(prose + others))) == prose
