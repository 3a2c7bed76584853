"""The task ``style_rewriting``: a pretrained model reads a prompt, and writes the whole sentence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fairseq.data import Dictionary
from fairseq.tasks import register_task
from fairseq.tasks.translation import TranslationConfig, TranslationTask

from fairseq_styleeq.corpora.rewriting import SOURCE, TARGET, RewritingCorpus
from fairseq_styleeq.engines.rewriter.prompt import LEVELS, SAME_STYLE, USUAL_LEVEL, Prompt, typed_plainly
from fairseq_styleeq.errors import StyleEQError, unknown_name
from fairseq_styleeq.models.options import option
from fairseq_styleeq.tasks.base import TaskConfig
from fairseq_styleeq.tasks.piece_task import PieceTask
from fairseq_styleeq.text.byte_pieces import BytePieces

_PROMPT = re.compile(r"([\w-]+) (\d)((?: \w+ [+-]\d{1,4})*): (.*)")


@dataclass
class StyleRewritingConfig(TranslationConfig, TaskConfig):
    source_lang: str = option(SOURCE, "the suffix of the prompts' files")
    target_lang: str = option(TARGET, "the suffix of the targets' files")
    left_pad_source: bool = option(False, "pad the prompts on the left")
    target_style: str = option("", "fairseq-interactive: the style for lines that are bare sentences")
    level: int = option(USUAL_LEVEL, f"fairseq-interactive: how much to change such lines, 0 to {LEVELS[-1]}")


@register_task("style_rewriting", dataclass=StyleRewritingConfig)
class StyleRewritingTask(PieceTask, TranslationTask):
    """fairseq's translation, from prompts to sentences, in the pieces that lie in the data set."""

    cfg: StyleRewritingConfig

    def __init__(self, cfg: StyleRewritingConfig, dictionary: Dictionary, corpus: RewritingCorpus) -> None:
        super().__init__(cfg, dictionary, dictionary)
        self.dictionary = dictionary
        self.corpus = corpus
        self.pieces = BytePieces.read(Path(cfg.data))
        self._longest = cfg.max_source_positions
        self._check(Prompt(cfg.target_style or SAME_STYLE, cfg.level, {}, ""))

    @classmethod
    def setup_task(cls, cfg: StyleRewritingConfig, **kwargs: Any) -> "StyleRewritingTask":
        corpus = RewritingCorpus.read(Path(cfg.data))
        return cls(cfg, Dictionary.load(str(Path(cfg.data) / "dict.txt")), corpus)

    def split(self, text: str) -> list[str]:
        return self.pieces.encode(typed_plainly(text))

    def join(self, pieces: Sequence[str]) -> str:
        return self.pieces.decode(pieces)

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        model = super().build_model(cfg, from_checkpoint)
        self._longest = min(self._longest, model.max_positions()[0])
        return model

    def encode_line(self, line: str) -> list[int]:
        """A line is a prompt, such as ``gothic 2: He left.``, or with ``--target-style`` a sentence."""
        if self.cfg.target_style:
            prompt = Prompt(self.cfg.target_style, self.cfg.level, {}, typed_plainly(line))
        elif parts := _PROMPT.fullmatch(line):
            tags = parts[3].split()
            changes = dict(zip(tags[::2], map(int, tags[1::2]), strict=True))
            prompt = Prompt(parts[1], int(parts[2]), changes, typed_plainly(parts[4]))
        else:
            raise StyleEQError("it names no style; start it like 'gothic 2: ', or give --target-style")
        pieces = self._check(prompt).encode(self.pieces)
        if len(pieces) >= self._longest:
            raise StyleEQError(f"the model reads fewer than {self._longest} pieces; give a sentence a line")
        return [self.dictionary.index(piece) for piece in pieces]

    def _check(self, prompt: Prompt) -> Prompt:
        """`prompt`, with its style as the model spells it."""
        if prompt.style.lower() not in (*self.corpus.names, SAME_STYLE):
            raise unknown_name("style", prompt.style, self.corpus.names)
        if prompt.level not in LEVELS:
            raise StyleEQError(f"there is no level {prompt.level}; give 0 to {LEVELS[-1]}")
        return prompt._replace(style=prompt.style.lower())
