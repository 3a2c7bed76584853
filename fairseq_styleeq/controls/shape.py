"""Two controls for editors, beside the paper's 17: a sentence's length, and its passives.

No model is trained on their values, and no parser is needed to count them.

>>> count_shape("The budget was not cut by the council. Nobody was surprised.")
{'words': 8, 'passive': 1}
"""

import re
from collections.abc import Sequence

from fairseq_styleeq.text.sentences import split_sentences
from fairseq_styleeq.text.tokens import Token, is_word, tokenize

_BE = frozenset("am is are was were be been being 'm 're art wast wert get gets got gotten".split())
_BETWEEN = frozenset(
    """not n't never also always all both just now often still then already soon later first once ever even
    seldom sometimes almost""".split()
)
_IRREGULAR = frozenset(
    """beaten begun bent bitten blown born borne bought bound bred broken brought built burnt cast caught
    chosen cut dealt done drawn driven dug eaten fed felt flown flung forbidden foreseen forgiven forgotten
    fought found frozen given grown heard held hidden hit hung hurt kept known laid led left lent let lit lost
    made meant met outsold overheard overridden overrun overseen overtaken overthrown paid put read rebuilt
    retaken rewritten ridden run rung said seen sent set sewn shaken shot shown shut slain sold sought sown
    spent split spoken spread spun stolen struck stung sung sunk swept sworn taken taught thought thrown told
    torn understood undertaken undone upheld upset withdrawn withheld woken won worn woven written""".split()
)
#: With the further ones it is more often an adjective, as in "is too complicated", unless an agent follows.
_BETWEEN_WITH_AGENT = _BETWEEN | frozenset("at no longer too so more most less well".split())
#: After "be", these are adjectives unless an agent follows.
_STATES = frozenset(
    """annoyed ashamed born bored closed concerned confused convinced crowded delighted determined
    disappointed done dressed embarrassed engaged excited exhausted finished frightened hurt interested
    involved left lost married pleased prepared related relieved satisfied scared shocked supposed surprised
    terrified thrilled tired upset used worried""".split()
)
_REGULAR = re.compile(
    r"(?!(?:hundr|sacr|nak|wick|belov|ragg|rugg)ed$)[a-z-]+[^e]ed|(?:agr|fr|guarant|decr)eed"
)
#: In a question, the subject stands between "be" and the participle.
_LONGEST_SUBJECT = 4
_REACH = 2 * _LONGEST_SUBJECT  # adverbs may stand there too


def count_shape(text: str) -> dict[str, int]:
    """`words` is the length of the longest sentence in `text`."""
    lengths = [sum(map(_has_word, text[start:end].split())) for start, end in split_sentences(text)]
    return {"words": max(lengths, default=0), "passive": _passives(tokenize(text))}


def _has_word(chunk: str) -> bool:
    return any(character.isalnum() or character >= "\ue000" for character in chunk)


def _passives(tokens: Sequence[Token]) -> int:
    norms = [token.norm for token in tokens]
    participles = (
        at for at, token in enumerate(tokens) if not token.text.istitle() and _is_participle(token.norm)
    )
    return sum(_is_passive(norms, place) for place in participles)


def _is_participle(norm: str) -> bool:
    return norm in _IRREGULAR or bool(_REGULAR.fullmatch(norm))


def _is_passive(norms: Sequence[str], place: int) -> bool:
    has_agent = "by" in norms[place + 1 : place + 3]
    if norms[place] in _STATES and not has_agent:
        return False
    between = _BETWEEN_WITH_AGENT if has_agent else _BETWEEN
    before = [
        norm
        for norm in norms[max(0, place - _REACH) : place]
        if norm not in between and not norm.endswith("ly")
    ]
    if has_agent and before[-1:] == ["'s"]:
        return True
    subject = before[-_LONGEST_SUBJECT - 1 :] if has_agent and "?" in norms else before[-1:]
    return not _BE.isdisjoint(subject) and all(map(is_word, subject[1:]))
