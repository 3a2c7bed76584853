"""From a list of titles to a folder of books for each style, with the manifest that names their authors."""

from __future__ import annotations

import csv
import enum
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fairseq_styleeq.corpora.mirror import Mirror
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.files import replacing
from fairseq_styleeq.text.decoding import read_text

MANIFEST = "MANIFEST.tsv"

_LIST_COLUMNS = ("style", "author", "title", "gutenberg_id", "file")
_PLAIN_NAME = re.compile(r"\w[\w.-]*")


@dataclass(frozen=True)
class Title:
    """A row of the list. A book that Project Gutenberg does not have has no id."""

    style: str
    author: str
    title: str
    gutenberg_id: int | None
    file: str

    @property
    def path(self) -> str:
        return f"{self.style}/{self.file}"


class Outcome(enum.Enum):
    DOWNLOADED = "downloaded"
    PRESENT = "already there"
    NO_ID = "skipped, no Gutenberg id"
    NOT_FOUND = "not on this mirror"


def read_titles(path: Path) -> list[Title]:
    """Read a tab-separated list with the columns style, author, title, gutenberg_id and file."""
    rows = _read_table(path, _LIST_COLUMNS)
    if not rows:
        raise StyleEQError(f"{path} lists no books; add a row for each")
    titles = []
    for row in rows:
        style, author, title, number, file = (row[column].strip() for column in _LIST_COLUMNS)
        if not (_PLAIN_NAME.fullmatch(style) and _PLAIN_NAME.fullmatch(file) and file.endswith(".txt")):
            raise StyleEQError(
                f"{path} puts {title!r} at '{style}/{file}'; use plain names, as in gothic/dracula.txt"
            )
        if number and not number.isdecimal():
            raise StyleEQError(f"{path} gives {title!r} the id {number!r}; write a number, or leave it empty")
        titles.append(Title(style, author, title, int(number) if number else None, file))
    place, books = Counter(title.path.casefold() for title in titles).most_common(1)[0]
    if books > 1:
        raise StyleEQError(f"{path} puts {books} books at {place}; give each its own file name")
    return titles


def download_books(titles: Sequence[Title], folder: Path, mirror: Mirror) -> Iterator[tuple[Title, Outcome]]:
    """Fetch the books that `folder` lacks, and yield what became of each.

    A file appears only when it is whole, and the manifest follows each one, so a stopped run can be resumed.
    """
    manifest = folder / MANIFEST
    rows = {row["file"]: row for row in _read_table(manifest, ["file"])} if manifest.exists() else {}
    for title in titles:
        outcome = _download(title, folder / title.path, mirror)
        if outcome in (Outcome.DOWNLOADED, Outcome.PRESENT):
            rows[title.path] = rows.get(title.path, {}) | {
                "style": title.style,
                "file": title.path,
                "author": title.author,
                "title": title.title,
                "gutenberg_id": str(title.gutenberg_id or ""),
            }
            _write_table(manifest, [row for file, row in rows.items() if (folder / file).is_file()])
        yield title, outcome


def _download(title: Title, path: Path, mirror: Mirror) -> Outcome:
    if path.is_file() and path.stat().st_size:
        return Outcome.PRESENT
    if title.gutenberg_id is None:
        return Outcome.NO_ID
    path.parent.mkdir(parents=True, exist_ok=True)
    text = mirror.fetch_book(title.gutenberg_id)
    if text is None:
        return Outcome.NOT_FOUND
    with replacing(path) as draft:
        draft.write_bytes(text)
    return Outcome.DOWNLOADED


def _read_table(path: Path, columns: Sequence[str]) -> list[dict[str, str]]:
    reader = csv.DictReader(io.StringIO(read_text(path)), delimiter="\t", restval="")
    header = reader.fieldnames or []
    if missing := [column for column in columns if column not in header]:
        raise StyleEQError(
            f"{path} has no column {', '.join(missing)}; name each in its first line, with tabs between"
        )
    return [{column: row[column] for column in header} for row in reader]


def _write_table(path: Path, rows: Sequence[dict[str, str]]) -> None:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as table:
        writer = csv.DictWriter(table, columns, delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
