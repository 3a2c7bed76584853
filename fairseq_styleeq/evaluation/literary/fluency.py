"""How well an output reads: its perplexity against its source's, and a check for loops, which lower it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from fairseq_styleeq.batching import batched
from fairseq_styleeq.evaluation.cache import Cache, source_fingerprint
from fairseq_styleeq.evaluation.literary import pretrained
from fairseq_styleeq.evaluation.literary.measures import LANGUAGE_MODEL
from fairseq_styleeq.text.gutenberg import plain_typography
from fairseq_styleeq.text.tokens import words

#: A fluent output has no loop, and at most this many times the perplexity of its source.
MAX_PERPLEXITY_RATIO = 1.6

_GRAMMATICAL_REPEATS = {("had",)}


def has_loop(source: str, output: str) -> bool:
    """Whether `output` says a token or a phrase twice in a row that `source` does not.

    >>> has_loop("She ran to it.", "She ran to it, to it, to it.")
    True
    """
    return bool(_repeats(words(output)) - _repeats(words(source)) - _GRAMMATICAL_REPEATS)


def _repeats(norms: list[str]) -> set[tuple[str, ...]]:
    return {
        tuple(norms[start : start + length])
        for length in range(1, len(norms) // 2 + 1)
        for start in range(len(norms) - 2 * length + 1)
        if norms[start : start + length] == norms[start + length : start + 2 * length]
    }


class FluencyJudge:
    def __init__(self, cache: Cache, model: str = LANGUAGE_MODEL, *, bfloat16: bool = False) -> None:
        self._cache, self._name, self._bfloat16 = cache, model, bfloat16
        self._settings = [
            source_fingerprint(FluencyJudge, pretrained.load),
            pretrained.identify(model),
            bfloat16,
        ]
        self.signature = f"{pretrained.signature(model, bfloat16=bfloat16)}|ratio:{MAX_PERPLEXITY_RATIO}"

    def log_ratios(self, sources: Sequence[str], outputs: Sequence[str]) -> list[float]:
        """The logarithm of each output's perplexity over its source's, both in plain typography."""
        pairs = [(plain_typography(a), plain_typography(b)) for a, b in zip(sources, outputs, strict=True)]
        texts = [text for source, output in pairs if source != output for text in (source, output)]
        loss = dict(zip(texts, self._cache.map(self._settings, texts, self._losses), strict=True))
        return [0.0 if source == output else loss[output] - loss[source] for source, output in pairs]

    def _losses(self, texts: list[str]) -> list[float]:
        """Each text's mean negative log-likelihood a token, in nats, as the start of a document."""
        import torch

        tokenizer, model = self._model
        boundary, limit = tokenizer.eos_token_id, tokenizer.model_max_length
        losses: list[float] = []
        with pretrained.inference(bfloat16=self._bfloat16):
            for batch in batched(texts, pretrained.BATCH_SIZE):
                encoded = tokenizer(batch, add_special_tokens=False).input_ids
                targets = [torch.tensor(ids[:limit] or [boundary]) for ids in encoded]
                # Padding on the right needs no mask: no token looks ahead.
                padded = torch.nn.utils.rnn.pad_sequence(targets, batch_first=True, padding_value=boundary)
                inputs = torch.nn.functional.pad(padded[:, :-1], (1, 0), value=boundary)
                mask = torch.ones_like(inputs)
                logits = model(
                    inputs, attention_mask=mask, use_cache=False
                ).logits  # (texts, tokens, vocabulary)
                losses += [
                    torch.nn.functional.cross_entropy(scores[: len(target)].float(), target).item()
                    for scores, target in zip(logits, targets, strict=True)
                ]
        return losses

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        import torch

        tokenizer, model = pretrained.load(self._name, "AutoModelForCausalLM")
        if self._bfloat16 and model.config.model_type == "gpt2":
            # GPT-2's logits lie near -100, where bfloat16 has steps of 0.5. Centring changes no probability.
            head = model.get_output_embeddings()
            head.weight = torch.nn.Parameter(head.weight - head.weight.mean(0))
        return tokenizer, model
