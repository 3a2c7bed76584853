"""The paragraphs of an EPUB, in reading order."""

from __future__ import annotations

import io
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.decoding import TextDecoder
from fairseq_styleeq.text.formats.archives import Archive
from fairseq_styleeq.text.formats.epub_page import Page

_SELF_CLOSED = re.compile(r"<(?!(?:br|hr)\b)([\w:]+)(\s[^<>]*)?/>")


def epub_paragraphs(archive: Archive) -> Iterator[str]:
    """Each paragraph on one line. Headings, tables, notes and the publisher's pages are left out."""
    package_names = archive.xml("META-INF/container.xml").xpath("//*[local-name() = 'rootfile']/@full-path")
    if not package_names:
        raise archive.damaged("it names no package file")
    package = archive.xml(package_names[0])
    folder = posixpath.dirname(package_names[0])
    items = {item.get("id"): item for item in package.iter("{*}item")}
    encrypted = _encrypted(archive)
    members = []
    for reference in package.iter("{*}itemref"):
        item = items.get(reference.get("idref"))
        if item is None:
            raise archive.damaged(f"its manifest lacks the page {reference.get('idref')!r}")
        if reference.get("linear") == "no" or item.get("media-type", "").startswith("image/"):
            continue
        member = posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
        if member in encrypted:
            raise StyleEQError(f"{archive.name} is locked with DRM; give a copy that is not")
        members.append(member)
    for member, content in zip(members, archive.markup(members), strict=True):
        yield from _paragraphs(archive, member, content)


def _encrypted(archive: Archive) -> set[str]:
    if "META-INF/encryption.xml" not in archive:
        return set()
    references = archive.xml("META-INF/encryption.xml").iter("{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}


def _paragraphs(archive: Archive, member: str, content: bytes) -> list[str]:
    """Pages ought to be XHTML, but many have HTML's entities or unclosed tags."""
    text = "".join(TextDecoder(io.BytesIO(content), name=f"{member} in {archive.name}"))
    if not text.strip():
        raise archive.damaged(f"{member} is empty")
    # An HTML parser takes `<title/>` or `<a id="x"/>` for an opening tag.
    text = _SELF_CLOSED.sub(r"<\1\2></\1>", text)
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=Page())
    paragraphs: list[str] = etree.fromstring(text.encode(), parser)
    if parser.error_log.filter_types([etree.ErrorTypes.ERR_NO_MEMORY]):
        raise MemoryError
    if parser.error_log.filter_from_fatals():  # The parser stops there, and returns what came before.
        raise archive.damaged(f"{member} cannot be read to its end")
    return paragraphs
