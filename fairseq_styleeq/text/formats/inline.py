"""What stands among the words in any format and is not prose: addresses, templates, tags and emoji."""

from __future__ import annotations

import re

from fairseq_styleeq.text.passages import Span
from fairseq_styleeq.text.sentences import EMOJI_PATTERN

EMOJI = re.compile(EMOJI_PATTERN)

#: Templates whose content is code or a comment, as Jekyll, Hexo, Jinja, Django and Hugo name them.
CODE_TEMPLATES = "highlight|raw|verbatim|comment|code|codeblock|mermaid|katex|math|chart"
# Four deep, as the plurals of ICU's messages go.
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"
_LITERAL = rf"""
    # addresses
      \b(?:[a-z]{{2,8}}://|www\.|mailto:)[^\s<>"“”]*[^\s<>"“”.,;:!?'’)\]*_]
    | (?<![\w.+-])[\w.+-]{{1,64}}@\w[\w-]*(?:\.\w[\w-]*)+
    # paths and options
    | (?<![^\s(])(?:[A-Z]:\\|~?/|\.{{1,2}}/)\w(?:[\w./\\-]*\w)? | (?<!\S)--[a-z][\w-]*(?:=\S*\w)?
    # templates: a block of code, a tag, a variable, a field of printf's
    | \{{(?:%-?|\{{[<%])\s*(?P<block>{CODE_TEMPLATES})\b
      [\s\S]{{0,5000}}?(?:end|/\s*)(?P=block)[^{{}}]{{0,9}}\}}+
    | \$?{_BRACES} | <[%?][\s\S]{{0,2000}}?[%?]> | \$[A-Za-z_]\w*(?:\.\w+)* | %[A-Za-z_]\w*%
    | (?<!\d)%(?:\([^()]{{1,64}}\)|\d+\$)?[-+\#0]?\d*(?:\.\d+)?(?:l{{0,2}}[a-z](?!\w)|@)
    # HTML's entities and tags, JSX, and TeX's commands
    | &\#?\w{{1,32}}; | </?[A-Za-z!](?:{_BRACES}|"[^"]{{0,2000}}"|[^<>{{}}"]){{0,300}}>
    | (?<!\w)\\[A-Za-z]+(?:\[[^\[\]]{{0,100}}\])?(?:{_BRACES})*
    # emoji codes, emoticons, hashtags and mentions
    | (?<!\w)(?::[a-z\d_+-]{{1,50}}:)+ | (?<!\S)[:;]-?[()DP](?!\S) | (?<![\w&])[\#@]\w(?:[\w:./-]*\w)?
    # Obsidian's comments and names of blocks
    | %%[\s\S]{{1,2000}}?%% | (?<!\S)\^[\w-]+
"""
# Formulae, wiki links and citations, which Markdown has a parser for.
_BRACKETED = r"""\$\$[^$]{1,2000}\$\$ | \$(?![\s\d])[^$\n]{1,300}(?<!\s)\$(?!\d)\w* | !?\[\[[^\[\]]{1,300}\]\]
               | \[\d{1,4}(?:[,–-]\ ?\d{1,4}){0,20}\]"""
_MAY_HAVE_LITERAL = re.compile(r"[\\\[<&@#/${%^]|www\.|(?<!\w)(?:[:;]\S|--[a-z])")

# Elements that hold code, a link's label, a name or a title, or that are marked as not to be translated.
_KEPT_ELEMENT = re.compile(
    r"""<(?:code|kbd|samp|var|tt|math|svg|abbr|cite|time|data|sub|sup|ruby|script|style)[\s/>]
      | <a\s[^>]*?\bhref\b
      | <\w[^>]*?\s(?:translate\s*=\s*["']?no\b|class\s*=\s*["']?[^"'=>]*\bnotranslate\b)""",
    re.VERBOSE | re.IGNORECASE,
)
VOID_ELEMENTS = frozenset("area base br col embed hr img input link meta param source track wbr".split())


def next_literal(text: str, start: int) -> Span | None:
    """The first stretch from `start` on whose marks are not punctuation, and whose words are not English."""
    match = _MAY_HAVE_LITERAL.search(text, start) and re.compile(_LITERAL, re.VERBOSE).search(text, start)
    return match.span() if match else None


def protected_spans(text: str) -> list[Span]:
    """The addresses and other literal text in a paragraph that has no Markdown."""
    if not _MAY_HAVE_LITERAL.search(text):
        return []
    return [match.span() for match in re.finditer(f"{_BRACKETED} | {_LITERAL}", text, re.VERBOSE)]


def keeps_its_text(text: str, start: int = 0) -> bool:
    """Whether an HTML element opens at `start` whose text must stay as it is."""
    return bool(_KEPT_ELEMENT.match(text, start))


def element_end(text: str, start: int) -> int | None:
    """Where the HTML element that opens at `start` ends, or None if it is never closed."""
    name = re.split(r"[\s/>]", text[start + 1 : start + 50], maxsplit=1)[0].lower()
    depth = 0
    for tag in re.compile(rf"<(/?){re.escape(name)}(?=[\s/>])[^>]*>", re.IGNORECASE).finditer(text, start):
        if name not in VOID_ELEMENTS and not tag[0].endswith("/>"):
            depth += -1 if tag[1] else 1
        if depth == 0:
            return tag.end()
    return None
