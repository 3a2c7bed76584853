"""The routes of the JSON API. Each hands its work to a lane as steps."""

from functools import partial

from fastapi import APIRouter, Request

from fairseq_styleeq import __version__
from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.web import schema
from fairseq_styleeq.web.answers import catalogue_answer, composed_answer, find_marks, sentence_answer
from fairseq_styleeq.web.commands import equivalent_command
from fairseq_styleeq.web.lanes import STEP_SENTENCES, Steps
from fairseq_styleeq.web.places import find_places, read_text
from fairseq_styleeq.web.workers import Workers, needs_parser

# One output for a text up to this long is what a slider asks for.
_QUICK_CHARACTERS = 500


class Api:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._catalogue = catalogue_answer(workers.quick, workers.model)

    def router(self) -> APIRouter:
        """The routes, each named after its method."""
        router = APIRouter(prefix="/api", responses={"4XX": {"model": schema.Refusal}})
        for read in (self.health, self.catalogue, self.parser):
            router.get(f"/{read.__name__}")(read)
        for work in (self.transfer, self.controls, self.compose, self.command):
            router.post(f"/{work.__name__}")(work)
        return router

    async def health(self) -> schema.HealthAnswer:
        """Answers at once, however busy the models are."""
        return schema.HealthAnswer(status="ok", version=__version__)

    async def catalogue(self) -> schema.CatalogueAnswer:
        """The styles and the controls."""
        return self._catalogue

    async def parser(self) -> schema.ParserAnswer:
        """Whether parse counts can be had. The first call loads the parser, which takes seconds."""
        return schema.ParserAnswer(available=await self._workers.has_parser())

    async def transfer(self, question: schema.TransferQuestion, request: Request) -> schema.TransferAnswer:
        """Rewrite a text, as `styleeq transfer` does."""
        parse = needs_parser([*question.counts, *question.limits])
        quick = len(question.text) <= _QUICK_CHARACTERS and question.n_best == 1 and not parse
        return await self._workers.run(partial(_transfer, question), request, quick=quick, parse=parse)

    async def controls(self, question: schema.ControlsQuestion, request: Request) -> schema.ControlsAnswer:
        """Count each sentence's controls, as `styleeq controls` does."""
        parse = question.parse
        quick = len(question.text) <= _QUICK_CHARACTERS and not parse
        return await self._workers.run(partial(_controls, question), request, quick=quick, parse=parse)

    async def compose(self, question: schema.ComposeQuestion, request: Request) -> schema.Record:
        """Write a sentence from content words and counts, as `styleeq compose` does."""
        parse = needs_parser(question.counts)
        return await self._workers.run(partial(_compose, question), request, quick=not parse, parse=parse)

    async def command(self, question: schema.CommandQuestion, request: Request) -> schema.CommandAnswer:
        """A shell command that prints the rewrite of a text, with the edits made to its sentences."""
        edited = (name for edit in question.edits for name in edit.counts)
        parse = needs_parser([*question.counts, *question.limits, *edited])
        work = partial(equivalent_command, question=question, model=self._workers.model)
        return await self._workers.run(work, request, quick=False, parse=parse)


def _transfer(question: schema.TransferQuestion, rewriter: Rewriter) -> Steps[schema.TransferAnswer]:
    passages = read_text(question.text, lines=question.lines)
    places = find_places(passages)
    texts, sentences = [], list[schema.SentenceAnswer]()
    for part in rewriter.transfer_passages(passages, batch_size=STEP_SENTENCES, **question.options()):
        texts.append(part.text)
        sentences += map(sentence_answer, part.sentences, places)
        yield
    return schema.TransferAnswer(output="".join(texts), sentences=sentences, warning=part.warning)


def _controls(question: schema.ControlsQuestion, rewriter: Rewriter) -> Steps[schema.ControlsAnswer]:
    counted = rewriter.controls(**question.model_dump())
    yield
    sentences = [schema.CountedSentence(**item.to_json(), tokens=len(item.tokens)) for item in counted]
    return schema.ControlsAnswer(sentences=sentences, marks=find_marks(question.text))


def _compose(question: schema.ComposeQuestion, rewriter: Rewriter) -> Steps[schema.Record]:
    (rewrite,) = rewriter.compose([question.model_dump()], warn=False)
    yield
    return composed_answer(rewrite)
