"""From a bundle back to a checkpoint, in a data set that has its dictionary and no splits.

The checkpoint also carries what export would otherwise measure on the training split, so exporting it gives
the bundle again.
"""

import operator
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import fairseq_styleeq.plugin  # noqa: F401

# isort: split
import torch
from fairseq import options, tasks
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from omegaconf import DictConfig, OmegaConf

from fairseq_styleeq.corpora import lending
from fairseq_styleeq.corpora.bundles import TASKS, opened_bundle
from fairseq_styleeq.corpora.parallel import write_tagged_dictionary
from fairseq_styleeq.corpora.splits import SOURCE, TARGET
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.rewriter.layout import MODEL_FILE
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.export import bart, copy, slot
from fairseq_styleeq.export.checkpoints import ORIGIN, read_checkpoint
from fairseq_styleeq.export.merging import merged
from fairseq_styleeq.models.bart_start import starting_weights
from fairseq_styleeq.models.copy_start import start_from_bundle
from fairseq_styleeq.models.graph_weights import read_input_ranges
from fairseq_styleeq.models.slot_start import read_trained, start_from_model
from fairseq_styleeq.models.start import load_weights
from fairseq_styleeq.text.byte_pieces import PIECES_FILE

CHECKPOINT_FILE = "checkpoint.pt"


class Unpacked(NamedTuple):
    """`options` are those of the model that differ from their defaults, and so must be given to train it."""

    task: str
    architecture: str
    options: dict[str, Any]


def unpack_bundle(name: str | os.PathLike[str], out: Path, *, style: str | None = None) -> Unpacked:
    """Write the bundle `name` to `out`, which is new, empty, or what an earlier call wrote.

    `style` is a learned one, whose adapter is to be added to the weights.
    """
    with opened_bundle(name) as given, merged(given, style) as bundle, torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)  # for the layers that only help in training, which no bundle has
        _check_destination(out)
        architecture = bundle.manifest["architecture"]
        arguments = ["DATA", "--task", TASKS[architecture], "--arch", architecture]
        cfg = convert_namespace_to_omegaconf(
            options.parse_args_and_arch(options.get_training_parser(), arguments)
        )
        defaults = dict(cfg.model)
        out.resolve().parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out.resolve().parent, prefix=f".{out.name}-") as scratch:
            cfg.task.data = scratch
            task, model, origin = _REBUILDERS[architecture](bundle, cfg)
            cfg.task.data = str(out.resolve())
            history = {"criterion_name": "", "optimizer_name": "", "lr_scheduler_state": {}, "num_updates": 0}
            state = {
                "cfg": OmegaConf.to_container(cfg, enum_to_str=True),
                "model": model.state_dict(),
                "task_state": task.state_dict(),
                "optimizer_history": [history],
                "extra_state": {"train_iterator": {"epoch": 1}},
                ORIGIN: {"manifest": bundle.manifest, **origin},
            }
            torch.save(state, Path(scratch, CHECKPOINT_FILE))
            out.mkdir(exist_ok=True)
            for path in Path(scratch).iterdir():
                path.replace(out / path.name)
    changed = {option: value for option, value in cfg.model.items() if value != defaults[option]}
    return Unpacked(TASKS[architecture], architecture, changed)


def _check_destination(out: Path) -> None:
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    earlier = out / CHECKPOINT_FILE
    if not earlier.is_file() or any(out.glob("*.bin")) or ORIGIN not in read_checkpoint(earlier):
        raise StyleEQError(f"{out} is in use; give a new or empty folder for the checkpoint")


#: The task, its model, and what export needs besides the manifest.
_Rebuilt = tuple[Any, Any, dict[str, Any]]


def _slot(bundle: Bundle, cfg: DictConfig) -> _Rebuilt:
    folder, annotator = Path(cfg.task.data), bundle.manifest["annotator"]
    dictionary = lending.lend_words(
        bundle, folder, styles=bundle.styles, annotator=annotator, absent=bundle.styles
    )
    shutil.copyfile(dictionary, folder / f"dict.{SOURCE}.txt")
    dictionary.replace(folder / f"dict.{TARGET}.txt")
    trained = read_trained(str(bundle.directory), task=None)
    cfg.task.vocabulary_size = len(trained.words)
    task = _task(bundle, cfg, slot.SIZES)
    task.inventory = trained.inventory
    model = task.build_model(cfg.model, from_checkpoint=True)
    for part in ("filler", "chooser"):
        start_from_model(model, part, trained, task)
    return task, model, {"input_ranges": bundle.manifest["input_ranges"]}


def _copy(bundle: Bundle, cfg: DictConfig) -> _Rebuilt:
    folder, arrays = Path(cfg.task.data), bundle.arrays("styles")
    info, dictionary = lending.lent_parallel_corpus(bundle)
    write_tagged_dictionary(folder / "dict.txt", dictionary, info)
    info.write(folder)
    if learned := [index for index in range(len(bundle.styles)) if f"down{index}" in arrays]:
        cfg.model.learned_styles = ",".join(bundle.styles[index] for index in learned)
        cfg.model.learned_dim = arrays[f"down{learned[0]}"].shape[1]
    if (versions := int(bundle.manifest["sizes"]["source_versions"])) != len(bundle.styles):
        cfg.model.source_versions = versions
    task = _task(bundle, cfg, copy.SIZES)
    model = task.build_model(cfg.model, from_checkpoint=True)
    start_from_bundle(model, str(bundle.directory), task)
    words = {name: bundle.json(name) for name in bundle.files if re.fullmatch(r"words\d+\.json", name)}
    return task, model, {"input_ranges": copy.ranges_by_layer(read_input_ranges(bundle)), "files": words}


def _bart(bundle: Bundle, cfg: DictConfig) -> _Rebuilt:
    corpus, pieces = lending.lent_rewriting_corpus(bundle)
    corpus.write(Path(cfg.task.data), pieces)
    task, path = _task(bundle, cfg, bart.SIZES), str(bundle.directory)
    model = task.build_model(cfg.model, from_checkpoint=True)
    load_weights(model, starting_weights(path, model.state_dict(), pieces.pieces), path)
    of_learned = {name: bundle.read(name) for name in bundle.files if name not in (MODEL_FILE, PIECES_FILE)}
    return task, model, {"files": of_learned}


def _task(bundle: Bundle, cfg: DictConfig, sizes: Iterable[str]) -> Any:
    """Set the model's `sizes` in `cfg` to the bundle's, and read the data set."""
    for name in sizes:
        cfg.model[name] = operator.index(bundle.manifest["sizes"][name])
    return tasks.setup_task(cfg.task)


_REBUILDERS: dict[str, Callable[[Bundle, DictConfig], _Rebuilt]] = {
    "styleeq_slot": _slot,
    "styleeq_copy": _copy,
    "styleeq_bart": _bart,
}
