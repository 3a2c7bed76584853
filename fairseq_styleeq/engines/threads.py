"""Work on two cores. ONNX Runtime and NumPy let go of the interpreter's lock, so threads are enough."""

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")

#: The Python between two steps of a search would keep a third thread waiting.
_THREADS = 2


def on_threads(work: Callable[[Batch], Result], batches: Sequence[Batch]) -> list[Result]:
    """The result of `work` for each batch, in their order."""
    if len(batches) < 2 or (os.cpu_count() or 1) < 2:
        return [work(batch) for batch in batches]
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(_THREADS)
    try:
        return list(pool.map(work, batches))
    finally:
        pool.shutdown(cancel_futures=True)  # after an interrupt, batches that have not begun never do
