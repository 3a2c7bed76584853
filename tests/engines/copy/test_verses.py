from collections import Counter

import pytest

from fairseq_styleeq.corpora.pieces import learn_dictionary, learn_merges
from fairseq_styleeq.engines.copy.screening import KnownWords
from fairseq_styleeq.engines.copy.verses import LONGEST_VERSE, VerseReader, write_verse
from fairseq_styleeq.search.vocabulary import SPECIALS, PieceVocabulary
from fairseq_styleeq.text.subwords import mark_joins, plain_tokens, plain_words

CORPUS = 'He said, "the king\'s men paid (for the bread); and he did mark it."'
TOKENS = Counter(mark_joins(CORPUS, plain_tokens(CORPUS)) * 20)
MERGES = learn_merges(TOKENS, 50)
VOCABULARY = PieceVocabulary([*SPECIALS, *learn_dictionary(TOKENS, MERGES)], MERGES)
READER = VerseReader(VOCABULARY, KnownWords({word: [1] for word in plain_words(CORPUS)}, 0))


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("The king paid 6,171 for Okonkwo's laptop.", {"6,171", "Okonkwo", "laptop"}),
        ("Mark it; he paid Mark.", {"Mark"}),
        ('He said, "Mr. King paid ($5)."', {"Mr. King", "$5"}),
    ],
)
def test_unknown_words_are_held_back_and_come_back(text, held):
    (verse,) = READER.read(text)
    assert set(verse.held.values()) == held
    assert write_verse(verse, verse.pieces, VOCABULARY, is_whole=True) == text


def test_long_text_is_cut_between_sentences():
    text = " ".join(["The king paid for the bread, and he did mark it."] * 30)
    verses = READER.read(text)
    assert " ".join(verse.text for verse in verses) == text
    assert all(0 < len(verse.pieces) <= LONGEST_VERSE and verse.text.endswith("it.") for verse in verses)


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
    assert write_verse(READER.read(source)[0], pieces, VOCABULARY, is_whole=is_whole) == expected
