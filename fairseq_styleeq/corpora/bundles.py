"""Bundles as a starting point for training."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fairseq_styleeq.engines.bundle import MANIFEST, Bundle
from fairseq_styleeq.engines.catalogue import SHIPPED
from fairseq_styleeq.errors import StyleEQError

#: The architectures that have a bundle, and the task of each.
TASKS = {"styleeq_slot": "styleeq", "styleeq_copy": "style_translation", "styleeq_bart": "style_rewriting"}


def bundle_folder(name: str | os.PathLike[str]) -> Path:
    """The shipped bundle of that name, such as `literary`, unless there is a bundle at the path `name`."""
    shipped = {folder.name: folder for folder in SHIPPED}
    return Path(name) if Path(name, MANIFEST).exists() else shipped.get(str(name), Path(name))


@contextmanager
def opened_bundle(name: str | os.PathLike[str], architecture: str | None = None) -> Iterator[Bundle]:
    """The bundle at `bundle_folder`. A field that the block misses in it is reported as damage."""
    bundle = Bundle.open(bundle_folder(name))
    found, wanted = bundle.manifest["architecture"], [architecture] if architecture else list(TASKS)
    if found not in wanted:
        raise StyleEQError(f"{name} is a bundle of {found}; give one of {' or '.join(wanted)}")
    with bundle.reading_fields():
        yield bundle
