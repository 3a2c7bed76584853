"""The gate around a tiny application, in this process. Hosts here are only headers."""

import pytest
from starlette.requests import Request
from starlette.responses import Response
from starlette.testclient import TestClient

from fairseq_styleeq.web.gate import MAX_BODY_BYTES, Gate

JSON = {"Host": "localhost", "Content-Type": "application/json"}


async def echo(scope, receive, send):
    await Response(await Request(scope, receive).body())(scope, receive, send)


def gated(*hosts):
    return TestClient(Gate(echo, hosts))


@pytest.mark.parametrize(
    ("hosts", "host", "status"),
    [
        ((), "localhost:8765", 200),
        ((), "127.0.0.1:8765", 200),
        ((), "[::1]:8765", 200),
        ((), "other.test", 403),
        ((), "localhost.other.test", 403),
        ((), "localhost:80@other.test", 403),
        ((), "192.0.2.1:8765", 403),
        ((), "", 403),
        (("Study.test",), "study.test:8765", 200),
        (("0.0.0.0",), "192.0.2.1:8765", 200),
        (("0.0.0.0",), "other.test:8765", 403),
    ],
)
def test_host(hosts, host, status):
    assert gated(*hosts).get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://localhost:8765", 200),
        ("http://localhost:9999", 403),
        ("http://other.test", 403),
        ("null", 403),
    ],
)
def test_origin(origin, status):
    headers = JSON | {"Host": "localhost:8765", "Origin": origin}
    assert gated().post("/", content="{}", headers=headers).status_code == status


def test_a_body_at_the_limit_arrives_whole():
    body = b"7" * MAX_BODY_BYTES
    assert gated().post("/", content=body, headers=JSON).content == body


@pytest.mark.parametrize("declares_length", [True, False])
def test_a_body_over_the_limit_is_refused(declares_length):
    body = b"7" * (MAX_BODY_BYTES + 1)
    response = gated().post("/", content=body if declares_length else iter([body]), headers=JSON)
    assert response.status_code == 413
    assert "styleeq transfer -i" in response.json()["error"]


def test_a_form_is_refused():
    assert gated().post("/", data={"text": "x"}, headers={"Host": "localhost"}).status_code == 415


def test_the_browser_is_told_to_load_nothing_from_elsewhere():
    headers = gated().get("/", headers={"Host": "localhost"}).headers
    assert "default-src 'self'" in headers["Content-Security-Policy"]
