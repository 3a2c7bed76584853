"""A low-rank change to the decoder's matrices (Hu et al. 2021), added to a model before it is loaded."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairseq_styleeq.engines.rewriter.layout import layout, read_variables

#: The layer NAME has the arrays `NAME.up` and `NAME.down`, whose product is added to `NAME.weight`.
Adapter = Mapping[str, NDArray[Any]]
#: Less than int8's 127. On the grid that the weights came from, a small change would be rounded away.
_LARGEST_LEVEL = 115


def change_to(weight: str, adapter: Adapter) -> NDArray[np.float32] | None:
    """What `adapter` adds to the weight of that name, if anything."""
    layer = weight.removesuffix(".weight")
    if f"{layer}.up" not in adapter:
        return None
    return adapter[f"{layer}.up"].astype(np.float32) @ adapter[f"{layer}.down"].astype(np.float32)


def add_adapter(model: io.BytesIO, adapter: Adapter, sizes: Mapping[str, int]) -> None:
    """Change the `model.bin` in `model`, in place. Raises ValueError if `adapter` is of other sizes."""
    variables = read_variables(model)
    model.seek(0)
    for variable, weights in layout(sizes["encoder_layers"], sizes["decoder_layers"]):
        if changes := [change for name in weights if (change := change_to(name, adapter)) is not None]:
            _add(np.concatenate(changes), variables[variable], variables.get(f"{variable}_scale"))


def _add(change: NDArray[np.float32], matrix: NDArray[Any], scales: NDArray[Any] | None) -> None:
    """An int8 `matrix` has `scales`, which its rows were multiplied by."""
    if scales is None:
        matrix += change
    else:
        changed = matrix / scales[:, None] + change
        scales[:] = _LARGEST_LEVEL / np.abs(changed).max(axis=1)
        matrix[:] = np.rint(changed * scales[:, None])
