"""The weights that ``styleeq_bart`` starts from: a pretrained BART's, or a bundle's."""

import re
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from fairseq_styleeq.corpora.bundles import bundle_folder, opened_bundle
from fairseq_styleeq.corpora.pretrained import pretrained_folder
from fairseq_styleeq.engines.bundle import MANIFEST
from fairseq_styleeq.engines.rewriter.layout import EMBEDDINGS, MODEL_FILE, read_model
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.models.start import matched
from fairseq_styleeq.text.byte_pieces import PIECES_FILE, BytePieces

_TIED = (EMBEDDINGS, "decoder.embed_tokens.weight", "decoder.output_projection.weight")
_DECODER_LAYER = re.compile(r"(?<=^decoder\.layers\.)\d+")


def starting_weights(source: str, fresh: Mapping[str, Tensor], pieces: Sequence[str]) -> dict[str, Tensor]:
    """The weights of `source`, cut to fit a model that has the weights `fresh` and these pieces."""
    is_bundle = (bundle_folder(source) / MANIFEST).exists()
    old, old_pieces = _of_bundle(source) if is_bundle else _of_pretrained(source)
    if not set(pieces) <= set(old_pieces):
        raise StyleEQError(
            f"the data set has pieces that {source} lacks; prepare it with that model's pieces"
        )
    last, old_last = _last_decoder_layer(fresh), _last_decoder_layer(old)
    weights = dict.fromkeys(_TIED, matched(fresh[EMBEDDINGS], old[EMBEDDINGS], pieces, old_pieces))
    for name in fresh.keys() - weights.keys():
        old_name = _DECODER_LAYER.sub(lambda layer: str(int(layer[0]) * old_last // max(last, 1)), name)
        if "embed_positions" in name:
            weights[name] = old[name][: len(fresh[name])]
        elif old_name in old:
            weights[name] = old[old_name]
    return weights


def _of_pretrained(name: str) -> tuple[dict[str, Tensor], list[str]]:
    from safetensors.torch import load_file

    folder = pretrained_folder(name)
    weights = {
        key.removeprefix("model."): each for key, each in load_file(folder / "model.safetensors").items()
    }
    return weights | {EMBEDDINGS: weights["shared.weight"]}, BytePieces.of_pretrained(folder).pieces


def _of_bundle(path: str) -> tuple[dict[str, Tensor], list[str]]:
    with opened_bundle(path, "styleeq_bart") as bundle:
        if MODEL_FILE not in bundle.files:
            raise StyleEQError(f"{path} has only learned styles; make one a model with `styleeq checkpoint`")
        sizes, pieces = bundle.manifest["sizes"], bundle.json(PIECES_FILE)["pieces"]
        arrays = read_model(bundle.read(MODEL_FILE), sizes["encoder_layers"], sizes["decoder_layers"])
    return {name: torch.from_numpy(array) for name, array in arrays.items()}, pieces


def _last_decoder_layer(weights: Mapping[str, Tensor]) -> int:
    return max(int(layer) for name in weights for layer in _DECODER_LAYER.findall(name))
