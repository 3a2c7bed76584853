"""What the commands that score outputs have in common."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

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
