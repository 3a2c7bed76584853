"""The five fastText style classifiers of the paper's section 3.1, and their accuracy (Table 2)."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import fasttext

from fairseq_styleeq.corpora.rows import Row
from fairseq_styleeq.evaluation.bootstrap import interval
from fairseq_styleeq.evaluation.cache import Cache, digest, fingerprint, source_fingerprint
from fairseq_styleeq.evaluation.literary import paper
from fairseq_styleeq.evaluation.literary.classifier_training import LABEL, train_classifier
from fairseq_styleeq.evaluation.literary.corpus import PreparedCorpus
from fairseq_styleeq.evaluation.report import Cell, Table
from fairseq_styleeq.text.tokens import normalize_all

CONTENT_ONLY, CONTENT_BLIND, UNABLATED = "Content only", "Ablated NVA", "Unablated"
ABLATIONS = ("All", CONTENT_ONLY, "Ablated N", "Ablated NV", CONTENT_BLIND)
_CONTENT_TAGS = {"NOUN", "VERB", "ADJ"}
_HIDDEN_TAGS: dict[str, set[str]] = {
    UNABLATED: set(),
    "All": {"PROPN"},
    "Ablated N": {"PROPN", "NOUN"},
    "Ablated NV": {"PROPN", "NOUN", "VERB"},
    CONTENT_BLIND: {"PROPN", *_CONTENT_TAGS},
}

#: Small copies of two classifiers, which scripts/train_classifiers.py writes.
SHIPPED = Path(__file__).parent.parent / "shipped_classifiers"
#: The versions of the Bible say the same things, so their content need not be hidden.
SHIPPED_ABLATIONS = {"literary": CONTENT_BLIND, "bible": UNABLATED}


def ablate(norms: Sequence[str], coarse_tags: Sequence[str], ablation: str) -> str:
    """A sentence as one classifier sees it.

    >>> ablate(["ada", "shut", "the", "door"], ["PROPN", "VERB", "DET", "NOUN"], "Ablated N")
    'PROPN shut the NOUN'
    """
    tagged = zip(norms, coarse_tags, strict=True)
    if ablation == CONTENT_ONLY:
        return " ".join(norm for norm, tag in tagged if tag in _CONTENT_TAGS)
    return " ".join(tag if tag in _HIDDEN_TAGS[ablation] else norm for norm, tag in tagged)


def view(row: Row, ablation: str) -> str:
    """A sentence of a corpus as one classifier sees it."""
    return ablate(normalize_all(row["tokens"]), row["coarse_tags"], ablation)


class Classifier:
    """A fastText model of sentences under one `ablation`."""

    def __init__(self, cache: Cache, path: Path, ablation: str) -> None:
        self.ablation, self._cache, self._path = ablation, cache, path

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self._path)

    @property
    def styles(self) -> list[str]:
        return sorted(label.removeprefix(LABEL) for label in self._model.labels)

    def probabilities(self, views: Sequence[str]) -> list[dict[str, float]]:
        """The probability of each style for ablated sentences, the likeliest style first."""
        return self._cache.map(self.fingerprint, views, self._predict)

    def _predict(self, views: list[str]) -> list[dict[str, float]]:
        labels, probabilities = self._model.predict(views, k=-1)
        return [
            {label.removeprefix(LABEL): float(value) for label, value in zip(*ranking, strict=True)}
            for ranking in zip(labels, probabilities, strict=True)
        ]

    @cached_property
    def _model(self) -> Any:
        return fasttext.load_model(str(self._path))


class CorpusClassifier(Classifier):
    """One that is trained on a corpus's training split when first needed, and kept in the cache."""

    def __init__(self, corpus: PreparedCorpus, cache: Cache, ablation: str = CONTENT_BLIND) -> None:
        self._corpus = corpus
        self.fingerprint = digest(
            [source_fingerprint(ablate, normalize_all, train_classifier), corpus.fingerprint, ablation]
        )
        super().__init__(cache, cache.folder / f"classifier-{self.fingerprint}.bin", ablation)

    @cached_property
    def _model(self) -> Any:
        if not self._path.exists():
            train_classifier(training_views(self._corpus, self.ablation), self._path)
        return fasttext.load_model(str(self._path))


def shipped_classifiers(cache: Cache) -> list[Classifier]:
    return [
        Classifier(cache, SHIPPED / f"{name}.ftz", ablation) for name, ablation in SHIPPED_ABLATIONS.items()
    ]


def training_views(corpus: PreparedCorpus, ablation: str) -> dict[str, list[str]]:
    """Each style's training sentences, as a classifier sees them."""
    by_style: dict[str, list[str]] = {}
    for row in corpus.read("train"):
        by_style.setdefault(row["style"], []).append(view(row, ablation))
    return by_style


def likeliest(probabilities: dict[str, float]) -> str:
    return max(probabilities, key=probabilities.__getitem__)


def accuracy_table(corpus: PreparedCorpus, cache: Cache, *, size: int) -> Table:
    """Table 2: each classifier's accuracy on real sentences, overall and for each style."""
    sample = corpus.sample(size)
    rows: list[list[Cell]] = []
    for ablation in ABLATIONS:
        classifier = CorpusClassifier(corpus, cache, ablation)
        guesses = map(likeliest, classifier.probabilities([view(row, ablation) for row in sample]))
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
