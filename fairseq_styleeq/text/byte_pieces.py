"""BART's subwords. They are made of bytes, so any text in any script can be written in them."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, decoders, models, pre_tokenizers

#: fairseq and BART both give these the first four ids.
SPECIALS = BEGIN, PAD, END, UNKNOWN = ("<s>", "<pad>", "</s>", "<unk>")
PIECES_FILE = "pieces.json"


class BytePieces:
    """`pieces` are in the order of their ids, and `merges` in the order in which they apply."""

    def __init__(self, pieces: Sequence[str], merges: Iterable[Sequence[str]]) -> None:
        self.pieces = list(pieces)
        self.merges = [(left, right) for left, right in merges]
        ids = {piece: index for index, piece in enumerate(self.pieces)}
        self._tokenizer = Tokenizer(models.BPE(ids, self.merges))
        self._tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
        self._decoder = decoders.ByteLevel()

    @classmethod
    def of_pretrained(cls, folder: Path) -> BytePieces:
        """Those of a model in Hugging Face's layout."""
        ids, merges = models.BPE.read_file(str(folder / "vocab.json"), str(folder / "merges.txt"))
        return cls(sorted(ids, key=ids.__getitem__), merges)

    @classmethod
    def read(cls, folder: Path) -> BytePieces:
        """Those of a prepared data set or a bundle."""
        return cls(**json.loads((folder / PIECES_FILE).read_bytes()))

    def to_json(self) -> dict[str, Any]:
        return {"pieces": self.pieces, "merges": self.merges}

    def encode(self, text: str) -> list[str]:
        return self._tokenizer.encode(text).tokens

    def decode(self, pieces: Sequence[str]) -> str:
        return self._decoder.decode(list(pieces)).strip()

    def pruned(self, size: int, texts: Iterable[str]) -> BytePieces:
        """About `size` pieces: every byte, those that `texts` repeat, and then the earliest.

        BART lists its pieces by how common they were in its own training. A piece brings along those that it
        is merged from.
        """
        parts = {left + right: (left, right) for left, right in self.merges}
        kept = {*SPECIALS, *pre_tokenizers.ByteLevel.alphabet()}

        def keep(piece: str) -> None:
            if piece not in kept:
                kept.add(piece)
                for part in parts[piece]:
                    keep(part)

        uses = Counter(piece for text in texts for piece in self.encode(text))
        for piece in [*(piece for piece, count in uses.most_common() if count > 1), *self.pieces]:
            if len(kept) < size and piece in parts:
                keep(piece)
        return BytePieces(
            [piece for piece in self.pieces if piece in kept],
            [merge for merge in self.merges if "".join(merge) in kept],
        )
