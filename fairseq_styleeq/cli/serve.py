"""`styleeq serve`: the equalizer page and its JSON API."""

from __future__ import annotations

import argparse
import os
import socket
import sys

import uvicorn

from fairseq_styleeq.cli import streams
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.web.app import create_app
from fairseq_styleeq.web.gate import is_loopback

_USUAL_PORT = 8765
# A slider's answer passes between threads several times, and waits this long each time if another is busy.
_SWITCH_SECONDS = 0.001
_SHUTDOWN_SECONDS = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument(
        "--port", type=int, help=f"0 takes any free port (default: {_USUAL_PORT}, or any if that is taken)"
    )
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="another name under which browsers may reach the server; repeatable",
    )
    streams.add_model_argument(parser)


def run(args: argparse.Namespace) -> int:
    with _listen(args.host, args.port) as listener:
        address, port = listener.getsockname()[:2]
        app = create_app(args.model, hosts=[args.host, address, *args.allow_host])
        if not is_loopback(address):
            streams.warn("the server has no login, and anyone who can reach this address can use it")
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
        print(f"The equalizer is at http://{f'[{shown}]' if ':' in shown else shown}:{port}/", flush=True)
        sys.setswitchinterval(_SWITCH_SECONDS)
        config = uvicorn.Config(
            app, log_level="warning", ws="none", timeout_graceful_shutdown=_SHUTDOWN_SECONDS
        )
        uvicorn.Server(config).run(sockets=[listener])
    return 0


def _listen(host: str, port: int | None) -> socket.socket:
    """A socket that takes connections from now on, so that the printed address works at once."""
    if port is None:
        try:
            return _listen(host, _USUAL_PORT)
        except StyleEQError:
            return _listen(host, 0)
    if not 0 <= port <= 65535:
        raise StyleEQError(f"the port is {port}; give a number from 0 to 65535")
    if not host:
        raise StyleEQError("the host is empty; give an address, such as 127.0.0.1")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown address"
        raise StyleEQError(
            f"cannot listen on {host} port {port}: {reason.lower()}; choose another --host or --port"
        ) from error
    # Connections inherit this. Without it an answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
