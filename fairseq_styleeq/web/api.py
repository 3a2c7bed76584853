"""The routes of the JSON API. Each hands its work to a lane as steps."""

import asyncio
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from fastapi import APIRouter, Request

from fairseq_styleeq import __version__
from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.controls.annotators import find_annotator
from fairseq_styleeq.controls.wordlists import find_control
from fairseq_styleeq.web import schema
from fairseq_styleeq.web.answers import catalogue_answer, composed_answer, find_marks, sentence_answer
from fairseq_styleeq.web.commands import equivalent_command
from fairseq_styleeq.web.lanes import Lanes, Steps

_Answer = TypeVar("_Answer")
# One output for a text up to this long is what a slider asks for.
_QUICK_CHARACTERS = 500


class Api:
    """The API over the shipped bundles, and the one at `model`."""

    def __init__(self, model: Path | None) -> None:
        self._model = model
        self._rewriter = Rewriter(model)
        self._lanes = Lanes()
        self._catalogue = catalogue_answer(self._rewriter, model)

    def router(self) -> APIRouter:
        """The routes, each named after its method."""
        router = APIRouter(prefix="/api", responses={"4XX": {"model": schema.Refusal}})
        for read in (self.health, self.catalogue, self.parser):
            router.get(f"/{read.__name__}")(read)
        for work in (self.transfer, self.controls, self.compose, self.command):
            router.post(f"/{work.__name__}")(work)
        return router

    def warm_up(self) -> None:
        """Load the model that the page opens with, and all that a slider needs of it."""
        first = next(iter(self._rewriter.styles), None)
        self._rewriter.transfer("It was very dark.", to=first, counts={"conjunction": 1}, warn=False)

    def close(self) -> None:
        self._lanes.close()

    async def health(self) -> schema.HealthAnswer:
        """Answers at once, however busy the models are."""
        return schema.HealthAnswer(status="ok", version=__version__)

    async def catalogue(self) -> schema.CatalogueAnswer:
        """The styles and the controls."""
        return self._catalogue

    async def parser(self) -> schema.ParserAnswer:
        """Whether parse counts can be had. The first call loads the parser, which takes seconds."""
        return schema.ParserAnswer(available=await asyncio.shield(asyncio.wrap_future(self._parser)))

    async def transfer(self, question: schema.TransferQuestion, request: Request) -> schema.TransferAnswer:
        """Rewrite a text, as `styleeq transfer` does."""
        quick = len(question.text) <= _QUICK_CHARACTERS and question.n_best == 1
        return await self._run(self._transfer(question), request, quick=quick, parse=_parses(question.counts))

    async def controls(self, question: schema.ControlsQuestion, request: Request) -> schema.ControlsAnswer:
        """Count each sentence's controls, as `styleeq controls` does."""
        quick = len(question.text) <= _QUICK_CHARACTERS
        return await self._run(self._controls(question), request, quick=quick, parse=question.parse)

    async def compose(self, question: schema.ComposeQuestion, request: Request) -> schema.Record:
        """Write a sentence from content words and counts, as `styleeq compose` does."""
        return await self._run(self._compose(question), request, quick=True, parse=_parses(question.counts))

    async def command(self, question: schema.CommandQuestion, request: Request) -> schema.CommandAnswer:
        """A shell command that prints the rewrite of a text, with the edits made to its sentences."""
        parse = _parses(question.counts) or any(_parses(edit.counts) for edit in question.edits)
        steps = equivalent_command(self._rewriter, question, self._model)
        return await self._run(steps, request, quick=False, parse=parse)

    @cached_property
    def _parser(self) -> Future[bool]:
        """The parser loads on a thread of its own, so that neither lane waits for it."""
        loader = ThreadPoolExecutor(1, "parser")
        available = loader.submit(lambda: find_annotator() is not None)
        loader.shutdown(wait=False)
        return available

    async def _run(self, steps: Steps[_Answer], request: Request, *, quick: bool, parse: bool) -> _Answer:
        if parse:
            await self.parser()
        return await self._lanes.run(steps, quick=quick and not parse, gone=request.is_disconnected)

    def _transfer(self, question: schema.TransferQuestion) -> Steps[schema.TransferAnswer]:
        texts, sentences = [], list[schema.SentenceAnswer]()
        for part in self._rewriter.stream(**question.model_dump(), warn=False, batch_size=1):
            texts.append(part.text)
            sentences += [sentence_answer(sentence, question.text) for sentence in part.sentences]
            yield
        return schema.TransferAnswer(output="".join(texts), sentences=sentences, warning=part.warning)

    def _controls(self, question: schema.ControlsQuestion) -> Steps[schema.ControlsAnswer]:
        counted = self._rewriter.controls(**question.model_dump())
        yield
        sentences = [schema.CountedSentence(**item.to_json(), tokens=len(item.tokens)) for item in counted]
        return schema.ControlsAnswer(sentences=sentences, marks=find_marks(question.text))

    def _compose(self, question: schema.ComposeQuestion) -> Steps[schema.Record]:
        (rewrite,) = self._rewriter.compose([question.model_dump()], warn=False)
        yield
        return composed_answer(rewrite)


def _parses(names: Iterable[str]) -> bool:
    """Whether one of the controls called `names` needs the parser."""
    return any(find_control(name).label for name in names)
