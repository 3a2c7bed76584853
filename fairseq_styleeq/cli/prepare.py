"""`styleeq prepare`: books, files of sentences or aligned files to a data set for fairseq."""

import argparse
import os
import sys
import warnings
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from tqdm import tqdm

from fairseq_styleeq.compat.install import require_fairseq
from fairseq_styleeq.controls.annotators import BACK_ENDS, load_annotator
from fairseq_styleeq.controls.own import read_controls
from fairseq_styleeq.corpora import own_aligned
from fairseq_styleeq.corpora.annotating import BookCache
from fairseq_styleeq.corpora.binarize import binarize
from fairseq_styleeq.corpora.bundles import TASKS, opened_bundle
from fairseq_styleeq.corpora.directions import parse_directions
from fairseq_styleeq.corpora.lending import lend_words
from fairseq_styleeq.corpora.line_files import find_files, styles_of
from fairseq_styleeq.corpora.literary import SPLITS, Lengths, find_books
from fairseq_styleeq.corpora.own_lines import annotate_lines
from fairseq_styleeq.corpora.parallel_recipe import prepare_parallel
from fairseq_styleeq.corpora.pieces import read_codes
from fairseq_styleeq.corpora.rows import read_rows
from fairseq_styleeq.corpora.splits import Sentence, assign_splits, write_splits
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning

#: The options that apply to only some kinds of corpus, and those kinds.
_KINDS = {
    "split_by": ["books"],
    "train_lengths": ["books"],
    "lengths": ["books"],
    "controls": ["books", "--lines"],
    "annotator": ["books", "--lines"],
    "annotator_model": ["books", "--lines"],
    **{name: ["--aligned"] for name in ("task", "directions", "bpe_codes", "merges")},
}

#: The number of sentences by split and style.
Sizes = Mapping[tuple[str, str], int]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, help="a folder of books for each style, or files named SPLIT.STYLE")
    add("--out", type=Path, required=True, metavar="DIR", help="where to write; a rerun on books resumes")
    kind = parser.add_mutually_exclusive_group().add_argument
    for flag, text in (("--lines", "a sentence a line"), ("--aligned", "the styles aligned by line")):
        kind(flag, dest="kind", action="store_const", const=flag, default="books", help=f"files with {text}")
    pieces = parser.add_mutually_exclusive_group().add_argument
    pieces(
        "--vocabulary-from",
        metavar="BUNDLE",
        help="keep a bundle's vocabulary and styles, to run or train it",
    )
    pieces(
        "--controls",
        action="append",
        metavar="FILE|NAME",
        help="your own controls: a file of word lists, or an entry point's name; repeatable",
    )
    pieces("--bpe-codes", type=Path, metavar="FILE", help="with --aligned: split words by these merges")
    pieces("--merges", type=int, default=4000, help="for style_translation: merges to learn (default: 4000)")
    add("--seed", type=int, default=1, help="seed of the split (default: 1)")
    add("--workers", type=int, default=os.cpu_count() or 1, help="processes (default: all cores)")

    add = parser.add_argument_group("books and --lines").add_argument
    add("--annotator", choices=BACK_ENDS, default="spacy")
    add("--annotator-model", metavar="MODEL", help="a spaCy pipeline, or stanza's resources folder")

    add = parser.add_argument_group("books").add_argument
    add("--split-by", choices=("sentence", "author"), default="sentence")
    for flag, default, splits in (
        ("--train-lengths", [2, 30], "train"),
        ("--lengths", [5, 25], "valid and test"),
    ):
        text = f"content tokens in a sentence of {splits} (default: %(default)s)"
        add(flag, type=int, nargs=2, default=default, metavar=("MIN", "MAX"), help=text)

    add = parser.add_argument_group("--aligned").add_argument
    add(
        "--task",
        choices=("style_translation", "style_rewriting"),
        help="the task to prepare for (default: that of --vocabulary-from, or else style_translation)",
    )
    add("--directions", default="all:all", help="the pairs to make, as SOURCE:TARGET,... (default: all:all)")
    parser.set_defaults(default_of=parser.get_default)


def run(args: argparse.Namespace) -> int:
    for name, kinds in _KINDS.items():
        if args.kind not in kinds and getattr(args, name) != args.default_of(name):
            raise StyleEQError(f"--{name.replace('_', '-')} is only for {' and '.join(kinds)}; leave it out")
    if is_binarized(args):
        require_fairseq("`styleeq prepare`")
    sizes = _prepare_aligned(args) if args.kind == "--aligned" else _prepare_unaligned(args)
    for style in sorted({style for _, style in sizes}):
        print(f"{style}:", ", ".join(f"{sizes[split, style]:,} {split}" for split in SPLITS), file=sys.stderr)
    if {split for split, _ in sizes} & {"train", "valid"} == {"train"}:
        advice = "no sentence is in valid; add some, or train with --valid-subset train --disable-validation"
        warnings.warn(advice, StyleEQWarning, stacklevel=1)
    return 0


