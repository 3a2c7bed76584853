"""How likely a model finds sentences as they stand."""

from dataclasses import replace

import numpy as np
import torch
from fairseq import utils
from torch import Tensor

from fairseq_styleeq.controls.vocabulary import PAD
from fairseq_styleeq.models.controlled import ControlledModel
from fairseq_styleeq.tasks.styleeq.sentences import Sentences


@torch.no_grad()
def log_likelihoods(model: ControlledModel, sentences: Sentences) -> Tensor:
    """(sentences,), each given its content, its counts and its style."""
    batch, (target, actions) = utils.apply_to_sample(model.tensor, [sentences.batch(), sentences.targets()])
    output = model(**batch)
    targets = model.get_targets({"target": target, "target_actions": actions}, output)
    scores = model.get_normalized_probs(output, log_probs=True).gather(2, targets[..., None])[..., 0]
    return scores.masked_fill(targets == PAD, 0).sum(dim=1).cpu()


def in_likeliest_styles(model: ControlledModel, sentences: Sentences, styles: int) -> Sentences:
    """`sentences`, each with the one of the model's `styles` that explains it best."""
    scores = [
        log_likelihoods(model, replace(sentences, styles=np.full(len(sentences), style)))
        for style in range(styles)
    ]
    return replace(sentences, styles=torch.stack(scores).argmax(dim=0).numpy())
