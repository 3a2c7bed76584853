"""The bodies of the routes under /page, which are the page's own and change with it."""

from dataclasses import replace
from itertools import chain
from typing import Annotated, Literal

from pydantic import AfterValidator, Base64Bytes, BaseModel, Field, model_validator

from fairseq_styleeq.text.formats.docx.prose import passage_of
from fairseq_styleeq.text.formats.markdown_structure import markdown_structure
from fairseq_styleeq.text.passages import Mark, Passage, Span
from fairseq_styleeq.text.typography import Typography
from fairseq_styleeq.web.schema import Options, Question, Stretch, WordCounts, without_null

#: The page draws a whole document at once. This is a short novel.
MAX_DOCUMENT_CHARACTERS = 500_000
MAX_FILE_BYTES = 20 << 20
#: The sentences of one request are one batch, which nothing can interrupt.
MAX_SENTENCES = 64


class File(BaseModel):
    name: str = Field(max_length=1000)
    content: Base64Bytes = Field(max_length=MAX_FILE_BYTES)


class Context(BaseModel):
    """A paragraph as its document's reader saw it. The page sends it back with each of its sentences."""

    raw: str = Field(max_length=MAX_DOCUMENT_CHARACTERS)
    marks: list[Mark]
    protected: list[Span]
    typography: Typography
    docx: bool

    @classmethod
    def of(cls, passage: Passage, *, docx: bool) -> "Context":
        return cls(
            raw=passage.raw,
            marks=list(passage.marks),
            protected=list(passage.protected),
            typography=passage.typography,
            docx=docx,
        )

    def passage(self) -> Passage:
        """An empty paragraph of the same format lends its rules for writing, which JSON cannot hold."""
        if self.docx:
            empty = passage_of([], self.typography, whole=False)
        else:
            empty = Passage("", prose=True, typography=self.typography, structure=markdown_structure)
        return replace(empty, raw=self.raw, marks=self.marks, protected=self.protected)

    @model_validator(mode="after")
    def _in_order(self) -> "Context":
        for spans in ([mark[:2] for mark in self.marks], self.protected):
            places = [0, *chain.from_iterable(spans), len(self.raw)]
            if places != sorted(places):
                raise ValueError("its markup is out of order")
        return self


class SplitQuestion(Question):
    """A `file`, or else a `text`. The answer leaves out the paragraphs whose keys are `known`."""

    text: Annotated[str, AfterValidator(without_null)] = ""
    file: File | None = None
    known: list[str] = Field([])


class SplitSentence(BaseModel):
    """Sentences with one `key` have one rewrite. `source` is `raw` without markup and line breaks.

    No engine is given one that has an `obstacle`.
    """

    key: str
    raw: str
    source: str
    obstacle: Literal["foreign", "long"] | None


class SplitParagraph(BaseModel):
    """`gaps` lie before, between and after the sentences."""

    context: Context
    sentences: list[SplitSentence]
    gaps: list[str]


class SplitAnswer(BaseModel):
    """`gaps` lie before, between and after the paragraphs, whose keys are in `order`."""

    order: list[str]
    gaps: list[str]
    paragraphs: dict[str, SplitParagraph]
    docx: bool


class Excerpt(Question):
    """Some sentences of a paragraph, by their `numbers` from 0."""

    context: Context
    numbers: list[Annotated[int, Field(ge=0)]] = Field(min_length=1, max_length=MAX_SENTENCES)


class SentencesQuestion(Options):
    excerpts: list[Excerpt] = Field(max_length=MAX_SENTENCES)


class PageSentence(BaseModel):
    """The fields of a `SentenceAnswer` that owe nothing to the sentence's offset."""

    output: str
    replacement: str
    counts: dict[str, int]
    unmet: list[str]
    stayed: str | None
    before: WordCounts
    after: WordCounts
    spans: list[Stretch]
    alternative_spans: list[list[Stretch]]


class SaveQuestion(Question):
    """A `file`, and its `text` as it is to be: its gaps, and each sentence's replacement between them."""

    file: File
    text: str
    track_changes: bool = False
