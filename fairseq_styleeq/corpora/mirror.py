"""A client for a mirror of Project Gutenberg that keeps to its rules for robots.

Project Gutenberg's own site is for people only, and sends programs to the mirrors. Its example for robots
waits two seconds between requests.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from urllib.parse import urljoin
from urllib.robotparser import RobotFileParser

from fairseq_styleeq.corpora.fetching import USER_AGENT, Fetcher, host_of
from fairseq_styleeq.errors import StyleEQError

DEFAULT_MIRROR = "https://gutenberg.pglaf.org/"
DELAY_SECONDS = 2.0

_SITE_FOR_PEOPLE = {"gutenberg.org", "www.gutenberg.org"}


class Mirror:
    """Finds books by their number, where the mirror's robots.txt allows it."""

    def __init__(self, url: str, *, sleep: Callable[[float], None] = time.sleep) -> None:
        _check_address(url)
        self._url = url.rstrip("/") + "/"
        self._fetcher = Fetcher(delay=DELAY_SECONDS, check=_check_address, sleep=sleep)
        self._robots: RobotFileParser | None = None

    def fetch_book(self, number: int) -> bytes | None:
        """Return the plain text of an ebook, or None if the mirror has none."""
        robots = self._read_robots()
        urls = [self._url + path for path in book_paths(number)]
        allowed = [url for url in urls if robots.can_fetch(USER_AGENT, url)]
        if not allowed:
            raise StyleEQError(
                f"the robots.txt of {self._url} forbids downloading books; choose another mirror"
            )
        for url in allowed:
            body = self._fetcher.fetch(url)
            # Some servers answer for a missing file with a page that says so, and status 200.
            if body and not body.lstrip().lower().startswith((b"<!doctype", b"<html")):
                return body
        return None

    def _read_robots(self) -> RobotFileParser:
        if self._robots is None:
            rules = self._fetcher.fetch(urljoin(self._url, "/robots.txt")) or b""
            self._robots = RobotFileParser()
            self._robots.parse(rules.decode("utf-8", "replace").splitlines())
            self._fetcher.delay = max(DELAY_SECONDS, float(self._robots.crawl_delay(USER_AGENT) or 0))
        return self._robots


def book_paths(number: int) -> list[str]:
    """Return where a mirror may keep an ebook: the generated UTF-8 text, then the main collection's.

    >>> book_paths(1260)
    ['cache/epub/1260/pg1260.txt', '1/2/6/1260/1260-0.txt', '1/2/6/1260/1260-8.txt', '1/2/6/1260/1260.txt']
    """
    stem = "/".join(str(number)[:-1] or "0") + f"/{number}/{number}"
    return [f"cache/epub/{number}/pg{number}.txt", f"{stem}-0.txt", f"{stem}-8.txt", f"{stem}.txt"]


def _check_address(url: str) -> None:
    if (host := host_of(url)) in _SITE_FOR_PEOPLE:
        raise StyleEQError(f"{host} is for people only, and blocks programs; choose one of its mirrors")
