"""Adjectives in pairs, and words of degree on either side of them."""

from __future__ import annotations

from fairseq_styleeq.controls.wordings.rules.rule import Alternation, rule
from fairseq_styleeq.controls.wordings.sentence import BE, TaggedSentence, wordset
from fairseq_styleeq.controls.wordings.slots import Pieces

# These count, point or classify, so they join no other adjective.
_LIMITING = wordset("""
    other own same such many much few little several first second third last next only former latter whole
    certain old young new great good very more most
""")
# "Lucky enough to win" and "eager enough to go" name no degree that suffices.
_WITH_INFINITIVE = wordset(
    "kind lucky fortunate foolish stupid crazy likely willing eager ready glad apt easy"
)
_COLOURS = wordset("black white red blue green yellow grey gray brown purple")


@rule(at=("JJ",), options=("comma", "and"))
def adjective_pair(s: TaggedSentence, at: int) -> Alternation | None:
    """a long, dark passage | a long and dark passage"""
    if s.words[at + 1] not in (",", "and") or s.tags[at + 2] != "JJ" or s.tags[at + 3] != "NN":
        return None
    # With a singular noun after "a" or "this", both adjectives are surely said of the same thing.
    pair = {s.words[at], s.words[at + 2]}
    if s.words[at - 1] not in ("a", "an", "this", "that", "his", "her", "my") or pair & (
        _LIMITING | _COLOURS
    ):
        return None
    if len(pair) == 1 or s.words[at + 4] == "and":
        return None
    return Alternation(at + 1, at + 2, {"comma": (",",), "and": ("and",)})


@rule(at=("so", "such"), options=("so", "such"))
def such_a(s: TaggedSentence, at: int) -> Alternation | None:
    """so dark a night | such a dark night"""
    article, adjective = (at + 2, at + 1) if s.words[at] == "so" else (at + 1, at + 2)
    if s.words[article] not in ("a", "an") or s.tags[adjective] != "JJ" or s.tags[at + 3] != "NN":
        return None
    if s.words[adjective] in _LIMITING - {"great", "good"} or s.words[at - 1] in ("ever", "not", "no"):
        return None
    options: dict[str, Pieces] = {"so": ("so", adjective, article), "such": ("such", article, adjective)}
    # "Such a chemical change" has no degree; an adjective in "-al" or "-ic" seldom has.
    classifies = s.words[adjective].endswith(("al", "ic", "ary", "ive")) or s.tags[at + 4].startswith("NN")
    return Alternation(at, at + 3, options, ("so",) if classifies else ())


@rule(at=("enough", "sufficiently"), options=("enough", "sufficiently"))
def enough(s: TaggedSentence, at: int) -> Alternation | None:
    """strong enough to walk | sufficiently strong to walk"""
    start, adjective = (at - 1, at - 1) if s.words[at] == "enough" else (at, at + 1)
    if s.tags[adjective] != "JJ" or s.words[start + 2] not in ("to", "for"):
        return None
    if s.words[s.before_adverbs(start)] not in BE | {"'s"} or s.words[adjective] in _LIMITING:
        return None
    if s.words[adjective] in _WITH_INFINITIVE or s.tags[start - 1] == "RB":
        return None
    return Alternation(
        start, start + 2, {"enough": (adjective, "enough"), "sufficiently": ("sufficiently", adjective)}
    )
