"""`itertools.batched`, which Python has only from 3.12."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

_Item = TypeVar("_Item")


def batched(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    """`items` in lists of `size`, of which the last may be shorter. It reads no further than it must."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
