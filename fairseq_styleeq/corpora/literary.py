"""Books to annotated sentences, and those to splits (Gero et al. 2019, section 3.1)."""

import csv
import hashlib
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from fairseq_styleeq.controls.annotators import Annotator
from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.wordlists import LISTED
from fairseq_styleeq.corpora.rows import Row
from fairseq_styleeq.corpora.unused import OTHER_FORMAT, warn_of_unused
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.books import files_in
from fairseq_styleeq.text.decoding import read_text
from fairseq_styleeq.text.readers import SUFFIXES
from fairseq_styleeq.text.sentences import split_sentences
from fairseq_styleeq.text.tokens import tokenize

SPLITS = ("train", "valid", "test")


@dataclass(frozen=True)
class Book:
    path: Path
    style: str
    author: str


@dataclass(frozen=True)
class Lengths:
    """The numbers of content tokens that a sentence may have."""

    shortest: int
    longest: int


def find_books(folder: Path) -> list[Book]:
    """The books in `folder`, which has a folder for each style.

    A book's author is taken from a `MANIFEST.tsv` with the columns `file` and `author`, or else is the part
    of its file name before `--`.
    """
    if not folder.is_dir():
        raise StyleEQError(f"{folder} is not a folder; give one that holds a folder of books for each style")
    authors = {}
    if (manifest := folder / "MANIFEST.tsv").is_file():
        table = csv.DictReader(io.StringIO(read_text(manifest), newline=""), delimiter="\t")
        if not {"file", "author"} <= set(table.fieldnames or ()):
            raise StyleEQError(f"{manifest} needs the tab-separated columns 'file' and 'author'")
        authors = {entry["file"]: entry["author"] for entry in table}
    books, unused = [], {}
    for path in files_in(folder):
        inside = path.relative_to(folder)
        if len(inside.parts) == 1:
            if path.suffix.lower() in SUFFIXES and path.stem.upper() != "README":
                unused[path] = "in no style's folder"
        elif path.suffix.lower() in SUFFIXES:
            author = authors.get(inside.as_posix()) or path.stem.partition("--")[0]
            books.append(Book(path, "_".join(inside.parts[0].lower().split()), author))
        else:
            unused[path] = OTHER_FORMAT
    warn_of_unused(unused)
    if not books:
        raise StyleEQError(
            f"{folder} holds no books; put each in a folder named after its style, as STYLE/BOOK.txt"
        )
    return books


def select_sentences(paragraphs: Iterable[str], lengths: Lengths) -> Iterator[str]:
    """The sentences of `paragraphs` that have a length to train on."""
    for paragraph in paragraphs:
        for start, end in split_sentences(paragraph):
            sentence = paragraph[start:end]
            content = sum(token.norm not in LISTED for token in tokenize(sentence))
            if lengths.shortest <= content <= lengths.longest:
                yield sentence


def annotate_sentences(sentences: Sequence[str], book: Book, annotator: Annotator) -> list[Row]:
    tokenized = [tokenize(sentence) for sentence in sentences]
    spelt = [[token.text for token in tokens] for tokens in tokenized]
    return [
        Row(
            text=sentence,
            style=book.style,
            author=book.author,
            book=book.path.stem,
            tokens=spellings,
            tags=annotation.tags,
            coarse_tags=annotation.coarse_tags,
            lemmas=annotation.lemmas,
            counts=annotation.counts | count_words(token.norm for token in tokens),
        )
        for sentence, tokens, spellings, annotation in zip(
            sentences, tokenized, spelt, annotator.annotate(spelt), strict=True
        )
    ]


def seeded_hash(seed: int, key: object) -> int:
    """64 bits that depend on nothing but the arguments, so no split depends on the order of the work."""
    return int.from_bytes(hashlib.blake2b(json.dumps([seed, key]).encode(), digest_size=8).digest(), "big")


def split_of_sentence(sentence_hash: int) -> str:
    """80% train, 10% valid, 10% test."""
    return {8: "valid", 9: "test"}.get(sentence_hash % 10, "train")


def split_authors(sizes: Mapping[Book, int], seed: int) -> dict[str, str]:
    """A split for each author, as near to 80/10/10 of each style's sentences as whole authors allow."""
    splits: dict[str, str] = {}
    for style in sorted({book.style for book in sizes}):
        shares: dict[str, int] = {}
        for book, size in sizes.items():
            if book.style == style:
                shares[book.author] = shares.get(book.author, 0) + size
        if len(shares) < len(SPLITS):
            raise StyleEQError(
                f"{style} has {len(shares)} authors, too few to split by; use --split-by sentence"
            )
        tenth = sum(shares.values()) / 10
        for split in SPLITS[1:]:
            free = sorted(shares.keys() - splits.keys(), key=lambda author: seeded_hash(seed, author))
            taken = sum(shares[author] for author in shares if splits.get(author) == split)
            for author in free[:-1]:
                if abs(taken + shares[author] - tenth) < abs(taken - tenth):
                    splits[author] = split
                    taken += shares[author]
            if not taken and free:
                splits[min(free, key=shares.__getitem__)] = split
        splits |= dict.fromkeys(shares.keys() - splits.keys(), "train")
    return splits
