"""The weights that ``styleeq_bart`` starts from: a pretrained BART's, or a bundle's."""

import re
from collections.abc import Mapping, Sequence

from torch import Tensor

from fairseq_styleeq.corpora.pretrained import pretrained_folder
from fairseq_styleeq.models.start import matched
from fairseq_styleeq.text.byte_pieces import BytePieces

EMBEDDINGS = (
    "encoder.embed_tokens.weight",
    "decoder.embed_tokens.weight",
    "decoder.output_projection.weight",
)
_DECODER_LAYER = re.compile(r"(?<=^decoder\.layers\.)\d+")


def starting_weights(source: str, fresh: Mapping[str, Tensor], pieces: Sequence[str]) -> dict[str, Tensor]:
    """The weights of `source`, cut to fit a model that has the weights `fresh` and these pieces."""
    from safetensors.torch import load_file

    folder = pretrained_folder(source)
    old = {
        name.removeprefix("model."): each for name, each in load_file(folder / "model.safetensors").items()
    }
    embeddings = matched(
        fresh[EMBEDDINGS[0]], old["shared.weight"], pieces, BytePieces.of_pretrained(folder).pieces
    )
    last, old_last = _last_decoder_layer(fresh), _last_decoder_layer(old)
    weights = dict.fromkeys(EMBEDDINGS, embeddings)
    for name in fresh.keys() - weights.keys():
        old_name = _DECODER_LAYER.sub(lambda layer: str(int(layer[0]) * old_last // max(last, 1)), name)
        if "embed_positions" in name:
            weights[name] = old[name][: len(fresh[name])]
        elif not name.endswith(".version"):
            weights[name] = old[old_name]
    return weights


def _last_decoder_layer(weights: Mapping[str, Tensor]) -> int:
    return max(int(layer) for name in weights for layer in _DECODER_LAYER.findall(name))
