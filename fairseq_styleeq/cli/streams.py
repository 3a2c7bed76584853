"""What the commands that take documents share: their input, their output, progress and warnings."""

from __future__ import annotations

import argparse
import io
import json
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

from fairseq_styleeq.cli.overwriting import unless_emptying
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.files import replacing
from fairseq_styleeq.text.decoding import open_binary
from fairseq_styleeq.text.readers import FORMATS, Document, open_document

_Item = TypeVar("_Item")
_PROGRESS_DELAY_SECONDS = 1.0
# JSON allows these raw, but many readers of JSON lines would end the line at them.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def add_text_arguments(parser: argparse.ArgumentParser) -> None:
    """TEXT, -i, --input-format and --lines."""
    parser.add_argument("text", nargs="?", metavar="TEXT", help="the text; without it or -i, standard input")
    parser.add_argument("-i", "--input", metavar="FILE", help="a text, Markdown, HTML, subtitle or DOCX file")
    add_format_argument(parser)
    parser.add_argument("--lines", action="store_true", help="take each line as one unit")


def add_format_argument(parser: argparse.ArgumentParser) -> None:
    """--input-format."""
    parser.add_argument(
        "--input-format", choices=FORMATS, help="read the input as this (default: by its name and content)"
    )


def add_output_argument(parser: argparse.ArgumentParser) -> None:
    """-o."""
    parser.add_argument("-o", "--output", metavar="FILE", help="write here, all or nothing")


def add_model_argument(parser: argparse.ArgumentParser) -> None:
    """--model."""
    parser.add_argument("--model", metavar="DIR", help="a bundle whose styles join the shipped ones")


@contextmanager
def open_input(path: str | None) -> Iterator[tuple[io.BufferedReader, str]]:
    """The file at `path`, or standard input for None or ``-``, and its name in messages."""
    if path is not None and path != "-":
        with open_binary(path) as stream:
            yield stream, path
    elif sys.stdin is None or (path is None and sys.stdin.isatty()):
        raise StyleEQError("there is no input; give it as an argument, as a file or through a pipe")
    else:
        yield cast(io.BufferedReader, sys.stdin.buffer), "standard input"


@contextmanager
def input_document(
    path: str | None, *, text: str | None = None, format: str | None = None
) -> Iterator[Document]:
    """The document that TEXT, -i or standard input gives."""
    if text is None or (text == "-" and path is None):
        with open_input(text or path) as (stream, name):
            yield open_document(stream, name=name, format=format)
    elif path is not None:
        raise StyleEQError("both TEXT and -i are given; give one of them")
    elif Path(text).suffix and os.path.isfile(text):
        raise StyleEQError(f"{text} is a file, but TEXT is the text itself; write -i {text}")
    else:
        content = os.fsencode(text if text.endswith("\n") else text + "\n")
        stream = io.BufferedReader(cast(io.RawIOBase, io.BytesIO(content)))
        yield open_document(stream, name="the text", format=format)


def to_terminal(path: str | None) -> bool:
    """Whether output for `path` lands before the user's eyes."""
    return path in (None, "-") and sys.stdout.isatty()


def write_output(path: str | None, blocks: Iterable[bytes]) -> None:
    """Write to standard output, or to `path`, which changes only once every block is safely on disk."""
    if path is None or path == "-":
        for block in blocks:
            sys.stdout.buffer.write(block)
            sys.stdout.buffer.flush()
        return
    try:
        if os.path.exists(path) and not stat.S_ISREG(os.stat(path).st_mode):
            with open(path, "wb") as device:  # /dev/null or a named pipe must not be replaced
                device.writelines(blocks)
        else:
            _replace(path, unless_emptying(path, blocks))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise StyleEQError(f"cannot write {path}: {error.strerror}; choose another place") from error


def _replace(path: str, blocks: Iterable[bytes]) -> None:
    if os.path.exists(path):
        open(path, "ab").close()  # A read-only file is refused, though its folder would let it be replaced.
    with replacing(path) as draft, draft.open("wb") as stream:
        stream.writelines(blocks)


def with_progress(
    items: Iterable[_Item], share: Callable[[], float], *, shown: bool = True
) -> Iterator[_Item]:
    """Pass `items` on. If that takes long, a bar on a terminal shows the `share` done."""
    if not (shown and sys.stderr.isatty()):
        yield from items
        return
    began, bar = time.monotonic(), None
    with ExitStack() as stack:
        for item in items:
            yield item
            if bar is None and time.monotonic() - began > _PROGRESS_DELAY_SECONDS:
                from tqdm import tqdm

                layout = "{l_bar}{bar}| {remaining} left" if share() else "working, {elapsed}"
                bar = stack.enter_context(
                    tqdm(total=1, initial=share(), bar_format=layout, leave=False, miniters=0)
                )
            if bar is not None:
                bar.update(share() - bar.n)


def json_line(record: Any) -> bytes:
    """One line of JSON lines."""
    return (json.dumps(record, ensure_ascii=False).translate(_LINE_SEPARATORS) + "\n").encode()


def warn(warning: str | None) -> None:
    """Print the one summary warning, if there is any."""
    if warning:
        print(f"styleeq: warning: {warning}", file=sys.stderr)
