"""Train a shipped classifier of `styleeq evaluate outputs`, and print its accuracy on the test split.

Usage: python scripts/train_classifiers.py literary DATA     (the folder that `styleeq prepare` wrote)
       python scripts/train_classifiers.py bible REPOSITORY  (the Bible paper's)
"""

import argparse
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import fasttext

from fairseq_styleeq.corpora.bible import aligned_rows, read_versions
from fairseq_styleeq.evaluation.cache import Cache
from fairseq_styleeq.evaluation.literary import classifiers
from fairseq_styleeq.evaluation.literary.classifier_training import train_classifier
from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus
from fairseq_styleeq.text.tokens import words

#: The weightiest n-grams, at a few bytes each: the vectors of a few styles vary in only a few directions.
SHRINKING = {"cutoff": 100_000, "dsub": 25, "qnorm": True}

Views = dict[str, list[str]]


def literary_views(folder: Path) -> tuple[Views, Views]:
    corpus, ablation = PreparedCorpus(folder), classifiers.SHIPPED_ABLATIONS["literary"]
    test = {
        style: [classifiers.view(row, ablation) for row in rows] for style, rows in corpus.by_style.items()
    }
    return classifiers.training_views(corpus, ablation), test


def bible_views(folder: Path) -> tuple[Views, Views]:
    versions = read_versions(folder)
    train, test = (
        {name: [" ".join(words(row[name])) for row in rows if name in row] for name in versions}
        for rows in (aligned_rows(versions, "train"), aligned_rows(versions, "test"))
    )
    return train, test


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=classifiers.SHIPPED_ABLATIONS)
    parser.add_argument("data", type=Path)
    args = parser.parse_args()
    train, test = {"literary": literary_views, "bible": bible_views}[args.name](args.data)
    with TemporaryDirectory() as scratch:
        whole, small = Path(scratch, "whole.bin"), classifiers.SHIPPED / f"{args.name}.ftz"
        train_classifier(train, whole)
        model = fasttext.load_model(str(whole))
        model.quantize(**SHRINKING)
        model.save_model(str(small))
        for path in (whole, small):
            classifier = classifiers.Classifier(
                Cache(Path(scratch)), path, classifiers.SHIPPED_ABLATIONS[args.name]
            )
            for style, views in test.items():
                guesses = map(classifiers.likeliest, classifier.probabilities(views))
                print(
                    f"{path.name}: {fmean(guess == style for guess in guesses):.3f} of {len(views):,} {style}"
                )


if __name__ == "__main__":
    main()
