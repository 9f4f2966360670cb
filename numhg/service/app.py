"""The application: its routes, its page, and what each error becomes."""

from collections.abc import Callable
from importlib.resources import files

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from calc.errors import InputError, ModelError
from numhg.options import ServeOptions
from numhg.service import job_routes, page_routes
from numhg.service.files import FileReader
from numhg.service.guards import Guard, json_response
from numhg.service.jobs import Jobs
from numhg.service.queue import BatchQueue
from numhg.service.schemas import request_components
from numhg.version import __version__

_PAGE_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}


def make_app(options: ServeOptions, token: str | None, jobs: Jobs, queue: BatchQueue) -> FastAPI:
    """Build the FastAPI application."""
    # FastAPI's own pages of documentation load scripts from elsewhere.
    app = FastAPI(title="numhg", version=__version__, docs_url=None, redoc_url=None)
    app.router.redirect_slashes = False  # A redirect would lack the path that a proxy adds.
    app.state.jobs, app.state.queue = jobs, queue
    app.state.files = FileReader(options.file_timeout)
    app.include_router(job_routes.router)
    app.include_router(page_routes.router)
    app.add_api_route("/healthz", healthz)
    for file in (files("numhg.service") / "page").iterdir():
        if media_type := _PAGE_TYPES.get(file.name.rpartition(".")[2]):
            path = "/" if file.name == "index.html" else f"/page/{file.name}"
            app.add_api_route(
                path, _serving(file.read_bytes(), media_type), include_in_schema=False
            )
    for kind in (InputError, ModelError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refusal)
    app.add_middleware(Guard, token=token, options=options)

    description = app.openapi()  # FastAPI caches this object, so changes to it are served.
    description["components"]["schemas"] |= request_components()
    description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    description["security"] = [{"token": []}] if token else []
    return app


async def healthz() -> dict[str, str]:
    """Report that the service is up. It listens only once its models are ready."""
    return {"status": "ok"}


def _serving(content: bytes, media_type: str) -> Callable[[], Response]:
    return lambda: Response(content, media_type=media_type)


async def _refusal(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return json_response({"error": error.detail}, error.status_code, dict(error.headers or {}))
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return json_response({"error": f"the parameter {first['loc'][-1]!r}: {first['msg']}"}, 422)
    return json_response({"error": str(error)}, 422 if isinstance(error, InputError) else 500)
