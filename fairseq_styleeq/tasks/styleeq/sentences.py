"""Annotated sentences as flat arrays, and batches of them as tensors."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fairseq_styleeq.controls.vocabulary import BOS, EOS, FEATURES, PAD, UNK, Vocabulary, is_capitalized
from fairseq_styleeq.controls.wordlists import ControlSet
from fairseq_styleeq.corpora.sidecar import Sidecar
from fairseq_styleeq.search.beam import Ints
from fairseq_styleeq.search.stepping import SHIFT, START, actions_of
from fairseq_styleeq.text.tokens import is_word, normalize

# fairseq moves only tensors, lists and dicts to the GPU.
Batch = dict[str, Any]


@dataclass(frozen=True)
class Sentences:
    """Sentence `i` is the tokens `starts[i]` to `starts[i] + lengths[i]` of the arrays that follow `styles`.

    `words` and `lemmas` are ids in the dictionary, `features` (tokens, 3) are the vocabulary's, `actions` are
    those of `styleeq_slot`, and `named` marks a capital in the middle of a sentence.
    """

    starts: Ints
    lengths: Ints
    counts: Ints
    styles: Ints
    words: NDArray[np.int32]
    lemmas: NDArray[np.int32]
    tags: NDArray[np.int32]
    coarse_tags: NDArray[np.int32]
    features: NDArray[np.int32]
    actions: NDArray[np.int16]
    named: NDArray[np.bool_]
    norm_ids: NDArray[np.int32]
    norm_table: list[str]

    @classmethod
    def build(
        cls,
        sidecar: Sidecar,
        words: NDArray[Any],
        symbols: Sequence[str],
        vocabulary: Vocabulary,
        controls: ControlSet,
    ) -> "Sentences":
        """Join a sidecar with its tokens' ids among `symbols`. The sidecar spells the unknown ones."""
        norms = [normalize(string) if string else "" for string in sidecar.strings]
        norm_table = [*symbols, *norms]
        norm_ids = np.where(words == UNK, len(symbols) + sidecar.spellings, words).astype(np.int32)
        features = np.array(
            [
                vocabulary.features(spelt or "-", norm or "-")
                for spelt, norm in zip(sidecar.strings, norms, strict=True)
            ],
            np.int32,
        ).reshape(-1, FEATURES)[sidecar.spellings]
        embedded = {word: row for row, word in enumerate(vocabulary.words)}
        features[:, 0] = np.array([embedded.get(norm, UNK) for norm in norm_table])[norm_ids]
        ids = {symbol: index for index, symbol in enumerate(symbols)}
        lengths = sidecar.lengths.astype(np.intp)
        starts = np.cumsum(lengths) - lengths
        after_word = np.roll(np.array([bool(norm) and is_word(norm) for norm in norm_table])[norm_ids], 1)
        after_word[starts[lengths > 0]] = False
        capitalized = np.array([bool(spelt) and is_capitalized(spelt) for spelt in sidecar.strings], bool)
        action_ids = actions_of(controls).ids
        return cls(
            starts=starts,
            lengths=lengths,
            counts=sidecar.counts.astype(np.intp),
            styles=sidecar.styles.astype(np.intp),
            words=words.astype(np.int32),
            lemmas=np.array([ids.get(string, UNK) for string in sidecar.strings], np.int32)[sidecar.lemmas],
            tags=sidecar.tags,
            coarse_tags=sidecar.coarse_tags,
            features=features,
            actions=np.array([action_ids.get(norm, SHIFT) for norm in norm_table], np.int16)[norm_ids],
            named=after_word & capitalized[sidecar.spellings],
            norm_ids=norm_ids,
            norm_table=norm_table,
        )

    def __len__(self) -> int:
        return len(self.starts)

    def select(self, rows: Ints) -> "Sentences":
        """These rows, which may repeat. The tokens are shared."""
        return replace(self, **{field.name: getattr(self, field.name)[rows] for field in fields(self)[:4]})

    def span(self, row: int) -> slice:
        return slice(self.starts[row], self.starts[row] + self.lengths[row])

    def norms(self, row: int) -> list[str]:
        return [self.norm_table[index] for index in self.norm_ids[self.span(row)].tolist()]

    def content(self, row: int) -> list[str]:
        actions = self.actions[self.span(row)].tolist()
        return [norm for norm, action in zip(self.norms(row), actions, strict=True) if action == SHIFT]

    def sum_by_sentence(self, values: NDArray[Any]) -> Ints:
        """The sum over each sentence of `values`, which has an entry for each token."""
        totals = np.concatenate([[0], np.cumsum(values, dtype=np.intp)])
        sums: Ints = totals[self.starts + self.lengths] - totals[self.starts]
        return sums

    def batch(self) -> Batch:
        """The sentences as a model's input. Content ends with an end token, and all padding is on the right.

        src_tokens, src_lemmas, src_tags, src_coarse_tags   (batch, content)
        src_features                                        (batch, content, 3)
        src_lengths, styles                                 (batch,)
        counts                                              (batch, controls)
        prev_output_tokens, prev_actions                    (batch, tokens + 1)
        """
        places, real = self._places()
        actions = self.actions[places]
        is_content = real & (actions == SHIFT)
        sizes = is_content.sum(axis=1)
        content = np.take_along_axis(places, np.argsort(~is_content, axis=1, kind="stable"), axis=1)
        content = content[:, : sizes.max()]
        return {
            "src_tokens": _ended(self.words[content], sizes, EOS, PAD),
            "src_lengths": torch.from_numpy(sizes + 1),
            "src_lemmas": _ended(self.lemmas[content], sizes, EOS, PAD),
            "src_tags": _ended(self.tags[content], sizes, 0, 0),
            "src_coarse_tags": _ended(self.coarse_tags[content], sizes, 0, 0),
            "src_features": _ended(self.features[content], sizes, EOS, PAD),
            "counts": torch.from_numpy(self.counts),
            "styles": torch.from_numpy(self.styles),
            "prev_output_tokens": _started(np.where(real, self.words[places], PAD), EOS),
            "prev_actions": _started(np.where(real, actions, START), START),
        }

    def targets(self) -> tuple[Tensor, Tensor]:
        """The words to write and the actions that write them, each (batch, tokens + 1)."""
        places, _ = self._places()
        return _ended(self.words[places], self.lengths, EOS, PAD), _ended(
            self.actions[places], self.lengths, SHIFT, PAD
        )

    def whole(self, name_kind: int) -> tuple[Tensor, Tensor]:
        """Features and tags of whole sentences between a start and an end, (batch, tokens + 2, ...)."""
        places, _ = self._places()
        features = self.features[places]
        features[self.named[places], 1] = name_kind
        return (
            _started(_ended(features, self.lengths, EOS, PAD).numpy(), BOS),
            _started(_ended(self.tags[places], self.lengths, 0, 0).numpy(), 0),
        )

    def _places(self) -> tuple[Ints, NDArray[np.bool_]]:
        columns = np.arange(self.lengths.max())
        real = columns < self.lengths[:, None]
        return np.where(real, self.starts[:, None] + columns, 0), real


def _ended(values: NDArray[Any], lengths: Ints, end: int, padding: int) -> Tensor:
    padded = np.full((len(values), values.shape[1] + 1, *values.shape[2:]), padding, np.int64)
    real = np.arange(values.shape[1]) < lengths[:, None]
    padded[:, :-1][real] = values[real]
    padded[np.arange(len(values)), lengths] = end
    return torch.from_numpy(padded)


def _started(values: NDArray[Any], start: int) -> Tensor:
    return torch.from_numpy(np.insert(values.astype(np.int64), 0, start, axis=1))
