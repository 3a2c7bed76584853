import pytest

from fairseq_styleeq.engines.guards import term_pattern
from fairseq_styleeq.engines.rewriter.parts import read_parts

CLAUSE = "the rain fell on the roof of the old house all through the night, and nobody in it slept at all"


@pytest.mark.parametrize(
    "text",
    [
        "He said 你好 and left 😀.",
        "Write to ann@x.org, or see {0} and \ue000.",
        f"And {CLAUSE}; {CLAUSE}: {CLAUSE}.",
    ],
)
def test_a_model_that_copies_gives_the_text_back(text):
    parts = read_parts(text)
    assert all(part.sentence.isascii() and part.sentence[0].isupper() for part in parts)
    assert " ".join(part.written(part.sentence) for part in parts) == text


def test_only_a_long_sentence_is_cut():
    assert [part.sentence for part in read_parts("It rained; we left. Go.")] == ["It rained; we left.", "Go."]
    assert len(read_parts(f"And {CLAUSE}; {CLAUSE}.")) == 2


def test_a_term_can_be_hidden():
    (part,) = read_parts("The Big Room was dark.", [term_pattern("big room")])
    assert (part.sentence, part.written("Dark was the {0}.")) == (
        "The {0} was dark.",
        "Dark was the Big Room.",
    )
