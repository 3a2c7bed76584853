"""A user's files as sentences to train on, and sentences to hold out."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path

from fairseq_styleeq.corpora.literary import Lengths, seeded_hash, select_sentences
from fairseq_styleeq.corpora.unused import OTHER_FORMAT, warn_of_unused, why_no_sentence
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning
from fairseq_styleeq.text.books import files_in, read_paragraphs
from fairseq_styleeq.text.readers import SUFFIXES

FEWEST_SENTENCES = 30
ADVISED_WORDS = 20_000

_LENGTHS = Lengths(2, 40)
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 1000


def read_sentences(paths: Sequence[str | os.PathLike[str]], seed: int) -> tuple[list[str], list[str]]:
    """The distinct sentences of files and folders to train on, in their order, and those held out."""
    sentences = _distinct_sentences([Path(path) for path in paths])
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
    shuffled = sorted(sentences, key=lambda sentence: seeded_hash(seed, sentence))
    held = dict.fromkeys(shuffled[: min(round(_HELD_OUT_SHARE * len(sentences)), _MOST_HELD_OUT)])
    return [text for text in sentences if text not in held], list(held)


def _distinct_sentences(paths: Sequence[Path]) -> list[str]:
    sentences: dict[str, None] = {}
    unused: dict[Path, str] = {}
    for file in dict.fromkeys(
        file for path in paths for file in (path.is_dir() and files_in(path)) or [path]
    ):
        if file.is_dir():
            unused[file] = "a folder with no files"
        elif file not in paths and file.suffix.lower() not in SUFFIXES:
            unused[file] = OTHER_FORMAT
        elif not (own := dict.fromkeys(select_sentences(read_paragraphs(file), _LENGTHS))):
            unused[file] = why_no_sentence(file, _LENGTHS.shortest, _LENGTHS.longest)
        elif own.keys() <= sentences.keys():
            unused[file] = "only sentences that other files have"
        else:
            sentences |= own
    warn_of_unused(unused)
    return list(sentences)
