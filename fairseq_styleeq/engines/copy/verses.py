"""A user's text as the verses that a parallel model reads, and its output as text again.

Whatever the model could only spoil (numbers, addresses, unknown words and characters, words to keep) is held
back, and a placeholder goes in its stead.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from fairseq_styleeq.engines.copy.screening import KnownWords
from fairseq_styleeq.search.vocabulary import PLACEHOLDERS, UNKNOWN, PieceVocabulary, placeholder_kind
from fairseq_styleeq.text.subwords import JOIN, join_pieces, mark_joins, plain_tokens, plain_words

LONGEST_VERSE = 100  # pieces

_STRAIGHT = str.maketrans("“”‘’", "\"\"''")
_CHUNK = re.compile(r"(?:(?!--)[^\s—])+")
_OPENING, _CLOSING = "\"'`([", "\"'.,;:!?)]"
_ORDINARY = re.compile(r"[A-Za-z'*\[\],;-]*")
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|St|Prof|Rev|Capt|[A-HJ-NP-Z])\.(?: [A-Z]\.)*(?: [A-Z]\w+)")
_BREAKS = [re.compile(rf"{mark} ") for mark in (r"[.?!][\"'”’)]*", "[;:]", ",", "")]
_ENDING = re.compile(r"""([.,;:!?—-]{0,9})(["')\]]{0,9})$""")
_HELD = "\ue000"  # stands for a held span while the text is tokenized

Span = tuple[int, int]


@dataclass(frozen=True)
class Verse:
    """A stretch of text, its `pieces`, and the text behind each placeholder among them."""

    text: str
    pieces: list[int]
    held: dict[int, str]

    @property
    def is_foreign(self) -> bool:
        """Whether it holds back more than names: a sign of text unlike the corpus."""
        return any(placeholder_kind(held) != "name" for held in self.held.values())


class VerseReader:
    """Cuts text into verses. `keep_words` are held back too."""

    def __init__(
        self, vocabulary: PieceVocabulary, known: KnownWords, *, keep_words: Iterable[str] = ()
    ) -> None:
        self._vocabulary, self._known = vocabulary, known
        self._patterns = [_TITLE] + [
            re.compile(rf"(?<!\w){re.escape(word.translate(_STRAIGHT))}(?!\w)", re.IGNORECASE)
            for word in map(str.strip, keep_words)
            if word
        ]

    def read(self, text: str) -> list[Verse]:
        """Verses that give `text` when joined with spaces. One without pieces is to be left as it is."""
        return self._divide(text, self._held_spans(text))

    def _divide(self, text: str, spans: Sequence[Span]) -> list[Verse]:
        verse = self._encode(text, spans)
        if verse and len(verse.pieces) <= LONGEST_VERSE:
            return [verse]
        cut = _best_break(text, spans)
        if cut is None:
            return [Verse(text, [], {})]
        later = [(start - cut - 1, end - cut - 1) for start, end in spans if start > cut]
        return self._divide(text[:cut], spans[: len(spans) - len(later)]) + self._divide(
            text[cut + 1 :], later
        )

    def _encode(self, text: str, spans: Sequence[Span]) -> Verse | None:
        """None if the text has more to hold back than there are placeholders."""
        free = {kind: self._vocabulary.lookup(symbols) for kind, symbols in PLACEHOLDERS.items()}
        ids: dict[str, int] = {}
        for held in (text[start:end] for start, end in spans):
            if held not in ids:
                if not free[placeholder_kind(held)]:
                    return None
                ids[held] = free[placeholder_kind(held)].pop(0)
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        masked = _HELD.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        masked = masked.translate(_STRAIGHT)
        # A placeholder must be marked as a word is, so a letter takes its place for that.
        tokens = plain_tokens(masked)
        marked = mark_joins(masked.replace(_HELD, "x"), [token.replace(_HELD, "x") for token in tokens])
        waiting = iter(ids[text[start:end]] for start, end in spans)
        pieces: list[int] = []
        for token, spelt in zip(tokens, marked, strict=True):
            pieces += [next(waiting)] if token == _HELD else self._lookup(spelt)
        if UNKNOWN in pieces or not plain_words(masked):
            pieces = []
        return Verse(text, pieces, {placeholder: held for held, placeholder in ids.items()})

    def _lookup(self, token: str) -> list[int]:
        pieces = self._vocabulary.lookup(self._vocabulary.subwords.split_token(token))
        if pieces == [UNKNOWN]:  # a mark that the corpus spaces differently
            mark = token.strip(JOIN)
            spacings = self._vocabulary.lookup([JOIN + mark, mark + JOIN, JOIN + mark + JOIN, mark])
            return [next((piece for piece in spacings if piece != UNKNOWN), UNKNOWN)]
        return pieces

    def _held_spans(self, text: str) -> list[Span]:
        straight = text.translate(_STRAIGHT)
        spans = [match.span() for pattern in self._patterns for match in pattern.finditer(straight)]
        opens_clause = True
        for chunk in _CHUNK.finditer(straight):
            opened = chunk[0].lstrip(_OPENING)
            core = opened.rstrip(_CLOSING).removesuffix("'s")
            start = chunk.end() - len(opened)
            if core and not self._is_known(core, opens_clause or start > chunk.start()):
                spans.append((start, start + len(core)))
            opens_clause = not opened[-1:].isalnum()
        return _merge(spans)

    def _is_known(self, core: str, opens_clause: bool) -> bool:
        words = plain_words(core)
        return (
            bool(_ORDINARY.fullmatch(core))
            and all(self._known.knows(word, opens_clause=opens_clause) for word in words)
            and (bool(words) or UNKNOWN not in self._lookup(core))
        )


def write_verse(verse: Verse, pieces: Sequence[int], vocabulary: PieceVocabulary, *, is_whole: bool) -> str:
    """The text of a model's output `pieces`, made to open and close as its source does.

    Verses run on into each other, so the model may end a sentence with a comma or leave a quotation open. A
    verse that is a part of a longer text, and so not `is_whole`, keeps whatever case and mark it had at its
    edges.
    """
    source = verse.text.translate(_STRAIGHT)
    text = join_pieces(_HELD if piece in verse.held else vocabulary.symbols[piece] for piece in pieces)
    text = _match_edges(source, _drop_unpaired(source, text), is_whole=is_whole)
    held = iter(verse.held[piece] for piece in pieces if piece in verse.held)
    return re.sub(_HELD, lambda _: next(held), text)


def _merge(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _best_break(text: str, spans: Sequence[Span]) -> int | None:
    """The space to cut at: after the strongest mark that is not near an edge, and then nearest the middle."""
    inside = {place for start, end in spans for place in range(start, end)}
    for pattern in _BREAKS:
        places = [match.end() - 1 for match in pattern.finditer(text) if match.end() - 1 not in inside]
        best = min(places, key=lambda place: abs(2 * place - len(text)), default=None)
        if best is not None and (pattern is _BREAKS[-1] or len(text) < 10 * best < 9 * len(text)):
            return best
    return None


def _is_paired(text: str, marks: str) -> bool:
    return (
        text.count(marks[0]) % 2 == 0
        if marks[0] == marks[1]
        else text.count(marks[0]) == text.count(marks[1])
    )


def _drop_unpaired(source: str, text: str) -> str:
    for marks in ('""', "()", "[]"):
        if _is_paired(source, marks) and not _is_paired(text, marks):
            closes_speech = marks == '""' and re.search(r'(?:^|\s)"[^"]+$', text)
            text = f'{text}"' if closes_speech else text.translate(str.maketrans("", "", marks))
    return text.strip()


def _match_edges(source: str, text: str, *, is_whole: bool) -> str:
    before, after = _ENDING.search(source), _ENDING.search(text)
    if before and after:
        is_stop = [ending[1].endswith((".", "!", "?")) for ending in (before, after)]
        if not is_whole or not before[1] or (is_stop[0] and not is_stop[1]):
            text = text[: after.start()].rstrip() + before[1] + after[2]
    first, own = re.search(r"\w", source), re.search(rf"[\w{_HELD}]+", text)
    if first and own and first[0].isupper():
        return text[: own.start()] + own[0][0].upper() + text[own.start() + 1 :]
    if first and own and not is_whole and own[0] != "I" and own[0] not in source.split():
        return text[: own.start()] + own[0][0].lower() + text[own.start() + 1 :]
    return text
