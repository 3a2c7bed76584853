import pytest

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus, size_table
from tests.evaluation.literary import toy


def test_samples_are_seeded_balanced_and_nested(corpus):
    small, large = corpus.sample(2), corpus.sample(5)
    assert [row["style"] for row in small] == sorted([*toy.PATTERNS] * 2)
    assert all(row in large for row in small)
    assert large == PreparedCorpus(corpus.folder).sample(5) != PreparedCorpus(corpus.folder, seed=1).sample(5)


def test_sizes(corpus, cache):
    assert size_table(corpus, cache).rows[0][:7] == ["gothic", 864 * 12, 864, 36 * 12, 36, 36 * 12, 36]


@pytest.mark.parametrize("content", ["{", "3\n", '{"text": "Hello."}\n', ""])
def test_a_bad_split_is_refused(tmp_path, content):
    with pytest.raises(StyleEQError, match=r"no train\.jsonl"):
        PreparedCorpus(tmp_path)
    for split in ("train", "valid", "test"):
        (tmp_path / f"{split}.jsonl").write_text(content)
    with pytest.raises(StyleEQError, match=r"test\.jsonl"):
        PreparedCorpus(tmp_path).sample(1)
