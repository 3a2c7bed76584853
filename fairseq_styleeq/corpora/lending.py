"""What a bundle lends to a data set, so that its model can read the data set and be trained on it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fairseq_styleeq.corpora.binarize import write_dictionary
from fairseq_styleeq.corpora.parallel import CorpusInfo
from fairseq_styleeq.corpora.rewriting import RewritingCorpus
from fairseq_styleeq.corpora.splits import SIBLINGS_FILE, Corpus
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.rewriter.learned import model_bundle
from fairseq_styleeq.search.vocabulary import SPECIALS
from fairseq_styleeq.text.byte_pieces import PIECES_FILE, BytePieces


def lend_words(
    bundle: Bundle, folder: Path, *, styles: Sequence[str], annotator: str, absent: Iterable[str]
) -> Path:
    """Give a `styleeq` data set a bundle's words and controls, and its siblings for the `absent` styles.

    Returns the path of the dictionary.
    """
    vocabulary, tables = bundle.json("vocabulary"), bundle.arrays(SIBLINGS_FILE)
    names = [f"{style}.{kind}" for style in absent for kind in ("shapes", "counts")]
    lent: dict[str, Any] = {name: tables[name] for name in names}
    np.savez_compressed(folder / SIBLINGS_FILE, **lent)
    dictionary = folder / "dict.txt"
    write_dictionary(dictionary, dict.fromkeys(vocabulary["words"][len(SPECIALS) :], 1))
    Corpus(list(styles), annotator, vocabulary["common"].split(), bundle.controls).save(folder)
    return dictionary


def lent_parallel_corpus(bundle: Bundle) -> tuple[CorpusInfo, dict[str, int]]:
    """The description and the dictionary of a `style_translation` data set that has no texts yet."""
    pieces = bundle.json("pieces")
    info = CorpusInfo(
        layout="rows",
        tokenizer="plain",
        styles=bundle.manifest["styles"],
        merges=pieces["merges"],
        words=bundle.json("words"),
        swap_words=[],
        controls=bundle.manifest["controls"],
    )
    return info, dict.fromkeys(pieces["symbols"][len(SPECIALS) :], 1)


def lent_rewriting_corpus(bundle: Bundle) -> tuple[RewritingCorpus, BytePieces]:
    """The same for `style_rewriting`."""
    return RewritingCorpus(bundle.manifest["styles"]), BytePieces(**model_bundle(bundle).json(PIECES_FILE))
