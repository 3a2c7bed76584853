"""The page's own routes. It splits a document once, and then asks for a few sentences at a time."""

from functools import partial

from fastapi import APIRouter, Request, Response

from fairseq_styleeq.api import Rewriter
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.formats.docx import DocxDocument
from fairseq_styleeq.web.answers import find_marks, sentence_answer
from fairseq_styleeq.web.files import open_file, saved
from fairseq_styleeq.web.lanes import Steps
from fairseq_styleeq.web.page_schema import (
    MAX_SENTENCES,
    Excerpt,
    PageSentence,
    SaveQuestion,
    SentencesQuestion,
    SplitAnswer,
    SplitQuestion,
)
from fairseq_styleeq.web.places import Place, find_places, read_text, rewrite_in_place, rewriting_with
from fairseq_styleeq.web.schema import SentenceAnswer
from fairseq_styleeq.web.splitting import check_length, split_answer
from fairseq_styleeq.web.workers import Workers, needs_parser

#: What stands between the runs of a Word file's text.
_WITHOUT_JOINTS = dict.fromkeys(range(3))


class PageApi:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers

    def router(self) -> APIRouter:
        """The routes, each named after its method."""
        router = APIRouter(prefix="/page", include_in_schema=False)
        for work in (self.split, self.sentences, self.save):
            router.post(f"/{work.__name__}")(work)
        return router

    def split(self, question: SplitQuestion) -> SplitAnswer:
        """The paragraphs and sentences of a text or a file. No model is needed, so it waits in no lane."""
        check_length(len(question.text))
        document = question.file and open_file(question.file)
        passages = document.passages() if document else read_text(question.text)
        return split_answer(passages, set(question.known), docx=isinstance(document, DocxDocument))

    async def sentences(self, question: SentencesQuestion, request: Request) -> list[PageSentence]:
        """Rewrite some sentences in one batch. One output for one sentence is the sentence in hand."""
        count = sum(len(excerpt.numbers) for excerpt in question.excerpts)
        if count > MAX_SENTENCES:
            raise StyleEQError(f"{count} sentences are asked for at once; ask for up to {MAX_SENTENCES}")
        quick = count == question.n_best == 1
        parse = needs_parser([*question.counts, *question.limits])
        return await self._workers.run(partial(_sentences, question), request, quick=quick, parse=parse)

    def save(self, question: SaveQuestion) -> Response:
        return Response(saved(question), media_type="application/octet-stream")


def _sentences(question: SentencesQuestion, rewriter: Rewriter) -> Steps[list[PageSentence]]:
    places = [place for excerpt in question.excerpts for place in _places(excerpt)]
    sentences = rewrite_in_place(places, rewriting_with(rewriter, question.options()))
    answers = [_as_shown(answer) for answer in map(sentence_answer, sentences, places)]
    yield from ()  # One step: a second would wait for its turn behind other work.
    return answers


def _as_shown(answer: SentenceAnswer) -> PageSentence:
    """The marks are those of the replacement without its joints, as the page shows it."""
    if (shown := answer.replacement.translate(_WITHOUT_JOINTS)) != answer.replacement:
        answer.after.marks = find_marks(shown)
    return PageSentence(**dict(answer))


def _places(excerpt: Excerpt) -> list[Place]:
    places = list(find_places([excerpt.context.passage()]))
    if max(excerpt.numbers) >= len(places):
        raise StyleEQError("the page and the server cut this text differently; reload the page")
    return [places[number] for number in excerpt.numbers]
