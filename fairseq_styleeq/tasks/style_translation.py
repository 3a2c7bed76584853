"""The task ``style_translation``: rewrite a text in the style that its tag names (Carlson et al. 2018)."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq.data import Dictionary, LanguagePairDataset, data_utils
from fairseq.dataclass import FairseqDataclass
from fairseq.tasks import FairseqTask, register_task
from omegaconf import II, MISSING

from fairseq_styleeq.controls.wordlists import describe_controls
from fairseq_styleeq.corpora import parallel
from fairseq_styleeq.corpora.directions import parse_directions
from fairseq_styleeq.corpora.pieces import TOKENIZERS
from fairseq_styleeq.errors import StyleEQError, unknown_name
from fairseq_styleeq.models.copy import CopyModel
from fairseq_styleeq.models.copy_stepper import stepper
from fairseq_styleeq.models.options import option
from fairseq_styleeq.search.vocabulary import END, PieceVocabulary, style_tag
from fairseq_styleeq.tasks.pair_dataset import Noise, PairDataset, Pairs, all_pairs, make_pairs, sample_pairs
from fairseq_styleeq.tasks.pair_noise import PairNoise
from fairseq_styleeq.text.subwords import join_pieces

FORMAT_VERSION = 1


@dataclass
class StyleTranslationConfig(FairseqDataclass):
    data: str = option(MISSING, "the bin folder that preprocess/bible.py wrote")
    directions: str = option("all:all", "rows layout: the pairs to use, as SOURCE:TARGET[=WEIGHT],...")
    epoch_pairs: int = option(
        0, "rows layout: draw this many pairs an epoch, by weight; 0 takes each pair once"
    )
    valid_pairs: int = option(0, "rows layout: validate on this many pairs, drawn by weight; 0 takes all")
    max_pieces: int = option(100, "cut training texts to this many pieces")
    swap_share: float = option(0.0, "share of training pairs in which rare words are swapped on both sides")
    cut_share: float = option(
        0.0, "share of training pairs that are cut down to one sentence, where they can be"
    )
    autocast: bool = option(False, "compute training steps in bfloat16; fast on CPUs with avx512_bf16")
    target_style: str = option("", "fairseq-interactive: the style for lines that do not start with a tag")
    num_shards: int = II("dataset.num_shards")
    shard_id: int = II("dataset.shard_id")
    seed: int = II("common.seed")
    train_subset: str = II("dataset.train_subset")


class _PlainText:
    """Takes the place of ``--bpe``, so that the stock commands print text on their ``D-`` lines."""

    def encode(self, text: str) -> str:
        return text

    def decode(self, pieces: str) -> str:
        return join_pieces(pieces.split())


@register_task("style_translation", dataclass=StyleTranslationConfig)
class StyleTranslationTask(FairseqTask):
    """Tagged sources and their targets, over one dictionary."""

    cfg: StyleTranslationConfig

    def __init__(
        self, cfg: StyleTranslationConfig, dictionary: Dictionary, info: parallel.CorpusInfo
    ) -> None:
        super().__init__(cfg)
        self.dictionary = dictionary
        self.info = info
        #: Whether the model comes from a checkpoint, rather than being built to be trained.
        self.is_restoring = False
        self.vocabulary = PieceVocabulary(dictionary.symbols[: -len(info.styles)], info.merges)
        if dictionary.symbols[len(self.vocabulary) :] != [style_tag(name) for name in info.names]:
            raise StyleEQError(
                f"the dictionary in {cfg.data} does not match its corpus.json; prepare it again"
            )
        if info.controls != describe_controls():
            raise StyleEQError(f"{cfg.data} was prepared with other controls; prepare it again")

    def state_dict(self) -> dict[str, Any]:
        """What a checkpoint records of its data."""
        fingerprint = hashlib.sha256("\n".join(self.dictionary.symbols).encode()).hexdigest()
        return {"version": FORMAT_VERSION, "dictionary": fingerprint}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if state_dict.get("version", FORMAT_VERSION) != FORMAT_VERSION:
            raise StyleEQError("the checkpoint is of a newer format; upgrade fairseq-styleeq")
        if state_dict and state_dict.get("dictionary") != self.state_dict()["dictionary"]:
            raise StyleEQError(
                f"the checkpoint was trained with another dictionary than the one in {self.cfg.data}; "
                "give the folder that it was trained on"
            )

    @classmethod
    def setup_task(cls, cfg: StyleTranslationConfig, **kwargs: Any) -> "StyleTranslationTask":
        info = parallel.CorpusInfo.read(Path(cfg.data))
        name = "dict.txt" if info.layout == "rows" else "dict.src.txt"
        return cls(cfg, Dictionary.load(str(Path(cfg.data) / name)), info)

    @property
    def source_dictionary(self) -> Dictionary:
        return self.dictionary

    @property
    def target_dictionary(self) -> Dictionary:
        return self.dictionary

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        self.is_restoring = from_checkpoint
        return super().build_model(cfg, from_checkpoint)

    def has_sharded_data(self, split: str) -> bool:
        """Whether fairseq must load the training set anew each epoch."""
        return self.cfg.epoch_pairs > 0

    def load_dataset(self, split: str, combine: bool = False, epoch: int = 1, **kwargs: Any) -> None:
        training = split == self.cfg.train_subset
        if self.info.layout == "rows":
            sources = targets = self._lines(split)
            pairs = self._pair_rows(split, epoch if training else 0)
        else:
            sources, targets = self._lines(f"{split}.src-tgt.src"), self._lines(f"{split}.src-tgt.tgt")
            lines = np.arange(len(sources))
            tags = np.array([int(sources[line][0]) for line in lines])
            pairs = make_pairs(lines, lines, parallel.MISSING, tags - len(self.vocabulary))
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
            shard=slice(
                self.cfg.shard_id, None, self.cfg.num_shards
            ),  # fairseq-generate itself ignores these
        )

    def _lines(self, name: str) -> Any:
        lines = data_utils.load_indexed_dataset(str(Path(self.cfg.data) / name), self.dictionary)
        if lines is None:
            raise StyleEQError(f"{self.cfg.data} has no {name}.bin; choose a split that was prepared")
        return lines

    def _pair_rows(self, split: str, epoch: int) -> Pairs:
        table = np.load(Path(self.cfg.data) / f"{split}.rows.npy")
        names = self.info.names
        weights = {
            (names.index(source), names.index(target)): weight
            for (source, target), weight in parse_directions(self.cfg.directions, names).items()
        }
        size = self.cfg.epoch_pairs if split == self.cfg.train_subset else self.cfg.valid_pairs
        return (
            sample_pairs(table, weights, size, [self.cfg.seed, epoch])
            if size
            else all_pairs(table, list(weights))
        )

    def build_generator(self, models: Sequence[Any], args: Any, **options: Any) -> Any:
        """fairseq's own search, without the guards and the counts of `styleeq transfer`."""
        if not args.score_reference:
            models = [
                stepper(each, self.dictionary) if isinstance(each, CopyModel) else each for each in models
            ]
        elif any(isinstance(each, CopyModel) for each in models):
            raise StyleEQError("styleeq_copy does not support --score-reference; use fairseq-validate")
        return super().build_generator(models, args, **options)

    def build_bpe(self, args: Any) -> "_PlainText":
        return _PlainText()

    def get_interactive_tokens_and_lengths(
        self, lines: Sequence[str], encode_fn: Callable[[str], str]
    ) -> tuple[list[torch.Tensor], list[int]]:
        """Each line is plain text, behind a tag such as ``<KJV>`` unless ``--target-style`` is given."""
        rows = []
        for line in lines:
            tagged = re.match(r"<([\w-]+)>", line)
            style = (tagged[1] if tagged else self.cfg.target_style).lower()
            if not style:
                raise StyleEQError(
                    "a line names no style; start it with a tag such as <KJV>, or give --target-style"
                )
            if style not in self.info.names:
                raise unknown_name("style", style, self.info.names)
            text = line[tagged.end() :] if tagged else line
            pieces = self.vocabulary.subwords.encode(text, TOKENIZERS[self.info.tokenizer])
            rows.append(
                torch.tensor([self.dictionary.index(style_tag(style)), *self.vocabulary.lookup(pieces), END])
            )
        return rows, [len(row) for row in rows]

    def build_dataset_for_inference(
        self, src_tokens: list[torch.Tensor], src_lengths: list[int], **options: Any
    ) -> LanguagePairDataset:
        return LanguagePairDataset(src_tokens, src_lengths, self.dictionary, left_pad_source=False, **options)

    def train_step(
        self,
        sample: dict[str, Any],
        model: torch.nn.Module,
        criterion: torch.nn.Module,
        optimizer: Any,
        update_num: int,
        ignore_grad: bool = False,
    ) -> tuple[torch.Tensor, int, dict[str, Any]]:
        model.train()
        with torch.autocast(sample["target"].device.type, torch.bfloat16, enabled=self.cfg.autocast):
            loss, sample_size, logs = criterion(model, sample)
        optimizer.backward(loss * 0 if ignore_grad else loss)
        return loss, sample_size, logs
