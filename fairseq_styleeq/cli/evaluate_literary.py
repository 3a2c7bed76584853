"""`styleeq evaluate literary`: the StyleEQ paper's tables, with meaning and fluency beside them."""

import argparse
import sys
from pathlib import Path

from fairseq_styleeq import __version__
from fairseq_styleeq.cli.literary_options import Models, add_options, open_corpus, open_models
from fairseq_styleeq.cli.scoring_options import add_judge_options, add_report_option, judge_options, positive
from fairseq_styleeq.errors import StyleEQError, unknown_name
from fairseq_styleeq.evaluation.literary.measures import MEASURES

_SIZES = {name: measure.size for name, measure in MEASURES.items() if measure.size}
_NEED_NO_MODEL = {"corpus", "classifiers"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "measures, and their default sizes:\n" + "\n".join(
        f"  {name:<15}{measure.size or '':>6}  {measure.summary}" for name, measure in MEASURES.items()
    )
    add_options(parser)
    add_report_option(parser)
    parser.add_argument("--measures", metavar="NAME,...", help="which to compute (default: all)")
    parser.add_argument(
        "--size", action="append", default=[], metavar="MEASURE=N,...", help="sentences a style; repeatable"
    )
    parser.add_argument(
        "--outside", type=Path, metavar="DIR", help=".txt books by authors outside the corpus"
    )
    parser.add_argument(
        "--strengths",
        type=_strengths,
        default="0,0.25,0.5,0.75,1",
        metavar="X,...",
        help="default: %(default)s",
    )
    add_judge_options(parser)


def run(args: argparse.Namespace) -> int:
    measures, sizes = _measures(args), _sizes(args.size)

    from fairseq_styleeq.evaluation.bootstrap import RESAMPLES
    from fairseq_styleeq.evaluation.literary.classifiers import CorpusClassifier
    from fairseq_styleeq.evaluation.literary.judges import Judges
    from fairseq_styleeq.evaluation.literary.reconstruction import sample_books
    from fairseq_styleeq.evaluation.literary.suite import Suite
    from fairseq_styleeq.evaluation.report import Report

    corpus, cache = open_corpus(args)
    models = Models([], []) if _NEED_NO_MODEL.issuperset(measures) else open_models(args, corpus, cache)
    options = judge_options(args)
    outside = (
        sample_books(args.outside, size=sizes["outside"], seed=args.seed) if "outside" in measures else []
    )
    judges = Judges(CorpusClassifier(corpus, cache), cache, **options)
    suite = Suite(corpus, cache, judges, *models, sizes, args.strengths, outside)
    settings = {
        "version": __version__,
        "corpus": corpus.fingerprint,
        "split": args.split,
        "seed": args.seed,
        "models": {model.name: model.fingerprint for group in models for model in group},
        "sizes": {name: sizes[name] for name in measures if name in sizes},
        "judges": options,
        "intervals": f"95%, {RESAMPLES} bootstrap resamples of the source sentences",
    }
    if outside:
        settings["outside"] = sorted(path.name for path in args.outside.rglob("*.txt"))
    report = Report("Literary style transfer", settings=settings)
    for number, measure in enumerate(measures, 1):
        print(f"[{number}/{len(measures)}] {measure}", file=sys.stderr, flush=True)
        report.sections += suite.run(measure)
        if args.report:  # After each measure, so that a long run can be read as it goes.
            report.write(args.report)
    print(report.to_text())
    return 0


def _measures(args: argparse.Namespace) -> list[str]:
    if args.measures is None:
        return [name for name in MEASURES if name != "outside" or args.outside]
    chosen = args.measures.split(",")
    for name in chosen:
        if name not in MEASURES:
            raise unknown_name("measure", name, MEASURES)
    if "outside" in chosen and not args.outside:
        raise StyleEQError("the measure 'outside' has no books; name their folder with --outside")
    return [name for name in MEASURES if name in chosen]


def _sizes(options: list[str]) -> dict[str, int]:
    sizes = dict(_SIZES)
    for setting in (setting for option in options for setting in option.split(",")):
        name, _, value = setting.partition("=")
        if name not in sizes:
            raise unknown_name("measure with a size", name, sizes)
        try:
            sizes[name] = positive(value)
        except argparse.ArgumentTypeError as error:
            raise StyleEQError(f"{error}; write --size {name}=N") from error
    return sizes


def _strengths(text: str) -> list[float]:
    try:
        strengths = [float(part) for part in text.split(",")]
    except ValueError:
        strengths = []
    if not strengths or not all(0 <= strength <= 1 for strength in strengths):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of numbers from 0 to 1")
    return strengths
