"""The lines of fairseq-interactive: a sentence, then perhaps `|||` and what is asked of it.

He left the room, and she stayed. ||| style=gothic conjunction=+1 punctuation=2
"""

import logging
from functools import cache

from fairseq_styleeq.controls.annotators import Annotation, Annotator, find_annotator, load_annotator
from fairseq_styleeq.controls.counting import count_words, parse_settings
from fairseq_styleeq.controls.own import count_by_functions
from fairseq_styleeq.controls.wordlists import ControlSet
from fairseq_styleeq.corpora.rows import Row
from fairseq_styleeq.corpora.toy_annotator import ToyAnnotator
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.tokens import tokenize

logger = logging.getLogger(__name__)


def parse_line(line: str, controls: ControlSet) -> tuple[str, str | None, dict[str, int | str]]:
    """The sentence, the style if one is named, and the counts that are set."""
    text, _, asked = line.partition("|||")
    if not tokenize(text):
        raise StyleEQError("it has no sentence; write one before |||")
    items = asked.replace(",", " ").split()
    styles = [item.removeprefix("style=") for item in items if item.startswith("style=")]
    settings = parse_settings((item for item in items if not item.startswith("style=")), controls)
    return text.strip(), styles[-1] if styles else None, settings


@cache
def annotator_like(name: str, *, required: bool) -> Annotator | None:
    """The annotator that a data set calls `name`, so that typed lines are read as its sentences were."""
    if name == ToyAnnotator.name:
        return ToyAnnotator()
    try:
        annotator = load_annotator("stanza" if name.startswith("stanza") else "spacy")
    except StyleEQError:
        if required:
            raise
        return find_annotator()
    if annotator.name != name:
        logger.warning("lines are annotated by %s, and the data set was by %s", annotator.name, name)
    return annotator


def annotate_line(text: str, annotator: Annotator | None, controls: ControlSet) -> Row:
    """Without an annotator, the row has no tags and no parse counts."""
    tokens = tokenize(text)
    spelt = [token.text for token in tokens]
    norms = [token.norm for token in tokens]
    blank = [""] * len(tokens)
    annotation = annotator.annotate([spelt])[0] if annotator else Annotation(blank, blank, blank, {})
    return Row(
        text=text,
        style="",
        author="",
        book="",
        tokens=spelt,
        tags=annotation.tags,
        coarse_tags=annotation.coarse_tags,
        lemmas=annotation.lemmas,
        counts=annotation.counts
        | count_words(norms, controls)
        | count_by_functions(norms, controls.functions),
    )
