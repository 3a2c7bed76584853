"""From Bible versions to a binarized corpus: the steps behind ``preprocess/bible.py``."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fairseq_styleeq.corpora.bible import DESCRIPTIONS, SPLITS, Version, aligned_rows, misnumbered
from fairseq_styleeq.corpora.directions import parse_directions
from fairseq_styleeq.corpora.parallel_recipe import prepare_parallel
from fairseq_styleeq.errors import StyleEQError


def prepare_bible(
    versions: Mapping[str, Version],
    out: Path,
    *,
    directions: str = "all:all",
    drop_misnumbered: bool = False,
    **options: Any,
) -> dict[str, int]:
    """Write the corpus under `out`, and return the number of pairs in each split.

    `drop_misnumbered` touches only the training books. `options` are those of `prepare_parallel`.
    """
    paired = list(parse_directions(directions, list(versions)))
    styles = sorted({name for direction in paired for name in direction})
    dropped = misnumbered(versions) if drop_misnumbered else set()
    kept = {
        name: {
            at: text
            for at, text in versions[name].items()
            if at.split != "train" or (name, at) not in dropped
        }
        for name in styles
    }
    texts = {split: aligned_rows(kept, split) for split in SPLITS}
    sizes = {
        split: sum(source in row and target in row for row in rows for source, target in paired)
        for split, rows in texts.items()
    }
    if not sizes["train"]:
        raise StyleEQError(
            "the versions share no verse of a training book; check that their book folders agree"
        )
    prepare_parallel(texts, out, directions=paired, descriptions=DESCRIPTIONS, **options)
    return sizes
