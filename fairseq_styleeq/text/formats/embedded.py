"""Pictures that are embedded in a text as data, which no parser need read."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.passages import Mark, Passage, Role, merge_spans

#: The most data that may wait for its paragraph to end. It is held a few times over while it is written.
MAX_DATA_CHARACTERS = 100_000_000
# More base64 than any word or address has. Its first and last characters stay, to hold its place.
_DATA = re.compile(r"(?<![A-Za-z0-9+/=%])[A-Za-z0-9+/=%]([A-Za-z0-9+/=%]{1000,})[A-Za-z0-9+/=%]")


def without_data(text: str) -> str:
    """`text` with only the ends of each run of data."""
    return _DATA.sub(lambda run: run.string[run.start()] + run.string[run.end(1)], text)


def read_around_data(
    read: Callable[[Iterable[str]], Iterator[Passage]], pieces: Iterable[str]
) -> Iterator[Passage]:
    """The passages that `read` makes of `pieces`, though it is not shown their data."""
    waiting: deque[tuple[int, str]] = deque()  # data, and its place in the text without it

    def shown() -> Iterator[str]:
        offset = 0
        for piece in pieces:
            runs = list(_DATA.finditer(piece))
            for run in runs:
                waiting.append((offset + run.start(1), run[1]))
                offset -= len(run[1])
            if runs and sum(len(data) for _, data in waiting) > MAX_DATA_CHARACTERS:
                raise StyleEQError(
                    f"the input embeds over {MAX_DATA_CHARACTERS:,} characters of data in one place; "
                    "keep the pictures in files of their own"
                )
            offset += len(piece)
            yield without_data(piece) if runs else piece

    start = 0
    for passage in read(shown()):
        own = []
        while waiting and waiting[0][0] < start + len(passage.raw):
            place, data = waiting.popleft()
            own.append((place - start, data))
        start += len(passage.raw)
        yield _with_data(passage, own) if own else passage


def _with_data(passage: Passage, runs: list[tuple[int, str]]) -> Passage:
    places = [place for place, _ in runs]
    added = [0, *accumulate(len(data) for _, data in runs)]

    def moved(place: int) -> int:
        return place + added[bisect_right(places, place)]

    marks = [mark._replace(start=moved(mark.start), end=moved(mark.end)) for mark in passage.marks]
    protected = [(moved(start), moved(end)) for start, end in passage.protected]
    pieces: list[str] = []
    for previous, (place, data) in zip([0, *places], runs, strict=False):
        pieces += passage.raw[previous:place], data
        protected.append((moved(place - 1), moved(place) + 1))
        if not any(mark.start < place < mark.end for mark in passage.marks):
            marks.append(Mark(moved(place) - len(data), moved(place), Role.SEAM))
    raw = "".join([*pieces, passage.raw[places[-1] :]])
    marks.sort(key=lambda mark: mark.start)
    return replace(passage, raw=raw, marks=marks, protected=merge_spans(protected))
