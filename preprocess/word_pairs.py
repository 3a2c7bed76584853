"""Books and pairs/ to the package's table of word pairs. Run it after adding wordings."""

import argparse
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from fairseq_styleeq.controls.wordings import Inventory
from fairseq_styleeq.corpora.literary import find_books, seeded_hash, split_of_sentence
from fairseq_styleeq.corpora.word_pairs import count_pairs
from fairseq_styleeq.engines.slot.word_pairs import PAIRS_FILE
from fairseq_styleeq.text.books import read_paragraphs
from fairseq_styleeq.text.sentences import split_sentences
from fairseq_styleeq.text.tokens import is_word, words

SEED = 1  # of the literary corpus's splits


def book_sentences(folder: Path) -> Iterator[list[str]]:
    """Those of the training split, so that the table has seen nothing that faithful mode is scored on."""
    for book in find_books(folder):
        for paragraph in read_paragraphs(book.path):
            for start, end in split_sentences(paragraph):
                norms = words(paragraph[start:end])
                if split_of_sentence(seeded_hash(SEED, [*filter(is_word, norms)])) == "train":
                    yield norms


def modern_sentences(folder: Path) -> Iterator[list[str]]:
    """Every cell of the tables in the subfolders. A term that all styles keep is counted once for each."""
    for path in sorted(folder.glob("*/*.tsv")):
        for row in path.read_text("utf-8").splitlines()[1:]:
            yield from map(words, row.split("\t"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", type=Path, help="a folder with a folder of books for each style")
    parser.add_argument("pairs", type=Path, help="the project's pairs folder")
    args = parser.parse_args()
    wanted = {word for key in Inventory.from_files().keys for word in key.rpartition(":")[2].split()}
    table = count_pairs(chain(book_sentences(args.books), modern_sentences(args.pairs)), wanted)
    np.savez_compressed(PAIRS_FILE, **table)
    print(f"{len(table['counts']):,} pairs of {len(table['sizes']):,} lemmas")


if __name__ == "__main__":
    main()
