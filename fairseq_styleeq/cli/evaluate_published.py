"""`styleeq evaluate published`: reproduce the Bible paper's Results.csv from its outputs."""

import argparse
from pathlib import Path

from fairseq_styleeq.cli.scoring_options import add_report_option, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="the Bible corpus's folder, which holds Data and Results")
    add_report_option(parser)


def run(args: argparse.Namespace) -> int:
    from fairseq_styleeq.evaluation.bible import reproduce_published
    from fairseq_styleeq.evaluation.metrics import BLEU
    from fairseq_styleeq.evaluation.report import Report

    table = reproduce_published(args.data)
    show(Report("The Bible paper's published outputs", [table], {BLEU.name: BLEU.signature()}), args.report)
    return 0
