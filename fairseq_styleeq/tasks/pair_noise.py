"""Changes to training pairs that prepare a model for text from outside its corpus."""

from collections.abc import Sequence
from random import Random

from fairseq_styleeq.search.budget import UNLISTED
from fairseq_styleeq.search.vocabulary import PLACEHOLDERS, PieceVocabulary, placeholder_kind
from fairseq_styleeq.text.subwords import JOIN

Pieces = list[int]
Word = tuple[int, ...]

_COMMON_PIECES = 250  # these carry the grammar, and are never swapped out
_MOST_SWAPS = 4
_PLACEHOLDER_SHARE = 0.6
_NUMBER_SHARE = 0.15
_SHORTEST_SENTENCE = 4
_LENGTH_RATIO = 1.6


class PairNoise:
    """Swaps words in a pair, or cuts a sentence out of it. Pieces come without tag and end."""

    def __init__(self, vocabulary: PieceVocabulary, swap_words: Sequence[str]) -> None:
        self._vocabulary = vocabulary
        self._continues: list[bool] = vocabulary.continues.tolist()
        self._swap_words = {
            kind: [word for word in swap_words if placeholder_kind(word) == kind] for kind in ("name", "word")
        }
        self._clause_ends = set(vocabulary.lookup(JOIN + mark for mark in ";:"))
        self._stops = self._clause_ends | set(vocabulary.lookup(JOIN + mark for mark in ".?!"))

    def swap(self, source: Pieces, target: Pieces, random: Random) -> tuple[Pieces, Pieces]:
        """Replace a few uncommon words on both sides by placeholders, numbers or words from elsewhere."""
        sides = self._words(source), self._words(target)
        shared = [word for word in dict.fromkeys(sides[0]) if self._is_swappable(word) and word in sides[1]]
        shared = [word for word in shared if sides[0].count(word) == sides[1].count(word)]
        chosen = random.sample(shared, min(len(shared), random.randint(1, _MOST_SWAPS)))
        numbers = random.sample(range(len(PLACEHOLDERS["word"])), len(chosen))
        new = {
            word: self._replacement(word, number, random)
            for word, number in zip(chosen, numbers, strict=True)
        }
        source, target = ([piece for word in side for piece in new.get(word, word)] for side in sides)
        return source, target

    def cut(self, source: Pieces, target: Pieces, random: Random) -> tuple[Pieces, Pieces]:
        """One sentence or main clause, written as a whole sentence, if both sides divide alike."""
        sources, targets = self._sentences(source), self._sentences(target)
        if len(sources) != len(targets) or len(sources) < 2:
            return source, target
        pairs = list(zip(sources, targets, strict=True))
        if any(max(map(len, pair)) > _LENGTH_RATIO * min(map(len, pair)) for pair in pairs):
            return source, target
        pair = random.choice(pairs)
        if min(map(len, pair)) < _SHORTEST_SENTENCE or any(side[-1] not in self._stops for side in pair):
            return source, target
        return self._as_sentence(pair[0]), self._as_sentence(pair[1])

    def _words(self, pieces: Pieces) -> list[Word]:
        return [tuple(run) for run in _runs(pieces, [not self._continues[piece] for piece in pieces])]

    def _sentences(self, pieces: Pieces) -> list[Pieces]:
        return _runs(pieces, [piece in self._stops for piece in pieces])

    def _is_swappable(self, word: Word) -> bool:
        first = word[0]
        is_rare = len(word) > 1 or self._vocabulary.folded[first] >= _COMMON_PIECES
        return (
            is_rare
            and self._vocabulary.symbols[first][0].isalnum()
            and self._vocabulary.classes[first] == UNLISTED
        )

    def _replacement(self, word: Word, number: int, random: Random) -> Word:
        kind = placeholder_kind(self._vocabulary.symbols[word[0]])
        if random.random() < _NUMBER_SHARE:
            kind = "number"
        if random.random() < _PLACEHOLDER_SHARE or not self._swap_words.get(kind):
            return (self._vocabulary.ids[PLACEHOLDERS[kind][number]],)
        pieces = self._vocabulary.subwords.split_token(random.choice(self._swap_words[kind]))
        return tuple(self._vocabulary.lookup(pieces))

    def _as_sentence(self, pieces: Pieces) -> Pieces:
        first, *middle, last = pieces
        symbol, ids = self._vocabulary.symbols[first], self._vocabulary.ids
        capital = ids.get(symbol[0].upper() + symbol[1:], first)
        return [capital, *middle, ids.get(f"{JOIN}.", last) if last in self._clause_ends else last]


def _runs(pieces: Pieces, is_last: Sequence[bool]) -> list[Pieces]:
    ends = [index + 1 for index, last in enumerate(is_last[:-1]) if last]
    return [pieces[start:end] for start, end in zip([0, *ends], [*ends, len(pieces)], strict=True)]
