"""`styleeq transfer`: rewrite a text or a document."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterable, Iterator

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.cli import overwriting, streams
from fairseq_styleeq.documents.rewriting import Transfer
from fairseq_styleeq.engines.records import Rewrite
from fairseq_styleeq.engines.request import OPTIONS
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.edits import find_edits
from fairseq_styleeq.text.passages import Edit, Passage, apply_edits
from fairseq_styleeq.text.readers import Document, TextDocument

_FLAGGED = [option for option in OPTIONS.values() if option.flag]
_BRACKETS = ("[-{}-]", "{{+{}+}}")
_COLOURS = ("\x1b[31;9m{}\x1b[0m", "\x1b[32;4m{}\x1b[0m")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    streams.add_text_arguments(parser)
    streams.add_output_argument(parser)
    for option in _FLAGGED:
        repeats = option.kind in ("names", "terms", "counts")
        parser.add_argument(
            str(option.flag),
            dest=option.name,
            type={"number": float, "integer": int}.get(option.kind, str),
            action="append" if repeats else "store",
            metavar=option.metavar,
            help=option.help + "; repeatable" * repeats,
        )
    parser.add_argument(
        "--format",
        choices=("text", "jsonl", "diff"),
        default="text",
        help="the document (the default), a record a sentence, or a sentence a line with its changes marked",
    )
    parser.add_argument(
        "--track-changes", action="store_true", help="in a DOCX, write each edit as a tracked change"
    )
    streams.add_model_argument(parser)


def run(args: argparse.Namespace) -> int:
    if args.format != "text":
        if args.track_changes:
            raise StyleEQError(
                f"--track-changes writes a DOCX, not a report; leave out --format {args.format}"
            )
        overwriting.check_report(args.output, args.input)
    warnings: list[str | None] = [None]
    document: Document

    def passages() -> Iterator[Passage]:
        # Lazy, so that bad options are refused before any input is waited for.
        yield from document.passages(lines=args.lines)

    def noting_warnings(parts: Iterable[Transfer]) -> Iterator[Transfer]:
        for part in parts:
            warnings[0] = part.warning
            yield part

    options = {option.name: getattr(args, option.name) for option in _FLAGGED}
    parts = Rewriter(args.model).transfer_passages(passages(), **options)
    on_terminal = streams.to_terminal(args.output)
    with streams.input_document(args.input, text=args.text, format=args.input_format) as document:
        parts = streams.with_progress(
            noting_warnings(parts), lambda: document.progress, shown=not on_terminal
        )
        streams.write_output(args.output, _formatted(parts, document, args))
    streams.warn(warnings[0])
    if (args.n_best or 1) > 1 and args.format == "text" and not warnings[0]:
        streams.warn(
            "a document has room for only the best output; see the others with --format jsonl or diff"
        )
    return 0


def _formatted(parts: Iterable[Transfer], document: Document, args: argparse.Namespace) -> Iterator[bytes]:
    on_terminal = streams.to_terminal(args.output)
    if args.format == "jsonl":
        return (
            b"".join(streams.json_line(item.rewrite.to_json()) for item in part.sentences) for part in parts
        )
    if args.format == "diff":
        coloured = (on_terminal or os.environ.get("FORCE_COLOR")) and not os.environ.get("NO_COLOR")
        marks = _COLOURS if coloured else _BRACKETS
        return ("".join(_diff(item.rewrite, marks) for item in part.sentences).encode() for part in parts)
    return _encoded((part.text for part in parts), document, args)


def _encoded(pieces: Iterable[str], document: Document, args: argparse.Namespace) -> Iterator[bytes]:
    if isinstance(document, TextDocument):
        if args.track_changes:
            raise StyleEQError("only a DOCX can hold tracked changes; give one with -i, or use --format diff")
        overwriting.check_text(args.output, args.text)
        return map(str.encode, pieces) if streams.to_terminal(args.output) else document.encode(pieces)
    from fairseq_styleeq.text.formats.docx import DocxDocument

    if isinstance(document, DocxDocument):
        overwriting.check_docx(args.output)
        if args.track_changes:
            return document.encode(pieces, track_changes=True)
    return document.encode(pieces)


def _diff(rewrite: Rewrite, marks: tuple[str, str]) -> str:
    """The sentence with its changes marked, and under it, indented, its alternatives."""
    return (
        "\n  ".join(_marked(rewrite.source, text, marks) for text in (rewrite.output, *rewrite.alternatives))
        + "\n"
    )


def _marked(source: str, output: str, marks: tuple[str, str]) -> str:
    """Without the additions it reads as `source`, and without the removals as `output`."""
    edits = [
        Edit(
            start, end, marks[0].format(source[start:end]) * (start < end) + (text and marks[1].format(text))
        )
        for start, end, text in find_edits(source, output, lambda edit: 0) or ()
    ]
    return apply_edits(source, edits)
