"""Word documents, as ECMA-376 part 1, section 17 (WordprocessingML) describes them."""

from fairseq_styleeq.text.formats.docx.document import DocxDocument

__all__ = ["DocxDocument"]
