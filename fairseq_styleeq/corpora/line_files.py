"""A researcher's own corpus: a file for each split and style, with a sentence on each line."""

import re
from pathlib import Path

from fairseq_styleeq.corpora.splits import SPLIT_NAMES
from fairseq_styleeq.corpora.unused import warn_of_unused
from fairseq_styleeq.engines.rewriter.prompt import SAME_STYLE
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.books import files_in
from fairseq_styleeq.text.decoding import read_text
from fairseq_styleeq.text.gutenberg import plain_typography

#: These two mean every style and no style, in directions and in prompts.
_RESERVED = ("all", SAME_STYLE)
#: A longer line, in characters, is a text that was never split into sentences.
LONGEST_LINE = 5000

#: The file of each style, by split. None is the split of files that name none.
Files = dict[str | None, dict[str, Path]]


def find_files(folder: Path, *, out: Path) -> Files:
    """The files in `folder`, but for those in `out`.

    A path names a split and, after it or else before it, a style: `train.formal`, `sentiment.dev.0` or
    `formal/test.txt`. If none names a split, each file is the whole of a style.
    """
    if not folder.is_dir():
        raise StyleEQError(f"{folder} is not a folder; give one that holds train.STYLE for each style")
    if folder.resolve() in (out.resolve() / part for part in ("", "text", "bin")):
        raise StyleEQError(f"writing to {out} could replace the files in {folder}; give another --out")
    own_outputs = out.resolve() if out.resolve().is_relative_to(folder.resolve()) else None
    names = {
        path: _split_and_style(path.relative_to(folder))
        for path in files_in(folder)
        if not (own_outputs and path.resolve().is_relative_to(own_outputs))
    }
    has_splits = any(split for split, _ in names.values())
    files: Files = {}
    unused = {}
    for path, (split, style) in names.items():
        if has_splits and not split:
            unused[path] = "named after no split"
        elif style != "readme":
            if not re.fullmatch(r"[\w-]+", style) or style in _RESERVED:
                raise StyleEQError(f"{path} names no usable style; call it like train.formal")
            if (other := files.setdefault(split, {}).setdefault(style, path)) != path:
                raise StyleEQError(f"{other} and {path} are of one split and style; join them, or remove one")
    warn_of_unused(unused)
    if not files:
        raise StyleEQError(f"{folder} holds no sentences; put train.STYLE there for each style")
    return files


def styles_of(files: Files) -> list[str]:
    return sorted({style for paths in files.values() for style in paths})


def read_lines(path: Path) -> list[str]:
    """Every line, the blank ones too, in plain typography."""
    lines = read_text(path).removesuffix("\n").split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise StyleEQError(
                f"line {number} of {path} has more than {LONGEST_LINE:,} characters; give a sentence a line"
            )
    return [plain_typography(line) for line in lines]


def _split_and_style(path: Path) -> tuple[str | None, str]:
    words = re.split(r"[./]", path.as_posix().lower().removesuffix(".txt"))
    at = next((at for at, word in enumerate(words) if word in SPLIT_NAMES), None)
    style = words[:1] if at is None else words[at + 1 : at + 2] or words[:at][-1:]
    return None if at is None else SPLIT_NAMES[words[at]], "_".join("".join(style).split())
