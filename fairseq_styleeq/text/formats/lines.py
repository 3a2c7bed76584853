"""The lines of a text that comes in pieces."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from fairseq_styleeq.errors import StyleEQError

#: The most that is held back while a line or a block waits for its end, not counting embedded data.
MAX_BLOCK_CHARACTERS = 1_000_000
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def split_lines(pieces: Iterable[str]) -> Iterator[str]:
    """Each line with its line end. Only CR and LF end one."""
    rest = ""
    for piece in pieces:
        # The last line may go on in the next piece, if only with the LF of a CRLF.
        *complete, rest = LINE.findall(rest + piece) or [""]
        check_length(max(map(len, (rest, *complete))), "line")
        yield from complete
    if rest:
        yield rest


def check_length(length: int, what: str) -> None:
    """Refuse `what` if it is too long to hold."""
    if length > MAX_BLOCK_CHARACTERS:
        raise StyleEQError(f"the input has a {what} of over {MAX_BLOCK_CHARACTERS:,} characters; break it up")
