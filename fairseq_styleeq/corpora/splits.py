"""Write annotated sentences as the files that fairseq-preprocess and the `styleeq` task read.

DIR/SPLIT.text, SPLIT.content   lower-cased tokens: whole sentences, and their content
DIR/SPLIT.jsonl                 the same rows with their annotation, for people and for evaluation
DIR/bin/SPLIT.sidecar           the counts and the annotation, for the task
DIR/bin/corpus.json             the styles, the annotator, the words that are not names, and any own controls
DIR/bin/siblings.npz            a bundle's siblings, for those of its styles that have no sentences here
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.own import count_by_functions, described_controls
from fairseq_styleeq.controls.wordlists import BUILT_IN, LISTED, ControlSet, describe_controls
from fairseq_styleeq.corpora.literary import (
    SPLITS,
    Book,
    Lengths,
    seeded_hash,
    split_authors,
    split_of_sentence,
)
from fairseq_styleeq.corpora.rows import Row, format_row, read_rows
from fairseq_styleeq.corpora.sidecar import sidecar_path, write_sidecar
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.files import replacing
from fairseq_styleeq.search.beam import Ints
from fairseq_styleeq.text.tokens import is_word, words

SOURCE, TARGET = "content", "text"
_CORPUS_FILE = "corpus.json"
#: The versions of that file without own controls, and with them.
_PLAIN_VERSION, _OWN_CONTROLS_VERSION = 1, 2
SIBLINGS_FILE = "siblings.npz"
#: The split that each of these means in the name of a user's file.
SPLIT_NAMES = {split: split for split in SPLITS} | dict.fromkeys(("validation", "val", "dev"), "valid")

#: A sentence's split, its row and its norms.
Sentence = tuple[str, Row, list[str]]


@dataclass(frozen=True)
class Corpus:
    """`common` holds the words that the training split writes in lower case, and so are not names."""

    styles: list[str]
    annotator: str
    common: list[str]
    controls: ControlSet = BUILT_IN

    def save(self, folder: Path) -> None:
        stored = {
            "version": _PLAIN_VERSION,
            "styles": self.styles,
            "annotator": self.annotator,
            "common": self.common,
        }
        if self.controls.own:
            stored |= {"version": _OWN_CONTROLS_VERSION, "controls": describe_controls(self.controls)}
        with replacing(folder / _CORPUS_FILE) as draft:
            draft.write_text(json.dumps(stored), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Corpus":
        path = folder / _CORPUS_FILE
        try:
            stored = json.loads(path.read_text(encoding="utf-8"))
        except (OSError, ValueError) as error:
            raise StyleEQError(
                f"cannot read {path}; give the bin folder of a finished `styleeq prepare`, "
                "which is also the --destdir for fairseq-preprocess"
            ) from error
        if stored.pop("version", None) not in (_PLAIN_VERSION, _OWN_CONTROLS_VERSION):
            raise StyleEQError(f"{path} has a newer format; upgrade fairseq-styleeq to read it")
        if "controls" in stored:
            try:
                stored["controls"] = described_controls(stored["controls"])
            except StyleEQError as error:
                raise StyleEQError(f"{path} is damaged ({error}); run `styleeq prepare` again") from error
        return cls(**stored)


def read_lent_siblings(folder: Path, style: str) -> tuple[Ints, Ints] | None:
    """The shapes and the counts of sentences of `style`, if a bundle lent them to the data set."""
    if not (folder / SIBLINGS_FILE).exists():
        return None
    with np.load(folder / SIBLINGS_FILE) as tables:
        if f"{style}.shapes" not in tables:
            return None
        return tables[f"{style}.shapes"].T.astype(np.intp), tables[f"{style}.counts"].T.astype(np.intp)


def draw_split(text: str, seed: int) -> str:
    """The split of a sentence that was given none. Its duplicates get the same."""
    return split_of_sentence(_hash_words(words(text), seed))


def _hash_words(norms: Sequence[str], seed: int) -> int:
    return seeded_hash(seed, list(filter(is_word, norms)))


def _given_split(book: Book) -> str | None:
    """The split that the book's name says, as `test.txt` does, or else its folder inside its style's."""
    folder = book.path.parent.name.lower()
    names = [*book.path.stem.lower().split("."), *([] if folder == book.style else [folder])]
    return next((SPLIT_NAMES[name] for name in names if name in SPLIT_NAMES), None)


def assign_splits(
    books: Mapping[Book, Path], *, by_author: bool, held_out: Lengths, seed: int
) -> Iterator[Sentence]:
    """Each distinct sentence of the annotated `books`, with its split and its norms.

    Sentences that differ only in capitals and marks are duplicates; a given held-out split keeps its own.
    A book that names its split goes there whole, and no other book of its style adds to such a held-out
    split. Of the sentences that are drawn for one, only those of the `held_out` lengths are kept.
    """
    given = {book: split for book in books if (split := _given_split(book))}
    closed = {(split, book.style) for book, split in given.items()}
    authors = {}
    if by_author:
        sizes = {book: path.read_bytes().count(b"\n") for book, path in books.items() if book not in given}
        authors = split_authors(sizes, seed)
    seen = np.zeros(0, np.uint64)  # eight bytes a sentence, where a set would take seventy
    for book in sorted(books, key=lambda book: -SPLITS.index(given.get(book, "train"))):
        rows = [(row, words(row["text"])) for row in read_rows(books[book])]
        hashes = np.array([_hash_words(norms, seed) for _, norms in rows], np.uint64)
        distinct, firsts = np.unique(hashes, return_index=True)
        places = np.searchsorted(seen, distinct)
        is_new = places == np.searchsorted(seen, distinct, side="right")
        seen = np.insert(seen, places[is_new], distinct[is_new])
        for index in np.sort(firsts[is_new]):
            row, norms = rows[index]
            if book in given:
                yield given[book], row, norms
                continue
            split = authors[book.author] if by_author else split_of_sentence(int(hashes[index]))
            split = "train" if (split, book.style) in closed else split
            content = sum(norm not in LISTED for norm in norms)
            if split == "train" or held_out.shortest <= content <= held_out.longest:
                yield split, row, norms


def write_splits(
    folder: Path,
    sentences: Iterable[Sentence],
    *,
    styles: Sequence[str],
    annotator: str,
    controls: ControlSet = BUILT_IN,
) -> Counter[tuple[str, str]]:
    """Write all files, `corpus.json` last. Returns the number of sentences by split and style."""
    binarized = folder / "bin"
    binarized.mkdir(parents=True, exist_ok=True)
    for stale in (_CORPUS_FILE, SIBLINGS_FILE):
        (binarized / stale).unlink(missing_ok=True)
    sizes: Counter[tuple[str, str]] = Counter()
    lower_case_lead: Counter[str] = Counter()
    with ExitStack() as stack:
        files = {
            (split, kind): stack.enter_context(
                (folder / f"{split}.{kind}").open("w", encoding="utf-8", newline="\n")
            )
            for split in SPLITS
            for kind in (SOURCE, TARGET, "jsonl")
        }
        for split, row, norms in sentences:
            if controls.own:
                row["counts"] |= count_words(norms, controls) | count_by_functions(norms, controls.functions)
            files[split, SOURCE].write(" ".join(norm for norm in norms if norm not in controls.listed) + "\n")
            files[split, TARGET].write(" ".join(norms) + "\n")
            files[split, "jsonl"].write(format_row(row))
            sizes[split, row["style"]] += 1
            if split == "train":
                _count_cases(row["tokens"], norms, lower_case_lead)
    for split in SPLITS:
        rows = read_rows(folder / f"{split}.jsonl")
        write_sidecar(
            sidecar_path(binarized, split), rows, styles=styles, annotator=annotator, controls=controls
        )
    common = {word for word, lead in lower_case_lead.items() if lead > 0} | set(controls.listed)
    Corpus(list(styles), annotator, sorted(common), controls).save(binarized)
    return sizes


def _count_cases(spellings: Sequence[str], norms: Sequence[str], lower_case_lead: Counter[str]) -> None:
    """Lower case counts for a word, and a capital right after another word counts against it."""
    for index, (spelt, norm) in enumerate(zip(spellings, norms, strict=True)):
        if spelt.islower():
            lower_case_lead[norm] += 2
        elif index and is_word(norms[index - 1]):
            lower_case_lead[norm] -= 1
