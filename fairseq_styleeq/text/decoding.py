"""Bytes to text, for files as people save them, and back to the same bytes."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterator
from io import BufferedReader
from typing import BinaryIO

from charset_normalizer import from_bytes

from fairseq_styleeq.errors import StyleEQError

ENCODINGS = ("ascii", "utf_8", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be", "cp1252", "latin_1")
_BLOCK_BYTES = 1 << 16
_BYTE_ORDER_MARK = "\ufeff"
_PLAIN = re.compile("[ -~\t\r\n]+")
_CONTROL = re.compile("[\x00-\x06\x0e-\x19]")
# UTF-8's byte order mark, quotation marks, dashes and accented letters, which mean nothing in cp1252.
_UTF_8 = re.compile(rb"\A\xef\xbb\xbf|\xe2\x80[\x90-\xa6]|[a-z]\xc3[\xa0-\xbf]")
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
    return text.replace("\r\n", "\n").replace("\r", "\n")


class TextDecoder:
    """Iterates over a byte stream as pieces of text, which `encode` turns back into the same bytes.

    The first block that is not ASCII settles the encoding, so a pipe needs no look-ahead. `head` is the first
    piece, and `formats` is what a refusal asks for instead.
    """

    def __init__(self, stream: BinaryIO, *, name: str, formats: str = "plain text, Markdown or DOCX") -> None:
        self._stream = stream
        self._name = name
        self._formats = formats
        self._line = 1
        self.encoding = "ascii"
        block = self._read()
        for signature, kind in _SIGNATURES.items():
            if block.startswith(signature):
                raise StyleEQError(f"{name} is {kind}, not text; save it as {formats}")
        text = self._decode(block)
        self.head = text.removeprefix(_BYTE_ORDER_MARK)
        self.byte_order_mark = self.encode(text[: len(text) - len(self.head)])

    def __iter__(self) -> Iterator[str]:
        yield self.head
        yield from map(self._decode, iter(self._read, b""))

    def encode(self, text: str) -> bytes:
        """Text in the stream's own encoding. The byte order mark is the caller's to write."""
        return text.encode("utf_8" if self.encoding == "ascii" else self.encoding)

    def _read(self) -> bytes:
        """A block that ends between two characters, in any of the encodings."""
        try:
            block = bytearray(self._stream.read(_BLOCK_BYTES))
            while not block[-2:].isascii() and (more := self._stream.read(4)):
                block += more
        except OSError as error:
            raise StyleEQError(f"cannot read {self._name}: {error.strerror}; check the file") from error
        return bytes(block)

    def _decode(self, block: bytes) -> str:
        if self.encoding == "ascii" and block:
            self.encoding = _encoding(block)
        try:
            text = block.decode(self.encoding)
        except UnicodeDecodeError as error:
            raise self._mixed(block[: error.start]) from error
        if "\x00" in text or len(_CONTROL.findall(text)) > 2 + len(text) // 100:
            raise StyleEQError(f"{self._name} is a binary file, or a damaged text; give {self._formats}")
        if self.encoding in ("cp1252", "latin_1") and _UTF_8.search(block):
            raise self._mixed(block.decode("utf_8", "replace").partition("\ufffd")[0].encode())
        self._line += text.count("\n")
        return text

    def _mixed(self, before: bytes) -> StyleEQError:
        line = self._line + before.count(b"\n")
        return StyleEQError(f"{self._name} mixes two encodings (see line {line}); save it as UTF-8")


def _encoding(block: bytes) -> str:
    """Of the encodings that can read `block`, the one that finds a byte order mark, or the most English.

    The library's own favourite will not do, for it takes a short line in cp1252 for Chinese in UTF-16.
    """

    def fit(encoding: str) -> tuple[bool, float]:
        text = block.decode(encoding)
        return text.startswith(_BYTE_ORDER_MARK) and "\0" not in text, -len(_PLAIN.sub("", text)) / len(text)

    matches = from_bytes(block, cp_isolation=list(ENCODINGS), threshold=math.inf, preemptive_behaviour=False)
    possible = [encoding for match in matches for encoding in match.could_be_from_charset]
    return max(sorted(possible, key=ENCODINGS.index), key=fit)
