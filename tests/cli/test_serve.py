import json
import shutil
import socket

import httpx2
import pytest

from fairseq_styleeq.cli.main import main
from fairseq_styleeq.engines.catalogue import SHIPPED
from tests.web.serving import printed_by, serving


def test_the_styles_of_a_model_join_the_shipped_ones(tmp_path):
    model = shutil.copytree(SHIPPED[0], tmp_path / "my model")
    manifest = json.loads((model / "manifest.json").read_text("utf-8"))
    manifest["styles"][0]["name"] = "mine"
    (model / "manifest.json").write_text(json.dumps(manifest), "utf-8")

    with (
        serving("--model", model, "--allow-host", "study.test") as address,
        httpx2.Client(
            base_url=address, headers={"Host": "study.test"}, timeout=120, trust_env=False
        ) as client,
    ):
        own = {style["name"]: style["own"] for style in client.get("api/catalogue").json()["styles"]}
        answer = client.post("api/command", json={"text": "I didn't want to go.", "to": "mine"}).json()
    assert (own["mine"], own["kjv"]) == (True, False)
    assert printed_by(answer["command"], tmp_path) == answer["output"]


def test_a_port_in_use_is_one_line(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "choose another --host or --port" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--port", "70000"], "0 to 65535"), (["--port", "0", "--model", "no such folder"], "no such folder")],
)
def test_a_bad_option_is_one_line(capsys, arguments, message):
    assert main(["serve", *arguments]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert message in printed.err
