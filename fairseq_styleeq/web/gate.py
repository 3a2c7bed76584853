"""Refuses, before any work is done, requests from other sites and bodies that are too large or not JSON."""

import ipaddress
import re
from collections.abc import Iterable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fairseq_styleeq.web.page_schema import MAX_FILE_BYTES

MAX_BODY_BYTES = 1 << 20
#: The page's own routes take a file in base64, and its new text.
MAX_PAGE_BODY_BYTES = 2 * MAX_FILE_BYTES
DOCUMENT_TOO_LARGE = (
    f"the page opens files of up to {MAX_FILE_BYTES >> 20} MiB; use `styleeq transfer -i FILE`"
)

_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::[0-9]{1,5})?")
_TOO_LARGE = (
    f"the request is over {MAX_BODY_BYTES >> 20} MiB; use `styleeq transfer -i FILE` for a long document"
)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # An upgrade must not leave a browser with a mix of old and new modules.
    "Cache-Control": "no-cache",
}


class _RefusedError(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.response = refusal(status, message)


def refusal(status: int, message: str) -> JSONResponse:
    """The answer to any request that is not served. `message` may quote the request, whatever is in it."""
    line = " ".join(message.splitlines()).encode(errors="replace").decode()
    return JSONResponse({"error": line}, status)


def is_loopback(host: str) -> bool:
    """Whether a name or an address means this machine only."""
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


class Gate:
    """Lets in requests for loopback and for `hosts`, made by programs or by this server's own page.

    Checking the Host stops a site that points its own name at this machine. A wildcard such as 0.0.0.0 among
    `hosts` lets in every numeric address, since no site can be named by one of ours.
    """

    def __init__(self, app: ASGIApp, hosts: Iterable[str] = ()) -> None:
        self._app = app
        self._hosts = {host.lower() for host in hosts}
        self._any_address = any(address and address.is_unspecified for address in map(_address, self._hosts))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        try:
            self._check_site(headers)
            if scope["method"] == "POST":
                receive = await _with_checked_body(headers, receive, scope["path"])
        except _RefusedError as error:
            await error.response(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)

    def _check_site(self, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        match = _HOST.fullmatch(host)
        name = (match["address"] or match["name"]) if match else ""
        if not (is_loopback(name) or name in self._hosts or (self._any_address and _address(name))):
            raise _RefusedError(
                403, "this server does not answer to that Host; use the address it printed, or --allow-host"
            )
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise _RefusedError(403, "the Origin is another site; only this server's own page may call it")


async def _with_checked_body(headers: Headers, receive: Receive, path: str) -> Receive:
    """Read the body, no further than the limit, and return a `receive` that gives it again."""
    is_pages = path.startswith("/page/")
    limit, too_large = (MAX_PAGE_BODY_BYTES, DOCUMENT_TOO_LARGE) if is_pages else (MAX_BODY_BYTES, _TOO_LARGE)
    length = headers.get("content-length", "")
    if length.isdecimal() and int(length) > limit:
        raise _RefusedError(413, too_large)
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise _RefusedError(415, "the body is not marked as JSON; send Content-Type: application/json")
    body = bytearray()
    message: Message = {"more_body": True}
    while message.get("more_body"):
        message = await receive()
        body += message.get("body", b"")
        if len(body) > limit:
            raise _RefusedError(413, too_large)
    unread = [{**message, "body": bytes(body)}]

    async def receive_again() -> Message:
        return unread.pop() if unread else await receive()

    return receive_again


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
