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
from fairseq_styleeq.evaluation.cache import Cache, digest, fingerprint, source_fingerprint
from fairseq_styleeq.evaluation.literary import paper
from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus
from fairseq_styleeq.evaluation.report import Cell, Table
from fairseq_styleeq.files import replacing
from fairseq_styleeq.text.tokens import normalize_all

#: The Ablated NVA classifier of the literary corpus, as scripts/train_style_judge.py writes it.
SHIPPED = Path(__file__).with_name("style_judge.ftz")
#: The weightiest n-grams, at a few bytes each: the vectors of a few styles vary in only a few directions.
_SHRINKING = {"cutoff": 100_000, "dsub": 25, "qnorm": True}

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
    """A fastText model of sentences under one `ablation`. By default, the shipped one of three styles."""

    def __init__(self, cache: Cache, path: Path = SHIPPED, ablation: str = CONTENT_BLIND) -> None:
        self.ablation, self._cache, self._path = ablation, cache, path

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self._path)

    @property
    def styles(self) -> list[str]:
        return sorted(label.removeprefix(_LABEL) for label in self._model.labels)

    def view(self, row: Row) -> str:
        """A sentence of a corpus as this classifier sees it."""
        return ablate(normalize_all(row["tokens"]), row["coarse_tags"], self.ablation)

    def probabilities(self, views: Sequence[str]) -> list[dict[str, float]]:
        """The probability of each style for ablated sentences, the likeliest style first."""
        return self._cache.map(self.fingerprint, views, self._predict)

    def _predict(self, views: list[str]) -> list[dict[str, float]]:
        labels, probabilities = self._model.predict(views, k=-1)
        return [
            {label.removeprefix(_LABEL): float(value) for label, value in zip(*ranking, strict=True)}
            for ranking in zip(labels, probabilities, strict=True)
        ]

    @cached_property
    def _model(self) -> Any:
        return fasttext.load_model(str(self._path))


class CorpusClassifier(Classifier):
    """One that is trained on a corpus's training split when first needed, and kept in the cache."""

    def __init__(self, corpus: PreparedCorpus, cache: Cache, ablation: str = CONTENT_BLIND) -> None:
        self._corpus = corpus
        self.fingerprint = digest([source_fingerprint(ablate, normalize_all), corpus.fingerprint, ablation])
        super().__init__(cache, cache.folder / f"classifier-{self.fingerprint}.bin", ablation)

    def save_small(self, path: Path) -> None:
        """Write a copy that is small enough to ship."""
        self._train_once()
        model = fasttext.load_model(str(self._path))
        model.quantize(**_SHRINKING)
        with replacing(path) as draft:
            model.save_model(str(draft))

    @cached_property
    def _model(self) -> Any:
        self._train_once()
        return fasttext.load_model(str(self._path))

    def _train_once(self) -> None:
        if self._path.exists():
            return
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
        with tempfile.TemporaryDirectory(dir=self._cache.folder) as scratch, replacing(self._path) as model:
            text = Path(scratch, "train.txt")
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


def likeliest(probabilities: dict[str, float]) -> str:
    return max(probabilities, key=probabilities.__getitem__)


def accuracy_table(corpus: PreparedCorpus, cache: Cache, *, size: int) -> Table:
    """Table 2: each classifier's accuracy on real sentences, overall and for each style."""
    sample = corpus.sample(size)
    rows: list[list[Cell]] = []
    for ablation in ABLATIONS:
        classifier = CorpusClassifier(corpus, cache, ablation)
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
