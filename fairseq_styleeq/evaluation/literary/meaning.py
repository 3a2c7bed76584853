"""Whether an output says what its source says: entailment both ways, by a pretrained NLI model."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from fairseq_styleeq.batching import batched
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.cache import Cache, source_fingerprint
from fairseq_styleeq.evaluation.literary import pretrained
from fairseq_styleeq.evaluation.literary.measures import NLI_MODEL
from fairseq_styleeq.text.gutenberg import plain_typography


class MeaningJudge:
    def __init__(self, cache: Cache, model: str = NLI_MODEL, *, bfloat16: bool = False) -> None:
        self._cache, self._name, self._bfloat16 = cache, model, bfloat16
        self._settings = [
            source_fingerprint(MeaningJudge, pretrained.load),
            pretrained.identify(model),
            bfloat16,
        ]
        self.signature = f"{pretrained.signature(model, bfloat16=bfloat16)}|entails:both ways"

    def kept(self, sources: Sequence[str], outputs: Sequence[str]) -> list[bool]:
        """Whether each output and its source entail each other. A sentence always entails itself."""
        pairs = [(plain_typography(a), plain_typography(b)) for a, b in zip(sources, outputs, strict=True)]
        entailed = self._entailed([(source, output) for source, output in pairs if source != output])
        both_ways = self._entailed([(output, source) for source, output in entailed])
        return [source == output or (output, source) in both_ways for source, output in pairs]

    def _entailed(self, pairs: list[tuple[str, str]]) -> set[tuple[str, str]]:
        """The pairs of a premise and a hypothesis for which entailment is the likeliest label."""
        verdicts = self._cache.map(self._settings, pairs, self._classify)
        return {pair for pair, entailed in zip(pairs, verdicts, strict=True) if entailed}

    def _classify(self, pairs: list[tuple[str, str]]) -> list[bool]:
        tokenizer, model, entailment = self._model
        verdicts: list[bool] = []
        with pretrained.inference(bfloat16=self._bfloat16):
            for batch in batched(pairs, pretrained.BATCH_SIZE):
                premises, hypotheses = map(list, zip(*batch, strict=True))
                inputs = tokenizer(premises, hypotheses, padding=True, truncation=True, return_tensors="pt")
                verdicts += (model(**inputs).logits.argmax(-1) == entailment).tolist()
        return verdicts

    @cached_property
    def _model(self) -> tuple[Any, Any, int]:
        tokenizer, model = pretrained.load(self._name, "AutoModelForSequenceClassification")
        labels = {label.lower(): index for index, label in model.config.id2label.items()}
        if "entailment" not in labels:
            raise StyleEQError(f"{self._name} has no label 'entailment'; name a model trained for NLI")
        return tokenizer, model, labels["entailment"]
