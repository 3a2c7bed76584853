"""Train the style classifier that `styleeq evaluate outputs --to` uses when it is given no corpus.

Usage: python scripts/train_style_judge.py DATA
"""

import argparse
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from fairseq_styleeq.evaluation.cache import Cache
from fairseq_styleeq.evaluation.literary.classifiers import SHIPPED, Classifier, CorpusClassifier, likeliest
from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that `styleeq prepare` wrote")
    corpus = PreparedCorpus(parser.parse_args().data)
    with TemporaryDirectory() as scratch:
        cache = Cache(Path(scratch))
        whole = CorpusClassifier(corpus, cache)
        whole.save_small(SHIPPED)
        for name, classifier in (("whole", whole), ("shipped", Classifier(cache))):
            for style, rows in corpus.by_style.items():
                guesses = map(likeliest, classifier.probabilities([classifier.view(row) for row in rows]))
                print(f"{name}: {fmean(guess == style for guess in guesses):.3f} of {len(rows):,} {style}")


if __name__ == "__main__":
    main()
