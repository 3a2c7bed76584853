"""What the commands that score outputs have in common."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from fairseq_styleeq.controls.annotators import BACK_ENDS
from fairseq_styleeq.evaluation.literary.measures import LANGUAGE_MODEL, NLI_MODEL

if TYPE_CHECKING:
    from fairseq_styleeq.evaluation.cache import Cache
    from fairseq_styleeq.evaluation.report import Report


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def add_bootstrap_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--resamples", type=positive, default=1000, metavar="N", help="default: %(default)s")
    parser.add_argument("--seed", type=positive, default=1, metavar="N", help="of every random draw")


def add_report_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--report", type=Path, metavar="DIR", help="write report.json and report.html here")


def add_judge_options(parser: argparse.ArgumentParser) -> None:
    judges = parser.add_argument_group("judges")
    judges.add_argument(
        "--annotator", choices=BACK_ENDS, default="spacy", help="DATA's (default: %(default)s)"
    )
    judges.add_argument("--annotator-model", metavar="MODEL", help="as for `styleeq prepare`")
    judges.add_argument("--nli-model", default=NLI_MODEL, metavar="NAME", help="default: %(default)s")
    judges.add_argument(
        "--language-model", default=LANGUAGE_MODEL, metavar="NAME", help="default: %(default)s"
    )
    judges.add_argument("--bfloat16", action="store_true", help="run those two faster, on a CPU that has it")


def judge_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords of `Judges`."""
    names = ("annotator", "annotator_model", "nli_model", "language_model", "bfloat16")
    return {name: getattr(args, name) for name in names}


@contextmanager
def open_cache(folder: Path | None) -> Iterator[Cache]:
    """The cache in `folder`, or without one a cache for this run alone."""
    from fairseq_styleeq.evaluation.cache import Cache

    with TemporaryDirectory(prefix="styleeq-") as scratch:
        yield Cache(folder or Path(scratch))


def show(report: Report, folder: Path | None) -> None:
    """Print a report with its settings, and save it if a folder was named."""
    print(report.to_text())
    for name, value in report.settings.items():
        print(f"- {name}: {value}")
    if folder:
        report.write(folder)
