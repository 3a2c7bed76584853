"""The shell command that prints what the page shows.

`--set` holds for every sentence, and no option picks a wording. So a passage with edits becomes several
commands, whose outputs are joined with the text that was chosen by hand.
"""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.documents.units import Sentence
from fairseq_styleeq.engines.request import OPTIONS
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.web.lanes import STEP_SENTENCES, Steps
from fairseq_styleeq.web.places import (
    Place,
    asks_for_nothing,
    find_places,
    read_text,
    rewrite_in_place,
    rewriting_with,
)
from fairseq_styleeq.web.schema import CommandAnswer, CommandQuestion, SentenceEdit, TransferQuestion

# Linux takes 128 KiB in one argument, and a character may have four bytes.
_LONGEST_ARGUMENT = 20_000
# A terminal acts on these when they are pasted, whatever quotes they are in.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class _Piece(NamedTuple):
    """A stretch of the passage's rewrite, and the options that give it, unless it is to be quoted."""

    output: str
    options: TransferQuestion | None = None


def equivalent_command(
    rewriter: Rewriter, question: CommandQuestion, model: Path | None
) -> Steps[CommandAnswer]:
    """The command for `question` on a server that was given the bundle `model`."""
    whole = TransferQuestion(**question.model_dump(exclude={"edits"}))
    if not question.edits:
        output = yield from _printed(rewriter, whole)
        return CommandAnswer(command=_command(whole, model), output=output)
    passages = read_text(whole.text, lines=whole.lines)
    places, sentences = list(find_places(passages)), list[Sentence]()
    for part in rewriting_with(rewriter, whole.options(), STEP_SENTENCES)(passages):
        sentences += part.sentences
        yield
    edits = {edit.index: edit for edit in question.edits}
    if max(edits) >= len(sentences):
        raise StyleEQError(
            f"there is no sentence {max(edits)}; the text has {len(sentences)}, counted from 0"
        )

    pieces, done = [], 0
    for edit, numbers in groupby(range(len(sentences)), key=edits.get):
        run = [sentences[number] for number in numbers]
        pieces.append(_Piece(whole.text[done : run[0].start]))
        done = run[-1].end
        source = whole.model_copy(update={"text": whole.text[run[0].start : done]})
        if edit is None:
            pieces.append((yield from _piece(rewriter, _joined(whole.text, run), source)))
        else:
            pieces.append((yield from _edited(rewriter, places[edit.index], edit, source)))
    pieces = [piece for piece in (*pieces, _Piece(whole.text[done:])) if piece.output]
    return CommandAnswer(command=_script(pieces, model), output="".join(piece.output for piece in pieces))


def _printed(rewriter: Rewriter, options: TransferQuestion) -> Steps[str]:
    """What the command with `options` prints."""
    texts = []
    for part in rewriter.stream(
        options.text, lines=options.lines, warn=False, batch_size=STEP_SENTENCES, **options.options()
    ):
        texts.append(part.text)
        yield
    return "".join(texts)


def _joined(text: str, run: Sequence[Sentence]) -> str:
    """The rewrite of a `run` of the sentences of `text`, with what lies between them."""
    ends = [run[0].start, *(sentence.end for sentence in run)]
    return "".join(text[end : item.start] + item.replacement for end, item in zip(ends, run, strict=False))


def _edited(rewriter: Rewriter, place: Place, edit: SentenceEdit, source: TransferQuestion) -> Steps[_Piece]:
    if edit.output is not None:
        return _Piece(edit.output)
    changes = {"counts": source.counts | edit.counts, "lines": "\n" not in source.text}
    options = source.model_copy(update=changes)
    (sentence,) = rewrite_in_place([place], rewriting_with(rewriter, options.options()))
    return (yield from _piece(rewriter, sentence.replacement, options))


def _piece(rewriter: Rewriter, output: str, options: TransferQuestion) -> Steps[_Piece]:
    """`output` is quoted unless `options` print it.

    A quotation, a speech or an emphasis that began earlier can make sentences read otherwise once cut out.
    """
    is_printed = (
        not asks_for_nothing(options.options()) and (yield from _printed(rewriter, options)) == output
    )
    return _Piece(output, options if is_printed else None)


def _script(pieces: Sequence[_Piece], model: Path | None) -> str:
    if len(pieces) == 1 and pieces[0].options:
        return _command(pieces[0].options, model)
    lines, operands = list[str](), []
    for output, options in pieces:
        if options is None:
            operands.append(_quote(output))
        else:
            name = f"part{len(lines) + 1}"
            lines.append(f"{name}=$({_command(options, model)})")
            operands.append(f'"${name}"')
    return "\n".join([*lines, f"printf %s {' '.join(operands)}; echo"])


def _command(options: TransferQuestion, model: Path | None) -> str:
    text = options.text
    command = " ".join(map(_quote, [*_program(), "transfer", *_flags(options, model)]))
    # A single word could be taken for a file's name.
    if " " in text and len(text) <= _LONGEST_ARGUMENT:
        return f"{command} {'-- ' * text.startswith('-')}{_quote(text)}"
    return f"printf %s {_quote(text)} | {command}"


def _flags(options: TransferQuestion, model: Path | None) -> Iterator[str]:
    values: list[tuple[str, object]] = [("--model", model)]
    for option in OPTIONS.values():
        value = getattr(options, option.name)
        if option.flag and value != TransferQuestion.model_fields[option.name].default:
            if isinstance(value, dict):
                value = [f"{name}={count}".replace(" ", "") for name, count in value.items()]
            values += [(option.flag, each) for each in (value if isinstance(value, list) else [value])]
    for flag, value in values:
        if value is not None:
            yield from [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]
    if options.lines:
        yield "--lines"


def _program() -> list[str]:
    """`styleeq`, by its whole path if it lies in a virtual environment that the user has not activated."""
    if (sys.prefix == sys.base_prefix or "VIRTUAL_ENV" in os.environ) and shutil.which("styleeq"):
        return ["styleeq"]
    script = shutil.which("styleeq", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-m", "fairseq_styleeq"]


def _quote(text: str) -> str:
    """`text` as one word of a POSIX shell, with its control characters spelt out."""

    def spelt_out(character: str) -> str:
        octal = "".join(f"\\{byte:03o}" for byte in character.encode())
        return f"\"$(printf '{octal}')\""

    parts = re.split(f"({_CONTROL.pattern})", text)
    quoted = (spelt_out(part) if _CONTROL.match(part) else shlex.quote(part) for part in parts if part)
    return "".join(quoted) or "''"
