import pytest
import sacrebleu

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.metrics import BLEU, CHRF, PINC, SACREBLEU

OUTPUTS = ["And he said unto them, Go up to the city.", "", "the king was very angry with him"]
REFERENCES = ["And he said unto them: Go up to the town.", "Amen.", "And the king was very angry with him."]


def test_summed_statistics_give_sacrebleus_own_scores():
    paper = sacrebleu.corpus_bleu(OUTPUTS, [REFERENCES], tokenize="none").score
    standard = sacrebleu.corpus_bleu(OUTPUTS, [REFERENCES]).score
    assert BLEU.corpus_score(OUTPUTS, REFERENCES) == pytest.approx(paper)
    assert SACREBLEU.corpus_score(OUTPUTS, REFERENCES) == pytest.approx(standard)
    assert CHRF.corpus_score(OUTPUTS, REFERENCES) == pytest.approx(
        sacrebleu.corpus_chrf(OUTPUTS, [REFERENCES]).score
    )
    assert "tok:none" in BLEU.signature()
    assert "tok:13a" in SACREBLEU.signature()


@pytest.mark.parametrize(
    ("outputs", "sources", "expected"),
    [
        (["a b c d"], ["a b c d"], 0),
        (["w x y z"], ["a b c d"], 100),
        (["a b c x"], ["a b c d"], 100 * (1 - (3 / 4 + 2 / 3 + 1 / 2 + 0) / 4)),
        (["a b c d", "x"], ["a b c d", "e"], 100 * (1 - (4 / 5 + 1 + 1 + 1) / 4)),  # pooled
        (["a a"], ["a b"], 100 * (1 - (1 / 2 + 0) / 2)),  # clipped, and too short for trigrams
        ([""], ["a"], 0),
    ],
)
def test_pinc(outputs, sources, expected):
    assert PINC.corpus_score(outputs, sources) == pytest.approx(expected)


def test_every_reference_counts_and_a_blank_one_is_none():
    others = ["And he said unto them, Go.", "So be it.", ""]
    expected = sacrebleu.corpus_bleu(OUTPUTS, [REFERENCES, [*others[:2], None]]).score
    assert SACREBLEU.corpus_score(OUTPUTS, REFERENCES, others) == pytest.approx(expected)
    assert SACREBLEU.corpus_score(OUTPUTS, others, REFERENCES) == pytest.approx(expected)
    assert expected > SACREBLEU.corpus_score(OUTPUTS, REFERENCES)
    assert BLEU.corpus_score(["a b c d"], ["a b c d e f g h i"], [""]) < 50  # still too short


def test_unequal_lengths_are_an_error():
    with pytest.raises(StyleEQError, match="2 outputs against 3"):
        BLEU.statistics(OUTPUTS[:2], REFERENCES)
