"""A user's aligned pairs, from a table as spreadsheets save them."""

import re
import warnings
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from fairseq_styleeq.corpora.tables import Rows, read_table
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning
from fairseq_styleeq.text.gutenberg import plain_typography

_SOURCE_HEADINGS = {"source", "src", "input", "original", "orig", "before", "from"}
_TARGET_HEADINGS = {"target", "tgt", "trg", "output", "rewrite", "rewritten", "after", "to"}
#: What a heading may say besides: `source_text`, `Original sentence`.
_FILLERS = {"text", "txt", "sentence", "sent", "line", "verse", "version", "wording", "english", "en"}
_HEADING_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_]+|[.?!]$")
_MOST_TITLE_ROWS = 10
#: A title or a heading has at most so many words, and no end punctuation.
_LONGEST_LABEL = 4


class _Heading(NamedTuple):
    """The line that names the columns, and those that it names as sources and as targets."""

    line: int
    sources: list[int]
    targets: list[int]


def read_pairs(path: Path, *, style: str | None = None) -> list[tuple[str, str]]:
    """The distinct (source, target) pairs of a TSV or CSV file, in plain typography.

    The table has two columns, or a heading row that names the source and the target among more. The name of
    the `style` can head the targets. Titles, and rows with an empty side, are left out with one warning.
    """
    rows = read_table(path, lambda rows: _heading(rows, style) is not None)
    heading = _heading(rows, style)
    if heading:
        names = rows[heading.line]
        columns = heading.sources + heading.targets
        width = max(at for at, name in enumerate(names, 1) if name.strip())
        if len(columns) > 2:
            found = ", ".join(repr(names[at].strip()) for at in columns)
            raise StyleEQError(f"{path} has the headings {found}; keep one for sources and one for targets")
    else:
        names, columns, width = [], [0, 1], 2
    top = heading.line if heading else _last_label(rows, path)
    pairs, left_out = [], []
    for line, row in rows.items():
        if line > top and any(cell.strip() for cell in row[width:]):
            cure = "give every column a heading" if heading else "head two columns 'source' and 'target'"
            raise StyleEQError(
                f"line {line} of {path} has more than {width} columns; "
                f"put texts in quotation marks, or {cure}"
            )
        source, target = (plain_typography(row[at]) if at < len(row) else "" for at in columns)
        if row == names:  # Tables that were joined repeat their headings.
            continue
        if line > top and _has_words(source) and _has_words(target):
            pairs.append((source, target))
        else:
            left_out.append(line)
    if not pairs:
        raise StyleEQError(f"{path} holds no pairs; give two columns, with a tab, comma or semicolon between")
    if left_out:
        summary = f"left out the rows of {path} that hold no pair: {len(left_out):,}, from line {left_out[0]}"
        warnings.warn(summary, StyleEQWarning, stacklevel=2)
    return list(dict.fromkeys(pairs))


def _heading(rows: Rows, style: str | None) -> _Heading | None:
    """The first row that names both columns. Of just two columns, it is enough that the top row names one."""
    top = [
        _Heading(line, _columns(row, _SOURCE_HEADINGS), _columns(row, _TARGET_HEADINGS) or _named(row, style))
        for line, row in islice(rows.items(), _MOST_TITLE_ROWS + 1)
    ]
    for heading in top:
        if heading.sources and heading.targets and heading.sources != heading.targets:
            return heading
    for line, sources, targets in [heading for heading in top if sum(map(bool, rows[heading.line])) > 1][:1]:
        if len(rows[line]) == 2 and len(sources + targets) == 1 and line in _labels(rows):
            other = [1 - (sources + targets)[0]]
            return _Heading(line, sources or other, targets or other)
    return None


def _named(row: list[str], style: str | None) -> list[int]:
    return [at for at, cell in enumerate(row) if cell.strip().lower() == style]


def _columns(row: list[str], headings: set[str]) -> list[int]:
    def names_one(cell: str) -> bool:
        words = _HEADING_WORD.findall(re.sub(r"\(.*\)|\[.*\]", "", cell).strip())
        telling = {word.lower().removesuffix("s") for word in words} - _FILLERS
        return len(telling) == 1 and telling <= headings

    return [at for at, cell in enumerate(row) if names_one(cell)]


def _labels(rows: Rows) -> list[int]:
    """The lines at the top that hold no pair of sentences."""
    top = islice(rows, _MOST_TITLE_ROWS + 1)
    return list(takewhile(lambda line: len(rows[line]) < 2 or all(map(_is_label, rows[line])), top))


def _last_label(rows: Rows, path: Path) -> int:
    """The last line of titles and unknown headings, or 0. A glossary, which is all labels, has none."""
    labels = _labels(rows)
    body = [row for line, row in rows.items() if line not in labels]
    if not labels or 2 * sum(all(map(_is_label, row)) for row in body) >= len(body):
        return 0
    names = [cell.strip() for cell in rows[labels[-1]] if cell.strip()]
    if len(names) == 2:
        warnings.warn(
            f"line {labels[-1]} of {path} does not say which is which, so {names[0]!r} is taken as the "
            f"source and {names[1]!r} as the target; if that is wrong, head them 'target' and 'source'",
            StyleEQWarning,
            stacklevel=3,
        )
    return labels[-1]


def _is_label(cell: str) -> bool:
    return len(cell.split()) <= _LONGEST_LABEL and not re.search(r"[.?!…]\W*$", cell)


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))
