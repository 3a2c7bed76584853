from random import Random

import pytest

from fairseq_styleeq import Rewriter
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning
from fairseq_styleeq.learn.pairs import learn_pairs
from tests.toy_bible import reword, toy_bible, verse

WORDINGS = {"has": "hath", "given": "carried", "brought": "handed"}  # in no version of the toy Bible


@pytest.fixture
def base(tmp_path_factory):
    return toy_bible(tmp_path_factory).bundle()


def write_pairs(path, size):
    sources = [verse(Random(seed)) for seed in range(size)]
    path.write_text("".join(f"{text}\t{reword(text, WORDINGS)}\n" for text in sources))
    return path


def test_a_new_style_is_learned_and_the_old_ones_stay(base, tmp_path):
    pairs = write_pairs(tmp_path / "pairs.tsv", 120)
    with pytest.warns(StyleEQWarning, match="only"):
        report = learn_pairs("Mixed", pairs, tmp_path / "out", model=base.directory)
    assert report.output_bleu > 90 > 70 > report.source_bleu

    before, after = Rewriter(base.directory), Rewriter(tmp_path / "out")
    sentences = ["Enoch has given the wool to you.", "Hagar has brought yon milk to ye."]
    assert after.rewrite(sentences, to="mixed")[0].output == "Enoch hath carried the wool to you."
    planted = "I didn't think we'd get it, and I wasn't sure I could."
    assert after.outliers("\n".join([*sentences, planted]), to="mixed")[0].text == planted
    for style in base.styles:
        options = {"to": style, "mode": "free", "n_best": 3}
        assert after.rewrite(sentences, **options) == before.rewrite(sentences, **options)


@pytest.mark.filterwarnings("error::fairseq_styleeq.errors.StyleEQWarning")
def test_pairs_that_do_not_fit_are_counted(base, tmp_path):
    pairs = write_pairs(tmp_path / "pairs.tsv", 120)
    pairs.write_text(pairs.read_text() + "wool " * 2000 + "\twool\n")
    with pytest.raises(StyleEQWarning, match=r"too long .*: 1$"):
        learn_pairs("Mixed", pairs, tmp_path / "out", model=base.directory)


@pytest.mark.parametrize(
    ("name", "size", "message"),
    [("old", 50, "already has"), ("a b", 50, "cannot name"), ("few", 3, "at least")],
)
def test_bad_requests_are_refused(base, tmp_path, name, size, message):
    with pytest.raises(StyleEQError, match=message):
        learn_pairs(name, write_pairs(tmp_path / "pairs.tsv", size), tmp_path / "out", model=base.directory)
    assert not (tmp_path / "out").exists()
