"""Where the paragraphs are in Markdown, as GitHub, Obsidian, Pandoc, MkDocs, Hugo, Jekyll and MDX have it."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.formats.inline import CODE_TEMPLATES, element_end, keeps_its_text
from fairseq_styleeq.text.formats.lines import LINE

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock

#: The parser recurses, and this stays well within Python's stack.
MAX_LIST_DEPTH = 100

_BLOCK_SYNTAX = re.compile(
    r"^(?: {4}| *(?:[\t#>*+=<\[_{\\:~-]|```|!!!|\?\?\?|///|\$\$|%%|\d+[.)]\s|(?:im|ex)port ))|\||::",
    re.MULTILINE,
)
_METADATA = re.compile(r"^[\"']?[\w-][\w .-]*[\"']? ?:(?:\s|$)", re.MULTILINE)
# Hugo's front matter in TOML or JSON, and Pandoc's title block.
_OTHER_FRONT_MATTER = re.compile(
    r"""\s*(?:\+\+\+[ \t]*[\r\n](?s:.*?)[\r\n]\+\+\+ | \{\s+"(?s:.*?)[\r\n]\}
            | (?:%(?:\ .*)?\r?\n(?:\ +\S.*\n)*)+)""",
    re.VERBOSE,
)

# What no plugin reads. A line that is markup from end to end: the title of an alert, the fence of a div or
# a block, a tab, a snippet, an abbreviation, a list of attributes, a field of Dataview's.
_MARKER_LINE = re.compile(
    r"""\[![\w-]+\] | ::: | /// | ===[!+]*\ " | -+8<-+ | \*\[[^\]]+\]: | \{[:.\#][^{}]*\}\s*$ | [\w-]+::\ """,
    re.VERBOSE,
)
# Code that runs on over blank lines: how it opens, and what closes it. `{}` is the name that it opened with.
_VERBATIM = [
    (rf"\{{%-?\s*({CODE_TEMPLATES})\b", r"\{{%-?\s*end{}\b"),
    (rf"\{{\{{[<%]\s*({CODE_TEMPLATES})\b", r"\{{\{{[<%]\s*/\s*{}\b"),
    (r"\{\{(?!.*\}\})()", r"\}}\}}"),
    (r"\{%(?!.*%\})()", r"%\}}"),
    (r"\{/\*(?!.*\*/)()", r"\*/"),
    (r"%%(?!.*%%)()", "%%"),
    (r"\\begin\{([^{}]+)\}", r"\\end\{{{}\}}"),
    (r"(:::+) ?\{(?:code|code-block|code-cell|math|mermaid|raw|toctree)\}", "{}"),
    (
        r"(?:import (?:[{*'\"]|\w+(?:,| from ['\"]))"
        r"|export (?:default|const|let|var|(?:async )?function|\{))()",
        r".(?=\n\n+[^\s)}}\]]|\s*\Z)",
    ),
]


class Paragraph(NamedTuple):
    """The number of a paragraph's first line, and the column where the text starts on each line."""

    line: int
    columns: list[int]


def front_matter_length(head: str) -> int:
    """How many characters at the start of a text are its settings."""
    text = head.lstrip()
    if text.startswith("---"):
        lines = LINE.findall(text)
        first = _front_matter_parser().parse(text)[0]
        if first.type == "front_matter" and first.map and _METADATA.search(first.content):
            return len(head) - sum(map(len, lines[first.map[1] :]))
    other = _OTHER_FRONT_MATTER.match(head)
    return other.end() if other else 0


def find_paragraphs(lines: list[str], markdown: bool | None) -> tuple[list[Paragraph], list[int]]:
    """The paragraphs among `lines`, and the lines from which parsing can start afresh."""
    bare = [line.rstrip("\r\n") if line.strip() else "" for line in lines]
    if markdown is False:  # In a plain text, a row of tildes parts two scenes.
        bare = [line if line.strip("~ ") else "" for line in bare]
    source = "\n".join(bare)
    paragraphs: list[Paragraph] = []
    if not _BLOCK_SYNTAX.search(source):  # Most prose needs no parser, nor the time that importing one takes.
        for number, line in enumerate(bare):
            if line and (number == 0 or not bare[number - 1]):
                paragraphs.append(Paragraph(number, []))
            if line:
                paragraphs[-1].columns.append(len(line) - len(line.lstrip()))
        return paragraphs, [paragraph.line for paragraph in paragraphs] or [len(lines)]

    tokens = _parser(indented_code=bool(markdown)).parse(source)
    blocks = []
    for index, token in enumerate(tokens):
        if token.type == "list_item_open" and token.level > 2 * MAX_LIST_DEPTH:
            raise StyleEQError(f"the input has a list that is over {MAX_LIST_DEPTH} deep; flatten it")
        if token.map and token.level == (token.type == "list_item_open"):
            blocks.append(token.map[0])
        if token.map and token.type == "paragraph_open":
            contents = zip(
                bare[token.map[0] : token.map[1]], tokens[index + 1].content.split("\n"), strict=False
            )
            columns = [len(line.rstrip()) - len(content.strip()) for line, content in contents]
            paragraphs.append(Paragraph(token.map[0], columns))
    return paragraphs, blocks or [len(lines)]


@cache
def _front_matter_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.front_matter import front_matter_plugin

    return MarkdownIt("zero").use(front_matter_plugin).disable(["inline", "text_join"])


@cache
def _parser(*, indented_code: bool) -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.admon import admon_plugin
    from mdit_py_plugins.deflist import deflist_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.texmath import texmath_plugin

    # A list and its item are a level each, and the list that is too deep must be seen to be refused.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_LIST_DEPTH + 2}).enable("table")
    parser.use(admon_plugin).use(deflist_plugin).use(dollarmath_plugin)
    parser.use(texmath_plugin, delimiters="brackets").use(footnote_plugin, move_to_end=False)
    parser.block.ruler.before("fence", "not_prose", _not_prose, {"alt": ["paragraph", "blockquote"]})
    return parser.disable(["inline", "text_join"] + ["code"] * (not indented_code))


def _not_prose(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """A block rule for the marker lines and the code that other dialects have."""
    start = state.bMarks[first] + state.tShift[first]
    if state.is_code_block(first) or (end := _end_of_markup(state.src, start, state.eMarks[first])) is None:
        return False
    if not silent:
        state.line = min(last, first + state.src.count("\n", start, end) + 1)
        state.push("not_prose", "", 0).map = [first, state.line]
    return True


def _end_of_markup(source: str, start: int, line_end: int) -> int | None:
    line = source[start:line_end]
    if keeps_its_text(line):
        end = element_end(source, start)
        return end if end and "\n\n" in source[start:end] else None
    for opener, closer in _VERBATIM if line[:1] in "{%\\:ie" else ():
        if opened := re.match(opener, line):
            closed = re.compile(closer.format(re.escape(opened[1]))).search(source, start + opened.end())
            if closed:
                return closed.end()
    return line_end if _MARKER_LINE.match(line) else None
