"""What in a Word file is prose, and what stays."""

import pytest

from tests.documents.rule_engine import AnswerEngine, RuleEngine, rewrite_all
from tests.text.formats.word_files import (
    BODY,
    CASES,
    DECLARATIONS,
    WORD,
    body_xml,
    by_editor,
    find,
    member,
    opened,
    paragraph,
    relationships,
    run,
    texts,
    transferred,
    word_file,
)

OLD, NEW = "It scared me.", "It frightened me."
EQUATION = "<m:oMath><m:r><m:t>scared</m:t></m:r></m:oMath>"


def style(name, based_on="Normal", content="", style_id="S"):
    names = f'<w:name w:val="{name}"/><w:basedOn w:val="{based_on}"/>'
    return f'<w:style w:styleId="{style_id}">{names}{content}</w:style>'


def font(name):
    return f'<w:rFonts w:ascii="{name}"/>'


def control(properties, content):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def field(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def link(text):
    return f"<w:hyperlink>{run(text)}</w:hyperlink>"


def test_only_the_prose_among_fields_and_headings_changes():
    source = (CASES / "fields.docx").read_bytes()
    old, new = (member(content).decode().split("<!--@") for content in (source, transferred(source)))
    changed = [before.partition("-->")[0] for before, after in zip(old, new, strict=True) if before != after]
    assert changed == ["plain", "afterheading"]


@pytest.mark.parametrize(
    ("styles", "expected"),
    [
        (style("Body After Heading"), NEW),
        (style("First paragraph following title"), NEW),
        (style("Untitled Postcode"), NEW),
        (style("Body", "Heading1"), NEW),
        (style("Loop", "S"), NEW),
        (style("Flat", content='<w:pPr><w:outlineLvl w:val="9"/></w:pPr>'), NEW),
        (style("ChapterTitle"), OLD),
        (style("toc 2"), OLD),
        (style("Kapitel", "T") + style("Teil", "U", style_id="T") + style("heading 1", style_id="U"), OLD),
        (style("Kapitel", content='<w:pPr><w:outlineLvl w:val="1"/></w:pPr>'), OLD),
        (style("Aside", content="<w:rPr><w:vanish/></w:rPr>"), OLD),
        (style("Listing", content=f"<w:rPr>{font('Menlo')}</w:rPr>"), OLD),
    ],
)
def test_a_style_says_whether_a_paragraph_is_prose(styles, expected):
    source = word_file(paragraph(OLD), paragraph(OLD, properties='<w:pStyle w:val="S"/>'), styles=styles)
    assert texts(transferred(source)) == [NEW, expected]


@pytest.mark.parametrize(
    "kept",
    [
        EQUATION,
        run("scared", "<w:vanish/>"),
        run("scared", '<w:rStyle w:val="S"/>'),
        run("scared", '<w:rStyle w:val="VerbatimChar"/>'),
        run("scared", font("JetBrainsMono")),
        f"<w:hyperlink><w:smartTag>{run('scared')}</w:smartTag></w:hyperlink>",
        field("begin") * 2 + field("end") + run("scared") + field("end"),
        control('<w:lock w:val="contentLocked"/>', control("", run("scared"))),
        control("<w:showingPlcHdr/>", run("scared")),
        control("<w:dataBinding/>", run("scared")),
        control("<w:dropDownList/>", run("scared")),
    ],
)
def test_what_is_not_prose_stays_amid_prose(kept):
    hidden = style("Secret", content="<w:rPr><w:vanish/></w:rPr>")
    source = word_file(paragraph("It scared a ", kept, " cat."), styles=hidden)
    assert texts(transferred(source)) == ["It frightened a |scared| cat."]


@pytest.mark.parametrize(
    "prose",
    [
        run(OLD, font("Monotype Garamond")),
        run(OLD, '<w:vanish w:val="0"/><w:strike w:val="false"/>'),
        control('<w:lock w:val="sdtLocked"/>', run(OLD)),
        field("end") + field("begin") + run(OLD),
    ],
)
def test_prose_that_only_looks_like_something_else_is_rewritten(prose):
    assert texts(transferred(word_file(paragraph(OLD), paragraph(prose)))) == [NEW, NEW]


def test_a_manuscript_may_be_typed_in_courier():
    typed = font("Courier New")
    source = word_file(
        paragraph(run("It scared me and my cat.", typed)),
        paragraph(run("It scared ", typed), run("scared", font("Consolas"))),
        paragraph(run("def scared(a_long_listing_is_not_the_manuscript):", font("Consolas"))),
    )
    assert [text.count("frightened") for text in texts(transferred(source))] == [1, 1, 0]


def test_a_field_may_end_in_a_table():
    table = f"<w:tbl><w:tr><w:tc>{paragraph(field('end'))}</w:tc></w:tr></w:tbl>"
    source = word_file(paragraph(OLD, field("begin")), paragraph(OLD), table, paragraph(OLD))
    assert texts(transferred(source)) == [NEW, OLD, "", NEW]


@pytest.mark.parametrize(
    "between",
    [EQUATION, run("x", "<w:vanish/>"), '<w:r><w:sym w:char="F061"/></w:r>', "<w:r><w:drawing/></w:r>"],
)
def test_no_edit_crosses_what_is_not_text(between):
    source = word_file(paragraph("I did ", between, "not go."))
    assert transferred(source) == source


@pytest.mark.parametrize(
    "revision",
    [
        *(by_editor(kind, "never ") for kind in ("ins", "del", "moveFrom", "moveTo")),
        run("never ", "<w:strike/>"),
        run("never ", '<w:b/><w:rPrChange w:id="1" w:author="Ed"><w:rPr/></w:rPrChange>'),
    ],
)
def test_a_sentence_under_review_stays_and_its_neighbours_do_not(revision):
    source = word_file(paragraph(f"{OLD} It ", revision, f"scared us. {OLD}"))
    assert member(transferred(source)) == member(source).replace(OLD.encode(), NEW.encode())


@pytest.mark.parametrize("kind", ["ins", "moveFrom"])
def test_a_revision_of_a_whole_sentence_gains_no_words(kind):
    source = word_file(paragraph(by_editor(kind, f"{OLD} "), "Rain fell. ", by_editor(kind, OLD)))
    assert texts(transferred(source)) == [f"{OLD} |The rain fell. |{OLD}"]


@pytest.mark.parametrize(
    ("parts", "rule"),
    [
        ((link("Cats"), " sit."), ("^", "And ")),
        (("We saw ", link("cats")), ("$", " there.")),
        (("We saw ", link("cats "), "and dogs."), (" ?and", ", and")),
        ((by_editor("ins", "It was. "), link("Cats"), " sit."), ("^", "And ")),
    ],
)
def test_new_words_never_land_in_a_link(parts, rule):
    source = word_file(paragraph(*parts))
    new, path = transferred(source, engine=RuleEngine([rule])), "//w:hyperlink//text() | //w:ins//text()"
    assert find(new, path) == find(source, path)


def test_a_comment_keeps_its_words_and_an_empty_bookmark_is_no_obstacle():
    commented = f'<w:commentRangeStart w:id="0"/>{run("very ")}<w:commentRangeEnd w:id="0"/>'
    last_edit = '<w:bookmarkStart w:id="0" w:name="_GoBack"/><w:bookmarkEnd w:id="0"/>'
    source = word_file(paragraph("It was ", commented, "late."), paragraph("It sca", last_edit, "red me."))
    assert texts(transferred(source)) == ["It was |very |late.", "It frightened| me."]


def test_an_address_stays_however_it_is_cut_into_runs():
    source = word_file(paragraph("It scared ", "scared", "@example.org today."))
    assert texts(transferred(source)) == ["It frightened |scared|@example.org today."]


def test_a_drop_cap_is_read_with_its_word():
    source = word_file(paragraph("I", properties='<w:framePr w:dropCap="drop"/>'), paragraph("t scared me."))
    assert [each.rewrite.source for each in rewrite_all(opened(source).passages()).sentences] == [OLD]
    assert texts(transferred(source)) == ["I", "t frightened me."]


def test_notes_are_found_by_their_relationship():
    notes = f"<w:footnotes {DECLARATIONS}><w:footnote>{paragraph(OLD)}</w:footnote></w:footnotes>"
    members = {"word/_rels/document.xml.rels": relationships(footnotes="/word/n.xml"), "word/n.xml": notes}
    assert texts(transferred(word_file(members=members)), "word/n.xml") == [NEW]


@pytest.mark.parametrize("track_changes", [False, True])
@pytest.mark.parametrize(
    "saved",
    [
        lambda xml: f'<?xml version="1.0" encoding="UTF-16"?>{xml}'.encode("utf-16"),
        lambda xml: xml.encode("utf-8-sig"),
        lambda xml: xml.replace("w:", "ns0:").replace("xmlns:w", "xmlns:ns0"),
        lambda xml: xml.replace("w:", "").replace("xmlns:w", "xmlns"),
        lambda xml: xml.replace("><", ">\r\n  <"),
        lambda xml: xml.replace(WORD, "http://purl.oclc.org/ooxml/wordprocessingml/main"),
    ],
)
def test_xml_is_read_however_it_is_spelled(saved, track_changes):
    source = word_file(members={BODY: saved(body_xml(paragraph(run("Zoë scared A &amp; B.", "<w:b/>"))))})
    new = transferred(source, track_changes=track_changes)
    written = find(new, "//*[local-name() = 't' and namespace-uri() = namespace-uri(/*)]/text()")
    assert "".join(written) == "Zoë frightened A & B."


def test_an_answer_cannot_break_the_xml():
    new = transferred(word_file(paragraph(OLD)), engine=AnswerEngine("It <b>scared\x02 me & you."))
    assert texts(new) == ["It <b>scared me & you."]
