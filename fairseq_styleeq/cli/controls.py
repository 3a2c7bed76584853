"""`styleeq controls`: the counts of each sentence."""

from __future__ import annotations

import argparse
import textwrap
from collections.abc import Iterable, Iterator

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.cli import overwriting, streams
from fairseq_styleeq.documents.counted import Counted

_WIDTH = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    streams.add_text_arguments(parser)
    streams.add_output_argument(parser)
    parser.add_argument(
        "--format", choices=("table", "jsonl"), default="table", help="jsonl records are what `compose` reads"
    )
    parser.add_argument(
        "--no-parse", action="store_true", help="leave out s, sbar, advp and frag, which are slow"
    )


def run(args: argparse.Namespace) -> int:
    overwriting.check_report(args.output, args.input)
    with streams.input_document(args.input, text=args.text, format=args.input_format) as document:
        sentences = streams.with_progress(
            Rewriter().count_passages(document.passages(lines=args.lines), parse=not args.no_parse),
            lambda: document.progress,
            shown=not streams.to_terminal(args.output),
        )
        if args.format == "jsonl":
            streams.write_output(
                args.output, (streams.json_line(sentence.to_json()) for sentence in sentences)
            )
        else:
            streams.write_output(args.output, _tables(sentences))
    return 0


def _tables(sentences: Iterable[Counted]) -> Iterator[bytes]:
    for number, sentence in enumerate(sentences):
        cells = [f"{name:<21}{count:>3}" for name, count in sentence.counts.items()]
        height = -(-len(cells) // 3)
        content = textwrap.fill(
            " ".join(sentence.content), _WIDTH, initial_indent="  content: ", subsequent_indent=" " * 11
        )
        rows = ["  " + "    ".join(cells[row::height]) for row in range(height)]
        yield ("\n" * (number > 0) + "\n".join([sentence.text, content, *rows]) + "\n").encode()
