"""From checkpoints to a bundle on disk."""

import importlib
from collections.abc import Sequence
from pathlib import Path

from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.export.checkpoints import load_checkpoints
from fairseq_styleeq.export.config import training_config
from fairseq_styleeq.export.writing import check_destination, write_bundle


def export_checkpoints(
    paths: Sequence[Path], out: Path, *, data: Path | None = None, quantize: bool = True
) -> Bundle:
    """Write the mean of the checkpoints in `paths` as a bundle.

    The architecture `styleeq_NAME` is exported by `export` in this package's module `NAME`, which returns
    its fields of the manifest and its files.
    """
    check_destination(out)
    loaded = load_checkpoints(paths, data=data)
    exporter = importlib.import_module(f"{__package__}.{loaded.architecture.removeprefix('styleeq_')}")
    fields, files = exporter.export(loaded, quantize=quantize)
    training = {
        "config": training_config(loaded.recorded),
        "updates": loaded.updates,
        "checkpoints_averaged": len(paths),
    }
    manifest = {"architecture": loaded.architecture, "training": training, **fields}
    manifest |= {**loaded.origin.get("manifest", {}), "quantized": quantize}
    return write_bundle(out, manifest, {**loaded.origin.get("files", {}), **files})
