"""The bodies of the JSON API's requests and answers. Offsets count code points."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, create_model

from fairseq_styleeq.engines.request import OPTIONS, Option, Request

MAX_CHARACTERS = 100_000
MAX_CONTENT_WORDS = 100
MAX_EDITS = 1000
MAX_N_BEST = 16


def without_null(text: str) -> str:
    if "\0" in text:
        raise ValueError("it has a null character; send text, not binary data")
    return text


Text = Annotated[str, Field(max_length=MAX_CHARACTERS), AfterValidator(without_null)]
Name = Annotated[str, Field(max_length=100), AfterValidator(without_null)]
Counts = Annotated[dict[Name, int | Name], Field(max_length=100)]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


_KINDS: dict[str, Any] = {
    "name": Name | None,
    "number": float | None,
    "integer": int,
    "switch": bool,
    "terms": Annotated[list[Name], Field(max_length=100)],
    "counts": Counts,
}
#: A server takes less than the command line does.
_BOUNDS = {"n_best": (1, MAX_N_BEST), "siblings": (0, MAX_N_BEST), "seed": (0, 2**63 - 1)}


def _field(option: Option, default: Any) -> tuple[Any, Any]:
    """The type and the description of one of the options that `Request` declares."""
    kind = _KINDS.get(option.kind)
    if option.choices:
        chosen: Any = Literal[option.choices]
        kind = chosen | None if kind else Annotated[list[chosen], Field(max_length=len(option.choices))]
    least, most = _BOUNDS.get(option.name, option.bounds) or (None, None)
    default = list(default) if isinstance(default, frozenset | tuple) else default
    return kind, Field(default, description=option.help, ge=least, le=most)


class _Text(Question):
    text: Text
    lines: bool = Field(False, description="Take each line as one unit.")


_OPTION_FIELDS: dict[str, Any] = {
    option.name: _field(option, getattr(Request(), attribute)) for attribute, option in OPTIONS.items()
}
_OptionFields: Any = create_model("OptionFields", __base__=Question, **_OPTION_FIELDS)


class Options(_OptionFields):
    def options(self) -> dict[str, Any]:
        """The keywords for a `Rewriter`."""
        return dict(self.model_dump(include=set(_OPTION_FIELDS)))


class TransferQuestion(Options, _Text):
    """A text, and the options of `styleeq transfer`."""


class SentenceEdit(Question):
    """What was done to one sentence: `counts` of its own, or an `output` chosen by hand, which wins."""

    index: int = Field(ge=0)
    counts: Counts = {}
    output: Text | None = None


class CommandQuestion(TransferQuestion):
    edits: list[SentenceEdit] = Field([], max_length=MAX_EDITS)


class ControlsQuestion(_Text):
    parse: bool = Field(False, description="Add the parse counts, if a parser is installed.")


class ComposeQuestion(Question):
    content: list[Name] = Field(min_length=1, max_length=MAX_CONTENT_WORDS)
    counts: Counts = {}
    style: Name | None = None


class CountedWord(BaseModel):
    """A word that `control` counts."""

    start: int
    end: int
    control: str


class WordCounts(BaseModel):
    """A sentence's length and word-list counts."""

    tokens: int
    counts: dict[str, int]
    marks: list[CountedWord]


class Stretch(BaseModel):
    """A stretch of a source, what it became, and what else could stand there. Each has its leading space."""

    source: str
    output: str
    wordings: list[str] = []


class Record(BaseModel):
    """The record of `styleeq transfer --format jsonl`, and a reading of its output."""

    source: str
    output: str
    style: str | None
    requested: dict[str, int]
    counts: dict[str, int]
    unmet: list[str]
    alternatives: list[str]
    after: WordCounts


class SentenceAnswer(Record):
    """`replacement` takes the place of the text from `start` to `end`.

    It, the spans and the marks keep the markup and line breaks that `source` and `output` are without.
    `stayed` names the guard that turned down the best rewrite, if the sentence is unchanged for that reason.
    """

    start: int
    end: int
    replacement: str
    stayed: str | None
    before: WordCounts
    spans: list[Stretch]
    alternative_spans: list[list[Stretch]]


class TransferAnswer(BaseModel):
    output: str
    sentences: list[SentenceAnswer]
    warning: str | None


class CountedSentence(BaseModel):
    """The record of `styleeq controls --format jsonl`, and the sentence's length."""

    text: str
    content: list[str]
    counts: dict[str, int]
    tokens: int


class ControlsAnswer(BaseModel):
    sentences: list[CountedSentence]
    marks: list[CountedWord]


class CommandAnswer(BaseModel):
    """A POSIX shell command, and the text that it prints."""

    command: str
    output: str


class StyleEntry(BaseModel):
    name: str
    description: str
    modes: list[str] = Field(description="The default comes first.")
    composes: bool
    own: bool = Field(description="Whether the style comes from --model.")
    strength: float = Field(description="The default strength in the default mode.")
    strengths: dict[str, float] = Field(description="The default strength in each mode.")
    rates: dict[str, float] = Field(description="Mean counts per 100 tokens.")
    usual: dict[str, list[float]] = Field(description="The 10th and 90th percentile of each rate.")


class ControlEntry(BaseModel):
    name: str
    group: str
    description: str
    example: str
    words: list[str]
    parts: list[str]
    needs_parser: bool


class CatalogueAnswer(BaseModel):
    styles: list[StyleEntry]
    controls: list[ControlEntry]


class ParserAnswer(BaseModel):
    available: bool


class HealthAnswer(BaseModel):
    status: Literal["ok"]
    version: str


class Refusal(BaseModel):
    error: str = Field(description="One line that names the cause and the cure.")
