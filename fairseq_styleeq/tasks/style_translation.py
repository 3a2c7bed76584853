"""The task ``style_translation``: rewrite a text in the style that its tag names (Carlson et al. 2018)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq.data import Dictionary, LanguagePairDataset, data_utils
from fairseq.tasks import register_task
from omegaconf import II, MISSING

from fairseq_styleeq.controls.wordlists import describe_controls
from fairseq_styleeq.corpora import parallel
from fairseq_styleeq.corpora.directions import parse_directions
from fairseq_styleeq.corpora.pieces import TOKENIZERS
from fairseq_styleeq.errors import StyleEQError, unknown_name
from fairseq_styleeq.models.copy import CopyModel
from fairseq_styleeq.models.copy_stepper import stepper
from fairseq_styleeq.models.options import option
from fairseq_styleeq.search.vocabulary import PieceVocabulary, style_tag
from fairseq_styleeq.tasks.base import TaskConfig
from fairseq_styleeq.tasks.pair_dataset import (
    Noise,
    PairDataset,
    Pairs,
    all_pairs,
    choose_pairs,
    make_pairs,
    sample_pairs,
)
from fairseq_styleeq.tasks.pair_noise import PairNoise
from fairseq_styleeq.tasks.piece_task import PieceTask
from fairseq_styleeq.text.subwords import join_pieces

_ALL_DIRECTIONS = "all:all"


@dataclass
class StyleTranslationConfig(TaskConfig):
    data: str = option(MISSING, "the bin folder of `styleeq prepare --aligned` or preprocess/bible.py")
    directions: str = option(_ALL_DIRECTIONS, "the pairs to use, as SOURCE:TARGET[=WEIGHT],...")
    epoch_pairs: int = option(0, "draw this many pairs an epoch, by weight; 0 takes each pair once")
    valid_pairs: int = option(0, "validate on this many pairs, drawn by weight; 0 takes all")
    max_pieces: int = option(100, "cut training texts to this many pieces")
    swap_share: float = option(0.0, "share of training pairs in which rare words are swapped on both sides")
    cut_share: float = option(
        0.0, "share of training pairs that are cut down to one sentence, where they can be"
    )
    target_style: str = option("", "fairseq-interactive: the style for lines that do not start with a tag")
    num_shards: int = II("dataset.num_shards")
    shard_id: int = II("dataset.shard_id")
    seed: int = II("common.seed")
    train_subset: str = II("dataset.train_subset")


@register_task("style_translation", dataclass=StyleTranslationConfig)
class StyleTranslationTask(PieceTask):
    """Tagged sources and their targets, over one dictionary."""

    cfg: StyleTranslationConfig

    def __init__(
        self, cfg: StyleTranslationConfig, dictionary: Dictionary, info: parallel.CorpusInfo
    ) -> None:
        super().__init__(cfg)
        self.dictionary = dictionary
        self.info = info
        self.tags = len(info.styles)
        self.vocabulary = PieceVocabulary(dictionary.symbols[: -len(info.styles)], info.merges)
        if dictionary.symbols[len(self.vocabulary) :] != [style_tag(name) for name in info.names]:
            raise StyleEQError(
                f"the dictionary in {cfg.data} does not match its corpus.json; prepare it again"
            )
        if info.controls != describe_controls():
            raise StyleEQError(f"{cfg.data} was prepared with other controls; prepare it again")
        if cfg.target_style:
            self._tag(cfg.target_style)

    @classmethod
    def setup_task(cls, cfg: StyleTranslationConfig, **kwargs: Any) -> "StyleTranslationTask":
        info = parallel.CorpusInfo.read(Path(cfg.data))
        name = "dict.txt" if info.layout == "rows" else "dict.src.txt"
        return cls(cfg, Dictionary.load(str(Path(cfg.data) / name)), info)

    def split(self, text: str) -> list[str]:
        return self.vocabulary.subwords.encode(text, TOKENIZERS[self.info.tokenizer])

    def join(self, pieces: Sequence[str]) -> str:
        return join_pieces(pieces)

    def has_sharded_data(self, split: str) -> bool:
        """Whether fairseq must load the training set anew each epoch."""
        return self.cfg.epoch_pairs > 0

    def load_dataset(self, split: str, combine: bool = False, epoch: int = 1, **kwargs: Any) -> None:
        training = split == self.cfg.train_subset
        size = self.cfg.epoch_pairs if training else self.cfg.valid_pairs
        seed = [self.cfg.seed, epoch if training else 0]
        if self.info.layout == "rows":
            sources = targets = self._lines(split)
            pairs = self._pair_rows(split, size, seed)
        else:
            sources, targets = self._lines(f"{split}.src-tgt.src"), self._lines(f"{split}.src-tgt.tgt")
            pairs = self._stored_pairs(split, sources, size, seed)
        if not len(pairs):
            raise StyleEQError(f"{split} has no pair in {self.cfg.directions}; give other --directions")
        if not 0 <= self.cfg.shard_id < self.cfg.num_shards:
            raise StyleEQError(f"there is no shard {self.cfg.shard_id}; give 0 to {self.cfg.num_shards - 1}")
        changes = PairNoise(self.vocabulary, self.info.swap_words)
        noise = Noise(changes=changes, swap_share=self.cfg.swap_share, cut_share=self.cfg.cut_share)
        self.datasets[split] = PairDataset(
            sources,
            targets,
            pairs,
            first_tag=len(self.vocabulary),
            max_pieces=self.cfg.max_pieces
            if training
            else int(max(sources.sizes.max(), targets.sizes.max())),
            noise=noise if training else None,
            seed=self.cfg.seed,
            # fairseq-generate itself ignores these.
            shard=slice(self.cfg.shard_id, None, self.cfg.num_shards),
        )

    def _lines(self, name: str) -> Any:
        lines = data_utils.load_indexed_dataset(str(Path(self.cfg.data) / name), self.dictionary)
        if lines is None:
            raise StyleEQError(f"{self.cfg.data} has no {name}.bin; choose a split that was prepared")
        return lines

    def _weights(self) -> dict[tuple[int, int], float]:
        names = self.info.names
        return {
            (names.index(source), names.index(target)): weight
            for (source, target), weight in parse_directions(self.cfg.directions, names).items()
        }

    def _pair_rows(self, split: str, size: int, seed: Sequence[int]) -> Pairs:
        table, weights = np.load(Path(self.cfg.data) / f"{split}.rows.npy"), self._weights()
        return sample_pairs(table, weights, size, seed) if size else all_pairs(table, list(weights))

    def _stored_pairs(self, split: str, sources: Any, size: int, seed: Sequence[int]) -> Pairs:
        lines = np.arange(len(sources))
        styles = np.array([int(sources[line][0]) for line in lines]) - len(self.vocabulary)
        takes_all = self.cfg.directions == _ALL_DIRECTIONS
        if (path := Path(self.cfg.data) / f"{split}.sources.npy").exists():
            pairs = make_pairs(lines, lines, np.load(path), styles)
        elif takes_all:
            pairs = make_pairs(lines, lines, parallel.MISSING, styles)
        else:
            raise StyleEQError(
                f"{self.cfg.data} does not record the styles of its sources; "
                "prepare it again, or leave out --directions"
            )
        stored = pairs[["source_style", "target_style"]].tolist()
        return choose_pairs(pairs, dict.fromkeys(stored, 1.0) if takes_all else self._weights(), size, seed)

    def build_generator(self, models: Sequence[Any], args: Any, **options: Any) -> Any:
        """fairseq's own search, without the guards and the counts of `styleeq transfer`."""
        if not args.score_reference:
            models = [
                stepper(each, self.dictionary) if isinstance(each, CopyModel) else each for each in models
            ]
        elif any(isinstance(each, CopyModel) for each in models):
            raise StyleEQError("styleeq_copy does not support --score-reference; use fairseq-validate")
        return super().build_generator(models, args, **options)

    def encode_line(self, line: str) -> list[int]:
        """A line is plain text, behind a tag such as ``<KJV>`` unless ``--target-style`` is given."""
        tagged = re.match(r"<([\w-]+)>", line)
        if not (tagged or self.cfg.target_style):
            raise StyleEQError("it names no style; start it with a tag such as <KJV>, or give --target-style")
        tag = self._tag(tagged[1] if tagged else self.cfg.target_style)
        pieces = self.split(line[tagged.end() :] if tagged else line)
        return [tag, *self.vocabulary.lookup(pieces)] if pieces else []

    def _tag(self, style: str) -> int:
        if style.lower() not in self.info.names:
            raise unknown_name("style", style, self.info.names)
        return len(self.vocabulary) + self.info.names.index(style.lower())

    def build_dataset_for_inference(
        self, src_tokens: list[torch.Tensor], src_lengths: list[int], **options: Any
    ) -> LanguagePairDataset:
        return LanguagePairDataset(src_tokens, src_lengths, self.dictionary, left_pad_source=False, **options)
