"""What the `styleeq` task asks of an architecture."""

from typing import Any

import numpy as np
import torch
from fairseq.models import BaseFairseqModel
from torch import Tensor

from fairseq_styleeq.search.beam import Floats, Ints
from fairseq_styleeq.search.stepping import Stepper

#: Logits (batch, steps, outputs), and further summed losses by name. The logits are None while only those are
#: learned.
Output = tuple[Tensor | None, dict[str, Tensor]]


class ControlledModel(BaseFairseqModel):
    """`forward` takes the entries of `Sentences.batch` as keywords, and returns an `Output`."""

    #: Whether the outputs are `search.stepping.Actions`, rather than the words of the dictionary.
    fills_gaps = False
    #: Whether it reads counts. A model that does not is transferred by its style alone.
    reads_counts = True
    #: Whether it reads lemmas and tags, so that new text needs an annotator.
    reads_tags = True

    def stepper(self, batch: dict[str, Any]) -> Stepper:
        """Encode a batch for decoding."""
        raise NotImplementedError

    def get_normalized_probs(self, net_output: Output, log_probs: bool, sample: Any = None) -> Tensor:
        logits = net_output[0]
        if logits is None:
            raise RuntimeError("the decoder was not run")
        return logits.float().log_softmax(-1) if log_probs else logits.float().softmax(-1)

    def tensor(self, indices: Ints | Tensor) -> Tensor:
        """A search's array on the model's device."""
        return torch.as_tensor(indices, device=next(self.parameters()).device)


def log_probabilities(logits: Tensor) -> Floats:
    return np.asarray(logits.float().log_softmax(-1).cpu())
