"""The five fastText style classifiers of the paper's section 3.1, and their accuracy (Table 2)."""

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import fasttext

from fairseq_styleeq.corpora.rows import Row
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.bootstrap import interval
from fairseq_styleeq.evaluation.cache import Cache, digest, source_fingerprint
from fairseq_styleeq.evaluation.literary import paper
from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus
from fairseq_styleeq.evaluation.report import Cell, Table
from fairseq_styleeq.text.tokens import normalize_all

CONTENT_ONLY, CONTENT_BLIND = "Content only", "Ablated NVA"
ABLATIONS = ("All", CONTENT_ONLY, "Ablated N", "Ablated NV", CONTENT_BLIND)
_CONTENT_TAGS = {"NOUN", "VERB", "ADJ"}
_HIDDEN_TAGS = {
    "All": {"PROPN"},
    "Ablated N": {"PROPN", "NOUN"},
    "Ablated NV": {"PROPN", "NOUN", "VERB"},
    CONTENT_BLIND: {"PROPN", *_CONTENT_TAGS},
}
_LABEL = "__label__"
_TRAIN = (
    "import fasttext, json, sys; fasttext.train_supervised(**json.loads(sys.argv[1])).save_model(sys.argv[2])"
)


def ablate(norms: Sequence[str], coarse_tags: Sequence[str], ablation: str) -> str:
    """A sentence as one classifier sees it.

    >>> ablate(["ada", "shut", "the", "door"], ["PROPN", "VERB", "DET", "NOUN"], "Ablated N")
    'PROPN shut the NOUN'
    """
    tagged = zip(norms, coarse_tags, strict=True)
    if ablation == CONTENT_ONLY:
        return " ".join(norm for norm, tag in tagged if tag in _CONTENT_TAGS)
    return " ".join(tag if tag in _HIDDEN_TAGS[ablation] else norm for norm, tag in tagged)


class Classifier:
    """One classifier. It is trained on the training split when first needed, and kept in the cache."""

    def __init__(self, corpus: PreparedCorpus, cache: Cache, ablation: str = CONTENT_BLIND) -> None:
        self.ablation = ablation
        self._corpus, self._cache = corpus, cache
        self._key = digest([source_fingerprint(Classifier, normalize_all), corpus.fingerprint, ablation])

    def view(self, row: Row) -> str:
        """A sentence of the corpus as this classifier sees it."""
        return ablate(normalize_all(row["tokens"]), row["coarse_tags"], self.ablation)

    def probabilities(self, views: Sequence[str]) -> list[dict[str, float]]:
        """The probability of each style for ablated sentences, the likeliest style first."""
        return self._cache.map(self._key, views, self._predict)

    def _predict(self, views: list[str]) -> list[dict[str, float]]:
        labels, probabilities = self._model.predict(views, k=-1)
        return [
            {label.removeprefix(_LABEL): float(value) for label, value in zip(*ranking, strict=True)}
            for ranking in zip(labels, probabilities, strict=True)
        ]

    @cached_property
    def _model(self) -> Any:
        path = self._cache.folder / f"classifier-{self._key}.bin"
        if not path.exists():
            self._train(path)
        return fasttext.load_model(str(path))

    def _train(self, path: Path) -> None:
        by_style: dict[str, list[str]] = {}
        for row in self._corpus.read("train"):
            by_style.setdefault(row["style"], []).append(self.view(row))
        if len(by_style) < 2:
            raise StyleEQError("the training split has fewer than two styles; prepare a corpus with more")
        shuffler = random.Random(0)
        size = min(map(len, by_style.values()))
        lines = [
            f"{_LABEL}{style} {view}\n"
            for style, views in sorted(by_style.items())
            for view in shuffler.sample(views, size)
        ]
        shuffler.shuffle(lines)
        ngrams = 2 * sum(line.count(" ") for line in lines)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            text, model = Path(scratch, "train.txt"), Path(scratch, "model.bin")
            text.write_text("".join(lines), encoding="utf-8")
            # The default of two million buckets takes 800 MB, which a small corpus could not fill.
            buckets = min(2_000_000, max(100_000, ngrams))
            options = {"input": str(text), "wordNgrams": 3, "bucket": buckets, "thread": 1, "verbose": 0}
            # Only one thread trains repeatably. But it leaves most weights as it finds them in memory,
            # and only a fresh process is sure to find zeros there.
            command = [sys.executable, "-c", _TRAIN, json.dumps(options), str(model)]
            training = subprocess.run(command, capture_output=True, text=True)
            if training.returncode:
                cause = training.stderr.strip().rpartition("\n")[2] or f"status {training.returncode}"
                raise StyleEQError(f"fastText failed ({cause}); it needs 1 GB of memory and of disk")
            model.replace(path)


def likeliest(probabilities: dict[str, float]) -> str:
    return max(probabilities, key=probabilities.__getitem__)


def accuracy_table(corpus: PreparedCorpus, cache: Cache, *, size: int) -> Table:
    """Table 2: each classifier's accuracy on real sentences, overall and for each style."""
    sample = corpus.sample(size)
    rows: list[list[Cell]] = []
    for ablation in ABLATIONS:
        classifier = Classifier(corpus, cache, ablation)
        guesses = map(likeliest, classifier.probabilities([classifier.view(row) for row in sample]))
        hits: dict[str, list[bool]] = {style: [] for style in corpus.styles}
        for row, guess in zip(sample, guesses, strict=True):
            hits[row["style"]].append(guess == row["style"])
        overall = interval([hit for group in hits.values() for hit in group])
        by_style = [sum(group) / len(group) for group in hits.values()]
        rows.append([ablation, overall, *by_style, paper.CLASSIFIERS[ablation]])
    return Table(
        "Table 2: accuracy of the style classifiers",
        ["Classifier", "All styles", *corpus.styles, "Paper"],
        rows,
        sample_size=len(sample),
        note="fastText with word trigrams, trained on as many sentences of each style, in lower case.",
    )
