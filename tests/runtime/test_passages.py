from collections import Counter

import pytest

from fairseq_styleeq.corpora.pieces import learn_dictionary, learn_merges
from fairseq_styleeq.runtime.passages import LONGEST_PASSAGE, PassageReader, write_passage
from fairseq_styleeq.search.guards import KnownWords
from fairseq_styleeq.search.vocabulary import SPECIALS, PieceVocabulary
from fairseq_styleeq.text.subwords import mark_joins, plain_tokens, plain_words

CORPUS = 'He said, "the king\'s men paid (for the bread); and he did mark it."'
TOKENS = Counter(mark_joins(CORPUS, plain_tokens(CORPUS)) * 20)
MERGES = learn_merges(TOKENS, 50)
VOCABULARY = PieceVocabulary([*SPECIALS, *learn_dictionary(TOKENS, MERGES)], MERGES)
READER = PassageReader(VOCABULARY, KnownWords({word: [1] for word in plain_words(CORPUS)}, 0))


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("The king paid 6,171 for Okonkwo's laptop.", {"6,171", "Okonkwo", "laptop"}),
        ("Mark it; he paid Mark.", {"Mark"}),
        ('He said, "Mr. King paid ($5)."', {"Mr. King", "$5"}),
    ],
)
def test_unknown_words_are_held_back_and_come_back(text, held):
    (passage,) = READER.read(text)
    assert set(passage.held.values()) == held
    assert write_passage(passage, passage.pieces, VOCABULARY, is_whole=True) == text


def test_long_text_is_cut_between_sentences():
    text = " ".join(["The king paid for the bread, and he did mark it."] * 30)
    passages = READER.read(text)
    assert " ".join(passage.text for passage in passages) == text
    assert all(
        0 < len(passage.pieces) <= LONGEST_PASSAGE and passage.text.endswith("it.") for passage in passages
    )


@pytest.mark.parametrize(
    ("source", "written", "is_whole", "expected"),
    [
        ("He paid.", "and he paid;", True, "And he paid."),
        ("He paid", "He paid.", True, "He paid"),
        ("He said he paid.", 'He said, "he paid.', True, 'He said, "he paid."'),
        ("He paid.", 'He paid."', True, "He paid."),
        ("he paid,", "And he paid.", False, "and he paid,"),
    ],
)
def test_output_opens_and_closes_as_its_source(source, written, is_whole, expected):
    pieces = VOCABULARY.lookup(VOCABULARY.subwords.encode(written))
    assert write_passage(READER.read(source)[0], pieces, VOCABULARY, is_whole=is_whole) == expected
