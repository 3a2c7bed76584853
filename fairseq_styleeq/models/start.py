"""Starting a model from the weights of another, whose words, styles or wordings may differ."""

from collections.abc import Hashable, Mapping, Sequence

import torch
from torch import Tensor, nn

from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.models.graph_weights import read_weights

Names = Sequence[Hashable]


def bundle_weights(bundle: Bundle) -> dict[str, Tensor]:
    """The weights in its graphs. They were rounded to int8, which the first updates make up for."""
    return {name: torch.from_numpy(array) for name, array in read_weights(bundle).items()}


def matched(fresh: Tensor, old: Tensor, names: Names, old_names: Names, *, dim: int = 0) -> Tensor:
    """`fresh`, with the slices of `old` along `dim` that have the same names."""
    old_rows = {name: row for row, name in enumerate(old_names)}
    pairs = [(row, old_rows[name]) for row, name in enumerate(names) if name in old_rows]
    rows, sources = torch.tensor(pairs, dtype=torch.long).reshape(-1, 2).T
    kept = old.index_select(dim, sources)
    if kept.shape != fresh.index_select(dim, rows).shape:
        return old  # `load_weights` refuses it
    return fresh.index_copy(dim, rows, kept)


def grown(fresh: Tensor, old: Tensor, *, dim: int = 0) -> Tensor:
    """`old`, followed along `dim` by the slices that only `fresh` has."""
    if old.size(dim) >= fresh.size(dim):
        return old
    return matched(fresh.to(old), old, range(fresh.size(dim)), range(old.size(dim)), dim=dim)


def load_weights(network: nn.Module, weights: Mapping[str, Tensor], path: str) -> None:
    """Set the weights that are given. A bundle lacks those that only help in training."""
    try:
        network.load_state_dict({**network.state_dict(), **weights})
    except RuntimeError as error:
        raise StyleEQError(
            f"{path} is not a model of this size; give the sizes that it was trained with"
        ) from error
