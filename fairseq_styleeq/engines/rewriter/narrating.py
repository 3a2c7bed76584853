"""Another narrator. The pronouns go by a table; the model says only which verbs must agree with them.

>>> narrated("I know my way, and walk on.", "She knows her path and walks on.", "she")
'She knows her way, and walks on.'
"""

from collections.abc import Sequence
from difflib import SequenceMatcher

from fairseq_styleeq.controls.narrators import NARRATORS
from fairseq_styleeq.engines.rewriter.verbs import (
    PLURAL_FORMS,
    SINGULAR_FORMS,
    UNCHANGING,
    agreeing_form,
    has_unchanging_verb,
)
from fairseq_styleeq.text.passages import Edit, apply_edits
from fairseq_styleeq.text.tokens import OPENERS, STOPS, Token, is_word, tokenize, words

_ADVERBS = frozenset(
    "also always even ever just never now often sometimes still then already almost once".split()
)
#: Before "I", these make it a numeral.
_NUMBERED = frozenset("War Part Chapter Book Act Volume Phase Class King Queen Pope Emperor".split())
_ARTICLES = frozenset({"a", "an", "the"})
_LONGEST_COMPANION = 2  # words: "My brother and I"


def narrated(source: str, proposal: str, narrator: str) -> str | None:
    """`source` with the pronouns of `narrator`, and with each verb that agrees in the model's `proposal`.

    None if a verb is in doubt, or if the new pronouns could be taken for someone else's.
    """
    pronouns, tokens = NARRATORS[narrator], tokenize(source)
    norms = [token.norm for token in tokens]
    places = [at for at in range(len(tokens)) if _is_narrator(tokens, at, narrator)]
    new = {place: pronouns[norms[place]] for place in places}
    persons = {"they" if pronoun.startswith("the") else narrator for pronoun in new.values()}
    if any(NARRATORS[person][form] in norms for person in persons for form in ("i", "me", "my", "myself")):
        return None
    if "i" in norms:
        new |= _agreeing(norms, words(proposal), narrator)
    for place in [place for place in places if norms[place] == "i"]:
        if not _settle_verb(norms, place, narrator, new):
            return None
    edits = [
        Edit(tokens[at].start, tokens[at].end, _cased(tokens, at, word)) for at, word in sorted(new.items())
    ]
    return apply_edits(source, edits)


def _is_narrator(tokens: Sequence[Token], place: int, narrator: str) -> bool:
    """Not in "the US", "World War I", "a coal mine" or a title."""
    token, before = tokens[place], tokens[max(0, place - 2) : place]
    if token.norm not in NARRATORS[narrator] or token.text == "US":
        return False
    if token.norm == "i":
        return not any(word.text in _NUMBERED for word in before)
    if token.norm in ("mine", "us") and before and before[-1].norm != "of":
        is_noun = before[-1].norm in _ARTICLES or (token.norm == "mine" and before[0].norm in _ARTICLES)
        return not is_noun
    return token.text.islower() or _opens(tokens, place)


def _agreeing(norms: Sequence[str], proposed: Sequence[str], narrator: str) -> dict[int, str]:
    """The verbs that `proposed` has in their agreeing form, by their place in the source."""
    inflected = [_inflected(norm, narrator) for norm in norms]
    changed: dict[int, str] = {}
    for kind, start, end, new_start, new_end in SequenceMatcher(
        None, norms, proposed, autojunk=False
    ).get_opcodes():
        if kind == "replace":
            agrees = (at for at in range(start, end) if inflected[at] in proposed[new_start:new_end])
            changed |= {at: inflected[at] for at in agrees if _may_be_narrators(norms, at)}
    return changed


def _may_be_narrators(norms: Sequence[str], verb: int) -> bool:
    """Whether an "I" comes before `verb` or right after it, and no other subject stands next to it."""
    before = [norm for norm in norms[:verb] if not _is_adverb(norm)][-1:]
    return "i" in norms[: verb + 2] and norms[verb] != "i" and {"you", "we", "they"}.isdisjoint(before)


def _inflected(verb: str, narrator: str) -> str:
    return PLURAL_FORMS.get(verb, "") if narrator == "they" else agreeing_form(verb)


def _settle_verb(norms: Sequence[str], subject: int, narrator: str, new: dict[int, str]) -> bool:
    """Put into `new` what the verb of the "I" at `subject` must become. False if there is no telling."""
    verb = next((at for at in range(subject + 1, len(norms)) if not _is_adverb(norms[at])), subject)
    helper = subject - 1 - (norms[subject - 1] == "n't")
    if helper >= 0 and "?" in norms and (norms[helper] in UNCHANGING or norms[helper] in SINGULAR_FORMS):
        new.pop(verb, None)  # in a question, the helper verb agrees
        verb = helper
    elif (
        norms[subject - 1] == "and"
        and subject <= _LONGEST_COMPANION + 1
        and not has_unchanging_verb(norms[:subject])
    ):
        new.pop(verb, None)  # "Tom and I know" is plural already
        return True
    if norms[verb] in (PLURAL_FORMS if narrator == "they" else SINGULAR_FORMS):
        new[verb] = _inflected(norms[verb], narrator)
    if narrator == "they":
        return is_word(norms[verb]) or PLURAL_FORMS.keys().isdisjoint(norms)
    return verb in new or has_unchanging_verb([norms[verb]])


def _is_adverb(norm: str) -> bool:
    return norm in _ADVERBS or (
        norm.endswith("ly") and norm not in ("reply", "apply", "rely", "fly", "supply")
    )


def _opens(tokens: Sequence[Token], place: int) -> bool:
    return (
        not place
        or tokens[place - 1].norm in STOPS | OPENERS - {"("}
        or (place == 1 and tokens[0].norm == "(")
    )


def _cased(tokens: Sequence[Token], place: int, word: str) -> str:
    token = tokens[place]
    after_speech = place > 1 and tokens[place - 1].norm == "”" and tokens[place - 2].norm in (".", "...")
    has_capital = (_opens(tokens, place) or after_speech) if token.norm == "i" else token.text[0].isupper()
    return word.capitalize() if has_capital else word
