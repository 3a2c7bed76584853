"""Learning a style from a user's own pairs of sentences."""

import warnings
from pathlib import Path
from random import Random
from typing import Any

from fairseq_styleeq.corpora.pair_table import read_pairs
from fairseq_styleeq.corpora.parallel_recipe import describe_style
from fairseq_styleeq.engines.rewriter.prompt import LEVELS, SPLIT, Prompt
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning
from fairseq_styleeq.learn.course import Course, PathLike
from fairseq_styleeq.learn.lessons import Lessons, Pair, set_aside
from fairseq_styleeq.learn.report import Report
from fairseq_styleeq.text.byte_pieces import PIECES_FILE, BytePieces

FEWEST_PAIRS = 10
ADVISED_PAIRS = 200
#: A bundle keeps its pairs, and is to stay small.
MOST_PAIRS = 10_000


def learn_pairs(name: str, path: PathLike, out: PathLike, **options: Any) -> Report:
    """Add the style of the table `path` to the bundle `out`. The `options` are those of `Course`."""
    course = Course(name, out, **options)
    pairs = _usable(read_pairs(Path(path), style=course.name), course, path)
    style = describe_style(course.name, "learned from pairs", [target for _, target in pairs])
    with course.resumable(pairs) as sitting:
        return course.teach(style, Lessons(*set_aside(pairs, course.seed)), sitting)


def _usable(pairs: list[Pair], course: Course, path: PathLike) -> list[Pair]:
    if len(pairs) > MOST_PAIRS:
        warnings.warn(
            f"{path} has {len(pairs):,} pairs; a sample of {MOST_PAIRS:,} is used", StyleEQWarning, 3
        )
        pairs = Random(course.seed).sample(pairs, MOST_PAIRS)
    pieces = BytePieces(**course.model.json(PIECES_FILE))
    positions = course.model.manifest["sizes"]["positions"]
    usable = [
        pair
        for pair in pairs
        if all(len(Prompt(course.name, LEVELS[-1], SPLIT, text).encode(pieces)) < positions for text in pair)
    ]
    if len(usable) < FEWEST_PAIRS:
        raise StyleEQError(
            f"{path} has {len(usable)} usable pairs; give at least {FEWEST_PAIRS}, of English sentences"
        )
    if too_long := len(pairs) - len(usable):
        warnings.warn(f"left out the pairs of {path} that are too long: {too_long:,}", StyleEQWarning, 3)
    if len(usable) < ADVISED_PAIRS:
        advice = f"{path} has only {len(usable)} usable pairs; a style needs about {ADVISED_PAIRS} or more"
        warnings.warn(advice, StyleEQWarning, stacklevel=3)
    return usable
