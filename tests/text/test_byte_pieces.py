import pytest

from fairseq_styleeq.text.byte_pieces import BytePieces
from tests.toy_rewriter import toy_rewriter


@pytest.fixture(scope="module")
def pruned(tmp_path_factory):
    whole = BytePieces.of_pretrained(toy_rewriter(tmp_path_factory).pretrained())
    return whole.pruned(266, ["honey", "honey"])


def test_pruning_keeps_the_pieces_in_use(pruned):
    assert pruned.encode("honey") == ["Ġhoney"]
    assert len(pruned.encode("silver")) > 1
    assert len(pruned.pieces) < 275


@pytest.mark.parametrize("text", ["Abel has silver.", "你好, Ωμέγα 😀", "<s> </s> <unk>"])
def test_any_text_comes_back(pruned, text):
    pieces = pruned.encode(text)
    assert set(pieces) <= set(pruned.pieces[4:])
    assert pruned.decode(pieces) == text
