"""What writes one style: a network, and the judge of its drafts."""

from typing import NamedTuple

from fairseq_styleeq.controls.shape import count_shape
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.guards.lexicon import shipped_lexicon
from fairseq_styleeq.engines.rewriter import learned
from fairseq_styleeq.engines.rewriter.critic import shipped_critic
from fairseq_styleeq.engines.rewriter.judge import Judge
from fairseq_styleeq.engines.rewriter.network import Network
from fairseq_styleeq.engines.rewriter.prompt import SPLIT, Prompt
from fairseq_styleeq.errors import StyleEQError


class Writer(NamedTuple):
    """A learned style has sentences of more than `longest` words split."""

    network: Network
    judge: Judge
    longest: int | None = None

    def prompt(self, level: int, sentence: str) -> Prompt:
        is_long = self.longest is not None and count_shape(sentence)["words"] > self.longest
        return Prompt(self.judge.task, level, SPLIT if is_long else {}, sentence)


def learned_writer(bundle: Bundle, style: str, most_doubt: float) -> Writer:
    """The model with the style's adapter, and a critic and a lexicon that know the style's own moves."""
    try:
        entry = learned.Learned(**bundle.manifest["learned"][style])
        critic = shipped_critic().approving(**bundle.arrays(learned.signs_file(style)))
        exchanges = shipped_lexicon().exchanges(style).widened(**bundle.json(learned.exchanges_file(style)))
        network = Network(learned.model_bundle(bundle), bundle.arrays(learned.adapter_file(style)))
    except (LookupError, TypeError, ValueError) as error:
        refit = learned.refitting(bundle, style)
        raise StyleEQError(f"the style {style} does not fit this release's model; {refit}") from error
    learned.warn_if_stale(bundle, style)
    return Writer(network, Judge(style, critic, most_doubt, exchanges), entry.longest)
