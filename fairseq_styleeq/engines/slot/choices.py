"""Other wordings for the places where a faithful rewrite differs from its source."""

from collections.abc import Container, Sequence

from fairseq_styleeq.engines.records import Choice
from fairseq_styleeq.engines.slot.faithful import Swap
from fairseq_styleeq.engines.slot.source import Draft, Source
from fairseq_styleeq.text.tokens import tokenize


def find_choices(
    source: Source, draft: Draft, output: str, swaps: Sequence[Swap], common: Container[str]
) -> tuple[Choice, ...]:
    """For each swap in `draft`, its slot's other wordings. Each is written in full, so articles agree."""
    padded: Draft = [-1, *draft, len(source.tokens)]
    choices = []
    for made in swaps:
        run = [made.start - 1, *made.pieces, made.end]
        if run[0] not in padded or padded[(place := padded.index(run[0])) : place + len(run)] != run:
            continue
        others = [swap for swap in swaps if (swap.start, swap.end) == (made.start, made.end) and swap != made]
        fillings = [*(swap.pieces for swap in others), range(made.start, made.end)]
        texts = [
            source.write([*draft[:place], *pieces, *draft[place + len(made.pieces) :]], common)
            for pieces in fillings
        ]
        start, after = _shared_ends(output, texts)
        wordings = dict.fromkeys(text[start : len(text) - after] for text in texts if text != output)
        if wordings:
            choices.append(Choice(start, len(output) - after, tuple(wordings)))
    return tuple(sorted(dict.fromkeys(choices), key=lambda choice: choice.start))


def _shared_ends(output: str, texts: Sequence[str]) -> tuple[int, int]:
    """How many characters of whole tokens all `texts` share with `output` at its start, and at its end."""
    tokens = tokenize(output)
    shortest = min(map(len, [output, *texts]))
    start = max(
        (token.start for token in tokens if all(text.startswith(output[: token.start]) for text in texts)),
        default=0,
    )
    tails = (
        len(output) - token.end
        for token in tokens
        if all(text.endswith(output[token.end :]) for text in texts)
    )
    return start, max((tail for tail in tails if start + tail <= shortest), default=0)
