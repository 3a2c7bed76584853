"""Which files `-o` may replace. A slip on the command line must not cost a manuscript."""

from __future__ import annotations

import os
import re
import sys
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import PurePath

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.formats.naming import FORMAT_SUFFIXES

_ZIPPED = {".docx", ".epub", ".odt"}
_NOT_DOCX = {*chain(*FORMAT_SUFFIXES.values()), *_ZIPPED} - {".docx"}
_REPORT_SUFFIXES = {".jsonl", ".diff", ".log", ".out"}
#: A record, a table of counts, or a change as `--format diff` marks it.
_REPORT = re.compile(rb'\A\{"(?:source|text)": |\n  content: |\[-[^\]\n]+-\]|\{\+[^}\n]+\+\}|\x1b\[3[12];')
_SENTENCE = re.compile(r"\S\s.*[.?!…]\W*$", re.DOTALL)
#: White space and byte order marks, in any of the encodings.
_BLANK = b" \t\r\n\f\v\x00\xef\xbb\xbf\xff\xfe"
#: Enough of a file to tell what it is.
_HEAD_BYTES = 1 << 16


def check_not_input(output: str | None, path: str | None) -> None:
    """Refuse an `output` that is the input, by any name or link. A `path` of None is standard input."""
    is_piped = path is None or path == "-"
    if output is None or not _head(output) or (is_piped and sys.stdin is None):
        return
    with suppress(OSError):  # An input that is no file is not this one.
        if os.path.samestat(os.stat(sys.stdin.fileno() if is_piped else str(path)), os.stat(output)):
            raise StyleEQError(f"{output} is the input, and would be lost; write to another file")


def check_report(output: str | None, path: str | None) -> None:
    """A report on the input at `path` may take the place of an earlier report, but of no document."""
    check_not_input(output, path)
    if _is_zipped(output) or (
        (head := _head(output)) and not _suffixes(output) <= _REPORT_SUFFIXES and not _REPORT.search(head)
    ):
        raise StyleEQError(
            f"{output} is a document, and this command writes a report; give -o a new .txt or .jsonl file"
        )


def check_plot(output: str, paths: Iterable[str | None]) -> None:
    """A plot may take the place of an earlier one, but not, through a link, of a document."""
    for path in paths:
        check_not_input(output, path)
    if len(_suffixes(output)) > 1 and _head(output):
        raise StyleEQError(f"{output} is a link to a file of another kind; give --plot a new file")


def check_text(output: str | None, text: str | None = None) -> None:
    """Text may replace text.

    TEXT may be a mistyped file name, so it must be a sentence, and have as many lines as the file.
    """
    if _is_zipped(output):
        raise StyleEQError(
            "only a DOCX can be written as a DOCX, and nothing as an EPUB or ODT; "
            f"give -o a text file in place of {output}"
        )
    if text is None or text == "-" or not (head := _head(output)):
        return
    if not _SENTENCE.search(text) or head.count(b"\n") > text.count("\n"):
        raise StyleEQError(
            f"TEXT is the text itself, and would replace all of {output}; "
            "name a file to read with -i, or give -o a new file"
        )


def check_docx(output: str | None) -> None:
    """A DOCX goes to no terminal, and under no name of another format."""
    if _suffixes(output) & _NOT_DOCX or (output in (None, "-") and sys.stdout.isatty()):
        raise StyleEQError(
            "a DOCX is written as a DOCX; give -o FILE.docx, or see the changes with --format diff"
        )


def unless_emptying(output: str, blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Pass `blocks` on, and fail at their end if they were blank and `output` is not."""
    is_blank = True
    for block in blocks:
        is_blank = is_blank and not block.strip(_BLANK)
        yield block
    if is_blank and _head(output):
        raise StyleEQError(f"the input has no text, so {output} would be emptied; give a file with -i")


def _head(output: str | None) -> bytes:
    """The start of what would be lost, without the blanks around it. A device or a pipe loses nothing."""
    if output is None or output == "-" or not os.path.isfile(output):
        return b""
    with open(output, "rb") as stream:
        return stream.read(_HEAD_BYTES).strip(_BLANK)


def _suffixes(output: str | None) -> set[str]:
    """That of the name, and that of the file which a link leads to."""
    names = [output, os.path.realpath(output)] if output else []
    return {PurePath(name).suffix.lower() for name in names}


def _is_zipped(output: str | None) -> bool:
    return bool(_suffixes(output) & _ZIPPED or (output and _head(output) and zipfile.is_zipfile(output)))
