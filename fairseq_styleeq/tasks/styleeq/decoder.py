"""Decode annotated sentences with checkpoints: reconstruction, set counts, and the paper's transfer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import torch
from fairseq import utils

from fairseq_styleeq.batching import batched
from fairseq_styleeq.controls.counting import count_words, resolve_settings, unmet_settings
from fairseq_styleeq.controls.own import count_by_functions
from fairseq_styleeq.controls.siblings import Siblings, sentence_seed, shape_of
from fairseq_styleeq.controls.vocabulary import EOS, UNK, Vocabulary
from fairseq_styleeq.controls.wordlists import ControlSet
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.models.controlled import ControlledModel
from fairseq_styleeq.search.any_word import AnyWordSpace
from fairseq_styleeq.search.beam import Floats, beam_search
from fairseq_styleeq.search.budget import AUTO, override_counts, word_classes
from fairseq_styleeq.search.gaps import Frame, fill_gaps
from fairseq_styleeq.search.stepping import Step, Stepper
from fairseq_styleeq.tasks.styleeq.sentences import Sentences

_MOST_HYPOTHESES = 1024


class Wish(NamedTuple):
    """What is asked of one sentence: the index of a style to transfer it to, and counts to set."""

    style: int | None = None
    settings: Mapping[str, int | str] = {}


class Decoded(NamedTuple):
    """An output's tokens, its length-normalised score, and the set counts that it is known to miss."""

    norms: list[str]
    score: float
    unmet: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Decoder:
    """An ensemble and its search. An output has at most `max_len_a * content + max_len_b` words."""

    models: Sequence[ControlledModel]
    vocabulary: Vocabulary
    controls: ControlSet
    siblings_of: Callable[[int], Siblings] = field(repr=False)
    beam: int = 8
    n_best: int = 1
    siblings: int = 16
    enforce: bool = True
    length_penalty: float = 1.0
    max_len_a: float = 0.0
    max_len_b: int = 200
    seed: int = 1
    #: fairseq asks a generator which symbol to leave unprinted.
    eos: int = EOS

    def __post_init__(self) -> None:
        if len({model.fills_gaps for model in self.models}) > 1:
            raise StyleEQError(
                "styleeq_slot cannot be in one ensemble with the other architectures; decode them apart"
            )

    @torch.no_grad()
    def decode(self, sentences: Sentences, wishes: Sequence[Wish]) -> list[list[Decoded]]:
        """Each sentence's outputs, best first: its beam, or the best output for each of its siblings.

        With `n_best` above one, they are the distinct outputs of all its beams.
        """
        owners, styles, counts, requests = [], [], [], []
        for row, wish in enumerate(wishes):
            source = {
                name: int(n)
                for name, n in zip(self.controls.names, sentences.counts[row], strict=True)
                if n != AUTO
            }
            requests.append(resolve_settings(wish.settings, source))
            for start in self._starting_counts(sentences, row, wish):
                owners.append(row)
                styles.append(sentences.styles[row] if wish.style is None else wish.style)
                counts.append(override_counts(start, requests[row], self.controls))
        variants = replace(
            sentences.select(np.array(owners)), styles=np.array(styles), counts=np.stack(counts)
        )

        size = max(_MOST_HYPOTHESES // self.beam, 1)
        chunks = map(np.array, batched(range(len(owners)), size))
        beams = [beam for chunk in chunks for beam in self._search(variants.select(chunk))]
        found: list[list[Decoded]] = [[] for _ in wishes]
        for owner, beam in zip(owners, beams, strict=True):
            for one in beam[: 1 if self._uses_siblings(wishes[owner]) and self.n_best == 1 else None]:
                found[owner].append(
                    one._replace(unmet=self._unmet(one.norms, wishes[owner], requests[owner]))
                )
        ranked = [sorted(each, key=lambda one: -one.score) for each in found]
        return ranked if self.n_best == 1 else [_distinct(each) for each in ranked]

    def _unmet(self, norms: Sequence[str], wish: Wish, requested: Mapping[str, int]) -> tuple[str, ...]:
        functions = [name for name in self.controls.functions if name in wish.settings]
        counts = count_words(norms, self.controls) | count_by_functions(norms, functions)
        return unmet_settings([name for name in wish.settings if name in counts], requested, counts)

    def _uses_siblings(self, wish: Wish) -> bool:
        return wish.style is not None and self.siblings > 0 and self.models[0].reads_counts

    def _starting_counts(self, sentences: Sentences, row: int, wish: Wish) -> np.ndarray:
        if wish.style is None:
            return sentences.counts[[row]]
        if not self._uses_siblings(wish):
            leaves_open = self.models[0].fills_gaps or not self.models[0].reads_counts
            return np.full((1, len(self.controls.all)), AUTO) if leaves_open else sentences.counts[[row]]
        shape = shape_of(sentences.tags[sentences.span(row)])
        return self.siblings_of(wish.style).sample(
            shape, self.siblings, sentence_seed(self.seed, sentences.norms(row))
        )

    def _search(self, sentences: Sentences) -> list[list[Decoded]]:
        batch = sentences.batch()
        batch = utils.apply_to_sample(self.models[0].tensor, batch)
        stepper = _ensemble([model.stepper(batch) for model in self.models])
        budgets = sentences.counts if self.enforce else np.full_like(sentences.counts, AUTO)
        contents = [sentences.content(row) for row in range(len(sentences))]

        def normalized(score: float, length: int) -> float:
            return float(score / (length + 1) ** self.length_penalty)

        if self.models[0].fills_gaps:
            frames = [Frame(*each) for each in zip(contents, budgets, sentences.counts, strict=True)]
            fillings = fill_gaps(
                stepper,
                frames,
                controls=self.controls,
                beam=self.beam,
                length_penalty=self.length_penalty,
                best_only=self.n_best == 1,
            )
            return [
                [Decoded(one.norms(frame), normalized(one.score, len(one.pieces))) for one in each]
                for frame, each in zip(frames, fillings, strict=True)
            ]
        longest = np.array([int(self.max_len_a * len(content)) + self.max_len_b for content in contents])
        classes = word_classes(self.vocabulary.words, self.controls)
        space = AnyWordSpace(stepper, classes, budgets, longest, self.controls)
        hypotheses = beam_search(space, len(sentences), beam=self.beam, length_penalty=self.length_penalty)
        return [
            [Decoded(self._spell(one.actions, content), one.normalized(self.length_penalty)) for one in each]
            for content, each in zip(contents, hypotheses, strict=True)
        ]

    def _spell(self, words: list[int], content: list[str]) -> list[str]:
        """Unknown words are put back in their order, as the paper does with names."""
        unknown = (norm for norm in content if self.vocabulary.features(norm, norm)[0] == UNK)
        symbols = self.vocabulary.words
        return [next(unknown, symbols[UNK]) if word == UNK else symbols[word] for word in words]


def _distinct(outputs: Sequence[Decoded]) -> list[Decoded]:
    firsts: dict[tuple[str, ...], Decoded] = {}
    for one in outputs:
        firsts.setdefault(tuple(one.norms), one)
    return list(firsts.values())


def _ensemble(steppers: list[Stepper]) -> Stepper:
    if len(steppers) == 1:
        return steppers[0]

    def run(step: Step) -> Floats:
        mean: Floats = np.logaddexp.reduce([each(step) for each in steppers]) - np.float32(
            np.log(len(steppers))
        )
        return mean

    return run
