"""The rewriter's network on CTranslate2: prompts in, sentences out."""

import io
import json
import os
from collections.abc import Sequence
from typing import NamedTuple

import ctranslate2

from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.rewriter.adapter import Adapter, add_adapter
from fairseq_styleeq.engines.rewriter.layout import MODEL_FILE
from fairseq_styleeq.engines.rewriter.prompt import Prompt
from fairseq_styleeq.text.byte_pieces import BEGIN, END, PIECES_FILE, UNKNOWN, BytePieces

_CONFIG = {
    "bos_token": BEGIN,
    "eos_token": END,
    "unk_token": UNKNOWN,
    "decoder_start_token": END,
    "add_source_bos": False,
    "add_source_eos": True,
}
#: Each core decodes batches of its own. Beyond this many, a document's batch has no work for them.
_MOST_THREADS = 8
_BATCH_PIECES = 800
#: An output that runs to this many times its prompt is looping.
_MOST_GROWTH = 2


class Decoded(NamedTuple):
    """`surprise` is the output's negative log-probability, in nats."""

    text: str
    surprise: float


class Network:
    """Runs on a CUDA GPU where there is one. Thread-safe."""

    def __init__(self, bundle: Bundle, adapter: Adapter | None = None) -> None:
        with bundle.reading_fields():
            self.pieces = BytePieces(**bundle.json(PIECES_FILE))
            self._positions = bundle.manifest["sizes"]["positions"]
        model = io.BytesIO(bundle.read(MODEL_FILE))
        if adapter:
            add_adapter(model, adapter, bundle.manifest["sizes"])
        files = {
            MODEL_FILE: model,
            "config.json": json.dumps(_CONFIG).encode(),
            "shared_vocabulary.json": json.dumps(self.pieces.pieces).encode(),
        }
        threads = min(os.cpu_count() or 1, _MOST_THREADS)
        try:
            self._translator = ctranslate2.Translator(
                "rewriter", device="auto", inter_threads=threads, intra_threads=1, files=files
            )
        except (RuntimeError, ValueError) as error:
            raise bundle.damaged(f"CTranslate2 cannot load {MODEL_FILE} ({error})") from error

    def decode(self, prompts: Sequence[Prompt], *, beam: int = 1) -> list[list[Decoded]]:
        """The `beam` best outputs for each prompt; none for one that is longer than the model can write."""
        encoded = {at: prompt.encode(self.pieces) for at, prompt in enumerate(prompts)}
        rows = {at: row for at, row in encoded.items() if _MOST_GROWTH * len(row) <= self._positions}
        results = self._translator.translate_batch(
            list(rows.values()),
            beam_size=beam,
            num_hypotheses=beam,
            max_batch_size=_BATCH_PIECES // beam,
            batch_type="tokens",
            max_decoding_length=_MOST_GROWTH * max(map(len, rows.values()), default=1),
            return_scores=True,
        )
        found = {
            at: [
                Decoded(self.pieces.decode(pieces), -mean * len(pieces))
                for pieces, mean in zip(result.hypotheses, result.scores, strict=True)
            ]
            for at, result in zip(rows, results, strict=True)
        }
        return [found.get(at, []) for at in encoded]
