"""What both kinds of learning do: check the new name, and run fairseq-train from rebuilt weights."""

import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.errors import StyleEQError


def check_request(name: str, base: Bundle, updates: int | None) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", name) or name == "all":
        raise StyleEQError(
            f"{name!r} cannot name a style; use letters, digits, - and _, and start with a letter"
        )
    if any(style["name"] == name for style in base.manifest["styles"]):
        raise StyleEQError(f"the model already has a style {name}; choose another name")
    if updates is not None and updates < 1:
        raise StyleEQError(f"cannot train for {updates} updates; give 1 or more")


def finetune(data: Path, start: Mapping[str, Any], *, updates: int, **options: Any) -> Path:
    """Train on `data`, and return the last checkpoint.

    `start` has a checkpoint's `model`, and perhaps its `task_state`. An option that is True is a bare flag.
    """
    first, save = data.with_name("start.pt"), data.with_name("checkpoints")
    history = {"criterion_name": "", "optimizer_name": "", "lr_scheduler_state": {}, "num_updates": 0}
    torch.save(
        {**start, "optimizer_history": [history], "extra_state": {"train_iterator": {"epoch": 1}}}, first
    )
    options = {
        "user_dir": Path(__file__).resolve().parents[1],
        "finetune_from_model": first,
        "optimizer": "muon",
        "lr_scheduler": "polynomial_decay",
        "total_num_update": updates,
        "warmup_updates": updates // 20,
        "max_update": updates,
        "clip_norm": 1,
        "save_dir": save,
        "save_interval": updates,
        "disable_validation": True,
        "num_workers": 0,
        "distributed_world_size": 1,
        **options,
    }
    flags = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]
    done = subprocess.run(
        [sys.executable, "-m", "fairseq_cli.train", str(data), *flags], capture_output=True, text=True
    )
    if done.returncode:
        reason = done.stderr.strip().rpartition("\n")[2]
        raise StyleEQError(f"fairseq-train failed ({reason}); check the installation of fairseq")
    return save / "checkpoint_last.pt"
