"""What stands among the words of a paragraph and is not prose: emphasis, links, code, addresses and emoji."""

from __future__ import annotations

import re

from fairseq_styleeq.text.passages import Mark, Role, Span

_ADDRESS = r"""\b(?:[a-z]{2,8}://|www\.|mailto:)[^\s<>"“”]*[^\s<>"“”.,;:!?'’)\]*_]
             | (?<![\w.+-])[\w.+-]{1,64}@\w[\w-]*(?:\.\w[\w-]*)+"""
# Entities, tags, paths, options, emoticons, formulae and citations: their marks are not punctuation.
_LITERAL = r"""&\#?\w{1,32}; | </?[A-Za-z!][^<>\n]{0,300}> | (?<!\S)--[a-z][\w-]*(?:=\S*\w)?
             | (?<![^\s(])(?:[A-Z]:\\|~?/|\.{1,2}/)\w(?:[\w./\\-]*\w)? | (?<!\S)[:;]-?[()DP](?!\S)
             | \$\$[^$]{1,2000}\$\$ | \$(?![\s\d])[^$\n]{1,300}(?<!\s)\$(?!\d) | \{[{%][^{}]{1,300}[}%]\}
             | \[\d{1,4}(?:[,–-]\ ?\d{1,4}){0,20}\]"""
_EMOJI = "[\U0001f000-\U0001faff\u2600-\u27bf][\U0001f000-\U0001faff\u2600-\u27bf\ufe0f\u200d]*"
_PROTECTED = re.compile(f"{_ADDRESS} | {_LITERAL}", re.VERBOSE)
_INLINE = re.compile(
    rf"""
      (?P<escape>\\[!-/:-@\[-`{{-~])
      # A lone backtick also opens a quotation in older texts, so a span must not end where a word begins.
    | (?P<code>(?<!`)(?P<ticks>``+)(?!`)[\s\S]{{1,2000}}?(?<!`)(?P=ticks)(?!`)
             | `[^`]{{1,2000}}(?:(?<![\s"])`|`(?!\w)))
    | (?P<note>\[\^[^\]\s]{{1,64}}\])
    | (?P<link>!?\[(?P<label>(?:[^\[\]]|\[[^\[\]]{{0,300}}\]){{0,500}})\]
        (?:\((?:[^()]|\([^()]{{0,300}}\)){{0,2000}}\) | \[[^\[\]]{{0,100}}\]))
    | (?P<comment><!--[\s\S]{{0,2000}}?--> | \x1b\[[\d;]{{0,20}}m)
    | (?P<literal>{_ADDRESS} | {_LITERAL})
    | (?P<emphasis>\*+|_+|~~)
    """,
    re.VERBOSE,
)
_MAY_HAVE_MARKUP = re.compile(r"[\\`\[*_~<&@/${]|www\.|\s[:;]|\s--[a-z]")
EMOJI = re.compile(_EMOJI)


def protected_spans(text: str) -> list[Span]:
    """The addresses and other literal text in a paragraph that has no Markdown."""
    return [match.span() for match in _PROTECTED.finditer(text)] if _MAY_HAVE_MARKUP.search(text) else []


def inline_markup(text: str) -> tuple[list[Mark], list[Span]]:
    """The marks and the protected spans of a paragraph. A link shows its label, which is protected."""
    marks: list[Mark] = []
    protected: list[Span] = []
    if not _MAY_HAVE_MARKUP.search(text):
        return marks, protected
    delimiters = []
    for match in _INLINE.finditer(text):
        start, end = match.span()
        if match["emphasis"]:
            delimiters.append(match)
        elif match["note"] or match["comment"]:
            marks.append(Mark(start, end, Role.CLOSES))
        else:
            protected.append((start, end))
            if match["escape"]:
                marks.append(Mark(start, start + 1, Role.OPENS))
            elif match["link"] and match["label"].strip():
                marks.append(Mark(start, match.start("label"), Role.OPENS))
                marks.append(Mark(match.end("label"), end, Role.CLOSES))
    return sorted(marks + _emphasis(text, delimiters), key=lambda mark: mark.start), protected


def _emphasis(text: str, delimiters: list[re.Match[str]]) -> list[Mark]:
    """The runs of ``*``, ``_`` and ``~~`` that have a partner. Others are text, as in ``2 * 3``."""
    roles: dict[Span, Role] = {}
    waiting: dict[str, list[tuple[Span, int]]] = {"*": [], "_": [], "~": []}
    for delimiter in delimiters:
        sign, left = delimiter[0][0], len(delimiter[0])
        before = text[delimiter.start() - 1 : delimiter.start()] or " "
        after = text[delimiter.end() : delimiter.end() + 1] or " "
        in_word = before.isalnum() and after.isalnum()
        if in_word and sign == "_":
            continue
        if not before.isspace() and (in_word or not after.isalnum()):
            while left and waiting[sign]:
                opener, unmatched = waiting[sign].pop()
                roles[opener], roles[delimiter.span()] = Role.OPENS, Role.CLOSES
                if unmatched > left:
                    waiting[sign].append((opener, unmatched - left))
                left = max(0, left - unmatched)
        if delimiter.span() not in roles and not after.isspace():
            waiting[sign].append((delimiter.span(), left))
    return [Mark(*span, role) for span, role in roles.items()]
