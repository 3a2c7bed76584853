"""Names, titles and quantities, which come back as they were written and in their order."""

import re
from collections.abc import Iterator

from fairseq_styleeq.engines.guards.lexicon import shipped_lexicon
from fairseq_styleeq.engines.guards.terms import Reading, term_of
from fairseq_styleeq.text.tokens import CLITICS, OPENERS, STOPS, is_word

#: A capital may follow these for no other reason. Older prose opens speech with a comma.
_BEFORE_CAPITALS = OPENERS | STOPS | {":", ";", ",", "--", "”", "’", "`"}
#: The old words have their capital from the start of a line of verse.
_NO_NAMES = frozenset("i o oh ok okay ay thou thee thy thine ye hath hast doth dost unto".split())
#: A sentence that opens with one of these and a name does not open with a longer name.
_OPENING_WORDS = frozenset(
    """a after also although an and are as ask at because before both but by call can could dear did do does
    during each even every for from give had has have hello her hey hi his however if in is last later let
    like meanwhile my neither next no nor now of on once one only or our perhaps please since so tell thank
    thanks that the their then these this though to today unless unlike until was were what when where
    whether while why with without yes yesterday yet your""".split()
)
_INSIDE_TITLES = frozenset({"of", "the", "&"})

_CARDINALS = """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million
    billion trillion dozen""".split()
#: Each form of a number word, with its plain one. "One" is more often a pronoun, and "second" a time.
_NUMBERS = {
    form: number
    for number in _CARDINALS
    for form in (number, f"{number}s", f"{number}th", f"{number}fold", f"{number[:-1]}ieth")
} | dict(
    pair.split(":")
    for pair in """third:three fifth:five eighth:eight ninth:nine twelfth:twelve twain:two twice:two
    thrice:three half:half threescore:sixty fourscore:eighty""".split()
)
_MINUS = re.compile(r"(?<![\w-])[-−]\d")
_FIGURE = re.compile(r"\d|[^\W_][.@/_]|[^\x00-\u024f\u2010-\u2027]|[$£€%#&+=<>^~|\\*_{}]")


def changes_names(source: Reading, output: Reading) -> bool:
    """A name may be said again, as when a sentence is split."""
    names = list(dict.fromkeys(_names(source)))
    spelt = f" {' '.join(word.text for word in output.words)} "
    if not all(f" {name} " in spelt for name in names):
        return True
    parts = (part.lower() for name in _names(output, sure=True) for part in name.split())
    return any(part not in source.norms and term_of(part) not in source.term_set for part in parts)


def reorders_names(source: Reading, output: Reading) -> bool:
    """Whether two names have changed places, and so perhaps their roles."""
    names = {name.partition(" ")[0] for name in (*_names(source), *_names(output, sure=True))}
    if len(names) < 2:
        return False
    before, after = ([word.text for word in each.words if word.text in names] for each in (source, output))
    shared = {*before} & {*after}
    return sorted(shared, key=before.index) != sorted(shared, key=after.index)


def changes_quantities(source: Reading, output: Reading) -> bool:
    """Figures and spelt numbers; also signs, addresses, abbreviations, placeholders and other scripts."""
    before, after = ([*_quantities(each), *_MINUS.findall(each.text)] for each in (source, output))
    # A figure may pass a spelt number, as when a date is fronted. Two of a kind might have swapped roles.
    return sorted(before, key=str.isalpha) != sorted(after, key=str.isalpha)


def _quantities(reading: Reading) -> list[str]:
    return [
        _NUMBERS.get(part, norm)
        for norm in reading.norms
        if norm in _NUMBERS or not (norm.isascii() and norm.isalpha())
        for part in (norm.split("-") if norm.replace("-", "").isalpha() else [norm])
        if part in _NUMBERS or _FIGURE.search(part)
    ]


def _names(reading: Reading, *, sure: bool = False) -> Iterator[str]:
    """Each run of words with capitals. With `sure`, only from where a common word would have none."""
    run: list[str] = []
    tokens = reading.tokens
    for place, token in enumerate(tokens):
        if token.text.islower() and not run:
            continue
        following = tokens[place + 1 : place + 3]
        if _has_capital(token.text) and token.norm not in _NO_NAMES:
            opens = not place or tokens[place - 1].norm in _BEFORE_CAPITALS
            if not opens or (not sure and _opens_name(token.norm, [each.text for each in following[:1]])):
                run.append(token.text)
                continue
        elif run and (
            token.norm in CLITICS
            or (token.norm in _INSIDE_TITLES and any(_has_capital(each.text) for each in following))
        ):
            if is_word(token.norm):
                run.append(token.text)
            continue
        if run:
            yield _without_tail(run)
            run = []
    if run:
        yield _without_tail(run)


def _opens_name(norm: str, following: list[str]) -> bool:
    if norm in _OPENING_WORDS:
        return False
    leads_name = any(_has_capital(text) and text.lower() not in _NO_NAMES for text in following)
    return leads_name or norm not in shipped_lexicon().common


def _without_tail(run: list[str]) -> str:
    """ "Tom's" may become "of Tom" or "Tom is"."""
    while not _has_capital(run[-1]):
        run.pop()
    return " ".join(run)


def _has_capital(text: str) -> bool:
    return text != text.lower()
