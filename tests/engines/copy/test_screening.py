import pytest

from fairseq_styleeq.engines.copy.screening import KnownWords, find_faults

WORDS = "the king he saw beheld men three four third seventy threescore and ten lord went home to his Jehovah"
COUNTS = {word: [9, 9] for word in [*WORDS.split(), "David"]} | {"Noe": [0, 9], "Noah": [9, 0]}
KNOWN = KnownWords(COUNTS, style=0)


@pytest.mark.parametrize(
    ("source", "output", "faults"),
    [
        ("David saw three men", "David beheld three men", []),
        ("David saw the men", "He saw the men", ["name lost"]),
        ("He saw the men", "David saw the men", ["name invented"]),
        ("Noe saw the men", "Noah saw the men", []),
        ("Noah saw the men", "Noe saw the men", ["name lost"]),
        ("The Lord saw the men", "Jehovah saw the men", []),
        ("He saw the men", "He saweth the men", ["word invented"]),
        ("He saw three men", "He saw four men", ["number changed"]),
        ("He saw the men", "He saw four men", ["number changed"]),
        ("He saw seventy men", "He saw threescore and ten men", []),
        ("The king saw the men and he went home", "The king saw", ["cut off"]),
        ("The king saw men and he went home", "The king saw men and the king saw men", ["repeated"]),
        ("He saw", "He saw the king and his men went home", ["too long"]),
    ],
)
def test_faults(source, output, faults):
    assert find_faults(source.split(), output.split(), KNOWN) == faults


def test_a_learned_style_may_use_the_words_of_its_pairs():
    source, output = ["He", "saw", "men"], ["He", "spied", "men"]
    assert find_faults(source, output, KNOWN) == ["word invented"]
    assert find_faults(source, output, KnownWords(COUNTS, style=2, learned=frozenset({"spied"}))) == []
