"""Old pronouns and verb endings. They follow rules, so they are not left to the model's chance.

>>> modernized("Ere thou camest, he knoweth thine errand, and it is thine.")
'Before you came, he knows your errand, and it is yours.'
"""

import re
from collections.abc import Sequence

from fairseq_styleeq.engines.guards.lexicon import shipped_lexicon
from fairseq_styleeq.engines.guards.terms import term_of
from fairseq_styleeq.engines.rewriter.narrating import agreeing_form
from fairseq_styleeq.text.passages import Edit, apply_edits
from fairseq_styleeq.text.tokens import is_word, tokenize, words

_TODAY = dict(
    pair.split(":")
    for pair in """thou:you thee:you ye:you thy:your thyself:yourself hath:has hast:have hadst:had doth:does
    dost:do didst:did shalt:shall wast:were wert:were canst:can couldst:could wouldst:would shouldst:should
    mayst:may mightst:might saith:says saidst:said spake:spoke ere:before unto:to oft:often nought:nothing
    naught:nothing o'er:over ne'er:never e'er:ever e'en:even 'tis:it's whilst:while""".split()
)
#: These are today's words too, so they change only where "thou" is their subject.
_AFTER_THOU = {"art": "are", "wilt": "will"}
_NO_VERBS = frozenset("teeth forest honest modest earnest interest harvest tempest priest request".split())
_DETERMINERS = frozenset("the my thy your his her our their of".split())
_REACH_OF_THOU = 3


def modernized(text: str, source: str = "") -> str:
    """`text` may be a rewrite of `source` that has put "you" for "thou", and left the verb as it was."""
    tokens = tokenize(text)
    norms = [token.norm for token in tokens]
    subjects = {"thou", "you"} if "thou" in words(source) else {"thou"}
    edits = [
        Edit(token.start, token.end, word.capitalize() if token.text.lstrip("'’")[:1].isupper() else word)
        for place, token in enumerate(tokens)
        if (word := _today(norms, place, subjects))
    ]
    return apply_edits(text, edits)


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
    if before in _DETERMINERS or subjects.isdisjoint(norms[max(0, place - _REACH_OF_THOU) : place + 2]):
        return None
    is_beside_subject = not subjects.isdisjoint([before, *after])
    if norm in _AFTER_THOU:
        return _AFTER_THOU[norm] if is_beside_subject else None
    is_superlative = f"{norm[:-2]}r" in shipped_lexicon().common and not is_beside_subject
    return _verb(norm) if norm.endswith("est") and not is_superlative else None


def _verb(inflected: str) -> str | None:
    """The word to which -eth, -est or -'st was added."""
    stem = re.sub(r"([gmnpt])\1$", r"\1", inflected[:-3])
    forms = [stem] if stem != inflected[:-3] else [f"{stem}e", stem, re.sub("i$", "y", stem)]
    return next((form for form in forms if len(stem) > 1 and form in shipped_lexicon().common), None)
