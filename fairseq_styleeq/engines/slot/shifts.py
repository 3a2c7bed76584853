"""Changes of person and of tense. Each goes through a whole sentence, so that the words still agree."""

from collections.abc import Iterator
from typing import NamedTuple

from fairseq_styleeq.controls.wordings.rules.vocabulary import may_be_person
from fairseq_styleeq.controls.wordings.sentence import FINITE, TaggedSentence, wordset
from fairseq_styleeq.controls.wordlists import LISTED

#: New words, by their place in the source.
Shift = dict[int, str]


class _Person(NamedTuple):
    subject: str
    object: str
    possessive: str
    possessive_alone: str
    reflexive: str


_PERSONS = [
    _Person(*forms.split())
    for forms in (
        "i me my mine myself",
        "we us our ours ourselves",
        "you you your yours yourself",
        "he him his his himself",
        "she her her hers herself",
        "they them their theirs themselves",
    )
]
_STANDING_FOR = wordset("these those all some both many few")
_ONE_EACH = wordset("face head heart voice hand mind soul life wife husband name lips self")
_SINGULAR = wordset("i he she")
#: The form that a verb takes after "I", after "he" or "she", and after the other pronouns.
_AGREEING = [("am", "is", "are"), ("was", "was", "were"), ("have", "has", "have")]
_FULL_FORMS = {"'m": "am", "'re": "are", "'ve": "have"}
_PAST = dict(
    pair.split(":")
    for pair in "am:was is:was are:were has:had have:had can:could will:would may:might".split()
)
_TELLING_TIME = wordset("ago yesterday tomorrow today last once formerly")
_TIMELESS = wordset("must should would could might 'd")


def shifts_of_person(sentence: TaggedSentence) -> Iterator[Shift]:
    """Each person of the sentence as each one that it does not have. "He" never becomes "she"."""
    present = [person for person in _PERSONS if not set(person).isdisjoint(sentence.words)]
    for old in present:
        if _is_named(sentence, old):
            continue
        for new in _PERSONS:
            changes_sex = {old.subject, new.subject} == {"he", "she"}
            if new not in present and not changes_sex and (shift := _as_person(sentence, old, new)):
                yield shift


def _is_named(sentence: TaggedSentence, person: _Person) -> bool:
    """Whether a noun of the sentence may be the one that the pronoun stands for, or be addressed by it."""
    words, tags = sentence.words, sentence.tags
    first = next(place for place, word in enumerate(words) if word in person)
    if person.subject == "they":
        return sentence.has_tag(0, first, wordset("NNS NNPS NNP")) or sentence.has_word(
            0, first, _STANDING_FOR
        )
    if person.subject in ("he", "she"):
        return words[first + 1] == "who" or any(
            tag == "NNP" or (tag == "NN" and may_be_person(word))
            for word, tag in zip(words[:first], tags[:first], strict=True)
        )
    return any(word == "you" and tags[place + 1] in ("JJ", "NN", "NNS") for place, word in enumerate(words))


def _as_person(sentence: TaggedSentence, old: _Person, new: _Person) -> Shift | None:
    """None if a word outside the lists would have to change too, as "goes" would."""
    words, tags = sentence.words, sentence.tags
    shift: Shift = {}
    for place in range(sentence.length):
        if words[place] not in old:
            continue
        role = _role(sentence, place, old)
        shift[place] = getattr(new, role)
        if role != "subject":
            continue
        verb = sentence.skip_adverbs(place + 1)
        verb = verb if tags[verb] in FINITE else place - 1 - (words[place - 1] == "n't")
        word, column = _FULL_FORMS.get(words[verb], words[verb]), _column(new)
        if forms := next((forms for forms in _AGREEING if word in forms), None):
            if forms[column] != word:
                shift[verb] = forms[column]
        elif tags[verb] not in FINITE or word == "'s":
            return None
        if (column == 1) != (_column(old) == 1) and _has_present_verb(sentence, verb, shift):
            return None
    changes_number = (old.subject in _SINGULAR) != (new.subject in _SINGULAR)
    if changes_number and _counts_itself(sentence, shift):
        return None
    return shift if "am" not in shift.values() or "n't" not in words else None


def _role(sentence: TaggedSentence, place: int, person: _Person) -> str:
    word, tag = sentence.words[place], sentence.tags[place]
    if word == person.possessive and (tag == "PRP$" or word not in ("her", "his")):
        return "possessive"
    if word == "you":
        verb = sentence.skip_adverbs(place + 1)
        asks = sentence.tags[place - 1] in FINITE and sentence.words[place - 1] in LISTED
        return "subject" if sentence.tags[verb] in FINITE or asks else "object"
    return "possessive_alone" if word == "his" else _Person._fields[person.index(word)]


def _column(person: _Person) -> int:
    return {"i": 0, "he": 1, "she": 1}.get(person.subject, 2)


def _has_present_verb(sentence: TaggedSentence, verb: int, shift: Shift) -> bool:
    """Whether the subject's verb, or one that "and" joins to it, has an ending that cannot be changed."""
    joined = [
        place
        for place in range(verb + 1, sentence.length)
        if sentence.tags[sentence.before_adverbs(place)] == "CC"
    ]
    return any(sentence.tags[place] in ("VBZ", "VBP") and place not in shift for place in (verb, *joined))


def _counts_itself(sentence: TaggedSentence, shift: Shift) -> bool:
    """Whether other words tell how many are meant: "we all", "one of them", "he was a sailor"."""
    words = sentence.words
    for place, word in shift.items():
        is_copula = word in ("am", "is", "are", "was", "were")
        after = sentence.skip_adverbs(place + 1)
        if is_copula and sentence.noun_phrase_end(after) is not None:
            return True
        if sentence.tags[place] == "PRP$" and words[place + 1] in _ONE_EACH:
            return True
        if words[place - 1] in ("of", "between", "among", "let") or words[place + 1] in (
            "all",
            "both",
            "two",
        ):
            return True
    return not wordset("each together").isdisjoint(words)


def shifts_of_tense(sentence: TaggedSentence) -> Iterator[Shift]:
    """The present as the past, or the past as the present, if helper verbs alone carry the tense."""
    words = sentence.words
    verbs = [
        place
        for place in range(sentence.length)
        if sentence.tags[place] in FINITE and words[place] not in _TIMELESS
    ]
    if not verbs or not _TELLING_TIME.isdisjoint(words):
        return
    for tense in (_in_the_past, _in_the_present):
        forms = [tense(sentence, place) for place in verbs]
        if all(forms):
            yield dict(zip(verbs, forms, strict=True))


def _in_the_past(sentence: TaggedSentence, place: int) -> str:
    word = sentence.words[place]
    return _PAST.get(_FULL_FORMS.get(word, word), "")


def _in_the_present(sentence: TaggedSentence, place: int) -> str:
    word, subject = sentence.words[place], sentence.before_adverbs(place)
    is_i = "i" in (sentence.words[subject], sentence.words[place + 1])
    if word == "was":
        return "is" if not is_i else "" if sentence.words[place + 1] == "n't" else "am"
    if word == "had" and sentence.tags[subject] == "PRP":
        return "has" if sentence.words[subject] in ("he", "she", "it") else "have"
    return "are" if word == "were" and "if" not in sentence.words else ""
