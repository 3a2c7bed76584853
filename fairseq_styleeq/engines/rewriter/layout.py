"""Where each weight of ``styleeq_bart`` stands in a CTranslate2 model, for writing one and for reading it."""

import io
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

MODEL_FILE = "model.bin"
EMBEDDINGS = "encoder.embed_tokens.weight"
#: fairseq keeps rows for padding ahead of the first position.
POSITION_OFFSET = 2
_DTYPES = (np.float32, np.int8, np.int16, np.int32, np.float16)  # by CTranslate2's ids

_SELF_ATTENTION = {
    "self_attention/linear_0": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "self_attention/linear_1": ("self_attn.out_proj",),
    "self_attention/layer_norm": ("self_attn_layer_norm",),
}
_FEED_FORWARD = {"ffn/linear_0": ("fc1",), "ffn/linear_1": ("fc2",), "ffn/layer_norm": ("final_layer_norm",)}
_ATTENTION = {
    "attention/linear_0": ("encoder_attn.q_proj",),
    "attention/linear_1": ("encoder_attn.k_proj", "encoder_attn.v_proj"),
    "attention/linear_2": ("encoder_attn.out_proj",),
    "attention/layer_norm": ("encoder_attn_layer_norm",),
}


def layout(encoder_layers: int, decoder_layers: int) -> Iterator[tuple[str, list[str]]]:
    """Each of CTranslate2's variables, and the weights that are stacked in it."""
    for table in ("encoder/embeddings_0", "decoder/embeddings", "decoder/projection"):
        yield f"{table}/weight", [EMBEDDINGS]
    for side, layers, own in (("encoder", encoder_layers, {}), ("decoder", decoder_layers, _ATTENTION)):
        yield f"{side}/position_encodings/encodings", [f"{side}.embed_positions.weight"]
        modules = {f"{side}/layernorm_embedding": [f"{side}.layernorm_embedding"]} | {
            f"{side}/layer_{layer}/{module}": [f"{side}.layers.{layer}.{part}" for part in parts]
            for layer in range(layers)
            for module, parts in (_SELF_ATTENTION | own | _FEED_FORWARD).items()
        }
        for module, parts in modules.items():
            variables = ("gamma", "beta") if "norm" in module else ("weight", "bias")
            for variable, kind in zip(variables, ("weight", "bias"), strict=True):
                yield f"{module}/{variable}", [f"{part}.{kind}" for part in parts]


def read_model(content: bytes, encoder_layers: int, decoder_layers: int) -> dict[str, NDArray[Any]]:
    """The weights in a `model.bin`, in floating point and by fairseq's names."""
    variables = read_variables(io.BytesIO(content))
    weights: dict[str, NDArray[Any]] = {}
    for variable, names in layout(encoder_layers, decoder_layers):
        if variable in variables:  # the embeddings are there under one of their three names
            array = variables[variable].astype(np.float32)
            if f"{variable}_scale" in variables:
                array /= variables[f"{variable}_scale"][:, None]
            if "position" in variable:
                array = np.pad(array, ((POSITION_OFFSET, 0), (0, 0)))
            weights |= dict(zip(names, np.split(array, len(names)), strict=True))
    return weights


def read_variables(stream: io.BytesIO) -> dict[str, NDArray[Any]]:
    """Views into `stream`, a `model.bin` of binary version 6. CTranslate2 has no reader for it in Python."""

    def number(kind: str) -> int:
        return int(struct.unpack(kind, stream.read(struct.calcsize(kind)))[0])

    def string() -> str:
        return stream.read(number("H"))[:-1].decode()

    _version, _spec, _revision = number("I"), string(), number("I")
    variables = {}
    for _ in range(number("I")):
        name, shape = string(), [number("I") for _ in range(number("B"))]
        dtype = _DTYPES[number("B")]
        size, start = number("I"), stream.tell()
        end = stream.seek(start + size)
        variables[name] = np.frombuffer(stream.getbuffer()[start:end], dtype).reshape(shape)
    return variables
