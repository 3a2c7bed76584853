"""A field of a config, which fairseq turns into a flag."""

from dataclasses import field
from typing import Any


def option(default: Any, text: str) -> Any:
    """The field with this default and help text."""
    return field(default=default, metadata={"help": text})
