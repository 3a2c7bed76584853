from collections import Counter

import pytest

from fairseq_styleeq.controls.wordings.sentence import TaggedSentence
from fairseq_styleeq.corpora.word_pairs import count_pairs
from fairseq_styleeq.engines.slot import faithful, phrases
from fairseq_styleeq.engines.slot.word_pairs import MOST_COUNT, WordPairs
from tests.controls.wordings.tagged import parse
from tests.engines.slot.sentences import STYLES

CORPUS = Counter(
    {
        "a big house": 5,
        "large houses": 5,
        "the big picture": 5,
        "a large picture": 1,
        "big dogs": 1,
        "a large dog": 1,
        "dogs , italics": 5,
        "break the ice": 8,
        "broke a vase": 8,
        "smash the vase": 8,
        "safe and sound": 8,
        "secure , on , upon , strike": 8,
    }
)
WANTED = {"big", "large", "break", "smash", "safe", "secure", "on", "upon"}


@pytest.fixture(scope="module")
def pairs():
    return WordPairs(count_pairs(map(str.split, CORPUS.elements()), WANTED))


def test_forms_count_together_across_small_words_but_not_across_marks(pairs):
    assert pairs.count("large", "house") == 5 and pairs.count("house", "large") == 0
    assert pairs.count("breaks", "vase") == 0  # a form that the corpus lacks
    assert pairs.count("break", "vase") == pairs.count("safe", "sound") == 8
    assert pairs.count("on", "upon") == 0
    assert (pairs.total("broke"), pairs.total("vase")) == (16, 0)


def test_the_table_holds_more_lemmas_and_uses_than_a_byte_can_count():
    names = [f"zz{first}{second}" for first in "bcdfghjklmnpqrtvwxz" for second in "bcdfghjklmnpqrtvwxz"]
    sentences = [*([name] for name in names * 5), ["big", names[-1]], *[["big", names[0]]] * 300]
    pairs = WordPairs(count_pairs(sentences, {"big"}))
    assert [pairs.count("big", name) for name in names] == [MOST_COUNT, *[0] * (len(names) - 2), 1]


@pytest.mark.parametrize(
    ("tagged", "new", "breaks"),
    [
        ("big/JJ house/NN", "large", False),
        ("big/JJ dog/NN", "large", False),
        ("big/JJ picture/NN", "large", True),  # seen once, where the old pair is common
        ("big/JJ italics/NNS", "large", True),  # neither pair was seen
        ("big/JJ house/NN party/NN", "large", True),
        ("big/JJ italics/NNS", "massy", False),  # the table does not know the word
        ("break/VB the/DT vase/NN", "smash", False),
        ("break/VB the/DT house/NN", "smash", False),
        ("break/VB the/DT ice/NN", "smash", True),
        ("safe/JJ and/CC sound/JJ", "secure", True),
        ("on/IN strike/NN", "upon", True),
        ("on/IN the/DT strike/NN", "upon", False),
        ("maybe/RB yes/UH , maybe/RB no/UH", "perhaps", True),
    ],
)
def test_what_gives_a_phrase_away(monkeypatch, pairs, tagged, new, breaks):
    monkeypatch.setattr(phrases, "shipped_pairs", lambda: pairs)
    assert phrases.breaks_phrase(TaggedSentence(*parse(tagged)), 0, 1, [new]) == breaks


@pytest.mark.parametrize(
    ("source", "phrase"),
    [
        ("The big bang theory explains the cosmic background radiation.", "big bang theory"),
        ("Set the title in bold italics.", "bold italics"),
        ("The buses were on strike.", "were on strike"),
        ("So far, so good.", "So far"),
        ("The hidden layer has forty units.", "hidden layer"),
    ],
)
def test_faithful_mode_keeps_a_phrase_that_its_model_would_spoil(monkeypatch, rewriter, source, phrase):
    def is_kept():
        options = {"mode": "faithful", "strength": 1, "n_best": 16}
        rewrites = [rewriter.rewrite([source], to=style, **options)[0] for style in STYLES]
        return all(phrase in output for each in rewrites for output in (each.output, *each.alternatives))

    assert is_kept()
    monkeypatch.setattr(faithful, "breaks_phrase", lambda *_: False)
    assert not is_kept()


def test_faithful_mode_still_changes_an_ordinary_adjective(rewriter):
    source = "They lived in a big house."
    assert any(
        "big" not in rewriter.rewrite([source], to=style, mode="faithful")[0].output for style in STYLES
    )
