"""The paragraphs of an EPUB, in reading order."""

from __future__ import annotations

import io
import posixpath
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from lxml import etree, html

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.decoding import TextDecoder
from fairseq_styleeq.text.formats.archives import Archive

_BLOCKS = {"p", "div", "blockquote", "li", "dt", "dd", "section", "article", "center", "hr", "body"}
_HEADINGS = {"head", "hgroup", "h1", "h2", "h3", "h4", "h5", "h6"}
_SELF_CLOSED = re.compile(r"<(?!(?:br|hr)\b)([\w:]+)(\s[^<>]*)?/>")
_NOT_PROSE = {"nav", "aside", "table", "pre", "figure", "header", "footer", "script", "style", "sup"}
_EDGES = _BLOCKS | _HEADINGS | {"table", "pre", "figure"}
_APPARATUS = re.compile(
    r"\b(?:noteref|(?:foot|end)notes?|toc|colophon|imprint|pagenum|copyright-page|pg-boilerplate)\b"
)


def epub_paragraphs(archive: Archive) -> Iterator[str]:
    """Each paragraph on one line. Headings, tables, notes and the publisher's pages are left out."""
    package_names = archive.xml("META-INF/container.xml").xpath("//*[local-name() = 'rootfile']/@full-path")
    if not package_names:
        raise archive.damaged("it names no package file")
    package = archive.xml(package_names[0])
    folder = posixpath.dirname(package_names[0])
    items = {item.get("id"): item for item in package.iter("{*}item")}
    encrypted = _encrypted(archive)
    for reference in package.iter("{*}itemref"):
        item = items.get(reference.get("idref"))
        if item is None:
            raise archive.damaged(f"its manifest lacks the page {reference.get('idref')!r}")
        if reference.get("linear") == "no" or item.get("media-type", "").startswith("image/"):
            continue
        member = posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
        if member in encrypted:
            raise StyleEQError(f"{archive.name} is locked with DRM; give a copy that is not")
        yield from _paragraphs(_page(archive, member))


def _encrypted(archive: Archive) -> set[str]:
    if "META-INF/encryption.xml" not in archive:
        return set()
    references = archive.xml("META-INF/encryption.xml").iter("{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}


def _page(archive: Archive, member: str) -> Any:
    """Pages ought to be XHTML, but many have HTML's entities or unclosed tags."""
    text = "".join(TextDecoder(io.BytesIO(archive.read(member)), name=f"{member} in {archive.name}"))
    # An HTML parser takes `<title/>` or `<a id="x"/>` for an opening tag.
    text = _SELF_CLOSED.sub(r"<\1\2></\1>", text)
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    try:
        page = html.document_fromstring(text.encode(), parser)
    except etree.ParserError as error:
        raise archive.damaged(f"{member} is empty") from error
    if parser.error_log.filter_from_fatals():  # The parser stops there, and returns what came before.
        raise archive.damaged(f"{member} cannot be read to its end")
    return page


def _paragraphs(page: Any) -> Iterator[str]:
    """The text between one edge of a block and the next, so also that which stands beside inner blocks."""
    pieces: list[str] = []
    for line_break in page.iter("br"):
        line_break.text = " "
    for element in list(page.iterdescendants(etree.Element)):
        if element.tag == "sup" and element.text in ("st", "nd", "rd", "th"):
            continue
        labels = f"{element.get('epub:type')} {element.get('class')}"
        if element.tag in _HEADINGS or element.tag in _NOT_PROSE or _APPARATUS.search(labels):
            element.clear(keep_tail=True)
    etree.strip_tags(page, etree.Comment, etree.ProcessingInstruction)
    for event, element in etree.iterwalk(page, events=("start", "end")):
        if element is page or element.tag in _EDGES:
            if paragraph := " ".join("".join(pieces).split()):
                yield paragraph
            pieces.clear()
        pieces.append((element.text if event == "start" else element.tail) or "")
