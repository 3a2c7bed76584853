"""Puts new text into the XML of a part. Every byte outside a changed run stays as it was."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timezone
from itertools import count
from xml.sax.saxutils import escape

from fairseq_styleeq.text.formats.docx.revisions import Piece
from fairseq_styleeq.text.formats.docx.texts import Text

#: The name that Word shows on our tracked changes.
AUTHOR = "StyleEQ"
# Word counts a file's annotations from 0, so these ids are clear of those in the parts that are not read.
_FIRST_ID = 1_000_000
_ID = re.compile(rb""":id\s*=\s*["'](\d{7,10})["']""")
_OPENING_TAG = re.compile(rb"<([^\s/>!?]+)[^>]*>")
_CLOSING_TAG = re.compile(rb"\s*</[^>]*>")


def revision_attributes(parts: Iterable[bytes]) -> Iterator[str]:
    """The attributes of each new revision in a document that has `parts`."""
    taken = {int(number) for xml in parts for number in _ID.findall(xml)}
    date = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
    numbers = (number for number in count(_FIRST_ID) if number not in taken)
    return (f'w:id="{number}" w:author="{AUTHOR}" w:date="{date}"' for number in numbers)


class Writer:
    """Writes a part anew. `namespace` is that of Word's elements, which nearly every file calls `w`."""

    def __init__(self, xml: bytes, namespace: str, attributes: Iterator[str]) -> None:
        self._xml, self._attributes = xml, attributes
        declaration = f' xmlns:w="{namespace}"'
        root = next(_OPENING_TAG.finditer(xml))
        self._declaration = "" if declaration.encode() in root[0] else declaration

    def write(self, changed: Iterable[tuple[Text, Sequence[Piece]]]) -> bytes:
        """The part with pieces in the place of each changed text."""
        output = bytearray()
        position = 0
        # The lines of a text box are read before the end of the line that holds it.
        for text, pieces in sorted(changed, key=lambda change: change[0].start):
            start, end, new = self._replacement(text, pieces)
            output += memoryview(self._xml)[position:start]
            output += new
            position = end
        output += memoryview(self._xml)[position:]
        return bytes(output)

    def _replacement(self, text: Text, pieces: Sequence[Piece]) -> tuple[int, int, bytes]:
        if not any(piece.revision for piece in pieces):
            return text.start, text.end, b"".join(self._element(text, piece) for piece in pieces)
        # A revision holds whole runs, so each piece gets a copy of the run, and so does what else is in it.
        opening = self._xml[text.run_start : text.run_content]
        closing = b"</%b>" % _OPENING_TAG.findall(opening)[0]
        runs = b"".join(
            self._marked(opening + self._element(text, piece) + closing, piece) for piece in pieces
        )
        start, before = (text.run_start, b"") if text.start == text.run_content else (text.start, closing)
        run_end = _CLOSING_TAG.match(self._xml, text.end)
        end, after = (run_end.end(), b"") if run_end else (text.end, opening)
        return start, end, before + runs + after

    def _element(self, text: Text, piece: Piece) -> bytes:
        old = _OPENING_TAG.match(self._xml, text.start)
        if old and old[1].endswith(b"noBreakHyphen") and piece.text == text.text:
            return self._xml[text.start : text.end]
        name = "w:delText" if piece.revision == "del" else "w:t"
        content = escape(piece.text, {"\r": "&#13;"})
        return f'<{name}{self._declaration} xml:space="preserve">{content}</{name}>'.encode()

    def _marked(self, run: bytes, piece: Piece) -> bytes:
        if not piece.revision:
            return run
        opening = f"<w:{piece.revision}{self._declaration} {next(self._attributes)}>"
        return opening.encode() + run + f"</w:{piece.revision}>".encode()
