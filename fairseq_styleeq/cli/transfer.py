"""`styleeq transfer`: rewrite a text or a document."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.cli import streams
from fairseq_styleeq.documents.rewriting import Transfer
from fairseq_styleeq.engines.records import Rewrite
from fairseq_styleeq.engines.request import OPTIONS
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.edits import changes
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
    streams.add_model_argument(parser)


def run(args: argparse.Namespace) -> int:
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
    with streams.input_document(args.input, text=args.text) as document:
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
    suffix = PurePath(args.output or "").suffix.lower()
    if isinstance(document, TextDocument):
        if suffix == ".docx":
            raise StyleEQError(
                "only a DOCX can be written as a DOCX; give -o a name that ends in .txt or .md"
            )
        if on_terminal:
            return (part.text.encode() for part in parts)
    blocks = document.encode(part.text for part in parts)
    if not isinstance(document, TextDocument) and (on_terminal or suffix in (".txt", ".md")):
        raise StyleEQError(
            "a DOCX is written as a DOCX; give -o FILE.docx, or see the changes with --format diff"
        )
    return blocks


def _diff(rewrite: Rewrite, marks: tuple[str, str]) -> str:
    """The sentence with its changes marked, and under it, indented, its alternatives."""
    return (
        "\n  ".join(_marked(rewrite.source, text, marks) for text in (rewrite.output, *rewrite.alternatives))
        + "\n"
    )


def _marked(source: str, output: str, marks: tuple[str, str]) -> str:
    edits = []
    for start, end, new_start, new_end in changes(source, output):
        removed, added = source[start:end], output[new_start:new_end]
        text = (removed and marks[0].format(removed)) + (added and marks[1].format(added))
        if not added and source[start - 1 : start].strip():
            new_start = new_end = len(output[:new_start].rstrip())  # A dropped comma stays with its word.
        elif not added:
            text = (
                " " * bool(output[new_start - 1 : new_start].strip())
                + text
                + " " * source.startswith(" ", end)
            )
        edits.append(Edit(new_start, new_end, text))
    return apply_edits(output, edits)
