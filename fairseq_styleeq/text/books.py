"""A file's prose, for training."""

import os
from collections.abc import Iterator
from pathlib import Path

from fairseq_styleeq.text.decoding import open_binary, read_text
from fairseq_styleeq.text.gutenberg import book_paragraphs, is_gutenberg, split_books
from fairseq_styleeq.text.paragraphs import ordinary_paragraphs
from fairseq_styleeq.text.passages import View
from fairseq_styleeq.text.readers import TextDocument, open_document


def files_in(folder: Path) -> list[Path]:
    """The files in `folder` and below, but for hidden ones and the lock files of Word."""
    files = []
    for path in sorted(folder.glob("[!.]*")):
        if not path.is_dir():
            files += [] if path.name.startswith("~$") else [path]
        elif not folder.resolve().is_relative_to(path.resolve()):  # A link may lead back up.
            files += files_in(path)
    return files


def read_paragraphs(path: str | os.PathLike[str]) -> Iterator[str]:
    """The prose paragraphs of a document, each on one line and in plain typography.

    Only what came from Project Gutenberg is cleared of the notes, verse and indexes that its files have.
    """
    text = _text(path)
    for part, is_book in split_books(text) if is_gutenberg(text) else [(text, False)]:
        yield from book_paragraphs(part) if is_book else ordinary_paragraphs(part)


def _text(path: str | os.PathLike[str]) -> str:
    with open_binary(path) as stream:
        document = open_document(stream, name=str(path))
        if isinstance(document, TextDocument):
            if document.format in (None, "text"):
                return "".join(line.rstrip("\r\n") + "\n" for line in document.lines())
            if document.format == "markdown" and is_gutenberg(text := read_text(path)):
                return text
        return "\n\n".join(View(passage).text for passage in document.passages() if passage.prose)
