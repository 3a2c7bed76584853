"""What int8 costs, whether a bundle writes what its checkpoint does, and how fast `styleeq_slot` trains."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

from scripts.benchmarks.decoding import outline_of, sample_rows

# isort: split
import torch
from fairseq.criterions.cross_entropy import CrossEntropyCriterion
from sacrebleu.metrics import BLEU

from fairseq_styleeq.engines.slot.engine import SlotEngine
from fairseq_styleeq.export.pipeline import export_checkpoints
from fairseq_styleeq.models.muon import FairseqMuon, MuonConfig
from fairseq_styleeq.models.slot import SlotConfig, SlotModel
from fairseq_styleeq.tasks.decoding import CheckpointDecoder
from fairseq_styleeq.tasks.styleeq import StyleEQTask
from fairseq_styleeq.tasks.styleeq.config import StyleEQConfig
from fairseq_styleeq.text.tokens import words

_SENTENCES = 2000
_STEPS, _BATCH_TOKENS = 12, 7000
#: A bundle writes prose, so it fits the article to the next word, and directs quotation marks by their
#: spacing.
_SAME_IN_PROSE = {"an": "a", "“": '"', "”": '"', "‘": "'", "’": "'"}


def int8(corpus: Path, checkpoint: Path) -> dict[str, float]:
    """Reconstruction from word-list counts."""
    rows = sample_rows(corpus, "test", _SENTENCES)
    outlines = list(map(outline_of, rows))
    references = [[" ".join(words(row["text"])) for row in rows]]
    outputs, figures = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        for name in ("float", "int8"):
            bundle = export_checkpoints(
                [checkpoint], Path(folder, name), data=corpus / "bin", quantize=name == "int8"
            )
            outputs[name] = [words(rewrite.output) for rewrite in SlotEngine(bundle).compose(outlines)]
            score = BLEU(tokenize="none", force=True).corpus_score(
                list(map(" ".join, outputs[name])), references
            )
            figures[f"{name}_bleu"] = round(score.score, 2)
    for row, outline in zip(rows, outlines, strict=True):
        row["counts"] = dict(outline.counts)
    decoded = CheckpointDecoder(checkpoint, corpus / "bin").reconstruct(rows)
    same = [
        _plain(ranked[0]) == _plain(output) for ranked, output in zip(decoded, outputs["float"], strict=True)
    ]
    return {
        "sentences": len(rows),
        **figures,
        "float_same_as_checkpoint_percent": round(100 * sum(same) / len(same), 2),
    }


def _plain(norms: list[str]) -> list[str]:
    return [_SAME_IN_PROSE.get(norm, norm) for norm in norms]


def training(corpus: Path) -> dict[str, float]:
    """Steps of the gap filler, as scripts/train-literary takes them."""
    config = StyleEQConfig(data=str(corpus / "bin"), objectives="gaps", train_subset="valid")
    task = StyleEQTask.setup_task(replace(config, autocast=torch.cpu._is_avx512_bf16_supported()))
    model = SlotModel.build_model(SlotConfig(), task)
    task.load_dataset("valid")
    dataset = task.dataset("valid")
    batches = dataset.batch_by_size(dataset.ordered_indices(), max_tokens=_BATCH_TOKENS)
    optimizer = FairseqMuon(MuonConfig(lr=[0.004]), list(model.filler.parameters()))
    criterion = CrossEntropyCriterion(task, sentence_avg=False)
    loading, tokens, start = 0.0, 0, time.perf_counter()
    for batch in batches[:: max(len(batches) // _STEPS, 1)]:
        before = time.perf_counter()
        sample = dataset.collater([dataset[index] for index in batch])
        loading += time.perf_counter() - before
        optimizer.zero_grad()
        task.train_step(sample, model, criterion, optimizer, 0)
        optimizer.step()
        tokens += sample["ntokens"]
    seconds = time.perf_counter() - start
    return {
        "tokens_per_second": round(tokens / seconds),
        "loading_percent": round(100 * loading / seconds, 1),
    }
