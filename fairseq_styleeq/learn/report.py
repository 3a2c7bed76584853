"""Whether a learned style works: how near it brings held-out sources to their targets."""

import math
from dataclasses import dataclass

import sacrebleu

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.rewriter.learned import trained_styles
from fairseq_styleeq.learn.lessons import Lessons

_MOST_TRIED = 80
_SAMPLES = 5
#: A smaller gain in BLEU, on so few sentences, may be chance.
_LEAST_GAIN = 2.0


@dataclass(frozen=True)
class Report:
    """BLEU against the held-out targets: of their sources, the new style's outputs, and each other style's.

    A sample is a source, its output and its target.
    """

    name: str
    trained: int
    held_out: int
    source_bleu: float
    output_bleu: float
    rivals: dict[str, float]
    samples: tuple[tuple[str, str, str], ...]

    @property
    def verdict(self) -> str:
        rival = max(self.rivals, key=self.rivals.__getitem__)
        if self.rivals[rival] > max(self.output_bleu, self.source_bleu):
            return f"The style {rival} comes nearer than {self.name}: use that, or give more text or time."
        if self.output_bleu < self.source_bleu + _LEAST_GAIN:
            return "It did not work: the outputs are little or no nearer than their sources. Give more text."
        return "It worked: the outputs are nearer than their sources, and than any other style's."

    def __str__(self) -> str:
        scores = {self.name: self.output_bleu, "(unchanged)": self.source_bleu, **self.rivals}
        lines = [
            f"Learned {self.name} from {self.trained:,} pairs. {self.verdict}",
            "",
            f"Nearness to the targets of {self.held_out} held-out pairs (BLEU, of 100):",
            *(f"  {scores[name]:5.1f}  {name}" for name in sorted(scores, key=lambda name: -scores[name])),
            *("\n  source: {}\n  output: {}\n  target: {}".format(*sample) for sample in self.samples),
        ]
        return "\n".join(lines)


def report_on(bundle: Bundle, name: str, lessons: Lessons) -> Report:
    sources, targets = zip(*lessons.held_out[:_MOST_TRIED], strict=True)
    rewriter, bleu = Rewriter(bundle.directory), sacrebleu.BLEU(force=True, references=[targets])
    outputs = {
        style: [each.output for each in rewriter.rewrite(sources, to=style, mode="rewrite")]
        for style in (name, *trained_styles(bundle))
    }
    scores = {style: bleu.corpus_score(texts, None).score for style, texts in outputs.items()}
    return Report(
        name=name,
        trained=len(lessons.training),
        held_out=len(sources),
        source_bleu=bleu.corpus_score(sources, None).score,
        output_bleu=scores.pop(name),
        rivals=scores,
        samples=tuple(zip(sources, outputs[name], targets, strict=True))[
            :: math.ceil(len(sources) / _SAMPLES)
        ],
    )
