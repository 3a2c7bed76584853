"""Sentences from content words and counts: the paper's reconstruction task."""

from collections.abc import Mapping, Sequence

from fairseq_styleeq.controls.counting import check_settings
from fairseq_styleeq.controls.wordlists import NAMES, ControlSet
from fairseq_styleeq.engines.records import Outline
from fairseq_styleeq.engines.slot.filling import Job
from fairseq_styleeq.engines.slot.source import Source
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.search.budget import AUTO, count_rows, word_costs
from fairseq_styleeq.search.gaps import Frame, unopened_brackets
from fairseq_styleeq.text.tokens import Token, is_word, normalize_all, tokenize

_PUNCTUATION = NAMES.index("punctuation")


def outline_counts(outline: Outline, controls: ControlSet) -> dict[str, int]:
    counts = {}
    for name, count in check_settings(outline.counts, controls).items():
        if isinstance(count, str):
            raise StyleEQError(f"{name} cannot be {count!r}: there is no source to change; give a count")
        counts[name] = count
    return counts


def outline_job(
    content: Sequence[str],
    requested: Mapping[str, int],
    style: int | None,
    word_bonus: float,
    controls: ControlSet,
) -> Job:
    """Content without an end mark gets a full stop. A listed word among it stays, and counts."""
    spellings = [spelt for item in content for spelt in _spellings(item)]
    if not spellings and not any(requested.values()):
        raise StyleEQError("there is nothing to make a sentence from; give at least one content word")
    if not spellings or is_word(spellings[-1]):
        spellings.append(".")
    (counts,) = count_rows([requested], controls)
    norms = normalize_all(spellings)
    words = list(zip(spellings, norms, strict=True))
    source = Source(None, [Token(*word, 0, 0) for word in words], words, norms)
    budget = counts.copy()
    if any(norm in controls.listed for norm in norms):
        is_set = counts != AUTO
        budget[is_set] = (counts - word_costs(norms, controls).sum(axis=0)).clip(0)[is_set]
    draft = source.whole
    if budget[_PUNCTUATION] != AUTO:  # a ")" that the budget cannot open is left out
        for place in reversed(unopened_brackets(norms)[budget[_PUNCTUATION] :]):
            del draft[place]
    return Job(source, draft, Frame(source.norms_of(draft), budget, counts, word_bonus=word_bonus), style)


def _spellings(item: str) -> list[str]:
    """Some tokens, such as "'s" and "J.", are whole only in their context; they are taken as they come."""
    if len(item) == 1 or (item.isalpha() and item.lower() != "cannot"):
        return [item]
    if item.lower().replace("’", "'") == "'s" or (
        item.endswith(".") and item[:-1].isalpha() and len(item) <= 4
    ):
        return [item]
    return [token.text for token in tokenize(item)]
