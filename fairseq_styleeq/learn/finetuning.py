"""What both kinds of learning do: find the bundle to add to, and run fairseq-train from rebuilt weights."""

import os
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from fairseq_styleeq.engines.bundle import MANIFEST, Bundle
from fairseq_styleeq.engines.catalogue import REQUESTS, Catalogue
from fairseq_styleeq.errors import StyleEQError, StyleEQWarning
from fairseq_styleeq.export.writing import check_destination
from fairseq_styleeq.signals import exiting_on_signals

PathLike = str | os.PathLike[str]


def find_base(
    name: str, *, request: str, out: PathLike, model: PathLike | None, fields: Sequence[str] = ()
) -> Bundle:
    """The bundle that the style `name` joins, such that no other style in `out` is lost.

    That is the bundle in `out`, if there is one; else `model`, or the shipped one that serves `request`. Its
    manifest must have `fields`.
    """
    check_destination(Path(out))
    base = Bundle.open(model) if model else Catalogue().find(None, request=request)[1]
    if Path(out, MANIFEST).exists():
        held = Bundle.open(out)
        own, given = held.manifest["styles"], base.manifest["styles"]
        added = [style["name"] for style in own if style not in given]
        if added == [name] and name in held.manifest.get("learned", {}):
            warnings.warn(f"{out} has {name} already; it is learned afresh", StyleEQWarning, stacklevel=3)
        elif not model or all(style in own for style in given):
            base = held
        else:
            raise StyleEQError(
                f"{out} holds a bundle that was not made from {model}; "
                "leave out --model to add to it, or give --out a new folder"
            )
    if request not in base.manifest["requests"]:
        raise StyleEQError(
            f"the bundle in {base.directory} cannot {REQUESTS[request]}; "
            "styles from texts and styles from pairs each need a bundle of their own"
        )
    if missing := [field for field in fields if field not in base.manifest]:
        raise base.damaged(f"its manifest has no {missing[0]}")
    return base


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder for the user's sentences, which is removed even if the process is told to stop."""
    with exiting_on_signals(), tempfile.TemporaryDirectory() as scratch:
        yield Path(scratch)


def check_request(name: str, base: Bundle, updates: int | None) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", name) or name == "all":
        raise StyleEQError(
            f"{name!r} cannot name a style; use letters, digits, - and _, and start with a letter"
        )
    if any(style["name"] == name for style in base.manifest["styles"]):
        raise StyleEQError(f"{base.directory} already has a style {name}; choose another name")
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
