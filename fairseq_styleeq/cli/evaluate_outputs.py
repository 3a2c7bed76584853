"""`styleeq evaluate outputs`: the scores of any files with one segment a line."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_styleeq.cli.scoring_options import (
    add_bootstrap_options,
    add_judge_options,
    add_report_option,
    judge_options,
    open_cache,
    show,
)
from fairseq_styleeq.errors import StyleEQError

if TYPE_CHECKING:
    from fairseq_styleeq.evaluation.cache import Cache
    from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus
    from fairseq_styleeq.evaluation.literary.judges import Judges


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("outputs", nargs="+", metavar="FILE", help="a system's outputs")
    parser.add_argument("--source", metavar="FILE", help="adds PINC, SARI, and copying as a baseline")
    parser.add_argument("--to", metavar="STYLE", help="the target: judge style, meaning and fluency")
    parser.add_argument(
        "--reference", action="append", default=[], metavar="FILE", help="adds BLEU and chrF; repeatable"
    )
    parser.add_argument(
        "--baseline", action="append", default=[], metavar="FILE", help="outputs to test against; repeatable"
    )
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DATA",
        help="a prepared corpus to learn the styles from (default: classifiers of the shipped styles)",
    )
    parser.add_argument(
        "--cache", type=Path, metavar="DIR", help="keeps the judges' work (default: DATA/cache, or nowhere)"
    )
    add_judge_options(parser)
    add_bootstrap_options(parser)
    add_report_option(parser)


def run(args: argparse.Namespace) -> int:
    if not args.to and not args.reference:
        raise StyleEQError("there is nothing to score against; give --to STYLE, --reference FILE, or both")
    if args.data and not args.to:
        raise StyleEQError("--data is for judging a style; name the target with --to STYLE")
    if args.to and not args.source:
        raise StyleEQError("meaning and fluency are judged against the source; give --source FILE")

    from fairseq_styleeq.evaluation.lines import read_parallel
    from fairseq_styleeq.evaluation.outputs import OutputFiles, score_files
    from fairseq_styleeq.evaluation.scores import Scorer

    paths = [*args.reference, *([args.source] if args.source else []), *args.baseline, *args.outputs]
    lines = dict(zip(paths, read_parallel(*paths), strict=True))
    files = OutputFiles(
        systems={path: lines[path] for path in args.outputs},
        baselines={path: lines[path] for path in args.baseline if path not in args.outputs},
        references={path: lines[path] for path in args.reference},
        sources=lines.get(args.source),
    )
    scorer = Scorer(resamples=args.resamples, seed=args.seed)
    if args.to:
        from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus

        corpus = PreparedCorpus(args.data) if args.data else None
        with open_cache(args.cache or (corpus.folder / "cache" if corpus else None)) as cache:
            style, judges = _open_judges(args, corpus, cache)
            report = score_files(files, scorer, style=style, judges=judges)
    else:
        report = score_files(files, scorer)
    show(report, args.report)
    return 0


def _open_judges(args: argparse.Namespace, corpus: PreparedCorpus | None, cache: Cache) -> tuple[str, Judges]:
    """The target as the classifier spells it, and the judges."""
    from fairseq_styleeq.evaluation.literary.classifiers import CorpusClassifier, shipped_classifiers
    from fairseq_styleeq.evaluation.literary.judges import Judges

    classifiers = [CorpusClassifier(corpus, cache)] if corpus else shipped_classifiers(cache)
    known = {style: classifier for classifier in classifiers for style in classifier.styles}
    for style, classifier in known.items():
        if style.lower() == args.to.lower():
            return style, Judges(classifier, cache, **judge_options(args))
    raise StyleEQError(
        f"no classifier knows the style {args.to!r}; choose from: {', '.join(known)}, "
        "or give --data a corpus with that style from `styleeq prepare`"
    )
