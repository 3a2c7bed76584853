"""The order of dependent and main clause, and of an owner and what is owned."""

from __future__ import annotations

from fairseq_styleeq.controls.wordings.rules.clauses import is_dependent
from fairseq_styleeq.controls.wordings.rules.rule import Alternation, rule
from fairseq_styleeq.controls.wordings.rules.vocabulary import ASKING, PERSONS, REPORTING, TELLING, TIMES
from fairseq_styleeq.controls.wordings.sentence import (
    AUXILIARIES,
    MARKS,
    NAMES,
    NEGATIONS,
    NOUNS,
    TaggedSentence,
    wordset,
)
from fairseq_styleeq.controls.wordings.slots import Pieces, span

_MOVABLE = wordset("if when whenever although though while after before unless because")
_POINTING_BACK = wordset("""
    he him his himself she her hers herself it its itself they them their themselves this that these those
    such so one there then other another same
""")
_TIED = (
    ASKING | REPORTING | TELLING | wordset("even only just as than but and or yet still nevertheless ought")
)
_OWNED = wordset("""
    face eyes voice hand hands arm arms head heart mind soul body lips features countenance name death life
    father mother son daughter wife husband brother sister words letter conduct character thoughts feelings
    arrival absence presence departure return attention opinion doctrine philosophy theory works chamber
    apartment fate happiness hull crew engines surface orbit atmosphere answer reply question smile gaze
    tone manner appearance behaviour behavior intention intentions purpose wishes anger shoulder shoulders
    throat neck chest feet legs fingers ear ears activity faculties duty rights expression brain brow cheeks
    hair nose mouth forehead skin nerves memory illness health marriage childhood youth family friends
    servants promise offer request proposal plan plans orders speech remark remarks argument views system
    influence position career experience efforts actions movements footsteps steps laugh laughter breath
    glance teeth wrist knees temper suspicions curiosity impatience
""")
_NEVER_OWNED = wordset(
    "eye way sake part own room house place business side back love fear sight picture portrait"
)
_IN_IDIOMS = wordset("life heart surface head face hand hands eyes")
_OWNERS = PERSONS | wordset("ship planet creature animal mind organism pupil teacher spectator")


@rule(at=_MOVABLE, options=("first", "last"), cases=_MOVABLE)
def clause_order(s: TaggedSentence, at: int) -> Alternation | None:
    """When it rained, we left | We left when it rained"""
    word, stop = s.words[at], s.stretch_end(at)
    concedes = word in ("although", "though")
    if s.opens(at) and s.words[stop] == ",":
        start, end = at, s.stretch_end(stop + 1)
        dependent, main = (at, stop), (stop + 1, end)
    else:
        last = at - 1 if s.words[at - 1] == "," else at
        start, end = s.stretch_start(last), stop
        dependent, main = (at, stop), (start, last)
        if (
            (last < at) != concedes
            or s.words[last - 1] in AUXILIARIES | TIMES
            or s.tags[last - 1] in ("RB", "IN")
        ):
            return None
        if word == "when" and s.has_word(start, last, wordset("had was were")):
            return None  # "He had just left when it rained" tells of the rain
    if (
        not s.opens(start)
        or s.words[end] not in (".", ";")
        or end - start > 22
        or s.words[end - 1] in AUXILIARIES
    ):
        return None
    if not (_is_simple(s, at + 1, stop) and _is_simple(s, *main)) or s.has_word(start, end, _TIED):
        return None
    if s.has_word(*main, NEGATIONS) and not concedes and word != "unless":
        return None
    earlier, later = sorted((dependent, main))
    if s.has_tag(*earlier, NOUNS) and _refers_back(s, earlier, later):
        return None
    if s.has_tag(*later, NOUNS) and _refers_back(s, later, earlier):
        return None
    options: dict[str, Pieces] = {
        "first": (*span(*dependent), ",", *span(*main)),
        "last": (*span(*main), *([","] if concedes else []), *span(*dependent)),
    }
    return Alternation(start, end, options, case=word)


def _is_simple(s: TaggedSentence, start: int, end: int) -> bool:
    return s.starts_clause(start) and s.count_finite(start, end) == 1 and not is_dependent(s, start, end)


def _refers_back(s: TaggedSentence, clause: tuple[int, int], other: tuple[int, int]) -> bool:
    """Tell whether a pronoun of `other` could stand for a noun of `clause`; one that both have does not."""
    return bool(_POINTING_BACK.intersection(s.words[slice(*other)]).difference(s.words[slice(*clause)]))


def _owner_start(s: TaggedSentence, end: int) -> int:
    """Return the start of the name, or of the noun with its article and adjective, that ends at `end`."""
    if s.tags[end - 1] == "NNP":
        return end - 2 if s.tags[end - 2] == "NNP" else end - 1
    return end - 3 if s.tags[end - 2] == "JJ" else end - 2


@rule(at=("NN", "NNS"), options=("'s", "of"), cases=("name", "noun"))
def possessive(s: TaggedSentence, at: int) -> Alternation | None:
    """the king's daughter | the daughter of the king"""
    if s.words[at - 1] == "'s" and s.tags[at - 1] == "POS":
        last, end = at - 1, at + 1
        start = first = _owner_start(s, last)
    elif s.words[at - 1] == "the" and s.words[at + 1] == "of" and s.words[at] not in _NEVER_OWNED:
        start, first = at - 1, at + 2
        end = last = s.noun_phrase_end(first) or first
        if not first < last <= first + 3 or _owner_start(s, last) != first:
            return None
    else:
        return None
    named = s.tags[first] == "NNP"
    if s.words[at] not in _OWNED and (named or s.words[at] in _NEVER_OWNED):
        return None
    if not named and s.words[first] not in ("the", "his", "her", "my", "a"):
        return None
    if not named and s.words[last - 1] not in _OWNERS and (first > at or s.words[last - 1] in TIMES):
        return None
    if (
        s.tags[last - 1] not in ("NN", "NNP")
        or s.words[last - 1].endswith("s")
        or s.tags[at] not in ("NN", "NNS")
    ):
        return None
    if s.tags[start - 1] in (*NAMES, "NN", "DT", "JJ", "POS", "PRP$", "CC") or s.words[start - 1] == "of":
        return None
    closes = s.words[end] in MARKS - {",", "'"} or (
        s.words[end] == "," and s.words[end + 1] in ("and", "but")
    )
    if not (closes or s.tags[end] in ("VBD", "VBZ", "VBP", "MD")):
        return None  # what follows could be read with either noun
    if s.words[at] == "name" or (named and s.words[at] in _IN_IDIOMS and first > at):
        return None  # "in the name of God", "the heart of London"
    owner = span(first, last)
    options: dict[str, Pieces] = {"'s": (*owner, "'s", at), "of": ("the", at, "of", *owner)}
    # "The love of the king" may be what others feel, so only listed nouns go from "of" to "'s".
    return Alternation(
        start, end, options, () if s.words[at] in _OWNED else ("'s",), "name" if named else "noun"
    )
