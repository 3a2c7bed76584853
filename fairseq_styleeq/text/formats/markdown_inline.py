"""The markup among the words of a Markdown paragraph.

markdown-it's tokens do not say where they stand in the source, so its rules are applied here one at a time.
"""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

from fairseq_styleeq.text.formats.inline import element_end, keeps_its_text, next_literal
from fairseq_styleeq.text.passages import Mark, Role, Span, merge_spans

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

# Where one of the parser's rules may apply.
_SIGN = re.compile(r"\\[!-/:-@\[-`{-~]|[!^]?\[|[`*_\x1b]|~~|==|<\S|\$(?=[^$]*\$)")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
# In older texts a backtick opens a quotation, so the next one starts a word.
_QUOTATION = re.compile(r"`[^`]+[\s\"]`\w")
_LINE_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_ASIDE = re.compile(r"\[(?![\[@]).*[.?!][\"'”’_]*", re.DOTALL)
_WORD_END = re.compile(r"\w*")
_TARGET = re.compile(r"\((?:[^()]|\([^()]{0,300}\)){0,2000}\)|\[[^\[\]]{0,999}\]")
_DELIMITERS = ("emphasis", "strikethrough", "highlight")


def inline_markup(text: str, *, markdown: bool | None = None) -> tuple[list[Mark], list[Span]]:
    """The marks and the protected spans of a paragraph. `markdown` is None if nobody knows."""
    reader: _Reader | None = None
    protected: list[Span] = []
    sign, literal = _SIGN.search(text), next_literal(text, 0)
    while sign or literal:
        if sign and (not literal or sign.start() <= literal[0]):
            reader = reader or _Reader(text, protected, markdown=markdown)
            position = reader.read(sign.start())
            sign = _SIGN.search(text, max(position, sign.start() + 1))
        elif literal:
            protected.append(literal)
            position = literal[1]
        if sign and sign.start() < position:
            sign = _SIGN.search(text, position)
        if literal and literal[0] < position:
            literal = next_literal(text, position)
    return reader.marks() if reader else [], merge_spans(protected)


class _Reader:
    """Gathers a paragraph's marks, and adds to its `protected` spans."""

    def __init__(self, text: str, protected: list[Span], *, markdown: bool | None) -> None:
        from markdown_it.rules_inline import StateInline

        self._text, self._protected, self._markdown = text, protected, markdown
        self._state = StateInline(text, _parser(), {}, [])
        ruler = _parser().inline.ruler
        self._rules = list(zip(ruler.get_active_rules(), ruler.getRules(""), strict=True))
        self._marks: list[Mark] = []
        self._delimiters: list[Span] = []
        self._closed_tags = tuple({f"<{name}" for name in re.findall(r"</([\w.:-]+)", text)})
        self._element_ends: set[int] = set()

    def read(self, start: int) -> int:
        """Take in the markup at `start`, and return where it ends: at `start` if there is none."""
        text, state = self._text, self._state
        if colour := _COLOUR.match(text, start):
            self._marks.append(Mark(*colour.span(), Role.OBJECT))
            return colour.end()
        if not self._markdown and _QUOTATION.match(text, start):
            return start
        state.pos = start
        state.push("text", "", 0)  # Delimiters with no token between them would be taken for one run.
        name = next((name for name, rule in self._rules if rule(state, name not in _DELIMITERS)), None)
        end = state.pos
        if name in _DELIMITERS:
            count = len(state.delimiters) - len(self._delimiters)
            width = (end - start) // count
            self._delimiters += [(end - n * width, end - (n - 1) * width) for n in range(count, 0, -1)]
        elif name in ("footnote_ref", "footnote_inline") or (name and text.startswith("<!--", start)):
            self._marks.append(Mark(start, end, Role.OBJECT))
        elif text.startswith(("[", "!["), start):
            end = self._link(start, end)
        elif keeps_its_text(text, start):
            end = element_end(text, start) or len(text)
            self._protected.append((start, end))
        elif name == "html_inline" and (role := self._role_of_tag(start, end)):
            self._marks.append(Mark(start, end, role))
        elif name and text[start:end].strip("`"):
            if name == "escape":
                self._marks.append(Mark(start, end, Role.CHARACTER, text[start + 1]))
            elif text[start] == "$" and (rest := _WORD_END.match(text, end)):  # as in `$from/$to`
                end = rest.end()
            self._protected.append((start, end))
        return end

    def marks(self) -> list[Mark]:
        """All that was read. A delimiter without a partner is text, as in ``2 * 3``."""
        from markdown_it.rules_inline import link_pairs

        link_pairs(self._state)
        roles: dict[int, Role] = {}
        for index, delimiter in enumerate(self._state.delimiters):
            if delimiter.end >= 0:
                roles[index], roles[delimiter.end] = Role.OPENS, Role.CLOSES
        paired = [Mark(*self._delimiters[index], role) for index, role in roles.items()]
        return sorted(self._marks + paired, key=lambda mark: mark.start)

    def _role_of_tag(self, start: int, end: int) -> Role | None:
        """A tag without a partner has none, for it may stand for a word, as ``<name>`` does."""
        if _LINE_BREAK.match(self._text, start):
            return Role.BREAK
        if self._text[start + 1] == "/":
            return Role.CLOSES if end in self._element_ends else None
        closed = self._text.startswith(self._closed_tags, start) and element_end(self._text, start)
        if closed and closed > end:
            self._element_ends.add(closed)
            return Role.OPENS
        return None

    def _link(self, start: int, end: int) -> int:
        """A link shows its label, which is protected.

        So is whatever else stands in brackets: a wiki link, a citation, or a label that is defined further
        on than the stream has been read. Only a plain text has whole sentences there that are prose.
        """
        opening = self._text.index("[", start)
        closing = _parser().helpers.parseLinkLabel(self._state, opening)
        if closing < 0:
            return start
        if end == start:
            target = _TARGET.match(self._text, closing + 1)
            if self._markdown is False and not target and _ASIDE.fullmatch(self._text, opening, closing):
                return start
            end = target.end() if target else closing + 1
        if end > closing + 1 and self._text[opening + 1 : closing].strip():
            self._marks += Mark(start, opening + 1, Role.OPENS), Mark(closing, end, Role.CLOSES)
        self._protected.append((start, end))
        return end


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.texmath import texmath_plugin

    parser = MarkdownIt("commonmark").enable("strikethrough")
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.use(texmath_plugin, delimiters="brackets").use(footnote_plugin, always_match_refs=True)
    parser.inline.ruler.before("emphasis", "highlight", _highlight)
    return parser


def _highlight(state: StateInline, silent: bool) -> bool:
    """Obsidian's and MkDocs's ``==highlight==``."""
    from markdown_it.rules_inline.state_inline import Delimiter

    if silent or not state.src.startswith("==", state.pos):
        return False
    run = state.scanDelims(state.pos, True)
    state.push("text", "", 0)
    state.delimiters.append(Delimiter(ord("="), 0, len(state.tokens) - 1, -1, run.can_open, run.can_close))
    state.pos += run.length
    return True
