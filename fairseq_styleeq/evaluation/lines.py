"""Files that hold one segment a line."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.decoding import read_text


def read_lines(path: str | Path) -> list[str]:
    """Return a file's lines. Empty ones count, and Unicode's other line separators do not end one."""
    text = read_text(path)
    return text.removesuffix("\n").split("\n") if text else []


def without_padding(lines: list[str], expected: int) -> list[str]:
    """Return `lines` cut to the `expected` number, if only blank ones follow."""
    return lines if any(map(str.strip, lines[expected:])) else lines[:expected]


def read_parallel(*paths: str | Path) -> list[list[str]]:
    """Return the lines of files that match row for row."""
    files = [read_lines(path) for path in paths]
    files = [without_padding(lines, min(map(len, files))) for lines in files]
    for path, lines in zip(paths, files, strict=True):
        if len(lines) != len(files[0]):
            raise StyleEQError(
                f"{path} has {len(lines):,} lines but {paths[0]} has {len(files[0]):,}; "
                "give files with one line for each segment"
            )
    if not files[0]:
        raise StyleEQError(f"{paths[0]} is empty; give a file with one segment a line")
    return files


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
