"""The StyleEQ authors' own corpus to a data set for `fairseq-train --task styleeq`. See docs/training.md."""

import argparse
import sys
from pathlib import Path

from fairseq_styleeq.corpora.binarize import binarize
from fairseq_styleeq.corpora.styleeq_authors import prepare_authors_corpus
from fairseq_styleeq.errors import StyleEQError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="their unpacked literary_style_data")
    parser.add_argument("--out", type=Path, required=True, help="gets the splits, and bin/")
    parser.add_argument("--workers", type=int, default=1, help="of fairseq-preprocess (%(default)s)")
    args = parser.parse_args()
    sizes = prepare_authors_corpus(args.folder, args.out)
    binarize(args.out, workers=args.workers, quiet=True)
    for (split, style), size in sizes.items():
        print(f"{split}\t{style}\t{size} sentences")


if __name__ == "__main__":
    try:
        main()
    except (StyleEQError, OSError) as error:
        sys.exit(f"error: {error}")
