"""A file's prose, for training."""

import os
from collections.abc import Iterator
from pathlib import PurePath

from fairseq_styleeq.text.decoding import open_binary, read_text
from fairseq_styleeq.text.gutenberg import book_paragraphs
from fairseq_styleeq.text.passages import View
from fairseq_styleeq.text.readers import MARKDOWN_SUFFIXES, TextDocument, open_document


def read_paragraphs(path: str | os.PathLike[str]) -> Iterator[str]:
    """The prose paragraphs of a text, Markdown, EPUB or DOCX file, cleaned for training as a book's are."""
    with open_binary(path) as stream:
        document = open_document(stream, name=str(path))
        if isinstance(document, TextDocument) and PurePath(path).suffix.lower() not in MARKDOWN_SUFFIXES:
            return book_paragraphs(read_text(path))
        views = [View(passage) for passage in document.passages() if passage.prose]
    return book_paragraphs("\n\n".join(view.text for view in views))
