import pytest

from fairseq_styleeq.engines.rewriter.spelling import respelt


@pytest.mark.parametrize(
    ("source", "draft", "expected"),
    [
        (
            "He writes, sets and sees teeth.",
            "He writeeth, seteth and seeth teeth.",
            "He writeth, setteth and seeth teeth.",
        ),
        (
            "She hopes that you take it.",
            "She hopeth that thou takeest it.",
            "She hopeth that thou takest it.",
        ),
        ("A big hall, an old cup.", "A immense hall, an goodly cup.", "An immense hall, a goodly cup."),
        ("A good, odd idea.", "An useful, a unusual notion.", "A useful, an unusual notion."),
        (
            "My hand is on your arm and your leg.",
            "Mine hand is upon thine arm and thine leg.",
            "Mine hand is upon thine arm and thy leg.",
        ),
        ("A big, hard job.", '"A exceeding and a onerous task."', '"An exceeding and an onerous task."'),
        ("My friend hates hats.", "A friend of mine hateth hats.", "A friend of mine hateth hats."),
    ],
)
def test_a_form_fits_its_letters(source, draft, expected):
    assert respelt(draft, source) == expected


@pytest.mark.parametrize(
    "text", ["It is mine to give.", "Take an mph reading, and plan a or b.", "He is the freest."]
)
def test_the_sources_own_spelling_stays(text):
    assert respelt(text, text) == text
