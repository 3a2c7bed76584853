"""A split of the `styleeq` task: read, checked against its sidecar, and served in batches."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq.data import Dictionary, FairseqDataset, data_utils
from numpy.typing import NDArray

from fairseq_styleeq.controls.vocabulary import EOS, Vocabulary
from fairseq_styleeq.corpora.sidecar import read_sidecar, sidecar_path
from fairseq_styleeq.corpora.splits import SOURCE, TARGET, Corpus
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.search.beam import Ints
from fairseq_styleeq.search.stepping import SHIFT, actions_of
from fairseq_styleeq.tasks.styleeq.sentences import Batch, Sentences
from fairseq_styleeq.tasks.styleeq.wordings import SlotTable


def read_split(
    folder: Path, split: str, dictionary: Dictionary, vocabulary: Vocabulary, corpus: Corpus
) -> Sentences:
    """Read a split. Its sidecar must agree with it, row for row, in lengths and in word-list counts."""
    words, lengths = _read_binarized(folder, split, TARGET, dictionary)
    content, _ = _read_binarized(folder, split, SOURCE, dictionary)
    path = sidecar_path(folder, split)
    sidecar = read_sidecar(path, styles=corpus.styles, controls=corpus.controls)
    mismatch = StyleEQError(
        f"the sidecar {path} does not match the binarized {split} split; "
        "run `styleeq prepare` and fairseq-preprocess again"
    )
    if not np.array_equal(sidecar.lengths, lengths):
        raise mismatch
    sentences = Sentences.build(sidecar, words, dictionary.symbols, vocabulary, corpus.controls)
    classes = actions_of(corpus.controls).classes.astype(np.int16)[sentences.actions]
    for index, control in enumerate(corpus.controls.all):
        if (
            control.words
            and (sentences.sum_by_sentence(classes == index) != sentences.counts[:, index]).any()
        ):
            raise mismatch
    if not np.array_equal(words[sentences.actions == SHIFT], content):
        raise mismatch
    return sentences


def _read_binarized(folder: Path, split: str, side: str, dictionary: Dictionary) -> tuple[NDArray[Any], Ints]:
    """The tokens of all lines without their ends, and the number in each."""
    prefix = folder / f"{split}.{SOURCE}-{TARGET}.{side}"
    lines = data_utils.load_indexed_dataset(str(prefix), dictionary, "mmap")
    if lines is None:
        raise StyleEQError(
            f"{prefix}.bin is missing; run fairseq-preprocess -s {SOURCE} -t {TARGET} on this split"
        )
    tokens = np.fromfile(f"{prefix}.bin", lines._index.dtype)
    if tokens.max(initial=0) >= len(dictionary):
        raise StyleEQError(
            f"{prefix}.bin does not match the dictionary beside it; run fairseq-preprocess again"
        )
    return tokens[tokens != EOS], lines.sizes - 1


class SentenceDataset(FairseqDataset):
    """An item is its index; a batch is cut from the flat arrays at once."""

    def __init__(
        self, split: str, sentences: Sentences, *, rows: Ints, slots: SlotTable | None, name_kind: int
    ) -> None:
        """Only `rows` are served, and `slots` is given when wordings are learned."""
        self.split = split
        self.sentences = sentences
        self.rows = rows
        self.slots = slots
        self.name_kind = name_kind
        self.sizes = sentences.lengths + 1

    def __len__(self) -> int:
        return len(self.sentences)

    def __getitem__(self, index: int) -> int:
        return index

    def num_tokens(self, index: int) -> int:
        return int(self.sizes[index])

    def num_tokens_vec(self, indices: Ints) -> Ints:
        return self.sizes[indices]

    def size(self, index: int) -> int:
        return self.num_tokens(index)

    def ordered_indices(self) -> Ints:
        """Shuffled, then by length, so that a batch has little padding on either side."""
        rows = np.random.permutation(self.rows)
        if self.slots is not None:
            return rows[np.lexsort((self.sizes[rows], self.slots.sentences.lengths[rows]))]
        content = self.sentences.sum_by_sentence(self.sentences.actions == SHIFT)
        return rows[np.lexsort((self.sizes[rows], content[rows]))]

    def collater(self, samples: list[int]) -> Batch:
        if not samples:
            return {}
        rows = np.array(samples, np.intp)
        sentences = self.sentences.select(rows)
        net_input = sentences.batch()
        if self.slots is not None:
            net_input["whole"] = self.slots.batch(rows, self.name_kind)
        target, target_actions = sentences.targets()
        return {
            "id": torch.from_numpy(rows),
            "split": self.split,
            "nsentences": len(rows),
            "ntokens": int(self.sizes[rows].sum()),
            "net_input": net_input,
            "target": target,
            "target_actions": target_actions,
        }
