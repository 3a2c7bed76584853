"""How a style that was learned from texts does on sentences that it was not trained on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.batching import batched
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.source import Source
from fairseq_styleeq.engines.slot.wording_scores import score_wordings

SCORED_AT_ONCE = 128
_TELLING = 12
_SAMPLES = 5


@dataclass(frozen=True)
class TextsReport:
    """`perplexities` say how well each style predicts the held-out wordings, per choice; lower is better.

    `recognized` is the share of held-out sentences whose wordings the new style predicts best. A `telling`
    entry is a wording and what other styles would have put. A sample is a held-out sentence put into the most
    distant style, and that rewritten in the new one.
    """

    name: str
    trained: int
    held_out: int
    perplexities: dict[str, float]
    recognized: float
    telling: tuple[tuple[str, str], ...]
    samples: tuple[tuple[str, str], ...]

    def __str__(self) -> str:
        ranked = sorted(self.perplexities, key=self.perplexities.__getitem__)
        lines = [
            f"Learned {self.name} from {self.trained:,} sentences; {self.held_out:,} more were held out.",
            "",
            f"How distinct: {self.name} explains the wordings of {self.recognized:.0%} of those best "
            f"(chance: {1 / len(ranked):.0%}).",
            "Perplexity of their wordings, lowest is nearest: "
            + ", ".join(f"{style} {self.perplexities[style]:.3f}" for style in ranked),
            "",
            "Most telling wordings:",
            *(f"  {wording}   rather than   {other}" for wording, other in self.telling),
            "",
            f"Samples, from {next(style for style in ranked[::-1] if style != self.name)} to {self.name}:",
            *(f"  - {source}\n  + {output}\n" for source, output in self.samples),
        ]
        return "\n".join(lines).rstrip()


def report_on(bundle: Bundle, name: str, *, trained: int, held_out: Sequence[Source]) -> TextsReport:
    model = SlotGraphs(bundle)
    style = model.styles.index(name)
    by_sentence, choices = [], 0
    evidence: dict[tuple[str, str], float] = defaultdict(float)
    for batch in batched(held_out, SCORED_AT_ONCE):
        scores = score_wordings(model, batch)
        likelihoods = scores.likelihoods()
        others = likelihoods[:, model.rivals(style)].mean(axis=1)
        totals = np.zeros((len(batch), len(model.styles)))
        currents = np.flatnonzero(scores.is_current)
        for row, (index, slot, wording) in zip(currents.tolist(), scores.offered(currents), strict=True):
            totals[index] += likelihoods[row]
            choices += 1
            first = row - slot.current
            places = [place for place in range(len(slot.wordings)) if place != slot.current]
            if places:
                rival = slot.wordings[places[others[first + np.array(places)].argmax()]]
                evidence[_show(batch[index], wording.pieces), _show(batch[index], rival.pieces)] += (
                    likelihoods[row, style] - others[row]
                )
        by_sentence.append(totals[totals.any(axis=1)])
    totals = np.concatenate(by_sentence)
    perplexities = dict(
        zip(model.styles, np.exp(-totals.sum(axis=0) / max(choices, 1)).tolist(), strict=True)
    )
    distant = max((other for other in model.styles if other != name), key=perplexities.__getitem__)
    return TextsReport(
        name=name,
        trained=trained,
        held_out=len(held_out),
        perplexities=perplexities,
        recognized=float((totals.argmax(axis=1) == style).sum() / max(len(totals), 1)),
        telling=tuple(
            pair
            for pair in sorted(evidence, key=lambda pair: -evidence[pair])[:_TELLING]
            if evidence[pair] > 0
        ),
        samples=_samples(Rewriter(bundle.directory), held_out, distant, name),
    )


def _show(source: Source, pieces: Sequence[int | str]) -> str:
    return f"“{' '.join(source.norms_of(pieces))}”" if pieces else "nothing"


def _samples(
    rewriter: Rewriter, held_out: Sequence[Source], distant: str, name: str
) -> tuple[tuple[str, str], ...]:
    """The first that change on the way back, and if those are too few, others."""
    texts = [source.text or "" for source in held_out[: 10 * _SAMPLES]]
    away = [rewrite.output for rewrite in rewriter.rewrite(texts, to=distant)]
    pairs = [(rewrite.source, rewrite.output) for rewrite in rewriter.rewrite(away, to=name)]
    return tuple(sorted(pairs, key=lambda pair: pair[0] == pair[1])[:_SAMPLES])
