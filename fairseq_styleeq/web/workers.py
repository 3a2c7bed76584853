"""What the routes share: the two lanes, a rewriter for each, and the parser."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from fastapi import Request

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.controls.annotators import find_annotator
from fairseq_styleeq.controls.wordlists import find_control
from fairseq_styleeq.web.lanes import Lanes, Steps

_Answer = TypeVar("_Answer")


class Workers:
    """Work on the shipped bundles, and the one at `model`.

    An engine queues what it is asked, so with one between them a slider would wait behind a chapter's batch.
    """

    def __init__(self, model: Path | None) -> None:
        self.model = model
        self.quick, self._slow = Rewriter(model), Rewriter(model)
        self._lanes = Lanes()

    def warm_up(self) -> None:
        """Load the model that the page opens with, and all that a slider needs of it."""
        first = next(iter(self.quick.styles), None)
        self.quick.transfer("It was very dark.", to=first, counts={"conjunction": 1}, warn=False)

    def close(self) -> None:
        self._lanes.close()

    async def has_parser(self) -> bool:
        """The first call loads the parser, which takes seconds."""
        return await asyncio.shield(asyncio.wrap_future(self._parser))

    async def run(
        self, work: Callable[[Rewriter], Steps[_Answer]], request: Request, *, quick: bool, parse: bool
    ) -> _Answer:
        """The result of `work`, which is given its lane's rewriter."""
        if parse:
            await self.has_parser()
        steps = work(self.quick if quick else self._slow)
        return await self._lanes.run(steps, quick=quick, gone=request.is_disconnected)

    @cached_property
    def _parser(self) -> Future[bool]:
        """The parser loads on a thread of its own, so that neither lane waits for it."""
        loader = ThreadPoolExecutor(1, "parser")
        available = loader.submit(lambda: find_annotator() is not None)
        loader.shutdown(wait=False)
        return available


def needs_parser(names: Iterable[str]) -> bool:
    """Whether one of the controls called `names` does."""
    return any(find_control(name).label for name in names)
