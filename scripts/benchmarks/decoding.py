"""Sentences a second from the shipped bundles, against stock fairseq on the papers' models."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from scripts.benchmarks.stock import Work, as_stock_model, dictionary_of, stock_seconds

# isort: split
import numpy as np
import torch

from fairseq_styleeq import Rewriter
from fairseq_styleeq.controls.wordlists import LISTED, WORD_CONTROLS
from fairseq_styleeq.corpora.rows import Row, read_rows
from fairseq_styleeq.engines.records import Outline
from fairseq_styleeq.evaluation.bible_sets import PAIRINGS, read_pairs
from fairseq_styleeq.models.bible_lstm import BibleLstm, BibleLstmConfig, Decoder, Encoder
from fairseq_styleeq.models.gru import GRUConfig, GRUModel
from fairseq_styleeq.tasks.styleeq import StyleEQTask
from fairseq_styleeq.tasks.styleeq.config import StyleEQConfig
from fairseq_styleeq.tasks.styleeq.decoder import Wish
from fairseq_styleeq.text.books import read_paragraphs
from fairseq_styleeq.text.tokens import words

_SENTENCES = 3000
_VERSES = 400
#: The baselines are slow, so they get a few batches, spread evenly over the lengths.
_BATCHES, _BATCH = 4, 16
_BIBLE_SUBWORDS = 30_000

Result = TypeVar("Result")


def sample_rows(corpus: Path, split: str, count: int) -> list[Row]:
    rows = list(read_rows(corpus / f"{split}.jsonl"))
    return rows[:: max(len(rows) // count, 1)][:count]


def outline_of(row: Row) -> Outline:
    """A row's content and word-list counts. Quotation marks say which way they face, as for a checkpoint."""
    pairs = zip(row["tokens"], words(row["text"]), strict=True)
    content = [norm if token in "\"'" else token for token, norm in pairs if norm not in LISTED]
    return Outline(
        content, {control.name: row["counts"][control.name] for control in WORD_CONTROLS}, row["style"]
    )


def literary(corpus: Path, novel: Path) -> dict[str, float]:
    rows = sample_rows(corpus, "test", _SENTENCES)
    outlines = list(map(outline_of, rows))
    prose = "\n\n".join(read_paragraphs(novel))
    rewriter = Rewriter()
    rewriter.compose(outlines[:1])
    rewriter.transfer(rows[0]["text"], to="scifi", mode="faithful", warn=False)
    free = len(rows) / _timed(lambda: rewriter.compose(outlines, warn=False))[0]
    seconds, transfer = _timed(lambda: rewriter.transfer(prose, to="scifi", mode="faithful", warn=False))
    faithful = len(transfer.sentences) / seconds

    task = StyleEQTask.setup_task(StyleEQConfig(data=str(corpus / "bin"), seed=1))
    model = GRUModel(GRUConfig(), len(task.vocabulary.words))
    dictionary = dictionary_of(len(task.vocabulary.words))
    sentences = task.from_rows(rows)
    batches = [sentences.select(batch) for batch in _spread(sentences.lengths)]
    work = [(batch.batch(), round(batch.lengths.mean())) for batch in batches]
    stock_time = stock_seconds(as_stock_model(model, dictionary), dictionary, work, beam=8)
    stock = _BATCHES * _BATCH / stock_time

    own_time = own_tokens = 0.0
    for batch, (_, length) in zip(batches, work, strict=True):
        decoder = task.decoder([model], beam=8, max_len_b=length)
        seconds, outputs = _timed(lambda: decoder.decode(batch, [Wish()] * len(batch)))  # noqa: B023
        own_time += seconds
        own_tokens += sum(len(each[0].norms) for each in outputs)
    stock_tokens = _BATCH * sum(length for _, length in work)
    return {
        "stock_gru_per_second": round(stock, 2),
        "free_per_second": round(free),
        "free_ratio": round(free / stock, 1),
        "faithful_per_second": round(faithful),
        "faithful_ratio": round(faithful / stock, 1),
        "our_generator_time_per_token_ratio": round(own_time / own_tokens / (stock_time / stock_tokens), 2),
    }


def bible(data: Path) -> dict[str, float]:
    sources, _ = read_pairs(data, PAIRINGS["bbe-asv"], "test")
    sources = sources[:_VERSES]
    rewriter = Rewriter()
    rewriter.transfer(sources[0], to="asv", mode="free", warn=False)
    seconds, transfer = _timed(
        lambda: rewriter.transfer("\n".join(sources), to="asv", mode="free", lines=True, warn=False)
    )

    dictionary = dictionary_of(_BIBLE_SUBWORDS)
    model = BibleLstm(Encoder(BibleLstmConfig(), dictionary), Decoder(BibleLstmConfig(), dictionary))
    lengths_in, lengths_out = (
        np.array([len(words(line)) for line in side]) for side in (sources, transfer.text.split("\n"))
    )
    work: list[Work] = []
    for batch in _spread(lengths_in):
        tokens = torch.randint(4, len(dictionary), (_BATCH, round(lengths_in[batch].mean()) + 2))
        net_input = {"src_tokens": tokens, "src_lengths": torch.full((_BATCH,), tokens.size(1))}
        work.append((net_input, round(lengths_out[batch].mean())))
    stock = _BATCHES * _BATCH / stock_seconds(model, dictionary, work, beam=10)
    ours = len(sources) / seconds
    return {
        "stock_lstm_per_second": round(stock, 2),
        "bundle_per_second": round(ours),
        "ratio": round(ours / stock, 1),
    }


def _spread(lengths: np.ndarray) -> list[np.ndarray]:
    """A batch from the middle of each quantile of length."""
    parts = np.array_split(np.argsort(lengths, kind="stable"), _BATCHES)
    return [part[(len(part) - _BATCH) // 2 :][:_BATCH] for part in parts]


def _timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result
