"""Unaligned styles, a sentence a line, as sentences for the task `styleeq`."""

import multiprocessing
from collections.abc import Iterator
from functools import partial
from itertools import chain

from fairseq_styleeq.batching import batched
from fairseq_styleeq.controls.annotators import load_annotator
from fairseq_styleeq.corpora.line_files import Files, read_lines
from fairseq_styleeq.corpora.literary import Book, annotate_sentences
from fairseq_styleeq.corpora.splits import Sentence, draw_split
from fairseq_styleeq.signals import exit_on_signals
from fairseq_styleeq.text.tokens import words

#: About as many sentences as are annotated in the time that a worker takes to start.
_CHUNK = 2000

_Chunk = tuple[str | None, Book, list[str]]


def annotate_lines(
    files: Files, *, annotator: str, annotator_model: str | None, workers: int, seed: int
) -> Iterator[Sentence]:
    """Each line that is not blank, with its split and its norms. All files are read before this returns."""
    chunks = [
        (split, Book(path, style, style), lines)
        for split, paths in files.items()
        for style, path in paths.items()
        for lines in batched(filter(words, read_lines(path)), _CHUNK)
    ]
    workers = min(workers, sum(len(lines) for *_, lines in chunks) // _CHUNK)
    annotate = partial(_annotate, annotator=annotator, annotator_model=annotator_model, seed=seed)

    def sentences() -> Iterator[Sentence]:
        if workers <= 1:
            yield from chain.from_iterable(map(annotate, chunks))
        else:
            with multiprocessing.get_context("spawn").Pool(workers, exit_on_signals) as pool:
                yield from chain.from_iterable(pool.imap(annotate, chunks))
                pool.close()  # or leaving the block kills the workers while they exit
                pool.join()

    return sentences()


def _annotate(chunk: _Chunk, *, annotator: str, annotator_model: str | None, seed: int) -> list[Sentence]:
    split, book, lines = chunk
    rows = annotate_sentences(lines, book, load_annotator(annotator, annotator_model))
    return [(split or draw_split(row["text"], seed), row, words(row["text"])) for row in rows]
