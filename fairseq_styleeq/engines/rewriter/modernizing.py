"""Old pronouns, verb endings, orders and questions. They follow rules, so they are not left to chance.

>>> modernized("Ere thou camest, he knoweth thine errand, and it is thine.")
'Before you came, he knows your errand, and it is yours.'
"""

import re
from collections.abc import Sequence

from fairseq_styleeq.controls.wordlists import LISTED
from fairseq_styleeq.engines.guards.lexicon import shipped_lexicon
from fairseq_styleeq.engines.guards.terms import term_of
from fairseq_styleeq.engines.rewriter.verbs import agreeing_form, has_unchanging_verb
from fairseq_styleeq.text.passages import Edit, apply_edits
from fairseq_styleeq.text.tokens import is_word, tokenize, words

_TODAY = dict(
    pair.split(":")
    for pair in """thou:you thee:you ye:you thy:your thyself:yourself hath:has hast:have hadst:had doth:does
    dost:do didst:did shalt:shall wast:were wert:were canst:can couldst:could wouldst:would shouldst:should
    mayst:may mightst:might saith:says saidst:said spake:spoke ere:before unto:to oft:often nought:nothing
    naught:nothing o'er:over ne'er:never e'er:ever e'en:even 'tis:it's whilst:while doest:do be'st:are
    thou'rt:you're thou'lt:you'll thou'dst:you'd sware:swore shew:show shewed:showed whatsoever:whatever
    whosoever:whoever whoso:whoever whithersoever:wherever thither:there hither:here whither:where""".split()
)
#: These are today's words too, so they change only where "thou" is their subject.
_AFTER_THOU = {"art": "are", "wilt": "will"}
_NO_VERBS = frozenset(
    """teeth forest honest modest earnest interest harvest tempest priest request arrest attest behest chest
    conquest contest crest detest digest divest guest infest invest manifest molest protest suggest""".split()
)
_DETERMINERS = frozenset("the my thy your his her our their of".split())
_JOINTS = ("and", "then", "but")
_REACH_OF_THOU = 3
_ORDERS = "be|go|come|hear|see|take|give|tell|speak|say|keep|let|make|put|stand|seek|bring|arise|look|sit"
_FINITE = r"art|wilt|shalt|wert|\w+st|are|were|have|shall|will"
_CLAUSE_START = r"(?:^|(?<=[,;:.?!] )|(?<=[,;:] and )|(?<=[\"“‘]))"
_IN_A_QUESTION = r"[^.!;:]*\?"
#: Old phrasing that would be no English among today's pronouns.
_RECAST = {
    rf"(?i){_CLAUSE_START}({_ORDERS}) (?:thou|ye)\b(?! (?:{_FINITE})\b|{_IN_A_QUESTION})": r"\1",
    rf"(?i){_CLAUSE_START}(get|turn|haste|hie|rest) thee\b": r"\1 thyself",
    r"\b([Aa])n(?= h(?!our|onou?r|onest|eir|istoric|erb|omage|ors )[aeiouy])": r"\1",
    r"\b([Hh]ow) dost thou(?=[,?])": r"\1 art thou",
    r"(\wed\b[^.;:]{0,80}\band) saith\b": r"\1 said",
}
_ASKED = re.compile(
    rf"\b(?:(\w+est) thou|(?i:(?<=why |how )|(?<=what |whom ))(\w+) ye)\b(?={_IN_A_QUESTION})"
)


def modernized(text: str, source: str = "") -> str:
    """`text` may be a rewrite of `source` that has put "you" for "thou", and left the verb as it was."""
    for old, new in _RECAST.items():
        text = re.sub(old, new, text)
    text = _ASKED.sub(_with_do, text)
    tokens = tokenize(text)
    norms = [token.norm for token in tokens]
    subjects = {"thou", "you"} if "thou" in words(source) else {"thou"}
    edits = [
        Edit(token.start, token.end, word.capitalize() if token.text.lstrip("'’")[:1].isupper() else word)
        for place, token in enumerate(tokens)
        if (word := _today(norms, place, subjects))
    ]
    return apply_edits(text, edits)


def _with_do(asked: re.Match[str]) -> str:
    """Turns "knowest thou" into "do you know". A helper verb, or one in the past, stays in front."""
    old = asked[1] or asked[2]
    verb = _TODAY.get(old.lower()) or (_verb(old.lower()) if asked[1] else old)
    if not verb or has_unchanging_verb([verb]) or (verb in LISTED and old.lower() != "doest"):
        return asked[0]
    return f"{'Do' if old[0].isupper() else 'do'} you {verb}"


def _today(norms: Sequence[str], place: int, subjects: set[str]) -> str | None:
    norm, before, after = norms[place], norms[place - 1] if place else "", norms[place + 1 : place + 2]
    if norm == "thine":
        stands_alone = not (after and is_word(after[0])) or (term_of(before) == "be" and after != ["own"])
        is_subject = before == "of" and "be" in map(term_of, after)  # "that blood of thine is"
        return "yours" if stands_alone or is_subject else "your"
    if norm in _TODAY or norm in _NO_VERBS:
        return _TODAY.get(norm)
    if norm.endswith("'st"):
        return _TODAY.get(norm.replace("'", "")) or _verb(norm)
    if norm.endswith("eth") and not norm.endswith("tieth"):
        return (verb := _verb(norm)) and agreeing_form(verb)
    is_second_verb = before in _JOINTS and not subjects.isdisjoint(norms[:place])
    after = norms[place + 2 : place + 3] if after == ["not"] else after
    near = [*norms[max(0, place - _REACH_OF_THOU) : place], *after]
    if before in _DETERMINERS or (subjects.isdisjoint(near) and not is_second_verb):
        return None
    is_beside_subject = not subjects.isdisjoint([before, *after])
    if norm in _AFTER_THOU:
        return _AFTER_THOU[norm] if is_beside_subject else None
    must_be_verb = is_beside_subject or (is_second_verb and not norms[place - 2].endswith("st"))
    is_superlative = f"{norm[:-2]}r" in shipped_lexicon().common and not must_be_verb
    return _verb(norm) if norm.endswith("est") and not is_superlative else None


def _verb(inflected: str) -> str | None:
    """The word to which -eth, -est or -'st was added."""
    stem = re.sub(r"([gmnpt])\1$", r"\1", inflected[:-3])
    forms = [stem] if stem != inflected[:-3] else [f"{stem}e", stem, re.sub("i$", "y", stem)]
    return next((form for form in forms if len(stem) > 1 and form in shipped_lexicon().common), None)
