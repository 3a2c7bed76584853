"""Sentences a second in mode `rewrite`, guards included, against two ways of decoding without the product."""

import os
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import fairseq_styleeq.plugin  # noqa: F401

# isort: split
import ctranslate2
import torch
from fairseq.data.data_utils import collate_tokens
from fairseq.sequence_generator import SequenceGenerator

from fairseq_styleeq import Rewriter
from fairseq_styleeq.batching import batched
from fairseq_styleeq.cli.main import main as styleeq
from fairseq_styleeq.corpora.pretrained import BART
from fairseq_styleeq.export.checkpoints import load_checkpoints

_SENTENCES = Path(__file__).resolve().parents[2] / "pairs/held-out/valid.txt"
_STYLE, _BEAM, _BATCH = "gothic", 4, 16
#: The baselines are slow, so they get one batch in this many, evenly over the lengths.
_EVERY = 2


def measure() -> dict[str, float]:
    sentences = sorted(_SENTENCES.read_text("utf-8").splitlines(), key=len)
    rewriter = Rewriter()
    rewriter.rewrite(sentences[:1], to=_STYLE, mode="rewrite")
    start = time.perf_counter()
    rewriter.rewrite(sentences, to=_STYLE, mode="rewrite")
    ours = len(sentences) / (time.perf_counter() - start)

    batches = [list(batch) for batch in batched(sentences, _BATCH)][::_EVERY]
    count = sum(map(len, batches))
    with tempfile.TemporaryDirectory() as folder:
        bundle = rewriter.catalogue.find(_STYLE, mode="rewrite")[1].directory
        styleeq(["checkpoint", str(bundle), "--out", f"{folder}/stock"])
        stock = count / _stock_seconds(Path(folder, "stock"), batches)
        bare = count / _bare_seconds(Path(folder, "bare"), batches)
    return {
        "rewrite_per_second": round(ours, 1),
        "stock_per_second": round(stock, 2),
        "stock_ratio": round(ours / stock, 1),
        "bare_per_second": round(bare, 1),
        "bare_ratio": round(ours / bare, 1),
    }


@torch.no_grad()
def _stock_seconds(folder: Path, batches: Sequence[Sequence[str]]) -> float:
    """What fairseq-generate runs on the same weights, without its start-up."""
    loaded = load_checkpoints([folder / "checkpoint.pt"], data=folder)
    dictionary = loaded.task.target_dictionary
    generator = SequenceGenerator([loaded.model], dictionary, beam_size=_BEAM)
    start = time.perf_counter()
    for batch in batches:
        rows, lengths = loaded.task.get_interactive_tokens_and_lengths(
            [f"{_STYLE} 2: {each}" for each in batch], str
        )
        net_input = {
            "src_tokens": collate_tokens(rows, dictionary.pad()),
            "src_lengths": torch.tensor(lengths),
        }
        generator.generate([loaded.model], {"net_input": net_input})
    return time.perf_counter() - start


def _bare_seconds(folder: Path, batches: Sequence[Sequence[str]]) -> float:
    """The whole of bart-base in int8 on all cores, held to write as many pieces as it reads."""
    from transformers import AutoTokenizer

    ctranslate2.converters.TransformersConverter(BART).convert(str(folder), quantization="int8")
    translator = ctranslate2.Translator(str(folder), intra_threads=os.cpu_count())
    tokenizer = AutoTokenizer.from_pretrained(BART)
    start = time.perf_counter()
    for batch in batches:
        rows = [tokenizer.tokenize(sentence, add_special_tokens=True) for sentence in batch]
        length = sum(map(len, rows)) // len(rows)
        translator.translate_batch(
            rows, beam_size=_BEAM, min_decoding_length=length, max_decoding_length=length
        )
    return time.perf_counter() - start
