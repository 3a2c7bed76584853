"""Checkpoints to bundles in `pipeline`, and bundles to checkpoints in `unpacking`."""

from fairseq_styleeq.export.writing import write_bundle

__all__ = ["write_bundle"]
