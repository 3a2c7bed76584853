"""Opens a user's file, whichever of the known formats it is in."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import Protocol

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.decoding import TextDecoder
from fairseq_styleeq.text.formats.markdown import read_lines, read_passages, split_lines
from fairseq_styleeq.text.passages import Passage

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".rmd", ".qmd")
#: What to look for in a folder of texts.
SUFFIXES = (".txt", ".text", *MARKDOWN_SUFFIXES, ".epub", ".docx")
#: The formats that can be asked for by name, whatever a file is called.
FORMATS = ("text", "markdown")
_ZIP = b"PK\x03\x04"


class Document(Protocol):
    """A file that is read once, as passages, and can be written again with new text for them."""

    @property
    def progress(self) -> float:
        """The share that has been read, or 0 if the size is unknown."""

    def passages(self, *, lines: bool = False) -> Iterator[Passage]: ...

    def encode(self, pieces: Iterable[str]) -> Iterator[bytes]: ...


class TextDocument:
    """Plain text or Markdown, streamed, and written back in the encoding that it came in."""

    def __init__(self, stream: io.BufferedReader, *, name: str, format: str | None = None) -> None:
        self._size = 0
        if stream.seekable():
            start = stream.tell()
            self._size = stream.seek(0, os.SEEK_END) - stream.seek(start)
        self._decoder = TextDecoder(stream, name=name)
        self._name = name
        suffix = PurePath(name).suffix.lower()
        self._markdown = suffix in MARKDOWN_SUFFIXES if suffix in SUFFIXES else None
        if format is not None:
            self._markdown = format == "markdown"
        self._characters = 0

    @property
    def progress(self) -> float:
        width = 2 if "16" in self._decoder.encoding else 1
        return min(1.0, width * self._characters / self._size) if self._size else 0.0

    def passages(self, *, lines: bool = False) -> Iterator[Passage]:
        for passage in (
            read_lines(self._decoder) if lines else read_passages(self._decoder, markdown=self._markdown)
        ):
            self._characters += len(passage.raw)
            yield passage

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
