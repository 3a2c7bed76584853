"""`styleeq learn`: add a style of one's own to a model."""

import argparse
import logging
import sys
import warnings

from fairseq_styleeq.errors import StyleEQError, StyleEQWarning


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the new style's name")
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="text, Markdown, EPUB or DOCX, or folders of them"
    )
    parser.add_argument(
        "--pairs", metavar="FILE", help="learn from a TSV or CSV of sources and targets instead"
    )
    parser.add_argument(
        "--out", metavar="DIR", help="the bundle to make or add to, for `transfer --model` (default: ./NAME)"
    )
    parser.add_argument(
        "--model", metavar="DIR", help="the bundle to start from (default: that in --out, or a shipped one)"
    )
    parser.add_argument(
        "--updates", type=int, metavar="N", help="training steps (default: by the amount of text)"
    )
    parser.add_argument("--seed", type=int, default=1, metavar="N")


def run(args: argparse.Namespace) -> int:
    if bool(args.files) == bool(args.pairs):
        raise StyleEQError("give either files of text in the style, or --pairs FILE")
    out = args.out or args.name.lower()
    options = {"model": args.model, "updates": args.updates, "seed": args.seed}
    if sys.stderr.isatty():
        print(f"Learning {args.name}; this takes a few minutes.", file=sys.stderr)
    logging.getLogger("fairseq").setLevel(logging.WARNING)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", StyleEQWarning)
        if args.pairs:
            from fairseq_styleeq.learn.pairs import learn_pairs

            print(learn_pairs(args.name, args.pairs, out, **options))
        else:
            from fairseq_styleeq.learn.texts import learn_texts

            print(learn_texts(args.name, args.files, out, **options))
    return 0
