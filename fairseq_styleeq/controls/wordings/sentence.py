"""A tagged sentence, and the shallow questions about its grammar that rules and conditions ask.

There is no parser at run time. Every answer comes from words and Penn tags, and is "no" when in doubt.
"""

from __future__ import annotations

from collections.abc import Sequence


def wordset(words: str) -> frozenset[str]:
    """Return the set of the whitespace-separated `words`."""
    return frozenset(words.split())


EDGE = ""  # the word and the tag of every position outside the sentence
STOPS = wordset(". ! ?")
MARKS = STOPS | wordset(", ; : -- ( ) [ ] “ ” ‘ ’ ' ... …") | {EDGE}
STRONG_MARKS = MARKS - {","}
OPENINGS = wordset("; : “ . ! ?") | {EDGE}

FINITE = wordset("VBD VBZ VBP MD")
NOUNS = wordset("NN NNS NNP NNPS")
NAMES = wordset("NNP NNPS")
ADJECTIVES = wordset("JJ JJR JJS")
DETERMINERS = wordset("DT PDT PRP$")
WH_TAGS = wordset("WDT WP WP$ WRB")

NOMINATIVES = wordset("i he she we they")
SUBJECTS = NOMINATIVES | wordset("you it")
BE = wordset("be am is are was were been being 'm 're")
HAVE = wordset("have has had having 've")
DO = wordset("do does did")
MODALS = wordset("can could may might must shall should will would 'll ca wo sha")
AUXILIARIES = BE | HAVE | DO | MODALS | wordset("'s 'd")
NOT = wordset("not n't")
NEGATIONS = NOT | wordset("no never neither nor none nothing nobody nowhere hardly scarcely seldom without")
SUBORDINATORS = wordset(
    "if when whenever while whilst because although though unless until till since before after as whereas"
    " whether lest where wherever"
)

_MARGIN = 8
_PRONOUNS = SUBJECTS | wordset("there thou ye")
_STANDING_ALONE = wordset("this that these those all some none both many each few most")


class TaggedSentence:
    """Words and tags that can be read a few positions past either end, where both are `EDGE`."""

    __slots__ = ("length", "tags", "words")

    def __init__(self, norms: Sequence[str], tags: Sequence[str]) -> None:
        self.length = len(norms)
        self.words = [*norms, *[EDGE] * _MARGIN]
        self.tags = [*tags, *[EDGE] * _MARGIN]

    def stretch_start(self, at: int, marks: frozenset[str] = MARKS) -> int:
        """Return the position just after the last of `marks` before `at`."""
        while self.words[at - 1] not in marks:
            at -= 1
        return at

    def stretch_end(self, at: int, marks: frozenset[str] = MARKS) -> int:
        """Return the position of the first of `marks` at or after `at`."""
        while self.words[at] not in marks:
            at += 1
        return at

    def has_word(self, start: int, end: int, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words[start:end])

    def has_tag(self, start: int, end: int, tags: frozenset[str]) -> bool:
        return not tags.isdisjoint(self.tags[start:end])

    def count_finite(self, start: int, end: int) -> int:
        return sum(map(FINITE.__contains__, self.tags[start:end]))

    def skip_adverbs(self, at: int) -> int:
        while self.tags[at] == "RB":
            at += 1
        return at

    def before_adverbs(self, at: int) -> int:
        """Return the position of the last word before `at` that is not an adverb."""
        at -= 1
        while self.tags[at] == "RB":
            at -= 1
        return at

    def noun_phrase_end(self, start: int) -> int | None:
        """Return the end of the pronoun, or the noun with its premodifiers, that begins at `start`."""
        words, tags = self.words, self.tags
        if words[start] in _PRONOUNS or tags[start] == "PRP":
            return start + 1
        at, end = start, None
        while tags[at] in DETERMINERS and at < start + 2 and (at == start or tags[start] == "PDT"):
            at += 1
        while True:
            tag = tags[at]
            if tag in NOUNS:
                end = at + 1
            elif tag == "POS":
                end = None
            elif end is not None or not self._is_premodifier(at, start):
                break
            at += 1
        if end is None and words[start] in _STANDING_ALONE and at == start + 1:
            return at
        return end

    def _is_premodifier(self, at: int, start: int) -> bool:
        tag = self.tags[at]
        if tag in ADJECTIVES or tag == "CD":
            return True
        if at == start:
            return False
        return tag in ("VBN", "VBG") or (tag in ("RB", "RBS") and self.tags[at + 1] in ADJECTIVES)

    def clause_verb(self, start: int) -> int | None:
        """Return the position of the finite verb, if a plain subject and its verb begin at `start`."""
        end = self.noun_phrase_end(start)
        if end is None or (self.tags[start] == "PRP" and self.words[start] not in _PRONOUNS):
            return None
        if self.words[end] == "of":
            end = self.noun_phrase_end(end + 1)
            if end is None:
                return None
        verb = self.skip_adverbs(end)
        return verb if self.tags[verb] in FINITE else None

    def starts_clause(self, start: int) -> bool:
        return self.clause_verb(start) is not None

    def opens(self, at: int) -> bool:
        """Tell whether `at` is the first word of a sentence, a quotation, or what follows a semicolon."""
        return self.words[at - 1] in OPENINGS

    def is_question(self, at: int) -> bool:
        """Tell whether the sentence or quotation around `at` ends in a question mark."""
        return self.words[self.stretch_end(at, STOPS | {EDGE, "”"})] == "?"
