"""The tables in pairs/ to a data set for `fairseq-train --task style_rewriting`. See docs/training.md."""

import argparse
from pathlib import Path

from fairseq_styleeq.corpora.bible import read_versions
from fairseq_styleeq.corpora.pretrained import BART, pretrained_folder
from fairseq_styleeq.corpora.prose_recipe import DESCRIPTIONS, SHARES, draw_pairs, read_pairs
from fairseq_styleeq.corpora.rewriting import RewritingCorpus, write_pairs
from fairseq_styleeq.text.byte_pieces import BytePieces

#: With three decoder layers, the model's file then stays under 95 MB.
PIECES = 24_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("pairs", type=Path, help="the project's pairs folder")
    add("--out", type=Path, required=True, help="gets the text, and bin/")
    add("--bibles", type=Path, help="a folder of Bible versions, for verses of the KJV and the WEB")
    add("--pieces-from", type=Path, help="a bundle or a bin folder whose pieces to keep, to train on from it")
    add("--share", nargs=2, action="append", default=[], metavar=("KIND", "TIMES"), help=f"of {SHARES}")
    add("--seed", type=int, default=1, help="of the pairs that are drawn (%(default)s)")
    args = parser.parse_args()

    kinds = read_pairs(args.pairs, read_versions(args.bibles) if args.bibles else {})
    shares = SHARES | {kind: float(times) for kind, times in args.share}
    splits = {
        "train": draw_pairs(kinds["train"], shares, args.seed),
        "valid": draw_pairs(kinds["valid"], SHARES, seed=0),
    }
    known = [pair for pairs in kinds["train"].values() for pair in pairs]
    if args.pieces_from:
        pieces = BytePieces.read(args.pieces_from)
    else:
        texts = sorted({text for pair in known for text in (pair.source, pair.target)})
        pieces = BytePieces.of_pretrained(pretrained_folder(BART)).pruned(PIECES, texts)
    styles = [{"name": name, "description": text} for name, text in DESCRIPTIONS.items()]
    write_pairs(args.out, splits, RewritingCorpus(styles), pieces, args.seed)
    for split, pairs in splits.items():
        print(f"{split}\t{len(pairs)} pairs")


if __name__ == "__main__":
    main()
