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
from collections.abc import Generator, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.documents.units import Sentence
from fairseq_styleeq.engines.request import OPTIONS
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.web.lanes import Steps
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
    whole = TransferQuestion(**question.keywords())
    output, sentences = yield from _transfer(rewriter, whole)
    if not question.edits:
        return CommandAnswer(command=_command(whole, model), output=output)
    edits = {edit.index: edit for edit in question.edits}
    if max(edits) >= len(sentences):
        raise StyleEQError(
            f"there is no sentence {max(edits)}; the text has {len(sentences)}, counted from 0"
        )

    pieces, done = [], 0
    for edit, run in groupby(enumerate(sentences), key=lambda item: edits.get(item[0])):
        members = [sentence for _, sentence in run]
        pieces.append(_Piece(whole.text[done : members[0].start]))
        pieces.append((yield from _piece(rewriter, whole, members, edit)))
        done = members[-1].end
    pieces = [piece for piece in (*pieces, _Piece(whole.text[done:])) if piece.output]
    return CommandAnswer(command=_script(pieces, model), output="".join(piece.output for piece in pieces))


def _transfer(
    rewriter: Rewriter, options: TransferQuestion
) -> Generator[None, None, tuple[str, list[Sentence]]]:
    texts, sentences = [], list[Sentence]()
    for part in rewriter.stream(**options.keywords(), warn=False, batch_size=1):
        texts.append(part.text)
        sentences += part.sentences
        yield
    return "".join(texts), sentences


def _piece(
    rewriter: Rewriter, whole: TransferQuestion, run: Sequence[Sentence], edit: SentenceEdit | None
) -> Steps[_Piece]:
    """A `run` of sentences without an edit, or one with."""
    text = whole.text[run[0].start : run[-1].end]
    if edit is not None and edit.output is not None:
        return _Piece(edit.output)
    changes = {} if edit is None else {"counts": whole.counts | edit.counts, "lines": "\n" not in text}
    options = whole.model_copy(update={"text": text, **changes})
    alone, _ = yield from _transfer(rewriter, options)
    if edit is not None:
        return _Piece(alone, options)
    # A speech or an emphasis that began earlier can make sentences read otherwise when they are cut out.
    ends = [run[0].start, *(sentence.end for sentence in run)]
    in_place = "".join(
        whole.text[end : item.start] + item.replacement for end, item in zip(ends, run, strict=False)
    )
    return _Piece(in_place, options if alone == in_place else None)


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
