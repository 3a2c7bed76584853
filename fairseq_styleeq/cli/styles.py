"""`styleeq styles`: the styles that `--to` takes."""

from __future__ import annotations

import argparse
from dataclasses import asdict

from fairseq_styleeq.cli import streams
from fairseq_styleeq.engines.catalogue import Catalogue


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=("table", "jsonl"), default="table", help="jsonl has the rates too"
    )
    streams.add_model_argument(parser)


def run(args: argparse.Namespace) -> int:
    styles = Catalogue(args.model).styles
    if args.format == "jsonl":
        streams.write_output(None, (streams.json_line(asdict(style)) for style in styles.values()))
        return 0
    width = max(map(len, styles), default=0)
    for style in styles.values():
        print(f"{style.name:<{width}}  {style.description}".rstrip())
    return 0
