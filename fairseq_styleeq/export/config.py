"""A checkpoint's config as a bundle's manifest records it, with nothing of the machine that trained it."""

import os
from collections.abc import Mapping, Sequence
from pathlib import PureWindowsPath
from typing import Any

_GROUPS = (
    "task",
    "model",
    "criterion",
    "optimizer",
    "lr_scheduler",
    "optimization",
    "dataset",
    "checkpoint",
    "ema",
    "common",
)
#: Options that say where things were, and not how the model was trained.
_LOCAL = {"data", "user_dir", "save_dir", "restore_file", "log_file", "tensorboard_logdir", "plasma_path"}
_LOCAL |= {"wandb_project", "aim_repo", "aim_run_hash", "distributed_init_method"}


def training_config(cfg: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """The groups that shape a model, as fairseq-hydra-train reads them. Of a path, only its last part."""
    groups = {group: cfg[group] for group in _GROUPS if isinstance(cfg.get(group), Mapping)}
    ranks = (cfg.get("distributed_training") or {}).get("distributed_world_size", 1)
    return {
        group: {key: _without_folders(value) for key, value in options.items() if key not in _LOCAL}
        for group, options in groups.items()
    } | {"distributed_training": {"distributed_world_size": ranks}}


def is_path(value: object) -> bool:
    """Whether a config's value could lead to a file."""
    if isinstance(value, str):
        return "/" in value or "\\" in value or any(map(os.path.isfile, value.split(",")))
    return isinstance(value, Sequence) and any(map(is_path, value))


def _without_folders(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(_without_folders, value)]
    if isinstance(value, str) and is_path(value):  # a Windows path is split at either kind of slash
        return ",".join(PureWindowsPath(path).name for path in value.split(","))
    return value
