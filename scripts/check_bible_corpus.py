"""Compare our Bible corpus with the paper's: its dev and test files, its Table 3 and its Table 2.

Usage: python scripts/check_bible_corpus.py REPOSITORY
"""

import argparse
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
from sacrebleu.metrics import BLEU

from fairseq_styleeq.corpora.bible import SPLITS, Version, read_versions, verse_pairs
from fairseq_styleeq.corpora.directions import parse_directions
from fairseq_styleeq.search.vocabulary import style_tag
from fairseq_styleeq.text.decoding import read_text

#: Each pairing's folder of samples, and its lines in Table 3.
TABLE_3 = {
    "all:all": (None, (1_534_582, 91_780, 102_732)),
    "all:asv": ("publicVersionsToASV", (192_414, 11_456, 12_843)),
    "all:bbe": ("publicVersionsToBBE", (192_324, 11_481, 12_843)),
    "bbe:asv": ("BBEToASV", (27_584, 1637, 1835)),
    "kjv:asv": ("KJVToASV", (27_608, 1637, 1835)),
    "ylt:bbe": ("YLTToBBE", (27_595, 1642, 1835)),
}
#: Rows are candidates, and columns references in the same order.
TABLE_2 = {
    "ylt": (100, 26.43, 23.61, 19.33, 13.57, 15.15, 9.42, 25.87),
    "darby": (26.46, 100, 52.79, 37.86, 23.94, 22.44, 16.27, 55.49),
    "kjv": (23.89, 53.38, 100, 41.04, 30.18, 19.6, 17.76, 68.72),
    "web": (19.78, 39.49, 41.24, 100, 20.37, 30.07, 19.15, 53.11),
    "dra": (16.3, 29.39, 35.56, 23.69, 100, 17.76, 15.29, 31.64),
    "leb": (17.89, 26.71, 22.72, 33.67, 17.46, 100, 18.49, 25.98),
    "bbe": (11.72, 20.35, 21.8, 22.59, 15.49, 19.4, 100, 22.75),
    "asv": (26.48, 56.84, 69.09, 53.01, 26.95, 22.51, 18.72, 100),
}
ORDERS = range(1, 5)
#: What `multi-bleu.perl` adds to the reference's length for a candidate line beyond the reference's end.
UNMATCHED_LINE = 9999
#: How many lines fewer than YLT's the file of each version had. These are fitted to Table 2, not observed.
MISSING_LINES = {"ylt": 0, "darby": 0, "kjv": 1, "asv": 2, "web": 5, "leb": 14, "dra": 17, "bbe": 18}


def compare_pairings(versions: Mapping[str, Version], samples: Path) -> None:
    print("| Pairing | Train | Dev | Test | Dev and test pairs on one side only |\n|---|---|---|---|---|")
    for directions, (folder, sizes) in TABLE_3.items():
        cells, differing = [], 0
        for split, name, size in zip(SPLITS, (None, "Dev", "Test"), sizes, strict=True):
            ours = [
                (f"{style_tag(target)} {text}", reference)
                for source, target in parse_directions(directions, list(versions))
                for text, reference in verse_pairs(versions[source], versions[target], split)
            ]
            cells.append(f"{len(ours):,}" + (f" ({size:,})" if size != len(ours) else ""))
            if folder and name:
                sides = (
                    read_text(samples / folder / f"{name}.{side}").splitlines() for side in ("sourc", "tgt")
                )
                theirs = zip(*([" ".join(line.split()) for line in side] for side in sides), strict=True)
                differing += len(set(ours) ^ set(theirs))
        print(f"| `{directions}` | {' | '.join(cells)} | {differing if folder else 'not published'} |")


def compare_bleu(versions: Mapping[str, Version]) -> None:
    """Each verse's n-grams are counted once for all 56 pairs, which sacreBLEU would do 14 times over."""
    names = list(TABLE_2)
    # `numbered` and `lengths` are for all of a version's verses, each with its number as its first word.
    matched, totals, numbered = np.zeros((3, len(names), len(names), len(ORDERS)), int)
    lengths = np.zeros((len(names), len(ORDERS)), int)
    for reference in set().union(*versions.values()):
        words = {
            at: tuple(versions[name][reference].split())
            for at, name in enumerate(names)
            if reference in versions[name]
        }
        grams = {at: _ngrams(verse) for at, verse in words.items()}
        for at, verse in words.items():
            lengths[at] += [max(0, len(verse) + 2 - order) for order in ORDERS]
        for first, second in combinations(grams, 2):
            shared = [len(ours & theirs) for ours, theirs in zip(grams[first], grams[second], strict=True)]
            opening = [
                len(words[first]) >= size and words[first][:size] == words[second][:size]
                for size in range(len(ORDERS))
            ]
            for row, column in ((first, second), (second, first)):
                matched[row, column] += shared
                numbered[row, column] += opening
                totals[row, column] += list(map(len, grams[row]))
    numbered += matched

    def plain(row: int, column: int) -> float:
        return _bleu(matched[row, column], totals[row, column], totals[column, row, 0])

    def with_numbers(row: int, column: int) -> float:
        return _bleu(numbered[row, column], lengths[row], lengths[column, 0])

    def with_unmatched_lines(row: int, column: int) -> float:
        lines = max(0, MISSING_LINES[names[column]] - MISSING_LINES[names[row]])
        return _bleu(numbered[row, column], lengths[row], lengths[column, 0] + UNMATCHED_LINE * lines)

    print(f"| | {' | '.join(names).upper()} |\n{'|---' * (len(names) + 1)}|")
    for row, name in enumerate(names):
        cells = [
            f"{plain(row, column):.2f} ({paper:.2f})" if column != row else ""
            for column, paper in enumerate(TABLE_2[name])
        ]
        print(f"| {name.upper()} | {' | '.join(cells)} |")
    print("\n| Scoring | Cells within 0.03 of the paper | Largest difference |\n|---|---|---|")
    _print_agreement("The text of the verses that both versions have (above)", plain)
    _print_agreement("Verse numbers count as words, and a missing verse is an empty line", with_numbers)
    _print_agreement("The same, and 9,999 words for each line that the reference lacks", with_unmatched_lines)


def _print_agreement(scoring: str, score: Callable[[int, int], float]) -> None:
    paper = list(TABLE_2.values())
    gaps = [
        abs(score(row, column) - paper[row][column]) for row, column in permutations(range(len(paper)), 2)
    ]
    print(f"| {scoring} | {sum(gap < 0.03 for gap in gaps)} of {len(gaps)} | {max(gaps):.2f} |")


def _bleu(matched: np.ndarray, totals: np.ndarray, reference_length: int) -> float:
    return float(BLEU.compute_bleu(matched.tolist(), totals.tolist(), totals[0], reference_length).score)


def _ngrams(words: tuple[str, ...]) -> list[set[tuple[tuple[str, ...], int]]]:
    """Repeats are numbered, so that an intersection clips as BLEU does."""
    counts = (Counter(words[at : at + order] for at in range(len(words) - order + 1)) for order in ORDERS)
    return [{(gram, repeat) for gram, count in each.items() for repeat in range(count)} for each in counts]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    repository = parser.parse_args().repository
    versions = read_versions(repository)
    print("The paper's figures are in brackets.\n")
    compare_pairings(versions, repository / "Data" / "Samples")
    print()
    compare_bleu(versions)


if __name__ == "__main__":
    main()
