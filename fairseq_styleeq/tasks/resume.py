"""`python -m fairseq_styleeq.tasks.resume ARGS` is `fairseq-train ARGS`, safe to run again after a kill.

fairseq saves one file of each checkpoint by renaming, then copies it to its other names. A kill among the
copies leaves `checkpoint_last.pt` or `checkpoint_best.pt` cut short or out of date. This finishes the copies,
then hands over to the stock command.
"""

import argparse
import importlib
import logging
import os
import shutil
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, cast

from fairseq_styleeq.files import replacing

logger = logging.getLogger(__name__)

_LAST = "checkpoint_last.pt"
_BEST = "checkpoint_best.pt"


class _Saved(NamedTuple):
    updates: int
    is_best: bool  # no earlier checkpoint had a better validation score
    path: Path


def repair_checkpoints(save_dir: Path) -> None:
    """Make the last and the best checkpoint in `save_dir` what a save that was not interrupted leaves."""
    whole = []
    for path in sorted(save_dir.glob("checkpoint*.pt")):
        if _is_cut(path):
            logger.warning("%s was cut short; it is set aside as %s.cut", path, path.name)
            path.replace(path.with_name(f"{path.name}.cut"))
        else:
            whole.append(_describe(path))
    _restore(save_dir / _LAST, whole)
    _restore(save_dir / _BEST, [saved for saved in whole if saved.is_best])


def _is_cut(path: Path) -> bool:
    """A checkpoint is a zip archive, whose table of contents is written last."""
    try:
        zipfile.ZipFile(path).close()
    except zipfile.BadZipFile:
        return True
    return False


def _describe(path: Path) -> _Saved:
    import torch

    state = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
    score, best = (state["extra_state"].get(key) for key in ("val_loss", "best"))
    return _Saved(state["optimizer_history"][-1]["num_updates"], score is not None and score == best, path)


def _restore(target: Path, candidates: list[_Saved]) -> None:
    newest = max(candidates, key=lambda saved: (saved.updates, saved.path == target), default=None)
    if newest is not None and newest.path != target:
        logger.warning("%s is restored from %s", target, newest.path.name)
        with replacing(target) as draft:
            shutil.copyfile(newest.path, draft)


def _training_command() -> Callable[[], None]:
    """With the plugin registered, for --user-dir skips a package that is already imported."""
    from fairseq_cli.train import cli_main

    importlib.import_module("fairseq_styleeq.plugin")
    return cast(Callable[[], None], cli_main)


def main() -> None:
    train = _training_command()
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--save-dir", type=Path, default=Path("checkpoints"))
    parser.add_argument("--user-dir")
    args, _ = parser.parse_known_args()
    if args.user_dir is None:
        sys.argv += ["--user-dir", str(Path(__file__).resolve().parents[1])]
    # Under torchrun or Slurm the other ranks wait for the first, which sends them the checkpoint.
    if os.environ.get("RANK", os.environ.get("SLURM_PROCID", "0")) == "0":
        repair_checkpoints(args.save_dir)
    train()


if __name__ == "__main__":
    main()
elif __name__ == "__mp_main__":  # a rank that fairseq spawned, which starts afresh and skips `main`
    _training_command()
