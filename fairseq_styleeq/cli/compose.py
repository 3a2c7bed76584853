"""`styleeq compose`: a sentence from each record of content words and counts."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.batching import batched
from fairseq_styleeq.cli import overwriting, streams
from fairseq_styleeq.documents.outlines import check_outline
from fairseq_styleeq.documents.rewriting import BATCH_SENTENCES, Summary
from fairseq_styleeq.engines.records import Outline
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.readers import TextDocument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-i",
        "--input",
        metavar="FILE",
        help='JSON lines of {"content", "counts", "style"}, as `controls` writes; or standard input',
    )
    streams.add_output_argument(parser)
    parser.add_argument("--to", metavar="STYLE", help="the style of the records that name none")
    parser.add_argument(
        "--format",
        choices=("text", "jsonl"),
        default="text",
        help="a sentence a line, or the records of `transfer`",
    )
    streams.add_model_argument(parser)


def run(args: argparse.Namespace) -> int:
    if args.format == "jsonl":
        overwriting.check_report(args.output, args.input)
    else:
        overwriting.check_not_input(args.output, args.input)
        overwriting.check_text(args.output)
    rewriter, summary = Rewriter(args.model), Summary()
    rewriter.catalogue.find(args.to, request="compose")

    def composed(outlines: Iterator[Outline]) -> Iterator[bytes]:
        for batch in batched(outlines, BATCH_SENTENCES):
            for rewrite in rewriter.compose(batch, warn=False):
                summary.add(rewrite)
                yield (
                    streams.json_line(rewrite.to_json())
                    if args.format == "jsonl"
                    else f"{rewrite.output}\n".encode()
                )

    with streams.open_input(args.input) as (stream, name):
        document = TextDocument(stream, name=name)
        outlines = _outlines(document.lines(), rewriter, name=name, style=args.to)
        shown = not streams.to_terminal(args.output)
        streams.write_output(
            args.output, streams.with_progress(composed(outlines), lambda: document.progress, shown=shown)
        )
    streams.warn(summary.warning)
    return 0


def _outlines(lines: Iterable[str], rewriter: Rewriter, *, name: str, style: str | None) -> Iterator[Outline]:
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            outline = check_outline(json.loads(line), rewriter.catalogue.controls)
            rewriter.catalogue.find(outline.style, request="compose")
        except StyleEQError as error:
            raise StyleEQError(f"{name}, line {number}: {error}") from error
        except (ValueError, RecursionError) as error:
            raise StyleEQError(
                f"{name}, line {number}: not JSON; give a record a line, as `controls --format jsonl` does"
            ) from error
        yield replace(outline, style=outline.style or style)