def is_binarized(args: argparse.Namespace) -> bool:
    """Whether the command runs fairseq-preprocess itself."""
    return args.kind != "books" or bool(args.vocabulary_from)


def _prepare_aligned(args: argparse.Namespace) -> Sizes:
    files = find_files(args.folder, out=args.out)
    texts = own_aligned.read_aligned(files, args.seed)
    directions = list(parse_directions(args.directions, styles_of(files)))
    sizes = Counter((split, style) for split, rows in texts.items() for row in rows for style in row)
    task, lent = args.task, []
    if args.vocabulary_from:
        with opened_bundle(args.vocabulary_from) as bundle:
            task, lent = task or TASKS[bundle.manifest["architecture"]], bundle.styles
    _check_trainable([target for _, target in directions], sizes, lent)
    is_rewriting = task == "style_rewriting"
    codes = args.bpe_codes and read_codes(args.bpe_codes, of_bytes=is_rewriting)
    options = {"directions": directions, "codes": codes, "vocabulary_from": args.vocabulary_from}
    if is_rewriting:
        own_aligned.prepare_rewriting(texts, args.out, seed=args.seed, **options)
    else:
        # The rows layout leaves the choice of directions to the task, and the pairs layout fixes it.
        layout = "rows" if args.directions == args.default_of("directions") else "pairs"
        prepare_parallel(texts, args.out, layout=layout, merges=args.merges, **options)
    return sizes


def _prepare_unaligned(args: argparse.Namespace) -> Sizes:
    lent, controls = [], read_controls(args.controls or ())
    if args.vocabulary_from:
        with opened_bundle(args.vocabulary_from, "styleeq_slot") as bundle:
            lent, controls = bundle.styles, bundle.controls
    own, sentences = _lines(args) if args.kind == "--lines" else _books(args)
    styles = list(dict.fromkeys([*lent, *own]))
    annotator = load_annotator(args.annotator, args.annotator_model).name
    progress = tqdm(sentences, "writing", unit=" sentences", disable=None)
    sizes = write_splits(args.out, progress, styles=styles, annotator=annotator, controls=controls)
    _check_trainable(own, sizes, lent)
    for control in controls.own if args.controls else ():
        if not any(row["counts"][control.name] for row in read_rows(args.out / "train.jsonl")):
            advice = f"{control.name} is 0 in every sentence of train, so no model can learn it"
            warnings.warn(advice, StyleEQWarning, stacklevel=1)
    dictionary = None
    if args.vocabulary_from:
        absent = [style for style in lent if not sizes["train", style]]
        with opened_bundle(args.vocabulary_from) as bundle:
            dictionary = lend_words(
                bundle, args.out / "bin", styles=styles, annotator=annotator, absent=absent
            )
    if is_binarized(args):
        binarize(args.out, dictionary=dictionary, quiet=True)
    return sizes


def _lines(args: argparse.Namespace) -> tuple[list[str], Iterator[Sentence]]:
    files = find_files(args.folder, out=args.out)
    options = {name: getattr(args, name) for name in ("annotator", "annotator_model", "workers", "seed")}
    return styles_of(files), annotate_lines(files, **options)


def _books(args: argparse.Namespace) -> tuple[list[str], Iterator[Sentence]]:
    books = find_books(args.folder)
    load_annotator(args.annotator, args.annotator_model)  # so that a missing one is named once, and at once
    cache = BookCache(args.out / "books", Lengths(*args.train_lengths), args.annotator, args.annotator_model)
    for _ in tqdm(cache.fill(books, args.workers), "annotating", total=len(books), unit="book", disable=None):
        pass
    sentences = assign_splits(
        {book: cache.path(book) for book in books},
        by_author=args.split_by == "author",
        held_out=Lengths(*args.lengths),
        seed=args.seed,
    )
    return sorted({book.style for book in books}), sentences


def _check_trainable(styles: Sequence[str], sizes: Sizes, lent: Collection[str]) -> None:
    """A style that a bundle knows needs no training sentences."""
    for style in styles:
        if style not in lent and not sizes["train", style]:
            raise StyleEQError(f"{style} has no sentence to train on; add some, or remove its files")
