"""The tables in pairs/ to the rewriter's critic, a file of the package. Run it after adding corrections."""

import argparse
from pathlib import Path

import numpy as np

from fairseq_styleeq.corpora.criticism import learn_critic
from fairseq_styleeq.corpora.prose_recipe import read_corrections, read_pairs
from fairseq_styleeq.engines.rewriter.critic import CRITIC_FILE

#: The kinds of pairs that keep close to their source.
KINDS = (
    "listed",
    "corrected",
    "passed",
    "other-levels",
    "modern",
    "modern-far",
    "plain",
    "edits",
    "edits-corrected",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="the project's pairs folder")
    args = parser.parse_args()
    kinds = read_pairs(args.pairs, {})["train"]
    corrections, correct = read_corrections(args.pairs), [pair for kind in KINDS for pair in kinds[kind]]
    tasks = sorted({correction.style for correction in corrections})
    np.savez_compressed(CRITIC_FILE, **learn_critic(corrections, correct, tasks)._asdict())
    print(f"{len(corrections):,} drafts and {len(correct):,} correct pairs")


if __name__ == "__main__":
    main()
