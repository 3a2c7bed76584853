"""Importing this module registers every task, architecture and optimizer of the package with fairseq.

`--user-dir` does the same for the stock commands. A new file in `tasks/` or `models/` needs no entry here.
"""

import importlib
import pkgutil

import fairseq_styleeq
from fairseq_styleeq.compat import links, patch


def _register() -> None:
    patch.activate()
    patch.silence_hydra()
    importlib.import_module("fairseq")
    patch.mend_checkpoint_loading()  # in case fairseq was imported before the hook was there
    fairseq_styleeq.__path__ = links.FolderList(fairseq_styleeq.__path__)
    for folder in ("tasks", "models"):
        package = importlib.import_module(f"fairseq_styleeq.{folder}")
        for module in pkgutil.iter_modules(package.__path__):
            importlib.import_module(f"{package.__name__}.{module.name}")


_register()
