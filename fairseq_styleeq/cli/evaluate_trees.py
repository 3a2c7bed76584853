"""`styleeq evaluate trees`: check an annotator's S, SBAR, ADVP and FRAG counts against a treebank."""

import argparse
from pathlib import Path

from fairseq_styleeq.cli.scoring_options import add_report_option
from fairseq_styleeq.controls.annotators import BACK_ENDS, load_annotator


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "treebanks",
        nargs="+",
        type=Path,
        metavar="TREEBANK",
        help="a file of bracketed trees, or a folder of them",
    )
    parser.add_argument("--annotator", choices=BACK_ENDS, default="spacy", help="default: %(default)s")
    parser.add_argument("--annotator-model", metavar="MODEL", help="as for `styleeq prepare`")
    add_report_option(parser)


def run(args: argparse.Namespace) -> int:
    from fairseq_styleeq.evaluation.report import Report
    from fairseq_styleeq.evaluation.trees import agreement_table, read_trees

    treebanks = {path: read_trees(path) for path in args.treebanks}
    annotator = load_annotator(args.annotator, args.annotator_model)
    report = Report(
        "Parse counts against real trees",
        [agreement_table(str(path), trees, annotator) for path, trees in treebanks.items()],
        {"annotator": annotator.name},
    )
    print(report.to_text())
    if args.report:
        report.write(args.report)
    return 0
