"""Rewrite English prose in another style, and set how many of each kind of word a sentence has.

Importing the package loads no heavy library. Programs that use fairseq's own API import
`fairseq_styleeq.plugin`, which registers the tasks and architectures.
"""

from __future__ import annotations

import importlib
import os
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fairseq_styleeq.api import Rewriter, transfer
    from fairseq_styleeq.engines.records import Rewrite, Style
    from fairseq_styleeq.errors import StyleEQError

__version__ = "0.2.0"
__all__ = ["Rewrite", "Rewriter", "Style", "StyleEQError", "transfer"]

_PACKAGE = "fairseq_styleeq"
_HOMES = {
    "Rewrite": "engines.records",
    "Rewriter": "api",
    "Style": "engines.records",
    "StyleEQError": "errors",
    "transfer": "api",
}

# Nothing leaves the machine. Each library reads its switch as it loads, and child processes inherit them.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # huggingface_hub, its hf_xet, and transformers
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")  # or transformers sends a bot the model's name


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{_PACKAGE}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *__all__])


if __name__ != _PACKAGE:  # --user-dir was a link with another name
    importlib.import_module(".compat.links", __name__).load_under_real_name(__name__)
elif "fairseq" in sys.modules:
    importlib.import_module(".plugin", __name__)
