from itertools import count

from fairseq_styleeq.batching import batched


def test_the_last_batch_may_be_short_and_nothing_gives_no_batch():
    assert list(batched("abcde", 2)) == [["a", "b"], ["c", "d"], ["e"]]
    assert list(batched([], 2)) == []


def test_it_reads_no_further_than_the_batch():
    numbers = count()
    assert next(batched(numbers, 3)) == [0, 1, 2] and next(numbers) == 3
