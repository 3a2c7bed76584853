"""The files that the page opens and saves. They come with each request, and never touch the server's disk."""

import io
import re
from typing import Any, cast

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.formats.docx import DocxDocument
from fairseq_styleeq.text.readers import TextDocument, open_document
from fairseq_styleeq.web.page_schema import File, SaveQuestion

# XML cannot hold these, so in a Word file's text they only mark where runs meet.
_JOINTS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def open_file(file: File) -> TextDocument | DocxDocument:
    """Plain text, Markdown or DOCX."""
    document = open_document(io.BufferedReader(cast(Any, io.BytesIO(file.content))), name=file.name)
    if isinstance(document, DocxDocument):
        return document
    if isinstance(document, TextDocument) and document.format in (None, "text", "markdown"):
        return document
    raise StyleEQError(f"the page cannot open {file.name}; give it plain text, Markdown or a Word file")


def saved(question: SaveQuestion) -> bytes:
    """The file with its new text, in the format and the encoding that it came in."""
    document, name = open_file(question.file), question.file.name
    source = "".join(passage.raw for passage in document.passages())
    if isinstance(document, TextDocument):
        if question.track_changes:
            raise StyleEQError(f"{name} is not a Word file, so it cannot track changes; download it without")
        return b"".join(document.encode([question.text]))
    if _JOINTS.findall(question.text) != _JOINTS.findall(source):
        raise StyleEQError(f"the rewrite does not fit the formatting of {name}; open the file again")
    return b"".join(document.encode([question.text], track_changes=question.track_changes))
