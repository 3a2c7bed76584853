"""Every command is run by a real shell."""

import pytest

from tests.web.serving import printed_by

PASSAGE = (
    "I didn't know why he had come. His face scared me.\n\nMaybe he'll stay, but I don't want it. It's late."
)
FAITHFUL = {"to": "gothic", "mode": "faithful"}


@pytest.mark.parametrize(
    "question",
    [
        {
            "text": PASSAGE,
            **FAITHFUL,
            "strength": 0.35,
            "keep": ["negation"],
            "keep_words": ["scared", "-x"],
        },
        {"text": PASSAGE, "to": "scifi", "mode": "free", "counts": {"conjunction": "+1"}, "lines": True},
        {
            "text": '--help isn\'t `touch made`; $(touch made) "$HOME" \\n !! 100%s\t\x1b[0m\r\nok',
            **FAITHFUL,
        },
        {"text": "command.sh", "to": "gothic"},
    ],
    ids=["options", "free", "shell characters", "a file's name"],
)
def test_the_command_prints_the_rewrite(post, tmp_path, question):
    answer = post("command", **question)
    assert (
        printed_by(answer["command"], tmp_path) == answer["output"] == post("transfer", **question)["output"]
    )
    assert answer["command"].replace("\n", "").isprintable()
    assert not (tmp_path / "made").exists()


def test_edited_sentences_get_commands_of_their_own(post, tmp_path):
    edits = [{"index": 1, "counts": {"conjunction": 1}}, {"index": 3, "output": "'Tis $late."}]
    answer = post("command", text=PASSAGE, **FAITHFUL, edits=edits)
    first, _, third, _ = (item["output"] for item in post("transfer", text=PASSAGE, **FAITHFUL)["sentences"])
    second = post("transfer", text="His face scared me.", **FAITHFUL, counts={"conjunction": 1})["output"]
    assert (
        printed_by(answer["command"], tmp_path)
        == answer["output"]
        == f"{first} {second}\n\n{third} 'Tis $late."
    )
    assert answer["command"].count("--set conjunction=1") == 1


def test_the_rest_of_a_kept_speech_stays_kept(post, tmp_path):
    text = "“Go. I didn't know why he had come. It scared me,” she said."
    answer = post("command", text=text, **FAITHFUL, keep=["dialogue"], edits=[{"index": 2, "output": "So.”"}])
    assert printed_by(answer["command"], tmp_path) == "“Go. I didn't know why he had come. So.”"


@pytest.mark.parametrize(
    ("text", "index"),
    [
        ("*I did not go. He came.*", 0),
        ("> He came, and\n> he saw, and he left.", 0),
        ("“Go. He is late. Go.”", 1),
    ],
)
def test_a_sentence_with_counts_of_its_own_keeps_its_context(post, tmp_path, text, index):
    options = {"text": text, "to": "gothic", "mode": "free", "keep": ["dialogue"]}
    counts = {"conjunction": 3}
    answer = post("command", **options, edits=[{"index": index, "counts": counts}])
    in_place = post("transfer", **options, counts=counts)["sentences"][index]["replacement"]
    assert in_place in printed_by(answer["command"], tmp_path) == answer["output"]


def test_an_edit_needs_its_sentence(client):
    response = client.post("api/command", json={"text": "Go.", "to": "gothic", "edits": [{"index": 1}]})
    assert (response.status_code, response.json()["error"][:22]) == (400, "there is no sentence 1")
