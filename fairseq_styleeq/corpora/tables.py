"""The rows of a table of texts, whatever its separator. Texts have commas and quotes of their own."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.decoding import read_text

#: The rows that are not blank, by their first line.
Rows = dict[int, list[str]]

_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"}
_DECLARED = re.compile(r'"?sep=([\t,;|])"?\n')
#: Where a program quotes every text, a title or a note that was typed in later may still be bare.
_NEARLY_ALL = 0.9


class _Reading(NamedTuple):
    """A table under one separator, and the line of a quotation mark that does not fit it."""

    separator: str
    rows: Rows
    misquoted: int | None

    @property
    def widths(self) -> Counter[int]:
        """How many rows have each number of cells above one."""
        return Counter(len(row) for row in self.rows.values() if len(row) > 1)

    def is_unlike_prose(self, text: str) -> bool:
        """Whether most rows have the separator as no punctuation does: before a word, or after a stop."""
        mark = re.escape(self.separator)
        lines = re.findall(rf"""^.*(?:[.?!"”]{mark}|{mark}(?:["'“‘]?[^\W\d]|"\d))""", text, re.MULTILINE)
        return self.separator in "\t|" or 2 * len(lines) > self.widths.total()


def read_table(path: Path, has_heading: Callable[[Rows], bool]) -> Rows:
    """The rows of a TSV or CSV file, without the columns that are blank."""
    text = read_text(path)
    if declared := _DECLARED.match(text):  # Excel's way to name the separator
        reading = _read(text[declared.end() - 1 :], declared[1])
    else:
        reading = _likeliest(text, has_heading, path)
    if reading.misquoted:
        raise StyleEQError(
            f"line {reading.misquoted} of {path} has a stray quotation mark; "
            "save the table from a spreadsheet, or put tabs between its columns"
        )
    used = sorted({at for row in reading.rows.values() for at, cell in enumerate(row) if cell.strip()})
    return {line: [row[at] for at in used if at < len(row)] for line, row in reading.rows.items()}


def _likeliest(text: str, has_heading: Callable[[Rows], bool], path: Path) -> _Reading:
    readings = [_read(text, separator) for separator in _SEPARATORS]
    most = max(reading.widths.total() for reading in readings)
    if not most:
        return readings[0]
    signs: list[Callable[[_Reading], int]] = [
        lambda reading: has_heading(reading.rows),
        lambda reading: 2 * reading.widths.total() > most,
        lambda reading: reading.separator == "\t",
        lambda reading: reading.is_unlike_prose(text),
        lambda reading: not reading.misquoted,
        lambda reading: max(reading.widths.values(), default=0),
    ]
    for sign in signs:
        best = max(map(sign, readings))
        readings = [reading for reading in readings if sign(reading) == best]
    if len(readings) > 1 or not (has_heading(readings[0].rows) or readings[0].is_unlike_prose(text)):
        marks = " or ".join(_SEPARATORS[reading.separator] for reading in readings)
        raise StyleEQError(
            f"cannot tell whether the {marks} of {path} part columns or belong to the texts; "
            "put tabs between the columns, or head them 'source' and 'target'"
        )
    return readings[0]


def _read(text: str, separator: str) -> _Reading:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows: Rows = {}
    line, misquoted = 1, None
    try:
        for row in reader:
            rows[line], line = row, reader.line_num + 1
    except csv.Error:
        misquoted = line
    # Between tabs or bars, people type quotation marks as part of the texts.
    is_typed = separator in "\t|" and (misquoted or not _is_quoted(text, rows.values(), separator))
    if is_typed or misquoted:
        rows = {number: row.split(separator) for number, row in enumerate(text.split("\n"), 1)}
    filled = {line: row for line, row in rows.items() if any(map(str.strip, row))}
    return _Reading(separator, filled, None if is_typed else misquoted)


def _is_quoted(text: str, rows: Iterable[list[str]], separator: str) -> bool:
    """Whether the quotes around cells follow a program's rule: all texts, or those that need them."""
    cells = [cell for row in rows for cell in row]
    if any(separator in cell and "\n" in cell for cell in cells):
        return False  # a speech that one row opens and a later one closes
    if '""' in text or any(separator in cell or "\n" in cell for cell in cells):
        return True
    written = [cell.strip() for cell in re.split(f"[{separator}\n]", text) if any(map(str.isalpha, cell))]
    bare = [cell for cell in written if not cell.startswith('"')]
    if len(written) - len(bare) >= _NEARLY_ALL * len(written):
        return True
    # Excel quotes a text that has a comma, even between tabs.
    return not any("," in cell or '"' in cell for cell in bare) and all(
        "," in cell or ";" in cell for cell in written if cell.startswith('"')
    )
