"""Bytes to text, for files as people save them, and back to the same bytes."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterator
from io import BufferedReader
from typing import BinaryIO

from fairseq_styleeq.errors import StyleEQError

_BLOCK_BYTES = 1 << 16
# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROL = re.compile("[\x00-\x06\x0e-\x19]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "an RTF file",
    b"\xd0\xcf\x11\xe0": "an old Office file or one with a password",
    b"PK\x03\x04": "a workbook or another zip file",
}


def open_binary(path: str | os.PathLike[str]) -> BufferedReader:
    """Open a user's file for reading, or say in one line why that failed."""
    try:
        return open(path, "rb")
    except OSError as error:
        raise StyleEQError(
            f"cannot read {path}: {error.strerror}; give the path of a readable file"
        ) from error


def read_text(path: str | os.PathLike[str]) -> str:
    """A whole text file, in whatever encoding, without its byte order mark and with ``\\n`` line ends."""
    with open_binary(path) as stream:
        text = "".join(TextDecoder(stream, name=str(path), formats="plain text, or a table as CSV"))
    return mend_stray_bytes(text).replace("\r\n", "\n").replace("\r", "\n")


def mend_stray_bytes(text: str) -> str:
    """Read as cp1252 the bytes that `TextDecoder` could not decode. The length stays the same."""
    return _STRAY_BYTE.sub(lambda stray: bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "replace"), text)


class TextDecoder:
    """Iterates over a byte stream as pieces of text, which `encode` turns back into the same bytes.

    The encoding is settled by the first block that is not ASCII, so a pipe needs no look-ahead. A byte that
    is invalid in it is carried along as a lone surrogate. `formats` is what a refusal asks for instead.
    """

    def __init__(self, stream: BinaryIO, *, name: str, formats: str = "plain text, Markdown or DOCX") -> None:
        self._stream = stream
        self._name = name
        self._formats = formats
        self._head = self._read()
        for signature, kind in _SIGNATURES.items():
            if self._head.startswith(signature):
                raise StyleEQError(f"{name} is {kind}, not text; save it as {formats}")
        marked = ((mark, encoding) for mark, encoding in _MARKS if self._head.startswith(mark))
        self.byte_order_mark, self.encoding = next(marked, (b"", _unmarked_utf16(self._head)))

    def __iter__(self) -> Iterator[str]:
        block, decoder = self._head[len(self.byte_order_mark) :], None
        while block:
            following = b""
            if self.encoding is None and not block.isascii():
                # The block may end in the middle of its only telling character.
                following = self._read()
                self.encoding = _detect(block + following, complete=len(following) < _BLOCK_BYTES)
            if decoder is None and self.encoding is not None:
                decoder = codecs.getincrementaldecoder(self.encoding)("surrogateescape")
            block += following
            yield self._decode(decoder, block)
            block = self._read()
        yield self._decode(decoder, b"")

    def encode(self, text: str) -> bytes:
        """Text in the stream's own encoding. The byte order mark is the caller's to write."""
        return text.encode(self.encoding or "utf-8", "surrogateescape")

    def _read(self) -> bytes:
        try:
            return self._stream.read(_BLOCK_BYTES)
        except OSError as error:
            raise StyleEQError(f"cannot read {self._name}: {error.strerror}; check the file") from error

    def _decode(self, decoder: codecs.IncrementalDecoder | None, block: bytes) -> str:
        try:
            text = decoder.decode(block, final=not block) if decoder else block.decode("ascii")
        except UnicodeDecodeError as error:
            raise StyleEQError(f"{self._name} is not valid {self.encoding}; save it as UTF-8") from error
        if "\x00" in text or len(_CONTROL.findall(text)) > 2 + len(text) // 100:
            raise StyleEQError(f"{self._name} is a binary file; give {self._formats}")
        return text


def _unmarked_utf16(head: bytes) -> str | None:
    """English in UTF-16 has a zero in nearly every other byte."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 50:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _detect(sample: bytes, *, complete: bool) -> str:
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(sample, final=complete)
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if 2 * len(_STRAY_BYTE.findall(text)) <= beyond_ascii:
        return "utf-8"
    # A few accents and quotation marks are too little for a statistical guess, and cp1252 (which holds
    # Latin-1) is by far the likeliest home of those in English.
    if beyond_ascii > max(32, len(text) // 4):
        from charset_normalizer import from_bytes

        guess = from_bytes(sample).best()
        if guess is not None and str(guess).encode(guess.encoding, "replace") == sample:
            return guess.encoding
    return "cp1252"
