"""`styleeq evaluate`: one subcommand for each kind of table, in the module `evaluate_NAME`."""

import argparse
import importlib

EVALUATIONS = {
    "bible": "score the Bible paper's five test sets, and every direction between versions",
    "published": "score the Bible paper's own outputs, and compare with its Results.csv",
    "outputs": "score any system's outputs: style, meaning and fluency, or against references",
    "literary": "compute the StyleEQ paper's tables",
    "study": "make the sheets of the StyleEQ paper's human study, or score them",
    "trees": "check the parse counts against a treebank",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    subparsers = parser.add_subparsers(title="evaluations", metavar="WHAT", required=True)
    for name, summary in EVALUATIONS.items():
        module = importlib.import_module(f"fairseq_styleeq.cli.evaluate_{name}")
        subparser = subparsers.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        module.add_arguments(subparser)
        subparser.set_defaults(evaluation=module.run)


def run(args: argparse.Namespace) -> int:
    return int(args.evaluation(args))
