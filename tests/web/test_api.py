import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from fairseq_styleeq import Rewriter
from fairseq_styleeq.controls.wordlists import NAMES
from fairseq_styleeq.web.schema import MAX_CHARACTERS

SENTENCE = "I didn't know why he had come, but his face scared me, so I tried to leave the room."
MARKDOWN = (
    "😀 Hello.\n\nI didn't know *why* he had\ncome, but [his face](face.png) scared me. Maybe he's gone.\n"
)


def joined(spans, side="output"):
    return "".join(span[side] for span in spans)


def test_health_and_openapi(client):
    assert client.get("api/health").json()["status"] == "ok"
    documented = re.findall(
        r"`(?:GET|POST) (/api/\w+)`", (Path(__file__).parents[2] / "docs/page.md").read_text("utf-8")
    )
    assert set(client.get("openapi.json").json()["paths"]) == set(documented)


def test_catalogue(client):
    catalogue = client.get("api/catalogue").json()
    styles = {style["name"]: style for style in catalogue["styles"]}
    assert tuple(control["name"] for control in catalogue["controls"]) == NAMES
    assert list(styles) == list(Rewriter().styles)
    assert sorted(styles["gothic"]["modes"]) == ["faithful", "free", "rewrite"]
    assert (styles["asv"]["modes"], styles["plain"]["modes"]) == (["faithful", "free"], ["rewrite"])
    low, high = styles["gothic"]["usual"]["determiner"]
    assert low < styles["gothic"]["rates"]["determiner"] < high


@pytest.mark.parametrize(
    "options",
    [
        {"to": "gothic"},
        {"to": "gothic", "mode": "faithful"},
        {"to": "scifi", "mode": "free"},
        {"to": "kjv", "mode": "faithful"},
        {"counts": {"conjunction": "+1"}},
    ],
    ids=str,
)
def test_transfer_agrees_with_the_python_api(post, options):
    answer = post("transfer", text=MARKDOWN, choices=True, **options)
    expected = Rewriter().transfer(MARKDOWN, warn=False, choices=True, **options)
    assert answer["output"] == expected.text
    for given, sentence in zip(answer["sentences"], expected.sentences, strict=True):
        assert given.items() >= sentence.rewrite.to_json().items()
        assert joined(given["spans"], "source") == MARKDOWN[given["start"] : given["end"]]
        assert joined(given["spans"]) == given["replacement"] == sentence.replacement


def test_alternatives_keep_the_markup(post):
    answer = post("transfer", text=MARKDOWN, to="gothic", mode="faithful", n_best=4, choices=True)
    sentence = answer["sentences"][1]
    assert len(sentence["alternative_spans"]) == len(sentence["alternatives"]) > 0
    for text in map(joined, sentence["alternative_spans"]):
        assert "](face.png)" in text
        assert (text.count("*"), text.count("\n")) == (2, 1)


def test_controls_marks_the_counted_words(post):
    text = "😀 She can't, or won't."
    answer = post("controls", text=text)
    marked = [(text[mark["start"] : mark["end"]], mark["control"]) for mark in answer["marks"]]
    assert marked[:3] == [("She", "third_female"), ("ca", "helper_verb"), ("n't", "negation")]
    assert answer["sentences"][0]["counts"]["negation"] == 2
    assert "s" not in answer["sentences"][0]["counts"]


def test_controls_parses_when_asked(post, parser):
    (sentence,) = post("controls", text="He stayed because she left.", parse=True)["sentences"]
    assert sentence["counts"]["sbar"] == 1


def test_compose(post):
    record = post(
        "compose", content=["stranger", "opened", "door", "."], counts={"determiner": 2}, style="gothic"
    )
    assert re.search(r"stranger .*opened .*door", record["output"], re.IGNORECASE)
    assert (record["counts"]["determiner"], record["unmet"]) == (2, [])


def test_clients_at_once_get_what_one_gets(post):
    def ask(number):
        text = " ".join([SENTENCE] * (7 if number == 0 else 1))  # the first is long, and takes the other lane
        return post("transfer", text=text, to="gothic", mode="faithful", counts={"conjunction": number % 4})

    alone = [ask(number) for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, range(8))) == alone


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("{", 400, "not valid JSON"),
        ("[" * 100_000, 400, "body"),
        ("[]", 422, "the body"),
        ({"to": "gothic"}, 422, "text: Field required"),
        ({"text": 7, "to": "gothic"}, 422, "text:"),
        ({"text": "\ud800", "to": "gothic"}, 422, "text:"),
        ({"text": "a\0b", "to": "gothic"}, 422, "null character"),
        ({"text": "x" * (MAX_CHARACTERS + 1), "to": "gothic"}, 413, "styleeq transfer -i"),
        ({"text": SENTENCE}, 400, "nothing is asked for"),
        ({"text": SENTENCE, "to": "baroque"}, 400, "choose from: gothic"),
        ({"text": SENTENCE, "to": "gothic", "strength": float("nan")}, 422, "strength:"),
        ({"text": SENTENCE, "to": "gothic", "n_best": 10**9}, 422, "n_best:"),
        ({"text": SENTENCE, "to": "gothic", "model": "bundle"}, 422, "model: Extra"),
        ({"text": SENTENCE, "counts": {"commas": 1}}, 400, "unknown control"),
        ({"text": SENTENCE, "counts": {"negation": "many"}}, 400, "give a count"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_a_bad_request_gets_one_line(client, body, status, message):
    content = body if isinstance(body, str) else json.dumps(body)
    response = client.post("api/transfer", content=content, headers={"Content-Type": "application/json"})
    assert response.status_code == status
    assert message in response.json()["error"]
    assert len(response.json()["error"]) < 400


@pytest.mark.parametrize("path", ["static/%2e%2e/app.py", "static/js", "docs", "api/nothing"])
def test_only_the_page_is_served(client, path):
    response = client.get(path)
    assert (response.status_code, list(response.json())) == (404, ["error"])


def test_the_server_is_guarded(client):
    assert client.get("", headers={"Host": "other.test"}).status_code == 403
    assert client.get("api/health", headers={"Origin": "http://other.test"}).status_code == 403
