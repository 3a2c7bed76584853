"""`styleeq evaluate study`: make the sheets of the StyleEQ paper's human study, and score them."""

import argparse
from pathlib import Path

from fairseq_styleeq.cli.literary_options import add_options, open_corpus, open_models
from fairseq_styleeq.cli.scoring_options import add_report_option, positive
from fairseq_styleeq.errors import StyleEQError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(title="steps", metavar="STEP", required=True)
    sheets = steps.add_parser("sheets", help="write blinded sheets and their key")
    add_options(sheets)
    sheets.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="a folder for the study"
    )
    sheets.add_argument(
        "--size", type=positive, default=30, metavar="N", help="sentences a style and condition (default: 30)"
    )
    sheets.set_defaults(step=_write_sheets)

    score = steps.add_parser("score", help="turn filled-in sheets into Tables 8 and 9")
    score.add_argument("key", type=Path, metavar="KEY", help="the study's key.json")
    score.add_argument(
        "annotators",
        type=Path,
        nargs="+",
        metavar="ANSWERS",
        help="a folder of sheets, or one sheet, an annotator",
    )
    add_report_option(score)
    score.set_defaults(step=_score)


def run(args: argparse.Namespace) -> int:
    args.step(args)
    return 0


def _write_sheets(args: argparse.Namespace) -> None:
    from fairseq_styleeq.evaluation.literary.study_sheets import check_unused, draw_items, write_study

    check_unused(args.output)
    corpus, cache = open_corpus(args)
    bundles, checkpoints = open_models(args, corpus, cache)
    modes = [mode for bundle in bundles for mode in bundle.modes]
    composers = [bundle for bundle in bundles if bundle.composes]
    items = draw_items([*modes, *checkpoints], [*composers, *checkpoints], corpus, size=args.size)
    write_study(items, args.output)
    print(
        f"{len(items):,} questions. Give each annotator a copy of {args.output / 'sheets'}, and not key.json."
    )


def _score(args: argparse.Namespace) -> None:
    from fairseq_styleeq.evaluation.literary.study_scores import read_answers, study_tables
    from fairseq_styleeq.evaluation.literary.study_sheets import read_key
    from fairseq_styleeq.evaluation.report import Report

    if len({path.resolve() for path in args.annotators}) < len(args.annotators):
        raise StyleEQError("an annotator's answers are named twice; name each once")
    items = read_key(args.key)
    answers = {str(path): read_answers(path, items) for path in args.annotators}
    report = Report("Human study", [*study_tables(items, answers)], {"questions": len(items)})
    print(report.to_text())
    if args.report:
        report.write(args.report)
