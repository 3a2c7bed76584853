"""The project's own pairs."""

from pathlib import Path

import pytest

from fairseq_styleeq.corpora.exchanges import learn_lexicon
from fairseq_styleeq.corpora.prose_recipe import SHARES, draw_pairs, read_pairs

PAIRS = Path(__file__).parents[2] / "pairs"


@pytest.fixture(scope="module")
def splits(tmp_path_factory):
    """Without the books, which take long to read."""
    folder = tmp_path_factory.mktemp("pairs")
    for name in ("modern", "listed", "corrected", "plain", "edits", "held-out"):
        (folder / name).symlink_to(PAIRS / name)
    return read_pairs(folder, {})


def texts(kinds):
    return {text for pairs in kinds.values() for pair in pairs for text in (pair.source, pair.target)}


def test_no_held_out_sentence_is_trained_on(splits):
    held_out = {
        line for path in PAIRS.glob("held-out/*.txt") for line in path.read_text("utf-8").splitlines()
    }
    assert len(held_out) > 200
    assert held_out.isdisjoint(texts(splits["train"]))


def test_a_row_is_in_one_split(splits):
    train, valid = ({pair.source for pair in splits[name]["modern"]} for name in ("train", "valid"))
    assert valid and train.isdisjoint(valid)


def test_kinds_are_drawn_by_their_shares(splits):
    kinds = splits["valid"]
    shares = dict.fromkeys(SHARES, 0) | {"modern": 2.5}
    assert len(draw_pairs(kinds, shares, seed=1)) == round(2.5 * len(kinds["modern"]))


def test_the_lexicon_pairs_each_word_with_its_own_exchange():
    close = [
        *[("The big room.", "The vast chamber.")] * 4,
        *[("A big dog.", "A vast dog.")] * 20,
        *[("Her room.", "Her chamber.")] * 20,
    ]
    exchanges = learn_lexicon(close, [], [], ["gothic"])["exchanges"]
    assert (exchanges["big"], exchanges["chamber"]) == ("vast", "room")
