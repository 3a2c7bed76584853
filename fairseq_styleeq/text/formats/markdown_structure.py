"""What Markdown would make of a sentence besides its words, so that a rewrite which changes it is refused."""

from __future__ import annotations

import re
import string
import unicodedata

from fairseq_styleeq.text.formats.embedded import without_data
from fairseq_styleeq.text.formats.inline import protected_spans

# What starts a list, a heading, a rule, a definition, a fence or a block of HTML, or leaves a line empty.
_LINE_START = re.compile(
    r"""[\s>]*(?:(?:[-+*:~•]|\d{1,9}[.)]|\#{1,6})(?=\s|$) | [-=_*:|\s]+$ | [`~:!?/+]{3} | [<{] | \$\$ | \\\[
               | \[[^\]]*\]:(?:\s*\S*\s*(?:["'(].*)?$)? | $)""",
    re.VERBOSE,
)
_SIGNS = re.compile(r"(?P<delimiter>\*+|_+|~+|=+|\$+)|\\.?|[!^]\[|\][(\[{:]|`+|<\S|[][<>{}|#@^]|  (?=[\r\n])")
_OPENING_BACKTICK = re.compile(r"(?<![^\s(])`(?=\s?\w)")
_LINE_END = re.compile(r"\r\n?|\n")


def markdown_structure(raw: str) -> object:
    """How each line starts, each sign that may be markup, and each address, tag or template.

    It errs on the safe side: a sign counts even without a partner, which may be in another sentence.
    """
    raw = without_data(raw)
    starts = [_LINE_START.match(line) for line in _LINE_END.split(raw)]
    return (
        [start and "".join(start[0].split()) for start in starts],
        [(sign[0], sign["delimiter"] and _flanking(sign)) for sign in _SIGNS.finditer(raw)],
        [raw[start:end].split() for start, end in protected_spans(raw)],
    )


def line_structure(raw: str) -> object:
    """The same for a line of a corpus, where a backtick may open a quotation, as in Young's Bible."""
    return markdown_structure(_OPENING_BACKTICK.sub("", raw))


def _flanking(run: re.Match[str]) -> tuple[bool, ...]:
    """Whether a run of delimiters can open and can close, by section 6.2 of the CommonMark spec."""
    before = run.string[run.start() - 1 : run.start()] or " "
    after = run.string[run.end() : run.end() + 1] or " "
    left, right = (
        not inner.isspace() and (not _is_punctuation(inner) or outer.isspace() or _is_punctuation(outer))
        for inner, outer in ((after, before), (before, after))
    )
    if run[0][0] == "_":
        return left and (not right or _is_punctuation(before)), right and (not left or _is_punctuation(after))
    return left, right


def _is_punctuation(character: str) -> bool:
    return character in string.punctuation or unicodedata.category(character)[0] in "PS"
