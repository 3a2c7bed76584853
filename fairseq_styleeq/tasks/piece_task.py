"""What `style_translation` and `style_rewriting` share: one dictionary of pieces, which spell plain text."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.tasks.base import PluginTask, fingerprint

FORMAT_VERSION = 1


class PieceTask(PluginTask):
    #: How many symbols at the end of the dictionary are the tags of styles.
    tags = 0

    def split(self, text: str) -> list[str]:
        """The pieces of `text`."""
        raise NotImplementedError

    def join(self, pieces: Sequence[str]) -> str:
        """The text that `pieces` spell."""
        raise NotImplementedError

    def build_bpe(self, args: Any) -> "_Text":
        return _Text(self)

    def state_dict(self) -> dict[str, Any]:
        """What a checkpoint records of its data."""
        return {"version": FORMAT_VERSION, "dictionary": fingerprint(self.dictionary.symbols)}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        if state_dict.get("version", FORMAT_VERSION) != FORMAT_VERSION:
            raise StyleEQError("the checkpoint is of a newer format; upgrade fairseq-styleeq")
        symbols = self.dictionary.symbols
        new_tags = range(self.tags + 1) if self.is_finetuning else [0]
        fitting = [fingerprint(symbols[: len(symbols) - count]) for count in new_tags]
        if state_dict and state_dict.get("dictionary") not in fitting:
            raise StyleEQError(
                f"the checkpoint was trained with another dictionary than the one in {self.cfg.data}; "
                "give the folder that it was trained on, or prepare one with --vocabulary-from its bundle"
            )


class _Text(NamedTuple):
    """Takes the place of ``--bpe``, so that the stock commands read constraints and print `D-` as text."""

    task: PieceTask

    def encode(self, text: str) -> str:
        return " ".join(self.task.split(text))

    def decode(self, pieces: str) -> str:
        return self.task.join(pieces.split())
