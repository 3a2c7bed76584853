"""Whether a word belongs to an idiom or a term, where a word of the same meaning cannot stand for it.

There is no list of such phrases. Their shape gives some away, and the counts of word pairs others: "big
house" may become "large house", which books have, but "big bang" not "large bang", which they have not.
"""

from collections.abc import Sequence

from fairseq_styleeq.controls.wordings.sentence import AUXILIARIES, TaggedSentence, wordset
from fairseq_styleeq.engines.slot.word_pairs import DETERMINERS, LINKS, MOST_COUNT, partner, shipped_pairs
from fairseq_styleeq.text.tokens import is_word

#: If the two words were alike, the new one would stand with a neighbour as readily as the old one does. It
#: must do so at least this share as readily.
_LEAST_SHARE = 0.25
#: Fewer uses of a pair than this, found or expected, may be chance.
_TELLING_COUNT = 2
#: A word that comes again within this many tokens is part of a figure: "so far, so good", "on and on".
_ECHO_TOKENS = 3

_COMMON_NOUNS = wordset("NN NNS")
_MODIFIERS = wordset("JJ VBN VBG")
_CONTENT_TAGS = ("NN", "JJ", "VB")


def breaks_phrase(sentence: TaggedSentence, start: int, end: int, new: Sequence[str]) -> bool:
    """Whether to put the words `new` for the tokens `start:end` may spoil a fixed phrase."""
    old = sentence.words[start:end]
    if _is_echoed(sentence, start, end, new):
        return True
    if old[-1] != new[-1] and (_opens_phrase(sentence, end - 1) or _parts(sentence, end - 1, new[-1], 1)):
        return True
    return old[0] != new[0] and _parts(sentence, start, new[0], -1)


def _is_echoed(sentence: TaggedSentence, start: int, end: int, new: Sequence[str]) -> bool:
    words = sentence.words
    near = {*words[max(start - _ECHO_TOKENS, 0) : start], *words[end : end + _ECHO_TOKENS]}
    return any(map(is_word, near.intersection(words[start:end]).difference(new, DETERMINERS, LINKS)))


def _opens_phrase(sentence: TaggedSentence, place: int) -> bool:
    """A preposition before a bare noun, as in "on strike", or an adjective before a compound one."""
    first, second, third = sentence.tags[place : place + 3]
    if first == "IN":
        return second == "NN"
    return first == "JJ" and second in _COMMON_NOUNS and third in _COMMON_NOUNS


def _parts(sentence: TaggedSentence, place: int, new: str, step: int) -> bool:
    """Whether the word at `place` keeps company with its partner on one side, as `new` does not."""
    pairs, words = shipped_pairs(), sentence.words
    other = partner(words[: sentence.length], place, step)
    if other is None or not (pairs.total(words[place]) and pairs.total(new)):
        return False
    is_tight = _is_tight(sentence, *sorted((place, other)))
    if not is_tight and (not sentence.tags[other].startswith(_CONTENT_TAGS) or words[other] in AUXILIARIES):
        return False
    had, has = (pairs.count(*(word, words[other])[::step]) for word in (words[place], new))
    if is_tight and has < (_TELLING_COUNT if had >= _TELLING_COUNT else 1):
        return True
    expected = min(had * pairs.total(new) / pairs.total(words[place]), MOST_COUNT)
    return expected >= _TELLING_COUNT and has < _LEAST_SHARE * expected


def _is_tight(sentence: TaggedSentence, left: int, right: int) -> bool:
    """Terms have this shape, and most are too rare to be counted. So the new pair must have been seen."""
    if right != left + 1:
        return False
    first, second = sentence.tags[left], sentence.tags[right]
    return (first in _MODIFIERS and second in _COMMON_NOUNS) or (first, second) == ("IN", "NN")
