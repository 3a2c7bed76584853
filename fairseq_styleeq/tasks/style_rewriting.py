"""The task ``style_rewriting``: a pretrained model reads a prompt, and writes the whole sentence."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from fairseq.data import Dictionary
from fairseq.tasks import register_task
from fairseq.tasks.translation import TranslationConfig, TranslationTask

from fairseq_styleeq.corpora.rewriting import SOURCE, TARGET, RewritingCorpus
from fairseq_styleeq.engines.rewriter.prompt import LEVELS, SAME_STYLE, Prompt, typed_plainly
from fairseq_styleeq.errors import StyleEQError, unknown_name
from fairseq_styleeq.models.options import option
from fairseq_styleeq.text.byte_pieces import BytePieces

FORMAT_VERSION = 1
_PROMPT = re.compile(r"([\w-]+) (\d)((?: \w+ [+-]\d+)*): (.*)")


@dataclass
class StyleRewritingConfig(TranslationConfig):
    source_lang: str = option(SOURCE, "the suffix of the prompts' files")
    target_lang: str = option(TARGET, "the suffix of the targets' files")
    left_pad_source: bool = option(False, "pad the prompts on the left")
    target_style: str = option("", "fairseq-interactive: the style for lines that are bare sentences")
    level: int = option(2, f"fairseq-interactive: how much to change such lines, from 0 to {LEVELS[-1]}")


class _Text:
    """Takes the place of ``--bpe``, so that the stock commands print text on their ``D-`` lines."""

    def __init__(self, pieces: BytePieces) -> None:
        self._pieces = pieces

    def encode(self, text: str) -> str:
        return text

    def decode(self, pieces: str) -> str:
        return self._pieces.decode(pieces.split())


@register_task("style_rewriting", dataclass=StyleRewritingConfig)
class StyleRewritingTask(TranslationTask):
    """fairseq's translation, from prompts to sentences, in the pieces that lie in the data set."""

    cfg: StyleRewritingConfig

    def __init__(self, cfg: StyleRewritingConfig, dictionary: Dictionary, corpus: RewritingCorpus) -> None:
        super().__init__(cfg, dictionary, dictionary)
        self.corpus = corpus
        self.pieces = BytePieces.read(Path(cfg.data))
        #: Whether the model comes from a checkpoint, rather than being built to be trained.
        self.is_restoring = False

    @classmethod
    def setup_task(cls, cfg: StyleRewritingConfig, **kwargs: Any) -> "StyleRewritingTask":
        corpus = RewritingCorpus.read(Path(cfg.data))
        return cls(cfg, Dictionary.load(str(Path(cfg.data) / "dict.txt")), corpus)

    def state_dict(self) -> dict[str, Any]:
        """What a checkpoint records of its data."""
        fingerprint = hashlib.sha256("\n".join(self.pieces.pieces).encode()).hexdigest()
        return {"version": FORMAT_VERSION, "dictionary": fingerprint}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if state_dict["version"] != FORMAT_VERSION:
            raise StyleEQError("the checkpoint is of a newer format; upgrade fairseq-styleeq")
        if state_dict != self.state_dict():
            raise StyleEQError(
                f"the checkpoint was trained with another dictionary than the one in {self.cfg.data}; "
                "give the folder that it was trained on"
            )

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        self.is_restoring = from_checkpoint
        return super().build_model(cfg, from_checkpoint)

    def build_bpe(self, args: Any) -> _Text:
        return _Text(self.pieces)

    def get_interactive_tokens_and_lengths(
        self, lines: Sequence[str], encode_fn: Callable[[str], str]
    ) -> tuple[list[torch.Tensor], list[int]]:
        """Each line is a prompt, such as ``gothic 2: He left.``, or with ``--target-style`` a sentence."""
        rows = [" ".join(self._prompt(line).encode(self.pieces)) for line in lines]
        tokens = [self.src_dict.encode_line(row, add_if_not_exist=False).long() for row in rows]
        return tokens, [len(row) for row in tokens]

    def _prompt(self, line: str) -> Prompt:
        if self.cfg.target_style:
            prompt = Prompt(self.cfg.target_style, self.cfg.level, {}, typed_plainly(line))
        elif parts := _PROMPT.fullmatch(line):
            tags = parts[3].split()
            changes = dict(zip(tags[::2], map(int, tags[1::2]), strict=True))
            prompt = Prompt(parts[1], int(parts[2]), changes, typed_plainly(parts[4]))
        else:
            raise StyleEQError("a line names no style; start it like 'gothic 2: ', or give --target-style")
        if prompt.style not in (*self.corpus.names, SAME_STYLE):
            raise unknown_name("style", prompt.style, self.corpus.names)
        return prompt
