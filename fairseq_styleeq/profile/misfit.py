"""How unlike a style a sentence sounds: how much better some other style explains it."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.wordlists import WORD_CONTROLS
from fairseq_styleeq.engines.catalogue import Catalogue
from fairseq_styleeq.engines.protocol import Scorer
from fairseq_styleeq.engines.records import Style
from fairseq_styleeq.engines.rewriter.learned import own_sentences
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.profile.comparing import Profile
from fairseq_styleeq.profile.usage import shipped_usage
from fairseq_styleeq.search.beam import Floats
from fairseq_styleeq.text.tokens import words

#: The share of tokens that stands in for a rate of 0.
_LEAST_SHARE = 1e-3
#: The words of a user's style are counted in little text, or none, so they are weaker evidence.
_OWN_WORDS_WEIGHT = 0.5
_LISTS = [control.name for control in WORD_CONTROLS if not control.parts]

#: Gives, for each style that it knows, a log-probability of each sentence.
Evidence = Callable[[Sequence[str]], Mapping[str, Floats]]


class Misfit(NamedTuple):
    """The log-odds of the best `rival` against the style, over the square root of the number of tokens.

    The noise in a sum over tokens grows with that root, so neither long nor short sentences are favoured.
    """

    score: float
    rival: str


class StyleJudge:
    """Adds up the evidence that there is for a style.

    A shipped one has its use of words. A user's has its rates, and its own words filled out with those of the
    nearest shipped one. Either may also have an engine that scores sentences.
    """

    def __init__(self, catalogue: Catalogue, style: str) -> None:
        # The engine of mode `rewrite` scores no sentences, so it is the last resort.
        _, bundle = catalogue.find(style, mode="faithful" if "faithful" in catalogue.modes(style) else None)
        own, shipped = catalogue.styles[style], Catalogue().styles
        self._style = style
        self._evidence: list[Evidence]
        if own == shipped.get(style):
            self._evidence = [shipped_usage().likelihoods]
        elif own.rates:
            rated = {name: each for name, each in shipped.items() if each.rates}
            lender = Profile(sentences=0, tokens=0, rates=own.rates, styles=rated).nearest
            usage = shipped_usage().with_style(style, own_sentences(bundle, style), lender)
            self._evidence = [
                partial(_rate_likelihoods, rated | {style: own}),
                partial(_weaker, usage.likelihoods),
            ]
        else:
            raise StyleEQError(f"the style {style} has no rates to judge sentences by; choose another")
        if isinstance(engine := catalogue.engine(bundle), Scorer):
            self._evidence.append(partial(engine.likelihoods, style=style))

    def misfits(self, sentences: Sequence[str]) -> list[Misfit]:
        odds: dict[str, Floats] = defaultdict(lambda: np.zeros(len(sentences), np.float32))
        for evidence in self._evidence:
            likelihoods = evidence(sentences)
            for rival in sorted(likelihoods.keys() - {self._style}):
                odds[rival] += likelihoods[rival] - likelihoods[self._style]
        return [
            max(Misfit(float(each[at]) / root, rival) for rival, each in odds.items())
            for at, root in enumerate(math.sqrt(len(words(text))) for text in sentences)
        ]


def _weaker(evidence: Evidence, sentences: Sequence[str]) -> dict[str, Floats]:
    return {name: _OWN_WORDS_WEIGHT * each for name, each in evidence(sentences).items()}


def _rate_likelihoods(styles: Mapping[str, Style], sentences: Sequence[str]) -> dict[str, Floats]:
    """Each token is drawn from one of the word lists, or from none, at the style's rates."""
    lists = [name for name in _LISTS if all(name in style.rates for style in styles.values())]
    norms = [words(text) for text in sentences]
    listed = np.array([[counts[name] for name in lists] for counts in map(count_words, norms)])
    counts = np.column_stack([listed, list(map(len, norms)) - listed.sum(axis=1)])
    shares = np.array([[style.rates[name] / 100 for name in lists] for style in styles.values()])
    logs = np.log(np.column_stack([shares, 1 - shares.sum(axis=1)]).clip(min=_LEAST_SHARE))
    return {name: counts @ row for name, row in zip(styles, logs, strict=True)}
