"""Annotate books in parallel, one cached file a book, so that a stopped run goes on where it was."""

import hashlib
import json
import multiprocessing
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fairseq_styleeq.controls.annotators import load_annotator
from fairseq_styleeq.controls.wordlists import describe_controls
from fairseq_styleeq.corpora.literary import Book, Lengths, annotate_sentences, select_sentences
from fairseq_styleeq.corpora.rows import format_row
from fairseq_styleeq.text.books import read_paragraphs

_CHUNK = 1000


@dataclass(frozen=True)
class BookCache:
    """A folder of annotated books. A file's name is a hash of the book and of the settings that shaped it."""

    folder: Path
    lengths: Lengths
    annotator: str
    annotator_model: str | None

    def path(self, book: Book) -> Path:
        settings = [book.style, book.author, repr(self.lengths), self.annotator, self.annotator_model]
        digest = hashlib.sha256(
            json.dumps([*settings, describe_controls()]).encode() + book.path.read_bytes()
        )
        return self.folder / f"{book.path.stem}.{digest.hexdigest()[:16]}.jsonl"

    def fill(self, books: Sequence[Book], workers: int) -> Iterator[Book]:
        """Annotate the books that are not here yet. Yields each book once it is."""
        self.folder.mkdir(parents=True, exist_ok=True)
        missing = [book for book in books if not self.path(book).exists()]
        yield from (book for book in books if book not in missing)
        missing.sort(key=lambda book: -book.path.stat().st_size)
        if min(workers, len(missing)) <= 1:
            yield from map(self._annotate, missing)
            return
        with multiprocessing.get_context("spawn").Pool(workers, _use_one_thread) as pool:
            yield from pool.imap_unordered(self._annotate, missing)

    def _annotate(self, book: Book) -> Book:
        annotator = load_annotator(self.annotator, self.annotator_model)
        sentences = list(select_sentences(read_paragraphs(book.path), self.lengths))
        path = self.path(book)
        partial = path.with_suffix(".part")
        with partial.open("w", encoding="utf-8", newline="\n") as file:
            for start in range(0, len(sentences), _CHUNK):
                rows = annotate_sentences(sentences[start : start + _CHUNK], book, annotator)
                file.writelines(map(format_row, rows))
        partial.replace(path)
        return book


def _use_one_thread() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
