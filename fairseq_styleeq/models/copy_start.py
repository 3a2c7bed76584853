"""Starting `styleeq_copy` from a bundle."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from fairseq_styleeq.corpora.bundles import opened_bundle
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.models.copy_network import STYLE_SCALE
from fairseq_styleeq.models.start import bundle_weights, load_weights, matched

#: The weights that have a slice for each class of the guess at the source's style, and along which dimension.
BY_VERSION = {"encoder.version.weight": 0, "encoder.version.bias": 0, "encoder.summary.weight": 1}
#: A data set that has less than this share of a bundle's pieces would lose most of what the bundle knows.
_LEAST_SHARE_OF_PIECES = 0.5


def _style_parameters(bundle: Bundle) -> list[Tensor]:
    """What `CopyModel.styles` held when the bundle was exported."""
    arrays, count = bundle.arrays("styles"), len(bundle.manifest["styles"])
    return [torch.from_numpy(arrays[f"vector{index}"]) / STYLE_SCALE for index in range(count)]


@torch.no_grad()
def start_from_bundle(model: nn.Module, path: str, task: Any) -> None:
    """Pieces and styles are matched by name. Those that the bundle lacks keep their random start."""
    with opened_bundle(path, "styleeq_copy") as bundle:
        weights = _fitted_weights(bundle, model.state_dict(), task)
    load_weights(model, weights, path)


def _fitted_weights(bundle: Bundle, fresh: Mapping[str, Tensor], task: Any) -> dict[str, Tensor]:
    pieces, old_pieces = task.vocabulary.symbols, bundle.json("pieces")["symbols"]
    shared = len(set(pieces) & set(old_pieces))
    if shared < _LEAST_SHARE_OF_PIECES * len(old_pieces):
        raise StyleEQError(
            f"the data set has only {shared:,} of the bundle's {len(old_pieces):,} pieces; "
            f"prepare it with --vocabulary-from {bundle.directory}"
        )
    weights, arrays, styles = bundle_weights(bundle), bundle.arrays("styles"), task.info.names
    for name in ("embed.weight", "output_bias"):
        weights[name] = matched(fresh[name], weights[name], pieces, old_pieces)
    for name, dim in BY_VERSION.items():
        versions = styles[: fresh[name].size(dim)], bundle.styles[: weights[name].size(dim)]
        weights[name] = matched(fresh[name], weights[name], *versions, dim=dim)
    for old, parameter in enumerate(_style_parameters(bundle)):
        if bundle.styles[old] in styles:
            new = styles.index(bundle.styles[old])
            weights[f"styles.{new}"] = parameter
            for layer, name in ((0, f"down{old}"), (2, f"up{old}")):
                if name in arrays and f"adapters.{new}.{layer}.weight" in fresh:
                    weights[f"adapters.{new}.{layer}.weight"] = torch.from_numpy(arrays[name].T)
    return weights
