"""A user's files as short runs of sentences."""

import os
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from fairseq_styleeq.batching import batched
from fairseq_styleeq.corpora.literary import Lengths, select_sentences
from fairseq_styleeq.corpora.unused import OTHER_FORMAT, warn_of_unused, why_no_sentence
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning
from fairseq_styleeq.text.books import files_in, read_paragraphs
from fairseq_styleeq.text.readers import SUFFIXES

#: Sentences that follow each other in one paragraph.
Run = tuple[str, ...]
FEWEST_SENTENCES = 30
ADVISED_WORDS = 1500

_LENGTHS = Lengths(2, 30)
_LONGEST_RUN = 3


def read_runs(paths: Sequence[str | os.PathLike[str]]) -> list[Run]:
    """The distinct runs of files and folders, in their order."""
    runs = _distinct_runs([Path(path) for path in paths])
    sentences = {sentence for run in runs for sentence in run}
    if len(sentences) < FEWEST_SENTENCES:
        raise StyleEQError(
            f"the texts have {len(sentences)} usable sentences; give at least {FEWEST_SENTENCES}, "
            f"and better {ADVISED_WORDS:,} words or more of English prose"
        )
    if (words := sum(len(sentence.split()) for sentence in sentences)) < ADVISED_WORDS:
        advice = (
            f"the texts have only {words:,} words, so the style will be faint; give {ADVISED_WORDS:,} or more"
        )
        warnings.warn(advice, StyleEQWarning, stacklevel=3)
    return runs


def _distinct_runs(paths: Sequence[Path]) -> list[Run]:
    runs: dict[Run, None] = {}
    unused: dict[Path, str] = {}
    for file in dict.fromkeys(
        file for path in paths for file in (path.is_dir() and files_in(path)) or [path]
    ):
        if file.is_dir():
            unused[file] = "a folder with no files"
        elif file not in paths and file.suffix.lower() not in SUFFIXES:
            unused[file] = OTHER_FORMAT
        elif not (own := dict.fromkeys(_runs_in(file))):
            unused[file] = why_no_sentence(file, _LENGTHS.shortest, _LENGTHS.longest)
        elif own.keys() <= runs.keys():
            unused[file] = "only sentences that other files have"
        else:
            runs |= own
    warn_of_unused(unused)
    return list(runs)


def _runs_in(file: Path) -> Iterator[Run]:
    for paragraph in read_paragraphs(file):
        yield from map(tuple, batched(select_sentences([paragraph], _LENGTHS), _LONGEST_RUN))
