"""Learn authors from some of their books, and test on others.

    python scripts/check_learning.py data/literary --author austen emma.txt,persuasion.txt sense.txt --author
    ...

For each author it reports the perplexity of the unseen books' wordings under each style. It also trains a
fastText classifier on the corpus's styles and the authors, and counts how often that names the author for
test sentences of the corpus, before and after transfer.
"""

import argparse
import json
import random
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import fasttext

from fairseq_styleeq import Rewriter
from fairseq_styleeq.corpora.literary import Lengths, select_sentences
from fairseq_styleeq.corpora.rows import read_rows
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.slot.source import Source
from fairseq_styleeq.learn.text_report import report_on
from fairseq_styleeq.learn.texts import learn_texts
from fairseq_styleeq.text.books import read_paragraphs
from fairseq_styleeq.text.tokens import words

_SENTENCES = 1500


def sentences_of(files: str) -> list[str]:
    return [
        text for file in files.split(",") for text in select_sentences(read_paragraphs(file), Lengths(5, 25))
    ]


def train_classifier(texts: dict[str, list[str]], folder: Path) -> Any:
    """Word trigrams, with as many sentences of each class."""
    rng, size = random.Random(1), min(map(len, texts.values()))
    lines = [
        f"__label__{name} {' '.join(words(text))}\n"
        for name, own in texts.items()
        for text in rng.sample(own, size)
    ]
    rng.shuffle(lines)
    (path := folder / "classes.txt").write_text("".join(lines), encoding="utf-8")
    return fasttext.train_supervised(str(path), wordNgrams=3, epoch=25, bucket=200_000, thread=1, verbose=0)


def share_named(classifier: Any, texts: Sequence[str], name: str) -> float:
    labels, _ = classifier.predict([" ".join(words(text)) for text in texts])
    return round(sum(label == f"__label__{name}" for (label,) in labels) / len(texts), 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument(
        "--author", nargs=3, action="append", required=True, metavar=("NAME", "LEARNED", "UNSEEN")
    )
    args = parser.parse_args()

    classes: dict[str, list[str]] = {name: sentences_of(learned) for name, learned, _ in args.author}
    for row in read_rows(args.corpus / "valid.jsonl"):
        classes.setdefault(row["style"], []).append(row["text"])
    sources = random.Random(1).sample(
        [row["text"] for row in read_rows(args.corpus / "test.jsonl")], _SENTENCES
    )
    with tempfile.TemporaryDirectory() as scratch:
        classifier = train_classifier(classes, Path(scratch))
        for name, learned, unseen in args.author:
            start = time.perf_counter()
            print(learn_texts(name, learned.split(","), out := Path(scratch, name)), end="\n\n")
            seconds = time.perf_counter() - start
            report = report_on(
                Bundle.open(out), name, trained=0, held_out=list(map(Source.read, sentences_of(unseen)))
            )
            outputs = [each.output for each in Rewriter(out).rewrite(sources, to=name)]
            figures = {
                "words": sum(
                    len(text.split()) for file in learned.split(",") for text in read_paragraphs(file)
                ),
                "seconds": round(seconds),
                "unseen_sentences": report.held_out,
                "perplexities": {style: round(value, 3) for style, value in report.perplexities.items()},
                "named_for_sources": share_named(classifier, sources, name),
                "named_for_outputs": share_named(classifier, outputs, name),
            }
            print(name, json.dumps(figures), end="\n\n")


if __name__ == "__main__":
    main()
