"""Forms that depend on the letters next to them. The model writes pieces, and sees no letters.

>>> respelt("He takeeth a exceeding share of thine bread.", "He takes a huge share of your bread.")
'He taketh an exceeding share of thy bread.'
"""

import re
from functools import partial

from fairseq_styleeq.engines.guards.lexicon import shipped_lexicon
from fairseq_styleeq.text.render import article

#: The old books write "an house" and "thine heart", so whatever stands before an h is left alone.
_ARTICLE = re.compile(r"""(?<![^ "(])(an?|(?<!\w )An?) (?=([a-gi-z][a-z]+))""")
_POSSESSIVE = re.compile(r"\b([Mm]|[Tt]h)ine(?= ([b-df-gj-np-tv-z]\w+))")
_OLD_VERB = re.compile(r"\b([a-z]{3,})(eth|est)\b")
_DOUBLES_ITS_END = re.compile("[^aeiou]*[aeiou][bdgmnpt]")


def respelt(draft: str, source: str) -> str:
    """`draft`, with what it has copied from `source` left as it is."""
    for pattern, spelt in ((_OLD_VERB, _verb), (_POSSESSIVE, _possessive), (_ARTICLE, _article)):
        draft = pattern.sub(partial(spelt, source=source), draft)
    return draft


def _article(found: re.Match[str], source: str) -> str:
    if re.search(rf"\b{found[0]}{found[2]}", source):
        return found[0]
    return f"{found[1][0]}{article(found[2])[1:]} "


def _possessive(found: re.Match[str], source: str) -> str:
    """Only the source can tell "mine hand" from "a friend of mine came"."""
    return f"{found[1]}y" if re.search(rf"(?i)\b(?:my|your) {found[2]}\b", source) else found[0]


def _verb(found: re.Match[str], source: str) -> str:
    stem, ending = found.groups()
    if stem.endswith("e") and stem in shipped_lexicon().common and found[0] not in source:
        return stem[:-1] + ending
    is_the_sources_verb = re.search(rf"\b{stem}s\b", source) and not re.search(rf"\b{stem}es\b", source)
    if ending == "eth" and is_the_sources_verb and _DOUBLES_ITS_END.fullmatch(stem):
        return stem + stem[-1] + ending
    return found[0]
