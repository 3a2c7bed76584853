"""The downloader against a mirror that runs in this process."""

import csv
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from fairseq_styleeq.cli import download as command
from fairseq_styleeq.cli.main import main
from fairseq_styleeq.corpora import mirror as mirror_module
from fairseq_styleeq.corpora.download import Outcome, Title, download_books, read_titles
from fairseq_styleeq.corpora.mirror import Mirror, book_paths
from fairseq_styleeq.errors import StyleEQError

HEADER = "style\tauthor\ttitle\tgutenberg_id\tfile\n"
CASTLE = Title("gothic", "Anonymé", 'The "Castle"', 123, "castle.txt")
MOON = Title("scifi", "Anonymous", "The Moon", 7, "moon.txt")
TALES = Title("scifi", "Anonymous", "Tales", None, "tales.txt")
CASTLE_PATH, MOON_PATH = "/cache/epub/123/pg123.txt", "/0/7/7-8.txt"


class Handler(BaseHTTPRequestHandler):
    """Serves `server.files`, after any replies that are queued for a path in `server.failures`."""

    def do_GET(self):
        self.server.requests.append(self.path)
        if self.server.failures.get(self.path):
            status, headers, body = self.server.failures[self.path].pop(0)
        else:
            body = self.server.files.get(self.path, b"")
            status, headers = 200 if body else 404, {}
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {CASTLE_PATH: b"It was dark.\r\n", MOON_PATH: b"Caf\xe9s on the moon.\r\n"}
        server.failures, server.requests, server.pauses = {}, [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.client = partial(Mirror, server.url, sleep=server.pauses.append)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def download(server, folder, titles=(CASTLE, MOON, TALES)):
    return [outcome for _, outcome in download_books(titles, folder, server.client())]


def manifest(folder):
    lines = (folder / "MANIFEST.tsv").read_text("utf-8").splitlines()
    rows = csv.DictReader(lines, delimiter="\t")
    return [(row["style"], row["file"], row["author"]) for row in rows]


def test_books_arrive_byte_for_byte_with_a_manifest(server, tmp_path):
    assert download(server, tmp_path) == [Outcome.DOWNLOADED, Outcome.DOWNLOADED, Outcome.NO_ID]
    assert (tmp_path / "scifi/moon.txt").read_bytes() == server.files[MOON_PATH]
    assert manifest(tmp_path) == [
        ("gothic", "gothic/castle.txt", "Anonymé"),
        ("scifi", "scifi/moon.txt", "Anonymous"),
    ]
    assert server.pauses == [2.0] * (len(server.requests) - 1)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [((503, {}, b""), "status 503"), ((200, {"Content-Length": "100"}, b"Caf"), "IncompleteRead")],
)
def test_a_stopped_run_resumes_without_fetching_a_book_twice(server, tmp_path, reply, cause):
    server.failures[MOON_PATH] = [reply]
    with pytest.raises(StyleEQError, match=f"{cause}.*run again"):
        download(server, tmp_path)
    assert list((tmp_path / "scifi").iterdir()) == []
    assert len(manifest(tmp_path)) == 1
    assert download(server, tmp_path)[:2] == [Outcome.PRESENT, Outcome.DOWNLOADED]
    assert server.requests.count(CASTLE_PATH) == 1


def test_books_added_by_hand_join_the_manifest_and_stay_in_it(server, tmp_path):
    (tmp_path / "scifi").mkdir()
    (tmp_path / TALES.path).write_text("Once upon a time.")
    assert download(server, tmp_path, [TALES]) == [Outcome.PRESENT]
    assert server.requests == []
    download(server, tmp_path, [CASTLE])
    assert [file for _, file, _ in manifest(tmp_path)] == [TALES.path, CASTLE.path]


def test_an_error_page_is_not_a_book(server):
    server.files[CASTLE_PATH] = b"\n<!DOCTYPE html><p>No such file"
    assert server.client().fetch_book(123) is None


def test_robots_txt_is_obeyed(server):
    server.files["/robots.txt"] = b"User-agent: *\nCrawl-delay: 5\nDisallow: /cache/\n"
    assert server.client().fetch_book(7) == server.files[MOON_PATH]
    assert server.requests == ["/robots.txt", "/0/7/7-0.txt", MOON_PATH]
    assert server.pauses == [5, 5]
    server.files["/robots.txt"] = b"User-agent: *\nDisallow: /\n"
    with pytest.raises(StyleEQError, match="forbids"):
        server.client().fetch_book(7)


def test_the_site_for_people_is_refused_even_through_a_redirect(server, monkeypatch):
    monkeypatch.setattr(mirror_module, "_SITE_FOR_PEOPLE", {"localhost"})
    site = f"http://localhost:{server.server_port}"
    with pytest.raises(StyleEQError, match="for people only"):
        Mirror(site)
    server.failures[CASTLE_PATH] = [(302, {"Location": site + MOON_PATH}, b"")]
    with pytest.raises(StyleEQError, match="for people only"):
        server.client().fetch_book(123)
    assert MOON_PATH not in server.requests


def test_a_mirror_must_be_a_web_address(tmp_path):
    with pytest.raises(StyleEQError, match="not a web address"):
        Mirror(tmp_path.as_uri())


def test_the_main_collection_has_a_folder_for_each_digit_but_the_last():
    assert "1/2/3/4/12345/12345.txt" in book_paths(12345)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("style,author\n", "no column style"),
        (HEADER, "lists no books"),
        (HEADER + "gothic\tA\tT\t1\t../t.txt\n", "plain name"),
        (HEADER + "..\tA\tT\t1\tt.txt\n", "plain name"),
        (HEADER + "gothic\tA\n", "plain name"),
        (HEADER + "gothic\tA\tT\t#1\tt.txt\n", "write a number"),
        (HEADER + "gothic\tA\tT\t1\tt.txt\ngothic\tA\tU\t2\tT.txt\n", "its own file name"),
    ],
)
def test_a_bad_list_is_named(tmp_path, content, message):
    (tmp_path / "list.tsv").write_text(content)
    with pytest.raises(StyleEQError, match=message):
        read_titles(tmp_path / "list.tsv")


def test_the_shipped_list_is_valid():
    titles = read_titles(Path(__file__).parents[2] / "preprocess/books.tsv")
    assert {title.style for title in titles} == {"gothic", "philosophy", "scifi"}
    assert all(title.author for title in titles)


def test_the_command_finishes_the_list_and_then_reports_missing_books(server, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(command, "Mirror", partial(Mirror, sleep=server.pauses.append))
    (tmp_path / "list.tsv").write_text(HEADER + "gothic\tA\tLost\t99\tlost.txt\ngothic\tA\tT\t123\tt.txt\n")
    arguments = ["download", str(tmp_path), "--titles", str(tmp_path / "list.tsv"), "--mirror", server.url]
    assert main(arguments) == 2
    assert capsys.readouterr().out == "1 downloaded; 1 not on this mirror\n"
    server.files["/9/99/99.txt"] = b"Found."
    assert main(arguments) == 0
