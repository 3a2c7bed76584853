"""The page's own routes."""

import io
from base64 import b64encode
from dataclasses import replace

import docx
import pytest

from fairseq_styleeq.web.files import open_file
from fairseq_styleeq.web.page_schema import MAX_DOCUMENT_CHARACTERS, MAX_FILE_BYTES, Context, File

TEXT = (
    "> I didn't know why, and\n> he didn't say. *I did not go. Maybe it scared me.*\n\n"
    "“Go. I didn't know `why` he came. It scared me,” she said. Il ne sait pas pourquoi elle est partie."
)


@pytest.fixture
def ask(client):
    return lambda route, **body: client.post(f"page/{route}", json=body)


def keys(answer):
    return [each["key"] for key in answer["order"] for each in answer["paragraphs"][key]["sentences"]]


def file(name, content):
    return {"name": name, "content": b64encode(content).decode()}


@pytest.mark.parametrize(
    "options", [{"mode": "faithful", "keep": ["dialogue"]}, {"mode": "free", "counts": {"conjunction": 2}}]
)
def test_a_sentence_alone_is_what_it_is_in_the_whole_text(ask, post, options):
    options |= {"to": "gothic", "choices": True}
    alone = [
        ask("sentences", excerpts=[{"context": paragraph["context"], "numbers": [number]}], **options).json()[
            0
        ]
        for paragraph in ask("split", text=TEXT).json()["paragraphs"].values()
        for number in range(len(paragraph["sentences"]))
    ]
    whole = post("transfer", text=TEXT, **options)
    assert whole["output"] != TEXT
    assert alone == [{name: sentence[name] for name in alone[0]} for sentence in whole["sentences"]]


def test_a_key_changes_with_what_the_rewrite_depends_on(ask):
    before = ask("split", text=TEXT).json()

    def changed(old, new):
        after = ask("split", text=TEXT.replace(old, new)).json()
        return [at for at, key in enumerate(keys(after)) if key not in keys(before)]

    assert changed("Maybe", "Perhaps") == [2]
    assert changed("*I did", "I did") == [1, 2]
    assert changed("“Go", "“Go.” Go") == [3, 4, 5, 6]
    again = ask("split", text=TEXT.replace("Maybe", "Perhaps"), known=before["order"]).json()
    assert list(again["paragraphs"]) == again["order"][:1]


def test_a_word_files_paragraph_comes_back_with_its_formats_rules(ask):
    document = docx.Document()
    paragraph = document.add_paragraph()
    paragraph.add_run("ls").font.name = "Courier New"
    paragraph.add_run(" shows the files.")
    document.save(content := io.BytesIO())
    given = file("a.docx", content.getvalue())
    passage = next(open_file(File(**given)).passages())
    (answer,) = ask("split", file=given).json()["paragraphs"].values()
    back = Context(**answer["context"]).passage()
    assert back.structure(back.raw) == passage.structure(passage.raw)
    assert replace(back, escape=str, structure=None) == replace(passage, escape=str, structure=None)
    assert "does not fit" in ask("save", file=given, text="ls shows the files.").json()["error"]


def test_a_sentence_that_no_engine_gets_says_why(ask):
    text = f"It is late.\n\nIl ne sait pas pourquoi elle est partie.\n\nIt was {'far and ' * 500}late."
    paragraphs = ask("split", text=text).json()["paragraphs"].values()
    assert [each["sentences"][0]["obstacle"] for each in paragraphs] == [None, "foreign", "long"]


def test_refusals_are_in_a_writers_words(ask, client):
    context = ask("split", text="Go.").json()["paragraphs"].popitem()[1]["context"]
    text = file("a.txt", "Un café, s'il vous plaît. “Go,” she said.".encode("cp1252"))
    refusals = {
        "a chapter at a time": ask("split", text="a" * (MAX_DOCUMENT_CHARACTERS + 1)),
        "files of up to 20 MiB": ask("split", file=file("a.txt", bytes(MAX_FILE_BYTES + 1))),
        "reload the page": ask("sentences", excerpts=[{"context": context, "numbers": [1]}]),
        "cannot track changes": ask("save", file=text, text="Go.", track_changes=True),
        "save it as UTF-8": ask("save", file=text, text="Go 😀."),
        "give fewer": client.post("api/compose", json={"content": ["door"] * 101}),
        "part the words": client.post("api/compose", json={"content": ["door" * 30]}),
    }
    for cure, response in refusals.items():
        assert response.is_client_error
        assert cure in response.json()["error"]
        assert "openapi" not in response.text
