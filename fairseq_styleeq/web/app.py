"""The web application: the page's files and the API behind the gate, with one shape for every error."""

import mimetypes
import os
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from fairseq_styleeq import __version__
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.web.api import Api
from fairseq_styleeq.web.gate import DOCUMENT_TOO_LARGE, Gate, refusal
from fairseq_styleeq.web.lanes import AbandonedError
from fairseq_styleeq.web.page_api import PageApi
from fairseq_styleeq.web.schema import MAX_CHARACTERS, MAX_CONTENT_WORDS, MAX_EDITS
from fairseq_styleeq.web.workers import Workers

_STATIC = Path(__file__).parent / "static"
_SEE_SCHEMA = "see /openapi.json"
#: What a writer can run into on the page, by the field and the validator's name for the fault.
_WRITERS_FAULTS = {
    ("text", "string_too_long"): (
        413,
        f"the text is over {MAX_CHARACTERS:,} characters; use `styleeq transfer -i FILE`",
    ),
    ("content", "too_long"): (422, f"one sentence takes up to {MAX_CONTENT_WORDS} content words; give fewer"),
    ("content", "string_too_long"): (422, "one of the content words is too long; part the words with spaces"),
    ("edits", "too_long"): (422, f"a command takes up to {MAX_EDITS:,} edited sentences; download the text"),
    ("file", "too_long"): (413, DOCUMENT_TOO_LARGE),
    ("file", "bytes_too_long"): (413, DOCUMENT_TOO_LARGE),
}


def create_app(model: str | os.PathLike[str] | None = None, *, hosts: Iterable[str] = ()) -> FastAPI:
    """An application with the styles of `model` too. It answers to loopback and to the names in `hosts`."""
    workers = Workers(None if model is None else Path(model).absolute())
    workers.warm_up()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        workers.close()

    # FastAPI's own pages of documentation load their scripts from a CDN.
    app = FastAPI(title="StyleEQ", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan)
    app.add_middleware(Gate, hosts=hosts)
    app.include_router(Api(workers).router())
    app.include_router(PageApi(workers).router())
    # Windows may have scripts down as plain text, which a browser refuses to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    @app.exception_handler(StyleEQError)
    async def refuse_input(request: Request, error: StyleEQError) -> Response:
        return refusal(400, str(error))

    @app.exception_handler(RequestValidationError)
    async def refuse_shape(request: Request, error: RequestValidationError) -> Response:
        return _describe(error)

    @app.exception_handler(HTTPException)
    async def refuse_route(request: Request, error: HTTPException) -> Response:
        response = refusal(error.status_code, f"{error.detail.lower()}; {_SEE_SCHEMA}")
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(AbandonedError)
    async def drop(request: Request, error: AbandonedError) -> Response:
        return refusal(499, "the client left")

    @app.exception_handler(Exception)
    async def report(request: Request, error: Exception) -> Response:
        return refusal(500, "the server failed; its terminal shows why")

    return app


def _describe(error: RequestValidationError) -> Response:
    """The first thing wrong with a body, without the input that pydantic would echo."""
    problem = error.errors()[0]
    if problem["type"] == "json_invalid":
        return refusal(400, f"the body is not valid JSON; mend it at character {problem['loc'][-1]}")
    field = ".".join(str(part)[:40] for part in problem["loc"][1:]) or "the body"
    if fault := _WRITERS_FAULTS.get((field.partition(".")[0], problem["type"])):
        return refusal(*fault)
    return refusal(422, f"{field}: {problem['msg'].removeprefix('Value error, ')}; {_SEE_SCHEMA}")
