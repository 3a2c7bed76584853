"""`styleeq evaluate bible`: the Bible paper's five test sets, and the grid of all directions."""

from __future__ import annotations

import argparse
import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_styleeq.cli.scoring_options import (
    add_bootstrap_options,
    add_report_option,
    open_cache,
    positive,
    show,
)
from fairseq_styleeq.cli.streams import warn
from fairseq_styleeq.compat.install import require_fairseq
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.bible_sets import PAIRINGS

if TYPE_CHECKING:
    from fairseq_styleeq.evaluation.bible_model import BibleModel


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="the Bible corpus's folder, which holds Data and Results")
    parser.add_argument("--split", choices=["dev", "test"], default="test", help="default: %(default)s")
    parser.add_argument(
        "--sets",
        nargs="*",
        choices=PAIRINGS,
        metavar="SET",
        help=f"any of {', '.join(PAIRINGS)}; default: all",
    )
    parser.add_argument("--sample", type=positive, metavar="N", help="score N random verses of each set")
    parser.add_argument("--grid", action="store_true", help="also score every direction between versions")
    parser.add_argument("--grid-sample", type=positive, metavar="N", help="the grid, on N random verses")
    model = parser.add_mutually_exclusive_group()
    model.add_argument(
        "--model",
        type=Path,
        metavar="PATH",
        help="a bundle's folder or a checkpoint's file; default: the shipped bundle",
    )
    model.add_argument("--no-model", action="store_true", help="decode nothing; score the other rows")
    parser.add_argument(
        "--data-bin",
        type=Path,
        metavar="DIR",
        help="a checkpoint's data set; default: the one it was trained on",
    )
    parser.add_argument(
        "--system",
        type=_named_folder,
        action="append",
        default=[],
        metavar="NAME=DIR",
        help="a further row, from files of outputs named like KJVToASV.txt; repeatable",
    )
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep decoded verses here for later runs")
    add_bootstrap_options(parser)
    add_report_option(parser)


def run(args: argparse.Namespace) -> int:
    from fairseq_styleeq.evaluation import bible
    from fairseq_styleeq.evaluation.bible_model import remembering
    from fairseq_styleeq.evaluation.lines import write_lines
    from fairseq_styleeq.evaluation.report import Report
    from fairseq_styleeq.evaluation.scores import Outputs, signatures

    pairings = [PAIRINGS[name] for name in (PAIRINGS if args.sets is None else args.sets)]
    systems = dict(args.system)
    if len(systems) < len(args.system):
        raise StyleEQError("two systems have the same name; give each --system its own")
    sets = bible.load_sets(
        args.data, pairings, split=args.split, systems=systems, sample=args.sample, seed=args.seed
    )
    missing = [
        str(folder / verses.pairing.file_name)
        for name, folder in systems.items()
        for verses in sets
        if name not in verses.systems
    ]
    if missing:
        warn(f"these files are missing, so their rows are left out: {', '.join(missing)}")
    grid: Outputs = {}
    if args.grid or args.grid_sample:
        grid = bible.load_grid(args.data, split=args.split, sample=args.grid_sample, seed=args.seed)
    if not sets and not grid:
        raise StyleEQError("there is nothing to score; name a set after --sets, or add --grid")
    if args.report:
        args.report.mkdir(parents=True, exist_ok=True)

    settings = {"split": args.split, "seed": args.seed, "resamples": args.resamples, **signatures()}
    report = Report(f"Bible versions, {args.split} books", settings=settings)
    model, name = None, bible.MODEL
    if not args.no_model:
        model = _open_model(args, [*(pairing.target for pairing in pairings), *grid])
        name = model.name
        settings["checkpoint" if args.model and args.model.is_file() else "bundle"] = model.fingerprint
    if name in systems:
        raise StyleEQError(f"there is a row called {name!r} already; give the system another name")

    with open_cache(args.cache) as cache:
        translate = remembering(model, cache, _show_progress) if model else None
        for verses in sets:
            outputs = translate(verses.sources, verses.pairing.target.lower()) if translate else None
            table = bible.score_set(verses, outputs, name=name, resamples=args.resamples, seed=args.seed)
            report.sections.append(table)
            if outputs and args.report:
                write_lines(args.report / verses.pairing.file_name, outputs)
        if grid:
            report.sections += bible.score_grid(grid, translate, name=name)
    show(report, args.report)
    return 0


def _open_model(args: argparse.Namespace, styles: list[str]) -> BibleModel:
    if args.model and args.model.is_file():
        require_fairseq("scoring a checkpoint")
        logging.getLogger("fairseq").setLevel(logging.WARNING)
        from fairseq_styleeq.evaluation.bible_checkpoint import BibleCheckpoint

        return BibleCheckpoint(args.model, styles=styles, data=args.data_bin)
    from fairseq_styleeq.evaluation.bible_model import BibleBundle

    return BibleBundle(args.model, styles=styles)


def _named_folder(text: str) -> tuple[str, Path]:
    name, _, folder = text.partition("=")
    if not name or not folder:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=DIR")
    return name, Path(folder)


def _show_progress(style: str, done: int, total: int) -> None:
    print(f"to {style}: {done:,} of {total:,} verses decoded", file=sys.stderr)
