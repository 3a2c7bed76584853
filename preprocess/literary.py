"""From a folder of books for each style to a binarized data set: `styleeq prepare`, then fairseq-preprocess.

    python preprocess/literary.py BOOKS --out data/literary

It takes the options of `styleeq prepare`. After a stop, the same command goes on from the last whole book.
"""

import sys

from fairseq_styleeq.cli.main import build_parser, main
from fairseq_styleeq.cli.prepare import is_binarized
from fairseq_styleeq.corpora.binarize import binarize

if __name__ == "__main__":
    arguments = ["prepare", *sys.argv[1:]]
    if status := main(arguments):
        sys.exit(status)
    options = build_parser("prepare").parse_args(arguments)
    if not is_binarized(options):
        binarize(options.out, workers=options.workers)
