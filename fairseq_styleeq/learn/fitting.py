"""Fits an adapter with fairseq-train, which goes on from its last checkpoint if it has one."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fairseq_styleeq.corpora.rewriting import Pair, RewritingCorpus, write_pairs
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.rewriter.adapter import Adapter
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.export.checkpoints import read_checkpoint
from fairseq_styleeq.learn.sitting import Sitting, TrainerKilled
from fairseq_styleeq.text.byte_pieces import PIECES_FILE, BytePieces

_OPTIONS = {
    "task": "style_rewriting",
    "arch": "styleeq_adapter",
    "optimizer": "adam",
    "lr": 0.001,
    "lr_scheduler": "inverse_sqrt",
    "warmup_updates": 10,
    "warmup_init_lr": 0,
    "clip_norm": 1,
    "max_tokens": 500,
    "required_batch_size_multiple": 1,
    "autocast": True,
    "save_interval_updates": 10,
    "keep_interval_updates": 1,
    "no_epoch_checkpoints": True,
    "disable_validation": True,
    "valid_subset": "train",  # fairseq loads one even when it does not validate
    "log_format": "json",
    "log_interval": 1,
    "num_workers": 0,
    "distributed_world_size": 1,
}
_MOST_EPOCHS = 4
#: What starting fairseq and the report take on two cores, and the least that training gets all the same.
_OTHER_SECONDS, _LEAST_SECONDS = 35, 10
_UPDATE = re.compile(r"\| train_inner \| (\{.*\})")


def fit_adapter(
    model: Bundle, pairs: Sequence[Pair], sitting: Sitting, *, updates: int | None, seed: int
) -> tuple[Adapter, int]:
    """The adapter, and its number of updates. Unless that is given, the time or the pairs set it."""
    seconds = max(sitting.seconds_left - _OTHER_SECONDS, _LEAST_SECONDS)
    data, last = sitting.folder / "data", sitting.folder / "checkpoint_last.pt"
    if not last.exists():
        corpus = RewritingCorpus([{"name": pairs[0].style}])
        write_pairs(data, {"train": pairs}, corpus, BytePieces(**model.json(PIECES_FILE)), seed)
    limits = {"max_epoch": _MOST_EPOCHS, "stop_time_hours": seconds / 3600}
    options = _OPTIONS | model.manifest["sizes"] | ({"max_update": updates} if updates else limits)
    options |= {"start_from": model.directory.resolve(), "save_dir": sitting.folder, "seed": seed}
    logs = _train(data / "bin", options)
    next(logs, None)  # The first update's time is mostly that of starting.
    start = time.monotonic()
    for count, log in enumerate(logs, start=1):
        spent = (time.monotonic() - start) / count * int(log["num_updates"])  # in all attempts
        by_limits = max(log["update"] / _MOST_EPOCHS, spent / seconds)
        done = min(int(log["num_updates"]) / updates if updates else by_limits, 1)
        sitting.tell("Training", done, spent * (1 - done) / done)
    state = read_checkpoint(last)
    adapter = {name: weight.numpy().astype(np.float16) for name, weight in state["model"].items()}
    return adapter, state["optimizer_history"][-1]["num_updates"]


def _train(data: Path, options: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """What fairseq-train logs at each update. An option that is True is a bare flag."""
    flags = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]
    command = [sys.executable, "-m", f"{__package__}.trainer", str(data.resolve()), *flags]
    pipe, line = subprocess.PIPE, ""
    # Threads that spin while they wait make training several times slower on a busy machine.
    environment = {"OMP_WAIT_POLICY": "PASSIVE", **os.environ}
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True, env=environment
    ) as trainer:
        try:
            for line in trainer.stdout or ():
                if update := _UPDATE.search(line):
                    yield json.loads(update[1])
            status = trainer.wait()
        finally:
            trainer.kill()
    if status < 0:
        raise TrainerKilled(
            "training was killed, perhaps for want of memory; the same command goes on from there"
        )
    if status:
        raise StyleEQError(f"fairseq-train failed ({line.strip()}); check the installation of fairseq")
