"""What the engines need to know of counts: a text's own, and those that a request holds fixed."""

from collections.abc import Sequence

from fairseq_styleeq.controls.annotators import find_annotator
from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.wordlists import BUILT_IN, CONTROLS, ControlSet
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.text.tokens import tokenize, words


def count_texts(
    texts: Sequence[str], *, parses: bool, controls: ControlSet = BUILT_IN
) -> list[dict[str, int]]:
    """Word-list counts, with the parse counts if those are wanted and a parser is installed."""
    counts = [count_words(words(text), controls) for text in texts]
    if not (parses and texts and (annotator := find_annotator())):
        return counts
    annotations = annotator.annotate([[token.text for token in tokenize(text)] or ["."] for text in texts])
    return [annotation.counts | own for annotation, own in zip(annotations, counts, strict=True)]


def kept_controls(request: Request) -> set[str]:
    """The controls whose words stay in place. A count that is set wins over keeping its words."""
    named = {
        name
        for control in CONTROLS
        if control.name in request.counts
        for name in (control.name, *control.parts)
    }
    return {
        control.name for control in CONTROLS if control.words and request.keep & {control.name, control.group}
    } - named
