"""Starting `styleeq_copy` from a bundle."""

from typing import Any

import torch
from torch import Tensor, nn

from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.models.copy_network import STYLE_SCALE
from fairseq_styleeq.models.start import bundle_weights, load_weights, matched, open_bundle


def style_parameters(bundle: Bundle) -> list[Tensor]:
    """What `CopyModel.styles` held when the bundle was exported."""
    arrays, count = bundle.arrays("styles"), len(bundle.manifest["styles"])
    return [torch.from_numpy(arrays[f"vector{index}"]) / STYLE_SCALE for index in range(count)]


@torch.no_grad()
def start_from_bundle(model: nn.Module, path: str, task: Any) -> None:
    """Pieces and styles are matched by name. Those that the bundle lacks keep their random start."""
    bundle = open_bundle(path, "styleeq_copy")
    fresh, weights = model.state_dict(), bundle_weights(bundle)
    styles, old_styles = task.info.names, [style["name"] for style in bundle.manifest["styles"]]
    pieces = task.vocabulary.symbols, bundle.json("pieces")["symbols"]
    versions = (
        styles[: len(fresh["encoder.version.bias"])],
        old_styles[: len(weights["encoder.version.bias"])],
    )
    for name, names, dim in (
        ("embed.weight", pieces, 0),
        ("output_bias", pieces, 0),
        ("encoder.version.weight", versions, 0),
        ("encoder.version.bias", versions, 0),
        ("encoder.summary.weight", versions, 1),
    ):
        weights[name] = matched(fresh[name], weights[name], *names, dim=dim)
    for style, parameter in zip(old_styles, style_parameters(bundle), strict=True):
        if style in styles:
            weights[f"styles.{styles.index(style)}"] = parameter
    load_weights(model, weights, path)
