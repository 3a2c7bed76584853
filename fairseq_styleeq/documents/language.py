"""Whether a text is in some other language than English.

The answer is needed for single short sentences, thousands of times a second, and in doubt it must be English:
a verse that lists names has no function word at all. So this looks for evidence against English, not for a
language.
"""

from __future__ import annotations

import re

_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = frozenset(
    """the and of that is was it he she they you we his her their with for not but had have this which be are
    were at by from my him them there what would could should when who if or been did said its our your will
    shall unto thou thy thee ye hath into than then out up about don didn can some any these those how why us
    all one has does very never more just only after before over like yes t ll ve""".split()
)
# English too, but as common in other languages.
_SHARED = frozenset("a i to in on an as no me do so am".split())
_FOREIGN = frozenset(
    """le la les un une des du de et est je il elle nous vous ils ne pas que qui dans avec sur ce cette mais
    au aux suis sont qu el los las una y es en por para con su se del lo muy pero está yo como der die das und
    ist nicht ich sie ein eine zu mit den dem auf sich er wir aber auch von im che di gli della sono non è ma
    ho não uma um os em com ele ela eu het een ik niet van zijn dat och att det jag inte är på og ikke jeg nie
    się jest na że ja ei että bir ve bu ad cum sed quod ut sunt""".split()
)


def is_foreign(text: str, *, presumed: bool = False) -> bool:
    """Whether `text` is mostly in another script, or its function words are another language's.

    If it is `presumed` foreign, only a good share of English words says otherwise.
    """
    words = _WORD.findall(text)
    if not text.isascii():
        letters = "".join(words)
        if 2 * sum(letter > "\u024f" for letter in letters) > len(letters):
            return True
    lowered = [word.lower() for word in words]
    english = sum(map(_ENGLISH.__contains__, lowered))
    if 4 * english > len(words):
        return False
    if presumed:
        return True
    shared = sum(map(_SHARED.__contains__, lowered))
    # Capitalised words in the middle are names: `Van`, `Le Havre`.
    common = lowered if text.isupper() else lowered[:1] + [word for word in words[1:] if word.islower()]
    foreign = sum(word in _FOREIGN or not word.isascii() for word in common)
    if foreign >= 2 and foreign > 2 * english + shared / 2:
        return True
    return english + shared == 0 and len(common) >= 12
