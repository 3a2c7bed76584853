"""Annotate books in parallel, one cached file a book, so that a stopped run goes on where it was."""

import hashlib
import json
import multiprocessing
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fairseq_styleeq.batching import batched
from fairseq_styleeq.controls.annotators import load_annotator
from fairseq_styleeq.controls.wordlists import describe_controls
from fairseq_styleeq.corpora.literary import Book, Lengths, annotate_sentences, select_sentences
from fairseq_styleeq.corpora.rows import format_row
from fairseq_styleeq.corpora.unused import warn_of_unused, why_no_sentence
from fairseq_styleeq.files import replacing
from fairseq_styleeq.signals import exit_on_signals
from fairseq_styleeq.text.books import read_paragraphs

_CHUNK = 1000
#: Raise it when the same book gives other sentences, so that no cached file is taken for the new ones.
_READING_VERSION = 2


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
            json.dumps([*settings, _READING_VERSION, describe_controls()]).encode() + book.path.read_bytes()
        )
        return self.folder / f"{book.path.stem}.{digest.hexdigest()[:16]}.jsonl"

    def fill(self, books: Sequence[Book], workers: int) -> Iterator[Book]:
        """Annotate the books that are not here yet. Yields each book once it is.

        One warning at the end names those that gave no sentence.
        """
        self.folder.mkdir(parents=True, exist_ok=True)
        missing = [book for book in books if not self.path(book).exists()]
        yield from (book for book in books if book not in missing)
        missing.sort(key=lambda book: -book.path.stat().st_size)
        if min(workers, len(missing)) <= 1:
            yield from map(self._annotate, missing)
        else:
            with multiprocessing.get_context("spawn").Pool(workers, _start_worker) as pool:
                yield from pool.imap_unordered(self._annotate, missing)
                pool.close()  # Leaving the block would stop idle workers by a signal, and noisily.
                pool.join()
        barren = (book.path for book in books if not self.path(book).stat().st_size)
        warn_of_unused(
            {path: why_no_sentence(path, self.lengths.shortest, self.lengths.longest) for path in barren}
        )

    def _annotate(self, book: Book) -> Book:
        annotator = load_annotator(self.annotator, self.annotator_model)
        sentences = list(select_sentences(read_paragraphs(book.path), self.lengths))
        with replacing(self.path(book)) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
            for chunk in batched(sentences, _CHUNK):
                file.writelines(map(format_row, annotate_sentences(chunk, book, annotator)))
        return book


def _start_worker() -> None:
    exit_on_signals()  # The pool stops its workers with SIGTERM.
    os.environ["OMP_NUM_THREADS"] = "1"
