"""Two threads for the models, so that a slider never waits for a long document.

Work comes as steps of one small batch. Quick work has a thread to itself. All other work takes turns on
the second, a step at a time, and stands back while there is quick work, since the two share Python's lock.
"""

import asyncio
from collections.abc import Awaitable, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

_Result = TypeVar("_Result")
#: A generator that yields between its steps, and returns its result.
Steps = Generator[None, None, _Result]

#: Enough for the rewriter to gain by batching, and few enough that work can soon be stopped.
STEP_SENTENCES = 16
# Slow work stands back no longer than this before each step, so that it ends however busy the sliders are.
_PATIENCE_SECONDS = 0.1


class AbandonedError(Exception):
    """The client left before its answer was ready."""


class Lanes:
    """Runs work off the event loop. `close` ends its threads."""

    def __init__(self) -> None:
        self._quick = ThreadPoolExecutor(1, "quick")
        self._slow = ThreadPoolExecutor(1, "slow")
        self._quick_jobs = 0
        self._calm = asyncio.Event()
        self._calm.set()

    async def run(
        self, steps: Steps[_Result], *, quick: bool, gone: Callable[[], Awaitable[bool]]
    ) -> _Result:
        """The result of `steps`. Slow ones stop with `AbandonedError` once the client is `gone`."""
        if not quick:
            return await self._run_slowly(steps, gone)
        self._quick_jobs += 1
        self._calm.clear()
        try:
            return await asyncio.wrap_future(self._quick.submit(_finish, steps))
        finally:
            self._quick_jobs -= 1
            if not self._quick_jobs:
                self._calm.set()

    def close(self) -> None:
        self._quick.shutdown(cancel_futures=True)
        self._slow.shutdown(cancel_futures=True)

    async def _run_slowly(self, steps: Steps[_Result], gone: Callable[[], Awaitable[bool]]) -> _Result:
        while True:
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self._calm.wait(), _PATIENCE_SECONDS)
            if await gone():
                raise AbandonedError
            if results := await asyncio.wrap_future(self._slow.submit(_advance, steps)):
                return results[0]


def _advance(steps: Steps[_Result]) -> list[_Result]:
    """Take one step. The list has the result if that was the last."""
    try:
        next(steps)
    except StopIteration as end:
        return [end.value]
    return []


def _finish(steps: Steps[_Result]) -> _Result:
    while not (results := _advance(steps)):
        pass
    return results[0]
