"""The judges of an output's counts, style, meaning and fluency. None of them takes part in decoding."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from fairseq_styleeq.controls.annotators import Annotator, load_annotator
from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.evaluation.cache import Cache, package_fingerprint
from fairseq_styleeq.evaluation.literary import fluency, meaning
from fairseq_styleeq.evaluation.literary.classifiers import Classifier, ablate
from fairseq_styleeq.evaluation.literary.measures import LANGUAGE_MODEL, NLI_MODEL
from fairseq_styleeq.text.tokens import tokenize, words


class Judges:
    """Scores finished text, which it tokenises and tags afresh. Each model loads when it is first needed."""

    def __init__(
        self,
        classifier: Classifier,
        cache: Cache,
        *,
        annotator: str = "spacy",
        annotator_model: str | None = None,
        nli_model: str = NLI_MODEL,
        language_model: str = LANGUAGE_MODEL,
        bfloat16: bool = False,
    ) -> None:
        self.meaning = meaning.MeaningJudge(cache, nli_model, bfloat16=bfloat16)
        self.fluency = fluency.FluencyJudge(cache, language_model, bfloat16=bfloat16)
        self._classifier = classifier
        self._cache, self._back_end = cache, (annotator, annotator_model)
        self._code = package_fingerprint()

    def signatures(self) -> dict[str, str]:
        """What the verdicts on style, meaning and fluency depend on."""
        classifier = self._classifier
        style = (
            f"fasttext:{classifier.fingerprint[:16]}|sees:{classifier.ablation}|tags:{self._annotator.name}"
        )
        return {"Style": style, "Meaning": self.meaning.signature, "Fluent": self.fluency.signature}

    def styles(self, texts: Sequence[str]) -> list[dict[str, float]]:
        """The probability of each style, by the classifier."""
        views = [
            ablate(words(text), annotation["coarse_tags"], self._classifier.ablation)
            for text, annotation in zip(texts, self._annotations(texts), strict=True)
        ]
        return self._classifier.probabilities(views)

    def counts(self, texts: Sequence[str]) -> list[dict[str, int]]:
        """Each text's count of every control."""
        return [
            {**annotation["counts"], **count_words(words(text))}
            for text, annotation in zip(texts, self._annotations(texts), strict=True)
        ]

    def _annotations(self, texts: Sequence[str]) -> list[dict[str, Any]]:
        def annotate(new: list[str]) -> list[dict[str, Any]]:
            annotations = self._annotator.annotate([[token.text for token in tokenize(text)] for text in new])
            return [{"coarse_tags": each.coarse_tags, "counts": dict(each.counts)} for each in annotations]

        return self._cache.map(["annotation", self._back_end, self._code], texts, annotate)

    @cached_property
    def _annotator(self) -> Annotator:
        return load_annotator(*self._back_end)
