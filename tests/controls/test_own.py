"""Reading a researcher's own controls."""

import pytest

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.own import described_controls, read_controls
from fairseq_styleeq.controls.wordlists import BUILT_IN, NAMES, describe_controls
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.tokens import words

LISTS = "# doubt\nHedge: Perhaps, maybe  maybe\n\nboost : very # and no other\n"


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "controls.txt").write_bytes(text.encode(encoding))
    return read_controls([str(tmp_path / "controls.txt")])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_word_lists_are_counted_after_the_built_in_ones(tmp_path, encoding):
    controls = read(tmp_path, LISTS.replace("\n", "\r\n"), encoding)
    assert controls.names == (*NAMES, "hedge", "boost")
    counts = count_words(words("Maybe not, or perhaps so."), controls)
    assert (counts["hedge"], counts["boost"], counts["conjunction"]) == (2, 0, 2)
    assert described_controls(describe_controls(controls)) == controls


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "has no control"),
        ("\nhedge perhaps", "line 2: no words follow"),
        ("hedge:", "line 1: no words follow"),
        ("my hedge: perhaps", "cannot name a control"),
        ("negation: never", "negation is taken"),
        ("style: perhaps", "style is taken"),
        ("hedge: perhaps\nhedge: maybe", "line 2: the name hedge is taken"),
        ("hedge: perhaps Might", "'might' is on the list of helper_verb"),
        ("hedge: perhaps\ndoubt: perhaps", "on the list of hedge"),
        ("cry: !", "is not one word"),
        ("slang: ain't", "is not one word"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    with pytest.raises(StyleEQError, match=message):
        read(tmp_path, text)


def test_an_unknown_source_is_refused():
    with pytest.raises(StyleEQError, match="neither a file nor an entry point"):
        read_controls(["absent"])


def test_a_description_with_sorted_keys_is_read_unless_it_has_own_controls():
    assert described_controls(dict(sorted(describe_controls().items()))) == BUILT_IN
    with pytest.raises(StyleEQError):
        described_controls(dict(sorted((describe_controls() | {"hedge": ["perhaps"]}).items())))


@pytest.mark.parametrize("change", [{"negation": ["never"]}, {"hedge": "perhaps"}, {"hedge": [1]}])
def test_a_bad_description_is_refused(change):
    with pytest.raises(StyleEQError):
        described_controls(describe_controls() | change)
