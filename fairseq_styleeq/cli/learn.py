"""`styleeq learn`: teach the rewriter a style of one's own."""

import argparse
import logging
import math
import sys
import time
import warnings

from fairseq_styleeq.errors import StyleEQError, StyleEQWarning

#: A log file gets a line of progress at most this often.
_SECONDS_BETWEEN_LINES = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the new style's name")
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="text, Markdown, EPUB or DOCX, or folders of them (none: fit NAME in --out to this release)",
    )
    parser.add_argument(
        "--pairs", metavar="FILE", help="learn from a TSV or CSV of sources and targets instead"
    )
    parser.add_argument(
        "--out", metavar="DIR", help="the bundle to make or add to, for `transfer --model` (default: ./NAME)"
    )
    parser.add_argument("--model", metavar="DIR", help="a bundle of yours, whose styles --out is to have too")
    parser.add_argument(
        "--minutes",
        type=float,
        metavar="N",
        help="the time to spend (default: 3 to 6, by the text's size)",
    )
    parser.add_argument("--updates", type=int, metavar="N", help="train for so many steps, whatever the time")
    parser.add_argument("--seed", type=int, default=1, metavar="N")


def run(args: argparse.Namespace) -> int:
    if args.files and args.pairs:
        raise StyleEQError("give either files of text in the style, or --pairs FILE")
    out = args.out or args.name.lower()
    options = {name: getattr(args, name) for name in ("model", "minutes", "updates", "seed")}
    options["progress"] = line = _ProgressLine()
    logging.getLogger("fairseq").setLevel(logging.WARNING)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", StyleEQWarning)
        from fairseq_styleeq.learn.course import learn_again
        from fairseq_styleeq.learn.pairs import learn_pairs
        from fairseq_styleeq.learn.texts import learn_texts

        try:
            if args.files:
                report = learn_texts(args.name, args.files, out, **options)
            elif args.pairs:
                report = learn_pairs(args.name, args.pairs, out, **options)
            else:
                report = learn_again(args.name, out, **options)
        finally:
            line.end()
    print(report)
    return 0


class _ProgressLine:
    """One line that is written over, or if standard error is no terminal, a line now and then."""

    def __init__(self) -> None:
        self._stage, self._shown = "", -math.inf

    def __call__(self, stage: str, done: float, seconds_left: float) -> None:
        left = f"about {round(seconds_left / 60)} min" if seconds_left > 60 else "under a minute"
        text = f"{stage}: {done:.0%}; {left} left"
        if not self._stage:
            print("If this is stopped, the same command goes on from there.", file=sys.stderr)
        if sys.stderr.isatty():
            print(f"\r{text:<50}", end="", file=sys.stderr, flush=True)
        elif stage != self._stage or time.monotonic() > self._shown + _SECONDS_BETWEEN_LINES:
            print(text, file=sys.stderr)
            self._shown = time.monotonic()
        self._stage = stage

    def end(self) -> None:
        if self._stage and sys.stderr.isatty():
            print(file=sys.stderr)
