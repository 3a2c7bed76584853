import pytest

from fairseq_styleeq.evaluation import sari

SOURCE = "a b c d e f g h"
REFERENCE = "a b c d w x y z"


@pytest.mark.parametrize(
    ("output", "references", "expected"),
    [
        (REFERENCE, [REFERENCE], 1),
        (REFERENCE.upper(), [REFERENCE, ""], 1),
        # A copy keeps 8, 7, 6 and 5 n-grams, of which 4, 3, 2 and 1 should stay. It adds and deletes none.
        (SOURCE, [REFERENCE], (8 / 12 + 6 / 10 + 4 / 8 + 2 / 6) / 12),
        # Nothing deletes them all, where 4 of each order should go.
        ("", [REFERENCE], (8 / 12 + 8 / 11 + 8 / 10 + 8 / 9) / 12),
        # Of two references, one keeps everything: what the other deletes is half right to keep.
        (SOURCE, [REFERENCE, SOURCE], (24 / 28 + 20 / 24 + 16 / 20 + 12 / 16) / 12),
    ],
)
def test_sari(output, references, expected):
    [totals] = sari.statistics([output], [SOURCE], [[line] for line in references])
    assert sari.score(totals) == pytest.approx(100 * expected)
