"""The application: routes, and what becomes of errors."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware

from lexdb import __version__
from lexdb.errors import LexdbError, StoreError, UnreachableError, UsageError
from lexdb.frames import frame_named
from lexdb.web.guard import Guard
from lexdb.web.opening import Opener
from lexdb.web.rendering import page, wants_json
from lexdb.web.routes import router


def make_app(opener: Opener, local_name: str | None = "localhost") -> FastAPI:
    """With no `local_name`, requests may name any host."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        opener.close()

    # FastAPI's own documentation pages would load scripts from another site.
    app = FastAPI(
        title="lexdb",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        openapi_url="/api/openapi.json",
        lifespan=lifespan,
    )
    app.state.opener = opener
    app.include_router(router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.exception_handler(LexdbError)(_failed)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(HTTPException)(_refused)
    if local_name is None:
        app.add_middleware(GZipMiddleware, compresslevel=3)
    app.add_middleware(Guard, local_name=local_name)
    return app


def _problem(
    request: Request, status: int, message: str, template: str = "problem", **details: object
) -> Response:
    if wants_json(request):
        return JSONResponse({"error": message, **details}, status)
    return page(request, template, {"message": message, "status": status, **details}, status)


def _failed(request: Request, error: LexdbError) -> Response:
    if isinstance(error, UnreachableError):
        return _problem(request, 503, str(error), "unreachable")
    if not isinstance(error, UsageError):
        return _problem(request, 500, str(error))
    try:
        return _misused(request, error)
    except StoreError as outage:
        return _failed(request, outage)


def _misused(request: Request, error: UsageError) -> Response:
    """Tell an empty database, and an unknown verb or frame, from other requests that cannot be met."""
    lexicon = request.app.state.opener.lexicon()
    overview = lexicon.overview()
    if overview["run"] is None:
        return _problem(request, 404, str(error), "empty", corpora=overview["corpora"])
    for kind, name in request.path_params.items():
        try:
            (lexicon.entry if kind == "verb" else frame_named)(name)
        except UsageError:
            found = lexicon.search(name)
            near = {key: found[key] for key in ("text", "verbs", "frames")}
            return _problem(request, 404, str(error), "search", **near)
    return _problem(request, 400, str(error))


def _invalid(request: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    return _problem(request, 400, f"{first['loc'][1]}: {first['msg']}")


def _refused(request: Request, error: HTTPException) -> Response:
    messages = {404: "there is no such page", 405: "the pages are read-only"}
    response = _problem(request, error.status_code, messages.get(error.status_code, error.detail))
    response.headers.update(error.headers or {})
    return response
