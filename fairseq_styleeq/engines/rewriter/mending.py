"""Most outputs that fail do so by one word. The model is made to copy that word, and goes on from there.

CTranslate2's search takes no constraints, but it does take the start of the output.
"""

from fairseq_styleeq.engines.guards import content
from fairseq_styleeq.engines.guards.lexicon import Exchanges
from fairseq_styleeq.engines.guards.terms import PERSONS, Reading
from fairseq_styleeq.text.edits import changes


def mended_start(source: Reading, output: Reading, exchanges: Exchanges) -> str | None:
    """`output` as far as its first lost or invented word, and then what the source has there."""
    lost = {*content.lost_words(source, output, exchanges), *(source.term_set & PERSONS) - output.term_set}
    invented = {*content.invented_words(source, output, exchanges)}
    for start, end, new_start, new_end in changes(source.text, output.text):
        ends = _ends(source, start, end, lost)
        if ends or _ends(output, new_start, new_end, invented):
            following = next((token.end for token in source.tokens if token.end > start), end)
            written, copied = output.text[:new_start].rstrip(), source.text[start : max([following, *ends])]
            return f"{written}{' ' * source.text[:start].endswith(' ')}{copied}".strip()
    return None


def _ends(reading: Reading, start: int, end: int, terms: set[str]) -> list[int]:
    """Where each of `terms` ends that stands between `start` and `end`."""
    return [
        word.end
        for word, term in zip(reading.words, reading.terms, strict=True)
        if start <= word.start < end and not terms.isdisjoint(content.parts_of(term))
    ]
