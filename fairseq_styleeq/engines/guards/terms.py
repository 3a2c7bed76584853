"""A sentence as the guards read it: words in a form that does not depend on the style.

>>> Reading("Thou knowest he can't").terms
['you', 'know', 'he', 'can', 'not']
"""

import re
from functools import lru_cache

from fairseq_styleeq.text.tokens import is_word, tokenize

#: The spellings of each term that `_stem` would not find.
_SPELLINGS = {
    "i": "i me my mine myself",
    "we": "we us our ours ourselves",
    "you": "you your yours yourself yourselves thou thee thy thine thyself ye thou'dst thou'lt thou'rt",
    "he": "he him his himself",
    "she": "she her hers herself",
    "they": "they them their theirs themselves 'em",
    "it": "it its itself 'tis 'twas thereof",
    "a": "a an",
    "be": "be am is are was were been being art wast wert be'st 'm 're 's ai",
    "do": "do does did doth dost didst doeth doest",
    "have": "have has had hath hast hadst having 've 'd",
    "will": "will shall wilt shalt 'll wo sha",
    "can": "can ca canst",
    "may": "may mayest mayst",
    "not": "not n't",
    "no": "no nay nope nah",
    "nothing": "nothing nought naught",
    "never": "never ne'er",
    "to": "to unto",
    "on": "on upon",
    "until": "until till",
    "while": "while whilst",
    "among": "among amongst",
    "though": "though although",
    "say": "say says said saith saidst sayest saying",
    "go": "go goes goeth goest going went gone",
    "see": "see sees seeth seest seeing saw seen",
    "use": "use uses useth usest used using",
}
_TERM_OF = {spelling: term for term, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_UNCUT = frozenset(
    "unless lest less thus this these those there whose yes only news hardly nearly lately shortly".split()
)
_ENDING = re.compile(r"(?<=...)(?:ings?|edst|ed|eth|est|(?<!s)e?s|es|ly|e)$")

PERSONS = frozenset({"i", "we", "you", "he", "she"})
#: Terms that come and go with a sentence's syntax, and say nothing by themselves.
GRAMMAR = frozenset(
    "a the be do have it they there that this these those which who whom whose of to and as".split()
)


class Reading:
    """`words` are the tokens that are no marks, and `terms` has the term of each."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokenize(text)
        self.norms = [token.norm for token in self.tokens]
        self.words = [token for token in self.tokens if is_word(token.norm)]
        self.terms = [term_of(token.norm) for token in self.words]
        if "let" in self.terms[:-1] and "'s" in self.norms:
            for place, word in enumerate(self.words[1:], start=1):
                if word.norm == "'s" and self.terms[place - 1] == "let":
                    self.terms[place] = "we"
        self.term_set = frozenset(self.terms)


@lru_cache(maxsize=1 << 15)
def term_of(norm: str) -> str:
    return _TERM_OF.get(norm) or (norm if norm in _UNCUT or not norm.isalpha() else _stem(norm))


def _stem(word: str) -> str:
    """The same for "stop", "stopped" and "stoppeth". It need not be a word."""
    stem = _ENDING.sub("", word.replace("our", "or") if len(word) > len("flour") else word)
    stem = stem[:-1] if len(stem) > len("see") and (stem[-1] == stem[-2] or stem[-1] == "e") else stem
    stem = stem[:-1] + "i" if stem.endswith("y") and len(stem) > len("by") else stem
    return word if stem != word and (stem in _TERM_OF or stem in GRAMMAR) else stem  # "noted" is no "not"
