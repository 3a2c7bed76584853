"""A text's rates beside those of the known styles."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fairseq_styleeq.controls.wordlists import CONTROLS, NAMES, PARSE_CONTROLS
from fairseq_styleeq.documents.counted import Counted
from fairseq_styleeq.engines.records import Style
from fairseq_styleeq.errors import StyleEQError

#: Parsing is slow, so the parse rates of a longer text come from a sample of this many sentences.
PARSED_SENTENCES = 1000
_INDEPENDENT = [control.name for control in CONTROLS if not control.parts]
# These say as much about who tells the story, and about whom, as about its style.
_WEIGHTS = dict.fromkeys(("third_female", "third_male", "first_person", "second_person"), 0.5)


@dataclass(frozen=True)
class Profile:
    """A text's `rates` per 100 tokens, and the `styles` that it is compared with."""

    sentences: int
    tokens: int
    rates: Mapping[str, float]
    styles: Mapping[str, Style]

    @property
    def distances(self) -> dict[str, float]:
        """How far each style is, nearest first, over the controls that have a rate everywhere."""
        shared = [name for name in _INDEPENDENT if all(name in style.rates for style in self.styles.values())]
        distances = {
            style: math.hypot(*(gap for name, gap in self.gaps(style).items() if name in shared))
            for style in self.styles
        }
        return dict(sorted(distances.items(), key=lambda item: item[1]))

    @property
    def nearest(self) -> str:
        """The name of the nearest style."""
        return next(iter(self.distances))

    def gaps(self, style: str) -> dict[str, float]:
        """How far the text lies above (or below) `style` on each control, the widest gap first.

        A gap is the difference between the square roots of two rates. A count's noise grows with its square
        root, so this puts common and rare controls on one scale.
        """
        known = self.styles[style].rates
        gaps = {
            name: math.sqrt(_WEIGHTS.get(name, 1)) * (math.sqrt(self.rates[name]) - math.sqrt(known[name]))
            for name in _INDEPENDENT
            if name in self.rates and name in known
        }
        return dict(sorted(gaps.items(), key=lambda item: -abs(item[1])))

    def to_json(self) -> dict[str, Any]:
        """The record of `styleeq profile --format json`."""
        return {
            "sentences": self.sentences,
            "tokens": self.tokens,
            "rates": dict(self.rates),
            "nearest": self.nearest,
            "differs_most": list(self.gaps(self.nearest))[:3],
            "styles": {
                name: {"distance": distance, "rates": dict(self.styles[name].rates)}
                for name, distance in self.distances.items()
            },
        }


def make_profile(
    sentences: Iterable[Counted],
    styles: Mapping[str, Style],
    parse: Callable[[Sequence[Counted]], list[Counted]],
) -> Profile:
    """Add up `sentences` as they stream by. `parse` adds the parse counts to some, if it can."""
    totals: Counter[str] = Counter()
    sample: list[Counted] = []
    chance = random.Random(0)
    seen = tokens = 0
    for sentence in sentences:
        if not sentence.tokens:
            continue
        seen += 1
        tokens += len(sentence.tokens)
        totals.update(sentence.counts)
        if len(sample) < PARSED_SENTENCES:
            sample.append(sentence)
        elif (place := chance.randrange(seen)) < PARSED_SENTENCES:
            sample[place] = sentence
    if not tokens:
        raise StyleEQError("the text has no English sentence to profile; give some prose")
    styles = {name: style for name, style in styles.items() if style.rates}
    if not styles:
        raise StyleEQError("no known style has rates to compare with; export the bundle again")
    rates = {name: 100 * total / tokens for name, total in totals.items()}
    sample = parse(sample)
    sample_tokens = sum(len(sentence.tokens) for sentence in sample)
    for name in (control.name for control in PARSE_CONTROLS if control.name in sample[0].counts):
        rates[name] = 100 * sum(sentence.counts[name] for sentence in sample) / sample_tokens
    return Profile(seen, tokens, {name: rates[name] for name in NAMES if name in rates}, styles)
