"""Opens a user's file, whichever of the known formats it is in."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import Protocol

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.decoding import TextDecoder
from fairseq_styleeq.text.formats.lines import split_lines
from fairseq_styleeq.text.formats.markdown import read_lines, read_passages
from fairseq_styleeq.text.formats.naming import FORMAT_SUFFIXES, format_of
from fairseq_styleeq.text.passages import Passage

#: The formats that can be asked for by name, whatever a file is called.
FORMATS = tuple(FORMAT_SUFFIXES)
MARKDOWN_SUFFIXES = FORMAT_SUFFIXES["markdown"]
#: What to look for in a folder of texts.
SUFFIXES = (*FORMAT_SUFFIXES["text"], *MARKDOWN_SUFFIXES, ".epub", ".docx")
_ZIP = b"PK\x03\x04"


class Document(Protocol):
    """A file that is read once, as passages, and can be written again with new text for them."""

    @property
    def progress(self) -> float:
        """The share that has been read, or 0 if the size is unknown."""

    def passages(self, *, lines: bool = False) -> Iterator[Passage]: ...

    def encode(self, pieces: Iterable[str]) -> Iterator[bytes]: ...


class TextDocument:
    """A file of text in any of the `FORMATS`, which is written back in the encoding that it came in."""

    def __init__(self, stream: io.BufferedReader, *, name: str, format: str | None = None) -> None:
        self._size = 0
        if stream.seekable():
            start = stream.tell()
            self._size = stream.seek(0, os.SEEK_END) - stream.seek(start)
        self._decoder = TextDecoder(stream, name=name)
        self._name = name
        self._format = format
        self._characters = 0

    @property
    def format(self) -> str | None:
        """One of `FORMATS`, or None for what may be plain text or Markdown. Any other format is refused."""
        return self._format or format_of(self._name, self._decoder.head)

    @property
    def progress(self) -> float:
        width = len(self._decoder.encode(" "))
        return min(1.0, width * self._characters / self._size) if self._size else 0.0

    def passages(self, *, lines: bool = False) -> Iterator[Passage]:
        return map(self._counted, _read(self._decoder, self.format, lines=lines))

    def _counted(self, passage: Passage) -> Passage:
        self._characters += len(passage.raw)
        return passage

    def lines(self) -> Iterator[str]:
        """The file as it is, for one that holds records rather than prose."""
        for line in split_lines(self._decoder):
            self._characters += len(line)
            yield line

    def encode(self, pieces: Iterable[str]) -> Iterator[bytes]:
        mark = self._decoder.byte_order_mark
        for piece in pieces:
            try:
                yield mark + self._decoder.encode(piece)
            except UnicodeEncodeError as error:
                raise StyleEQError(
                    f"{self._name}'s encoding cannot spell the rewrite; save it as UTF-8"
                ) from error
            mark = b""
        yield mark


def _read(pieces: Iterable[str], format: str | None, *, lines: bool) -> Iterator[Passage]:
    if format == "html":
        from fairseq_styleeq.text.formats.html import read_html

        return read_html(pieces, whole=lines)
    if format == "srt":
        from fairseq_styleeq.text.formats.srt import read_srt

        return read_srt(pieces, whole=lines)
    if format == "vtt":
        from fairseq_styleeq.text.formats.webvtt import read_webvtt

        return read_webvtt(pieces, whole=lines)
    markdown = None if format is None else format == "markdown"
    return read_lines(pieces) if lines else read_passages(pieces, markdown=markdown)


class _Book:
    """An EPUB, which can be read but not written."""

    def __init__(self, paragraphs: Iterable[str], *, name: str) -> None:
        self._paragraphs = list(paragraphs)
        if not self._paragraphs:
            raise StyleEQError(f"{name} has no prose outside headings, tables and pictures; give its text")
        self._name = name
        self.progress = 0.0

    def passages(self, *, lines: bool = False) -> Iterator[Passage]:
        for number, paragraph in enumerate(self._paragraphs, start=1):
            self.progress = number / len(self._paragraphs)
            yield Passage(paragraph, prose=True, whole=lines)
            yield Passage("\n\n")

    def encode(self, pieces: Iterable[str]) -> Iterator[bytes]:
        raise StyleEQError(
            f"{self._name} is an EPUB, which cannot be written back; convert it to DOCX or Markdown"
        )


def open_document(stream: io.BufferedReader, *, name: str, format: str | None = None) -> Document:
    """Content decides between text, DOCX and EPUB; `format`, or else `name`, between the kinds of text."""
    if format is not None and format not in FORMATS:
        raise StyleEQError(f"there is no input format {format!r}; choose from {', '.join(FORMATS)}")
    head = stream.peek(len(_ZIP))
    if not head and PurePath(name).suffix.lower() in (".docx", ".epub"):
        raise StyleEQError(f"{name} is an empty file; save or download it again")
    if not head.startswith(_ZIP):
        return TextDocument(stream, name=name, format=format)
    from fairseq_styleeq.text.formats.archives import Archive
    from fairseq_styleeq.text.formats.docx import DocxDocument
    from fairseq_styleeq.text.formats.epub import epub_paragraphs

    archive = Archive(stream, name=name)
    if "META-INF/container.xml" in archive:
        return _Book(epub_paragraphs(archive), name=name)
    if "_rels/.rels" in archive and any(member.startswith("word/") for member in archive.zip.namelist()):
        return DocxDocument(archive)
    raise StyleEQError(f"{name} is a zip file but not a DOCX or an EPUB; save it as one of those, or as text")
