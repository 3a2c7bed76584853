"""Word files made from a little XML, and what is in them after a rewrite."""

import io
import zipfile
from pathlib import Path

from lxml import etree

from fairseq_styleeq.text.readers import open_document
from tests.documents.rule_engine import rewrite_all

CASES = Path(__file__).parents[2] / "cases"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
NAMESPACES = {"w": WORD, "m": "http://schemas.openxmlformats.org/officeDocument/2006/math"}
DECLARATIONS = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
BODY = "word/document.xml"


def run(text, properties=""):
    properties = properties and f"<w:rPr>{properties}</w:rPr>"
    return f'<w:r>{properties}<w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*parts, properties=""):
    """Each part is XML, or the text of a plain run."""
    content = "".join(part if part.startswith("<") else run(part) for part in parts)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def by_editor(kind, text):
    content = run(text).replace("w:t", "w:delText") if kind == "del" else run(text)
    return f'<w:{kind} w:id="1000000" w:author="Ed" w:date="2024-01-01T00:00:00Z">{content}</w:{kind}>'


def relationships(**targets):
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    items = "".join(
        f'<Relationship Id="{kind}" Type="{kinds}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{items}</Relationships>'


def packed(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def body_xml(*paragraphs):
    return f"<w:document {DECLARATIONS}><w:body>{''.join(paragraphs)}</w:body></w:document>"


def word_file(*paragraphs, styles="", members=()):
    return packed(
        {
            "_rels/.rels": relationships(officeDocument=BODY),
            BODY: body_xml(*paragraphs),
            "word/styles.xml": f"<w:styles {DECLARATIONS}>{styles}</w:styles>",
            **dict(members),
        }
    )


def opened(content):
    return open_document(io.BufferedReader(io.BytesIO(content)), name="a.docx")


def transferred(content, *, track_changes=False, **request):
    document = opened(content)
    text = rewrite_all(document.passages(), **request).text
    return b"".join(document.encode([text], track_changes=track_changes))


def member(content, name=BODY):
    return zipfile.ZipFile(io.BytesIO(content)).read(name)


def find(content, path, name=BODY):
    return etree.fromstring(member(content, name)).xpath(path, namespaces=NAMESPACES)


def texts(content, name=BODY):
    """Each paragraph, with a bar between its texts."""
    return [
        "|".join(each.xpath(".//w:t/text() | .//m:t/text()", namespaces=NAMESPACES))
        for each in find(content, "//w:p", name)
    ]
