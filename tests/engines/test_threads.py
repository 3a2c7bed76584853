import pytest

from fairseq_styleeq.engines.threads import on_threads
from fairseq_styleeq.errors import StyleEQError


def test_results_keep_the_order_of_their_batches():
    assert on_threads(sum, [range(10**5), [1], [2, 3]]) == [sum(range(10**5)), 1, 5]


def test_an_error_reaches_the_caller():
    def refuse(batch):
        raise StyleEQError(batch)

    with pytest.raises(StyleEQError, match="first"):
        on_threads(refuse, ["first", "second"])
