import pytest

from fairseq_styleeq.controls.shape import count_shape


@pytest.mark.parametrize(
    ("text", "passives"),
    [
        ("The report was written by the committee, and it was quickly approved.", 2),
        ("It has not been paid.", 1),
        ("Was the old bridge built by them?", 1),
        ("She was surprised by the news.", 1),
        ("Cheques are no longer accepted by banks, and were at first refused by shops.", 2),
        ("The plan is too complicated, and is seldom followed.", 1),
        ("She was tired, and the door was red.", 0),
        ("He has written, and it is indeed late.", 0),
        ("There were a hundred.", 0),
        ("He is Alfred.", 0),
    ],
)
def test_passives(text, passives):
    assert count_shape(text)["passive"] == passives


def test_words_are_those_of_the_longest_sentence():
    assert count_shape("It's a well-known fact — truly. Go.")["words"] == 5
    assert count_shape("")["words"] == 0
