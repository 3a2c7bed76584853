"""Loads and averages checkpoints, without running anything that a checkpoint chooses.

fairseq's own loader builds whichever task and architecture a checkpoint names, and some of the stock ones
`eval` strings from its config. Here both names are checked first.
"""

import argparse
import dataclasses
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import fairseq_styleeq.plugin  # noqa: F401

# isort: split
import numpy as np
import torch
from fairseq import models, tasks
from numpy.typing import NDArray
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from fairseq_styleeq.corpora.bundles import TASKS
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.export.config import is_path

#: The key under which a checkpoint that was made from a bundle says so.
ORIGIN = "bundle"


@dataclasses.dataclass(frozen=True)
class Loaded:
    """A checkpoint's config, its task, and its model in evaluation mode."""

    cfg: DictConfig
    task: Any
    model: Any
    architecture: str
    updates: int
    recorded: Mapping[str, Any]  # the config as it was saved; `cfg` has no path but the data set's
    origin: Mapping[str, Any]  # what `unpacking` kept of a bundle; empty for a checkpoint that was trained

    @property
    def weights(self) -> dict[str, NDArray[Any]]:
        """The model's `state_dict` as arrays, for `Graph`."""
        return {name: np.asarray(tensor.detach()) for name, tensor in self.model.state_dict().items()}


def load_checkpoints(paths: Sequence[Path], *, data: Path | None = None) -> Loaded:
    """The model whose weights are the mean of those in `paths`, with the first one's config.

    `data` is the binarized data set; by default, the folder that the model was trained on or unpacked to.
    """
    state = read_checkpoint(paths[0])
    architecture = _architecture(paths[0], state)
    weights = _average(paths, state)
    recorded = _plain(paths[0], state["cfg"])
    if data is None and not state.get("task_state"):  # else it could have any data set put into its bundle
        raise StyleEQError(f"{paths[0]} has no record of its dictionary; name its data set with --data")
    try:
        cfg = OmegaConf.create(recorded)
        folder = data or (paths[0].parent if ORIGIN in state else Path(str(cfg.task.data)))
        if not folder.is_dir():
            raise StyleEQError(
                f"the data set {folder} of {paths[0]} is not there; say where it is with --data"
            )
        _forget_paths(cfg.task, tasks.TASK_DATACLASS_REGISTRY[TASKS[architecture]])
        _forget_paths(cfg.model, models.MODEL_DATACLASS_REGISTRY[architecture])
        cfg.task.data = str(folder)
        task = tasks.TASK_REGISTRY[TASKS[architecture]].setup_task(_with_defaults(cfg))
        task.load_state_dict(state.get("task_state") or {})
        model = task.build_model(cfg.model, from_checkpoint=True)
        model.load_state_dict(weights, strict=True, model_cfg=cfg.model)
        updates = int(state["optimizer_history"][-1]["num_updates"])
    except StyleEQError:
        raise
    except (OmegaConfBaseException, OSError, RuntimeError, ValueError, LookupError) as error:
        reason = " ".join(str(error).split())[:200]
        raise StyleEQError(
            f"{paths[0]} does not fit its data set or this release ({reason}); "
            "give the data set that it was trained on with --data"
        ) from error
    return Loaded(cfg, task, model.eval(), architecture, updates, recorded, state.get(ORIGIN, {}))


def read_checkpoint(path: Path) -> dict[str, Any]:
    """What `fairseq-train` saved. Only tensors and plain records are unpickled."""
    if not path.is_file():
        raise StyleEQError(f"{path} is not a file; give a checkpoint that fairseq-train wrote")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # torch warns about a foreign pickle before refusing it
            state = torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # whatever the unpickler stumbles on
        raise StyleEQError(
            f"{path} is cut short, is no checkpoint, or holds objects that are not safe to load; "
            "use another checkpoint"
        ) from error
    if not isinstance(state, dict) or not all(isinstance(state.get(key), dict) for key in ("cfg", "model")):
        raise StyleEQError(f"{path} has no config or no model; give a checkpoint that fairseq-train wrote")
    return state


def _architecture(path: Path, state: Mapping[str, Any]) -> str:
    model, task = (_plain(path, state["cfg"].get(group)) for group in ("model", "task"))
    names = [str(group.get("_name")) if isinstance(group, dict) else "none" for group in (model, task)]
    if TASKS.get(names[0]) != names[1]:
        raise StyleEQError(
            f"{path} holds the architecture {names[0]!r} of the task {names[1]!r}, and only "
            f"{', '.join(TASKS)} can be exported; decode it with fairseq-generate"
        )
    return names[0]


def _average(paths: Sequence[Path], first: Mapping[str, Any]) -> dict[str, torch.Tensor]:
    """Floating-point tensors are averaged; others, such as tables of indices, are the first checkpoint's."""

    def layout(state: Mapping[str, Any]) -> dict[str, object]:
        return {name: getattr(tensor, "shape", None) for name, tensor in state["model"].items()}

    if None in layout(first).values():
        raise StyleEQError(f"{paths[0]} has weights that are not tensors; use another checkpoint")
    totals = {name: tensor.double() for name, tensor in first["model"].items() if tensor.is_floating_point()}
    for path in paths[1:]:
        state = read_checkpoint(path)
        if layout(state) != layout(first) or repr(state.get("task_state")) != repr(first.get("task_state")):
            raise StyleEQError(f"{path} and {paths[0]} are different models; average checkpoints of one run")
        totals = {name: total + state["model"][name] for name, total in totals.items()}
    if any(total.isnan().any() for total in totals.values()):
        raise StyleEQError(f"the weights of {paths[0]} are NaN: training diverged; use an earlier checkpoint")
    return {**first["model"], **{name: (total / len(paths)).float() for name, total in totals.items()}}


def _plain(path: Path, value: Any) -> Any:
    """A config as dicts and lists. fairseq saves none with interpolations, which can read the environment."""
    if isinstance(value, argparse.Namespace):
        value = vars(value)
    if isinstance(value, dict):
        return {key: _plain(path, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(path, item) for item in value]
    if isinstance(value, str) and "${" in value:
        raise StyleEQError(
            f"the config of {path} has an interpolation, which is not safe; use another checkpoint"
        )
    return value


def _forget_paths(group: DictConfig, config_class: Any) -> None:
    """Reset the options that name files, such as initial embeddings: the weights hold their effect."""
    defaults = config_class()
    for key in list(group):
        if key != "data" and is_path(group[key]):
            group[key] = getattr(defaults, str(key), None)


def _with_defaults(cfg: DictConfig) -> DictConfig:
    """The task's config, with defaults for options that are newer than the checkpoint."""
    config_class = tasks.TASK_DATACLASS_REGISTRY[cfg.task._name]
    known = {field.name for field in dataclasses.fields(config_class)}
    cfg.task = OmegaConf.merge(config_class(), {key: cfg.task[key] for key in cfg.task if key in known})
    return cfg.task
