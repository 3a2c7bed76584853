"""Bible chapter files to a corpus for `fairseq-train --task style_translation`. See docs/bible.md."""

import argparse
from pathlib import Path

from fairseq_styleeq.corpora.bible import read_versions
from fairseq_styleeq.corpora.bible_download import ARCHIVE_URL, download_bible
from fairseq_styleeq.corpora.bible_recipe import prepare_bible
from fairseq_styleeq.corpora.parallel import LAYOUTS
from fairseq_styleeq.corpora.pieces import TOKENIZERS, read_codes
from fairseq_styleeq.errors import StyleEQError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folders", type=Path, nargs="+", help="the authors' repository, and any folders of further versions")
    add(
        "--download",
        nargs="?",
        const=ARCHIVE_URL,
        metavar="URL",
        help="first fetch the repository into the first folder",
    )
    add("--out", type=Path, required=True, help="gets text/ and bin/")
    add("--directions", default="all:all", help="pairs of versions, such as kjv:asv or all:bbe (%(default)s)")
    add(
        "--layout",
        choices=LAYOUTS,
        default="rows",
        help="each verse once, or the paper's pairs (%(default)s)",
    )
    add("--tokenizer", choices=TOKENIZERS, default="plain", help="only plain can be exported (%(default)s)")
    add("--merges", type=int, default=4000, help="subword merges; the paper has 30000 (%(default)s)")
    add("--vocabulary-from", metavar="BUNDLE", help="keep a bundle's subwords and styles, to run or train it")
    add(
        "--bpe-codes",
        type=Path,
        metavar="FILE",
        help="take these merges, such as the authors', and learn none",
    )
    add(
        "--swap-texts",
        type=Path,
        nargs="+",
        default=[],
        metavar="FILE",
        help="texts with modern words to swap in",
    )
    add(
        "--drop-misnumbered",
        action="store_true",
        help="drop training verses that no other version agrees with",
    )
    add("--workers", type=int, default=1, help="processes of fairseq-preprocess")
    options = vars(parser.parse_args())
    try:
        if url := options.pop("download"):
            download_bible(options["folders"][0], url)
        if path := options.pop("bpe_codes"):
            options["codes"] = read_codes(path)
        sizes = prepare_bible(read_versions(*options.pop("folders")), **options)
    except (StyleEQError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    for split, size in sizes.items():
        print(f"{split}\t{size} pairs")


if __name__ == "__main__":
    main()
