"""Books, Bibles and pairs/ to the package's table of word usage. Run it after adding a shipped style."""

import argparse
import csv
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from fairseq_styleeq.corpora.bible import read_versions
from fairseq_styleeq.corpora.literary import Book, find_books
from fairseq_styleeq.engines.rewriter.prompt import PLAIN
from fairseq_styleeq.profile.usage import USAGE_FILE, count_usage
from fairseq_styleeq.text.books import read_paragraphs

#: One paragraph or verse in this many is counted, which is ample for common words.
STEP = 3


def paragraphs(books: Iterable[Book], style: str) -> Iterator[str]:
    for book in books:
        if book.style == style:
            yield from islice(read_paragraphs(book.path), 0, None, STEP)


def plain_sentences(folder: Path) -> Iterator[str]:
    for path in sorted(folder.rglob("*.tsv")):
        with path.open(encoding="utf-8", newline="") as file:
            rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            yield from (row[PLAIN] for row in rows if PLAIN in row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", type=Path, help="a folder with a folder of books for each style")
    parser.add_argument("bibles", type=Path, help="a folder of Bible versions")
    parser.add_argument("pairs", type=Path, help="the project's pairs folder")
    args = parser.parse_args()
    books = find_books(args.books)
    table = count_usage(
        {
            **{style: paragraphs(books, style) for style in sorted({book.style for book in books})},
            **{name: list(verses.values())[::STEP] for name, verses in read_versions(args.bibles).items()},
            PLAIN: plain_sentences(args.pairs),
        }
    )
    USAGE_FILE.write_text(json.dumps(table, ensure_ascii=False, separators=(",", ":")), "utf-8")
    print(f"{len(table['words']):,} words of {len(table['styles'])} styles")


if __name__ == "__main__":
    main()
