"""Word documents. Only the text inside runs ever changes; parts without a change are copied as they are."""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lxml import etree

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.formats.archives import Archive
from fairseq_styleeq.text.formats.inline import protected_spans
from fairseq_styleeq.text.passages import Mark, Passage, Role, Span, merge_spans
from fairseq_styleeq.text.typography import Typography

# Stands between the texts of two runs in a passage. XML cannot hold this character, so no document does.
_JOINT = "\x00"
_NOT_PROSE = re.compile(r"heading|title|^toc|^index|caption|code|verbatim|preformatted|bibliography", re.I)
_CODE_FONT = re.compile(r"courier|consolas|mono|menlo", re.I)
_BREAKS = {"tab", "br", "cr", "ptab"}
_INVISIBLE = {"rPr", "lastRenderedPageBreak", "softHyphen"}
_UNSEEN_PROPERTIES = {"lang", "noProof"}
_PROTECTING = {"hyperlink", "fldSimple"}


class _Text(NamedTuple):
    """A `w:t` element, or None for a character that is an element of its own. Equal `look`s show no seam."""

    element: Any
    text: str
    look: tuple[object, ...]
    protected: bool


class DocxDocument:
    """The paragraphs of a Word file's body and notes, outside headings and tables."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        targets = archive.xml("_rels/.rels").xpath("*[contains(@Type, '/officeDocument')]/@Target")
        body = next((target.lstrip("/") for target in targets if "docProps" not in target), "")
        if not body.startswith("word/"):
            raise archive.damaged("it holds no Word document")
        notes = [posixpath.join("word", name) for name in ("footnotes.xml", "endnotes.xml")]
        self._parts = {name: archive.xml(name) for name in [body, *filter(archive.__contains__, notes)]}
        self._unprosaic = self._unprosaic_styles()
        self._lines = [
            line
            for root in self._parts.values()
            for paragraph in root.iter("{*}p")
            if self._is_prose(paragraph)
            for line in self._lines_of(paragraph)
        ]
        if self._parts[body].find(".//{*}altChunk") is not None:
            raise StyleEQError(f"{archive.name} embeds text in another format; open it in Word and save it")
        if not self._lines:
            raise StyleEQError(
                f"{archive.name} has no prose outside headings, tables and pictures; "
                "put the text in ordinary paragraphs"
            )
        self.progress = 0.0

    def passages(self, *, lines: bool = False) -> Iterator[Passage]:
        """Each paragraph, or each part of one between tabs and line breaks."""
        typography = Typography().updated("".join(text.text for line in self._lines for text in line))
        for number, line in enumerate(self._lines, start=1):
            self.progress = number / len(self._lines)
            yield _passage(line, typography, whole=lines)
            yield Passage(_JOINT)

    def encode(self, pieces: Iterable[str]) -> Iterator[bytes]:
        """The file with `pieces`, the rewritten passages, as its text."""
        texts = (text for line in self._lines for text in line)
        changed = set()
        for old, new in zip(texts, "".join(pieces).split(_JOINT)[:-1], strict=True):
            if new != old.text and old.element is not None:
                old.element.text = new
                old.element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
                changed.add(old.element.getroottree().getroot())
        if not changed:
            yield self._archive.content
            return
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as output:
            for member in self._archive.zip.infolist():
                root, content = self._parts.get(member.filename), self._archive.read(member.filename)
                if root is not None and root in changed:
                    content = etree.tostring(root.getroottree(), encoding="UTF-8", standalone=True)
                output.writestr(
                    zipfile.ZipInfo(member.filename, member.date_time), content, member.compress_type
                )
        yield packed.getvalue()

    def _unprosaic_styles(self) -> set[str]:
        """Style ids are in the language of the user's Word; the built-in styles' names are English."""
        if "word/styles.xml" not in self._archive:
            return set()
        styles = self._archive.xml("word/styles.xml").iter("{*}style")
        return {
            _attribute(style, "styleId")
            for style in styles
            if _NOT_PROSE.search(_attribute(style.find("{*}name"), "val"))
        }

    def _has_unprosaic_style(self, element: Any, path: str) -> bool:
        style = _attribute(element.find(path), "val")
        return style in self._unprosaic or bool(_NOT_PROSE.search(style))

    def _is_prose(self, paragraph: Any) -> bool:
        in_table = next(paragraph.iterancestors("{*}tbl"), None) is not None
        return not in_table and not self._has_unprosaic_style(paragraph, "{*}pPr/{*}pStyle")

    def _lines_of(self, paragraph: Any) -> list[list[_Text]]:
        lines: list[list[_Text]] = [[]]
        open_fields = objects = 0
        for run in paragraph.iter(paragraph.tag[:-1] + "r"):
            if next(run.iterancestors(paragraph.tag)) is not paragraph:
                continue  # It is in a text box, whose paragraphs have their own turn.
            is_code = self._has_unprosaic_style(run, "{*}rPr/{*}rStyle") or bool(
                _CODE_FONT.search(_attribute(run.find("{*}rPr/{*}rFonts"), "ascii"))
            )
            # Some manuscripts are set in Courier throughout.
            is_code = is_code and len(paragraph.findall("{*}r/{*}rPr/{*}rFonts")) < len(
                paragraph.findall("{*}r")
            )
            protected = is_code or _name(run.getparent()) in _PROTECTING
            for child in run.iterchildren(etree.Element):
                name = _name(child)
                if name == "t":
                    look = (_properties(run), run.getparent(), objects)
                    lines[-1].append(_Text(child, child.text or "", look, protected or open_fields > 0))
                elif name == "noBreakHyphen":
                    lines[-1].append(_Text(None, "-", ((), child), False))
                elif name in _BREAKS:
                    lines.append([])
                elif name not in _INVISIBLE:
                    objects += 1
                    open_fields += {"begin": 1, "end": -1}.get(_attribute(child, "fldCharType"), 0)
        return [line for line in lines if line]


def _passage(line: list[_Text], typography: Typography, *, whole: bool) -> Passage:
    raw = _JOINT.join(text.text for text in line)
    marks: list[Mark] = []
    protected: list[Span] = protected_spans(raw)
    position = 0
    for text, following in zip(line, [*line[1:], None], strict=True):
        end = position + len(text.text)
        if text.protected and text.text.strip():
            protected.append((end - len(text.text.lstrip()), position + len(text.text.rstrip())))
        if following is not None:
            marks.append(Mark(end, end + 1, _role(text, following)))
        position = end + 1
    return Passage(raw, True, marks, merge_spans(protected, reach=len(_JOINT)), whole, typography)


def _role(left: _Text, right: _Text) -> Role:
    """New words at a change of formatting join the plainer side."""
    if left.look == right.look:
        return Role.SEAM
    plainness = [(text.protected, text.element is None, len(str(text.look[0]))) for text in (left, right)]
    return Role.OPENS if plainness[1] > plainness[0] else Role.CLOSES


def _properties(run: Any) -> tuple[object, ...]:
    settings = run.iterfind("{*}rPr//*")
    return tuple((_name(item), item.items()) for item in settings if _name(item) not in _UNSEEN_PROPERTIES)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _attribute(element: Any, name: str) -> str:
    """An attribute in its element's namespace, which differs between Word's two flavours of the format."""
    if element is None:
        return ""
    return str(element.get(f"{{{etree.QName(element).namespace}}}{name}", ""))
