import io
import random
import zipfile
from itertools import pairwise

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.documents.rule_engine import rewrite
from tests.text.formats.word_files import transferred


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


@pytest.fixture(scope="module")
def chapter():
    document = docx.Document()
    document.add_heading("It scared me")
    paragraph = document.add_paragraph("It ")
    paragraph.add_run("scared").bold = True
    paragraph.add_run(" me, but we knew ")
    paragraph.add_run("he").italic = True
    paragraph.add_run(" did not care.\tI did ")
    paragraph.add_run("not").italic = True
    paragraph.add_run(" go.")
    paragraph = document.add_paragraph("I was scared of ")
    paragraph._p.append(
        parse_xml(f"<w:hyperlink {nsdecls('w')}><w:r><w:t>a scared cat</w:t></w:r></w:hyperlink>")
    )
    document.add_table(1, 1).cell(0, 0).text = "It scared me."
    return saved(document)


def test_formatting_stays_on_its_words(chapter):
    document = docx.Document(io.BytesIO(transferred(chapter)))
    heading, body, linked = document.paragraphs
    assert [(run.text, bool(run.bold or run.italic)) for run in body.runs] == [
        ("It ", False),
        ("frightened", True),
        (" me; but we knew that ", False),
        ("he", True),
        (" didn't care.\tI did ", False),
        ("not", True),
        (" go.", False),
    ]
    assert linked.text == "I was frightened of a scared cat"
    assert (heading.text, document.tables[0].cell(0, 0).text) == ("It scared me", "It scared me.")


def test_the_rest_of_the_file_is_untouched(chapter):
    old, new = (zipfile.ZipFile(io.BytesIO(content)) for content in (chapter, transferred(chapter)))
    assert new.namelist() == old.namelist()
    assert [name for name in old.namelist() if old.read(name) != new.read(name)] == ["word/document.xml"]
    assert transferred(chapter, strength=0) == chapter


def test_runs_that_look_alike_read_as_one():
    chance = random.Random(0)
    text = "And then I did not know why it scared me, but we knew he was very late; so I can't say."
    document = docx.Document()
    for _ in range(100):
        cuts = [0, *sorted(chance.choices(range(len(text)), k=12)), len(text)]
        paragraph = document.add_paragraph()
        for start, end in pairwise(cuts):
            paragraph.add_run(text[start:end])
    paragraphs = docx.Document(io.BytesIO(transferred(saved(document)))).paragraphs
    assert {paragraph.text for paragraph in paragraphs} == {rewrite(text).text}
