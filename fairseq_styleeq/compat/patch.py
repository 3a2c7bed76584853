"""A lazy import hook that mends fairseq 0.12.2 as it is imported. No file of fairseq's is changed.

- Python 3.11 refuses an unhashable dataclass instance as a field's default, which two of fairseq's modules
  use. Their dataclasses are compiled with `unsafe_hash=True`.
- torch 2.6 loads only listed types from a checkpoint. The two plain records that fairseq stores are added
  to the list, and a config that one rank sends the others goes as a dict; `weights_only` stays on.
- Hydra warns six times a command of the way in which fairseq calls it. Those warnings are turned off.

The stock commands import fairseq before they read `--user-dir`, so `styleeq install-fairseq` copies this file
into site-packages with a `.pth` line that calls `activate`. It therefore runs whenever Python starts, and
must stand alone and import next to nothing.
"""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType

_UNHASHABLE_DEFAULTS = ("fairseq.dataclass.configs", "fairseq.models.transformer.transformer_config")
_DISTRIBUTED = "fairseq.distributed.utils"
_HYDRA_WARNINGS = (
    r"hydra\.experimental\.\w+\(\) is no longer experimental",
    r"The version_base parameter is not specified",
    r"In '.*': Usage of deprecated keyword in package header",
    r"'.*' is validated against ConfigStore schema with the same name",
    r"The strict flag in the compose API is deprecated",
    r"Future Hydra versions will no longer change working directory",
)


def silence_hydra() -> None:
    """A user of fairseq can do nothing about these warnings."""
    import warnings

    for message in _HYDRA_WARNINGS:
        warnings.filterwarnings("ignore", rf"\s*{message}")


def mend_checkpoint_loading() -> None:
    """Let `torch.load(weights_only=True)` read fairseq's checkpoints, and its broadcasts between ranks."""
    import argparse

    import torch
    from omegaconf import OmegaConf

    distributed = sys.modules[_DISTRIBUTED]
    if distributed._TensorPlaceholder in torch.serialization.get_safe_globals():
        return
    torch.serialization.add_safe_globals([argparse.Namespace, distributed._TensorPlaceholder])
    split_tensors = distributed._split_tensors_from_obj

    def split_plain(value: object, tensors: list[object]) -> object:
        return split_tensors(OmegaConf.to_container(value) if OmegaConf.is_config(value) else value, tensors)

    vars(distributed)["_split_tensors_from_obj"] = split_plain


class _HashableDataclassLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        source = (self.get_source(fullname) or "").replace(
            "\n@dataclass\n", "\n@dataclass(unsafe_hash=True)\n"
        )
        return compile(source, self.path, "exec", dont_inherit=True)


class _MendingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        mend_checkpoint_loading()
        silence_hydra()


class FairseqPatchFinder:
    """Gives three of fairseq's modules a loader of ours, and declines every other import."""

    @staticmethod
    def find_spec(name: str, path: list[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        loader: type[SourceFileLoader]
        if name in _UNHASHABLE_DEFAULTS and sys.version_info >= (3, 11):
            loader = _HashableDataclassLoader
        elif name == _DISTRIBUTED:
            loader = _MendingLoader
        else:
            return None
        spec = PathFinder.find_spec(name, path, target)
        if spec is not None and spec.origin is not None:
            spec.loader = loader(name, spec.origin)
        return spec


def activate() -> None:
    """Put the hook in place, unless this file or its installed copy already has."""
    if not any(type(finder).__name__ == FairseqPatchFinder.__name__ for finder in sys.meta_path):
        sys.meta_path.insert(0, FairseqPatchFinder())  # type: ignore[arg-type]
