"""Whole files over HTTP: one request at a time, with pauses between them."""

from __future__ import annotations

import time
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from fairseq_styleeq import __version__
from fairseq_styleeq.errors import StyleEQError

USER_AGENT = f"fairseq-styleeq/{__version__}"

_TIMEOUT_SECONDS = 60
_MISSING = {HTTPStatus.NOT_FOUND, HTTPStatus.GONE}


def host_of(url: str) -> str:
    """Return the host of an HTTP or HTTPS address, and refuse anything else."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname.rstrip(".")
    except ValueError:
        pass
    raise StyleEQError(f"{url} is not a web address; give one that starts with https://")


class Fetcher:
    """Waits `delay` seconds between requests. `check` sees each address, a redirect's too, and may raise."""

    def __init__(
        self,
        *,
        delay: float = 1.0,
        check: Callable[[str], object] = host_of,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.delay = delay
        self._check = check
        self._sleep = sleep
        self._opener = build_opener(_CheckedRedirects(check))
        self._has_asked = False

    def fetch(self, url: str) -> bytes | None:
        """Return a whole file, or None if it does not exist."""
        self._check(url)
        if self._has_asked:
            self._sleep(self.delay)
        self._has_asked = True
        try:
            request = Request(url, headers={"User-Agent": USER_AGENT})
            with self._opener.open(request, timeout=_TIMEOUT_SECONDS) as response:
                return bytes(response.read())
        except HTTPError as error:
            error.close()
            if error.code in _MISSING:
                return None
            failure = f"status {error.code}"
        except (OSError, HTTPException) as error:
            failure = str(getattr(error, "reason", error))
        raise StyleEQError(f"cannot fetch {url} ({failure}); run again later, or use another server")


class _CheckedRedirects(HTTPRedirectHandler):
    def __init__(self, check: Callable[[str], object]) -> None:
        self._check = check

    def redirect_request(self, req: Request, fp: Any, code: int, msg: str, headers: Any, newurl: str) -> Any:
        self._check(newurl)
        return super().redirect_request(req, fp, code, msg, headers, newurl)
