"""Whether an output still holds its source: the model is asked to put it back into plain English.

A lost word, a wrong sense and a garbled clause all make some piece of the source hard to get back. Of the
signs that were tried on model-labelled validation outputs, this told the broken from the good best.
"""

from collections.abc import Sequence

from fairseq_styleeq.engines.rewriter.network import Network
from fairseq_styleeq.engines.rewriter.prompt import PLAIN, Prompt, level_of_change

_USUAL_LEVEL = 2


def losses(network: Network, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """For each source and output, the most nats that a piece of the source costs more from the output.

    That is against its cost from the source itself, so that an odd source is not held against its output.
    """
    sources = list(dict.fromkeys(source for source, _ in pairs))
    prompts = [Prompt(PLAIN, _USUAL_LEVEL, {}, source) for source in sources]
    prompts += [Prompt(PLAIN, level_of_change(output, source), {}, output) for source, output in pairs]
    scores = network.score(prompts, [*sources, *(source for source, _ in pairs)])
    own = dict(zip(sources, scores, strict=False))
    return [
        max(best - found for best, found in zip(own[source], back, strict=True))
        for (source, _), back in zip(pairs, scores[len(sources) :], strict=True)
    ]
