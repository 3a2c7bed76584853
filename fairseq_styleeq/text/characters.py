"""The characters that a reader sees in a raw text, and where each of them is written."""

from __future__ import annotations

import re
import unicodedata

# White space other than one plain space, and characters that are written with more than one code point.
_IRREGULAR = re.compile(r"(?P<space>\s{2,}|[^\S ])|\S[\u0300-\u036f\u00ad\u200b\u2060\ufeff]+")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))


class Characters:
    """Single-spaced text, whose character `i` is `raw[starts[i]:ends[i]]`. Markup lies between two."""

    def __init__(self, raw: str) -> None:
        self.starts: list[int] = []
        self.ends: list[int] = []
        self._raw = raw
        self._pieces: list[str] = []

    def __len__(self) -> int:
        return len(self.starts)

    def __str__(self) -> str:
        return "".join(self._pieces)

    def read(self, start: int, end: int) -> None:
        """Add the characters of a stretch that has no markup."""
        for match in _IRREGULAR.finditer(self._raw, start, end):
            self._copy(start, match.start())
            start = match.end()
            plain = " " if match["space"] else unicodedata.normalize("NFC", match[0].translate(_INVISIBLE))
            if len(plain) == 1:
                self.add(plain, match.start(), start)
            else:
                self._copy(match.start(), start)
        self._copy(start, end)

    def add(self, character: str, start: int, end: int) -> None:
        """Add one character, however it is written."""
        if character == " " and self._pieces and self._pieces[-1][-1] == " ":
            return  # Spaces on both sides of markup read as one; the second stays with the markup.
        self._pieces.append(character)
        self.starts.append(start)
        self.ends.append(end)

    def _copy(self, start: int, end: int) -> None:
        if start < end and self._raw[start] == " ":
            self.add(" ", start, start + 1)
            start += 1
        if start < end:
            self._pieces.append(self._raw[start:end])
            self.starts += range(start, end)
            self.ends += range(start + 1, end + 1)
