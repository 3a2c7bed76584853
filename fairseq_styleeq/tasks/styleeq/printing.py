"""The `styleeq` task's side of fairseq-generate and fairseq-interactive.

Both commands print through the dictionary, and fairseq-interactive passes on nothing but ids. So a word that
the dictionary lacks is added to it when it is to be printed, and a typed line travels as one such word.
"""

from collections.abc import Sequence
from typing import Any

import torch
from fairseq.data import Dictionary
from fairseq.dataclass.configs import GenerationConfig
from torch import Tensor

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.tasks.base import Hypotheses, hypothesis
from fairseq_styleeq.tasks.styleeq.decoder import Decoded

_SUPPORTED = {
    "_name",
    "beam",
    "nbest",
    "lenpen",
    "unnormalized",
    "max_len_a",
    "max_len_b",
    "no_seed_provided",
}


def check_generation_options(options: Any) -> None:
    """Refuse the stock options that this generator would otherwise ignore."""
    for name, default in vars(GenerationConfig()).items():
        if name not in _SUPPORTED and getattr(options, name, default) != default:
            flag = "--" + name.replace("_", "-")
            raise StyleEQError(f"the styleeq task's generator does not support {flag}; leave it out")


def encode(norms: Sequence[str], dictionary: Dictionary) -> Tensor:
    """The ids of `norms` and of the end."""
    return torch.tensor([*(dictionary.add_symbol(norm, n=0) for norm in norms), dictionary.eos()])


def to_hypotheses(outputs: Sequence[Sequence[Decoded]], dictionary: Dictionary) -> Hypotheses:
    return [[hypothesis(encode(one.norms, dictionary), one.score) for one in each] for each in outputs]
