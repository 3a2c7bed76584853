"""`styleeq transfer`: rewrite a text or a document."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.cli import streams
from fairseq_styleeq.controls.counting import parse_settings
from fairseq_styleeq.documents.rewriting import Transfer
from fairseq_styleeq.engines.records import MODES, Rewrite
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.decoding import mend_stray_bytes
from fairseq_styleeq.text.edits import changes
from fairseq_styleeq.text.passages import Edit, Passage, apply_edits
from fairseq_styleeq.text.readers import Document, TextDocument

_BRACKETS = ("[-{}-]", "{{+{}+}}")
_COLOURS = ("\x1b[31;9m{}\x1b[0m", "\x1b[32;4m{}\x1b[0m")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    streams.add_text_arguments(parser)
    streams.add_output_argument(parser)
    parser.add_argument("--to", metavar="STYLE", help="the style to write in; see `styleeq styles`")
    parser.add_argument(
        "--mode",
        choices=MODES,
        default="faithful",
        help="faithful (the default) changes only wordings that mean the same; free keeps only the "
        "content words, and without --keep negation,pronouns may change the meaning",
    )
    parser.add_argument(
        "--strength", type=float, metavar="0..1", help="how much to change; 0 changes nothing"
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=N",
        help="a count for each sentence, or with +N or -N a change to it; repeatable",
    )
    parser.add_argument(
        "--keep",
        action="append",
        default=[],
        metavar="KINDS",
        help="leave alone any of negation,pronouns,dialogue",
    )
    parser.add_argument(
        "--keep-word", action="append", default=[], metavar="WORD", help="leave a term alone; repeatable"
    )
    parser.add_argument(
        "--n-best", type=int, default=1, metavar="K", help="up to K outputs a sentence, in jsonl or diff"
    )
    parser.add_argument(
        "--siblings",
        type=int,
        default=0,
        metavar="N",
        help="in free mode, take the counts from N sentences of the target style, as the StyleEQ paper does",
    )
    parser.add_argument(
        "--format",
        choices=("text", "jsonl", "diff"),
        default="text",
        help="the document (the default), a record a sentence, or a sentence a line with its changes marked",
    )
    streams.add_model_argument(parser)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for the choice of siblings")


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

    parts = Rewriter(args.model).transfer_passages(
        passages(),
        to=args.to,
        mode=args.mode,
        strength=args.strength,
        counts=parse_settings(args.set),
        keep=args.keep,
        keep_words=args.keep_word,
        n_best=args.n_best,
        seed=args.seed,
        siblings=args.siblings,
    )
    on_terminal = streams.to_terminal(args.output)
    with streams.input_document(args.input, text=args.text) as document:
        parts = streams.with_progress(
            noting_warnings(parts), lambda: document.progress, shown=not on_terminal
        )
        streams.write_output(args.output, _formatted(parts, document, args))
    streams.warn(warnings[0])
    if args.n_best > 1 and args.format == "text" and not warnings[0]:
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
            return (mend_stray_bytes(part.text).encode() for part in parts)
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
