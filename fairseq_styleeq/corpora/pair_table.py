"""A user's aligned pairs, from a table as spreadsheets save them."""

import csv
import io
import re
import warnings
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from fairseq_styleeq.errors import StyleEQError, StyleEQWarning
from fairseq_styleeq.text.decoding import read_text
from fairseq_styleeq.text.gutenberg import plain_typography

_DELIMITERS = "\t,;"
_DECLARED_DELIMITER = re.compile(r"sep=([\t,;|])\n")
_SOURCE_HEADINGS = {"source", "src", "input", "original", "before", "from"}
_TARGET_HEADINGS = {"target", "tgt", "output", "rewrite", "after", "to"}
_MOST_TITLE_ROWS = 10


class _Table(NamedTuple):
    """The rows that are not blank, by their first line, and the line of a stray quotation mark."""

    rows: dict[int, list[str]]
    misquoted: int | None = None

    @property
    def heading(self) -> int:
        """The line that names the source and the target, or 0."""
        for line, row in list(self.rows.items())[: _MOST_TITLE_ROWS + 1]:
            if _columns(row, _SOURCE_HEADINGS) and _columns(row, _TARGET_HEADINGS):
                return line
        return 0

    @property
    def regular_rows(self) -> int:
        """How many rows have the commonest number of cells above one."""
        return max(Counter(len(row) for row in self.rows.values() if len(row) > 1).values(), default=0)


def read_pairs(path: Path) -> list[tuple[str, str]]:
    """The distinct (source, target) pairs of a TSV or CSV file, in plain typography.

    The table has two columns, or a heading row that names the source and the target among more. Rows with an
    empty side, and those above the heading, are left out with one warning.
    """
    table = _read_table(path)
    heading, columns, width = table.heading, [0, 1], 2
    if heading:
        names = table.rows[heading]
        columns = _columns(names, _SOURCE_HEADINGS) + _columns(names, _TARGET_HEADINGS)
        width = max(at for at, name in enumerate(names, 1) if name.strip())
        if len(columns) > 2:
            found = ", ".join(repr(names[at].strip()) for at in columns)
            raise StyleEQError(f"{path} has the headings {found}; keep one for sources and one for targets")
    pairs, left_out = [], []
    for line, row in table.rows.items():
        if line > heading and any(cell.strip() for cell in row[width:]):
            cure = "give every column a heading" if heading else "head two columns 'source' and 'target'"
            raise StyleEQError(
                f"line {line} of {path} has more than {width} columns; "
                f"put texts in quotation marks, or {cure}"
            )
        source, target = (plain_typography(row[at]) if at < len(row) else "" for at in columns)
        if line > heading and source and target:
            pairs.append((source, target))
        elif line != heading:
            left_out.append(line)
    if not pairs:
        raise StyleEQError(f"{path} holds no pairs; give two columns, with a tab, comma or semicolon between")
    if left_out:
        summary = f"left out the rows of {path} that hold no pair: {len(left_out):,}, from line {left_out[0]}"
        warnings.warn(summary, StyleEQWarning, stacklevel=2)
    return list(dict.fromkeys(pairs))


def _columns(row: list[str], headings: set[str]) -> list[int]:
    return [at for at, cell in enumerate(row) if cell.strip().lower() in headings]


def _read_table(path: Path) -> _Table:
    """The table under the delimiter that gives a heading, or else the most rows of one width."""
    text = read_text(path)
    delimiters = _DELIMITERS
    if declared := _DECLARED_DELIMITER.match(text):  # Excel's way to name it
        text, delimiters = text[declared.end() - 1 :], declared[1]
    tables = (_parse(text, delimiter) for delimiter in delimiters)
    table = max(tables, key=lambda table: (bool(table.heading), table.regular_rows))
    if table.misquoted:
        raise StyleEQError(
            f"line {table.misquoted} of {path} has a stray quotation mark; "
            "save the table from a spreadsheet, or put tabs between its columns"
        )
    return table


def _parse(text: str, delimiter: str) -> _Table:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: dict[int, list[str]] = {}
    line, misquoted = 1, None
    try:
        for row in reader:
            if delimiter == "\t" and any("\t" in cell and "\n" in cell for cell in row):
                raise csv.Error("a quotation that one row opens and a later one closes")
            rows[line], line = row, reader.line_num + 1
    except csv.Error:
        rows = {number: row.split(delimiter) for number, row in enumerate(text.split("\n"), 1)}
        # Between tabs, quotation marks may be part of the texts.
        misquoted = None if delimiter == "\t" else line
    return _Table({line: row for line, row in rows.items() if any(map(str.strip, row))}, misquoted)
